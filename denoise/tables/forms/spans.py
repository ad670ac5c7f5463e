"""Places the cells of a <table> on a grid, reading `colspan` and `rowspan` as browsers do."""

import re
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from denoise.tables.allowance import Allowance

MAX_COLSPAN = 1000
MAX_ROWSPAN = 65534
EMPTY = -1

_LEADING_INTEGER = re.compile(r"\s*\+?0*(\d{1,9})", re.ASCII)


class Cell(NamedTuple):
    colspan: int = 1
    rowspan: int = 1


def read_colspan(value: str) -> int:
    """The leading digits count: "2;" is 2, while "", "wide" and "0" are 1."""
    match = _LEADING_INTEGER.match(value)
    return min(int(match[1]), MAX_COLSPAN) or 1 if match else 1


def read_rowspan(value: str) -> int:
    """As for columns, but 0 means all remaining rows."""
    match = _LEADING_INTEGER.match(value)
    return min(int(match[1]), MAX_ROWSPAN) or MAX_ROWSPAN if match else 1


def lay_out(
    rows: Sequence[Sequence[int]], groups: Sequence[int], spans: dict[int, Cell], allowance: Allowance
) -> list[list[int]]:
    """The cell in each slot of a rectangular grid, or EMPTY. `spans` has the cells that cover several slots.

    A rowspan ends with its group of rows, such as <thead>. A column in which no cell starts has no width in a
    browser, and is left out; so a colspan of 999999 means the whole row.
    """
    if spans.keys().isdisjoint(chain.from_iterable(rows)):
        allowance.check(len(rows), width := max(map(len, rows)))
        return [[*row, *[EMPTY] * (width - len(row))] for row in rows]
    placed: list[list[tuple[int, int, int]]] = []
    # Cells from above that reach this row: first column, end column, cell and last row.
    hanging: list[tuple[int, int, int, int]] = []
    starts: set[int] = set()
    for y, row in enumerate(rows):
        hanging = sorted(span for span in hanging if span[3] >= y and groups[y] == groups[y - 1])
        line = [span[:3] for span in hanging]
        x, passed, above = 0, 0, len(line)
        for cell in row:
            while passed < above and line[passed][0] <= x:
                x = max(x, line[passed][1])
                passed += 1
            colspan, rowspan = spans.get(cell, (1, 1))
            line.append((x, x + colspan, cell))
            if rowspan > 1:
                hanging.append((x, x + colspan, cell, y + rowspan - 1))
            starts.add(x)
            x += colspan
        placed.append(line)
        allowance.check(len(rows), len(starts))
    columns = sorted(starts)
    index = {x: i for i, x in enumerate(columns)}
    grid = []
    for line in placed:
        slots = [EMPTY] * len(columns)
        for start, end, cell in line:
            i = index[start]
            while i < len(columns) and columns[i] < end and slots[i] == EMPTY:
                slots[i] = cell
                i += 1
        grid.append(slots)
    return grid
