import pytest

from tests.cluster.storage.servers import hdfs, spark_settings
from tests.crawl.s3 import faulty_s3


@pytest.fixture(scope="session", autouse=True)
def servers(tmp_path_factory):
    """Every JVM that starts after this reaches both servers."""
    conf = tmp_path_factory.mktemp("conf")
    with hdfs(tmp_path_factory.mktemp("hdfs")) as uri, faulty_s3() as s3, pytest.MonkeyPatch.context() as patch:
        s3.put("clean", {})
        lines = [f"{key} {value}\n" for key, value in spark_settings(uri, s3).items()]
        (conf / "spark-defaults.conf").write_text("".join(lines))
        for name, value in (s3.environment | {"SPARK_CONF_DIR": str(conf)}).items():
            patch.setenv(name, value)
        yield
