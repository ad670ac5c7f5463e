"""Which of a site's pages it is learned from. The choice needs only their URLs, so no page is parsed for it."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from operator import itemgetter
from typing import Any, TypeVar

import xxhash

from denoise.config import Config

Pointer = TypeVar("Pointer", bound=Mapping[str, Any])

# Fewer pages than this say little about a site's design.
PAGES_TO_SHOW_DESIGN = 3
_UNDATED = datetime.min.replace(tzinfo=UTC)
_AFTER_HOST = re.compile(r"(?:[^/?#]*//)?[^/?#]*([^?#]*)(\??)")
_NUMBER = re.compile(r"\d+")


def fewest_pages(config: Config) -> int:
    """The size of the smallest sample. A second page tells the model too little to pay for parsing both twice."""
    return 2 if config.method == "admj" else min(max(config.profiles.sample_pages, 2), 3)


def could_double(pages: int, config: Config) -> bool:
    """Whether a sample of so many pages has room for as many again. If not, its profile is there to stay."""
    return 2 * pages <= config.profiles.sample_pages


def shape_of(url: str) -> int:
    """A hash that URLs of one kind of page tend to share: of their first folder, depth and having a query."""
    match = _AFTER_HOST.match(url)
    assert match, "every part of the pattern is optional"
    *folders, _ = match[1].rstrip("/").split("/")
    shape = f"{_NUMBER.sub('0', ''.join(folders[:2]))} {len(folders)} {match[2]}"
    return xxhash.xxh32_intdigest(shape.encode())


def choose_sample(pointers: Iterable[Pointer], limit: int) -> list[Pointer]:
    """At most `limit` of one site's captures: the shapes of URL take turns, each in the order of `doc_id`, a hash.

    Each URL counts once, with its newest capture. The order of the captures does not matter, and choosing among the
    choices from several parts of a crawl gives the choice from all of it.
    """
    newest = {pointer["doc_id"]: pointer for pointer in sorted(pointers, key=_recency)}
    taken: Counter[int] = Counter()
    turns = []
    for doc_id in sorted(newest):
        taken[shape := newest[doc_id]["template"]] += 1
        turns.append((taken[shape], newest[doc_id]))
    return [pointer for _, pointer in sorted(turns, key=itemgetter(0))[:limit]]


def _recency(pointer: Mapping[str, Any]) -> tuple[datetime, str, int]:
    return pointer["fetched_at"] or _UNDATED, pointer["source_file"], pointer["offset"]
