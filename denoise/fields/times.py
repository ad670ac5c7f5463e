"""When a post was written: a date, a day without its year, or words such as "3 hours ago" and 昨天."""

import re
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

from denoise.metadata.calendars import in_gregorian
from denoise.metadata.dates import FIRST_YEAR, Locale, make_date, parse_date, parse_stamp
from denoise.metadata.months import month_of

_HOURS_OF_UNIT = {
    0: r"sec\w*|sek\w*|seg\w*|s|сек\w*|秒[钟鐘]?",
    1 / 60: r"min\w*|m|мин\w*|分[钟鐘]?",
    1: r"hours?|hrs?|h|stunden?|std|heures?|horas?|or[ae]|uur|godz\w*|час\w*|小[时時]|時間",
    24: r"days?|d|tag(?:en?)?|jours?|d[ií]as?|giorn[oi]|dag(?:en)?|dni|dzień|дн\w+|день|天|日",
    24 * 7: r"weeks?|wk?s?|wochen?|semaines?|semanas?|settiman[ae]|weken|tyg\w*|tydzień|недел\w+|[周週]|星期",
    24 * 30: r"months?|mos?|monat(?:en?)?|mois|m[eê]s(?:es|e|i)?|maand(?:en)?|miesi\w+|месяц\w*|[个個ヶか]月|月",
    24 * 365: r"years?|yr?s?|jahr(?:en?)?|ans?|a[ñn]os?|ann[oi]|jaar|lata?|rok|год\w*|лет|年",
}
_UNITS = [(hours, re.compile(pattern)) for hours, pattern in _HOURS_OF_UNIT.items()]
_SPAN = rf"(\d{{1,3}}|\b(?:an?|one|eine[mr]?|un[aeo]?|uma?|een)\b|半) ?({'|'.join(_HOURS_OF_UNIT.values())})"
_AGO = re.compile(
    rf"(?<![\d.]){_SPAN}(?:,? \d\d? \w+)?\.? ?(?:(?:ago|her|fa|geleden|temu|назад|atrás)\b|以?前)|\b(?:vor|il y a|hace"
    rf"|há) {_SPAN}\b"
)
_ONLY_SPAN = re.compile(r"(\d\d?)(mo|[smhdwy])")
_DAYS_BACK = {
    0: r"\b(?:today|just now|moments? ago|heute|gerade eben|aujourd['’]hui|hoy|hoje|oggi|vandaag|dzisiaj|сегодня)\b"
    r"|今天|刚刚|剛剛",
    1: r"\b(?:yesterday|gestern|hier(?=,? (?:à )?\d)|ayer|ontem|ieri|gisteren|wczoraj|вчера)\b|昨天",
    2: r"\b(?:vorgestern|anteayer|позавчера)\b|前天",
}
_NAMED_DAYS = [(days, re.compile(pattern)) for days, pattern in _DAYS_BACK.items()]
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_WEEKDAY = re.compile(rf"\b({'|'.join(_WEEKDAYS)})(?: at|,)? \d\d?:\d\d")
_DAY_OF_YEAR = re.compile(
    r"(?<![\d:./-])(?:(?P<month>\d\d?)(?:月|-(?=\d\d \d\d?:))(?P<day>\d\d?)(?!\d)"
    r"|(?P<day_first>\d\d?)(?:st|nd|rd|th|\.)? (?P<name_last>[^\W\d]{3,10})\b"
    r"|\b(?P<name_first>[^\W\d]{3,10})\.? (?P<day_last>\d\d?)(?:st|nd|rd|th)?\b(?![:.,]\d))(?!\.?,? '?\d{4})"
)
_NUMBERS = re.compile(r"(?<![\d./-])(\d\d?)([/-])(\d\d?)\2(\d{4}|\d\d)(?![\d/-])")
_ANY_TIME = datetime(2020, 12, 31, tzinfo=UTC)
CLOCK = re.compile(r"(?<![\d:])[0-2]?\d[:h][0-5]\d(?!\d)")


class Time(NamedTuple):
    # The day that a line names in full, or else the one that it means at the time of the fetch.
    written: date | None
    counted: date | None
    ages: bool
    has_clock: bool


@lru_cache(maxsize=256)
def _month_leads(locale: Locale) -> bool:
    return locale.language in ("en", None) and parse_date("1/2/2000", locale) != date(2000, 2, 1)


class Calendar:
    """Reads the times of one page."""

    def __init__(self, locale: Locale, fetched_at: datetime | None) -> None:
        self.locale, self.now = locale, fetched_at
        self.month_leads = _month_leads(locale)

    def learn_order(self, texts: list[str]) -> None:
        """One 25/03/2024 among them settles how 04/03/2024 is meant."""
        numbers = [(int(first), int(second)) for first, _, second, _ in _NUMBERS.findall("\n".join(texts))]
        day_leads, month_leads = (any(pair[place] > 12 for pair in numbers) for place in (0, 1))
        self.month_leads = month_leads if day_leads != month_leads else self.month_leads

    def read(self, text: str) -> Time:
        has_clock = CLOCK.search(text) is not None
        if len(text) > 5 and not text.isdecimal() and (written := self.written_day(text)):
            return Time(written, None, False, has_clock)
        now = self.now if self.now and self.now.year > FIRST_YEAR else None
        counted = self._counted_back(text, now or _ANY_TIME)
        return Time(None, counted if now else None, counted is not None, has_clock)

    def written_day(self, text: str) -> date | None:
        """The day that a text names in full."""
        numbers = _NUMBERS.search(text)
        if numbers and (len(numbers[4]) == 4 or self.locale.language not in ("zh", "ja", "ko")):
            first, _, second, year = numbers.groups()
            month, day = (first, second) if self.month_leads else (second, first)
            found = make_date(year if len(year) == 4 else ("19" if year > "89" else "20") + year, month, day)
        else:
            found = parse_stamp(text, self.locale)
        return found if found and found.year >= FIRST_YEAR else None

    def _counted_back(self, text: str, now: datetime) -> date | None:
        """A month has 30 days."""
        text = text.lower()
        if ago := _AGO.search(text) or _ONLY_SPAN.fullmatch(text):
            count, unit = filter(None, ago.groups())
            hours = next(hours for hours, pattern in _UNITS if pattern.fullmatch(unit))
            day = (
                now - timedelta(hours=hours * (int(count) if count.isdecimal() else 0.5 if count == "半" else 1))
            ).date()
            return day if day.year >= FIRST_YEAR else None
        # "Today" is also a common word.
        if len(text) <= 12 or CLOCK.search(text):
            for days, pattern in _NAMED_DAYS:
                if pattern.search(text):
                    return now.date() - timedelta(days)
        if weekday := _WEEKDAY.search(text):
            return now.date() - timedelta((now.weekday() - _WEEKDAYS.index(weekday[1])) % 7)
        return self._day_without_year(in_gregorian(text, self.locale.language), now.date())

    def _day_without_year(self, text: str, today: date) -> date | None:
        for found in _DAY_OF_YEAR.finditer(text):
            month = found["month"] or month_of(found["name_first"] or found["name_last"], self.locale.language)
            day = found["day"] or found["day_first"] or found["day_last"]
            # The site's clock may be a day ahead of the crawler's.
            for year in (today.year, today.year - 1):
                if (meant := make_date(year, month, day)) and (meant - today).days <= 1:
                    return meant
        return None
