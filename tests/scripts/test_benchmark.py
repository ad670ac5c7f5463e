import subprocess
import sys
from collections import Counter
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from denoise.crawl.records import Capture
from tests.crawl.files import read_all

SCRIPTS = Path(__file__).parents[2] / "scripts"


@pytest.fixture
def pages(sample_folder: Path, monkeypatch: pytest.MonkeyPatch) -> list:
    monkeypatch.syspath_prepend(SCRIPTS)
    from timed_runs import read_pages

    return read_pages([sample_folder / "labelled.parquet"])


@pytest.mark.parametrize(
    ("case", "hosts"),
    [("first-night", 12), ("later-night", 24), ("recrawl", 12), ("large-sites", 4), ("parquet", 12), ("100-pages", 6)],
)
def test_case_is_a_crawl_of_distinct_urls_on_its_number_of_hosts(
    case: str, hosts: int, pages: list, tmp_path: Path
) -> None:
    from benchmark import write_case

    records = read_all(write_case(case, pages, [], 2, tmp_path / "crawl"))
    assert len({record.url for record in records if isinstance(record, Capture)}) == len(records)
    assert len({urlsplit(record.url).hostname for record in records}) == hosts


def test_mixed_shape_has_large_middling_and_lone_sites(pages: list) -> None:
    from benchmark_scale import crawl_of

    sizes = Counter(urlsplit(page.url).hostname for page in crawl_of("mix", 1500, pages)).values()
    thirds = Counter(
        "large" if size > 200 else "lone" if size == 1 else "middling" for size in sizes for _ in range(size)
    )
    assert all(400 < thirds[kind] < 600 for kind in ("large", "middling", "lone"))


def test_benchmark_prints_a_line_for_each_system(sample_folder: Path) -> None:
    options = ["--sites", sample_folder / "labelled.parquet", "--cases", "api", "--systems", "denoise", "resiliparse"]
    printed = subprocess.check_output([sys.executable, SCRIPTS / "benchmark.py", *options], text=True)
    assert [line.split()[:3] for line in printed.splitlines()[1:]] == [
        ["api", "denoise", "60"],
        ["api", "resiliparse", "60"],
    ]
