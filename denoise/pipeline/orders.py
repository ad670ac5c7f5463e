"""A page on its way to extraction, and what can be known of it before it is parsed."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import xxhash

from denoise.crawl.records import Capture, Record
from denoise.page.urls import host_of, site_of, site_settings
from denoise.pipeline.rows import Row, failure_row, pointer_row, record_row
from denoise.pipeline.toolkit import Toolkit
from denoise.site.profile import Profile
from denoise.site.sampling import could_double
from denoise.site.skimming import Skim
from denoise.site.window import Excerpt

ProfileOf = Callable[[str], Profile | None]


@dataclass(frozen=True)
class Order:
    """A capture, and the profile to clean it with."""

    capture: Capture
    profile: Profile | None
    toolkit: Toolkit
    # Whether its outline is wanted, for a sample that is still too small to learn from.
    keeps_outline: bool = False
    # Whether its excerpt is set aside.
    is_whole: bool = False

    def as_whole(self) -> "Order":
        return replace(self, is_whole=True) if self.excerpt else self

    @cached_property
    def excerpt(self) -> Excerpt | None:
        """None if the page must be parsed whole. Selectors and the threshold of <body> reach beyond any window."""
        config, window = self.toolkit.config, self.profile and self.profile.window
        site = site_settings(host_of(self.capture.url), config.sites)
        if not window or self.is_whole or self.keeps_outline or config.method == "admj" or site.has_selectors:
            return None
        return window.cut(self._skim)

    @cached_property
    def fingerprint(self) -> int:
        """Equal for two captures that are bound to give one document, though their adverts and tokens differ."""
        capture, page, excerpt = self.capture, self._skim, self.excerpt
        start, end = (excerpt.start, excerpt.end) if excerpt else (None, None)
        tools = self.toolkit.extraction_id, self.profile and self.profile.digest, excerpt and excerpt.skips_data
        headers = capture.content_type, capture.robots, capture.language, capture.refresh, capture.canonical
        context = capture.url, headers, capture.warnings
        digest = xxhash.xxh3_64(ascii((tools, context)).encode())
        for part in (page.shown[start:end], page.data(start, end), page.declarations()):
            digest.update(part)
        return int.from_bytes(digest.digest(), signed=True)

    @cached_property
    def _skim(self) -> Skim:
        return Skim(self.capture.body)


def orders_of(records: Iterable[Record], profile_of: ProfileOf, toolkit: Toolkit) -> Iterator[Order | Row]:
    """An order for each capture, and a row for every other record."""
    for record in records:
        if isinstance(record, Capture):
            yield Order(record, profile_of(site_of(record.url, toolkit.config.sites)), toolkit)
        else:
            yield record_row(record, toolkit.config)


def triage(items: Iterable[Order | Row], decide: Callable[[Order], Order | Row]) -> Iterator[Order | Row]:
    """Decide about each page before it is parsed. One whose bytes cannot be skimmed is a reject."""

    def decided(order: Order) -> Order | Row:
        try:
            return decide(order)
        except Exception as error:
            return failure_row(order.capture, error, order.toolkit.config)

    return (decided(item) if isinstance(item, Order) and item.capture.kind == "html" else item for item in items)


def unless_waiting(order: Order, *, hold_back: bool = False) -> Order | Row:
    """Let a page wait if tonight's learning may well give its site another profile.

    With `hold_back` all pages wait, with their fingerprints, so that the unchanged ones need never be parsed.
    """
    profile, config = order.profile, order.toolkit.config
    may_join_sample = profile and could_double(profile.voters, config) and not profile.has_met(order.capture.url)
    if profile and not (may_join_sample or hold_back):
        return order
    fingerprint = order.fingerprint if hold_back and not may_join_sample else None
    known = {"fingerprint": fingerprint, "site_pages": profile.pages if profile else 1}
    return pointer_row("waiting", order.capture, config) | known


def with_excerpt(order: Order) -> Order:
    """Cuts the excerpt now, because batches are filled by its size."""
    _ = order.excerpt
    return order
