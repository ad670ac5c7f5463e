"""The hashes by which a document is compared with its earlier self and with others."""

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import unquote

import xxhash

from denoise.store.schemas import METADATA

# Walls and error pages say little. A longer text is a page's own.
LONGEST_NOTICE_BYTES = 2000
URLS_SHARING_A_NOTICE = 3
# What a notice fills in for each request: a time, a day, an address, or a token of six characters or more.
_FILLED_IN = re.compile(r"\d\d?:\d\d(?::\d\d)?|(?<![a-z\d])(?=[a-z\d.:-]{6})(?=[a-z.:-]{0,12}\d)[a-z\d.:-]++")


def hashes_of(document: Mapping[str, Any], telling_noise: str = "") -> dict[str, int | None]:
    """`telling_noise` is text outside the document in which the captures of one notice would agree too."""
    title, canonical, text, tables = (document[name] for name in ("title", "canonical_url", "text", "tables"))
    is_notice_sized = 0 < len(text.encode()) <= LONGEST_NOTICE_BYTES and not any(t["in_content"] for t in tables)
    parts = document.get("sections"), document.get("keywords")
    product, comments = document.get("product"), _undated(document.get("comments"))
    fields = _undated(document.get("posts")), document.get("breadcrumbs"), document.get("next_url")
    return {
        "gist": gist_of(text + telling_noise, document["url"]) if is_notice_sized else None,
        # A header can set `noindex` and lift it again while the page stays the same.
        "metadata_hash": _hash([False if name == "noindex" else document[name] for name, _ in METADATA]),
        "title_hash": title and _hash(title.casefold()),
        # Without the scheme and www., under which one page is often served in several ways.
        "canonical_hash": canonical and _hash(canonical.partition("//")[2].removeprefix("www.").rstrip("/")),
        "tables_hash": _hash([table["rows"] for table in tables]) if tables else None,
        # As Spark's xxhash64 gives it, which hashes the Markdown that earlier formats stored.
        "markdown_hash": int.from_bytes(xxhash.xxh64_digest(document["markdown"].encode(), seed=42), signed=True),
        "product_hash": _hash(product) if product else None,
        "comments_hash": _hash(comments) if comments else None,
        "fields_hash": _hash(fields) if any(fields) else None,
        "parts_hash": _hash(parts) if parts != (None, None) else None,
    }


def gist_of(text: str, url: str) -> int:
    """The same for "No page at /a1. Reference 5f3c9e" and "No page at /b2. Reference 77d0b1" at those paths."""
    path = _path_of(url)
    for spelling in (url, unquote(url), path, unquote(path)):
        text = text.replace(spelling, "") if len(spelling) > 1 else text
    return _hash(_FILLED_IN.sub("", text.lower()).split())


def _undated(posts: list[dict[str, Any]] | None) -> list[tuple[str | None, ...]]:
    """A post's day moves as "3 days ago" becomes "1 week ago" and then a date. That is no change."""
    return [(post["author"], post["text"], post["anchor"]) for post in posts or ()]


def _path_of(url: str) -> str:
    return "/" + url.partition("//")[2].partition("/")[2]


def _hash(value: object) -> int:
    return int.from_bytes(xxhash.xxh3_64_digest(repr(value).encode()), signed=True)
