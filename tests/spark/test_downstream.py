import json
import random
from unittest.mock import patch

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from denoise.evaluation.table import render
from denoise.spark.downstream import effects
from tests.evaluation.pages import page

pytestmark = pytest.mark.spark


@pytest.fixture(scope="module", autouse=True)
def few_starts():
    with patch("denoise.spark.downstream.KMEANS_STARTS", 2):
        yield


def words(chance, subject, count):
    return " ".join(f"{subject}{chance.randrange(40)}" for _ in range(count))


def test_cleaning_helps_when_templates_drown_the_topics(spark):
    chance = random.Random(0)
    pages = []
    for site, advertised in (("x", "sport"), ("y", "money")):
        template = f"{words(chance, site, 100)} {words(chance, advertised, 100)}"
        for number, topic in enumerate(["sport", "money"] * 5):
            text = words(chance, topic, 20)
            pages.append(page(f"{site}/{number}", site, topic, raw=f"{template} {text}", cleaned=text))
    found = effects(spark.newSession(), pages)
    assert found["classification"]["held_out"] == "sites"
    assert found["classification"]["raw"]["accuracy"] < found["classification"]["cleaned"]["accuracy"] == 1
    assert found["clustering"]["raw"] == {"nmi": 0, "purity": 0.5}
    assert found["clustering"]["cleaned"] == {"nmi": 1, "purity": 1}


def test_empty_pages_and_a_topic_of_one_page_are_scored(spark):
    pages = [page(url, topic=topic, raw=f"menu {topic}", cleaned="") for url, topic in zip("1234", "abbb", strict=True)]
    found = effects(spark.newSession(), pages)
    assert found["classification"]["raw"]["accuracy"] == 0.75
    assert found["clustering"]["cleaned"] == {"nmi": 0, "purity": 0.75}


def test_search_ranks_a_page_among_those_that_list_its_headline(spark):
    pages = [
        page("a", title="flood", raw="flood drought", cleaned="flood"),
        page("b", title="drought", raw="drought flood flood", cleaned="drought"),
        page("c", title="frost", raw="frost", cleaned=""),
        page("d", title="hail", raw="hail", cleaned="hail"),
        page("e", raw="hail", cleaned="hail"),
    ]
    found = effects(spark.newSession(), pages)
    # Raw: a and b come second, c first, and d shares first and second. Cleaned: a and b come first, and c is lost.
    assert found["search"] == {
        "pages": 5,
        "queries": 4,
        "raw": {"mrr": round((1 / 2 + 1 / 2 + 1 + 2 / 3) / 4, 4)},
        "cleaned": {"mrr": round((1 + 1 + 0 + 2 / 3) / 4, 4)},
    }
    assert "column 'topic'" in found["clustering"]["skipped"]


@pytest.fixture(scope="module")
def evaluated(denoise, sample_run, sample_folder, tmp_path_factory):
    file = tmp_path_factory.mktemp("evaluate") / "scores.json"
    outcome = denoise("evaluate", sample_run, "--gold", sample_folder / "labelled.parquet", "--json", file)
    assert outcome.code == 0, outcome.err
    return outcome.out, json.loads(file.read_text("utf-8"))


def test_command_prints_a_table_and_writes_the_same_as_json(evaluated):
    table, result = evaluated
    assert table == render(result) + "\n"
    assert result["overall"]["content"]["f"] > 0.8
    before, after = result["overall"]["signal_to_noise"].values()
    assert after["noise_chars"] < before["noise_chars"] / 5
    assert all(set(task) >= {"raw", "cleaned"} for task in result["downstream"].values())


def test_labels_without_html_take_the_pages_from_the_crawl(denoise, sample_run, sample_folder, evaluated, tmp_path):
    pq.write_table(pq.read_table(sample_folder / "labelled.parquet", columns=["url", "gold"]), tmp_path / "slim")
    outcome = denoise("evaluate", sample_run, "--gold", tmp_path / "slim", "--no-downstream", "--json", "-")
    assert json.loads(outcome.out) == evaluated[1] | {"downstream": None}


def test_pages_of_earlier_nights_are_scored_from_the_corpus(denoise, sample_run, sample_folder, evaluated, tmp_path):
    options = ["--previous", sample_run, "--set", "output.unchanged=false"]
    assert denoise("run", sample_folder / "crawl", "--output", tmp_path, *options).code == 0
    gold = sample_folder / "labelled.parquet"
    outcome = denoise("evaluate", tmp_path, "--gold", gold, "--no-downstream", "--json", "-")
    assert json.loads(outcome.out)["overall"] == evaluated[1]["overall"]


@pytest.mark.parametrize(
    ("gold", "options", "message"),
    [
        ("text", [], "no URL of"),
        (None, [], "has no labelled page"),
        ("text", ["--beta", "nan"], "--beta must be above 0"),
    ],
)
def test_what_cannot_be_scored_is_refused(denoise, sample_run, tmp_path, gold, options, message):
    pq.write_table(pa.table({"url": ["https://elsewhere.example/"], "gold": [gold]}), tmp_path / "labels")
    outcome = denoise("evaluate", sample_run, "--gold", tmp_path / "labels", *options)
    assert (outcome.code, message in outcome.err) == (2, True)
