"""The command as users start it."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from denoise.cli import main
from denoise.errors import UsageError
from denoise.spark.runtime.launch import require_java
from tests.spark.crawls import report, rows
from tests.spark.frames import ANSI, OTHER_ANSI_MODE

BIN = Path(sys.executable).parent
JOB = Path(__file__).parents[1] / "jobs" / "run.py"


def fresh_environment() -> dict[str, str]:
    """Without the virtual environment on the PATH, and without what the shared session has set."""
    path = os.pathsep.join(folder for folder in os.environ["PATH"].split(os.pathsep) if Path(folder) != BIN)
    return {name: value for name, value in os.environ.items() if "SPARK" not in name} | {
        "PATH": path,
        "SPARK_LOCAL_IP": "127.0.0.1",
    }


def texts(run: Path) -> list[tuple[str, str]]:
    return sorted((row["capture_id"], row["text"]) for row in rows(run))


def test_help_has_examples_and_imports_nothing_heavy() -> None:
    shown = subprocess.run([sys.executable, "-Ximporttime", "-m", "denoise", "run", "--help"], capture_output=True)
    assert b"denoise run crawl/ --output out" in shown.stdout
    assert not re.search(rb"pyspark|pyarrow|numpy|pydantic|lxml|rich", shown.stderr)


@pytest.mark.parametrize(
    ("arguments", "cause"), [([], "'gone.warc' does not exist"), (["--set", "methods=admj"], "did you mean method?")]
)
def test_a_mistake_gets_one_line_and_writes_nothing(
    tmp_path: Path, capsys: pytest.CaptureFixture[str], arguments: list[str], cause: str
) -> None:
    assert main(["run", "gone.warc", "--output", str(tmp_path / "out"), *arguments]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert cause in line
    assert not (tmp_path / "out").exists()


def test_an_unset_shell_variable_is_not_taken_for_the_working_folder(capsys: pytest.CaptureFixture[str]) -> None:
    with pytest.raises(SystemExit, match="2"):
        main(["run", "crawl", "--output", "out", "--previous", ""])
    assert "--previous: is empty" in capsys.readouterr().err


@pytest.mark.parametrize(("version", "cause"), [(None, "has none"), ("1.8.0_392", "Java 8 "), ("11.0.2", "Java 11 ")])
def test_a_missing_or_old_java_gets_one_line_on_what_to_install(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch, version: str | None, cause: str
) -> None:
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    if version:
        (tmp_path / "bin").mkdir()
        (tmp_path / "bin/java").write_text(f"#!/bin/sh\necho 'openjdk full version \"{version}\"' >&2\n")
        (tmp_path / "bin/java").chmod(0o755)
    with pytest.raises(UsageError, match=f"^.*{cause}.*install Java 17.*$"):
        require_java()


@pytest.mark.spark
def test_the_command_runs_quietly_from_any_folder_and_with_the_users_collector_and_small_heap(
    sample_folder: Path, sample_run: Path, tmp_path: Path
) -> None:
    command = [BIN / "denoise", "run", sample_folder / "crawl", "--output", "out"]
    environment = fresh_environment() | {"SPARK_SUBMIT_OPTS": "-XX:+UseParallelGC", "SPARK_DRIVER_MEMORY": "600m"}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert [line.split()[2].rstrip(":") for line in done.stderr.splitlines() if ": done" in line] == [
        "start",
        *(stage["name"] for stage in report(sample_run)["stages"]),
    ]
    assert str(tmp_path / "out/report.html") in done.stdout
    assert [entry.name for entry in tmp_path.iterdir()] == ["out"]
    assert texts(tmp_path / "out") == texts(sample_run)


@pytest.mark.spark
def test_spark_submit_takes_the_same_arguments_and_keeps_its_settings_such_as_ansi_mode(
    sample_folder: Path, sample_run: Path, tmp_path: Path
) -> None:
    spark = [BIN / "spark-submit", "--master", "local[2]", "--conf", "spark.sql.parquet.compression.codec=gzip"]
    spark += ["--conf", f"{ANSI}={OTHER_ANSI_MODE}"]
    environment = fresh_environment() | {"PYSPARK_PYTHON": sys.executable}
    command = [*spark, JOB, sample_folder / "crawl", "--output", tmp_path]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert texts(tmp_path) == texts(sample_run)
    assert all(rows(tmp_path, name) == rows(sample_run, name) for name in ("tables", "changes", "sites"))
    assert list(tmp_path.glob("documents/*.gz.parquet"))
