"""Clean pages in this process, with the job's own functions and no JVM."""

import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields
from datetime import date, datetime
from functools import lru_cache, partial
from operator import itemgetter
from os import PathLike, fspath
from typing import TypedDict

from denoise.config import Config
from denoise.crawl.captures import Fetch, record_of_fetch
from denoise.crawl.media import media_type_of
from denoise.crawl.records import Capture, Record
from denoise.errors import DenoiseError
from denoise.pipeline.extract import extract
from denoise.pipeline.learn import learn_sites, stored_profile
from denoise.pipeline.orders import ProfileOf, orders_of
from denoise.pipeline.toolkit import Toolkit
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


def clean_pages(pages: Iterable[Page], config: Config | None = None) -> list[Document]:
    """Learn the sites of these pages from them, and clean them. One that yields nothing is left out with a warning."""
    toolkit = Toolkit.load(config or Config())
    records = list(_records(pages, toolkit.config))
    profiles = learn_sites([record for record in records if isinstance(record, Capture)], toolkit)
    documents, losses = _documents(records, profiles.get, toolkit)
    _warn(losses)
    return documents


class Cleaner:
    """Cleans pages with the profiles and settings of a complete run."""

    def __init__(self, run: str | PathLike[str]) -> None:
        stored = StoredRun(fspath(run))
        self._toolkit = Toolkit.load(stored.config)
        self._profile_of = lru_cache(_CACHED_PROFILES)(partial(stored_profile, stored, toolkit=self._toolkit))

    def clean(self, page: Page) -> Document:
        """A page of an unknown site is cleaned by itself. One that yields nothing raises DenoiseError."""
        documents, losses = _documents(_records([page], self._toolkit.config), self._profile_of, self._toolkit)
        if not documents:
            raise DenoiseError("; ".join(losses))
        _warn(losses)
        return documents[0]

    def clean_pages(self, pages: Iterable[Page]) -> list[Document]:
        """Several times faster than one page at a time. One that yields nothing is left out with a warning."""
        documents, losses = _documents(_records(pages, self._toolkit.config), self._profile_of, self._toolkit)
        _warn(losses)
        return documents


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


def _documents(records: Iterable[Record], profile_of: ProfileOf, toolkit: Toolkit) -> tuple[list[Document], list[str]]:
    """The documents in the order of the records, and a sentence for each thing that was skipped or rejected."""
    names, rows, losses = [field.name for field in fields(Document)], [], []
    for batch in extract(orders_of(records, profile_of, toolkit), toolkit, for_history=False):
        for row in batch.select(["outcome", "records", "scope", "reason", "message", "offset", *names]).to_pylist():
            if row["reason"] is None:
                rows.append(row if row["outcome"] == "page" else row | _WITHOUT_TEXT)
            elif row["outcome"] == "rejected":
                losses.append(f"rejected {row['scope']} {row['url']}: {row['message']}")
            else:
                losses.append(f"skipped {row['records']} of the pages: {row['reason']}")
    rows.sort(key=itemgetter("offset"))
    return [Document(*itemgetter(*names)(row)) for row in rows], losses
