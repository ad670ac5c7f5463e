"""Night after night, with --previous."""

import gzip
import json
import shutil
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import pytest

from denoise import Page
from denoise.model.stored import shipped_model
from tests.conftest import Command
from tests.spark.crawls import FIRST_DAY, FOOTER, blank, page, report, rows, site, snapshot, write_parquet

pytestmark = pytest.mark.spark

SETTINGS = ["--set", "profiles.sample_pages=12", "--set", "profiles.expire_days=10"]
SKIPPING = ["--set", "output.unchanged=false"]
WALL = "<h1>Taihoa koa</h1><p>Kei te tirotiro mātou i tō hononga ki tēnei pae tukutuku, tohu 7f3a9c{}."


def again(pages: list[Page], day: int) -> list[Page]:
    """As a crawler fetches them once more, with other tokens."""
    token = f'<body><input type="hidden" value="{day}"><script>served = {day}</script>'
    time = FIRST_DAY + timedelta(days=day)
    return [replace(page, html=page.html.replace("<body>", token), fetched_at=time) for page in pages]


NIGHTS: list[list[Page]] = [
    [
        *site("steady.example", 12),
        *site("recrawled.example", 4),
        *site("redesigned.example", 12),
        *site("walled.example", 12),
        *site("resting.example", 5),
        *site("gone.example", 5),
        *site("growing.example", 2),
        page("lone.example", 0),
    ],
    [
        *again(site("steady.example", 40), day=1),
        *site("recrawled.example", 4, day=1, edition=1),
        *site("redesigned.example", 4, first=100, day=1, design="new"),
        *(replace(each, html=WALL.format(n)) for n, each in enumerate(site("walled.example", 15, day=1))),
        *again(site("growing.example", 3), day=1),
        *again([page("lone.example", 0)], day=1),
    ],
    [
        *again(site("steady.example", 40), day=11),
        page("resting.example", 100, day=11),
        *again(site("redesigned.example", 7, first=100, design="new"), day=11),
        *again(site("walled.example", 12), day=11),
        *again(site("growing.example", 6), day=11),
    ],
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


def profiles(nights: list[Path], name: str) -> list[bytes | None]:
    return [
        {row["site"]: row["profile"] for row in rows(run, "profiles/sites")}.get(f"{name}.example") for run in nights
    ]


def changed(run: Path, name: str) -> set[str]:
    return {row["url"] for row in rows(run, "changes") if row["site"] == f"{name}.example"}


def test_a_growing_site_keeps_its_profile_and_its_pages_their_text(nights: list[Path]) -> None:
    assert len(set(profiles(nights, "steady"))) == 1
    assert changed(nights[1], "steady") == {page.url for page in site("steady.example", 28, first=12)}
    assert {row["change"] for row in documents(nights[2], "steady")} == {"unchanged"}
    assert all(row["site_pages"] == 12 and FOOTER not in row["text"] for row in documents(nights[1], "steady"))


def test_pages_of_several_nights_make_a_profile_which_lasts_until_they_double(nights: list[Path]) -> None:
    assert [{row["site_pages"] for row in documents(night, "growing")} for night in nights] == [{1}, {3}, {6}]
    assert documents(nights[2], "resting")[0]["site_pages"] == 5
    assert "https://resting.example/100" in {row["url"] for row in rows(nights[2], "profiles/samples")}


def test_a_page_crawled_again_is_not_a_second_page(nights: list[Path]) -> None:
    assert {(row["site_pages"], row["change"]) for row in documents(nights[1], "recrawled")} == {(4, "changed")}


def test_a_site_not_seen_is_carried_forward_until_it_expires(nights: list[Path]) -> None:
    first, second, third = profiles(nights, "gone")
    assert (second, third) == (first, None)
    assert ["gone.example" in {row["site"] for row in rows(night, "profiles/samples")} for night in nights] == [1, 1, 0]


def test_a_redesign_is_learned_in_the_same_night_and_named_once(nights: list[Path]) -> None:
    first, second, third = profiles(nights, "redesigned")
    assert first != second == third
    assert all(FOOTER not in row["text"] and len(row["text"]) > 500 for row in documents(nights[1], "redesigned"))
    named = [[row["site"] for row in report(night)["profiles"]["changed"] if row["redesigned"]] for night in nights]
    assert named == [[], ["redesigned.example"], []]


def test_a_wall_changes_neither_the_index_nor_the_profile_and_leads_the_report(nights: list[Path]) -> None:
    marks = {(row["page_type"], row["text"], row["superseded"]) for row in documents(nights[1], "walled")}
    assert marks == {("blocked", "", True)}
    assert changed(nights[1], "walled") == changed(nights[2], "walled") == set()
    assert len(set(profiles(nights, "walled"))) == 1
    worst = report(nights[1])["attention"]["sites"][0]
    assert (worst["site"], worst["problem"]) == ("walled.example", "walled")
    assert worst["examples"][0] in (nights[1] / "report.html").read_text("utf-8")


@pytest.mark.parametrize(("night", "broadcast_mb"), [(1, 256), (2, 0)])
def test_skipping_unchanged_pages_gives_the_same_memory_and_leaves_the_previous_alone(
    denoise: Command, nights: list[Path], tmp_path: Path, night: int, broadcast_mb: int
) -> None:
    before = snapshot(nights[night - 1])
    arguments = ["--previous", nights[night - 1], "--set", f"profiles.broadcast_mb={broadcast_mb}", *SETTINGS]
    assert denoise("run", nights[night].with_suffix(".parquet"), "--output", tmp_path, *arguments, *SKIPPING).code == 0
    for name in ("changes", "index", "gone", "profiles/sites", "profiles/samples"):
        assert rows(tmp_path, name) == rows(nights[night], name)
    assert rows(tmp_path) == [row for row in rows(nights[night]) if row["change"] != "unchanged"]
    assert report(tmp_path)["urls"]["unparsed"] == {1: 12 + 1, 2: 40 + 4 + 12}[night]
    assert snapshot(nights[night - 1]) == before


def test_another_model_relearns_the_sites_that_are_seen_and_parses_every_page(
    denoise: Command, nights: list[Path], tmp_path: Path
) -> None:
    model = tmp_path / "model.json.gz"
    model.write_bytes(gzip.compress(gzip.decompress(shipped_model()) + b" "))
    crawl = write_parquet(tmp_path / "crawl.parquet", again(site("steady.example", 4), day=1))
    arguments = ["--previous", nights[0], "--set", f"model.path={model}", *SETTINGS, *SKIPPING]
    assert denoise("run", crawl, "--output", tmp_path / "out", *arguments).code == 0
    before, after = ({row["site"]: row for row in rows(run, "profiles/sites")} for run in (nights[0], tmp_path / "out"))
    assert (after["steady.example"]["site_pages"], after["steady.example"]["voters"]) == (12, 4)
    assert after["steady.example"]["model"] != before["steady.example"]["model"] == after["resting.example"]["model"]
    assert report(tmp_path / "out")["urls"]["unparsed"] == 0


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

    [part] = (previous / "index").iterdir()
    part.write_bytes(part.read_bytes()[:-100])
    assert f"is damaged: index/{part.name} has" in refusal()
    part.unlink()
    assert f"index/{part.name} is missing" in refusal()
    assert "separate folders" in refusal("--overwrite", output=tmp_path / "previous/../previous")
    assert "separate folders" in refusal(output=previous / "inside")
    (previous / "profiles/_format.json").write_text(json.dumps({"format": 99}))
    assert "has format 99" in refusal()
    (previous / "_SUCCESS").unlink()
    assert "not a complete run" in refusal()
    shutil.rmtree(previous)
    assert "does not exist" in refusal()
