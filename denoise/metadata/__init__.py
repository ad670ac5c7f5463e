"""What a page says about itself: title, author, date, language, description, address and indexing."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from types import MappingProxyType

from denoise.arrays import Bools, Floats, Hashes
from denoise.crawl.records import Capture
from denoise.metadata.author import author_of
from denoise.metadata.byline import Text, find_byline
from denoise.metadata.dates import parse_date
from denoise.metadata.language import language_of
from denoise.metadata.published import published_of
from denoise.metadata.title import SiteNames, title_of
from denoise.page.declared import Declared, tidy
from denoise.page.urls import absolute_url

MAX_URL = 2048
# A rule such as "googlebot: noindex" binds one crawler only, up to the end of its header.
_RULES_FOR_ONE_CRAWLER = re.compile(r"(?<![\w-])(?!max-|unavailable_after)[a-z][\w-]*\s*:.*")
_NOINDEX = re.compile(r"(?:^|[\s,;])noindex\b|(?:^|[,;])\s?none\b")


@dataclass(frozen=True, slots=True)
class Metadata:
    """The fields of schemas.METADATA, where None is unknown, and then what the pipeline needs to know about them."""

    title: str | None
    author: str | None
    published: date | None
    modified: date | None
    language: str | None
    description: str | None
    canonical_url: str | None
    noindex: bool
    # What this page may have in common with others of its site, such as a part of its title.
    habits: tuple[str, ...]
    # The lines that the title, author and dates rest on.
    lines_used: tuple[int, ...]
    # Whether the same page, captured at another time, could give other values.
    is_provisional: bool


def read_metadata(
    declared: Declared,
    capture: Capture,
    lines: Sequence[str],
    scores: Floats,
    habits: Mapping[str, float] = MappingProxyType({}),
    *,
    paths: Hashes | None = None,
    is_code: Bools | None = None,
    is_listing: bool = False,
) -> Metadata:
    """Read a page's metadata from what it declares and from its visible lines, each scored as content.

    `habits` has the share of the site's sampled pages that gave each of `Metadata.habits`. `paths` and `is_code` have
    an entry for each line.
    """
    text = Text.of(lines, scores)
    site = SiteNames.of(declared, capture.url)
    title = title_of(declared, site, text)
    language = language_of(text, declared.language or capture.language)
    byline = find_byline(title, declared, text)
    published = None if is_listing else published_of(declared, byline, capture, language)
    headline = text.find(title)
    return Metadata(
        title=title.removesuffix("¶").strip() or None,
        author=author_of(declared, site, byline, text),
        published=published,
        modified=parse_date(declared.first("article:modified_time") or next(declared.linked("dateModified"), "")),
        language=language,
        description=declared.first("description", "og:description", "twitter:description") or None,
        canonical_url=_canonical_url(declared),
        noindex=any(map(_forbids_indexing, [*declared.values("robots"), tidy(capture.robots or "")])),
        habits=(f"title:{declared.title[:80]}",),
        lines_used=() if headline is None else (headline,),
        is_provisional=False,
    )


def _canonical_url(declared: Declared) -> str | None:
    canonical = declared.canonical and absolute_url(declared.base_url, declared.canonical)
    return canonical if canonical and canonical.startswith("http") and len(canonical) <= MAX_URL else None


def _forbids_indexing(rules: str) -> bool:
    rules = rules.lower()
    return "no" in rules and bool(_NOINDEX.search(_RULES_FOR_ONE_CRAWLER.sub("", rules)))
