"""The time of each row of a table, in ISO 8601, with only the parts that the table states."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, time
from itertools import takewhile

from denoise.tables.choice.regularity import Grid
from denoise.tables.meaning.columns import Column
from denoise.tables.meaning.values import FROM_FULL_WIDTH, MOMENT

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH_NAME = re.compile("|".join(_MONTHS), re.IGNORECASE)
_DIGITS = re.compile(r"\d+")
_CLOCK = re.compile(
    r"(?P<hour>\d+)(?:[:时](?P<minute>\d+)?)?(?::(?P<second>\d+))?(?:\.\d+)?分? ?(?:(?P<half>[ap])\.?m\.?)?"
    r" ?(?:(?P<utc>z|utc|gmt)|(?P<offset>[-+]\d\d):?(?P<offset_minutes>\d\d))?",
    re.IGNORECASE,
)
# The names of columns that each hold one part of a time, from the year down.
_PARTS = ("yy yyyy yr year 年", "mm mo month 月", "dd dy day 日", "hh hr hour 时", "mm mn min minute 分")
_UTC = re.compile(r"\b(?:UTC|GMT)\b(?! ?[-+−])")
_TIME_TYPES = ("datetime", "date", "time")


def row_times(body: Grid, columns: Sequence[Column]) -> tuple[list[str | None], set[int]]:
    """The time of each row, and the columns that it was read from."""
    if parts := _columns_of_parts(columns):
        return [_from_parts([row[x] for x in parts]) for row in body], set(parts)
    # A time to the right of a reading is that of the one reading, as in "High, Time, Low, Time".
    timed = [x for x, column in enumerate(columns) if column.type in _TIME_TYPES]
    kinds = [columns[x].type for x in timed]
    if kinds[:2] == ["date", "time"] and timed[1] == timed[0] + 1:
        used = timed[:2]
    elif len(timed) == 1 or all(column.type != "number" for column in columns[: timed[0] if timed else 0]):
        used = timed[:1]
    else:
        used = []
    zone = "Z" if any(_UTC.search(columns[x].name or "") for x in used) else ""
    return read_times([" ".join(row[x] for x in used) for row in body], zone), set(used)


def read_times(cells: Sequence[str], zone: str = "") -> list[str | None]:
    """Whether the day or the month comes first is settled for the whole column; if it cannot be, the time is None."""
    moments = [MOMENT.fullmatch(cell.strip().translate(FROM_FULL_WIDTH)) for cell in cells]
    dates = {moment["date"] for moment in moments if moment and moment["date"]}
    readings = [{text: _date(text, day_first) for text in dates} for day_first in (True, False)]
    most = max(sum(map(bool, reading.values())) for reading in readings)
    possible = [reading for reading in readings if sum(map(bool, reading.values())) == most]

    def stamp(moment: re.Match[str] | None) -> str | None:
        if not moment:
            return None
        clock = moment["time"] and _clock(moment["time"], zone)
        if not moment["date"]:
            return clock or None
        days = {reading[moment["date"]] for reading in possible}
        if len(days) > 1 or not (day := days.pop()) or (moment["time"] and not clock):
            return None
        return f"{day}T{clock}" if clock else day

    return list(map(stamp, moments))


def _date(text: str, day_first: bool) -> str | None:
    """A date needs a year of four digits, a month and a day."""
    numbers = _DIGITS.findall(text)
    if name := _MONTH_NAME.search(text):
        numbers.insert(1, str(_MONTHS.index(name[0].lower()) + 1))
    if len(numbers) != 3 or 4 not in (len(numbers[0]), len(numbers[2])):
        return None
    if len(numbers[0]) < 4:
        first, second, year = numbers
        # No country writes the month first with dots.
        numbers = [year, second, first] if day_first or name or "." in text else [year, first, second]
    return _from_parts(numbers)


def _clock(text: str, zone: str) -> str | None:
    if not (clock := _CLOCK.match(text)):
        return None
    hour = int(clock["hour"])
    if clock["half"]:
        hour = hour % 12 + 12 * (clock["half"].lower() == "p")
    if clock["utc"] or clock["offset"]:
        zone = "Z" if clock["utc"] else f"{clock['offset']}:{clock['offset_minutes']}"
    with suppress(ValueError):
        return time(hour, int(clock["minute"] or 0), int(clock["second"] or 0)).isoformat() + zone
    return None


def _columns_of_parts(columns: Sequence[Column]) -> list[int]:
    names = [(column.name or "").lower().lstrip("#") for column in columns]
    for start in range(len(names)):
        matches = (name in part.split() for name, part in zip(names[start : start + len(_PARTS)], _PARTS, strict=False))
        if (count := len(list(takewhile(bool, matches)))) >= 3:
            return list(range(start, start + count))
    return []


def _from_parts(parts: Sequence[str]) -> str | None:
    with suppress(ValueError, OverflowError):
        year, month, day, *clock = map(int, parts)
        if year > 999:
            stamp = date(year, month, day).isoformat()
            return f"{stamp}T{time(clock[0], sum(clock[1:])).isoformat()}" if clock else stamp
    return None
