"""A page on its way to extraction, and what can be known of it before it is parsed."""

from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import xxhash

from denoise.crawl.records import Capture, Record
from denoise.model.judgement import Opinion
from denoise.page.urls import host_of, site_of, site_settings
from denoise.pipeline.fingerprint import digest_of_markup
from denoise.pipeline.resources import Resources
from denoise.pipeline.rows import Row, failure_row, pointer_row, record_row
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


@dataclass(frozen=True)
class PendingPage:
    """A capture, and the profile to clean it with."""

    capture: Capture
    profile: Profile | None
    resources: Resources
    # Whether its outline is wanted, for a sample that is still too small to learn from.
    keeps_outline: bool = False
    # The fingerprints that the index holds. A page that has one of them is not parsed.
    known: Container[int] = ()
    # What is left of reading it for its site's sample.
    parsed: Opinion | None = None

    @cached_property
    def body(self) -> bytes:
        """The bytes to parse. Selectors, the threshold of <body> and a sample need the whole page."""
        config, boxes = self.resources.config, self.profile.boxes if self.profile else ()
        if not boxes or self.keeps_outline or config.method == "admj":
            return self.capture.body
        has_selectors = site_settings(host_of(self.capture.url), config.sites).has_selectors
        return self.capture.body if has_selectors else without_boxes(self.capture.body, boxes)

    @cached_property
    def fingerprints(self) -> Fingerprints:
        capture = self.capture
        headers = capture.content_type, capture.robots, capture.language, capture.refresh, capture.canonical
        tools = self.resources.extraction_id, self.profile and self.profile.digest
        context = ascii((capture.url, headers, capture.warnings, tools)).encode()
        digests = b"markup" + digest_of_markup(self.body), b"bytes" + xxhash.xxh3_128_digest(capture.body)
        return Fingerprints(*(int.from_bytes(xxhash.xxh3_64_digest(context + each), signed=True) for each in digests))


def pending_pages(
    records: Iterable[Record], profile_of: ProfileOf, resources: Resources
) -> Iterator[PendingPage | Row]:
    """A pending page for each capture, and a row for every other record."""
    for record in records:
        if isinstance(record, Capture):
            yield PendingPage(record, profile_of(site_of(record.url, resources.config.sites)), resources)
        else:
            yield record_row(record, resources.config)


def triage(
    items: Iterable[PendingPage | Row], decide: Callable[[PendingPage], PendingPage | Row]
) -> Iterator[PendingPage | Row]:
    """Decide about each page before it is parsed. One on which that fails is a reject."""
    for item in items:
        if isinstance(item, PendingPage) and item.capture.kind == "html":
            try:
                decided = decide(item)
            except Exception as error:
                decided = failure_row(item.capture, error, item.resources.config)
            yield decided
        else:
            yield item


def unless_waiting(pending: PendingPage, *, hold_back: bool = False) -> PendingPage | Row:
    """Let a page wait if tonight's learning may well give its site another profile.

    With `hold_back` all pages wait, with their fingerprints, so that the unchanged ones need never be parsed.
    """
    profile, config = pending.profile, pending.resources.config
    may_join_sample = profile and could_double(profile.voters, config) and not profile.has_met(pending.capture.url)
    if profile and not (may_join_sample or hold_back):
        return pending
    fingerprint = pending.fingerprints.of_markup if hold_back and not may_join_sample else None
    known = {"fingerprint": fingerprint, "site_pages": profile.pages if profile else 1}
    return pointer_row("waiting", pending.capture, config) | known
