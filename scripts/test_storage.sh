#!/bin/sh
# Run the job on a real HDFS and on s3a://, both on loopback. Arguments go to pytest.
set -eu
cd "$(dirname "$0")/.."
scripts/install.sh dev

# These two packages are here only for their jars: Hadoop's servers, and its S3 connector. They need old build tools.
if [ ! -d build/hadoop/sagemaker_pyspark ]; then
    .venv/bin/python -m venv build/hadoop-builder
    build/hadoop-builder/bin/pip install --quiet 'pypandoc<1.8' 'setuptools<70' wheel
    build/hadoop-builder/bin/pip install --quiet --no-build-isolation --no-deps --target build/hadoop \
        pyspark==2.4.8 sagemaker-pyspark==1.4.5
fi
scripts/test.sh tests/cluster/storage "$@"
