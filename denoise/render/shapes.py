"""How each leaf is set: as a heading, as code, in a table's cell, within lists and quotes."""

from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc

from denoise.arrays import Array, Bools, Ints, changes, running_total
from denoise.page.batch import PageBatch
from denoise.page.elements import Elements
from denoise.page.tags import CELL, CODES, NAMES, PREFORMATTED, tag_set
from denoise.tables.table import Table

# `style` is 0 for plain text, 1 to 6 for headings, or CODE. `row` and `cell` are 0 outside a row that reads as one
# line. `table` numbers the data tables from 1; only in them is `column` set, and `headed` true if they have a header.
SHAPE = np.dtype(
    [("gap", "u1"), ("style", "u1"), ("headed", "?")]
    + [(name, "<i4") for name in ("container", "row", "cell", "table", "column")]
)
CODE = 7
# `marker` is an item's number, or one of the three below.
CONTAINER = np.dtype([("parent", "<i4"), ("marker", "<i4")])
BULLET, QUOTE, PAGE = -1, -2, -3

_STYLE = CODE * PREFORMATTED + sum(level * (np.arange(len(NAMES)) == CODES[f"h{level}"]) for level in range(1, 7))
_CONTAINS = tag_set("li blockquote")
_NOT_IN_A_LINE = PREFORMATTED | tag_set("table h1 h2 li")
_LONGEST_ROW = 600


def shapes_of(batch: PageBatch, tables: Sequence[Table]) -> tuple[Array, Array, Ints]:
    """Each leaf's shape, the containers, and each page's containers. Indexes are counted within the page."""
    elements, leaves = batch.elements, batch.leaves
    page = elements.page[leaves.element]
    shapes = np.zeros(len(leaves), SHAPE)
    shapes["gap"] = leaves.gap
    style = _STYLE[elements.tag]
    shapes["style"] = style[elements.nearest(style > 0)[leaves.element]]

    table, column = np.zeros((2, len(elements)), np.int32)
    headed = np.zeros(len(elements), bool)
    for found in tables:
        if found.cells:
            cells, columns = np.array(found.cells).T
            table[cells], column[cells], headed[cells] = found.first_leaf + 1, columns, found.header_rows > 0
    cell = elements.nearest(CELL[elements.tag])[leaves.element]
    row = elements.parent[cell]
    in_table = table[cell] > 0
    in_line = in_table | _reads_as_line(batch, row) & ~elements.is_root[cell]
    shapes["row"], shapes["cell"] = ((element - elements.page_bounds[page]) * in_line for element in (row, cell))
    shapes["table"], shapes["column"], shapes["headed"] = table[cell], column[cell], headed[cell]

    is_container = _CONTAINS[elements.tag] & (batch.end_leaf > batch.first_leaf) | elements.is_root
    forest, home = elements.keeping(is_container)
    bounds = np.append(forest.is_root.nonzero()[0], len(forest))
    shapes["container"] = home[np.where(in_table, cell, leaves.element)] - bounds[page]
    containers = np.empty(len(forest), CONTAINER)
    containers["parent"] = forest.parent - bounds[elements.page[is_container]]
    containers["marker"] = _markers(elements)[is_container]
    return shapes, containers, bounds


def _reads_as_line(batch: PageBatch, row: Ints) -> Bools:
    """Short rows of plain cells do. A row of a layout table holds whole columns of the page."""
    size, blocking = running_total(batch.leaves.size), running_total(_NOT_IN_A_LINE[batch.elements.tag])
    is_short = size[batch.end_leaf[row]] - size[batch.first_leaf[row]] <= _LONGEST_ROW
    return np.asarray(is_short & (blocking[batch.elements.end[row]] == blocking[row]))


def _markers(elements: Elements) -> Ints:
    marker = np.where(elements.is_root, PAGE, np.where(elements.tag == CODES["li"], BULLET, QUOTE))
    numbered = ((marker == BULLET) & (elements.tag[elements.parent] == CODES["ol"])).nonzero()[0]
    if len(numbered):
        numbered = numbered[elements.parent[numbered].argsort(kind="stable")]
        place = np.arange(len(numbered))
        start, stated = np.ones(len(elements), np.int64), elements.markup.attribute("start")
        is_number = pc.match_substring_regex(stated.values, r"^[0-9]{1,6}$").to_numpy(zero_copy_only=False)
        start[stated.element[is_number]] = stated.values.filter(is_number).cast("int64").to_numpy()
        eldest = np.maximum.accumulate(place * changes(elements.parent[numbered]))
        marker[numbered] = start[elements.parent[numbered]] + place - eldest
    return marker
