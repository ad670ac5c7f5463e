"""The one extraction: captures and profiles to documents and tables, one page at a time."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial

import pyarrow as pa

from denoise.config import Config
from denoise.crawl.records import Capture
from denoise.page.tree import PageError
from denoise.pipeline.documents import document_row, history_columns
from denoise.pipeline.examine import examining
from denoise.pipeline.isolation import map_pages
from denoise.pipeline.pending import PendingPage
from denoise.pipeline.rows import Row, batch_of, data_row, failure_row, lost_table_row, skipped_row
from denoise.tables.find import tables_of_data
from denoise.tables.rows import reading_rows, table_columns
from denoise.turns import Steps, finish, in_turns

# A batch ends after so many rows, or after the rows of so many bytes of captures.
_BATCH_ROWS, _BATCH_BYTES = 1024, 16 << 20


def extract(items: Iterable[PendingPage | Row], *, isolated: bool = False) -> Iterator[pa.RecordBatch]:
    """Batches of schemas.EXTRACTED. Rows pass through. It is slower `isolated`, but survives a page that crashes."""
    skipped: Counter[str] = Counter()
    rows: list[Row] = []
    size = 0
    for item, made in map_pages(_rows, items, _size_of, isolated=isolated):
        for row in made or _rows_of_crash(item):
            if row["outcome"] == "skipped":
                skipped[row["reason"]] += row["records"]
            else:
                rows.append(row)
        size += _size_of(item)
        if len(rows) >= _BATCH_ROWS or (rows and size >= _BATCH_BYTES):
            yield batch_of(rows)
            rows, size = [], 0
    if rows := rows + [skipped_row(reason, count) for reason, count in skipped.items()]:
        yield batch_of(rows)


def _size_of(item: PendingPage | Row) -> int:
    return len(item.capture.body) if isinstance(item, PendingPage) else 0


def _rows_of_crash(item: PendingPage | Row) -> list[Row]:
    if not isinstance(item, PendingPage):
        return [item]
    error = PageError("crashed", "the process that cleaned this page crashed, or was killed for want of memory")
    return [failure_row(item.capture, error, item.resources.config)]


def rows_of(pending: PendingPage, *, for_history: bool = True) -> list[Row]:
    """A capture's row, and then a reject for each table that it lost. A capture that fails is a reject itself."""
    return finish(_rows(pending, for_history))


def rows_for_readers(items: Iterable[PendingPage | Row]) -> Iterator[Row]:
    """As `rows_of` each page, without the columns that only later nights need. Rows pass through."""
    return (row for _, rows in in_turns(partial(_rows, for_history=False), items, _size_of) for row in rows)


def _rows(item: PendingPage | Row, for_history: bool = True) -> Steps[list[Row]]:
    if not isinstance(item, PendingPage):
        return [item]
    capture, config = item.capture, item.resources.config
    try:
        return (yield from _page_rows(item, for_history)) if capture.kind == "html" else _data_rows(capture, config)
    except Exception as error:
        return [failure_row(capture, error, config)]


def _page_rows(pending: PendingPage, for_history: bool) -> Steps[list[Row]]:
    capture, config = pending.capture, pending.resources.config
    if unparsed := pending.unparsed_row():
        return [unparsed]
    found = yield from examining(pending)
    yield
    row = document_row(pending, found)
    yield
    if for_history:
        row |= history_columns(pending, found, row)
    return [row, *(lost_table_row(capture, table, config) for table in found.tables.lost)]


def _data_rows(capture: Capture, config: Config) -> list[Row]:
    found = tables_of_data(capture, config.tables)
    readings = reading_rows(found, len(capture.body)) if config.output.readings else None
    tables = table_columns(found) | {"readings": readings} if found.tables else None
    return [data_row(capture, tables, config), *(lost_table_row(capture, table, config) for table in found.lost)]
