"""Clean pages in this process, with the job's own functions and no JVM."""

import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields
from datetime import date, datetime
from functools import lru_cache, partial
from itertools import chain
from operator import itemgetter
from os import PathLike, fspath
from typing import TypedDict

from denoise.config import Config
from denoise.crawl.captures import Fetch, record_of_fetch
from denoise.crawl.media import media_type_of
from denoise.crawl.records import Capture, Record
from denoise.errors import DenoiseError
from denoise.fields.posts import Post
from denoise.fields.product import Product
from denoise.pipeline.extract import rows_for_readers
from denoise.pipeline.learn import stored_profile, with_profiles
from denoise.pipeline.pending import PendingPage, pending_pages
from denoise.pipeline.resources import Resources
from denoise.pipeline.rows import Row, record_row
from denoise.site.profile import Profile
from denoise.store.layout import PROFILES
from denoise.store.migration import migrated_site
from denoise.store.run import StoredRun
from denoise.store.schemas import HASH_OF_NO_TEXT

_CACHED_PROFILES = 1000
# An XML or plain-text page has only its tables.
_WITHOUT_TEXT = {
    **{"text": "", "markdown": "", "headings": [], "links": [], "images": []},
    **{"content_hash": HASH_OF_NO_TEXT, "page_chars": 0, "site_pages": 1, "page_type": "empty"},
    **{"confidence": 0.0, "noindex": False},
}


@dataclass(frozen=True, slots=True)
class Page:
    """A fetched page. Give `html` as bytes if you have them, with the Content-Type header that names their charset."""

    url: str
    html: bytes | str
    content_type: str | None = None
    fetched_at: datetime | None = None


class TableRow(TypedDict):
    table_index: int
    form: str
    rows: list[list[str]]
    header_rows: int
    caption: str | None
    path: str
    columns: list[dict[str, str | None]]
    regularity_index: float
    is_sensor: bool
    sensor_score: float
    in_content: bool


class Section(TypedDict):
    section_index: int
    headings: list[str]
    anchor: str | None
    text: str
    markdown: str
    section_hash: str


@dataclass(frozen=True, slots=True)
class Document:
    """A row of documents/ with its tables and sections, as docs/output.md describes them, without duplicate marks."""

    url: str
    doc_id: str
    site: str
    fetched_at: datetime | None
    title: str | None
    author: str | None
    published: date | None
    modified: date | None
    language: str | None
    description: str | None
    canonical_url: str | None
    noindex: bool
    page_type: str
    confidence: float
    text: str
    markdown: str
    headings: list[dict[str, int | str]]
    links: list[dict[str, str]]
    images: list[dict[str, str | None]]
    keywords: list[str] | None
    content_hash: str
    page_chars: int
    site_pages: int
    warnings: list[str]
    tables: list[TableRow]
    sections: list[Section] | None
    product: Product | None = None
    posts: list[Post] | None = None
    comments: list[Post] | None = None
    breadcrumbs: list[str] | None = None
    next_url: str | None = None


_FIELDS = itemgetter(*(field.name for field in fields(Document)))
_UNASKED = dict.fromkeys(field.name for field in fields(Document))


def clean_pages(pages: Iterable[Page], config: Config | None = None) -> list[Document]:
    """Learn the sites of these pages from them, and clean them. One that yields nothing is left out with a warning."""
    resources = Resources.load(config or Config())
    records = list(_records(pages, resources.config))
    others = [record_row(record, resources.config) for record in records if not isinstance(record, Capture)]
    pending = with_profiles((record for record in records if isinstance(record, Capture)), resources)
    documents, losses = _documents(chain(others, pending))
    _warn(losses)
    return documents


class Cleaner:
    """Cleans pages with the profiles and settings of a complete run."""

    def __init__(self, run: str | PathLike[str]) -> None:
        self._run = StoredRun(fspath(run))
        self._resources = Resources.load(self._run.config)
        self._sites = set(map(migrated_site, self._run.dataset(PROFILES).to_table(["site"])["site"].to_pylist()))
        self._stored = lru_cache(_CACHED_PROFILES)(partial(stored_profile, self._run, resources=self._resources))

    def clean(self, page: Page) -> Document:
        """A page of an unknown site is cleaned by itself. One that yields nothing raises DenoiseError."""
        documents, losses = _documents(self._pending([page]))
        if not documents:
            raise DenoiseError("; ".join(losses))
        _warn(losses)
        return documents[0]

    def clean_pages(self, pages: Iterable[Page]) -> list[Document]:
        """One that yields nothing is left out with a warning."""
        documents, losses = _documents(self._pending(pages))
        _warn(losses)
        return documents

    def _pending(self, pages: Iterable[Page]) -> Iterator[PendingPage | Row]:
        return pending_pages(_records(pages, self._resources.config), self._profile_of, self._resources)

    def _profile_of(self, site: str) -> Profile | None:
        return self._stored(site) if site in self._sites else None


def _warn(losses: list[str]) -> None:
    for loss in losses:
        warnings.warn(loss, stacklevel=3)


def _records(pages: Iterable[Page], config: Config) -> Iterator[Record]:
    for number, page in enumerate(pages):
        body, content_type = page.html, page.content_type
        if isinstance(body, str):
            body, content_type = body.encode(errors="replace"), f"{media_type_of(content_type) or '*/*'}; charset=utf-8"
        time = page.fetched_at and page.fetched_at.isoformat()
        yield record_of_fetch(
            Fetch("", number, page.url, time, content_type, body, len(body), presume_html=True), config
        )


def _documents(items: Iterable[PendingPage | Row]) -> tuple[list[Document], list[str]]:
    """The documents in the order of the records, and a sentence for each thing that was skipped or rejected."""
    rows, losses, skipped = [], [], Counter[str]()
    for row in rows_for_readers(items):
        if row["outcome"] == "rejected":
            losses.append(f"rejected {row['scope']} {row['url']}: {row['message']}")
        elif "reason" in row:
            skipped[row["reason"]] += 1
        else:
            rows.append(row if row["outcome"] == "page" else row | _WITHOUT_TEXT | {"warnings": [*row["warnings"]]})
    losses += [f"skipped {count} of the pages: {reason}" for reason, count in skipped.items()]
    rows.sort(key=itemgetter("offset"))
    return [Document(*_FIELDS(_UNASKED | row)) for row in rows], losses
