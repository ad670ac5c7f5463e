"""A page on its way to extraction, and what can be known of it before it is parsed."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple, Protocol

import xxhash

from denoise.config import Site
from denoise.crawl.records import Capture, Record
from denoise.model.judgement import Opinion
from denoise.page.urls import host_of, site_of, site_settings
from denoise.pipeline.fingerprint import digest_of_markup
from denoise.pipeline.resources import Resources
from denoise.pipeline.rows import Row, pointer_row, record_row
from denoise.site.boxes import without_boxes
from denoise.site.profile import Profile
from denoise.site.sampling import could_double

ProfileOf = Callable[[str], Profile | None]


class Fingerprints(NamedTuple):
    """Each is equal only for captures that are bound to give the same document."""

    # Blind to comments, tokens, idle scripts and the site's boxes of headlines.
    of_markup: int
    # For the few documents that rest on those too, such as the verdict on a wall.
    of_bytes: int


class Known(Protocol):
    def get(self, fingerprint: int, /) -> Row | None:
        """The `fit` and `page_type` of the page in the index that has this fingerprint."""


class Wait(Enum):
    """Why a page may be left for a later pass."""

    NEVER = auto()
    # If tonight's learning may well give its site another profile.
    FOR_PROFILE = auto()
    # In any case, with its fingerprint, to be compared with an index that is too large for a worker.
    FOR_INDEX = auto()


@dataclass(frozen=True)
class PendingPage:
    """A capture, and the profile to clean it with."""

    capture: Capture
    profile: Profile | None
    resources: Resources
    # Whether its outline is wanted, for a sample that is still too small to learn from.
    keeps_outline: bool = False
    wait: Wait = Wait.NEVER
    known: Known | None = None
    # What is left of reading it for its site's sample.
    parsed: Opinion | None = None

    def unparsed_row(self) -> Row | None:
        """Its row if it is unchanged or waits, and None if it must be parsed."""
        capture, profile, config = self.capture, self.profile, self.resources.config
        may_wait = self.wait != Wait.NEVER
        may_teach = may_wait and profile and could_double(profile.voters, config) and not profile.has_met(capture.url)
        if self.known and not may_teach:
            for fingerprint in self.fingerprints:
                if known := self.known.get(fingerprint):
                    return pointer_row("unchanged", capture, config) | known
        is_held_back = self.wait == Wait.FOR_INDEX and not may_teach
        if not (is_held_back or may_teach or (may_wait and not profile)):
            return None
        row = pointer_row("waiting", capture, config) | {"site_pages": profile.pages if profile else 1}
        return row | {"fingerprint": self.fingerprints.of_markup} if is_held_back else row

    @cached_property
    def site_settings(self) -> Site:
        return site_settings(host_of(self.capture.url), self.resources.config.sites)

    @cached_property
    def body(self) -> bytes:
        """The bytes to parse. Selectors, the threshold of <body> and a sample need the whole page."""
        config, boxes = self.resources.config, self.profile.boxes if self.profile else ()
        if not boxes or self.keeps_outline or config.method == "admj" or self.site_settings.has_selectors:
            return self.capture.body
        return without_boxes(self.capture.body, boxes)

    @cached_property
    def fingerprints(self) -> Fingerprints:
        capture = self.capture
        headers = capture.content_type, capture.robots, capture.language, capture.refresh, capture.canonical
        own_settings = [value for value in vars(self.site_settings).items() if value[1]]
        tools = self.resources.extraction_id, own_settings, self.profile and self.profile.digest
        context = ascii((capture.url, headers, capture.warnings, tools)).encode()
        digests = b"markup" + digest_of_markup(self.body), b"bytes" + xxhash.xxh3_128_digest(capture.body)
        return Fingerprints(*(int.from_bytes(xxhash.xxh3_64_digest(context + each), signed=True) for each in digests))


def pending_pages(
    records: Iterable[Record],
    profile_of: ProfileOf,
    resources: Resources,
    wait: Wait = Wait.NEVER,
    known: Known | None = None,
) -> Iterator[PendingPage | Row]:
    """A pending page for each capture, and a row for every other record."""
    for record in records:
        if isinstance(record, Capture):
            profile = profile_of(site_of(record.url, resources.config.sites))
            yield PendingPage(record, profile, resources, wait=wait, known=known)
        else:
            yield record_row(record, resources.config)
