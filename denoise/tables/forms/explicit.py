"""Tables that are marked up as <table>."""

import re
from functools import cached_property
from itertools import takewhile

import numpy as np

from denoise.arrays import Bools, Ints, run_bounds, sums_between
from denoise.page.reading import LINE_BREAK
from denoise.page.tags import CELL, CODES, tag_set
from denoise.tables.allowance import Allowance
from denoise.tables.choice.regularity import Grid, Interpretation, most_regular, only_reading
from denoise.tables.forms.candidates import Candidates, Pattern
from denoise.tables.forms.pieces import Pieces
from denoise.tables.forms.spans import EMPTY, Cell, lay_out, read_colspan, read_rowspan
from denoise.tables.meaning.columns import guess_header_rows
from denoise.tables.meaning.values import COLONS, is_typed, squeeze
from denoise.tables.table import Draft

_BOLD = tag_set("b strong")
_STYLING = re.compile(rb'(?:class|bgcolor|width)="[^"]*|background[^;"]*')
_GROUP = tag_set("table thead tbody tfoot")
_FOR_LAYOUT = re.compile(rb' role="(?:presentation|none)"')


class ExplicitTables:
    """The <table> elements of a batch."""

    def __init__(self, source: Pieces) -> None:
        self.source = source
        self._is_table = source.elements.tag == CODES["table"]

    def candidates(self) -> Candidates:
        """Tables with a few cells of text. One is a frame if it holds tables two deep, or little else."""
        source, elements = self.source, self.source.elements
        tables, cells = self._is_table.nonzero()[0], (CELL[elements.tag] & ~source.batch.hidden).nonzero()[0]
        owner = self._holding(cells, self._is_table)
        in_table = self._is_table[owner].nonzero()[0]
        order = in_table[owner[in_table].argsort(kind="stable")]
        cells, bounds = cells[order], run_bounds(owner[order])
        holder, outer = owner[order][bounds[:-1]], self._holding(tables, self._is_table)
        is_two_deep = np.isin(holder, outer[np.isin(tables, outer)])
        size, headers = source.size(cells), sums_between(elements.tag[cells] == CODES["th"], bounds)
        wrapped = sums_between(size * (source.count(self._is_table, cells) > 0), bounds)
        is_frame = is_two_deep | (headers < 2) & (2 * wrapped > sums_between(size, bounds))
        filled = sums_between(size > 0, bounds)
        is_one_column = np.diff(bounds) <= source.count(elements.tag == CODES["tr"], holder)
        is_one_column &= source.count(self._is_table, holder) == 1
        parts = holder, bounds, elements.open_tag[cells], elements.close_tag[cells]
        return Candidates.joined(
            Candidates.of_runs(Pattern.CELLS, ~is_frame & ~is_one_column & (filled >= 4), *parts),
            Candidates.of_runs(Pattern.ONE_COLUMN, is_one_column & (filled >= 2), *parts),
            self._without_cells(tables[(source.count(CELL[elements.tag], tables) == 0) & (source.size(tables) > 0)]),
        )

    def _without_cells(self, tables: Ints) -> Candidates:
        """Tables whose children are their rows, whatever their tags."""
        source, elements = self.source, self.source.elements
        rows = np.isin(elements.parent, tables).nonzero()[0] if len(tables) else tables
        rows = rows[(source.size(rows) > 0) & (elements.tag[rows] != CODES["caption"])]
        rows = rows[elements.parent[rows].argsort(kind="stable")]
        bounds = run_bounds(elements.parent[rows])
        holder, start, end = elements.parent[rows[bounds[:-1]]], elements.open_tag[rows], elements.close_tag[rows]
        return Candidates.of_runs(Pattern.ONE_COLUMN, np.diff(bounds) > 1, holder, bounds, start, end)

    def _holding(self, inner: Ints, chosen: Bools) -> Ints:
        """The closest chosen ancestor of each of these elements, or its root.

        Cells are a few steps from their table, so climbing from them beats a pass over all elements.
        """
        elements = self.source.elements
        found = elements.parent[inner]
        climbing = np.arange(len(found))
        while len(climbing := climbing[~chosen[found[climbing]] & ~elements.is_root[found[climbing]]]):
            found[climbing] = elements.parent[found[climbing]]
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

    def read(self, table: int, cells: Ints, allowance: Allowance) -> Draft | None:
        elements = self.source.elements
        if _FOR_LAYOUT.search(elements.start_tag(table)):
            return None
        allowance.check(len(cells), 1)
        raw = self._cell_texts(cells, int(elements.open_tag[table]), int(elements.close_tag[table]))
        text = {EMPTY: ""} | {cell: squeeze(value) for cell, value in raw.items()}
        slots = self._slots(cells, allowance)
        allowance.spend(rows := _texts_of(slots, text))
        if not all(map(all, rows)) or not self._spans.keys().isdisjoint(raw):
            slots = _without_blanks(slots, text)
            rows = _texts_of(slots, text)
        if len(slots) < 2 and not (slots and _unstacked(slots, raw)):
            return None
        placed = _first_columns(slots)
        if len(rows[0]) == 1:
            # Only a header tells a column of data from a stack of boxes.
            is_headed = len(rows) > 2 and self._marked(cells) == {slots[0][0]}
            return Draft("table", rows, 1, only_reading(rows), placed) if is_headed else None
        marked = self._header_rows(cells, slots, text)
        stacked = _unstacked(slots, raw) if len(slots) - marked <= 2 else None
        readings = [Interpretation("cells", rows, "each cell holds a column of lines" if stacked else None)]
        if stacked:
            readings.append(Interpretation("line breaks as rows", stacked))
        choice = most_regular(readings, allowance.settings)
        if choice is None:
            return None
        header_rows = guess_header_rows(choice.rows) if stacked or marked == len(rows) else marked
        return Draft("table", choice.rows, header_rows, choice, placed)

    def _cell_texts(self, cells: Ints, start: int, end: int) -> dict[int, str]:
        """A cell ends where the next begins, even if an unclosed tag has made the parser nest the two."""
        elements, texts = self.source.elements, self.source.texts_after(start, end)
        opens = elements.open_tag[cells]
        closes = np.minimum(elements.close_tag[cells], np.append(opens[1:], end))
        bounds = zip(cells.tolist(), (opens - start).tolist(), (closes - start).tolist(), strict=True)
        return {cell: "".join(texts[first:last]) for cell, first, last in bounds}

    def _slots(self, cells: Ints, allowance: Allowance) -> list[list[int]]:
        elements = self.source.elements
        rows: dict[int, list[int]] = {}
        for cell, row in zip(cells.tolist(), self._row_of[cells].tolist(), strict=True):
            rows.setdefault(row, []).append(cell)
        # Browsers draw the footer last, wherever it is written.
        order = np.array(list(rows))
        order = order[(elements.tag[self._group_of[order]] == CODES["tfoot"]).argsort(kind="stable")]
        return lay_out([rows[row] for row in order.tolist()], self._group_of[order].tolist(), self._spans, allowance)

    @cached_property
    def _row_of(self) -> Ints:
        """Each cell's <tr>, though a <form> or <font> stand between; for a cell without one, its table."""
        return self.source.elements.nearest((self.source.elements.tag == CODES["tr"]) | self._is_table)

    @cached_property
    def _group_of(self) -> Ints:
        return self.source.elements.nearest(_GROUP[self.source.elements.tag])

    def _marked(self, cells: Ints) -> set[int]:
        """The cells that are <th>, or in <thead>."""
        tag = self.source.elements.tag
        return set(cells[(tag[self._group_of[cells]] == CODES["thead"]) | (tag[cells] == CODES["th"])].tolist())

    def _header_rows(self, cells: Ints, slots: list[list[int]], text: dict[int, str]) -> int:
        """The leading rows that are in <thead> or made of <th> cells; failing that, those that look like names."""
        marked = self._marked(cells)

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
            first_rows = _texts_of(slots[title:], text)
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


def _texts_of(slots: list[list[int]], text: dict[int, str]) -> Grid:
    return [list(map(text.__getitem__, row)) for row in slots]


def _first_columns(slots: list[list[int]]) -> list[tuple[int, int]]:
    """Each cell, and the first column that it covers."""
    columns: dict[int, int] = {}
    for x, column in reversed(list(enumerate(zip(*slots, strict=True)))):
        columns |= dict.fromkeys(column, x)
    columns.pop(EMPTY, None)
    return sorted(columns.items())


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
