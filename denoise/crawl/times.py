"""Capture times, as archives and Parquet columns spell them."""

import re
from datetime import UTC, date, datetime
from email.utils import parsedate_to_datetime

_COMPACT = re.compile(r"(?:19|20)\d\d[01]\d[0-3]\d(?:[0-2]\d[0-5]\d(?:[0-5]\d\d{0,3})?)?", re.ASCII)
_YEAR_FIRST = re.compile(r"(\d{4})[/.-](\d\d?)[/.-](\d\d?)(?!\d)", re.ASCII)
_NUMBER = re.compile(r"\d{9,19}(?:\.\d+)?", re.ASCII)
_LATEST_SECOND = 1e10


def read_time(value: object) -> datetime | None:
    """The time in UTC, which is assumed where no zone is given. None if the value is no plausible time."""
    try:
        time = _parse(value)
        time = time.replace(tzinfo=UTC) if time.tzinfo is None else time.astimezone(UTC)
    except (ValueError, OverflowError):
        return None
    return time if 1970 <= time.year < 2262 else None


def _parse(value: object) -> datetime:
    if isinstance(value, datetime):
        return value
    if isinstance(value, date):
        return datetime(value.year, value.month, value.day)
    text = (value.decode("ascii") if isinstance(value, bytes) else str(value)).strip()
    if _COMPACT.fullmatch(text):
        return datetime.strptime(text[:14].ljust(14, "0"), "%Y%m%d%H%M%S")
    if _NUMBER.fullmatch(text):
        seconds = float(text)
        while seconds >= _LATEST_SECOND:  # Milli-, micro- or nanoseconds.
            seconds /= 1000
        return datetime.fromtimestamp(seconds, UTC)
    if day := _YEAR_FIRST.match(text):
        return datetime.fromisoformat(f"{day[1]}-{day[2]:0>2}-{day[3]:0>2}{text[day.end() :].removesuffix(' UTC')}")
    return parsedate_to_datetime(text)
