"""The time of each row of a table, in ISO 8601, with only the parts that the table states."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, time
from itertools import takewhile

from denoise.metadata.dates import Locale, parse_date
from denoise.tables.choice.regularity import Grid
from denoise.tables.meaning.columns import Column
from denoise.tables.meaning.values import FROM_FULL_WIDTH, MOMENT

_IN_EITHER_ORDER = re.compile(r"\b(\d\d?)[-/](\d\d?)[-/]\d{4}")
_FULL_YEAR = re.compile(r"\d{4}")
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
    texts = [cell.strip().translate(FROM_FULL_WIDTH) for cell in cells]
    locale = _locale_of(texts)
    return [_stamp(text, locale, zone) for text in texts]


def _locale_of(column: list[str]) -> Locale:
    """One that orders dates as this column does: 13/04/2024 shows that its days lead."""
    dates = _IN_EITHER_ORDER.findall(" ".join(column))
    day_leads = any(int(first) > 12 for first, _ in dates)
    month_leads = any(int(second) > 12 for _, second in dates)
    return Locale("en", None if day_leads == month_leads else "gb" if day_leads else "us")


def _stamp(text: str, locale: Locale, zone: str) -> str | None:
    """A date needs a year of four digits, a month and a day."""
    if not (moment := MOMENT.fullmatch(text)):
        return None
    parts = []
    if written := moment["date"]:
        day = parse_date(written, locale) if _FULL_YEAR.search(written) else None
        parts.append(day.isoformat() if day else "")
    if moment["time"]:
        parts.append(_clock(moment["time"], zone) or "")
    return "T".join(parts) if parts and all(parts) else None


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
