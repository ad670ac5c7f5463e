"""Labelled pages, from a Parquet file or folder."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import pyarrow.dataset as ds

from denoise.config import Config, Input
from denoise.crawl.captures import url_text
from denoise.crawl.parquet import DAMAGE, captures_of_batch
from denoise.crawl.records import Capture
from denoise.crawl.storage import filesystem_of
from denoise.errors import UsageError

_BATCH_ROWS = 64


@dataclass(frozen=True)
class Labelled:
    url: str
    # The page's main content; None if it is not labelled.
    gold: str | None
    site: str | None
    topic: str | None
    page_type: str | None
    # None if the file does not hold the page, or holds something that is no HTML.
    capture: Capture | None


def read_labelled(uri: str, config: Config) -> Iterator[Labelled]:
    """Each URL once. `url` and `gold` must be there; `html`, `content_type`, `site`, `topic` and `page_type` may be."""
    filesystem, path = filesystem_of(uri)
    gold_of: dict[str, int] = {}
    try:
        dataset = ds.dataset(path, filesystem=filesystem, format="parquet", partitioning="hive")
        columns = {role: ds.field(name) for role, name in _find_columns(dataset.schema, config.input, uri).items()}
        for batch in dataset.to_batches(columns=columns, batch_size=_BATCH_ROWS):
            for page in _pages_of(batch, Config(limits=config.limits), uri):
                if page.url not in gold_of:
                    gold_of[page.url] = hash(page.gold)
                    yield page
                elif gold_of[page.url] != hash(page.gold):
                    raise UsageError(f"{uri} labels {page.url} twice, with different gold texts; keep one")
    except FileNotFoundError as error:
        raise UsageError(f"{uri} does not exist") from error
    except DAMAGE as error:
        raise UsageError(f"cannot read {uri} as Parquet: {error}") from error


def _find_columns(schema: pa.Schema, settings: Input, uri: str) -> dict[str, str]:
    """Names count in any letter case. A page's columns may also be named as in the crawl."""
    names = {name.strip().lower(): name for name in schema.names}
    as_crawled = {
        "url": settings.url_column,
        "html": settings.html_column,
        "content_type": settings.content_type_column,
    }
    found = {}
    for role in ("url", "gold", "html", "content_type", "site", "topic", "page_type"):
        if name := names.get(as_crawled.get(role, role).lower(), names.get(role)):
            found[role] = name
        elif role in ("url", "gold"):
            present = ", ".join(map(repr, schema.names[:20])) or "none"
            raise UsageError(f"{uri} has no column {role!r}; its columns are: {present}")
    return found


def _pages_of(batch: pa.RecordBatch, config: Config, uri: str) -> Iterator[Labelled]:
    records = captures_of_batch(batch, config, uri, 0) if "html" in batch.schema.names else [None] * len(batch)
    labels = batch.select([name for name in batch.schema.names if name not in ("html", "content_type")])
    for row, record in zip(labels.to_pylist(), records, strict=True):
        url, gold = url_text((_text(row, "url", uri) or "").encode()), _text(row, "gold", uri)
        if url:
            capture = record if isinstance(record, Capture) else None
            site, topic, page_type = (_name(row.get(column)) for column in ("site", "topic", "page_type"))
            yield Labelled(url, gold, site, topic, page_type, capture)
        elif gold:
            raise UsageError(f"{uri} has a gold text without a URL: {gold[:60]!r}")


def _text(row: dict[str, Any], column: str, uri: str) -> str | None:
    """A string, UTF-8 bytes, or a list of paragraphs."""
    parts = row[column] if isinstance(row[column], list) else [row[column]]
    try:
        lines = [part.decode("utf-8-sig") if isinstance(part, bytes) else part for part in parts if part is not None]
    except UnicodeDecodeError as error:
        raise UsageError(f"column {column!r} of {uri} is not UTF-8; store it as strings") from error
    if not all(isinstance(line, str) for line in lines):
        raise UsageError(f"column {column!r} of {uri} must hold text, not values like {row[column]!r:.60}")
    return "\n".join(lines).strip() or None


def _name(value: object) -> str | None:
    """Topics may be numbers too, and pandas writes a missing number as NaN."""
    if value is None or value != value:
        return None
    return (value.decode() if isinstance(value, bytes) else str(value)).strip().lower() or None
