"""Capture times, as archives and Parquet columns spell them."""

import re
from datetime import UTC, date, datetime
from decimal import Decimal
from email.utils import parsedate_to_datetime

_COMPACT = re.compile(r"(?:19|20)\d\d[01]\d[0-3]\d(?:[0-2]\d[0-5]\d(?:[0-5]\d\d{0,3})?)?", re.ASCII)
_YEAR_FIRST = re.compile(r"(\d{4})[/.-](\d\d?)[/.-](\d\d?)(?!\d)", re.ASCII)
_NUMBER = re.compile(r"\d{1,19}(?:\.\d{0,40})?(?:[eE]\+?\d\d?)?", re.ASCII)
# A smaller number is no Unix time of a crawl: this is in 1989.
_EARLIEST_SECOND, _LATEST_SECOND = 6e8, 1e10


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
    if _NUMBER.fullmatch(text):
        return _time_of_number(Decimal(text))
    if day := _YEAR_FIRST.match(text):
        return datetime.fromisoformat(f"{day[1]}-{day[2]:0>2}-{day[3]:0>2}{text[day.end() :].removesuffix(' UTC')}")
    return parsedate_to_datetime(text)


def _time_of_number(number: Decimal) -> datetime:
    """20270102030405 or Unix time, also as the float that pandas makes of a column with a null."""
    digits = str(int(number))
    if _COMPACT.fullmatch(digits):
        return datetime.strptime(digits[:14].ljust(14, "0"), "%Y%m%d%H%M%S")
    seconds = float(number)
    while seconds >= _LATEST_SECOND:  # Milli-, micro- or nanoseconds.
        seconds /= 1000
    if seconds < _EARLIEST_SECOND:
        raise ValueError(f"{number} is no time")
    return datetime.fromtimestamp(seconds, UTC)
