"""What the cells of a candidate say for or against its being data."""

from __future__ import annotations

from itertools import pairwise

import cython

from denoise.tables.choice.regularity import Grid
from denoise.tables.meaning.columns import sample
from denoise.tables.meaning.subjects import Subject, subjects_of
from denoise.tables.meaning.units import is_of_quantity
from denoise.tables.meaning.values import COLONS, ends_in_colon, is_typed, read_value
from denoise.tables.table import Draft

_SUBJECTS: tuple[Subject, ...] = ("measured", "physical", "other", "planned", "posting")
_LONGEST_LABEL = 40
_ROWS_READ = 8
_COLUMNS_READ = 12
_CHARACTERS_READ = 120


def cell_measures(draft: Draft) -> dict[str, float]:
    body = draft.rows[draft.header_rows :]
    rows = [[cell[:_CHARACTERS_READ] for cell in row[:_COLUMNS_READ]] for row in sample(body, _ROWS_READ)]
    columns = [filled for column in zip(*rows, strict=True) if (filled := list(filter(None, column)))] or [[""]]
    measures: dict[str, float] = {
        "rows": len(body),
        "columns": len(body[0]),
        "header_rows": draft.header_rows,
        "regularity_index": draft.choice.regularity_index,
        "full_rows": sum([len(set(row)) - ("" in row) > 1 for row in rows]) / len(rows),
        "named_columns": len(set(draft.rows[draft.header_rows - 1])) / len(body[0]) if draft.header_rows else 0,
    }
    _measure_columns(measures, columns)
    _measure_values(measures, [cell for column in columns for cell in column])
    # The name may follow the value, or stand in its cell, as in "12 spaces free".
    _measure_words(measures, [*draft.rows[0][:_COLUMNS_READ], *columns[0], *(columns[1] if len(columns) == 2 else ())])
    return measures


@cython.cfunc
def _measure_columns(measures: dict[str, float], columns: list[list[str]]) -> None:
    lengths = [len("".join(column)) / len(column) for column in columns]
    distinct = [len(set(column)) for column in columns]
    measures["name_length"], measures["last_length"], measures["longest_column"] = lengths[0], lengths[-1], max(lengths)
    measures["varied_columns"] = len(distinct) - distinct.count(1)
    names = columns[0]
    measures["name_variety"] = distinct[0] / len(names)
    measures["typed_names"] = sum([is_typed(name) for name in names]) / len(names)
    measures["colon_names"] = sum([ends_in_colon(name) for name in names]) / len(names)


@cython.cfunc
def _measure_values(measures: dict[str, float], cells: list[str]) -> None:
    values = [read_value(cell) for cell in cells]
    units = [value.unit for value in values if value.unit]
    measures["numbers"] = sum([value.type == "number" for value in values]) / len(cells)
    measures["with_units"] = len(units) / len(cells)
    measures["physical_units"] = any(map(is_of_quantity, set(units) - {"%"}))


@cython.cfunc
def _measure_words(measures: dict[str, float], labels: list[str]) -> None:
    subjects = [subject for label in labels if len(label) <= _LONGEST_LABEL for subject in subjects_of(label)]
    for subject in _SUBJECTS:
        measures[subject + "_words"] = subjects.count(subject) / len(labels)


def is_look_alike(draft: Draft) -> bool:
    """The kinds that need no model: calendars, numbered lines, code, sentences and bars with a title."""
    rows = draft.rows
    is_titled_bar = len(rows) == 2 and len(set(rows[0])) == 1
    is_code = draft.form != "table" and all(row[-1].endswith(("{", "}", ";")) for row in rows[:_ROWS_READ])
    is_prose = draft.form != "table" and all(map(_is_sentence, rows[:_ROWS_READ]))
    return is_titled_bar or is_code or is_prose or _is_calendar(rows) or (not draft.header_rows and _is_numbered(rows))


def _is_sentence(row: list[str]) -> bool:
    """Whether the row's words run on from its first cell into its last, which ends with a full stop."""
    opens = row[0][:1].isupper() and " " in row[0] and not row[0].endswith(COLONS)
    return opens and row[-1][:1].islower() and row[-1].endswith(".")


def _is_calendar(rows: Grid) -> bool:
    """Weeks of seven days that count up through a month."""
    if len(rows[0]) < 7 or len(rows) > 10:
        return False
    starts = [[cell.partition(" ")[0] for cell in dict.fromkeys(row)] for row in rows]
    weeks = [[int(day) for day in row if day.isdecimal() and len(day) < 3] for row in starts]
    days = [day for week in weeks for day in week[-7:]]
    return max(map(len, weeks)) in (7, 8) and sum(after == before + 1 for before, after in pairwise(days)) >= 24


def _is_numbered(body: Grid) -> bool:
    """Numbered lines of code, steps or notes: a count, and one column of words."""
    counts = [row[0].strip("#.)[]、") for row in body[:10]]
    if len(body[0]) != 2 or not all(count.isdecimal() and len(count) < 7 for count in counts):
        return False
    is_counting = all(0 < int(after) - int(before) <= 2 for before, after in pairwise(counts))
    return is_counting and not all(is_typed(row[1]) for row in body[:10])
