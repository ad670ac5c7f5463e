"""Stage 1: records to rows of schemas.PARSED. This is the only time that a page's markup is parsed."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import pairwise
from typing import Any

import pyarrow as pa
import xxhash

from denoise import schemas
from denoise.arrays import Floats
from denoise.content.body import pack_bodies
from denoise.content.lexicon import lexicon_measures
from denoise.content.model import as_carried
from denoise.content.page_measures import gather_evidence
from denoise.content.text_measures import Measures
from denoise.crawl.records import Capture, Record, Reject, Skip
from denoise.page.batch import PageBatch
from denoise.page.metadata import read_metadata
from denoise.page.tree import PageError, parse_tree
from denoise.page.urls import doc_id_of, site_of
from denoise.site.keywords import find_keywords
from denoise.site.outline import Outlines
from denoise.stages.toolkit import Toolkit
from denoise.tables.find import tables_of_data, tables_of_pages
from denoise.tables.table import Found, OversizedTable, Table

Row = dict[str, Any]

# Large enough to spread the fixed cost of array operations, and small enough to stay near the processor's caches.
_BATCH_BYTES = 6 << 20
_BATCH_RECORDS = 256


@dataclass(frozen=True)
class ParsedPages:
    """Pages as stage 1 leaves them, with what it saw on the way, for `explain`."""

    rows: list[Row]
    tables: list[list[Found]]
    measures: Measures
    prior: Floats


def parse(records: Iterable[Record], toolkit: Toolkit) -> Iterator[pa.RecordBatch]:
    skipped: Counter[str] = Counter()
    rows: list[Row] = []
    pages: list[Capture] = []
    size = 0
    for record in records:
        if isinstance(record, Skip):
            skipped[record.reason] += 1
        elif isinstance(record, Reject):
            rows.append(_rejected(record))
        else:
            size += len(record.body)
            if record.kind == "html":
                pages.append(record)
            else:
                rows += _rows_or_rejects([record], toolkit)
        if size >= _BATCH_BYTES or len(rows) + len(pages) >= _BATCH_RECORDS:
            yield pa.RecordBatch.from_pylist(rows + _rows_or_rejects(pages, toolkit), schemas.PARSED)
            rows, pages, size = [], [], 0
    rows += _rows_or_rejects(pages, toolkit) + [_skipped(reason, count) for reason, count in skipped.items()]
    if rows:
        yield pa.RecordBatch.from_pylist(rows, schemas.PARSED)


def parse_pages(captures: Sequence[Capture], toolkit: Toolkit) -> ParsedPages:
    config, model = toolkit.config, toolkit.model
    batch = PageBatch(captures, [parse_tree(capture) for capture in captures], config.sites)
    leaves, evidence = batch.leaves, gather_evidence(batch)
    measures = evidence.measures | lexicon_measures(evidence, model.text_words, model.label_words)
    prior = model.page_trees.predict(measures)
    keywords = find_keywords(leaves.marked_text, evidence.words, toolkit.segmenter)
    outlines = Outlines.of(leaves, keywords, evidence.ending, prior, evidence.title)

    found = tables_of_pages(batch, config.tables) if config.tables.enabled else [[] for _ in captures]
    tables = [table for page in found for table in page if isinstance(table, Table)]
    carried = as_carried(measures, model.carried)
    columns = {
        "template": outlines.templates().tolist(),
        "article": outlines.article.tolist(),
        "outline": outlines.to_bytes(),
        "body": pack_bodies(batch, evidence.blocks, carried, tables, with_paths=config.output.leaves),
    }
    rows, scores = [], prior.tolist()
    for page, (first, end) in enumerate(pairwise(leaves.page_bounds.tolist())):
        metadata = read_metadata(batch.declared[page], captures[page], leaves.texts[first:end], scores[first:end])
        row = _captured("page", captures[page], found[page], toolkit)
        row |= {name: getattr(metadata, name) for name, _ in schemas.METADATA}
        rows.append(row | {name: values[page] for name, values in columns.items()})
    return ParsedPages(rows, found, measures, prior)


def _rows_or_rejects(captures: Sequence[Capture], toolkit: Toolkit) -> list[Row]:
    """If a batch fails, it is halved until the page at fault stands alone."""
    try:
        return _rows(captures, toolkit) if captures else []
    except Exception as error:
        if len(captures) == 1:
            reason = error.reason if isinstance(error, PageError) else "extraction_failed"
            message = str(error) if isinstance(error, PageError) else repr(error)[:500]
            return [_rejected(_reject("record", captures[0], reason, message))]
    half = len(captures) // 2
    return _rows_or_rejects(captures[:half], toolkit) + _rows_or_rejects(captures[half:], toolkit)


def _rows(captures: Sequence[Capture], toolkit: Toolkit) -> list[Row]:
    if captures[0].kind == "html":
        parsed = parse_pages(captures, toolkit)
        rows, found = parsed.rows, parsed.tables
    else:
        settings = toolkit.config.tables
        found = [tables_of_data(capture, settings) if settings.enabled else [] for capture in captures]
        rows = [_captured("data", capture, tables, toolkit) for capture, tables in zip(captures, found, strict=True)]
        rows = [row if row["tables"] else _skipped("no_tables", 1) for row in rows]
    return rows + [
        _rejected(_reject("table", capture, "table_too_large", table.message))
        for capture, tables in zip(captures, found, strict=True)
        for table in tables
        if isinstance(table, OversizedTable)
    ]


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


def _reject(scope: Any, capture: Capture, reason: str, message: str) -> Reject:
    return Reject(scope, capture.source_file, capture.offset, capture.url, reason, message)


def _rejected(reject: Reject) -> Row:
    return {"outcome": "rejected", "records": int(reject.scope != "table"), **asdict(reject)}


def _skipped(reason: str, records: int) -> Row:
    return {"outcome": "skipped", "records": records, "reason": reason}
