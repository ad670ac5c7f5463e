"""The signs that a table holds readings: what names its amounts, their units and times, and the words round it."""

from __future__ import annotations

import re
from typing import NamedTuple

import cython

from denoise.tables.choice.regularity import Grid
from denoise.tables.meaning.columns import Column, sample
from denoise.tables.meaning.subjects import SUBJECTS, Subject, subjects_of
from denoise.tables.meaning.units import CURRENCIES, INSTRUMENT_UNITS, PHYSICAL_UNITS, is_unit, unit_key, unit_of_label
from denoise.tables.meaning.values import has_digit, read_value
from denoise.tables.table import Draft, Place

# Each lies between 0 and 1.
Signs = dict[str, float]

# A sign whose name starts with one of these can only speak against readings. All others can only speak for them.
AGAINST = ("other", "planned", "posting", "inventory", "currency", "ranges", "round")
_NOT_OF_READINGS: frozenset[Subject] = frozenset(["other", "planned", "posting", "inventory"])
_OF_INSTRUMENTS: frozenset[Subject] = frozenset(["measured", "setting"])
_LABELS_READ = 40
_CELLS_READ = 60
_LONGEST_LABEL = 80
_LONGEST_VALUE = 40
_MOST_WORDS = 6
_PATH_READ = 100
# A number that is no part of a name, a date or a time, and the word after it.
_AMOUNT = re.compile(r"(?<![A-Za-z\d:/.,#-])[-+−]?(\d[\d.,]*+)(?![:-]\d|/\d+/) ?([^\d\s(),]*)")
# Forecasts, thresholds and specifications give ranges, where an instrument gives a value.
_RANGE = re.compile(r"^[<>≤≥±]|^[-+]?[\d.,]+ ?[°℃%CF]{0,2}(?: to | ?[~～至–] ?| - | ?\.\. ?|-(?=\d+ ?[^-\d: ]))[-+]?\d")
_CLOCK_LABEL = re.compile(r"#?(?:yy|yyyy|year|mm|month|dd|dy|day|hh|hour|time|date|timestamp|时间|日期|时次)", re.I)


class _Field(NamedTuple):
    """What the name of a column or of a row says of its amounts."""

    subjects: frozenset[Subject]
    unit: str | None


class _Amount(NamedTuple):
    numeral: str
    unit: str
    # Those of its column's name, its row's name and its own words.
    subjects: frozenset[Subject]


def sensor_measures(draft: Draft, place: Place, columns: list[Column]) -> Signs | None:
    """None for a table with no amount in it, which cannot hold readings."""
    body, columns = draft.rows[draft.header_rows :], columns[:_LABELS_READ]
    rows = [row[:_LABELS_READ] for row in sample(body, max(4, _CELLS_READ // len(columns)))]
    # A header that was not recognised names its columns all the same.
    names = [column.name or (body[0][x] if len(columns) > 2 else "") for x, column in enumerate(columns)]
    side = _side(rows, columns)
    if not (amounts := _amounts(rows, columns, names, side)):
        return None
    cells = [cell for row in rows for cell in row if cell]
    signs = _of_amounts(amounts) | _of_labels([*names, *(row[max(0, side)] for row in rows)]) | _of_titles(place)
    signs["amounts"] = min(1, 3 * len(amounts) / len(cells))
    signs["ranges"] = min(1, 3 * len([cell for cell in cells if _RANGE.match(cell)]) / len(cells))
    signs["timed"] = len(body) > 2 and any(map(_is_clock, columns))
    # The rest of the page is read only for a table that has some sign of its own.
    has_sign = signs["quantities"] or signs["setting_labels"] or signs["timed"] or signs["readings_title"]
    signs |= _of_surroundings(place if has_sign else Place(""))
    in_setting = max(signs["readings_title"], signs["setting_labels"] > 0, signs["readings_elsewhere"])
    unopposed = 1 - max(signs["other_labels"], signs["planned_labels"], signs["inventory_labels"])
    is_live = max(signs["summary_labels"], signs["summary_caption"], signs["timed"])
    return signs | {
        "quantities_in_setting": signs["quantities"] * in_setting,
        "live_quantities": signs["quantities"] * is_live * unopposed,
        "exact_amounts_in_setting": signs["amounts"] * (1 - signs["round_amounts"]) * in_setting * unopposed,
        "amounts_under_measured_caption": signs["measured_caption"] * signs["amounts"] * unopposed,
    }


@cython.cfunc
def _side(rows: Grid, columns: list[Column]) -> cython.int:
    """The column whose words name the rows, or -1. In a record, even "24 hours" may be a name."""
    worded = [x for x, column in enumerate(columns[:4]) if column.type == "text"]
    if not worded:
        return 0 if len(columns) == 2 and not columns[0].name else -1
    side: int = min([(sum([row[x][:1].isdigit() for row in rows]), x) for x in worded])[1]
    return side


@cython.cfunc
def _amounts(rows: Grid, columns: list[Column], names: list[str], side: cython.int) -> list[_Amount]:
    """A list of stations or of their sensors names quantities too, but gives no amount of them."""
    fields = {x: _field(names[x]) for x, column in enumerate(columns) if x != side and not _is_clock(column)}
    amounts = []
    for row in rows:
        across = _field(row[side] if side >= 0 else "")
        for x, down in fields.items():
            cell: str = row[x]
            if len(cell) > _LONGEST_VALUE or not has_digit(cell):
                continue
            kind, unit = read_value(cell)
            if kind in ("number", "text") and (found := _AMOUNT.search(cell)):
                subjects = down.subjects | across.subjects
                if kind == "text":
                    subjects, unit = subjects | subjects_of(cell), found[2] if is_unit(found[2]) else None
                amounts.append(_Amount(found[1], unit_key(unit or columns[x].unit or across.unit or ""), subjects))
    return amounts


@cython.cfunc
def _field(label: str) -> _Field:
    """A sentence, such as the title of a forum's topic, may mention any quantity."""
    is_name = label.partition("(")[0].count(" ") < _MOST_WORDS
    label = label[:_LONGEST_LABEL] if is_name else ""
    return _Field(subjects_of(label), unit_of_label(label))


def _is_clock(column: Column) -> bool:
    return column.type in ("time", "datetime", "date") or _CLOCK_LABEL.fullmatch(column.name or "") is not None


@cython.cfunc
def _of_amounts(amounts: list[_Amount]) -> Signs:
    """The share of the amounts that have each sign."""
    signs: list[str] = []
    for numeral, unit, subjects in amounts:
        signs += subjects
        if unit in INSTRUMENT_UNITS:
            signs.append("instrument_units")
        elif unit and unit != "%":
            signs.append("physical_units" if unit in PHYSICAL_UNITS else "other_units")
        if unit in CURRENCIES:
            signs.append("currency")
        # Designers choose numbers such as 230 and 15, where an instrument gives 231.4.
        if numeral[-1] in "05" and numeral != "0" and numeral[-2:-1] not in (".", ","):
            signs.append("round_amounts")
        if subjects.isdisjoint(_NOT_OF_READINGS):
            if "measured" in subjects or unit in INSTRUMENT_UNITS:
                signs += ["readings", "quantities"]
            elif "physical" in subjects or unit in PHYSICAL_UNITS:
                signs.append("quantities")
    units = ("instrument_units", "physical_units", "other_units", "currency")
    return {
        name: signs.count(name) / len(amounts)
        for name in (*SUBJECTS, *units, "round_amounts", "readings", "quantities")
    }


@cython.cfunc
def _of_labels(labels: list[str]) -> Signs:
    distinct = {label[:_LONGEST_LABEL] for label in labels if len(label) > 0 and label.count(" ") < _MOST_WORDS}
    subjects = [subject for label in distinct for subject in subjects_of(label)]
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
    lead = frozenset().union(*map(subjects_of, place.lead))
    lines = [subjects_of(line) for line in place.elsewhere]
    enough = 1.5 + len(lines) / 8
    return {
        "readings_lead": not _OF_INSTRUMENTS.isdisjoint(lead),
        "summary_lead": "summary" in lead,
        "planned_lead": "planned" in lead,
        "readings_elsewhere": min(1, sum([not _OF_INSTRUMENTS.isdisjoint(line) for line in lines]) / enough),
        "other_elsewhere": min(1, sum(["other" in line for line in lines]) / enough),
    }
