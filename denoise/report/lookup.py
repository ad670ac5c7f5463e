"""Find a page of a run by its URL, and read it again."""

from bisect import bisect
from difflib import get_close_matches
from pathlib import Path

import pyarrow.dataset as ds

from denoise.crawl.captures import page_limit
from denoise.crawl.records import Capture
from denoise.crawl.rereading import still_archived
from denoise.errors import UsageError
from denoise.page.urls import same_url_key, site_of
from denoise.pipeline.rows import Row
from denoise.report.terminal import printable
from denoise.store.run import StoredRun

# The columns that lead to a page's record, and those that say what the run made of it.
POINTER = ("url", "source_file", "offset", "fetched_at", "digest")
_ENTRY = (*POINTER, "page_type", "content_hash", "duplicate_of")
_NEAREST = 5
# These bound the memory and time of a search in an index of billions.
_MOST_SORTED, _MOST_COMPARED = 200_000, 2000


def find_entry(run: StoredRun, url: str) -> Row | None:
    """The URL's newest capture: tonight's, which may be a wall, or else its last sound one. Any spelling will do."""
    entries = _entries(run, ds.field("url") == url)
    if not entries:
        key, of_site = same_url_key(url), ds.field("site") == site_of(url, run.config.sites)
        batches = (batch for table in _tables(run) for batch in table.to_batches(["url"], of_site))
        spelling = next(
            (each for batch in batches for each in batch["url"].to_pylist() if same_url_key(each) == key), None
        )
        entries = _entries(run, ds.field("url") == spelling) if spelling else []
    return max(entries, key=lambda entry: entry["fetched_at"].timestamp() if entry["fetched_at"] else 0, default=None)


def _entries(run: StoredRun, wanted: ds.Expression) -> list[Row]:
    wanted &= ds.field("source_file").is_valid()
    found = (table.to_table([name for name in _ENTRY if name in table.schema.names], wanted) for table in _tables(run))
    return [dict.fromkeys(_ENTRY) | row for table in found for row in table.to_pylist()]


def _tables(run: StoredRun) -> list[ds.Dataset]:
    """Before format 3, gone/ led to the record that deleted a URL, and not to its page."""
    return [run.dataset(name) for name in ("index", "documents", "gone") if name != "gone" or run.manifest.format >= 3]


def capture_of(run: StoredRun, url: str, entry: Row | None, html_file: Path | None) -> Capture:
    """The page from `html_file` if there is one, and else from its archive."""
    if html_file is not None:
        return Capture(url, _read_html(run, html_file), fetched_at=entry["fetched_at"] if entry else None)
    if entry is None:
        nearest = "".join(f"\n  {near}" for near in nearest_urls(run, url))
        raise UsageError(
            printable(f"{url} is not a page of {run.location}" + (nearest and f". The nearest are:{nearest}"))
        )
    for _, capture in still_archived([entry], run.config):
        return capture
    advice = "Give the page with --html FILE."
    raise UsageError(printable(f"{entry['source_file']} is gone, or has changed since the run. {advice}"))


def nearest_urls(run: StoredRun, url: str) -> list[str]:
    """The most similar URLs of the same site, or of any site if that one is unknown."""
    index = run.dataset("index")
    known = index.head(_MOST_SORTED, ["url"], ds.field("site") == site_of(url, run.config.sites))
    urls = sorted((known if len(known) else index.head(_MOST_SORTED, ["url"]))["url"].to_pylist())
    first = max(bisect(urls, url) - _MOST_COMPARED // 2, 0)
    return get_close_matches(url, urls[first : first + _MOST_COMPARED], _NEAREST, cutoff=0)


def _read_html(run: StoredRun, path: Path) -> bytes:
    try:
        if path.stat().st_size > page_limit(run.config):
            raise UsageError(f"--html: {path} is larger than {run.config.limits.page_mb:g} MB (limits.page_mb)")
        return path.read_bytes()
    except OSError as error:
        raise UsageError(f"--html: cannot read {path}: {error.strerror}") from error
