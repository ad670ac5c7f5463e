"""The Python examples of the README and the docs, run on the sample crawl."""

import random
import re
from contextlib import chdir
from functools import cache
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from denoise.evaluation.topics import clustering_scores

pytestmark = pytest.mark.spark

ROOT = Path(__file__).parents[1]
EXAMPLE = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)
PAGES = [
    path for path in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))) if EXAMPLE.search(path.read_text("utf-8"))
]


@pytest.fixture(scope="module")
def run_examples(sample_folder, sample_run, tmp_path_factory):
    """Run a page's examples in order, beside the quick start's folders, and return the names that they define."""
    folder = tmp_path_factory.mktemp("docs")
    (folder / "demo").mkdir()
    for path in sample_folder.iterdir():
        (folder / "demo" / path.name).symlink_to(path)
    (folder / "demo" / "out").symlink_to(sample_run)

    @cache
    def run(page):
        text, names = page.read_text("utf-8"), {}
        with chdir(folder):
            for example in EXAMPLE.finditer(text):
                # The JVM keeps the folder that it started in. The padding gives tracebacks the page's line numbers.
                code = example[1].replace('parquet("demo/', f'parquet("{folder}/demo/')
                exec(compile("\n" * text.count("\n", 0, example.start(1)) + code, page, "exec"), names)
        return names

    return run


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(run_examples, page):
    assert run_examples(page).keys() - {"__builtins__"}


def test_the_python_calls_agree_with_each_other(run_examples):
    names = run_examples(ROOT / "docs/python.md")
    assert names["document"].text == names["documents"][0].text != ""
    assert names["document"].title in names["titles"]
    assert names["frames"].documents.count() == len(names["pages"])


def test_clusters_follow_the_topics_better_than_chance(run_examples, sample_folder):
    topics = {row["url"]: row["topic"] for row in pq.read_table(sample_folder / "labelled.parquet").to_pylist()}
    clusters = run_examples(ROOT / "docs/python.md")["clusters"].collect()
    chance = random.Random(0)
    wanted, found = [topics[row.url] for row in clusters], [row.cluster for row in clusters]
    by_luck = [clustering_scores(list(zip(wanted, chance.sample(found, len(found)), strict=True))) for _ in range(50)]
    assert clustering_scores(list(zip(wanted, found, strict=True)))["nmi"] > max(scores["nmi"] for scores in by_luck)


def test_query_of_readings_finds_each_gauges_peak(run_examples, sample_run):
    peaks = run_examples(ROOT / "docs/tables.md")["peaks"].collect()
    gauges = [table for table in pq.read_table(sample_run / "tables").to_pylist() if "/station/" in table["url"]]
    levels = {table["url"]: max(float(row[1]) for row in table["rows"][1:]) for table in gauges}
    assert {peak.url: peak.level for peak in peaks} == levels != {}
    assert all(peak.reached for peak in peaks)
