"""The signs that a table holds readings: its units, times and numbers, and the words in it and round it."""

import re
from collections import Counter
from itertools import chain, pairwise
from statistics import fmean

from denoise.tables.choice.regularity import Grid
from denoise.tables.meaning.columns import Column, sample
from denoise.tables.meaning.subjects import SUBJECTS, subjects_of
from denoise.tables.meaning.units import CURRENCIES, INSTRUMENT_UNITS, PHYSICAL_UNITS, unit_key, unit_of_label, word_set
from denoise.tables.meaning.values import Value
from denoise.tables.table import Draft, Place

# The signs that can only speak against readings. All others can only speak for them.
AGAINST = word_set(
    """other_labels planned_labels posting_labels other_caption planned_caption other_context planned_path currency
    other_units ranges other_numbers numbered_only"""
)
# Specifications give powers and speeds too, so "reading" counts only in the setting of instruments.
_OF_NUMBERS = {
    "measured": {"measured"},
    "reading": {"measured", "physical", "summary"},
    "other": {"other"},
}
_LABELS_READ = 40
_LONGEST_LABEL = 80
_MOST_WORDS = 6
_SERIES_READ = 24
_PATH_READ = 100
# Forecasts, thresholds and specifications give ranges, where an instrument gives a value.
_RANGE = re.compile(r"\d ?[°℃%CF]{0,2}(?: to | ?[~～至–] ?| - | ?\.\. ?)[-+]?\d|^[<>≤≥±]")
_OPENS_WITH_NUMBER = re.compile(r"[-+−.]?\d")
_CLOCK = re.compile(r"\d:\d\d(?!.*\d:\d\d ?[ap]m)|\d时")
_CLOCK_LABELS = word_set("yy yyyy mm dd hh dy day hour time date timestamp month 时间 日期 时次")


def may_be_readings(draft: Draft) -> bool:
    """Whether any cell starts with a number. Most tables of manuals have none, and need not be measured."""
    return any(map(_OPENS_WITH_NUMBER.match, chain.from_iterable(sample(draft.rows[draft.header_rows :]))))


def sensor_measures(draft: Draft, place: Place, columns: list[Column], values: list[list[Value]]) -> dict[str, float]:
    """Each sign lies between 0 and 1. `values` is a sample of the body's, by column."""
    body = draft.rows[draft.header_rows :]
    cells = [cell[:_LONGEST_LABEL] for row in sample(body, 8) for cell in row[:_LABELS_READ] if cell] or [""]
    labels = _labels(body, columns)
    caption, context, path = map(subjects_of, (place.caption or "", place.context, place.path[-_PATH_READ:]))
    is_series = len(body) > 2
    signs = _of_labels(labels) | _of_units(labels, columns, values) | _of_named_numbers(body, columns)
    around = caption | context | path
    quantities = max(signs["measured_labels"], signs["physical_labels"], signs["instrument_units"])
    in_setting = "setting" in around or "measured" in around or signs["setting_labels"] > 0
    reading_numbers = signs.pop("reading_numbers")
    return {
        **signs,
        "mostly_measured": signs["measured_labels"] == 1 and not signs["other_labels"] + signs["planned_labels"],
        "quantities_in_setting": quantities * in_setting,
        "units_in_setting": signs["physical_units"] * in_setting,
        "summaries_of_quantities": max(quantities, signs["physical_units"]) * signs["summary_labels"],
        "readings_in_setting": reading_numbers * in_setting,
        "measured_caption": "measured" in caption,
        "numbers_under_measured_caption": "measured" in caption and any(c.type == "number" for c in columns),
        "setting_caption": "setting" in caption,
        "other_caption": "other" in caption,
        "planned_caption": "planned" in caption,
        "measured_context": "measured" in context | path,
        "setting_context": "setting" in context | path,
        "other_context": "other" in context | path,
        "planned_path": "planned" in path,
        "numbers": min(1, 3 * sum(map(bool, map(_OPENS_WITH_NUMBER.match, cells))) / len(cells)),
        "ranges": min(1, 3 * sum(_RANGE.search(cell) is not None for cell in cells) / len(cells)),
        "timed": is_series and any(map(_is_clock, columns)),
        "time_of_day": any(map(_CLOCK.search, cells)),
        "drifts": any(_drifts(body, x) for x, column in enumerate(columns[:_LABELS_READ]) if column.type == "number"),
    }


def _labels(body: Grid, columns: list[Column]) -> list[str]:
    """The columns' names, and the words down the side, where records and logs name their quantities."""
    names = [column.name for column in columns[:_LABELS_READ] if column.name]
    worded = [x for x, column in enumerate(columns[:4]) if column.type == "text"][:1] or [0]
    side = [row[worded[0]] for row in body[:_LABELS_READ]]
    labels = [*names, *side, *(body[0][:_LABELS_READ] if not names and len(columns) > 2 else ())]
    return [label[:_LONGEST_LABEL] for label in dict.fromkeys(labels) if _is_name(label)]


def _is_name(label: str) -> bool:
    """A sentence, such as the title of a forum's topic, may mention any quantity."""
    return any(map(str.isalpha, label)) and label.partition("(")[0].count(" ") < _MOST_WORDS


def _of_labels(labels: list[str]) -> dict[str, float]:
    counts = Counter(chain.from_iterable(map(subjects_of, labels)))
    # One label of forty means less than one of two.
    enough = min(5, 1.5 + len(labels) / 8)
    return {f"{subject}_labels": min(1, counts[subject] / enough) for subject in SUBJECTS}


def _of_named_numbers(body: Grid, columns: list[Column]) -> dict[str, float]:
    """What the names of numbers say. A list of stations or of their sensors names quantities too, but gives none."""
    if len(columns) == 2 and not columns[0].name:
        pairs = (sorted(row, key=lambda cell: bool(_OPENS_WITH_NUMBER.match(cell))) for row in body[:_LABELS_READ])
        names = [name for name, value in pairs if _OPENS_WITH_NUMBER.match(value)]
    else:
        names = [column.name for column in columns[:_LABELS_READ] if column.name and column.type == "number"]
    subjects = [subjects_of(name[:_LONGEST_LABEL]) for name in names] or [frozenset()]
    shares = {f"{name}_numbers": fmean(bool(own & kinds) for own in subjects) for name, kinds in _OF_NUMBERS.items()}
    is_wordy = len(columns) > 2 and not any(
        _OPENS_WITH_NUMBER.match(cell) for row in sample(body, 8) for cell in row[1:]
    )
    return shares | {"numbered_only": is_wordy}


def _of_units(labels: list[str], columns: list[Column], values: list[list[Value]]) -> dict[str, float]:
    written = {value.unit for column in values for value in column}
    units = {unit_key(unit) for unit in {*written, *(c.unit for c in columns), *map(unit_of_label, labels)} if unit}
    instrument, physical = len(units & INSTRUMENT_UNITS), len(units & PHYSICAL_UNITS)
    of_columns = {unit_key(column.unit) for column in columns if column.unit}
    return {
        "instrument_units": min(1, instrument / min(2, len(units) or 1)),
        "physical_units": (instrument + physical) / (len(units) or 1),
        "instrument_column": not of_columns.isdisjoint(INSTRUMENT_UNITS),
        "currency": not units.isdisjoint(CURRENCIES),
        "other_units": min(1, (len(units - {"%"}) - instrument - physical) / 2),
    }


def _is_clock(column: Column) -> bool:
    return column.type in ("time", "datetime", "date") or (column.name or "").lower().lstrip("#") in _CLOCK_LABELS


def _drifts(body: Grid, x: int) -> bool:
    """Whether a column rises and falls in steps that are small beside its range, as a sampled signal does."""
    try:
        series = [
            float(row[x].partition(" ")[0].replace(",", ".")) for row in body[:_SERIES_READ] if row[x][-1:].isdigit()
        ]
    except ValueError:
        return False
    steps = [after - before for before, after in pairwise(series)]
    if len(steps) < 7 or not min(steps) < 0 < max(steps):
        return False
    return sum(map(abs, steps)) / len(steps) < 0.2 * (max(series) - min(series))
