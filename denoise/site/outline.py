"""A page's outline: its leaves and keywords as hashes. It is all that learning a site needs, and holds no text."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import ClassVar

import numpy as np
import xxhash

from denoise.arrays import (
    Array,
    Floats,
    Hashes,
    Ints,
    joined_records,
    mix,
    owners,
    pack,
    running_total,
    sums_between,
    unpack,
)
from denoise.page.leaves import Leaves
from denoise.site.keywords import Keywords

# `ending` is the path's last step and its parent's, which layouts of one site often share.
LEAF = np.dtype([(name, "<u4") for name in ("path", "ending", "text", "size", "link_size")] + [("prior", "u1")])
# A keyword is a word at a path. Read as one 64-bit number, these sort by key.
KEYWORD = np.dtype([("leaf", "<u4"), ("key", "<u4")])
PRIOR_STEPS = 255
_SURELY_NOISE = 0.2


@dataclass(frozen=True)
class Outlines:
    """The outlines of several pages. A page's keywords are in order of key, and name their leaf within the page."""

    leaves: Array
    leaf_bounds: Ints
    keywords: Array
    keyword_bounds: Ints
    # The same for one article under several URLs.
    article: Ints

    EMPTY: ClassVar[bytes] = pack(bytes(8), b"", b"")

    @classmethod
    def of(cls, leaves: Leaves, keywords: Keywords, ending: Hashes, prior: Floats, title: Hashes) -> "Outlines":
        """`prior` is each leaf's chance of being content, judged from its page alone."""
        bounds = keywords.start.searchsorted(leaves.text_bounds)
        # A leaf without words is its own keyword.
        wordless = (bounds[1:] == bounds[:-1]).nonzero()[0]
        own = np.array([_hash_of_marks(leaves, leaf) for leaf in wordless.tolist()], np.uint64)
        word = np.insert(keywords.hash, bounds[wordless], own)
        bounds = running_total(np.maximum(np.diff(bounds), 1))
        leaf = owners(bounds)
        page = owners(leaves.page_bounds)

        records = np.empty(len(leaves), LEAF)
        text = mix(sums_between(word.view(np.int64), bounds))
        for name, hashes in (("path", leaves.path), ("ending", ending), ("text", text)):
            records[name] = hashes >> np.uint64(32)
        records["size"], records["link_size"] = leaves.size, leaves.link_size
        records["prior"] = np.rint(prior * PRIOR_STEPS)

        leaf_in_page = (np.arange(len(leaves)) - leaves.page_bounds[page]).astype(np.uint64)
        keys = (word + (leaves.path >> np.uint64(32) << np.uint64(32))[leaf]) >> np.uint64(32) << np.uint64(32)
        keys |= leaf_in_page[leaf]
        keyword_bounds = bounds[leaves.page_bounds]
        for first, end in pairwise(keyword_bounds.tolist()):
            keys[first:end].sort()

        likely = prior > _SURELY_NOISE
        likely |= (sums_between(likely, leaves.page_bounds) == 0)[page]
        article = sums_between(text.view(np.int64) * likely, leaves.page_bounds) + title.view(np.int64)
        return cls(records, leaves.page_bounds, keys.view(KEYWORD), keyword_bounds, article)

    @classmethod
    def from_bytes(cls, packed: Sequence[bytes]) -> "Outlines":
        articles, leaves, keywords = zip(*map(unpack, packed), strict=True)
        return cls(
            *joined_records(leaves, LEAF),
            *joined_records(keywords, KEYWORD),
            np.frombuffer(b"".join(articles), "<i8"),
        )

    def to_bytes(self) -> list[bytes]:
        spans = zip(pairwise(self.leaf_bounds.tolist()), pairwise(self.keyword_bounds.tolist()), strict=True)
        return [
            pack(self.article[page].tobytes(), self.leaves[a:b].tobytes(), self.keywords[c:d].tobytes())
            for page, ((a, b), (c, d)) in enumerate(spans)
        ]

    def templates(self) -> Ints:
        """A hash that pages with mostly the same paths tend to share: the least of their paths."""
        least = np.full(len(self.article), 2**32, np.int64)
        np.minimum.at(least, owners(self.leaf_bounds), self.leaves["path"].astype(np.int64))
        return least


def _hash_of_marks(leaves: Leaves, leaf: int) -> int:
    return xxhash.xxh3_64_intdigest(leaves.marked_text[leaves.text_bounds[leaf] : leaves.text_bounds[leaf + 1]])
