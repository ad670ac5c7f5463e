"""Fixing a site: preview, explain with other settings, and --reclean."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from tests.conftest import Command
from tests.spark.crawls import page, replay, report, rows, site, write_warc

pytestmark = pytest.mark.spark

FIX = ["--set", "sites.a.example.drop=p.last"]
ADDED = "Readers who have seen the old ferry are asked to write to the museum, which keeps a list."


def marked(pages):
    """The last paragraph can be selected, and one page has a line of its own in there."""
    ends = [each.html.rpartition("</p></div><div") for each in pages]
    htmls = ['<p class="last">'.join(start.rsplit("<p>", 1)) + middle + end for start, middle, end in ends]
    htmls[0] = htmls[0].replace('<p class="last">', f'<p class="last">{ADDED}</p><p class="last">')
    return [replace(each, html=html) for each, html in zip(pages, htmls, strict=True)]


@pytest.fixture(scope="module")
def run(denoise: Command, tmp_path_factory: pytest.TempPathFactory) -> Path:
    """Three of the site's eight pages lie in an archive that is gone."""
    folder, pages = tmp_path_factory.mktemp("fixing"), marked(site("a.example", 8))
    kept = write_warc(folder / "kept.warc.gz", [*pages[:5], *marked(site("b.example", 3))])
    lost = write_warc(folder / "lost.warc.gz", pages[5:])
    settings = ["--set", "sites.*.b.example.drop=.ad", "--set", "sites.c.example.drop=.ad"]
    outcome = denoise("run", kept, lost, "--output", folder / "run", *settings)
    assert "no URL matches the settings for c.example" in outcome.out
    lost.unlink()
    return folder / "run"


def test_settings_that_matched_no_url_are_in_the_report(run: Path) -> None:
    assert report(run)["unmatched_sites"] == ["c.example"]
    assert "No URL of tonight matches" in (run / "report.html").read_text()


@pytest.mark.parametrize("name", ["a.example", "https://WWW.A.example/", "*.a.example"])
def test_preview_prints_the_lines_that_a_fix_removes(denoise: Command, run: Path, name: str) -> None:
    outcome = denoise("preview", run, name, *FIX)
    assert f"- {ADDED}\n" in outcome.out
    assert "5 of 5 pages would change: 6 lines removed, 0 added. The site has 8 pages." in outcome.out


def test_preview_counts_a_line_that_many_pages_gain_once(denoise: Command, run: Path) -> None:
    outcome = denoise("preview", run, "a.example", "--set", "sites.a.example.keep=#foot", "--limit", 4)
    assert outcome.out.count("Every story is checked") == outcome.out.count("+ [4 pages] Every story") == 1


def test_preview_says_when_a_selector_matches_nothing(denoise: Command, run: Path) -> None:
    assert "+ [5 pages] (warning: " in denoise("preview", run, "a.example", "--set", "sites.a.example.only=.no").out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["z.example", *FIX], "knows no page"), ([".a.example", *FIX], "*.a.example"), (["a.example"], "--set")],
)
def test_preview_names_what_is_wrong(denoise: Command, run: Path, arguments: list[str], message: str) -> None:
    outcome = denoise("preview", run, *arguments)
    assert (outcome.code, message in outcome.err) == (2, True)


def test_explain_takes_other_settings(denoise: Command, run: Path, tmp_path: Path) -> None:
    (config := tmp_path / "fix.toml").write_text('[sites."a.example"]\ndrop = "p.last"')
    for settings in (FIX, ["--config", config]):
        assert denoise("explain", run, "https://a.example/0", "-o", tmp_path / "why.html", *settings).code == 0
        assert "With these settings the text differs" in (tmp_path / "why.html").read_text()


@pytest.mark.parametrize("skipping", ["true", "false"])
def test_reclean_feeds_the_fix_and_leaves_the_rest(denoise: Command, run: Path, tmp_path: Path, skipping: str) -> None:
    fixed, crawl = tmp_path / "fixed", []
    if skipping == "false":
        crawl = [write_warc(tmp_path / "tonight.warc.gz", [page("a.example", 1, day=1, edition=1)])]
    settings = [*FIX, "--set", f"output.unchanged={skipping}"]
    outcome = denoise("run", *crawl, "--previous", run, "--output", fixed, "--reclean", "a.example", *settings)
    assert "5 URLs; the archives of 3 are gone" in outcome.out, outcome.err

    changes = {(row["url"], row["action"]) for row in rows(fixed, "changes")}
    assert changes == {(f"https://a.example/{number}", "upsert") for number in range(5)}
    before, after = replay(run), replay(run, fixed)
    assert ADDED in before["https://a.example/0"][0]
    assert ADDED not in after["https://a.example/0"][0]
    # Reading an archive is no sign that a URL still answers, and tonight's capture wins over the old one.
    earlier = {row["url"]: row for row in rows(run, "index")}
    fetched = [row["url"] for row in rows(fixed, "index") if row["last_seen"] != earlier[row["url"]]["last_seen"]]
    assert fetched == ["https://a.example/1"] * len(crawl)
    assert {row["fetched_at"].day for row in rows(fixed, "index") if row["url"] in fetched} <= {2}


def test_reclean_refuses_a_site_that_is_unknown(denoise: Command, run: Path, tmp_path: Path) -> None:
    outcome = denoise("run", "--previous", run, "--output", tmp_path / "out", "--reclean", "z.example")
    assert (outcome.code, "knows no page of z.example" in outcome.err) == (2, True)
    assert "needs --previous" in denoise("run", "--output", tmp_path / "out", "--reclean", "a.example").err


def test_a_run_that_stored_an_impossible_pattern_still_opens(denoise: Command, run: Path, tmp_path: Path) -> None:
    copy = shutil.copytree(run, tmp_path / "copy")
    (copy / "report.json").write_text((run / "report.json").read_text().replace('"c.example"', '".c.example"'))
    assert denoise("show", copy).code == 0
