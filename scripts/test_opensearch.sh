#!/bin/sh
# Sync to a real OpenSearch on loopback. It needs micromamba. Arguments go to pytest.
set -eu
cd "$(dirname "$0")/.."
scripts/opensearch.sh
scripts/test.sh tests/search/server "$@"
