"""The packed job on a standalone cluster, reading from S3."""

import json
import shutil
import subprocess
import threading
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import pyarrow.dataset
import pytest

from denoise.demo import sample_pages
from denoise.demo.warc import response_record
from tests.cluster.standalone import Cluster, standalone_cluster
from tests.conftest import Command
from tests.crawl.files import gzipped, saved
from tests.crawl.s3 import FaultyS3, faulty_s3

pytestmark = pytest.mark.spark

MIRRORS = 4
ARCHIVE = "s3://crawl/all.warc.gz"
SMALL_TASKS = ("--set", "input.split_mb=0.06")


@pytest.fixture(scope="module")
def archive(tmp_path_factory: pytest.TempPathFactory) -> Path:
    records = [
        response_record(page.url.replace(page.site, f"m{mirror}.{page.site}"), page.html, page.content_type)
        for mirror in range(MIRRORS)
        for page in sample_pages()
    ]
    records.insert(100, b"This is no record.")
    return saved(tmp_path_factory.mktemp("crawl"), gzipped(records), "all.warc.gz")


@pytest.fixture(scope="module")
def s3(archive: Path) -> Iterator[FaultyS3]:
    with faulty_s3() as server:
        server.put("crawl", {archive.name: archive.read_bytes()})
        yield server


@pytest.fixture(scope="module")
def cluster(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Cluster]:
    folder = tmp_path_factory.mktemp("cluster")
    with standalone_cluster(folder) as running:
        yield running
    shutil.rmtree(folder)  # Each executor has unpacked the environment.


def rows(folder: Path) -> list[str]:
    """Without the columns that depend on where the archive is."""
    dataset = pyarrow.dataset.dataset(folder)
    columns = [name for name in dataset.schema.names if name not in ("source_file", "capture_id")]
    return sorted(map(repr, dataset.to_table(columns=columns).to_pylist()))


def counts(output: Path, source_file: object) -> dict[str, object]:
    report = json.loads((output / "report.json").read_text("utf-8").replace(str(source_file), ""))
    its_own = {"run_id", "chain_id", "corpus", "output", "started", "finished", "seconds", "stages"}
    return {key: report[key] for key in report.keys() - its_own}


def test_workers_cannot_import_the_project_by_themselves(cluster: Cluster) -> None:
    command = ["python3", "-c", "import denoise"]
    attempt = subprocess.run(command, cwd=cluster.folder, env=cluster.environment, capture_output=True, text=True)
    assert "No module named 'denoise'" in attempt.stderr


def test_packed_job_that_loses_its_executors_equals_an_undisturbed_local_run(
    cluster: Cluster, s3: FaultyS3, archive: Path, denoise: Command, tmp_path: Path
) -> None:
    reads, lock = count(), threading.Lock()

    def kill_executors_at_a_read(method: str, byte_range: str) -> None:
        # One of them is waiting for this answer, so a task dies half done, after others have been committed.
        with lock:
            if byte_range and next(reads) == 15:
                for executor in cluster.executors():
                    executor.kill()

    s3.fault = kill_executors_at_a_read
    events = {"enabled": "true", "dir": str(tmp_path), "compress": "false", "rolling.enabled": "false"}
    settings = {f"spark.eventLog.{key}": value for key, value in events.items()}
    # The driver, which lists the input, is told nothing of its own.
    settings |= {f"spark.executorEnv.{name}": value for name, value in s3.environment.items()}
    disturbed, undisturbed = tmp_path / "disturbed", tmp_path / "undisturbed"
    run = cluster.submit(ARCHIVE, *SMALL_TASKS, "--output", disturbed, settings=settings)
    assert run.returncode == 0, run.stderr
    assert "ExecutorLostFailure" in next(tmp_path.glob("app-*")).read_text("utf-8")
    assert denoise("run", archive, *SMALL_TASKS, "--output", undisturbed).code == 0

    assert (disturbed / "_SUCCESS").exists()
    assert len(rows(disturbed / "documents")) == MIRRORS * len(sample_pages())
    for name in ("documents", "tables", "rejects", "index", "profiles/sites"):
        assert rows(disturbed / name) == rows(undisturbed / name), name
    assert counts(disturbed, ARCHIVE) == counts(undisturbed, archive)
