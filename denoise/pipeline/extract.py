"""The one extraction: captures and profiles to documents and tables, one page at a time."""

from collections import Counter
from collections.abc import Iterable, Iterator

import pyarrow as pa

from denoise.config import Config
from denoise.crawl.records import Capture
from denoise.page.tree import PageError
from denoise.pipeline.documents import document_row, history_columns
from denoise.pipeline.examine import examine
from denoise.pipeline.isolation import map_pages
from denoise.pipeline.pending import PendingPage
from denoise.pipeline.rows import Row, batch_of, data_row, failure_row, lost_table_row, skipped_row
from denoise.tables.find import tables_of_data
from denoise.tables.rows import reading_rows, table_columns

# A batch ends after so many rows, or after the rows of so many bytes of captures.
_BATCH_ROWS, _BATCH_BYTES = 1024, 16 << 20


def extract(items: Iterable[PendingPage | Row], *, isolated: bool = False) -> Iterator[pa.RecordBatch]:
    """Batches of schemas.EXTRACTED. Rows pass through. It is slower `isolated`, but survives a page that crashes."""
    skipped: Counter[str] = Counter()
    rows: list[Row] = []
    size = 0
    for item, made in map_pages(_rows_of_item, items, isolated=isolated):
        for row in made or _rows_of_crash(item):
            if row["outcome"] == "skipped":
                skipped[row["reason"]] += row["records"]
            else:
                rows.append(row)
        size += len(item.capture.body) if isinstance(item, PendingPage) else 0
        if len(rows) >= _BATCH_ROWS or (rows and size >= _BATCH_BYTES):
            yield batch_of(rows)
            rows, size = [], 0
    if rows := rows + [skipped_row(reason, count) for reason, count in skipped.items()]:
        yield batch_of(rows)


def _rows_of_item(item: PendingPage | Row) -> list[Row]:
    return rows_of(item) if isinstance(item, PendingPage) else [item]


def _rows_of_crash(item: PendingPage | Row) -> list[Row]:
    if not isinstance(item, PendingPage):
        return [item]
    error = PageError("crashed", "the process that cleaned this page crashed, or was killed for want of memory")
    return [failure_row(item.capture, error, item.resources.config)]


def rows_of(pending: PendingPage, *, for_history: bool = True) -> list[Row]:
    """A capture's row, and then a reject for each table that it lost. A capture that fails is a reject itself."""
    capture, config = pending.capture, pending.resources.config
    try:
        return _page_rows(pending, for_history) if capture.kind == "html" else _data_rows(capture, config)
    except Exception as error:
        return [failure_row(capture, error, config)]


def _page_rows(pending: PendingPage, for_history: bool) -> list[Row]:
    capture, config = pending.capture, pending.resources.config
    if unparsed := pending.unparsed_row():
        return [unparsed]
    found = examine(pending)
    row = document_row(pending, found)
    if for_history:
        row |= history_columns(pending, found, row)
    return [row, *(lost_table_row(capture, table, config) for table in found.tables.lost)]


def _data_rows(capture: Capture, config: Config) -> list[Row]:
    found = tables_of_data(capture, config.tables)
    readings = reading_rows(found, len(capture.body)) if config.output.readings else None
    tables = table_columns(found) | {"readings": readings} if found.tables else None
    return [data_row(capture, tables, config), *(lost_table_row(capture, table, config) for table in found.lost)]
