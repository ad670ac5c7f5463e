"""The output folder's protocol, without the stages."""

import os
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import pyarrow as pa
import pytest
from pyspark.sql import SparkSession

from denoise.errors import CheckError, DenoiseError, UsageError
from denoise.spark.runtime.folder import Folder
from denoise.spark.runtime.lock import STALE_SECONDS
from denoise.spark.runtime.output import Claim, claim_output
from tests.conftest import Command
from tests.spark.crawls import snapshot

pytestmark = pytest.mark.spark


class DeathError(Exception):
    pass


@pytest.fixture
def root(spark: SparkSession, tmp_path: Path) -> Folder:
    return Folder(spark, str(tmp_path))


def fill(output: Claim, text: str, *extra: str) -> None:
    if not output.finished("all"):
        for name in ("documents/part", "profiles/_format.json", "report.json", *extra):
            output.results.write_text(name, text)
        output.finish("all", {"text": text})


def complete(root: Folder, text: str, *extra: str) -> None:
    with claim_output(root, text, overwrite=True) as output:
        fill(output, text, *extra)
        output.publish()


def test_a_complete_run_is_replaced_only_with_overwrite(root: Folder, tmp_path: Path) -> None:
    complete(root, "old", "leaves/part")
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(UsageError, match="--overwrite"), claim_output(root, "new", overwrite=False):
        pass
    complete(root, "new")
    assert {str(name): text for name, text in snapshot(tmp_path).items()} == {
        "_SUCCESS": b"",
        "documents/part": b"new",
        "profiles/_format.json": b"new",
        "report.json": b"new",
        "notes.txt": b"mine",
    }


@pytest.mark.parametrize("file", ["thesis.txt", "_SUCCESS", "documents/letter.txt", "_work/draft.txt"])
def test_other_peoples_files_are_refused_even_with_overwrite(root: Folder, tmp_path: Path, file: str) -> None:
    root.write_text(file, "precious")
    with pytest.raises(UsageError, match="not a run's output"), claim_output(root, "a", overwrite=True):
        pass
    assert snapshot(tmp_path) == {Path(file): b"precious"}


def test_a_file_is_refused(root: Folder) -> None:
    root.write_text("file", "")
    with pytest.raises(UsageError, match="is a file"), claim_output(root.child("file"), "a", overwrite=True):
        pass


def test_a_dead_run_is_resumed_only_with_the_same_fingerprint(root: Folder) -> None:
    with claim_output(root, "a", overwrite=False) as output:
        fill(output, "a")
    with claim_output(root, "a", overwrite=False) as output:
        assert output.finished("all") == {"text": "a"}
    with claim_output(root, "b", overwrite=False) as output:
        assert output.finished("all") is None
        assert not root.has("documents")


def test_a_death_at_any_step_of_publishing_is_repaired(spark: SparkSession, tmp_path: Path) -> None:
    def publish_until(root: Folder, steps: int) -> None:
        left = iter(range(steps))

        def mortal(step):
            def call(*arguments):
                if next(left, None) is None:
                    raise DeathError
                step(*arguments)

            return call

        with claim_output(root, "new", overwrite=True) as output, pytest.MonkeyPatch.context() as patch:
            fill(output, "new", "leaves/part")
            for name in ("delete", "move", "write_text"):
                patch.setattr(root, name, mortal(getattr(root, name)))
            output.publish()

    for steps in range(20):
        folder = tmp_path / str(steps)
        root = Folder(spark, str(folder))
        complete(root, "old")
        try:
            publish_until(root, steps)
            break
        except DeathError:
            if (folder / "_SUCCESS").exists():
                assert (folder / "report.json").read_text() == (folder / "documents/part").read_text()
        complete(root, "new", "leaves/part")
        assert sorted(snapshot(folder).values()) == [b"", b"new", b"new", b"new", b"new"]
    assert 8 < steps < 19


def test_of_runs_that_start_together_exactly_one_gets_the_folder(root: Folder) -> None:
    with ExitStack() as held, ThreadPoolExecutor(4) as pool:
        attempts = [pool.submit(held.enter_context, claim_output(root, "a", overwrite=True)) for _ in range(4)]
        refusals = [str(error) for attempt in attempts if (error := attempt.exception())]
    assert len(refusals) == 3
    assert all(f"another run (process {os.getpid()}" in refusal for refusal in refusals)


def test_a_lock_of_another_machine_holds_until_it_is_stale(root: Folder, tmp_path: Path) -> None:
    root.write_text("_work/lock@elsewhere@1@0", "")
    with pytest.raises(UsageError, match="elsewhere"), claim_output(root, "a", overwrite=False):
        pass
    os.utime(tmp_path / "_work/lock@elsewhere@1@0", (0, time.time() - STALE_SECONDS - 1))
    complete(root, "a")
    assert root.has("_SUCCESS")


def test_the_lock_of_an_ended_process_is_taken_at_once(root: Folder) -> None:
    with subprocess.Popen([sys.executable, "-c", ""]) as process:
        root.write_text(f"_work/lock@{socket.gethostname()}@{process.pid}@0", "")
    complete(root, "a")
    assert root.has("_SUCCESS")


def test_a_run_that_lost_its_lock_does_not_publish(root: Folder, tmp_path: Path) -> None:
    with claim_output(root, "a", overwrite=False) as output:
        next(tmp_path.glob("_work/lock@*")).unlink()
        with pytest.raises(DenoiseError, match="another run"):
            output.publish()
    assert not root.has("_SUCCESS")


@pytest.mark.parametrize("uri", ["nosuch:///out", "dbfs:/out", "hdfs:/out", "file://elsewhere/out"])
def test_a_uri_that_hadoop_cannot_open_is_refused_and_is_no_local_folder(spark: SparkSession, uri: str) -> None:
    with pytest.raises(UsageError, match=f"cannot open {uri}"):
        Folder(spark, uri)


def test_every_character_of_a_path_or_uri_is_taken_as_it_stands(spark: SparkSession, tmp_path: Path) -> None:
    folder = tmp_path / "my run [0-9]{a,b}*?#02:00 100% 清"
    schema = pa.schema([("id", pa.int64())])
    Folder(spark, str(folder)).write(spark.range(3, numPartitions=1), "rows")
    assert [entry.name for entry in tmp_path.iterdir()] == [folder.name]
    for location in (folder.as_uri(), f"file:{folder}/", f"file://localhost{folder}"):
        assert Folder(spark, location).location == str(folder)
    assert len(Folder(spark, folder.as_uri()).read("rows", schema).collect()) == 3


def test_a_move_that_stopped_between_files_is_finished(root: Folder) -> None:
    for name in ("to/a/moved", "to/a/copied", "from/a/copied", "from/a/left", "from/b/left"):
        root.write_text(name, name)
    root.move("from", "to")
    assert root.files("").keys() == {"to/a/moved", "to/a/copied", "to/a/left", "to/b/left"}


@pytest.mark.parametrize(("error", "code"), [(CheckError("too many rejects"), 3), (DeathError("no memory"), 1)])
def test_status_gives_the_exit_code_of_the_last_run(
    root: Folder, denoise: Command, error: Exception, code: int
) -> None:
    assert denoise("status", root.location).code == 2
    complete(root, "old")
    with pytest.raises(type(error)), claim_output(root, "new", overwrite=True):
        raise error
    assert denoise("status", root.location) == (code, "", f"denoise: {error}\n")
    with claim_output(root, "new", overwrite=True):
        assert "has not finished" in denoise("status", root.location).err
    complete(root, "new")
    assert denoise("status", root.location).code == 0


def test_files_are_listed_with_their_sizes_at_any_depth(root: Folder) -> None:
    sizes = {"report.json": 2, "profiles/_format.json": 0, "profiles/sites/part 0": 5}
    for name, size in sizes.items():
        root.write_text(name, "x" * size)
    assert root.files("") == sizes
    assert root.files("profiles/sites") == {"profiles/sites/part 0": 5}
    assert root.files("report.json") == {"report.json": 2}
    assert root.files("missing") == {}
