"""The days on which a page was first published and last changed, from what it declares, shows, or has in its URL."""

import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import date, timedelta
from functools import cached_property
from typing import NamedTuple

from denoise.crawl.records import Capture
from denoise.metadata.byline import Byline, usual_lines
from denoise.metadata.dates import FIRST_YEAR, Locale, make_date, parse_stamp
from denoise.metadata.declared_dates import (
    day_in_address,
    day_in_data,
    days_in_variables,
    month_in_address,
    stamps_of_change,
    stamps_of_publication,
    weak_stamps,
)
from denoise.metadata.partial_dates import date_in_pieces, days_of_month
from denoise.metadata.shown_dates import Event, ShownDate, datelines, marked_dates, written_dates
from denoise.page.declared import Declared
from denoise.page.hints import Hint
from denoise.page.nodes import Node

_ONE_DAY = timedelta(days=1)
_LINES_NEAR_HEADLINE = 6
_LONGEST_BARE_DATE = 20
_LONGEST_DATE_ALONE = 30
_LONGEST_SIGNATURE = 45
# A day may be the site's, and not the page's, if this share of its sampled pages have it.
_USUAL_DAY = 0.6
_LOCAL_TIME = re.compile(r":\d\d(?:\.\d+)? ?[+-](?!00)\d\d")
_MARKS_SLOT = re.compile(r"ublish|[-_](?:date|time)")


class Day(NamedTuple):
    day: date | None
    # The line that shows it, if one does.
    line: int | None = None


def day_habit(day: date) -> str:
    return f"published-on:{day}"


class Days:
    """One page's statements of dates, read as far as they are needed."""

    def __init__(self, declared: Declared, capture: Capture, byline: Byline, locale: Locale) -> None:
        self._declared, self._capture, self._byline, self._locale = declared, capture, byline, locale
        # Whether a date was passed over because it lies after the capture.
        self.has_refused = False
        self.has_read_scripts = False

    def published(self, habits: Mapping[str, float], *, is_article: bool) -> Day:
        """Only an article is searched far from its byline. A shop's other dates are those of books and reviews."""
        stamped = self._stamped(stamps_of_publication(self._declared), Event.PUBLISHED, Event.UNSTATED)
        if stamped.day:
            is_confirmed = stamped.line is not None or stamped.day == self._in_address.day
            return stamped if is_confirmed else self._before_rebuild(stamped.day) or stamped
        found = self._first(self._other_statements(habits))
        if not found.day and is_article and self._byline.prose:
            found = self._first(self._distant_statements())
        if found.day and habits.get(day_habit(found.day), 0) >= _USUAL_DAY and not self._is_surely_own(found):
            found = self._instead_of_sites_day(found, habits)
        # The address shows the order of 11/01/2012.
        if found.day and found.day.day <= 12 and self._in_address.day == _swapped(found.day):
            return self._first([Day(self._in_address.day, found.line), found])
        return found

    def modified(self, published: date | None, *, is_rare: bool) -> Day:
        """Where updates are rare, only the lines under the headline are read for one."""
        found = self._stamped(stamps_of_change(self._declared), Event.MODIFIED, Event.AS_OF)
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
        stamp = self._first(self._parsed(values)).day
        if not stamp:
            return Day(None)
        return _closest(stamp, self._local_statements(values, events)) or Day(stamp)

    def _before_rebuild(self, stamp: date) -> Day | None:
        """Site builders and migrations stamp an old page anew, while its byline keeps the first day."""
        texts = self._byline.lines.texts
        for day, event, line in self._near_headline:
            if event is Event.PUBLISHED or (event is Event.UNSTATED and len(texts[line]) <= _LONGEST_BARE_DATE):
                is_earlier = day < stamp - _ONE_DAY and _swapped(day) != stamp
                return Day(day, line) if is_earlier and self._byline.is_in_article(line) else None
        return None

    def _instead_of_sites_day(self, usual: Day, habits: Mapping[str, float]) -> Day:
        """It may be today's date in the header, or that of the last build. But one night's news has one date too."""
        other = self._first(one for one in self._other_statements(habits) if one.day != usual.day)
        is_template = usual.line is not None and not self._byline.is_in_article(usual.line)
        return other if other.day or is_template else usual

    def _is_surely_own(self, found: Day) -> bool:
        """In the address, under the headline, or labelled as the day of publication."""
        if found.day == self._in_address.day:
            return True
        labelled = _of_event(self._above + self._marked_in_head + self._closing, Event.PUBLISHED)
        return found in labelled or found.line in self._byline.below or found.line in self._byline.opening

    def _parsed(self, stamps: Iterable[str]) -> Iterator[Day]:
        return (Day(parse_stamp(stamp, self._locale)) for stamp in stamps)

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

    @property
    def _near_headline(self) -> list[ShownDate]:
        return [one for one in self._below if one.line - self._byline.below.start < _LINES_NEAR_HEADLINE]

    @cached_property
    def _in_address(self) -> Day:
        return Day(day_in_address(self._capture.url, self._declared))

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

    def _in_line(self, line: int) -> list[ShownDate]:
        """The line before it may hold the label."""
        return [one for one in self._written(range(max(line - 1, 0), line + 1)) if one.line == line]

    def _marked(self, stretch: range) -> list[ShownDate]:
        return [*marked_dates(self._byline, self._byline.lines.marked(stretch), self._locale)]

    def _local_statements(self, values: list[str], events: tuple[Event, ...]) -> Iterator[Day]:
        yield from _of_event(self._below, *events)
        yield from self._parsed(filter(_LOCAL_TIME.search, values))
        yield from _of_event(self._above, *events)
        if Event.PUBLISHED in events:
            yield self._in_address
            yield from _of_event(datelines(self._byline, self._locale), *events)
            yield from _of_event(self._closing, *events)

    def _other_statements(self, habits: Mapping[str, float]) -> Iterator[Day]:
        """For a page without a stamp of publication: the most trustworthy first."""
        byline = self._byline
        yield from _of_event(self._below, Event.PUBLISHED)
        yield from _of_event(self._above, Event.PUBLISHED)
        marked = self._marked_in_head
        yield from _of_event(marked, Event.PUBLISHED)
        # A date just above the headline comes before one far below it, which may be that of a forum's member or reply.
        over = [one for one in self._above if byline.above.stop - one.line <= 2]
        yield from _of_event(self._near_headline + over + self._below, Event.UNSTATED)
        yield from self._parsed(weak_stamps(self._declared))
        yield from _of_event(self._above + marked, Event.UNSTATED)
        yield self._in_address
        yield from self._partial()
        closing = [one for one in self._closing + self._marked(byline.closing) if self._closes_text(one)]
        yield from _of_event(closing, Event.PUBLISHED)
        yield from _of_event(datelines(byline, self._locale), Event.UNSTATED)
        yield from _of_event(closing, Event.UNSTATED)
        for line in usual_lines(byline.lines, "published", habits) if byline.anchors else ():
            yield from _of_event(self._in_line(line)[-1:], Event.PUBLISHED, Event.UNSTATED)
        yield from self._marked_anywhere()
        yield from _of_event(self._below + self._above + self._closing, Event.AS_OF)
        yield from self._in_script()

    def _distant_statements(self) -> Iterator[Day]:
        yield Day(day_in_data(self._capture.body, self._locale))
        yield from self._written_anywhere()

    def _closes_text(self, shown: ShownDate) -> bool:
        """Other dates after the text belong to comments and related links, which come in lists."""
        lines = self._byline.lines
        leaf = lines.leaves[shown.line]
        if any(lines.leaves[other.line].path == leaf.path and other.day != shown.day for other in self._closing):
            return False
        is_short = len(lines.texts[shown.line]) < _LONGEST_SIGNATURE
        is_next = shown.line <= lines.content[-1] + 2
        is_marked = bool((leaf.node.hints | lines.parent(leaf.node).hints) & Hint.BYLINE.value)
        return shown.event is Event.PUBLISHED or (is_short and is_next) or is_marked

    def _marked_anywhere(self) -> list[Day]:
        """A page's only date that is marked as that of publication is its own, wherever it stands."""
        everywhere = range(len(self._byline.lines) if self._byline.closing else 0)
        nodes = [node for node in self._byline.lines.marked(everywhere) if "ublished" in _labels_of(node)]
        found = _of_event(marked_dates(self._byline, nodes, self._locale), Event.PUBLISHED)
        return _if_one_day(found)

    def _written_anywhere(self) -> list[Day]:
        """The page's only date that is labelled as that of publication, or else the article's only date."""
        byline, texts = self._byline, self._byline.lines.texts
        shown = [one for line in byline.lines.with_years() for one in self._in_line(line)]
        if labelled := _of_event(shown, Event.PUBLISHED):
            return _if_one_day(labelled)
        own = [one for one in shown if byline.is_in_article(one.line)]
        return (
            _if_one_day(_of_event(own, Event.UNSTATED))
            if all(len(texts[one.line]) <= _LONGEST_DATE_ALONE for one in own)
            else []
        )

    def _partial(self) -> Iterator[Day]:
        byline = self._byline
        near = [*byline.below[:_LINES_NEAR_HEADLINE], *byline.above[-4:]] if byline.headline is not None else []
        for line in near:
            day = date_in_pieces(byline.lines.texts[line : line + 3], self._locale)
            if day and byline.is_own(line) and not any(one.day == day for one in self._below + self._above):
                yield Day(day, line)
        if month := month_in_address(self._capture.url, self._declared):
            for stretch in (byline.below[:_LINES_NEAR_HEADLINE], byline.above[-4:], byline.closing[:4]):
                yield from map(Day, days_of_month(byline.text(stretch), month, self._locale.language))

    def _in_script(self) -> Iterator[Day]:
        """A byline may leave its date empty for a script to fill in."""
        lines = self._byline.lines
        self.has_read_scripts = any(
            not node.ink and _MARKS_SLOT.search(_labels_of(node)) for node in lines.marked(self._byline.below)
        )
        if self.has_read_scripts:
            yield from map(Day, days_in_variables(self._capture.body, self._locale))


def _labels_of(node: Node) -> str:
    return f"{node.classes.text} {node.id.text} {node.get('itemprop')} {node.get('property')}"


def _of_event(dates: Iterable[ShownDate], *events: Event) -> list[Day]:
    return [Day(shown.day, shown.line) for shown in dates if shown.event in events]


def _closest(stamp: date, statements: Iterable[Day]) -> Day | None:
    """The first statement of the stamp's day or of one beside it."""
    return next((one for one in statements if one.day and abs(one.day - stamp) <= _ONE_DAY), None)


def _if_one_day(statements: list[Day]) -> list[Day]:
    return statements if len({one.day for one in statements}) == 1 else []


def _swapped(day: date) -> date | None:
    return make_date(day.year, day.day, day.month)
