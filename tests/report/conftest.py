"""Headless Chromium, and a run over a crawl whose every text tries to become markup."""

import os
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest
from playwright.sync_api import Browser, Page, sync_playwright

from tests.conftest import Command
from tests.report.hostile import write_hostile_crawl

Open = Callable[[Path], Page]


@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        pytest.skip("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=chromium,
            args=["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"],
            chromium_sandbox=os.geteuid() != 0,
        )


@pytest.fixture
def open_page(browser: Browser) -> Iterator[Open]:
    """Open a file, and fail if it loads anything else, breaks its own policy or holds anything active."""
    page = browser.new_page(offline=True)
    events: list[str] = []
    page.on("console", lambda message: events.append(message.text))
    page.on("request", lambda request: events.append(request.url))

    def visit(path: Path) -> Page:
        events.clear()
        page.goto(path.as_uri())
        assert events == [path.as_uri()]
        assert page.locator("script, img, iframe, form, [onerror], [href]:not([href^='#'])").count() == 0
        return page

    yield visit
    page.close()


@pytest.fixture(scope="session")
def hostile_run(denoise: Command, sample_run: Path, tmp_path_factory: pytest.TempPathFactory) -> Path:
    """The night after the sample's. Its crawl is crawl.warc, beside it."""
    folder = tmp_path_factory.mktemp("hostile")
    write_hostile_crawl(folder / "crawl.warc")
    outcome = denoise("run", folder / "crawl.warc", "--output", folder / "out", "--previous", sample_run)
    assert outcome.code == 0, outcome.err
    return folder / "out"
