"""A sensor table in long form: one row for each cell that holds a reading, or a mark for a missing one."""

import re
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from denoise.tables.choice.regularity import Grid
from denoise.tables.meaning.columns import Column, sample
from denoise.tables.meaning.numbers import DecimalMark, decimal_mark, read_numbers
from denoise.tables.meaning.subjects import subjects_of
from denoise.tables.meaning.times import read_times, row_times
from denoise.tables.meaning.units import unit_of_label
from denoise.tables.meaning.values import COLONS, amount_of, read_value
from denoise.tables.table import Table

# Labels and quantities are repeated for every cell.
LONGEST_NAME = 80
_IDENTIFIER = re.compile(r"(?:^|[ _])(?:id|ID|Id|no|No\.|nr|Nr\.?|#)$|[序编站]号$")
_INCH_MARKS = ('"', "”", "″", "''")
_QUANTITIES = ("measured", "physical")


class SensorReading(NamedTuple):
    # Its cell in the table's `rows`.
    row_index: int
    column_index: int
    time: str | None
    label: str | None
    quantity: str | None
    value: float | None
    unit: str | None
    text: str


def readings_of(table: Table) -> list[SensorReading]:
    body, columns = table.rows[table.header_rows :], table.columns
    mark = decimal_mark(amount.numeral for row in body for amount in map(amount_of, row) if amount and amount.numeral)
    worded = [x for x, column in enumerate(zip(*sample(body), strict=True)) if _is_worded(column)]
    is_record = len(columns) == 2 and not any(column.name for column in columns)
    if is_record and not worded and columns[0].type not in ("date", "time", "datetime"):
        worded = [0]
    if worded and (is_record or _names_quantities([row[worded[0]] for row in sample(body)], columns)):
        found = _by_row(body, columns, worded[0], mark)
    else:
        side = max(worded, key=lambda x: len({row[x] for row in sample(body)}), default=None)
        found = _by_column(body, columns, side, mark)
    return sorted(reading._replace(row_index=reading.row_index + table.header_rows) for reading in found)


def _is_worded(cells: Sequence[str]) -> bool:
    return 2 * sum(read_value(cell).type == "text" and not amount_of(cell) for cell in cells) >= len(cells)


def _names_quantities(side: list[str], columns: list[Column]) -> bool:
    """Whether the words down the side name quantities more than the header does, as in a log or a transposed table."""

    def share(labels: Sequence[str | None]) -> float:
        names = [_name(label) or "" for label in labels]
        return fmean(bool(unit_of_label(name)) or not subjects_of(name).isdisjoint(_QUANTITIES) for name in names)

    return share(side) > max(0.3, share([column.name for column in columns]))


def _by_column(
    body: Grid, columns: list[Column], side: int | None, mark: DecimalMark | None
) -> Iterator[SensorReading]:
    times, timed = row_times(body, columns)
    for x, (column, cells) in enumerate(zip(columns, zip(*body, strict=True), strict=True)):
        present = [cell for cell in cells if read_value(cell).type != "empty"]
        if x in timed or _is_identifier(column) or 2 * sum(map(bool, map(amount_of, present))) <= len(present):
            continue
        for y, value, unit in _values(cells, mark, column.unit):
            label = None if side is None else _name(body[y][side])
            yield SensorReading(y, x, times[y], label, _name(column.name), value, unit or _name(column.unit), cells[y])


def _by_row(body: Grid, columns: list[Column], side: int, mark: DecimalMark | None) -> Iterator[SensorReading]:
    """A column's name is then the label, or the time."""
    times, timed = row_times(body, columns)
    names = [_name(column.name) or "" for column in columns]
    column_times, column_units = read_times(names), list(map(unit_of_label, names))
    stamps = [cell for row in body for cell in row if read_value(cell).type == "datetime"] if len(columns) == 2 else []
    # A record with a single time in it was taken at that time.
    record_time = read_times(stamps)[0] if len(stamps) == 1 else None
    skipped = {side, *timed, *(x for x, column in enumerate(columns) if _is_identifier(column))}
    for y, row in enumerate(body):
        quantity = _name(row[side])
        row_unit = unit_of_label(quantity or "")
        cells = ["" if x in skipped else cell for x, cell in enumerate(row)]
        for x, value, unit in _values(cells, mark, row_unit):
            time, label = times[y] or column_times[x] or record_time, None if column_times[x] else names[x] or None
            yield SensorReading(y, x, time, label, quantity, value, unit or row_unit or column_units[x], row[x])


def _values(
    cells: Sequence[str], mark: DecimalMark | None, named_unit: str | None
) -> Iterator[tuple[int, float | None, str | None]]:
    """The place, value and unit of the numbers of one series, and of its marks for missing ones."""
    amounts = list(map(amount_of, cells))
    unit = next((amount.unit for amount in amounts if amount and amount.unit), named_unit)
    numbers = read_numbers([amount.numeral if amount else None for amount in amounts], mark, unit)
    for place, (cell, amount) in enumerate(zip(cells, amounts, strict=True)):
        if amount:
            yield place, numbers[place], "in" if amount.unit in _INCH_MARKS else amount.unit
        elif cell and read_value(cell).type == "empty":
            yield place, None, None


def _is_identifier(column: Column) -> bool:
    return _IDENTIFIER.search(column.name or "") is not None


def _name(text: str | None) -> str | None:
    return (text or "")[:LONGEST_NAME].rstrip("".join(COLONS) + " ") or None
