"""The signs that a table holds readings: its units, times and numbers, and the words in it and round it."""

from __future__ import annotations

import re
from itertools import pairwise

import cython

from denoise.tables.choice.regularity import Grid
from denoise.tables.meaning.columns import Column, sample
from denoise.tables.meaning.subjects import SUBJECTS, Subject, subjects_of
from denoise.tables.meaning.units import CURRENCIES, INSTRUMENT_UNITS, PHYSICAL_UNITS, unit_key, unit_of_label, word_set
from denoise.tables.meaning.values import Value
from denoise.tables.table import Draft, Place

# Each lies between 0 and 1.
Signs = dict[str, float]

# The signs that can only speak against readings. All others can only speak for them.
AGAINST = word_set(
    """other_labels planned_labels posting_labels inventory_labels other_numbers inventory_numbers numbered_only
    currency other_units ranges round_numbers other_caption planned_caption inventory_caption other_context
    planned_context planned_path planned_lead other_elsewhere"""
)
_OF_INSTRUMENTS: frozenset[Subject] = frozenset(["measured", "setting"])
# Specifications give powers and speeds too, so these count only in the setting of instruments.
_OF_READINGS: frozenset[Subject] = frozenset(["measured", "physical", "summary"])
_LABELS_READ = 40
_LONGEST_LABEL = 80
_MOST_WORDS = 6
_SERIES_READ = 24
_PATH_READ = 100
# Forecasts, thresholds and specifications give ranges, where an instrument gives a value.
_RANGE = re.compile(r"^[<>≤≥±]|^[-+]?[\d.,]+ ?[°℃%CF]{0,2}(?: to | ?[~～至–] ?| - | ?\.\. ?|-(?=\d+ ?[^-\d: ]))[-+]?\d")
# Designers choose numbers such as 230 and 15, where an instrument gives 231.4.
_NUMBER = re.compile(r"[-+−]?(\d[\d.,]*)(?![-\d.,:/])")
_CLOCK = re.compile(r"\d:\d\d(?!.*\d:\d\d ?[ap]m)|\d时")
_CLOCK_LABELS = word_set("yy yyyy mm dd hh dy day hour time date timestamp month 时间 日期 时次")


def may_be_readings(draft: Draft) -> bool:
    """Whether any cell starts with a number. Most tables of manuals have none, and need not be measured."""
    return any(_opens_with_number(cell) for row in sample(draft.rows[draft.header_rows :]) for cell in row)


def sensor_measures(draft: Draft, place: Place, columns: list[Column], values: list[list[Value]]) -> Signs:
    """`values` is a sample of the body's, by column."""
    body = draft.rows[draft.header_rows :]
    cells = [cell[:_LONGEST_LABEL] for row in sample(body, 8) for cell in row[:_LABELS_READ] if cell] or [""]
    labels = _labels(body, columns)
    signs = _of_labels(labels) | _of_units(labels, cells, columns, values) | _of_named_numbers(body, columns)
    signs |= _of_numbers(body, cells, columns) | _of_titles(place)
    quantities = max(signs["measured_labels"], signs["physical_labels"], signs["instrument_units"])
    # The rest of the page is read only for a table that has some sign of its own.
    has_sign = quantities or signs["physical_units"] or signs["setting_labels"] or signs["timed"]
    signs |= _of_surroundings(place if has_sign or signs["readings_title"] else Place(""))
    in_setting = max(signs["readings_title"], signs["setting_labels"] > 0, signs["readings_elsewhere"])
    against = max(signs["other_labels"], signs["planned_labels"], signs["planned_caption"], signs["inventory_labels"])
    is_live = max(signs["summary_labels"], signs["summary_caption"], signs["time_of_day"], signs["timed"])
    return signs | {
        "mostly_measured": signs["measured_labels"] * (1 - against),
        "quantities_in_setting": quantities * in_setting,
        "units_in_setting": signs["physical_units"] * in_setting,
        "summaries_of_quantities": max(quantities, signs["physical_units"]) * signs["summary_labels"],
        "timed_quantities": max(quantities, signs["physical_units"]) * is_live * (1 - against),
        "readings_in_setting": signs["reading_numbers"] * in_setting,
        "series_in_setting": max(signs["timed"], signs["drifts"]) * in_setting * (1 - against),
        "exact_numbers_in_setting": signs["numbers"] * (1 - signs["round_numbers"]) * in_setting * (1 - against),
        "numbers_under_measured_caption": signs["measured_caption"] * signs["numbers"],
    }


@cython.cfunc
def _opens_with_number(cell: str) -> cython.bint:
    return len(cell) > 0 and (cell[0].isdecimal() or (len(cell) > 1 and cell[0] in "-+−." and cell[1].isdecimal()))


def _labels(body: Grid, columns: list[Column]) -> list[str]:
    """The columns' names, and the words down the side, where records and logs name their quantities."""
    names = [column.name for column in columns[:_LABELS_READ] if column.name]
    worded = [x for x, column in enumerate(columns[:4]) if column.type == "text"][:1] or [0]
    side = [row[worded[0]] for row in body[:_LABELS_READ]]
    labels = [*names, *side, *(body[0][:_LABELS_READ] if not names and len(columns) > 2 else ())]
    return [label[:_LONGEST_LABEL] for label in dict.fromkeys(labels) if _is_name(label)]


@cython.cfunc
def _is_name(label: str) -> cython.bint:
    """A sentence, such as the title of a forum's topic, may mention any quantity."""
    return any(map(str.isalpha, label)) and label.partition("(")[0].count(" ") < _MOST_WORDS


def _of_labels(labels: list[str]) -> Signs:
    subjects = [subject for label in labels for subject in subjects_of(label)]
    # One label of forty means less than one of two.
    enough = min(5, 1.5 + len(labels) / 8)
    return {subject + "_labels": min(1, subjects.count(subject) / enough) for subject in SUBJECTS}


def _of_named_numbers(body: Grid, columns: list[Column]) -> Signs:
    """What the names of numbers say. A list of stations or of their sensors names quantities too, but gives none."""
    if len(columns) == 2 and not columns[0].name:
        # A value may carry its own name, as in "12 spaces free".
        names = [
            " ".join(row) for row in body[:_LABELS_READ] if _opens_with_number(row[0]) or _opens_with_number(row[1])
        ]
    else:
        names = [column.name for column in columns[:_LABELS_READ] if column.name and column.type == "number"]
    subjects = [subjects_of(name[:_LONGEST_LABEL]) for name in names]
    count = len(subjects) or 1
    has_numbers = True in [_opens_with_number(cell) for row in sample(body, 8) for cell in row[1:]]
    return {
        "measured_numbers": sum(["measured" in own for own in subjects]) / count,
        "reading_numbers": sum([not own.isdisjoint(_OF_READINGS) for own in subjects]) / count,
        "other_numbers": sum(["other" in own for own in subjects]) / count,
        "inventory_numbers": sum(["inventory" in own for own in subjects]) / count,
        "numbered_only": len(columns) > 2 and not has_numbers,
    }


def _of_units(labels: list[str], cells: list[str], columns: list[Column], values: list[list[Value]]) -> Signs:
    written = {value.unit for column in values for value in column}
    of_columns = {unit_key(column.unit) for column in columns if column.unit}
    units = of_columns | {unit_key(unit) for unit in {*written, *map(unit_of_label, labels)} if unit}
    # A log may have a column of units.
    units |= INSTRUMENT_UNITS.intersection([unit_key(cell) for cell in set(cells) if 1 < len(cell) < 7])
    instrument, physical = len(units & INSTRUMENT_UNITS), len(units & PHYSICAL_UNITS)
    return {
        "instrument_units": min(1, instrument / min(2, len(units) or 1)),
        "physical_units": (instrument + physical) / (len(units) or 1),
        "instrument_column": not of_columns.isdisjoint(INSTRUMENT_UNITS),
        "currency": not units.isdisjoint(CURRENCIES),
        "other_units": min(1, (len(units - {"%"}) - instrument - physical) / 2),
    }


def _of_numbers(body: Grid, cells: list[str], columns: list[Column]) -> Signs:
    numeric = [cell for cell in cells if _opens_with_number(cell)]
    numerals = [number[1] for cell in numeric if (number := _NUMBER.match(cell))]
    chosen = [each for each in numerals if each[-1] in "05" and each != "0" and each[-2:-1] not in (".", ",")]
    is_series = len(body) > 2
    return {
        "numbers": min(1, 3 * len(numeric) / len(cells)),
        "round_numbers": len(chosen) / (len(numerals) + 1),
        "ranges": min(1, 3 * len([cell for cell in cells if _RANGE.match(cell)]) / len(cells)),
        "timed": is_series and any(map(_is_clock, columns)),
        "logged": is_series and "datetime" in [column.type for column in columns],
        "time_of_day": any(map(_CLOCK.search, numeric)),
        "drifts": any(_drifts(body, x) for x, column in enumerate(columns[:_LABELS_READ]) if column.type == "number"),
    }


def _is_clock(column: Column) -> bool:
    return column.type in ("time", "datetime", "date") or (column.name or "").lower().lstrip("#") in _CLOCK_LABELS


def _drifts(body: Grid, x: int) -> bool:
    """Whether a column rises and falls in steps that are small beside its range, as a sampled signal does."""
    cells = [row[x] for row in body[:_SERIES_READ] if row[x][-1:].isdigit()] if len(body) > 7 else []
    try:
        series = [float(cell.partition(" ")[0].replace(",", ".")) for cell in cells]
    except ValueError:
        return False
    steps = [after - before for before, after in pairwise(series)]
    if len(steps) < 7 or not min(steps) < 0 < max(steps):
        return False
    return sum(map(abs, steps)) / len(steps) < 0.2 * (max(series) - min(series))


def _of_titles(place: Place) -> Signs:
    caption, path = subjects_of(place.caption or ""), subjects_of(place.path[-_PATH_READ:])
    context = subjects_of(place.context)
    return {
        **{subject + "_caption": subject in caption for subject in SUBJECTS if subject != "posting"},
        "measured_context": "measured" in context or "measured" in path,
        "setting_context": "setting" in context or "setting" in path,
        "other_context": "other" in context or "other" in path,
        "planned_context": "planned" in context,
        "planned_path": "planned" in path,
        "readings_title": not _OF_INSTRUMENTS.isdisjoint(caption | context | path),
    }


def _of_surroundings(place: Place) -> Signs:
    """A page of a weather service speaks of weather all over, and one of a shop of prices."""
    lead = frozenset().union(*map(subjects_of, place.lead))
    lines = [subjects_of(line) for line in place.elsewhere]
    enough = 1.5 + len(lines) / 8
    return {
        "readings_lead": not _OF_INSTRUMENTS.isdisjoint(lead),
        "summary_lead": "summary" in lead,
        "planned_lead": "planned" in lead,
        "readings_elsewhere": min(1, sum([not _OF_INSTRUMENTS.isdisjoint(line) for line in lines]) / enough),
        "measured_elsewhere": min(1, sum(["measured" in line for line in lines]) / enough),
        "other_elsewhere": min(1, sum(["other" in line for line in lines]) / enough),
    }
