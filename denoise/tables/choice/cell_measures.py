"""What the cells of a candidate say for or against its being data."""

from __future__ import annotations

import re
from itertools import pairwise

import cython

from denoise.tables.choice.regularity import Grid
from denoise.tables.forms.repeated import BY_DELIMITER, BY_ELEMENTS
from denoise.tables.meaning.columns import sample
from denoise.tables.meaning.subjects import SUBJECTS, subjects_of
from denoise.tables.meaning.units import is_of_quantity
from denoise.tables.meaning.values import COLONS, ends_in_colon, has_digit, is_typed, read_value
from denoise.tables.table import Draft

# Each starts with one set of characters, which a search skips to quickly.
_FORMULA = re.compile(r"[{}=\\(](?:(?<!\()|(?<=\w\()\W)")
_CLAUSE = re.compile(r"[，。；！？!?:：,.](?:(?<![:：,.])|(?<=[:：]).|(?<=,) |(?<=\w{3}\.)$)")
_NUMBERED = re.compile(r"\d+\. ")
_CLOCK = re.compile(r"[-:/.,](?:(?<=\d:)\d\d|(?<=\d{4}[-/.])\d|(?<=\d[-/.])\d{4}|(?<=,) \d{4})")
_WORD_MEASURES = {subject: f"{subject}_words" for subject in SUBJECTS}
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
        "cut_at_elements": draft.choice.name in BY_ELEMENTS,
        "cut_at_delimiter": draft.choice.name in BY_DELIMITER,
        "cut_at_colons": "colon" in draft.choice.name,
        "filled_cells": sum(map(len, columns)) / (len(rows) * len(rows[0])),
        "full_rows": sum([len(set(row)) - ("" in row) > 1 for row in rows]) / len(rows),
        "formulas": sum([_FORMULA.search("".join(row)) is not None for row in rows]) / len(rows),
        "named_columns": len(set(draft.rows[draft.header_rows - 1])) / len(body[0]) if draft.header_rows else 0,
    }
    _measure_columns(measures, columns)
    _measure_values(measures, [cell for column in columns for cell in column])
    _measure_names(measures, columns[0])
    has_value_first = read_value(columns[0][0]).type == "number"
    _measure_words(measures, [*draft.rows[0][:_COLUMNS_READ], *columns[0], *(columns[-1] if has_value_first else ())])
    return measures


@cython.cfunc
def _measure_columns(measures: dict[str, float], columns: list[list[str]]) -> None:
    lengths = [len("".join(column)) / len(column) for column in columns]
    distinct = [len(set(column)) for column in columns]
    variety = [distinct[x] / len(column) for x, column in enumerate(columns)]
    counts = [sum([cell[:1].isdigit() for cell in column]) / len(column) for column in columns]
    measures["counted_columns"] = sum([share > 0.5 for share in counts])
    measures["name_length"], measures["last_length"] = lengths[0], lengths[-1]
    measures["longest_column"], measures["shortest_column"] = max(lengths), min(lengths)
    measures["name_variety"], measures["least_variety"] = variety[0], min(variety)
    measures["varied_columns"] = len(distinct) - distinct.count(1)
    measures["clause_values"] = _share_of_clauses(columns[-1])


@cython.cfunc
def _measure_values(measures: dict[str, float], cells: list[str]) -> None:
    numbers: cython.int = 0
    with_times: cython.int = 0
    without_words: cython.int = 0
    units = []
    for cell in cells:
        if not has_digit(cell):
            without_words += len(cell) < 4 and not any(map(str.isalnum, cell))
            continue
        kind, unit = read_value(cell)
        numbers += kind == "number"
        with_times += len(cell) > 3 and _CLOCK.search(cell) is not None
        if unit:
            units.append(unit)
    measures["numbers"] = numbers / len(cells)
    measures["with_units"] = len(units) / len(cells)
    measures["with_times"] = with_times / len(cells)
    measures["without_words"] = without_words / len(cells)
    measures["physical_units"] = any(map(is_of_quantity, set(units) - {"%"}))


@cython.cfunc
def _measure_names(measures: dict[str, float], names: list[str]) -> None:
    measures["typed_names"] = sum([is_typed(name) for name in names]) / len(names)
    measures["colon_names"] = sum([ends_in_colon(name) for name in names]) / len(names)
    measures["lower_case_names"] = sum([name[:1].islower() for name in names]) / len(names)
    measures["clause_names"] = _share_of_clauses(names)


@cython.cfunc
def _share_of_clauses(cells: list[str]) -> float:
    return len([cell for cell in cells if _CLAUSE.search(cell) or _NUMBERED.match(cell)]) / len(cells)


@cython.cfunc
def _measure_words(measures: dict[str, float], labels: list[str]) -> None:
    subjects = [subject for label in labels if len(label) <= _LONGEST_LABEL for subject in subjects_of(label)]
    for subject, name in _WORD_MEASURES.items():
        measures[name] = subjects.count(subject) / len(labels)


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
