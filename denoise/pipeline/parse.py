"""Stage 1: records to rows of schemas.PARSED. This is the only time that a page's markup is parsed."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import chain, pairwise
from typing import Any

import pyarrow as pa
import xxhash

from denoise.arrays import Floats
from denoise.crawl.records import Capture, Record, Reject, Scope, Skip
from denoise.metadata import read_metadata
from denoise.model.features.page import page_features
from denoise.model.features.text import Measures
from denoise.model.features.wording import lexicon_measures
from denoise.model.trees import as_carried
from denoise.page.batch import PageBatch
from denoise.page.tree import PageError, parse_tree
from denoise.page.urls import doc_id_of, site_of
from denoise.pipeline.toolkit import Toolkit
from denoise.render.body import pack_bodies
from denoise.site.keywords import find_keywords
from denoise.site.outline import Outlines
from denoise.store import schemas
from denoise.tables.find import tables_of_data, tables_of_pages
from denoise.tables.table import Found, OversizedTable, Table

Row = dict[str, Any]

# Large enough to spread the fixed cost of array operations, and small enough to stay near the processor's caches.
_BATCH_BYTES = 10 << 20
_BATCH_RECORDS = 256


@dataclass(frozen=True)
class ParsedPages:
    """Pages as stage 1 leaves them, with what it saw on the way, for `explain`."""

    batch: pa.RecordBatch
    tables: list[list[Found]]
    measures: Measures
    prior: Floats


def parse(records: Iterable[Record], toolkit: Toolkit) -> Iterator[pa.RecordBatch]:
    """Rows are not in the order of the records: pages come in batches of their own."""
    skipped: Counter[str] = Counter()
    others: list[Row] = []
    pages: list[Capture] = []
    size = 0
    for record in records:
        if isinstance(record, Skip):
            skipped[record.reason] += 1
        elif isinstance(record, Reject):
            others.append(_rejected(record))
        else:
            size += len(record.body)
            if record.kind == "html":
                pages.append(record)
            else:
                others += _data_rows(record, toolkit)
        if size >= _BATCH_BYTES or len(others) + len(pages) >= _BATCH_RECORDS:
            yield from _page_batches(pages, toolkit)
            yield from _batch_of(others)
            others, pages, size = [], [], 0
    yield from _page_batches(pages, toolkit)
    yield from _batch_of(others + [_skipped(reason, count) for reason, count in skipped.items()])


def parse_pages(captures: Sequence[Capture], toolkit: Toolkit) -> ParsedPages:
    config, model = toolkit.config, toolkit.model
    batch = PageBatch(captures, [parse_tree(capture) for capture in captures], config.sites)
    leaves, evidence = batch.leaves, page_features(batch)
    measures = evidence.measures | lexicon_measures(evidence, model.text_words, model.label_words)
    prior = model.page_trees.predict(measures)
    keywords = find_keywords(leaves.marked_text, evidence.words, toolkit.segmenter)
    outlines = Outlines.of(leaves, keywords, evidence.ending, prior, evidence.title)

    found = tables_of_pages(batch, config.tables)
    tables = [table for page in found for table in page if isinstance(table, Table)]
    rows = []
    for page, (first, end) in enumerate(pairwise(leaves.page_bounds.tolist())):
        metadata = read_metadata(batch.declared[page], captures[page], leaves.texts[first:end], prior[first:end])
        row = _captured("page", captures[page], found[page], toolkit)
        rows.append(row | {name: getattr(metadata, name) for name, _ in schemas.METADATA})
    carried = as_carried(measures, model.carried)
    columns = {
        "template": outlines.templates(),
        "article": outlines.article,
        "outline": outlines.to_column(),
        "body": pack_bodies(batch, evidence.blocks, carried, tables, with_paths=config.output.leaves),
    }
    columns |= {name: [row.get(name) for row in rows] for name in schemas.PARSED.names if name not in columns}
    return ParsedPages(pa.RecordBatch.from_pydict(columns, schemas.PARSED), found, measures, prior)


def _page_batches(captures: Sequence[Capture], toolkit: Toolkit) -> list[pa.RecordBatch]:
    """If a batch fails, it is halved until the page at fault stands alone."""
    if not captures:
        return []
    try:
        parsed = parse_pages(captures, toolkit)
        return [parsed.batch, *_batch_of(list(chain(*map(_oversized, captures, parsed.tables))))]
    except Exception as error:
        if len(captures) == 1:
            return _batch_of([_failed(captures[0], error)])
    half = len(captures) // 2
    return _page_batches(captures[:half], toolkit) + _page_batches(captures[half:], toolkit)


def _data_rows(capture: Capture, toolkit: Toolkit) -> list[Row]:
    try:
        found = tables_of_data(capture, toolkit.config.tables)
    except Exception as error:
        return [_failed(capture, error)]
    row = _captured("data", capture, found, toolkit)
    return [row if row["tables"] else _skipped("no_tables", 1), *_oversized(capture, found)]


def _batch_of(rows: list[Row]) -> list[pa.RecordBatch]:
    return [pa.RecordBatch.from_pylist(rows, schemas.PARSED)] if rows else []


def _oversized(capture: Capture, tables: Sequence[Found]) -> list[Row]:
    oversized = (table for table in tables if isinstance(table, OversizedTable))
    return [_rejected(_reject("table", capture, "table_too_large", table.message)) for table in oversized]


def _failed(capture: Capture, error: Exception) -> Row:
    if isinstance(error, PageError):
        return _rejected(_reject("record", capture, error.reason, str(error)))
    return _rejected(_reject("record", capture, "extraction_failed", repr(error)[:500]))


def _captured(outcome: str, capture: Capture, tables: Sequence[Found], toolkit: Toolkit) -> Row:
    where = f"{capture.source_file}\0{capture.offset}\0{capture.url}\0{capture.fetched_at}"
    return {
        "outcome": outcome,
        "records": 1,
        "url": capture.url,
        "doc_id": doc_id_of(capture.url),
        "capture_id": xxhash.xxh3_128_hexdigest(where.encode()),
        "site": site_of(capture.url, toolkit.config.sites),
        "fetched_at": capture.fetched_at,
        "source_file": capture.source_file,
        "offset": capture.offset,
        "warnings": capture.warnings,
        "tables": [table.as_row() for table in tables if isinstance(table, Table)],
    }


def _reject(scope: Scope, capture: Capture, reason: str, message: str) -> Reject:
    return Reject(scope, capture.source_file, capture.offset, capture.url, reason, message)


def _rejected(reject: Reject) -> Row:
    return {"outcome": "rejected", "records": int(reject.scope != "table"), **asdict(reject)}


def _skipped(reason: str, records: int) -> Row:
    return {"outcome": "skipped", "records": records, "reason": reason}
