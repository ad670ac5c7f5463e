"""The days on which a page was first published and last changed, from what it declares, shows, or has in its URL."""

import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import date, datetime, timedelta, timezone
from functools import cached_property, lru_cache
from typing import NamedTuple

from denoise.crawl.records import Capture
from denoise.metadata.byline import Byline, usual_lines
from denoise.metadata.calendars import in_gregorian
from denoise.metadata.dates import FIRST_YEAR, Locale, find_dates, make_date, parse_date
from denoise.metadata.shown_dates import Event, ShownDate, marked_dates, written_dates
from denoise.page.declared import Declared
from denoise.page.hints import Hint
from denoise.page.nodes import Node

_ONE_DAY = timedelta(days=1)
_LINES_NEAR_HEADLINE = 6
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
# Some systems fill these in with the time of the last rebuild, so a date that the page shows comes first.
_WEAK_NAME = re.compile(
    r"publi\w{0,8}[-_.]?(?:date|time|at$|on$)|pub[-_]?(?:date|time)|(?:create(?:d|_at)|published|issued)$"
    r"|(?:^|[.:])date$|release_date|creat\w{1,3}[-_]?(?:date|time)"
)
_LOCAL_TIME = re.compile(r":\d\d(?:\.\d+)? ?[+-](?!00)\d\d")
_URL_DATE = re.compile(
    r"[/_-](199\d|20\d\d)[-/_]?(\d\d)[-/_]?(\d\d)(?:[/.-]|$)"
    r"|/(199\d|20\d\d)/(\d\d?)/(\d\d?)/|/t(20\d\d)(\d\d)(\d\d)_"
)
# "Berlin, 21.03.2023 – The …" and "LEEDS, March 21, 2023 /Wire/ -- The …", unlike "On 21 March 2023, the …".
_BEFORE_DATELINE = re.compile(r"[(\[]?(?:[^\W\d_][\w ./()-]{1,30}(?:, (?:den )?| ?\(| [-–—] |\. )){0,2}")
_AFTER_DATELINE = re.compile(r"[)\].:]| ?[-–—|/(]| [A-ZÄÖÜ]")
_SCRIPT_DATE = re.compile(
    rb"(?:reate_?[tT]ime|ubli\w{2,4}_?(?:[tT]ime|[dD]ate)|var ct)[\"']? ?[:=] ?[\"']?"
    rb"(?:(?P<day>20\d\d[-/][\d/-]{3,5})|(?P<seconds>1\d{9})\b)"
)
_MARKS_SLOT = re.compile(r"ublish|[-_](?:date|time)")
_CHINA = timezone(timedelta(hours=8))


class Day(NamedTuple):
    day: date | None
    # The line that shows it, if one does.
    line: int | None = None


class Days:
    """One page's statements of dates, read as far as they are needed."""

    def __init__(self, declared: Declared, capture: Capture, byline: Byline, locale: Locale) -> None:
        self._declared, self._capture, self._byline, self._locale = declared, capture, byline, locale
        # Whether a date was passed over because it lies after the capture.
        self.has_refused = False
        self.has_read_scripts = False

    def published(self, habits: Mapping[str, float]) -> Day:
        values = [*self._declared.values(*_PUBLISHED_NAMES), *self._declared.linked("datePublished")]
        stamped = self._stamped(values, Event.PUBLISHED, Event.UNSTATED)
        return stamped if stamped.day else self._first(self._other_statements(habits))

    def modified(self, published: date | None, *, is_rare: bool) -> Day:
        """Where updates are rare, only the lines under the headline are read for one."""
        values = [*self._declared.values(*_MODIFIED_NAMES), *self._declared.linked("dateModified")]
        found = self._stamped(values, Event.MODIFIED, Event.AS_OF)
        if not found.day:
            shown = self._below if is_rare else self._below + self._above + self._marked_in_head + self._closing
            found = self._first(_of_event(shown, Event.MODIFIED, Event.AS_OF))
        if found.day and published and found.day < published:
            # The day of publication may have been moved into the page's time zone, and this one not.
            return Day(published if published - found.day == _ONE_DAY else None)
        return found

    def _stamped(self, values: list[str], *events: Event) -> Day:
        """The day of the first timestamp, in the page's own time zone.

        Stamps are often in UTC, when it is already or still another day where the page was written.
        """
        stamp = self._first(Day(parse_date(value, self._locale)) for value in values).day
        if not stamp:
            return Day(None)
        return _closest(stamp, self._local_statements(values, events)) or Day(stamp)

    def _first(self, statements: Iterable[Day]) -> Day:
        fetched_at = self._capture.fetched_at
        for statement in statements:
            # An unset stamp reads 1970.
            if statement.day and statement.day.year >= FIRST_YEAR:
                # The publisher's calendar can be a day ahead of the crawler's.
                if not fetched_at or statement.day - _ONE_DAY <= fetched_at.date():
                    return statement
                self.has_refused = True
        return Day(None)

    @cached_property
    def _below(self) -> list[ShownDate]:
        return self._written(self._byline.below) + self._written(self._byline.opening)

    @cached_property
    def _above(self) -> list[ShownDate]:
        shown = self._written(self._byline.above)[::-1]
        return [one for one in shown if one.event is Event.PUBLISHED or self._byline.is_beside_headline(one.line)]

    @cached_property
    def _closing(self) -> list[ShownDate]:
        return self._written(self._byline.closing)

    @cached_property
    def _marked_in_head(self) -> list[ShownDate]:
        return self._byline.nearest_first(self._marked(self._byline.head))

    def _written(self, stretch: range) -> list[ShownDate]:
        return written_dates(self._byline, stretch, self._locale) if stretch else []

    def _marked(self, stretch: range) -> list[ShownDate]:
        return [*marked_dates(self._byline, self._byline.lines.marked(stretch), self._locale)]

    def _local_statements(self, values: list[str], events: tuple[Event, ...]) -> Iterator[Day]:
        yield from _of_event(self._below, *events)
        yield from (Day(parse_date(value, self._locale)) for value in values if _LOCAL_TIME.search(value))
        yield from _of_event(self._above, *events)
        if Event.PUBLISHED in events:
            yield self._in_url()
            yield from self._dateline()
            yield from _of_event(self._closing, *events)

    def _other_statements(self, habits: Mapping[str, float]) -> Iterator[Day]:
        """For a page without a stamp of publication: the most trustworthy first."""
        byline, declared = self._byline, self._declared
        yield from _of_event(self._below, Event.PUBLISHED)
        yield from _of_event(self._above, Event.PUBLISHED)
        marked = self._marked_in_head
        yield from _of_event(marked, Event.PUBLISHED)
        # A date just above the headline comes before one far below it, which may be that of a forum's member or reply.
        under = [one for one in self._below if one.line - byline.below.start < _LINES_NEAR_HEADLINE]
        over = [one for one in self._above if byline.above.stop - one.line <= 2]
        yield from _of_event(under + over + self._below, Event.UNSTATED)
        for value in declared.values(*filter(_is_weak_name, declared.metas)):
            yield Day(parse_date(value, self._locale))
        yield from _of_event(self._above + marked, Event.UNSTATED)
        yield self._in_url()
        closing = [one for one in self._closing + self._marked(byline.closing) if self._closes_text(one)]
        yield from _of_event(closing, Event.PUBLISHED)
        yield from self._dateline()
        yield from _of_event(closing, Event.UNSTATED)
        for line in usual_lines(byline.lines, "published", habits) if byline.anchors else ():
            yield from _of_event(self._written(range(max(line - 1, 0), line + 1))[-1:], Event.PUBLISHED, Event.UNSTATED)
        yield from self._marked_anywhere()
        yield from _of_event(self._below + self._above + self._closing, Event.AS_OF)
        yield from self._in_script()

    def _closes_text(self, shown: ShownDate) -> bool:
        """Other dates after the text belong to comments and related links, which come in lists."""
        lines = self._byline.lines
        leaf = lines.leaves[shown.line]
        if any(lines.leaves[other.line].path == leaf.path and other.day != shown.day for other in self._closing):
            return False
        is_short = len(lines.texts[shown.line]) < 45
        is_next = shown.line <= lines.content[-1] + 2
        is_marked = bool((leaf.node.hints | lines.parent(leaf.node).hints) & Hint.BYLINE.value)
        return shown.event is Event.PUBLISHED or (is_short and is_next) or is_marked

    def _marked_anywhere(self) -> list[Day]:
        """A page's only date that is marked as that of publication is its own, wherever it stands."""
        everywhere = range(len(self._byline.lines) if self._byline.closing else 0)
        nodes = [node for node in self._byline.lines.marked(everywhere) if "ublished" in _labels_of(node)]
        found = _of_event([*marked_dates(self._byline, nodes, self._locale)], Event.PUBLISHED)
        return found if len({one.day for one in found}) == 1 else []

    def _in_url(self) -> Day:
        found = _URL_DATE.search(self._capture.url)
        return Day(make_date(*filter(None, found.groups())) if found else None)

    def _dateline(self) -> Iterator[Day]:
        """A date that opens one of the first paragraphs, or that closes the last in brackets."""
        lines, prose = self._byline.lines, self._byline.prose
        for line in prose[:3]:
            text = in_gregorian(lines.texts[line][:80], self._locale.language)
            for day, start, end in find_dates(text, self._locale):
                is_apart = _BEFORE_DATELINE.fullmatch(text, 0, start) and _AFTER_DATELINE.match(text, end)
                if is_apart and self._byline.is_own(line):
                    yield Day(day, line)
        for line in prose[-1:]:
            text = lines.texts[line][-40:]
            yield from (Day(day, line) for day, _, end in find_dates(text, self._locale) if text[end:] == ")")

    def _in_script(self) -> Iterator[Day]:
        """A byline may leave its date empty for a script to fill in, as WeChat's does."""
        lines = self._byline.lines
        self.has_read_scripts = any(
            not node.ink and _MARKS_SLOT.search(_labels_of(node)) for node in lines.marked(self._byline.below)
        )
        for found in _SCRIPT_DATE.finditer(self._capture.body) if self.has_read_scripts else ():
            if found["day"]:
                yield Day(parse_date(found["day"].decode(), self._locale))
            elif self._locale.language == "zh":
                yield Day(datetime.fromtimestamp(int(found["seconds"]), _CHINA).date())


def _labels_of(node: Node) -> str:
    return f"{node.classes.text} {node.id.text} {node.get('itemprop')} {node.get('property')}"


def _of_event(dates: list[ShownDate], *events: Event) -> list[Day]:
    return [Day(shown.day, shown.line) for shown in dates if shown.event in events]


def _closest(stamp: date, statements: Iterable[Day]) -> Day | None:
    """The first statement of the stamp's day or of one beside it."""
    return next((one for one in statements if one.day and abs(one.day - stamp) <= _ONE_DAY), None)


@lru_cache(maxsize=4096)
def _is_weak_name(name: str) -> bool:
    return bool(_WEAK_NAME.search(name))
