"""Calendar dates as pages spell them. A spelling that could mean two days gives none."""

import re
import unicodedata
from collections.abc import Iterator
from datetime import date

from denoise.metadata.months import month_of

# Languages whose writers may put the month first in 03/04/2024.
_MONTH_MAY_LEAD = frozenset({None, "en", "zh", "ja", "ko", "tl"})

_YEAR = re.compile(r"(?<!\d)(?:199\d|20\d\d)(?:(?!\d)|(?=\d\d:\d\d))")
_AFTER_YEAR = re.compile(r" ?[-/.年년] ?(\d\d?) ?[-/.月월] ?(\d\d?)(?:(?!\d)|(?=\d\d:))")
_NUMBERS_BEFORE = re.compile(r"(?<![\d.])(\d\d?) ?([-/.]) ?(\d\d?) ?\2 ?$")
_DAY_MONTH_BEFORE = re.compile(
    r"(?<![\d:])(\d\d?)(?:st|nd|rd|th|er|º|\.)?(?: de | of |[ -])?([^\W\d]{3,12})[.,]{0,2}(?: del?)?[ -]?$"
)
_MONTH_DAY_BEFORE = re.compile(
    r"\b([^\W\d]{3,12})\.? ?(\d\d?)(?:st|nd|rd|th)?(?: \d\d:\d\d:\d\d(?: \w{3,4})?)?[ ,]{1,3}$"
)
_COMPACT = re.compile(r"(199\d|20\d\d)(\d\d)(\d\d)(?:\d{4}|\d{6}|t[\d:z+-]+)?")
_HAN_DATE = re.compile(
    r"([〇○零一二三四五六七八九]{4})年([一二三四五六七八九十]{1,2})月([一二三四五六七八九十]{1,3})[日号號]"
)
_REPUBLIC_YEAR = re.compile(r"民[國国] ?(\d{2,3}) ?年")
_HAN_DIGITS = str.maketrans("〇○零一二三四五六七八九", "000123456789")


def find_dates(text: str, language: str | None = None) -> Iterator[tuple[date, str]]:
    """Each full date in a short text, with the words that lead up to it."""
    if "年" in text:
        text = _in_digits(text)
    end = 0
    for year in _YEAR.finditer(text):
        if after := _AFTER_YEAR.match(text, year.end()):
            day, start = make_date(year[0], after[1], after[2]), year.start()
        else:
            offset = max(year.start() - 32, 0)
            day, start = _date_before(text[offset : year.start()].lower(), year[0], language)
            start += offset
        if day:
            yield day, text[end:start]
            end = (after or year).end()


def parse_date(value: str, language: str | None = None) -> date | None:
    """The date of a machine-readable value, in the publisher's own time zone."""
    if compact := _COMPACT.fullmatch(value.lower()):
        return make_date(*compact.groups())
    return next((day for day, _ in find_dates(value, language)), None)


def make_date(year: str | int, month: str | int, day: str | int) -> date | None:
    try:
        return date(int(year), int(month), int(day))
    except ValueError:
        return None


def _date_before(text: str, year: str, language: str | None) -> tuple[date | None, int]:
    """The day and month that end `text`, and where they start."""
    if numbers := _NUMBERS_BEFORE.search(text):
        day_first, month_first = make_date(year, numbers[3], numbers[1]), make_date(year, numbers[1], numbers[3])
        month_may_lead = language in _MONTH_MAY_LEAD and numbers[2] != "."
        if month_may_lead and day_first and month_first and day_first != month_first:
            return None, 0
        return day_first or month_first, numbers.start()
    if (words := _DAY_MONTH_BEFORE.search(text)) and (month := month_of(words[2], language)):
        return make_date(year, month, words[1]), words.start()
    if words := _MONTH_DAY_BEFORE.search(text):
        return make_date(year, month_of(words[1], language), words[2]), words.start()
    return None, 0


def _in_digits(text: str) -> str:
    """Rewrite ２０２４年, 二〇二四年三月五日 and 民國113年 with ASCII digits."""
    text = unicodedata.normalize("NFKC", text)
    text = _REPUBLIC_YEAR.sub(lambda match: f"{int(match[1]) + 1911}年", text)
    return _HAN_DATE.sub(lambda match: "-".join(map(_han_number, match.groups())), text)


def _han_number(numeral: str) -> str:
    tens, ten, units = numeral.translate(_HAN_DIGITS).partition("十")
    return (tens or "1") + (units.replace("十", "") or "0") if ten else tens
