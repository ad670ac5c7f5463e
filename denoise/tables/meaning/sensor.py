"""The signs that a table holds readings: what names its amounts, their units and times, and the words round it."""

from __future__ import annotations

import re
from typing import NamedTuple

import cython

from denoise.tables.choice.regularity import Grid
from denoise.tables.meaning.columns import Column, sample
from denoise.tables.meaning.subjects import SUBJECTS, Subject, subjects_of
from denoise.tables.meaning.units import INSTRUMENT_UNITS, PHYSICAL_UNITS, is_unit, unit_key, unit_of_label
from denoise.tables.meaning.values import has_digit, read_value
from denoise.tables.table import Draft, Place

# Each lies between 0 and 1.
Signs = dict[str, float]

# A sign whose name starts with one of these can only speak against readings. All others can only speak for them.
AGAINST = ("other", "planned", "posting", "inventory", "ranges", "round")
_NOT_OF_READINGS: frozenset[Subject] = frozenset(["other", "planned", "posting", "inventory"])
_OF_INSTRUMENTS: frozenset[Subject] = frozenset(["measured", "setting"])
_OF_VALUES: frozenset[Subject] = frozenset(["measured", "physical", "summary"])
_OF_AMOUNTS = (
    *("readings", "quantities", "summary", "other", "planned", "posting", "inventory"),
    *("instrument_units", "physical_units", "other_units", "round_amounts"),
)
_LABELS_READ = 40
_CELLS_READ = 60
_LONGEST_LABEL = 80
_LONGEST_VALUE = 40
_MOST_WORDS = 6
_PATH_READ = 100
# A number that is no part of a name, a date or a time, and the word after it.
_AMOUNT = re.compile(r"(?<![A-Za-z\d:/.,#-])[-+−]?(?!0\d)(\d[\d.,]*+)(?![:-]\d|/\d+/| ?[ap]m\b) ?([^\d\s(),]*)")
# Forecasts, thresholds and specifications give ranges, where an instrument gives a value.
_RANGE = re.compile(r"^[<>≤≥±]|\d ?[°℃%CF]{0,2}(?: to | bis | ?[~～至–] ?| - | ?\.\. ?|-(?=\d+ ?[^-\d: ]))[-+]?\d")
_CLOCK_LABEL = re.compile(r"#?(?:yy|yyyy|year|mm|month|dd|dy|day|hh|hour|time|date|timestamp|时间|日期|时次)", re.I)


class _Amount(NamedTuple):
    numeral: str
    unit: str
    # Those of its column's name, its row's name and its own words.
    subjects: frozenset[Subject]


def sensor_measures(draft: Draft, place: Place, columns: list[Column]) -> Signs | None:
    """None for a table that has no amounts, or no sign of its own that they are readings."""
    body, columns = draft.rows[draft.header_rows :], columns[:_LABELS_READ]
    rows = [row[:_LABELS_READ] for row in sample(body, max(4, _CELLS_READ // len(columns)))]
    # A header that was not recognised names its columns all the same.
    names = [column.name or (body[0][x] if len(columns) > 2 else "") for x, column in enumerate(columns)]
    side = _side(rows, columns)
    if not (amounts := _amounts(rows, columns, names, side)):
        return None
    signs = _of_amounts(amounts, len(rows)) | _of_titles(place)
    signs["timed"] = len(body) > 2 and any(map(_is_clock, columns))
    names_setting = any("setting" in _subjects_of_name(name) for name in names)
    if not (signs["quantities"] or signs["timed"] or signs["readings_title"] or names_setting):
        return None
    signs |= _of_labels([*names, *(cell for row in rows for cell in row[: max(0, side) + 1])]) | _of_surroundings(place)
    cells = [cell[:_LONGEST_VALUE] for row in rows for cell in row if cell]
    signs["amounts"] = min(1, 3 * len(amounts) / len(cells))
    signs["ranges"] = min(1, 3 * len([cell for cell in cells if _RANGE.search(cell)]) / len(cells))
    in_setting = max(signs["readings_title"], signs["setting_labels"] > 0, signs["readings_elsewhere"])
    unopposed = 1 - max(signs["other_labels"], signs["planned_labels"], signs["inventory_labels"])
    is_live = max(signs["summary_labels"], signs["summary_caption"], signs["timed"])
    return signs | {
        "some_readings": min(1, 4 * signs["readings"]),
        "quantities_in_setting": min(1, 2 * signs["quantities"]) * in_setting,
        "live_quantities": signs["quantities"] * is_live * unopposed,
        "exact_amounts_in_setting": signs["amounts"] * (1 - signs["round_amounts"]) * in_setting * unopposed,
    }


@cython.cfunc
def _side(rows: Grid, columns: list[Column]) -> cython.int:
    """The column whose words name the rows, or -1. In a record, even "24 hours" may be a name."""
    worded = [x for x, column in enumerate(columns[:4]) if column.type == "text" and not is_unit(rows[0][x])]
    if not worded:
        return 0 if len(columns) == 2 and not columns[0].name else -1
    side: int = min([(2 * sum([row[x][:1].isdigit() for row in rows]) > len(rows), x) for x in worded])[1]
    return side


@cython.cfunc
def _amounts(rows: Grid, columns: list[Column], names: list[str], side: cython.int) -> list[_Amount]:
    """A list of stations or of their sensors names quantities too, but gives no amount of them."""
    down = {x: _subjects_of_name(names[x]) for x, column in enumerate(columns) if x != side and not _is_clock(column)}
    if len(columns) > 2:
        # Bare numbers before the names of the rows count or identify them.
        down = {x: own for x, own in down.items() if x > side or columns[x].unit or own & _OF_VALUES}
    amounts = []
    for row in rows:
        name = row[side][:_LONGEST_LABEL] if side >= 0 else ""
        for x, of_column in down.items():
            cell: str = row[x]
            if len(cell) > _LONGEST_VALUE or not has_digit(cell):
                continue
            kind, unit = read_value(cell)
            if kind in ("number", "text") and (found := _AMOUNT.search(cell)):
                subjects = of_column | _subjects_of_name(name)
                if kind == "text":
                    subjects, unit = subjects | subjects_of(cell), found[2] if is_unit(found[2]) else None
                    if _RANGE.search(cell):
                        subjects |= {"planned"}
                unit = unit or columns[x].unit or unit_of_label(name)
                amounts.append(_Amount(found[1], unit_key(unit or ""), subjects))
    return amounts


@cython.cfunc
def _subjects_of_name(name: str) -> frozenset[Subject]:
    """A sentence, such as the title of a forum's topic, may mention any quantity."""
    return subjects_of(name[:_LONGEST_LABEL] if name.partition("(")[0].count(" ") < _MOST_WORDS else "")


def _is_clock(column: Column) -> bool:
    return column.type in ("time", "datetime", "date") or _CLOCK_LABEL.fullmatch(column.name or "") is not None


@cython.cfunc
def _of_amounts(amounts: list[_Amount], rows: cython.int) -> Signs:
    """The share of the amounts that have each sign."""
    signs: list[str] = []
    for numeral, unit, subjects in amounts:
        signs += subjects
        if unit in INSTRUMENT_UNITS:
            signs.append("instrument_units")
        elif unit and unit != "%":
            signs.append("physical_units" if unit in PHYSICAL_UNITS else "other_units")
        # Designers choose numbers such as 230 and 15, where an instrument gives 231.4.
        if numeral[-1] in "05" and numeral != "0" and numeral[-2:-1] not in (".", ","):
            signs.append("round_amounts")
        if _NOT_OF_READINGS.isdisjoint(subjects):
            if "measured" in subjects or unit in INSTRUMENT_UNITS:
                signs += ["readings", "quantities"]
            elif "physical" in subjects or unit in PHYSICAL_UNITS:
                signs.append("quantities")
    # A stray number among many rows says little.
    return {name: signs.count(name) / max(len(amounts), 0.6 * rows) for name in _OF_AMOUNTS}


@cython.cfunc
def _of_labels(labels: list[str]) -> Signs:
    distinct = set(labels) - {""}
    subjects = [subject for label in distinct for subject in _subjects_of_name(label)]
    # One label of forty means less than one of two.
    enough = min(5, 1.5 + len(distinct) / 8)
    return {subject + "_labels": min(1, subjects.count(subject) / enough) for subject in SUBJECTS}


@cython.cfunc
def _of_titles(place: Place) -> Signs:
    caption = subjects_of(place.caption or "")
    context = subjects_of(place.context) | subjects_of(place.path[-_PATH_READ:])
    return {
        **{subject + "_caption": subject in caption for subject in SUBJECTS if subject != "posting"},
        **{subject + "_context": subject in context for subject in ("measured", "setting", "other", "planned")},
        "readings_title": not _OF_INSTRUMENTS.isdisjoint(caption | context),
    }


@cython.cfunc
def _of_surroundings(place: Place) -> Signs:
    """A page of a weather service speaks of weather all over, and one of a shop of prices."""
    lead = [subjects_of(line) for line in place.lead]
    lines = [subjects_of(line) for line in place.elsewhere]
    of_readings = len([line for line in lines if not _OF_INSTRUMENTS.isdisjoint(line)])
    of_others = len([line for line in lines if "other" in line])
    enough = 1.5 + len(lines) / 8
    return {
        "readings_lead": not all(map(_OF_INSTRUMENTS.isdisjoint, lead)),
        "planned_lead": bool(lead) and "planned" in lead[-1],
        "readings_elsewhere": min(1, of_readings / enough),
        "other_elsewhere": min(1, max(0, of_others - of_readings) / enough),
    }
