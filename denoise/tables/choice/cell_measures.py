"""What the cells of a candidate say for or against its being data."""

import re
from collections import Counter
from itertools import chain, pairwise

from denoise.tables.choice.regularity import Grid
from denoise.tables.forms.repeated import BY_DELIMITER, BY_ELEMENTS
from denoise.tables.meaning.columns import sample
from denoise.tables.meaning.units import INSTRUMENT_UNITS, PHYSICAL_UNITS, unit_key
from denoise.tables.meaning.values import COLONS, is_typed, read_value
from denoise.tables.meaning.vocabulary import SUBJECTS, subjects_of
from denoise.tables.table import Draft

_FORMULA = re.compile(r"[{}=\\]|\w\(\W")
_CLAUSE = re.compile(r"[，。；！？!?]|[:：].|^\d+\. |, |\w{3}\.$")
_CLOCK = re.compile(r"\d:\d\d|\d{4}[-/.]\d|\d[-/.]\d{4}|, \d{4}")
_LONGEST_LABEL = 40
_ROWS_READ = 8
_COLUMNS_READ = 12
_CHARACTERS_READ = 120


def cell_measures(draft: Draft) -> dict[str, float]:
    body = draft.rows[draft.header_rows :]
    rows = [[cell[:_CHARACTERS_READ] for cell in row[:_COLUMNS_READ]] for row in sample(body, _ROWS_READ)]
    columns = [filled for column in zip(*rows, strict=True) if (filled := list(filter(None, column)))] or [[""]]
    cells = [cell for column in columns for cell in column]
    values = list(map(read_value, cells))
    names, lengths = columns[0], [sum(map(len, column)) / len(column) for column in columns]
    variety = [len(set(column)) / len(column) for column in columns]
    labels = [*draft.rows[0][:_COLUMNS_READ], *names, *(columns[-1] if values[0].type == "number" else ())]
    subjects = Counter(chain.from_iterable(subjects_of(label) for label in labels if len(label) <= _LONGEST_LABEL))
    units = {unit_key(value.unit) for value in values if value.unit}
    return {
        **{f"{subject}_words": subjects[subject] / len(labels) for subject in SUBJECTS},
        "physical_units": not (units.isdisjoint(INSTRUMENT_UNITS) and units.isdisjoint(PHYSICAL_UNITS)),
        "rows": len(body),
        "columns": len(body[0]),
        "header_rows": draft.header_rows,
        "regularity_index": draft.choice.regularity_index,
        "cut_at_elements": draft.choice.name in BY_ELEMENTS,
        "cut_at_delimiter": draft.choice.name in BY_DELIMITER,
        "cut_at_colons": "colon" in draft.choice.name,
        "filled_cells": len(cells) / (len(rows) * len(rows[0])),
        "full_rows": sum(len(set(row) - {""}) > 1 for row in rows) / len(rows),
        "numbers": sum(value.type == "number" for value in values) / len(cells),
        "with_units": sum(value.unit is not None for value in values) / len(cells),
        "with_times": sum(_CLOCK.search(cell) is not None for cell in cells) / len(cells),
        "without_words": sum(len(cell) < 4 and not any(map(str.isalnum, cell)) for cell in cells) / len(cells),
        "counted_columns": sum(2 * sum(cell[:1].isdigit() for cell in column) > len(column) for column in columns),
        "name_length": lengths[0],
        "last_length": lengths[-1],
        "longest_column": max(lengths),
        "shortest_column": min(lengths),
        "name_variety": variety[0],
        "least_variety": min(variety),
        "varied_columns": sum(len(set(column)) > 1 for column in columns),
        "typed_names": sum(map(is_typed, names)) / len(names),
        "colon_names": sum(name.endswith(COLONS) for name in names) / len(names),
        "lower_case_names": sum(name[:1].islower() for name in names) / len(names),
        "clause_names": sum(_CLAUSE.search(name) is not None for name in names) / len(names),
        "clause_values": sum(_CLAUSE.search(cell) is not None for cell in columns[-1]) / len(columns[-1]),
        "formulas": sum(_FORMULA.search("".join(row)) is not None for row in rows) / len(rows),
        "named_columns": len(set(draft.rows[draft.header_rows - 1])) / len(body[0]) if draft.header_rows else 0,
    }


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
