"""The day a page was first published, from what it declares, shows in its byline, or has in its URL."""

import re
from collections.abc import Iterator
from datetime import date, timedelta

from denoise.crawl.records import Capture
from denoise.metadata.byline import Byline
from denoise.metadata.dates import find_dates, make_date, parse_date
from denoise.page.declared import Declared, text_of, tidy

_NAMES = (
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
# Some systems fill these in with the time of the last rebuild, so a date that the page shows comes first.
_WEAK_NAME = re.compile(
    r"publi\w{0,8}[-_.]?(?:date|time)|pub[-_]?(?:date|time)|create(?:d|_at)$|(?:^|\.)date$|release_date"
)
_PUBLISHED = re.compile(
    r"publi|posted|written|veröffentlicht|erstellt|dodan|опубликован|δημοσ|[发發][布佈表稿]|时间|時間|日期|投稿|公開|입력|등록",
    re.IGNORECASE,
)
_OTHER_EVENT = re.compile(
    r"(?:updat|modifi|edited|revis|reviewed|joined|regist|since|until|expire|deadline|today|aktuali"
    r"|mis à jour|actualiza|atualiza|обновл|регистр|сегодня|ενημ|更新|修改|编辑于|注册|建立|截止"
    r"|今天|수정)\D{0,24}$",
    re.IGNORECASE,
)
_URL_DATE = re.compile(
    r"/(199\d|20\d\d)[-/]?(\d\d)[-/]?(\d\d)[/-]|/(199\d|20\d\d)/(\d\d?)/(\d\d?)/|/t(20\d\d)(\d\d)(\d\d)_"
)


def published_of(declared: Declared, byline: Byline, capture: Capture, language: str | None) -> date | None:
    # The publisher's calendar can be a day ahead of the crawler's.
    latest = capture.fetched_at.date() if capture.fetched_at else date.max
    days = _stated_days(declared, byline, capture.url, language)
    return next((day for day in days if day and day - timedelta(days=1) <= latest), None)


def _stated_days(declared: Declared, byline: Byline, url: str, language: str | None) -> Iterator[date | None]:
    """Every statement of the date, the most trustworthy first."""
    for value in (*declared.values(*_NAMES), *declared.linked("datePublished")):
        yield parse_date(value, language)
    for time in declared.times:
        if time.get("itemprop") == "datePublished":
            yield parse_date(tidy(time.get("datetime", "")) or text_of(time), language)
    yield from _shown_days(byline.below, language)
    for value in declared.values(*filter(_WEAK_NAME.search, declared.metas)):
        yield parse_date(value, language)
    yield from _shown_days(byline.above, language)
    yield from _marked_days(declared, byline, language)
    if in_url := _URL_DATE.search(url):
        yield make_date(*filter(None, in_url.groups()))
    # Other dates down here belong to comments and related links.
    closing = [line for i, line in enumerate(byline.closing) if (i < 2 and len(line) < 32) or _PUBLISHED.search(line)]
    yield from _shown_days(closing, language)


def _shown_days(lines: list[str], language: str | None) -> Iterator[date]:
    for previous, line in zip(["", *lines], lines, strict=False):
        for day, lead in find_dates(line, language):
            label = lead if len(lead) > 2 or len(previous) > 20 else previous
            in_sentence = len(label) > 60 or (line.endswith((".", "。")) and len(line) > 60)
            if not _OTHER_EVENT.search(label) and (not in_sentence or _PUBLISHED.search(label)):
                yield day


def _marked_days(declared: Declared, byline: Byline, language: str | None) -> Iterator[date | None]:
    """The values of <time> elements in the byline, whose text may be only "Tuesday" or "2 hours ago"."""
    lines = byline.below + byline.above
    for time in declared.times:
        if (value := time.get("datetime")) and (shown := text_of(time)):
            line = next((line for line in lines if shown in line), None)
            if line and not _OTHER_EVENT.search(line[: line.index(shown)]) and not _OTHER_EVENT.search(shown[:12]):
                yield parse_date(tidy(value), language)
