"""Clean pages in this process, with the job's own stages and no JVM."""

import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, fields
from datetime import date, datetime
from functools import lru_cache
from operator import itemgetter
from os import PathLike, fspath
from typing import TypedDict

import pyarrow as pa
import pyarrow.compute as pc

from denoise.config import Config
from denoise.crawl.captures import Fetch, record_of_fetch
from denoise.crawl.media import media_type_of
from denoise.crawl.records import Record
from denoise.errors import DenoiseError
from denoise.pipeline.clean import clean
from denoise.pipeline.parse import parse
from denoise.pipeline.toolkit import Toolkit
from denoise.site.profile import Counts, Profile
from denoise.site.sampling import choose_sample
from denoise.store.run import StoredRun

_CACHED_PROFILES = 1000
_SAMPLE_COLUMNS = ["outcome", "site", "doc_id", "capture_id", "fetched_at", "template", "article", "outline"]


@dataclass(frozen=True, slots=True)
class Page:
    """A fetched page. Give `html` as bytes if you have them, with the Content-Type header that names their charset."""

    url: str
    html: bytes | str
    content_type: str | None = None
    fetched_at: datetime | None = None


class Table(TypedDict):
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


@dataclass(frozen=True, slots=True)
class Document:
    """A row of documents/ with its rows of tables/, as docs/output.md describes them, without the duplicate marks."""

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
    tables: list[Table]


def clean_pages(pages: Iterable[Page], config: Config | None = None) -> list[Document]:
    """Learn the sites of these pages from them, and clean them. One that yields nothing is left out with a warning."""
    toolkit = Toolkit.load(config or Config())
    batches, losses = _parse(pages, toolkit)
    _warn(losses)
    return _documents(batches, _learn(batches, toolkit.config.profiles.sample_pages).get, toolkit)


class Cleaner:
    """Cleans pages with the profiles and settings of a complete run."""

    def __init__(self, run: str | PathLike[str]) -> None:
        stored = StoredRun(fspath(run))
        self._toolkit = Toolkit.load(stored.config)
        stored.require_settings(self._toolkit.profile_settings)
        self._profile_of = lru_cache(_CACHED_PROFILES)(stored.profile)

    def clean(self, page: Page) -> Document:
        """A page of an unknown site is cleaned by itself. One that yields nothing raises DenoiseError."""
        batches, losses = _parse([page], self._toolkit)
        if not batches:
            raise DenoiseError("; ".join(losses))
        _warn(losses)
        return _documents(batches, self._profile_of, self._toolkit)[0]

    def clean_pages(self, pages: Iterable[Page]) -> list[Document]:
        """Several times faster than one page at a time. One that yields nothing is left out with a warning."""
        batches, losses = _parse(pages, self._toolkit)
        _warn(losses)
        return _documents(batches, self._profile_of, self._toolkit)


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


def _parse(pages: Iterable[Page], toolkit: Toolkit) -> tuple[list[pa.RecordBatch], list[str]]:
    """The rows to clean, and a sentence for each thing that was skipped or rejected."""
    batches, losses = [], []
    for batch in parse(_records(pages, toolkit.config), toolkit):
        is_lost = batch["reason"].is_valid()
        if is_lost.true_count:
            for row in batch.filter(is_lost).to_pylist():
                subject = f"{row['scope']} {row['url']}" if row["scope"] else f"{row['records']} of the pages"
                losses.append(f"{row['outcome']} {subject}: {row['message'] or row['reason']}")
            batch = batch.filter(pc.invert(is_lost))
        if len(batch):
            batches.append(batch)
    return batches, losses


def _learn(batches: list[pa.RecordBatch], sample_pages: int) -> dict[str, Profile]:
    by_site = defaultdict(list)
    for batch in batches:
        for row in batch.select(_SAMPLE_COLUMNS).to_pylist():
            if row["outcome"] == "page":
                by_site[row["site"]].append(row)
    samples = {site: choose_sample(rows, sample_pages) for site, rows in by_site.items()}
    return {
        site: Counts.of([row["outline"] for row in sample]).profile()
        for site, sample in samples.items()
        if len(sample) > 1
    }


def _documents(
    batches: list[pa.RecordBatch], profile_of: Callable[[str], Profile | None], toolkit: Toolkit
) -> list[Document]:
    names = [field.name for field in fields(Document)]
    cleaned = (clean(batch, list(map(profile_of, batch["site"].to_pylist())), toolkit) for batch in batches)
    rows = [row for batch in cleaned for row in batch.select(["offset", *names]).to_pylist()]
    # Stage 1 holds pages back to fill a batch, so they arrive apart from XML and text.
    rows.sort(key=itemgetter("offset"))
    return [Document(*itemgetter(*names)(row)) for row in rows]
