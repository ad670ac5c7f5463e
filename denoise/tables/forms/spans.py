"""Places the cells of a <table> on a grid, reading `colspan` and `rowspan` as browsers do."""

from __future__ import annotations

import re
from operator import itemgetter

import cython

from denoise.tables.allowance import Allowance

MAX_COLSPAN = 1000
MAX_ROWSPAN = 65534

_LEADING_INTEGER = re.compile(r"\s*\+?0*(\d{1,9})", re.ASCII)


@cython.final
@cython.no_gc
@cython.cclass
class Cell:
    """A <td> or <th>. It stands in every slot of the grid that it covers."""

    # Its node, and that of its group of rows, such as <thead>.
    node: cython.int
    group: cython.int
    text: str
    is_header: cython.bint
    colspan: cython.int
    rowspan: cython.int

    def __init__(self, node: cython.int, group: cython.int, text: str) -> None:
        self.node = node
        self.group = group
        self.text = text
        self.is_header = False
        self.colspan = self.rowspan = 1


# For the slots that no cell covers.
NO_CELL = Cell(0, 0, "")


def read_colspan(value: str) -> int:
    """The leading digits count: "2;" is 2, while "", "wide" and "0" are 1."""
    match = _LEADING_INTEGER.match(value)
    return min(int(match[1]), MAX_COLSPAN) or 1 if match else 1


def read_rowspan(value: str) -> int:
    """As for columns, but 0 means all remaining rows."""
    match = _LEADING_INTEGER.match(value)
    return min(int(match[1]), MAX_ROWSPAN) or MAX_ROWSPAN if match else 1


def lay_out(rows: list[list[Cell]], allowance: Allowance) -> list[list[Cell]]:
    """The cell in each slot of a rectangular grid.

    A rowspan ends with its group of rows. A column in which no cell starts has no width in a browser, and is left
    out; so a colspan of 999999 means the whole row.
    """
    placed: list[list[tuple[int, int, Cell]]] = []
    # Cells from above that reach this row: first column, end column, cell and last row.
    hanging: list[tuple[int, int, Cell, int]] = []
    starts: set[int] = set()
    cell: Cell
    for y, row in enumerate(rows):
        hanging = [span for span in hanging if span[3] >= y and span[2].group == row[0].group]
        hanging.sort(key=itemgetter(0, 1))
        line = [span[:3] for span in hanging]
        x, passed, above = 0, 0, len(line)
        for cell in row:
            while passed < above and line[passed][0] <= x:
                x = max(x, line[passed][1])
                passed += 1
            line.append((x, x + cell.colspan, cell))
            if cell.rowspan > 1:
                hanging.append((x, x + cell.colspan, cell, y + cell.rowspan - 1))
            starts.add(x)
            x += cell.colspan
        placed.append(line)
        allowance.check(len(rows), len(starts))
    columns = sorted(starts)
    index = {x: i for i, x in enumerate(columns)}
    grid = []
    for line in placed:
        slots = [NO_CELL] * len(columns)
        for start, end, cell in line:
            i = index[start]
            while i < len(columns) and columns[i] < end and slots[i] is NO_CELL:
                slots[i] = cell
                i += 1
        grid.append(slots)
    return grid
