"""The rows of schemas.EXTRACTED that need no parsing, and batches of rows."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

import pyarrow as pa
import xxhash

from denoise.config import Config
from denoise.crawl.records import OTHER_FILE, REFUSED, Answer, Capture, Reject, Skip
from denoise.crawl.walls import is_refusal
from denoise.page.tree import PageError
from denoise.page.urls import doc_id_of, site_of
from denoise.site.sampling import shape_of
from denoise.store.schemas import EXTRACTED
from denoise.tables.table import LostTable

Row = dict[str, Any]


def pointer_row(outcome: str, record: Capture | Answer, config: Config) -> Row:
    """Whose record it is, and where it can be read again."""
    where = f"{record.source_file}\0{record.offset}\0{record.url}\0{record.fetched_at}"
    return {
        "outcome": outcome,
        "records": 1,
        "url": record.url,
        "doc_id": doc_id_of(record.url),
        "capture_id": xxhash.xxh3_128_hexdigest(where.encode()),
        "site": site_of(record.url, config.sites),
        "fetched_at": record.fetched_at,
        "source_file": record.source_file,
        "offset": record.offset,
        "template": shape_of(record.url),
        "robots": record.robots,
        "digest": record.digest,
        "is_cut": isinstance(record, Capture) and record.is_cut,
    }


def record_row(record: Skip | Reject, config: Config) -> Row:
    if isinstance(record, Answer):
        said = {
            "reason": record.reason,
            "status": record.status,
            "moved_to": record.location,
            "refers_to": record.refers_to,
        }
        return pointer_row("answer", record, config) | said
    if isinstance(record, Skip):
        return skipped_row(record.reason)
    owner = {"doc_id": doc_id_of(record.url), "site": site_of(record.url, config.sites)} if record.url else {}
    return {"outcome": "rejected", **asdict(record), **owner}


def data_row(capture: Capture, tables: Row | None, config: Config) -> Row:
    """For XML or plain text, with the columns of its tables if it has any. Either way its URL serves no page."""
    status = {"status": REFUSED if is_refusal(capture.body) else OTHER_FILE}
    if tables is None:
        return pointer_row("answer", capture, config) | status | {"reason": "no_tables"}
    return pointer_row("data", capture, config) | status | tables | {"warnings": capture.warnings}


def skipped_row(reason: str, records: int = 1) -> Row:
    return {"outcome": "skipped", "records": records, "reason": reason}


def failure_row(capture: Capture, error: Exception, config: Config) -> Row:
    if isinstance(error, PageError):
        reason, message = error.reason, str(error)
    else:
        reason, message = "extraction_failed", ascii(error)[:500]
    return pointer_row("rejected", capture, config) | {"scope": "record", "reason": reason, "message": message}


def lost_table_row(capture: Capture, table: LostTable, config: Config) -> Row:
    fault = {"scope": "table", "reason": table.reason, "message": table.message, "records": 0}
    return pointer_row("rejected", capture, config) | fault


def batch_of(rows: Sequence[Row], columns: Mapping[str, Any] | None = None) -> pa.RecordBatch:
    """`columns` has whole columns for these rows. Those that neither gives are null."""
    given = {name: [row.get(name) for row in rows] for name in set().union(*rows)} | dict(columns or {})
    arrays = {field.name: pa.nulls(len(rows), field.type) for field in EXTRACTED if field.name not in given} | given
    return pa.RecordBatch.from_pydict(arrays, EXTRACTED)
