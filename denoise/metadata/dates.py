"""Calendar dates as pages spell them. A spelling that could mean two days gives none."""

import re
from collections.abc import Iterator
from datetime import UTC, date, datetime
from typing import NamedTuple

from denoise.metadata.calendars import in_gregorian
from denoise.metadata.months import month_of

# No web page is older. Readings in a table may be.
FIRST_YEAR = 1990
_YEAR_LEADS = frozenset({"zh", "ja", "ko"})
# Languages whose writers may put the month first in 03/04/2024, and the countries where those of English do not.
_MONTH_MAY_LEAD = _YEAR_LEADS | {None, "en", "tl"}
_DAY_LEADS_IN = frozenset({"gb", "uk", "ie", "au", "nz", "in", "za", "sg", "de", "at", "ch", "fr", "it", "es", "eu"})

# Every date has one of these: a full year, three numbers, or a short year after a month's name.
_CORE = re.compile(
    r"\d(?<!\d\d)(?:(?P<year>(?<=1)[7-9]\d\d|(?<=2)0\d\d)(?:(?!\d)|(?=\d\d?:\d\d))"
    r"|(?<![\w./:-]\d)(?P<numbers>\d?([-./])\d\d?\3\d\d)(?:(?![\w/:-]|[.,]\d)|(?=\d\d:\d\d))"
    r"|(?P<worded>\d?\.?[ -][^\W\d]{3,12}\.?(?: ['’]\d\d\b|-\d\d\b| \d\d(?=,? \(?\d\d?:\d\d))))"
)
_AFTER_YEAR = re.compile(r"( ?[-/.年년] ?)(\d\d?)( ?[-/.月월] ?)(\d\d?)(?:(?!\d)|(?=\d\d:))")
_WORDS_AFTER_YEAR = re.compile(r"[,.]?[ -]([^\W\d]{3,12})\.?[ -](\d\d?)\b(?![,.:]? ?\d)")
_NUMBERS_BEFORE = re.compile(r"(?<![\d.])(\d\d?) ?([-/.]) ?(\d\d?) ?\2 ?$")
_YEAR_LAST = re.compile(r"(?<![\w/-])(\d\d?)([/-])(\d\d?)(?:/\d\d|\2(?:19|20)\d\d)(?![\w/-])")
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_WEEKDAY_BEFORE = re.compile(rf"\b({'|'.join(_WEEKDAYS)})(?:[a-z]{{0,3}}day)?,? $")
_DAY_MONTH_BEFORE = re.compile(
    r"(?<![\d:])(\d\d?)(?:st|nd|rd|th|er|º|\.)?(?: de | of |[\s/-])?([^\W\d]{3,12})[.,]{0,2}(?: del?)?[\s/-]?$"
)
_MONTH_DAY_BEFORE = re.compile(
    r"([^\W\d]{3,12})[.,]?[\s/-]?(\d\d?)(?:st|nd|rd|th)?(?: \d\d:\d\d:\d\d(?: \w{3,4})?)?[\s,./-]{1,3}$"
)
_MACHINE_DATE = re.compile(r"(1[7-9]\d\d|20\d\d)(?:-(\d\d)-(\d\d)(?!\d)|(\d\d)(\d\d)(?:\d{4}|\d{6}|[Tt].+)?$)")
_UNIX_TIME = re.compile(r"1(?!99\d[01])\d{9}(?:\d{3})?")


class Locale(NamedTuple):
    """What settles the order of a date's numbers."""

    language: str | None = None
    country: str | None = None


class Mention(NamedTuple):
    day: date
    start: int
    end: int


def find_dates(text: str, locale: Locale, first_year: int = FIRST_YEAR) -> Iterator[Mention]:
    """Each full date in a short text that has been through `in_gregorian`. Its parts may be on separate lines."""
    for core in _CORE.finditer(text):
        start, end = core.span()
        if core["numbers"]:
            day = _date_of_short_numbers(core[0], locale)
        elif core["worded"]:
            day, _ = _date_before(core[0][:-2].rstrip("'’").lower(), _full_year(core[0][-2:]), locale)
        else:
            day, start, end = _date_round_year(text, start, end, locale)
        if day and day.year >= first_year:
            yield Mention(day, start, end)


def parse_date(value: str, locale: Locale) -> date | None:
    """The date of a value or a cell, from the year 1700 on, in the time zone that it is written in."""
    if machine := _MACHINE_DATE.match(value):
        return make_date(*filter(None, machine.groups()))
    mentions = find_dates(in_gregorian(value, locale.language), locale, first_year=1)
    return next((mention.day for mention in mentions), None)


def parse_stamp(value: str, locale: Locale) -> date | None:
    """As `parse_date`, for a value in markup, which may also count seconds or milliseconds since 1970."""
    if _UNIX_TIME.fullmatch(value):
        return datetime.fromtimestamp(int(value[:10]), UTC).date()
    return parse_date(value, locale)


def country_by_order(text: str) -> str | None:
    """A country that orders numbers as this text does: one 25/03/2024 shows how to read its 03/04/2024."""
    pairs = [(int(first), int(second)) for first, _, second in _YEAR_LAST.findall(text)]
    countries = {
        "gb" if first > second else "us"
        for first, second in pairs
        if min(first, second) <= 12 < max(first, second) <= 31
    }
    return countries.pop() if len(countries) == 1 else None


def has_year_last(text: str) -> bool:
    return ("/" in text or "-" in text) and bool(_YEAR_LAST.search(text))


def make_date(year: str | int, month: str | int, day: str | int) -> date | None:
    try:
        return date(int(year), int(month), int(day))
    except ValueError:
        return None


def _date_round_year(text: str, start: int, end: int, locale: Locale) -> tuple[date | None, int, int]:
    """The date to which the year at this place belongs, and its own place."""
    year, after = text[start:end], _AFTER_YEAR.match(text, end)
    # In "25.03.2024 - 10.30" a time follows the year, and no month.
    if not after or (after[1] != after[3] and after[1].isascii()):
        day, size = _date_before(text[max(start - 32, 0) : start].lower(), int(year), locale)
        if day or size:
            return day, start - size, end
    if after:
        return make_date(year, after[2], after[4]), start, after.end()
    if words := _WORDS_AFTER_YEAR.match(text, end):
        return make_date(year, month_of(words[1], locale.language), words[2]), start, words.end()
    return None, start, end


def _date_before(text: str, year: int, locale: Locale) -> tuple[date | None, int]:
    """The day and month that end `text`, and their length."""
    if numbers := _NUMBERS_BEFORE.search(text, max(len(text) - 10, 0)):
        first, separator, second = numbers.groups()
        day = _date_of_numbers(first, separator, second, year, locale)
        if weekday := _WEEKDAY_BEFORE.search(text, 0, numbers.start()):
            # "Thu, 01/12/2012" can only be read in one way.
            readings = (day, make_date(year, first, second), make_date(year, second, first))
            day = next((one for one in readings if one and _WEEKDAYS[one.weekday()] == weekday[1]), day)
        return day, len(numbers[0])
    if (words := _DAY_MONTH_BEFORE.search(text)) and (month := month_of(words[2], locale.language)):
        return make_date(year, month, words[1]), len(words[0])
    if words := _MONTH_DAY_BEFORE.search(text):
        # A name or label may run into the month's, as in "PublishedMay 21".
        for start in range(len(words[1]) - 2):
            if month := month_of(words[1][start:], locale.language):
                return make_date(year, month, words[2]), len(words[0]) - start
    return None, 0


def _date_of_numbers(first: str, separator: str, second: str, year: int, locale: Locale) -> date | None:
    day_first, month_first = make_date(year, second, first), make_date(year, first, second)
    is_ambiguous = day_first and month_first and day_first != month_first
    if is_ambiguous and separator != "." and locale.language in _MONTH_MAY_LEAD and locale.country not in _DAY_LEADS_IN:
        return month_first if locale.country == "us" else None
    return day_first or month_first


def _date_of_short_numbers(text: str, locale: Locale) -> date | None:
    separator = text[-3]
    first, second, third = text.split(separator)
    if locale.language in _YEAR_LEADS:
        return make_date(_full_year(first), second, third) if len(first) == len(second) == 2 else None
    # 3.2.10 is more often a version, and 24-03-25 can be read from either end.
    if separator == "-" or (separator == "." and len(second) == 1 and locale.language in _MONTH_MAY_LEAD):
        return None
    return _date_of_numbers(first, separator, second, _full_year(third), locale)


def _full_year(digits: str) -> int:
    """0, which makes no date, for years in which no web page was or will soon be written."""
    year = int(digits)
    return 1900 + year if year >= 95 else 2000 + year if year < 40 else 0
