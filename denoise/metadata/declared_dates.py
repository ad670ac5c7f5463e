"""The dates that a page gives without showing them: in <meta>, JSON-LD, its scripts and its address."""

import re
from collections.abc import Iterator
from datetime import date, datetime, timedelta, timezone
from functools import lru_cache

from denoise.metadata.dates import Locale, make_date, parse_date
from denoise.metadata.months import month_of
from denoise.page.declared import Declared
from denoise.page.embedded import may_hold_content

_PUBLISHED_NAMES = (
    "article:published_time",
    "datepublished",
    "og:published_time",
    "og:article:published_time",
    "citation_publication_date",
    "citation_date",
    "dc.date.issued",
    "dcterms.issued",
    "pubdate",
    "parsely-pub-date",
    "sailthru.date",
)
_MODIFIED_NAMES = (
    "article:modified_time",
    "datemodified",
    "og:updated_time",
    "og:article:modified_time",
    "article:updated_time",
    "dc.date.modified",
    "dcterms.modified",
)
_WEAK_NAME = re.compile(
    r"publi\w{0,8}[-_.]?(?:date|time|at$|on$)|pub[-_]?(?:date|time)|(?:create(?:d|_at)|published|issued)$"
    r"|(?:^|[.:])date$|(?:release|display|online|article)[-_.]?date|creat\w{1,3}[-_]?(?:date|time)|dcterms.available"
)
_URL_DATE = re.compile(
    r"[/_-](199\d|20\d\d)[-/_]?(\d\d)[-/_]?(\d\d)(?:[/.-]|$)"
    r"|/(199\d|20\d\d)/(\d\d?|[a-z]{3})/(\d\d?)/|/t(20\d\d)(\d\d)(\d\d)_"
)
_URL_MONTH = re.compile(r"/(199\d|20\d\d)/(\d\d)/")
# Quotes are escaped where a script holds JSON as a string.
_DATE_PUBLISHED = re.compile(rb'datePublished\\*" ?: ?\\*"([^"\\]{8,40})')
_MOST_MENTIONS = 8
_SCRIPT_OPENING = 1000
_SCRIPT_VARIABLE = re.compile(
    rb"(?:reate_?[tT]ime|ubli\w{2,4}_?(?:[tT]ime|[dD]ate)|var ct)[\"']? ?[:=] ?[\"']?"
    rb"(?:(?P<day>20\d\d[-/][\d/-]{3,5})|(?P<seconds>1\d{9})\b)"
)
_CHINA = timezone(timedelta(hours=8))


def stamps_of_publication(declared: Declared) -> list[str]:
    return [*declared.values(*_PUBLISHED_NAMES), *declared.linked("datePublished")]


def stamps_of_change(declared: Declared) -> list[str]:
    return [*declared.values(*_MODIFIED_NAMES), *declared.linked("dateModified")]


def weak_stamps(declared: Declared) -> list[str]:
    """Some systems fill these in with the time of the last rebuild, so a date that the page shows comes first."""
    return [*declared.values(*filter(_is_weak_name, declared.metas)), *declared.linked("dateCreated")]


def day_in_address(url: str, declared: Declared) -> date | None:
    for address in _addresses(url, declared):
        if found := _URL_DATE.search(address):
            year, month, day = filter(None, found.groups())
            return make_date(year, month if month.isdigit() else month_of(month, None), day)
    return None


def month_in_address(url: str, declared: Declared) -> date | None:
    """Its first day."""
    found = next(filter(None, map(_URL_MONTH.search, _addresses(url, declared))), None)
    return make_date(found[1], found[2], 1) if found else None


def day_in_data(body: bytes, locale: Locale) -> date | None:
    """The one `datePublished` of JSON-LD that does not parse, has an unusual type, or waits for a script to insert it.

    Only the scripts that are part of a page's fingerprint are read.
    """
    days = set()
    for number, found in enumerate(_DATE_PUBLISHED.finditer(body)):
        if number == _MOST_MENTIONS:
            return None
        start = body.rfind(b"<script", 0, found.start())
        is_in_script = start >= 0 and body.find(b"</script", start, found.start()) < 0
        if is_in_script and body.rfind(b"<!--", 0, start) <= body.rfind(b"-->", 0, start):
            opening = body[start : start + _SCRIPT_OPENING].partition(b"</script")[0]
            if b"ld+json" in opening.partition(b">")[0] or may_hold_content(opening):
                # A customer's review or a reader's comment has a date too.
                script = body[start : body.find(b"</script", start)]
                if b"reviewRating" in script or b'"Comment' in script:
                    return None
                days.add(parse_date(found[1].decode(errors="replace"), locale))
    return days.pop() if len(days) == 1 else None


def days_in_variables(body: bytes, locale: Locale) -> Iterator[date | None]:
    """What a script would fill into an empty byline, as WeChat's does."""
    for found in _SCRIPT_VARIABLE.finditer(body):
        if found["day"]:
            yield parse_date(found["day"].decode(), locale)
        elif locale.language == "zh":
            yield datetime.fromtimestamp(int(found["seconds"]), _CHINA).date()


def _addresses(url: str, declared: Declared) -> tuple[str, ...]:
    return url, declared.canonical or "", declared.first("og:url")


@lru_cache(maxsize=4096)
def _is_weak_name(name: str) -> bool:
    return bool(_WEAK_NAME.search(name))
