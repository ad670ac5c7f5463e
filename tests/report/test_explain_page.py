import shutil
import subprocess
import sys
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from denoise.demo import sample_pages
from tests.conftest import Command
from tests.report.conftest import Open
from tests.report.hostile import MARKUP, hostile_page, hostile_url

pytestmark = pytest.mark.spark

CHINESE = "https://www.lanting-ribao.example/caijing/2026/50284.html"


@pytest.mark.browser
def test_page_shows_the_leaves_as_the_run_judged_them(
    denoise: Command, sample_run: Path, open_page: Open, tmp_path: Path
) -> None:
    assert denoise("explain", sample_run, CHINESE, "--output", tmp_path / "why.html").code == 0
    page = open_page(tmp_path / "why.html")
    leaves = pq.read_table(sample_run / "leaves", filters=[("url", "=", CHINESE)]).sort_by("leaf_index").to_pylist()
    assert page.locator("tr.kept .text").all_text_contents() == [leaf["text"] for leaf in leaves if leaf["kept"]]
    assert [cell.strip() for cell in page.locator(".admj").all_text_contents()] == [f"{x['admj']:.2f}" for x in leaves]
    assert page.locator("tr.kept .reasons .for").count() > 0
    assert "chosen" in page.inner_text(".tried")
    assert page.locator(".alert").count() == 0
    colours = {
        page.locator(row).first.evaluate("e => getComputedStyle(e).background") for row in ("tr.kept", "tr.dropped")
    }
    assert len(colours) == 2

    page.check("#show-kept")
    assert page.locator("tr.dropped:visible").count() == 0 < page.locator("tr.kept:visible").count()


@pytest.mark.browser
def test_crawled_text_stays_text(denoise: Command, hostile_run: Path, open_page: Open, tmp_path: Path) -> None:
    assert denoise("explain", hostile_run, hostile_url(1), "--output", tmp_path / "why.html").code == 0
    page = open_page(tmp_path / "why.html")
    assert page.title() == f"denoise explain: {MARKUP}"
    assert page.inner_text("h1") == MARKUP
    assert MARKUP in page.inner_text(".data h2")
    assert "\u202e" not in page.content()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_no_spark_is_imported(sample_run: Path, tmp_path: Path) -> None:
    code = "import sys; from denoise.cli import main; sys.exit(main(sys.argv[1:]) or 'pyspark' in sys.modules)"
    subprocess.run([sys.executable, "-c", code, "explain", sample_run, CHINESE, "-o", tmp_path / "a.html"], check=True)


@pytest.mark.parametrize("url", [CHINESE[:-6], CHINESE.replace("ribao", "ribo"), CHINESE.removeprefix("https://")])
def test_unknown_url_gets_the_nearest_first(denoise: Command, sample_run: Path, tmp_path: Path, url: str) -> None:
    outcome = denoise("explain", sample_run, url, "--output", tmp_path / "why.html")
    assert outcome.code == 2
    assert outcome.err.splitlines()[1].strip() == CHINESE
    assert not (tmp_path / "why.html").exists()


def test_nearest_urls_carry_no_escape_sequence(denoise: Command, hostile_run: Path, tmp_path: Path) -> None:
    outcome = denoise("explain", hostile_run, "https://hostile.example/", "--output", tmp_path / "why.html")
    assert "[red]" in outcome.err
    assert "\x1b" not in outcome.err


@pytest.mark.parametrize("replacement", [None, b"no archive"])
def test_html_file_stands_in_for_a_lost_archive(
    denoise: Command, hostile_run: Path, tmp_path: Path, replacement: bytes | None
) -> None:
    archive = hostile_run.parent / "crawl.warc"
    (tmp_path / "page.html").write_bytes(hostile_page(1))
    command = ["explain", hostile_run, hostile_url(1), "--output", tmp_path / "why.html"]
    shutil.move(archive, tmp_path / "moved")
    try:
        if replacement:
            archive.write_bytes(replacement)
        without, given = denoise(*command), denoise(*command, "--html", tmp_path / "page.html")
    finally:
        shutil.move(tmp_path / "moved", archive)
    assert (without.code, given.code) == (2, 0)
    assert "--html FILE" in without.err
    assert 'class="alert"' not in (tmp_path / "why.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("url", "notice"), [(CHINESE, "differs from the one in the run"), (CHINESE + "?new", "no page with this URL")]
)
@pytest.mark.parametrize("html", [b"", sample_pages()[0].html], ids=["empty", "another"])
def test_page_says_when_it_is_not_what_the_run_saw(
    denoise: Command, sample_run: Path, tmp_path: Path, url: str, notice: str, html: bytes
) -> None:
    (tmp_path / "page.html").write_bytes(html)
    outcome = denoise("explain", sample_run, url, "--output", tmp_path / "why.html", "--html", tmp_path / "page.html")
    assert outcome.code == 0, outcome.err
    assert notice in (tmp_path / "why.html").read_text("utf-8")


def test_unusable_files_are_named(denoise: Command, sample_run: Path, tmp_path: Path) -> None:
    assert "--output: cannot write" in denoise("explain", sample_run, CHINESE, "-o", tmp_path).err
    assert "--html: cannot read" in denoise("explain", sample_run, CHINESE, "-o", "x", "--html", tmp_path / "no").err
