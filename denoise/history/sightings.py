"""What one record says of its URL."""

import re
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from denoise.crawl.records import NOT_MODIFIED, OTHER_FILE
from denoise.crawl.walls import is_wall_address
from denoise.history.state import Version
from denoise.page.urls import same_url_key

_FRONT_PAGE = re.compile(
    r"[^/]*//[^/?#]*(?:/[a-z]{2}(?:-[a-z]{2})?)?/?(?:(?:index|default|home)(?:\.\w{3,5}|/)?)?(?:[?#].*)?", re.IGNORECASE
)
# With these a front page's script serves another page.
_NAMES_A_PAGE = re.compile(r"[?&](?:p|\w*id|page|title|mod|route)=", re.IGNORECASE)


class Event(StrEnum):
    PAGE = "page"
    # A 304, or a revisit record.
    SAME = "same"
    # Bodies that are no page.
    NOT_FOUND = "not_found"
    STUB = "stub"
    OTHER_FILE = "other_file"
    # Statuses that say that there is no body.
    MISSING = "missing"
    REMOVED = "removed"
    WITHHELD = "withheld"
    MOVED = "moved"
    # A wall, an error or a temporary redirect.
    UNAVAILABLE = "unavailable"
    # An old capture that `--reclean` has read again. The server has said nothing new.
    RECLEANED = "recleaned"
    # Anything else, such as a page that was rejected.
    SEEN = "seen"


# The reason that each of these gives for a delete.
NOTICES = {Event.NOT_FOUND: "not_found", Event.STUB: "moved", Event.OTHER_FILE: "not_a_page"}
ABSENCES = {Event.MISSING: "gone", Event.REMOVED: "gone", Event.WITHHELD: "withheld", Event.MOVED: "moved"}

_OF_STATUS = {
    OTHER_FILE: Event.OTHER_FILE,
    NOT_MODIFIED: Event.SAME,
    404: Event.MISSING,
    410: Event.REMOVED,
    451: Event.WITHHELD,
}


class Sighting(NamedTuple):
    url: str
    doc_id: str
    site: str
    event: Event
    # None if the record has no time, or one from a wrong clock. It then counts as the newest.
    time: datetime | None = None
    # Of two records with one time, the later in the input is the newer.
    place: tuple[str, int] = ("", 0)
    page: Version | None = None
    moved_to: str | None = None
    # As in crawl.records.Answer.
    robots: str | None = None
    digest: str | None = None
    refers_to: str | None = None

    def is_news(self, since: datetime | None) -> bool:
        return self.time is None or since is None or self.time >= since


def in_order(sightings: list[Sighting]) -> list[Sighting]:
    return sorted(sightings, key=lambda each: (each.time is None, each.time or 0, each.place))


def event_of(url: str, status: int | None, page_type: str | None, moved_to: str | None, is_cut: bool) -> Event:
    """A record has a `status` if it is no HTML page, a `page_type` if it is one, and neither if it was rejected."""
    if status in (301, 308) or page_type == "redirect":
        if moved_to and same_url_key(moved_to) == same_url_key(url):
            return Event.SEEN
        if moved_to and is_wall_address(moved_to) and not is_wall_address(url):
            return Event.UNAVAILABLE
        return Event.MOVED if status else Event.STUB
    if status:
        return _OF_STATUS.get(status, Event.UNAVAILABLE if status >= 300 else Event.SEEN)
    # What is left of a page that was cut before its content says nothing about the page.
    if page_type == "blocked" or (is_cut and page_type in ("empty", "not_found")):
        return Event.UNAVAILABLE
    if page_type == "not_found":
        return Event.NOT_FOUND
    return Event.PAGE if page_type else Event.SEEN


def is_front_page(url: str) -> bool:
    return _FRONT_PAGE.fullmatch(url) is not None and not _NAMES_A_PAGE.search(url)
