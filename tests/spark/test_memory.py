"""Night after night, with --previous."""

import json
import shutil
from pathlib import Path

import pytest

from denoise import Page
from tests.conftest import Command
from tests.spark.crawls import FOOTER, blank, page, report, rows, site, snapshot, write_parquet

pytestmark = pytest.mark.spark

SETTINGS = ["--set", "profiles.sample_pages=12", "--set", "profiles.expire_days=10", "--method", "admj"]
NIGHTS: list[list[Page]] = [
    [
        *site("steady.example", 12),
        *site("recrawled.example", 4),
        *site("redesigned.example", 12),
        *site("resting.example", 5),
        *site("gone.example", 5),
        page("growing.example", 0),
    ],
    [
        page("steady.example", 100, day=1),
        *site("recrawled.example", 4, day=1, edition=1),
        *site("redesigned.example", 4, first=100, day=1, design="new"),
        page("growing.example", 1, day=1),
    ],
    [page("resting.example", 100, day=9), *site("redesigned.example", 3, first=200, day=9, design="new")],
    [page("steady.example", 101, day=11)],
]


@pytest.fixture(scope="module")
def nights(denoise: Command, tmp_path_factory: pytest.TempPathFactory) -> list[Path]:
    folder, runs = tmp_path_factory.mktemp("nights"), list[Path]()
    for number, pages in enumerate(NIGHTS):
        previous = ["--previous", runs[-1]] if runs else []
        runs.append(folder / str(number))
        crawl = write_parquet(folder / f"{number}.parquet", pages)
        outcome = denoise("run", crawl, "--output", runs[-1], *previous, *SETTINGS)
        assert outcome.code == 0, outcome.err
    return runs


def documents(run: Path, name: str) -> list[dict]:
    return [row for row in rows(run) if row["site"] == f"{name}.example"]


def test_one_new_page_is_cleaned_with_all_that_its_site_has_shown(nights: list[Path]) -> None:
    [document] = documents(nights[1], "steady")
    assert document["site_pages"] == 12
    assert FOOTER not in document["text"]
    assert document["url"] in {row["url"] for row in rows(nights[1], "profiles/samples")}


def test_single_pages_of_two_nights_make_a_profile(nights: list[Path]) -> None:
    assert [documents(night, "growing")[0]["site_pages"] for night in nights[:2]] == [1, 2]


def test_a_page_crawled_again_is_not_a_second_page(nights: list[Path]) -> None:
    assert {(row["site_pages"], row["change"]) for row in documents(nights[1], "recrawled")} == {(4, "changed")}


def test_a_site_not_seen_for_a_night_is_carried_forward(nights: list[Path]) -> None:
    before, after = ({row["site"]: row["profile"] for row in rows(night, "profiles/sites")} for night in nights[:2])
    assert after["resting.example"] == before["resting.example"]
    assert documents(nights[2], "resting")[0]["site_pages"] == 6


def test_sites_and_pages_expire_by_the_crawls_dates(nights: list[Path]) -> None:
    for name in ("profiles/sites", "profiles/samples"):
        assert ["gone.example" in {row["site"] for row in rows(night, name)} for night in nights] == [1, 1, 1, 0]
    assert documents(nights[3], "steady")[0]["site_pages"] == 2


def test_a_redesign_is_learned_and_named_once(nights: list[Path]) -> None:
    assert all(FOOTER not in row["text"] and len(row["text"]) > 500 for row in documents(nights[1], "redesigned"))
    named = [[row["site"] for row in report(night)["profiles"]["changed"] if row["redesigned"]] for night in nights]
    assert named == [[], ["redesigned.example"], [], []]


def test_a_night_run_again_gives_the_same_and_leaves_the_previous_alone(
    denoise: Command, nights: list[Path], tmp_path: Path
) -> None:
    before = snapshot(nights[0])
    arguments = ["--previous", nights[0], "--set", "profiles.broadcast_mb=0", *SETTINGS]
    assert denoise("run", nights[1].with_suffix(".parquet"), "--output", tmp_path, *arguments).code == 0
    for name in ("documents", "index", "profiles/sites", "profiles/samples"):
        assert rows(tmp_path, name) == rows(nights[1], name)
    assert snapshot(nights[0]) == before


def test_a_jump_in_empty_documents_fails_and_can_be_accepted_without_new_work(
    denoise: Command, nights: list[Path], tmp_path: Path
) -> None:
    crawl = write_parquet(tmp_path / "blocked.parquet", blank(site("steady.example", 8, day=1)))
    command = ["run", crawl, "--output", tmp_path / "out", "--previous", nights[0], *SETTINGS]
    outcome = denoise(*command)
    assert outcome.code == 3
    assert "100% of the documents are empty, against 0%" in outcome.err
    assert report(tmp_path / "out")["status"] == "failed"
    assert not (tmp_path / "out/_SUCCESS").exists()
    assert denoise(*command, "--set", "limits.empty_share_rise=1").code == 0
    assert all(stage["resumed"] for stage in report(tmp_path / "out")["stages"])


def test_a_previous_run_that_cannot_be_used_is_refused_with_the_reason(
    denoise: Command, nights: list[Path], tmp_path: Path
) -> None:
    previous = shutil.copytree(nights[0], tmp_path / "previous")

    def refusal(*arguments: object, output: Path = tmp_path / "out") -> str:
        crawl = nights[1].with_suffix(".parquet")
        outcome = denoise("run", crawl, "--output", output, "--previous", previous, *SETTINGS, *arguments)
        assert outcome.code == 2
        assert not (tmp_path / "out").exists()
        return outcome.err

    assert "'rjieba' and is now 'jieba'" in refusal("--set", "keywords.segmenter=jieba")
    assert "separate folders" in refusal("--overwrite", output=tmp_path / "previous/../previous")
    assert "separate folders" in refusal(output=previous / "inside")
    (previous / "profiles/_format.json").write_text(json.dumps({"format": 0}))
    assert "have format 0" in refusal()
    (previous / "_SUCCESS").unlink()
    assert "not a complete run" in refusal()
    shutil.rmtree(previous)
    assert "does not exist" in refusal()
