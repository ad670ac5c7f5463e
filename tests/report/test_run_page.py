import json
from pathlib import Path

import pytest

from denoise.report.run_page import render_report
from tests.report.conftest import Open
from tests.report.hostile import MARKUP, REDESIGNED_SITE

pytestmark = pytest.mark.spark


@pytest.mark.browser
def test_report_tells_where_the_records_went(sample_run: Path, open_page: Open) -> None:
    records = json.loads((sample_run / "report.json").read_bytes())["records"]
    page = open_page(sample_run / "report.html")
    assert f"{records['read']} read = {records['written']} written" in page.inner_text("#records")
    assert all(reason in page.inner_text("#records") for reason in records["skipped_by_reason"])
    assert "parse" in page.inner_text("#stages")
    assert "zh" in page.inner_text("#languages")
    assert "版权所有" in page.inner_text("#sites")
    assert max(bar.bounding_box()["height"] for bar in page.locator("#kept rect").all()) > 100


@pytest.mark.browser
def test_crawled_text_stays_text(hostile_run: Path, open_page: Open) -> None:
    page = open_page(hostile_run / "report.html")
    assert MARKUP in page.inner_text("#sites")
    assert "too_deep" in page.inner_text("#rejects")
    assert '"><script>alert(1)</script>' in page.inner_text("#rejects")


@pytest.mark.browser
def test_redesigned_site_is_named(hostile_run: Path, open_page: Open) -> None:
    assert f"{REDESIGNED_SITE} redesigned" in open_page(hostile_run / "report.html").inner_text("#changed")


@pytest.mark.browser
def test_long_urls_do_not_widen_the_page_on_a_phone(hostile_run: Path, open_page: Open) -> None:
    page = open_page(hostile_run / "report.html")
    page.set_viewport_size({"width": 400, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") == 400


@pytest.mark.browser
def test_policy_stops_a_script_that_got_into_the_page(sample_run: Path, open_page: Open) -> None:
    page = open_page(sample_run / "report.html")
    page.evaluate("document.body.append(Object.assign(document.createElement('script'), {text: 'document.title = 1'}))")
    assert page.title().startswith("denoise run")


def test_failed_run_says_why(sample_run: Path) -> None:
    report = json.loads((sample_run / "report.json").read_bytes())
    assert "too many rejects" in render_report(report | {"status": "failed", "failures": ["too many rejects"]})


def test_many_languages_and_site_settings_do_not_grow_the_page(sample_run: Path) -> None:
    report = json.loads((sample_run / "report.json").read_bytes())
    sizes = []
    for count in (100, 10_000):
        report["languages"] = {f"l{i}": 1 for i in range(count)}
        report["config"]["sites"] = {f"s{i}.example": {"drop": [".ad"]} for i in range(count)}
        sizes.append(len(render_report(report)))
    assert sizes[1] - sizes[0] < 50
