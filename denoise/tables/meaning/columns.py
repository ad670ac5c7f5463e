"""Header rows, and the name, type and unit of each column."""

from __future__ import annotations

import re
from typing import NamedTuple, TypeVar

import cython

from denoise.tables.choice.regularity import Grid
from denoise.tables.meaning.units import is_unit, unit_of_label
from denoise.tables.meaning.values import COLONS, Type, Value, is_typed, read_value

SAMPLED_ROWS = 24
MAX_HEADER_ROWS = 4

_Item = TypeVar("_Item")
# A year may be a value or the name of a column.
_YEAR = re.compile(r"(?:19|20)\d\d")


class Column(NamedTuple):
    name: str | None
    type: Type
    unit: str | None


def sample(rows: list[_Item], most: int = SAMPLED_ROWS) -> list[_Item]:
    """At most so many rows, evenly spread."""
    return rows[:: -(-len(rows) // most) or 1]


def read_columns(body: Grid) -> list[list[Value]]:
    """The values of a sample of the rows, by column."""
    return [[read_value(cell) for cell in column] for column in zip(*sample(body), strict=True)]


@cython.ccall
def column_type(values: list[Value]) -> Type:
    """The type of four in five of the values that are present, or else text."""
    types = [value.type for value in values if value.type != "empty"]
    return (_usual(types) or "text") if types else "empty"


def _usual(items: list[_Item]) -> _Item | None:
    """What four in five of the items are."""
    for item in set(items):
        if items.count(item) >= 0.8 * len(items):
            return item
    return None


def guess_header_rows(rows: Grid) -> int:
    """Where no markup says so, header rows are those with words above the columns of numbers and dates."""
    if len(rows) < 2:
        return 0
    lower = rows[min(MAX_HEADER_ROWS, len(rows) // 2) :]
    typed = [x for x, values in enumerate(read_columns(lower)) if column_type(values) not in ("text", "empty")]
    count = 0
    for row in rows[: min(MAX_HEADER_ROWS, len(rows) - 1)]:
        above = [row[x] for x in typed if row[x] and not _YEAR.fullmatch(row[x])]
        words = sum(not is_typed(cell) and cell.strip("-") not in ("", "N/A", "NA") for cell in above)
        is_units = count > 0 and _is_row_of_units(row) and not any(map(is_typed, row))
        if (2 * words <= len(above) and not is_units) or row[0].endswith(COLONS):
            break
        count += 1
    # In a record of names and values, a first value that is a word among numbers makes no header.
    is_record = len(rows[0]) == 2 and len({read_value(row[1]).unit for row in sample(lower)}) > 1
    has_empty_corner = not rows[0][0] and all(rows[0][1:]) and all(row[0] for row in sample(rows[1:]))
    return 0 if is_record else count or int(has_empty_corner)


def describe_columns(rows: Grid, header_rows: int) -> list[Column]:
    header, values = rows[:header_rows], read_columns(rows[header_rows:])
    named = [row for row in header if len(set(row)) > 1] or header
    units = [""] * len(values)
    if len(named) > 1 and _is_row_of_units(named[-1]):
        *named, units = named
    return [_describe([row[x] for row in named], units[x], column) for x, column in enumerate(values)]


def _is_row_of_units(row: list[str]) -> bool:
    cells = [cell.strip("#()[]") for cell in row if cell.strip("-")]
    return 2 * sum(is_unit(cell) and cell != "Min" for cell in cells) > len(cells)


def _describe(labels: list[str], stated_unit: str, values: list[Value]) -> Column:
    name, kind = " ".join(filter(None, dict.fromkeys(labels))), column_type(values)
    unit = stated_unit.strip("#()[]-") or None
    if kind == "number":
        unit = _usual([value.unit for value in values if value.type == "number"]) or unit or unit_of_label(name)
    return Column(name or None, kind, unit)
