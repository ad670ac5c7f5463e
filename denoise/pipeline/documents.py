"""Examined pages as rows of schemas.EXTRACTED."""

from collections.abc import Sequence

import pyarrow as pa

from denoise.arrays import sums_between
from denoise.history.signatures import signatures
from denoise.history.traits import traits_of
from denoise.pipeline.examine import Examination
from denoise.pipeline.orders import Order
from denoise.pipeline.rows import Row, batch_of, pointer_row
from denoise.pipeline.toolkit import Toolkit
from denoise.render.document import keywords_of, render
from denoise.store.schemas import METADATA
from denoise.tables.rows import reading_rows, table_columns

# A site's sample travels as one row, which a few pages as long as books would make too large for the JVM.
MOST_SAMPLED_WORDS = 200_000


def documents_of(orders: Sequence[Order], pages: Examination, toolkit: Toolkit, *, for_history: bool) -> pa.RecordBatch:
    """Only `for_history` do rows get their traits."""
    config = toolkit.config
    columns = render(pages.batch, pages.kept, pages.cells, config.output)
    skipped = [order.excerpt.skipped_chars if order.excerpt else 0 for order in orders]
    columns["page_chars"] = sums_between(pages.chars, pages.batch.leaves.page_bounds) + skipped
    columns["text_chars"] = sums_between(pages.chars * pages.kept, pages.batch.leaves.page_bounds)
    columns["confidence"] = pages.confidence
    if config.output.keywords:
        columns["keywords"] = keywords_of(columns["text"].to_pylist(), toolkit.segmenter)
    rows = [_row(order, pages, page) for page, order in enumerate(orders)]
    if for_history:
        columns["signature"] = signatures(columns["text"], config.duplicates)
        hashed = {name: columns[name] for name in ("text", "markdown", "sections", "keywords") if name in columns}
        for row, order, texts, metadata in zip(rows, orders, pa.table(hashed).to_pylist(), pages.metadata, strict=True):
            row |= traits_of(row | texts) | {"fingerprint": None if metadata.is_provisional else order.fingerprint}
    return batch_of(rows, columns)


def _row(order: Order, pages: Examination, page: int) -> Row:
    metadata, judgement, tables = pages.metadata[page], pages.judgement, pages.tables[page]
    row = pointer_row("page", order.capture, order.toolkit.config)
    row |= {name: getattr(metadata, name) for name, _ in METADATA}
    row |= {
        "barred_from": metadata.barred_from,
        "page_type": pages.page_type[page],
        "moved_to": pages.moved_to[page],
        "site_pages": order.profile.pages if order.profile else 1,
        "fit": round(judgement.site.fit.item(page), 3) if order.profile else None,
        "warnings": [*order.capture.warnings, *pages.batch.unmatched[page]],
    }
    own = slice(*pages.batch.leaves.page_bounds[page : page + 2])
    row |= table_columns(tables, pages.chars[own], pages.kept[own])
    if order.toolkit.config.output.readings:
        row["readings"] = reading_rows(tables, len(order.capture.body))
    return row | outline_columns(pages, page) if order.keeps_outline and may_be_sampled(pages, page) else row


def may_be_sampled(pages: Examination, page: int) -> bool:
    first, end = pages.judgement.outlines.keyword_bounds[page : page + 2].tolist()
    return pages.has_content[page] and end - first <= MOST_SAMPLED_WORDS


def outline_columns(pages: Examination, page: int) -> Row:
    outlines = pages.judgement.outlines
    habits = sorted({*pages.metadata[page].habits, pages.judgement.habits[page]})
    return {"article": outlines.article.item(page), "outline": outlines.to_bytes(page), "habits": habits}
