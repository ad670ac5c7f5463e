"""The data tables of a batch of pages, or of an XML or plain-text capture."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from w3lib.encoding import html_to_unicode

from denoise.config import Tables
from denoise.crawl.records import Capture
from denoise.page.batch import PageBatch
from denoise.page.tags import PREFORMATTED
from denoise.tables.explicit import ExplicitTables
from denoise.tables.implicit import read_rows
from denoise.tables.pieces import Pieces
from denoise.tables.repeats import Rows, children_as_rows, find_repeats
from denoise.tables.table import Found, OversizedTable, Place, TooManyCellsError
from denoise.tables.text import may_hold_table, text_tables
from denoise.tables.xml import xml_tables


class Candidate(NamedTuple):
    element: int
    # The tags that it lies between.
    start: int
    end: int
    read: Callable[[], Found | None]
    # A <table> is read even inside another table; other markup there is part of a cell.
    is_explicit: bool = False


def tables_of_data(capture: Capture, settings: Tables) -> list[Found]:
    if not settings.enabled:
        return []
    text = html_to_unicode(capture.content_type, capture.body)[1]
    return xml_tables(text, settings) if capture.kind == "xml" else text_tables(text, Place("text"), settings)


def tables_of_pages(batch: PageBatch, settings: Tables) -> list[list[Found]]:
    """The tables of each page, in document order."""
    pages: list[list[Found]] = [[] for _ in batch.captures]
    if settings.enabled:
        source = Pieces(batch)
        found = [*_in_markup(source, settings), *_in_preformatted(source, settings)]
        for start, table in sorted(found, key=lambda item: item[0]):
            pages[batch.elements.page[batch.elements.of_tag[start]]].append(table)
    return pages


def _in_markup(source: Pieces, settings: Tables) -> Iterator[tuple[int, Found]]:
    """Outer candidates go first, and one that proves to be a table takes its tags from the others."""
    taken = np.zeros(len(source.markup.start), bool)
    for candidate in sorted(
        _candidates(source, settings), key=lambda each: (not each.is_explicit, each.start - each.end)
    ):
        if not candidate.is_explicit and taken[candidate.start : candidate.end].any():
            continue
        try:
            table = candidate.read()
        except TooManyCellsError:
            table = OversizedTable.at(source.batch.path_of(candidate.element), settings)
        if table:
            taken[candidate.start : candidate.end] = True
            yield candidate.start, table


def _candidates(source: Pieces, settings: Tables) -> Iterator[Candidate]:
    elements = source.elements
    explicit = ExplicitTables(source)
    for number, signs in explicit.candidates():
        table = int(explicit.tables[number])
        read = partial(explicit.read, number, signs, settings)
        yield Candidate(table, int(elements.open_tag[table]), int(elements.close_tag[table]), read, is_explicit=True)
    repeats: list[Rows] = [children_as_rows(source, table) for table in explicit.without_columns().tolist()]
    for rows in [*repeats, *find_repeats(source)]:
        if len(rows.starts) > 1:
            yield Candidate(rows.holder, rows.starts[0], rows.ends[-1], partial(read_rows, source, rows, settings))


def _in_preformatted(source: Pieces, settings: Tables) -> Iterator[tuple[int, Found]]:
    leaves = source.batch.leaves
    for leaf in PREFORMATTED[source.elements.tag[leaves.block]].nonzero()[0].tolist():
        if may_hold_table(text := leaves.texts[leaf]):
            start, end = int(leaves.first_tag[leaf]), int(leaves.last_tag[leaf]) + 1
            for table in text_tables(text, source.place(int(leaves.block[leaf]), start, end), settings):
                yield start, table
