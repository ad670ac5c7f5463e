from pathlib import Path

import pyarrow.parquet as pq
import pytest

from tests.conftest import Command

pytestmark = pytest.mark.spark


def test_limit_is_the_number_of_documents(denoise: Command, sample_run: Path) -> None:
    lines = denoise("show", sample_run, "--limit", 5).out.splitlines()
    assert sum(line.startswith("https://") for line in lines) == 5


@pytest.mark.parametrize(("column", "flags"), [("text", []), ("markdown", ["--markdown"])])
def test_match_picks_a_document_by_its_url(denoise: Command, sample_run: Path, column: str, flags: list[str]) -> None:
    document = next(row for row in pq.read_table(sample_run / "documents").to_pylist() if "50284" in row["url"])
    out = denoise("show", sample_run, "--match", "CAIJING/2026/50284", "--full", *flags).out
    assert document["title"] in out
    assert document[column].expandtabs().split() == out.split()[-len(document[column].split()) :]


def test_long_table_is_shortened_unless_full(denoise: Command, hostile_run: Path) -> None:
    command = ["show", hostile_run, "--tables", "--match", "hostile.example/5"]
    assert "rows: 5 more" in denoise(*command).out
    assert " 55 " not in denoise(*command).out
    assert " 55 " in denoise(*command, "--full").out


def test_no_match_is_said(denoise: Command, sample_run: Path) -> None:
    assert denoise("show", sample_run, "--match", "[/]").out == "No documents with '[/]' in the URL.\n"


@pytest.mark.parametrize("flags", [[], ["--tables"]])
def test_crawled_text_cannot_steer_the_terminal(denoise: Command, hostile_run: Path, flags: list[str]) -> None:
    out = denoise("show", hostile_run, "--match", "hostile", *flags).out
    assert "[bold red]loud[/] :smile:" in out
    assert not {"\x1b", "\x9b", "\u202e"} & set(out)
