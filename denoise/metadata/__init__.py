"""What a page says about itself: title, author, date, language, description, address and indexing."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from denoise.arrays import Floats
from denoise.crawl.records import Capture
from denoise.metadata.author import author_of
from denoise.metadata.byline import Text, find_byline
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
    """The fields of schemas.METADATA; None is unknown."""

    title: str | None
    author: str | None
    published: date | None
    language: str | None
    description: str | None
    canonical_url: str | None
    noindex: bool


def read_metadata(declared: Declared, capture: Capture, lines: Sequence[str], scores: Floats) -> Metadata:
    """Read a page's metadata from what it declares and from its visible lines, each scored as content."""
    text = Text.of(lines, scores)
    site = SiteNames.of(declared, capture.url)
    title = title_of(declared, site, text)
    language = language_of(text, declared.language or capture.language)
    byline = find_byline(title, declared, text)
    return Metadata(
        title=title.removesuffix("¶").strip() or None,
        author=author_of(declared, site, byline, text),
        published=published_of(declared, byline, capture, language),
        language=language,
        description=declared.first("description", "og:description", "twitter:description") or None,
        canonical_url=_canonical_url(declared),
        noindex=any(map(_forbids_indexing, [*declared.values("robots"), tidy(capture.robots or "")])),
    )


def _canonical_url(declared: Declared) -> str | None:
    canonical = declared.canonical and absolute_url(declared.base_url, declared.canonical)
    return canonical if canonical and canonical.startswith("http") and len(canonical) <= MAX_URL else None


def _forbids_indexing(rules: str) -> bool:
    rules = rules.lower()
    return "no" in rules and bool(_NOINDEX.search(_RULES_FOR_ONE_CRAWLER.sub("", rules)))
