"""--output and --previous on HDFS and on S3 give what they give on a local disk."""

import json
import signal
import subprocess
import sys
from itertools import count

import psutil
import pytest

from tests.spark.crawls import report, rows, site, write_warc

pytestmark = pytest.mark.spark


@pytest.fixture(params=["hdfs:/clean", "s3a://clean"])
def base(request, tmp_path):
    return f"{request.param}/{tmp_path.name}/my nights [0-9]?"


@pytest.fixture(scope="module")
def crawls(tmp_path_factory):
    folder = tmp_path_factory.mktemp("crawls")
    second = [*site("a.example", 4, day=1), *site("a.example", 2, first=4, day=1, edition=1), *site("b.example", 3)]
    return write_warc(folder / "1.warc.gz", site("a.example", 8)), write_warc(folder / "2.warc.gz", second)


@pytest.fixture(scope="module")
def local_nights(denoise, crawls, tmp_path_factory):
    first, second = tmp_path_factory.mktemp("first"), tmp_path_factory.mktemp("second")
    assert denoise("run", crawls[0], "--output", first).code == 0
    assert denoise("run", crawls[1], "--output", second, "--previous", first).code == 0
    return first, second


@pytest.fixture
def download(spark, tmp_path):
    numbers = count()

    def copy(uri):
        path, target = spark._jvm.org.apache.hadoop.fs.Path, tmp_path / f"copy-{next(numbers)}"
        files = path(uri).getFileSystem(spark._jsc.hadoopConfiguration())
        files.copyToLocalFile(False, path(uri), path(f"file:{target}"), True)
        return target

    return copy


def assert_same_run(found, wanted):
    assert {entry.name for entry in found.iterdir()} == {entry.name for entry in wanted.iterdir()}
    assert rows(wanted)
    for name in ("documents", "index", "profiles/sites"):
        assert rows(found, name) == rows(wanted, name), name


def test_a_second_night_remembers_the_first(denoise, base, crawls, local_nights, download):
    for outcome in (
        denoise("run", crawls[0], "--output", f"{base}/1"),
        denoise("run", crawls[1], "--output", f"{base}/2", "--previous", f"{base}/1"),
    ):
        assert outcome.code == 0, outcome.err
    assert_same_run(download(f"{base}/2"), local_nights[1])
    if base.startswith("s3a:"):  # pyarrow reads HDFS only with Hadoop's native library.
        assert denoise("status", f"{base}/2").code == 0
        assert ".example/" in denoise("show", f"{base}/2").out


def test_a_complete_run_is_replaced_only_by_a_sound_one_with_overwrite(
    denoise, base, crawls, local_nights, download, tmp_path
):
    (tmp_path / "broken.warc.gz").write_text("<h1>502 Bad Gateway</h1>")
    assert denoise("run", crawls[1], "--output", base, "--set", "output.leaves=true").code == 0
    old = rows(download(base))
    assert denoise("run", crawls[0], "--output", base).code == 2
    assert denoise("run", tmp_path / "broken.warc.gz", "--output", base, "--overwrite").code == 3
    failed = download(base)
    assert rows(failed) == old
    assert json.loads((failed / "_work/failure.json").read_text("utf-8"))["exit_code"] == 3
    assert denoise("run", crawls[0], "--output", base, "--overwrite").code == 0
    assert_same_run(download(base), local_nights[0])


def test_a_live_run_holds_the_folder_and_a_killed_one_is_resumed(denoise, base, crawls, local_nights, download):
    command = ["run", crawls[0], "--master", "local[2]", "--output", base]
    with subprocess.Popen([sys.executable, "-m", "denoise", *command], stderr=subprocess.PIPE, text=True) as driver:
        try:
            assert any(": done" in line and "start Spark" not in line for line in driver.stderr)
            driver.send_signal(signal.SIGSTOP)
            rival = denoise(*command, "--overwrite")
            children = psutil.Process(driver.pid).children(recursive=True)
        finally:
            driver.kill()
    psutil.wait_procs(children, timeout=30)
    assert rival.code == 2
    assert f"another run (process {driver.pid}" in rival.err
    assert denoise(*command).code == 0
    resumed = download(base)
    assert report(resumed)["stages"][0]["resumed"]
    assert_same_run(resumed, local_nights[0])
