"""The one extraction: captures and profiles to documents and tables, in memory."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, compress
from typing import TypeVar

import numpy as np
import pyarrow as pa

from denoise.arrays import Bools, sums_between
from denoise.crawl.records import Capture
from denoise.page.embedded import LONGEST_TEASER
from denoise.pipeline.documents import documents_of
from denoise.pipeline.examine import Examination, examine
from denoise.pipeline.leaves import leaves_of
from denoise.pipeline.orders import Order, triage, with_excerpt
from denoise.pipeline.rows import Row, batch_of, data_row, failure_row, lost_table_row, skipped_row
from denoise.pipeline.toolkit import Toolkit
from denoise.store.schemas import EXTRACTED
from denoise.tables.find import tables_of_data
from denoise.tables.rows import reading_rows, table_columns

Result = TypeVar("Result")

# Large enough to spread the fixed cost of array operations, and small enough to stay near the processor's caches.
_BATCH_BYTES = 8 << 20
_BATCH_ROWS = 1024
_BATCH_PAGES = 384
# An excerpt that gives less may have lost its content to another part of the page.
_FEWEST_CHARS = 80
_LEAST_CONFIDENCE = 0.5


def extract(items: Iterable[Order | Row], toolkit: Toolkit, *, for_history: bool = True) -> Iterator[pa.RecordBatch]:
    """Batches of schemas.EXTRACTED, in no particular order. Rows pass through, and a page that fails is a reject."""
    skipped: Counter[str] = Counter()
    rows: list[Row] = []
    # Pages whose excerpt gave a doubtful result. They join a later batch, whole.
    again: list[Order] = []

    def pages() -> Iterator[Order | None]:
        for item in triage(items, with_excerpt):
            while again:
                yield again.pop()
            if isinstance(item, Order) and item.capture.kind == "html":
                yield item
                continue
            for row in _data_rows(item.capture, toolkit) if isinstance(item, Order) else [item]:
                if row["outcome"] == "skipped":
                    skipped[row["reason"]] += 1
                else:
                    rows.append(row)
            if len(rows) >= _BATCH_ROWS or isinstance(item, Order):
                yield None

    def reject(order: Order, error: Exception) -> None:
        rows.append(failure_row(order.capture, error, toolkit.config))

    def clean(orders: Sequence[Order]) -> list[pa.RecordBatch]:
        examined = examine_orders(orders, toolkit)
        in_doubt = doubted(orders, examined)
        batches = [] if in_doubt.all() else _batches(orders, examined, toolkit, ~in_doubt, for_history)
        again.extend(order.as_whole() for order in compress(orders, in_doubt))
        return batches

    for orders in chain(in_batches(pages()), in_batches(again)):
        yield from each_by_itself(orders, clean, reject)
        if rows:
            yield batch_of(rows)
            rows.clear()
    if rows := rows + [skipped_row(reason, count) for reason, count in skipped.items()]:
        yield batch_of(rows)


def in_batches(orders: Iterable[Order | None]) -> Iterator[list[Order]]:
    """A None gives an empty batch, and so its caller a turn."""
    batch, size = list[Order](), 0
    for order in orders:
        if order is None:
            yield []
            continue
        batch.append(order)
        size += len(order.excerpt.body if order.excerpt else order.capture.body) + len(order.capture.body) // 8
        if size >= _BATCH_BYTES or len(batch) >= _BATCH_PAGES:
            yield batch
            batch, size = [], 0
    yield batch


def each_by_itself(
    orders: Sequence[Order], work: Callable[[Sequence[Order]], list[Result]], fail: Callable[[Order, Exception], None]
) -> list[Result]:
    """If the work fails on a batch, the batch is halved until the page at fault stands alone."""
    try:
        return work(orders) if orders else []
    except Exception as error:
        if len(orders) == 1:
            fail(orders[0], error)
            return []
    half = len(orders) // 2
    return each_by_itself(orders[:half], work, fail) + each_by_itself(orders[half:], work, fail)


def examine_orders(orders: Sequence[Order], toolkit: Toolkit) -> Examination:
    captures = [replace(o.capture, body=o.excerpt.body) if o.excerpt else o.capture for o in orders]
    return examine(captures, [order.profile for order in orders], toolkit)


def doubted(orders: Sequence[Order], pages: Examination) -> Bools:
    """Which pages' excerpts gave too little, or none of something that the site's pages have."""
    chars = sums_between(pages.chars * pages.kept, pages.batch.leaves.page_bounds)
    is_doubtful = (chars < _FEWEST_CHARS) | (pages.confidence < _LEAST_CONFIDENCE) | ~np.array(pages.has_content)
    for page, (order, metadata) in enumerate(zip(orders, pages.metadata, strict=True)):
        if order.excerpt and order.profile and order.profile.window:
            is_doubtful[page] |= order.excerpt.skips_data and chars[page] < LONGEST_TEASER
            expected = order.profile.window.expected if pages.page_type[page] != "listing" else []
            is_doubtful[page] |= any(getattr(metadata, name) is None for name in expected)
        else:
            is_doubtful[page] = False
    return np.asarray(is_doubtful)


def _batches(
    orders: Sequence[Order], pages: Examination, toolkit: Toolkit, chosen: Bools, for_history: bool
) -> list[pa.RecordBatch]:
    documents = documents_of(orders, pages, toolkit, for_history=for_history)
    if toolkit.config.output.leaves:
        has_excerpts = any(order.excerpt for order in orders)
        whole = examine_orders([order.as_whole() for order in orders], toolkit) if has_excerpts else pages
        leaves = leaves_of(whole, pages)
        documents = documents.set_column(EXTRACTED.names.index("leaves"), EXTRACTED.field("leaves"), leaves)
    lost = [
        lost_table_row(orders[page].capture, table, toolkit.config)
        for page in chosen.nonzero()[0].tolist()
        for table in pages.tables[page].lost
    ]
    return [documents if chosen.all() else documents.filter(chosen), *([batch_of(lost)] if lost else [])]


def _data_rows(capture: Capture, toolkit: Toolkit) -> list[Row]:
    config = toolkit.config
    try:
        found = tables_of_data(capture, config.tables)
        readings = reading_rows(found, len(capture.body)) if config.output.readings else None
    except Exception as error:
        return [failure_row(capture, error, config)]
    tables = table_columns(found) | {"readings": readings} if found.tables else None
    lost = [lost_table_row(capture, table, config) for table in found.lost]
    return [data_row(capture, tables, config), *lost]
