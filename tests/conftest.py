"""One JVM and one finished run, shared by all tests."""

import io
from collections.abc import Callable, Iterator
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import pytest
from hypothesis import settings

from denoise.cli import main

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


class Outcome(NamedTuple):
    code: int
    out: str
    err: str


Command = Callable[..., Outcome]


@pytest.fixture(scope="session")
def spark() -> Iterator["SparkSession"]:
    from denoise.config import Config
    from denoise.spark.runtime.session import fit_to_size, open_spark

    with open_spark(Config(), "local[2]", input_bytes=0) as session:
        fit_to_size(session, 0)
        yield session


@pytest.fixture(scope="session")
def denoise(spark: "SparkSession") -> Command:
    """Call the command in this process, on the shared JVM: `denoise("run", crawl, "--output", folder)`."""

    def call(*arguments: object) -> Outcome:
        with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
            code = main([str(argument) for argument in arguments])
        return Outcome(code, out.getvalue(), err.getvalue())

    return call


@pytest.fixture(scope="session")
def sample_folder(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """What `denoise sample` writes: crawl/ and labelled.parquet."""
    from denoise.demo import write_sample

    folder = tmp_path_factory.mktemp("sample")
    write_sample(folder)
    return folder


@pytest.fixture(scope="session")
def sample_run(denoise: Command, sample_folder: Path, tmp_path_factory: pytest.TempPathFactory) -> Path:
    """A complete run over the sample crawl, with leaves/, sections/, readings/ and keywords. Tests only read it."""
    folder = tmp_path_factory.mktemp("sample-run")
    optional = [f"--set=output.{name}=true" for name in ("leaves", "sections", "keywords", "readings")]
    outcome = denoise("run", sample_folder / "crawl", "--output", folder, *optional)
    assert outcome.code == 0, outcome.err
    return folder
