"""What a sampled page shows of its site when it is examined by itself."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise

import numpy as np

from denoise.crawl.records import Capture
from denoise.history.traits import LONGEST_NOTICE_BYTES, gist_of
from denoise.pipeline.documents import may_be_sampled, outline_columns
from denoise.pipeline.examine import Examination
from denoise.pipeline.extract import each_by_itself, examine_orders, in_batches
from denoise.pipeline.orders import Order
from denoise.pipeline.rows import Row, pointer_row
from denoise.pipeline.toolkit import Toolkit
from denoise.site.landmarks import Occurrences, Surveyor

_BYLINE_FIELDS = ("author", "published")
_LONG_LINES, _LONGEST_LINE = 12, 300


@dataclass(frozen=True)
class Study:
    """What only a page of tonight can give, because profiles/samples does not store it. Leaves count from 0."""

    gist: int | None
    # None where the site is too small for a window, or the page's text is not all in its markup.
    occurrences: Occurrences | None
    # The leaves that its metadata rests on, the fields of its byline that it has, and the leaves of each data table.
    byline: tuple[int, ...]
    fields: list[str]
    tables: list[slice]
    # The longest leaves that it dropped, from which the report quotes the template.
    dropped: dict[int, str]


@dataclass(frozen=True)
class SampledPage:
    # As in schemas.SAMPLED_PAGE.
    row: Row
    study: Study | None = None


def study(captures: Iterable[tuple[Capture, bool]], night: datetime | None, toolkit: Toolkit) -> Iterator[SampledPage]:
    """Each capture comes with whether its site may get a window. Pages without content are left out.

    So are those that fail: they become rejects when they are extracted.
    """
    surveyed = set[str]()

    def orders() -> Iterator[Order]:
        for capture, is_surveyed in captures:
            surveyed.update([capture.url] * is_surveyed)
            yield Order(capture, None, toolkit)

    def work(some: Sequence[Order]) -> list[SampledPage]:
        pages = examine_orders(some, toolkit)
        made = {"night": night, "model": toolkit.model_id, "segmentation": toolkit.segmentation}
        return [
            SampledPage(
                pointer_row("page", some[page].capture, toolkit.config) | outline_columns(pages, page) | made, it
            )
            for page, it in _studies(pages, surveyed)
        ]

    for batch in in_batches(orders()):
        yield from each_by_itself(batch, work, lambda *_: None)


def _studies(pages: Examination, surveyed: set[str]) -> Iterator[tuple[int, Study]]:
    batch, surveyor = pages.batch, Surveyor(pages.batch, pages.chars)
    for page, (first, end) in enumerate(pairwise(batch.leaves.page_bounds.tolist())):
        if not may_be_sampled(pages, page):
            continue
        url, metadata, tables = batch.captures[page].url, pages.metadata[page], pages.tables[page].tables
        texts, kept, size = batch.leaves.texts[first:end], pages.kept[first:end], batch.leaves.size[first:end]
        is_notice_sized = size[kept].sum() <= LONGEST_NOTICE_BYTES and not tables
        longest_dropped = np.argsort(-size * ~kept, kind="stable")[:_LONG_LINES].tolist()
        yield (
            page,
            Study(
                gist=gist_of("\n".join(texts[leaf] for leaf in kept.nonzero()[0]), url) if is_notice_sized else None,
                occurrences=surveyor.occurrences(page)
                if url in surveyed and not batch.has_embedded_text[page]
                else None,
                byline=metadata.lines_used,
                fields=[name for name in _BYLINE_FIELDS if getattr(metadata, name)],
                tables=[slice(table.first_leaf, table.end_leaf) for table in tables],
                dropped={leaf: texts[leaf][:_LONGEST_LINE] for leaf in longest_dropped if not kept[leaf]},
            ),
        )
