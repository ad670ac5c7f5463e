"""How each leaf is set: as a heading, as code, in a table's cell, within lists, quotes and footnotes."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from denoise.arrays import Array, Bools, Ints, changes, matching, running_total
from denoise.page.batch import PageBatch
from denoise.page.elements import Elements
from denoise.page.tags import CODES, NAMES, PREFORMATTED, tag_set
from denoise.tables.table import Table

# `style` is 0 for plain text, 1 to 6 for headings, or CODE, and `styled` is the element that gives it. `row` and `cell`
# are elements, and 0 outside a row that reads as one line. `table`, `column` and `headed` are as in `Cells`.
SHAPE = np.dtype(
    [("gap", "u1"), ("style", "u1"), ("headed", "?")]
    + [(name, "<i4") for name in ("styled", "container", "row", "cell", "table", "column")]
)
CODE = 7
# A container's marker is an item's number, or one of these.
BULLET, QUOTE, FOOTNOTE, PAGE = -1, -2, -3, -4

_STYLE = CODE * PREFORMATTED + sum(level * (np.arange(len(NAMES)) == CODES[f"h{level}"]) for level in range(1, 7))
# A cell that was left without a row has its table for one.
_ROW = tag_set("tr table")
_CONTAINS = tag_set("li blockquote")
_NOT_IN_A_LINE = PREFORMATTED | tag_set("table h1 h2 li")
_LONGEST_ROW = 600


class Cells(NamedTuple):
    """For each cell of a data table, by element: the table's number from 1, its column, and if there is a header."""

    table: Ints
    column: Ints
    headed: Bools

    @classmethod
    def of(cls, batch: PageBatch, tables: Sequence[Table]) -> "Cells":
        size = len(batch.elements)
        cells = cls(np.zeros(size, np.int32), np.zeros(size, np.int32), np.zeros(size, bool))
        for number, table in enumerate(tables, 1):
            if table.cells:
                own, columns = np.array(table.cells).T
                cells.table[own], cells.column[own], cells.headed[own] = number, columns, table.header_rows > 0
        return cells

    def table_of_leaves(self, batch: PageBatch) -> Ints:
        return self.table[batch.elements.cell[batch.leaves.element]]


class Containers(NamedTuple):
    """List items, quotes and footnotes, each inside its parent or a page."""

    of_element: Ints
    parent: Ints
    marker: Ints
    # The label of each container that is a footnote.
    labels: Mapping[int, str]

    @classmethod
    def of(cls, batch: PageBatch, footnotes: Mapping[int, str]) -> "Containers":
        elements, notes = batch.elements, list(footnotes)
        is_container = _CONTAINS[elements.tag] & (batch.end_leaf > batch.first_leaf) | elements.is_root
        is_container[notes] = True
        forest, home = elements.keeping(is_container)
        marker = _markers(elements, is_container.nonzero()[0])
        marker[home[notes]] = FOOTNOTE
        return cls(home, forest.parent, marker, dict(zip(home[notes].tolist(), footnotes.values(), strict=True)))


def shapes_of(batch: PageBatch, element: Ints, cells: Cells, containers: Containers) -> Array:
    """The shape of what stands in each of these elements, without its gap."""
    elements, shapes = batch.elements, np.zeros(len(element), SHAPE)
    style = _STYLE[elements.tag]
    shapes["styled"] = elements.nearest(style > 0)[element]
    shapes["style"] = style[shapes["styled"]]
    cell = elements.cell[element]
    row = elements.nearest(_ROW[elements.tag])[cell]
    in_table = cells.table[cell] > 0
    in_line = in_table | _reads_as_line(batch, row) & ~elements.is_root[cell]
    shapes["row"], shapes["cell"] = row * in_line, cell * in_line
    shapes["table"], shapes["column"], shapes["headed"] = (values[cell] for values in cells)
    shapes["container"] = containers.of_element[np.where(in_table, cell, element)]
    return shapes


def _reads_as_line(batch: PageBatch, row: Ints) -> Bools:
    """Short rows of plain cells do. A row of a layout table holds whole columns of the page."""
    size, blocking = running_total(batch.leaves.size), _NOT_IN_A_LINE[batch.elements.tag].nonzero()[0]
    length = size[batch.end_leaf[row]] - size[batch.first_leaf[row]]
    is_plain = blocking.searchsorted(batch.elements.end[row]) == blocking.searchsorted(row)
    return np.asarray((length > 0) & (length <= _LONGEST_ROW) & is_plain)


def _markers(elements: Elements, chosen: Ints) -> Ints:
    marker = np.where(elements.is_root[chosen], PAGE, np.where(elements.tag[chosen] == CODES["li"], BULLET, QUOTE))
    items = ((elements.tag == CODES["li"]) & (elements.tag[elements.parent] == CODES["ol"])).nonzero()[0]
    if len(items):
        items = items[elements.parent[items].argsort(kind="stable")]
        lists, place = elements.parent[items], np.arange(len(items))
        start, stated = np.ones(len(items), np.int64), elements.markup.values_of(lists, "start")
        is_number = matching(stated, r"^[0-9]{1,6}$")
        start[is_number] = stated.filter(is_number).cast("int64").to_numpy()
        number = np.full(len(elements), -1)
        number[items] = start + place - np.maximum.accumulate(place * changes(lists))
        marker = np.where(number[chosen] >= 0, number[chosen], marker)
    return marker
