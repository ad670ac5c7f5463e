"""A real HDFS on loopback, and the Spark settings that reach it and a local S3 server."""

import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psutil

from tests.cluster.standalone import LIGHT_JVM, PROJECT, free_port, stop
from tests.crawl.s3 import FaultyS3

# scripts/test_storage.sh fills this folder.
PACKAGES = PROJECT / "build/hadoop"
_LOG_SETTINGS = """log4j.rootLogger=INFO, console
log4j.appender.console=org.apache.log4j.ConsoleAppender
log4j.appender.console.layout=org.apache.log4j.SimpleLayout
"""


@contextmanager
def hdfs(folder: Path) -> Iterator[str]:
    """One NameNode and one DataNode. Yields their URI."""
    uri = f"hdfs://127.0.0.1:{free_port()}"
    listeners = ("namenode.http-address", "datanode.address", "datanode.http.address", "datanode.ipc.address")
    settings = {
        "fs.defaultFS": uri,
        "hadoop.tmp.dir": folder,
        "dfs.webhdfs.enabled": "false",
        "dfs.datanode.hostname": "127.0.0.1",
        **{f"dfs.{listener}": "127.0.0.1:0" for listener in listeners},
    }
    properties = "".join(f"<property><name>{k}</name><value>{v}</value></property>" for k, v in settings.items())
    for name in ("core-site.xml", "hdfs-site.xml"):
        (folder / name).write_text(f"<configuration>{properties}</configuration>")
    (folder / "log4j.properties").write_text(_LOG_SETTINGS)
    for name in ("hdfs", "datanode", "static"):
        (folder / "webapps" / name).mkdir(parents=True)

    def command(role: str) -> list[str]:
        options = [*LIGHT_JVM.split(), "-Xmx256m", "--add-opens=java.base/java.lang=ALL-UNNAMED"]
        options.append(f"-Djava.io.tmpdir={folder}")
        return ["java", *options, "-cp", f"{folder}:{PACKAGES}/pyspark/jars/*", f"org.apache.hadoop.hdfs.server.{role}"]

    with ExitStack() as stack, (folder / "log").open("w") as log:
        subprocess.run([*command("namenode.NameNode"), "-format"], stdout=log, stderr=log, check=True)
        for role in ("namenode.NameNode", "datanode.DataNode"):
            stack.callback(stop, psutil.Popen(command(role), stdout=log, stderr=log))
        deadline = time.monotonic() + 120
        while "Successfully sent block report" not in (text := (folder / "log").read_text()):
            assert time.monotonic() < deadline, text
            time.sleep(0.2)
        yield uri


def spark_settings(hdfs_uri: str, s3: FaultyS3) -> dict[str, str]:
    jars = ("hadoop-aws-3.3.1.jar", "aws-java-sdk-bundle-1.11.901.jar")
    s3a = {
        "endpoint": f"http://127.0.0.1:{s3.upstream_port}",
        "path.style.access": "true",
        "aws.credentials.provider": "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
        "access.key": "test",
        "secret.key": "test",
        # Spark 4's Hadoop gives these with units, which the older connector cannot read.
        "threads.keepalivetime": "60",
        "connection.timeout": "200000",
        "connection.establish.timeout": "30000",
        "connection.ttl": "300000",
        "multipart.purge.age": "86400",
    }
    return {
        "spark.driver.extraClassPath": ":".join(f"{PACKAGES}/sagemaker_pyspark/jars/{jar}" for jar in jars),
        "spark.hadoop.fs.defaultFS": hdfs_uri,
        "spark.hadoop.dfs.replication": "1",
        **{f"spark.hadoop.fs.s3a.{key}": value for key, value in s3a.items()},
    }
