"""Find a page in a run's index, and read it again."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import pyarrow.dataset as ds
from rapidfuzz import fuzz, process

from denoise.crawl.captures import page_limit
from denoise.crawl.reading import read_captures
from denoise.crawl.records import Capture
from denoise.errors import DenoiseError, UsageError
from denoise.page.urls import site_of
from denoise.report.terminal import printable
from denoise.store.run import StoredRun

_NEAREST = 5
# Bounds the memory and time of a search in an index of billions.
_MAX_COMPARED = 200_000


@dataclass(frozen=True)
class Entry:
    """The columns of index/ that lead to a page's record, and what the run made of it."""

    source_file: str
    offset: int
    fetched_at: datetime | None
    content_hash: str
    duplicate_of: str | None


def find_entry(run: StoredRun, url: str) -> Entry | None:
    rows = run.dataset("index").head(1, list(Entry.__annotations__), ds.field("url") == url).to_pylist()
    return Entry(**rows[0]) if rows else None


def capture_of(run: StoredRun, url: str, entry: Entry | None, html_file: Path | None) -> Capture:
    """The page from `html_file` if there is one, and else from its archive."""
    if html_file is not None:
        return Capture(url, _read_html(run, html_file), fetched_at=entry.fetched_at if entry else None)
    if entry is None:
        nearest = "".join(f"\n  {near}" for near in nearest_urls(run, url))
        raise UsageError(printable(f"{url} is not a page of {run.uri}" + (nearest and f". The nearest are:{nearest}")))
    advice = "If the archive is gone, give the page with --html FILE."
    try:
        (capture,) = read_captures(entry.source_file, [entry.offset], run.config)
    except (DenoiseError, OSError) as error:
        raise UsageError(printable(f"cannot read the page again: {error}\n{advice}")) from error
    if not isinstance(capture, Capture) or capture.url != url:
        raise UsageError(printable(f"{entry.source_file} has changed since the run, and holds other pages.\n{advice}"))
    return capture


def nearest_urls(run: StoredRun, url: str) -> list[str]:
    """The most similar URLs of the same site, or of any site if that one is unknown."""
    index = run.dataset("index")
    known = index.head(_MAX_COMPARED, ["url"], ds.field("site") == site_of(url, run.config.sites))
    urls = (known if len(known) else index.head(_MAX_COMPARED, ["url"]))["url"].to_pylist()
    return [near for near, *_ in process.extract(url, urls, scorer=fuzz.ratio, limit=_NEAREST)]


def _read_html(run: StoredRun, path: Path) -> bytes:
    try:
        if path.stat().st_size > page_limit(run.config):
            raise UsageError(f"--html: {path} is larger than {run.config.limits.page_mb:g} MB (limits.page_mb)")
        return path.read_bytes()
    except OSError as error:
        raise UsageError(f"--html: cannot read {path}: {error.strerror}") from error
