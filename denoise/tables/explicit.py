"""Tables that are marked up as <table>."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import takewhile

import numpy as np

from denoise.arrays import Array, Ints
from denoise.config import Tables
from denoise.page.reading import LINE_BREAK
from denoise.page.tags import CELL, CODES, HEADING, PREFORMATTED, tag_set
from denoise.tables.columns import guess_header_rows
from denoise.tables.genuine import Signs, is_data_table
from denoise.tables.pieces import Pieces
from denoise.tables.regularity import Grid, Interpretation, most_regular
from denoise.tables.spans import EMPTY, Cell, lay_out, read_colspan, read_rowspan
from denoise.tables.table import Table, check_size, make_table
from denoise.tables.values import COLONS, is_typed, squeeze

_CONTROL = tag_set("input select textarea")
_BOLD = tag_set("b strong")
_STYLING = re.compile(rb'(?:class|bgcolor|width)="[^"]*|background[^;"]*')
_GROUP = tag_set("table thead tbody tfoot")
_LONGEST_CELL = 400


class ExplicitTables:
    """The <table> elements of a batch, with the visible cells that each one holds itself."""

    def __init__(self, source: Pieces) -> None:
        self.source = source
        elements = source.elements
        is_table = elements.tag == CODES["table"]
        self.tables: Ints = is_table.nonzero()[0]
        cells = (CELL[elements.tag] & ~source.batch.hidden).nonzero()[0]
        owner = elements.nearest(is_table)
        cells = cells[is_table[owner[cells]]]
        table_of_cell = self.tables.searchsorted(owner[cells])
        order = table_of_cell.argsort(kind="stable")
        self._cells, self._table_of_cell = cells[order], table_of_cell[order]
        self._bounds = self._table_of_cell.searchsorted(np.arange(len(self.tables) + 1))
        self._outer = owner[elements.parent[self.tables]]
        self._is_table = is_table

    def candidates(self) -> Iterator[tuple[int, Signs]]:
        """The tables that may hold data, by their number in `tables`. Most layout is seen without reading any text."""
        source, tables, cells = self.source, self.tables, self._cells
        tag = source.elements.tag

        def total(values: Array) -> Ints:
            return np.bincount(self._table_of_cell, values, len(tables)).astype(np.int64)

        size, whole = source.size(cells), source.size(tables)
        filled, headers = total(size > 0), total((size > 0) & (tag[cells] == CODES["th"]))
        largest = np.zeros(len(tables), np.int64)
        np.maximum.at(largest, self._table_of_cell, size)
        wraps_tables = 2 * total(size * (source.count(self._is_table, cells) > 0)) > whole
        wraps_prose = (largest > _LONGEST_CELL) & (2 * largest > whole)
        is_layout = (headers < 2) & (wraps_tables | wraps_prose)
        # A forum's thread has few columns, and an author's card of several lines in the first.
        is_first = (source.first[cells] == source.first[source.elements.parent[cells]]) & (tag[cells] == CODES["td"])
        rows, cards = total(is_first), total(is_first & (source.leaves(cells) > 3))
        is_thread = (cards > 0) & (3 * cards >= rows) & (filled <= 3 * rows)
        is_code = (headers == 0) & (source.count(PREFORMATTED[tag], tables) > 0)
        is_two_deep = np.isin(tables, self._outer[np.isin(tables, self._outer)])
        chosen = ((filled >= 4) & ~(is_layout | is_thread | is_code | is_two_deep)).nonzero()[0]

        kept = tables[chosen]
        linked, links = source.link_size(kept), source.count(tag == CODES["a"], kept)
        signs = zip(
            (linked / whole[chosen]).tolist(),
            (linked / np.maximum(1, links)).tolist(),
            (links / filled[chosen]).tolist(),
            source.count(_CONTROL[tag], kept).tolist(),
            source.count(HEADING[tag], kept).tolist(),
            headers[chosen].tolist(),
            strict=True,
        )
        return zip(chosen.tolist(), map(Signs._make, signs), strict=True)

    def without_columns(self) -> Ints:
        """The tables whose cells do not mark columns: they have one cell in each row, or none at all."""
        source, tables = self.source, self.tables
        cells, rows = np.diff(self._bounds), source.count(source.elements.tag == CODES["tr"], tables)
        is_plain = (source.count(self._is_table, tables) == 1) & (2 * source.link_size(tables) < source.size(tables))
        found: Ints = tables[is_plain & (cells <= rows) & (rows != 1)]
        return found

    @cached_property
    def _spans(self) -> dict[int, Cell]:
        spans: dict[int, Cell] = {}
        columns, rows = (self.source.markup.attribute(name) for name in ("colspan", "rowspan"))
        for cell, value in zip(columns.element.tolist(), columns.values.to_pylist(), strict=True):
            spans[cell] = Cell(read_colspan(value))
        for cell, value in zip(rows.element.tolist(), rows.values.to_pylist(), strict=True):
            spans[cell] = Cell(spans.get(cell, Cell()).colspan, read_rowspan(value))
        return spans

    def read(self, number: int, signs: Signs, settings: Tables) -> Table | None:
        source, elements = self.source, self.source.elements
        table = int(self.tables[number])
        cells = self._cells[self._bounds[number] : self._bounds[number + 1]]
        check_size(len(cells), 1, settings)
        if b'role="presentation"' in elements.start_tag(table) or b'role="none"' in elements.start_tag(table):
            return None
        start, end = int(elements.open_tag[table]), int(elements.close_tag[table])
        raw = self._cell_texts(cells, start, end)
        text = {EMPTY: ""} | {cell: squeeze(value) for cell, value in raw.items()}
        slots = _without_blanks(self._slots(cells, settings), text)
        if not slots or len(slots[0]) < 2:
            return None
        rows = [[text[cell] for cell in row] for row in slots]
        marked = self._header_rows(cells, slots, text)

        stacked = _unstacked(slots, raw) if len(slots) - marked <= 2 else None
        readings = [Interpretation("cells", rows, "each cell holds a column of lines" if stacked else None)]
        if stacked:
            readings.append(Interpretation("line breaks as rows", stacked))
        choice = most_regular(readings, settings)
        if choice is None:
            return None
        header_rows = guess_header_rows(choice.rows) if stacked or marked == len(rows) else marked
        if not is_data_table(choice.rows, header_rows, signs):
            return None
        has_caption = elements.tag[table + 1] == CODES["caption"]
        place = source.place(table, start, end, source.text_of(table + 1) if has_caption else None)
        first_columns = {cell: x for row in slots for x, cell in reversed(list(enumerate(row))) if cell != EMPTY}
        found = make_table("table", choice.rows, header_rows, choice, place)
        return replace(found, cells=sorted(first_columns.items()))

    def _cell_texts(self, cells: Ints, start: int, end: int) -> dict[int, str]:
        """A cell ends where the next begins, even if an unclosed tag has made the parser nest the two."""
        elements, texts = self.source.elements, self.source.texts_after(start, end)
        opens = elements.open_tag[cells]
        closes = np.minimum(elements.close_tag[cells], np.append(opens[1:], end))
        bounds = zip(cells.tolist(), (opens - start).tolist(), (closes - start).tolist(), strict=True)
        return {cell: "".join(texts[first:last]) for cell, first, last in bounds}

    def _slots(self, cells: Ints, settings: Tables) -> list[list[int]]:
        elements = self.source.elements
        rows: dict[int, list[int]] = {}
        for cell, row in zip(cells.tolist(), self._row_of[cells].tolist(), strict=True):
            rows.setdefault(row, []).append(cell)
        # Browsers draw the footer last, wherever it is written.
        order = sorted(rows, key=lambda row: bool(elements.tag[self._group_of[row]] == CODES["tfoot"]))
        return lay_out([rows[row] for row in order], self._group_of[order].tolist(), self._spans, settings)

    @cached_property
    def _row_of(self) -> Ints:
        """Each cell's <tr>, though a <form> or <font> stand between; for a cell without one, its table."""
        return self.source.elements.nearest((self.source.elements.tag == CODES["tr"]) | self._is_table)

    @cached_property
    def _group_of(self) -> Ints:
        return self.source.elements.nearest(_GROUP[self.source.elements.tag])

    def _header_rows(self, cells: Ints, slots: list[list[int]], text: dict[int, str]) -> int:
        """The leading rows that are in <thead> or made of <th> cells; failing that, those that look like names."""
        elements = self.source.elements
        in_head = elements.tag[self._group_of[cells]] == CODES["thead"]
        marked = set(cells[in_head | (elements.tag[cells] == CODES["th"])].tolist())

        def is_header(row: list[int]) -> bool:
            filled = [cell for cell in row if text[cell]]
            is_marked_past_corner = len(filled) > 1 and marked.issuperset(filled[1:])
            return is_marked_past_corner or 4 * sum(cell in marked for cell in filled) > 3 * len(filled)

        # A title across the whole table may stand above the header, and one below it opens a section of the body.
        title = int(len(set(slots[0])) == 1)
        count = len(list(takewhile(is_header, slots[title:])))
        while count > 1 and len(set(slots[title + count - 1])) == 1:
            count -= 1
        if count == 0 and len(slots) > title + 1:
            first_rows = [[text[cell] for cell in row] for row in slots[title:]]
            count = guess_header_rows(first_rows) or int(self._stands_out(slots[title : title + 4], text))
        return title + count if count or marked.issuperset(slots[0]) else 0

    def _stands_out(self, slots: list[list[int]], text: dict[int, str]) -> bool:
        """Whether the first row is words that are styled unlike the rows below."""
        source, elements = self.source, self.source.elements

        def style(row: list[int]) -> tuple[bool, list[bytes]]:
            cell = next(cell for cell in reversed(row) if text[cell])
            holder = source.piece_element[source.first[cell]]
            is_bold = bool(_BOLD[elements.tag[holder]] | _BOLD[elements.tag[elements.parent[holder]]])
            return is_bold, _STYLING.findall(elements.start_tag(elements.parent[cell]) + elements.start_tag(cell))

        names = [text[cell] for cell in slots[0]]
        if not all(names[1:]) or any(is_typed(name) or len(name) > 40 or name.endswith(COLONS) for name in names):
            return False
        first, *below = map(style, slots)
        return first not in below and (first[0] > below[0][0] or (len(names) > 2 and below.count(below[-1]) > 1))


def _without_blanks(slots: list[list[int]], text: dict[int, str]) -> list[list[int]]:
    """Drop the rows and columns that are there for spacing or pictures."""
    rows = [row for row in slots if any(map(text.__getitem__, row))]
    columns = list(zip(*rows, strict=True))
    kept = [
        column
        for before, column in zip([(EMPTY,) * len(rows), *columns], columns, strict=False)
        if any(text[cell] and cell != left for cell, left in zip(column, before, strict=True))
    ]
    return rows if len(kept) == len(columns) else [list(row) for row in zip(*kept, strict=True)]


def _unstacked(slots: list[list[int]], raw: dict[int, str]) -> Grid | None:
    """The rows of a table that writes a whole column in each cell of its last row, one value a line."""
    lines = [[squeeze(line) for line in raw.get(cell, "").split(LINE_BREAK) if line.strip()] for cell in slots[-1]]
    if len(lines[0]) < 3 or len(set(map(len, lines))) > 1 or not any(all(map(is_typed, each[1:])) for each in lines):
        return None
    return [*([squeeze(raw.get(cell, "")) for cell in row] for row in slots[:-1]), *map(list, zip(*lines, strict=True))]
