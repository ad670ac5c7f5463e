"""Boxes of headlines, which a live site shows on every page and changes every day.

Their links are cut out of a page's bytes before it is fingerprinted or parsed. So they cannot affect its document.
"""

import html
import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Mapping

import xxhash

from denoise.site.sampling import PAGES_TO_SHOW_DESIGN

_INLINE_TAG = rb"</?(?:span|time|em|i|b|strong|small|font|img)\b[^<>]*+>"
# Beside its link, an item may have only a date or a rank.
_BESIDE_LINK = rb"(?:[\s\d./:()\[\]-]++|%b)*+" % _INLINE_TAG
_ITEM = rb"\s*+<li\b[^<>]*+>%b<a\s[^<>]*+>(?:[^<]++|%b)*+</a>%b(?:</li>)?" % (_BESIDE_LINK, _INLINE_TAG, _BESIDE_LINK)
_ITEMS = rb"(?:%b){3,30}+(?=\s*+</[uo]l>)" % _ITEM
_LIST, _LIST_ITEMS = re.compile(rb"<[uo]l\b[^<>]*+>(%b)" % _ITEMS), re.compile(_ITEMS)
_HREF = re.compile(rb"""<a\s[^<>]*?\bhref=["']?([^"'\s>]*)""")
_MARKUP = re.compile(rb"<[^<>]*+>|\s++")
# A box is known by the tags before its first item, as far back as a heading and the element round that.
_TAGS_OF_AN_OPENING, _LONGEST_OPENING = 4, 400
# The items of a menu are shorter.
_SHORTEST_HEADLINE = 20
_MOST_BOXES = 8


def find_lists(body: bytes, noise_links: Container[str]) -> dict[str, int | None]:
    """A page's lists of headlines by their openings: each with a hash of its items, or None if it may be content."""
    lists: dict[str, int | None] = {}
    for match in _LIST.finditer(body):
        items, links = match[1], _HREF.findall(match[1])
        if len(_MARKUP.sub(b"", items)) >= _SHORTEST_HEADLINE * len(links) > 0:
            before = body[max(match.start(1) - _LONGEST_OPENING, 0) : match.start(1)]
            opening = b"<".join([b"", *before.split(b"<")[1:][-_TAGS_OF_AN_OPENING:]]).decode("latin-1")
            is_noise = all(html.unescape(link.decode(errors="replace")) in noise_links for link in links)
            lists[opening] = xxhash.xxh3_64_intdigest(items) if is_noise and opening not in lists else None
    return lists


def choose_boxes(pages: Iterable[Mapping[str, int | None]]) -> tuple[str, ...]:
    """The openings of the lists that are the same on several pages, and noise on all."""
    seen: defaultdict[str, Counter[int | None]] = defaultdict(Counter)
    for lists in pages:
        for opening, items in lists.items():
            seen[opening][items] += 1
    shared = (o for o, pages in seen.items() if None not in pages and max(pages.values()) >= PAGES_TO_SHOW_DESIGN)
    return tuple(sorted(shared, key=lambda opening: (-seen[opening].total(), opening))[:_MOST_BOXES])


def without_boxes(body: bytes, openings: Iterable[str]) -> bytes:
    """A box that holds anything but links stays as it is."""
    for opening in openings:
        start = body.find(opening.encode("latin-1"))
        if start >= 0 and (items := _LIST_ITEMS.match(body, start + len(opening))):
            body = body[: items.start()] + body[items.end() :]
    return body
