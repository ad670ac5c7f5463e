"""A page's outline: its leaves and keywords as hashes. It is all that learning a site needs, and holds no text."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pyarrow as pa
import xxhash

from denoise.arrays import Array, Floats, Hashes, Ints, mix, owners, running_total, sums_between
from denoise.page.leaves import Leaves
from denoise.site.keywords import Keywords
from denoise.site.packing import column_of, pack, records_of, unpack

# `ending` is the path's last step and its parent's, which layouts of one site often share.
LEAF = np.dtype([(name, "<u4") for name in ("path", "ending", "text", "size", "link_size")] + [("prior", "u1")])
# A keyword is a word at a path. Read as one 64-bit number, these sort by key.
KEYWORD = np.dtype([("leaf", "<u4"), ("key", "<u4")])
PRIOR_STEPS = 255
_SURELY_NOISE = 0.2
_HIGH_HALF = np.uint64(0xFFFFFFFF << 32)
_EMPTY = (bytes(8), b"", b"")


@dataclass(frozen=True)
class Outlines:
    """The outlines of several pages. A page's keywords are in order of key, and name their leaf within the page."""

    leaves: Array
    leaf_bounds: Ints
    keywords: Array
    keyword_bounds: Ints
    # The same for one article under several URLs.
    article: Ints

    @classmethod
    def of(cls, leaves: Leaves, keywords: Keywords, ending: Hashes, prior: Floats, title: Hashes) -> "Outlines":
        """`prior` is each leaf's chance of being content, judged from its page alone."""
        bounds = keywords.start.searchsorted(leaves.text_bounds)
        # A leaf without words is its own keyword.
        wordless = (bounds[1:] == bounds[:-1]).nonzero()[0]
        own = np.array([_hash_of_marks(leaves, leaf) for leaf in wordless.tolist()], np.uint64)
        word = np.insert(keywords.hash, bounds[wordless], own)
        bounds = running_total(np.maximum(np.diff(bounds), 1))
        page = owners(leaves.page_bounds)

        records = np.empty(len(leaves), LEAF)
        text = mix(sums_between(word.view(np.int64), bounds))
        for name, hashes in (("path", leaves.path), ("ending", ending), ("text", text)):
            records[name] = hashes >> np.uint64(32)
        records["size"], records["link_size"] = leaves.size, leaves.link_size
        records["prior"] = np.rint(prior * PRIOR_STEPS)

        leaf_in_page = (np.arange(len(leaves)) - leaves.page_bounds[page]).astype(np.uint64)
        keys = (word & _HIGH_HALF) + (leaves.path & _HIGH_HALF | leaf_in_page).repeat(np.diff(bounds))
        keyword_bounds = bounds[leaves.page_bounds]
        for first, end in pairwise(keyword_bounds.tolist()):
            keys[first:end].sort()

        likely = prior > _SURELY_NOISE
        likely |= (sums_between(likely, leaves.page_bounds) == 0)[page]
        article = sums_between(text.view(np.int64) * likely, leaves.page_bounds) + title.view(np.int64)
        return cls(records, leaves.page_bounds, keys.view(KEYWORD), keyword_bounds, article)

    @classmethod
    def from_column(cls, packed: pa.Array) -> "Outlines":
        """A null is a page without leaves."""
        articles, leaves, keywords = unpack(packed, _EMPTY)
        return cls(*records_of(leaves, LEAF), *records_of(keywords, KEYWORD), records_of(articles, "<i8")[0])

    def to_column(self) -> pa.Array:
        articles = column_of(self.article, np.arange(len(self.article) + 1))
        return pack(articles, column_of(self.leaves, self.leaf_bounds), column_of(self.keywords, self.keyword_bounds))

    def templates(self) -> Ints:
        """A hash that pages with mostly the same paths tend to share: the least of their paths."""
        least = np.full(len(self.article), 2**32, np.int64)
        np.minimum.at(least, owners(self.leaf_bounds), self.leaves["path"].astype(np.int64))
        return least


def _hash_of_marks(leaves: Leaves, leaf: int) -> int:
    return xxhash.xxh3_64_intdigest(leaves.marked_text[leaves.text_bounds[leaf] : leaves.text_bounds[leaf + 1]])
