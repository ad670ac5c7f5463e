"""A page's outline: its leaves and keywords as hashes. It is all that counting needs, and holds no text."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import xxhash

from denoise.arrays import Array, Floats, Hashes, Ints, mix, owners, running_total, sums_between
from denoise.page.leaves import Leaves
from denoise.site.keywords import Keywords
from denoise.site.packing import pack, unpack

# `ending` is the path's last step and its parent's, which layouts of one site often share.
LEAF = np.dtype([(name, "<u4") for name in ("path", "ending", "text", "size", "link_size")] + [("prior", "u1")])
# One use of a keyword. `key` stands for the word at the leaf's path.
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

    @classmethod
    def of(cls, leaves: Leaves, keywords: Keywords, ending: Hashes, prior: Floats, title: Hashes) -> "Outlines":
        """`prior` is each leaf's chance of being content, judged from its page alone."""
        word, word_bounds = _keywords_of_leaves(leaves, keywords)
        page, words = owners(leaves.page_bounds), np.diff(word_bounds)
        text = mix(sums_between(word.view(np.int64), word_bounds))

        records = np.empty(len(leaves), LEAF)
        records["path"], records["ending"], records["text"] = map(_shortened, (leaves.path, ending, text))
        records["size"], records["link_size"] = leaves.size, leaves.link_size
        records["prior"] = np.rint(prior * PRIOR_STEPS)

        uses = np.empty(len(word), KEYWORD)
        uses["key"] = _shortened(word) + records["path"].repeat(words)
        uses["leaf"] = (np.arange(len(leaves)) - leaves.page_bounds[page]).repeat(words)
        keyword_bounds = word_bounds[leaves.page_bounds]
        _sort_by_key(uses, keyword_bounds)

        likely = prior > _SURELY_NOISE
        likely |= (sums_between(likely, leaves.page_bounds) == 0)[page]
        article = sums_between(text.view(np.int64) * likely, leaves.page_bounds) + title.view(np.int64)
        return cls(records, leaves.page_bounds, uses, keyword_bounds, article)

    @classmethod
    def from_bytes(cls, pages: Sequence[bytes]) -> "Outlines":
        articles, leaves, keywords = zip(*map(unpack, pages), strict=True)
        return cls(*_records(leaves, LEAF), *_records(keywords, KEYWORD), np.frombuffer(b"".join(articles), "<i8"))

    def to_bytes(self, page: int) -> bytes:
        """One page's outline, as profiles/samples stores it."""
        leaves = self.leaves[self.leaf_bounds[page] : self.leaf_bounds[page + 1]]
        keywords = self.keywords[self.keyword_bounds[page] : self.keyword_bounds[page + 1]]
        return pack(self.article[page].tobytes(), leaves.tobytes(), keywords.tobytes())


def _keywords_of_leaves(leaves: Leaves, keywords: Keywords) -> tuple[Hashes, Ints]:
    """The hash of each keyword, and each leaf's keywords. A leaf without words is its own keyword."""
    bounds = keywords.start.searchsorted(leaves.text_bounds)
    wordless = (bounds[1:] == bounds[:-1]).nonzero()[0]
    spans = zip(leaves.text_bounds[wordless].tolist(), leaves.text_bounds[wordless + 1].tolist(), strict=True)
    own = np.array([xxhash.xxh3_64_intdigest(leaves.marked_text[start:end]) for start, end in spans], np.uint64)
    return np.insert(keywords.hash, bounds[wordless], own), running_total(np.maximum(np.diff(bounds), 1))


def _shortened(hashes: Hashes) -> Array:
    return (hashes >> np.uint64(32)).astype(np.uint32)


def _sort_by_key(uses: Array, page_bounds: Ints) -> None:
    """`key` is a record's high half, and NumPy sorts plain numbers many times faster than records."""
    numbers = uses.view("<u8")
    for first, end in pairwise(page_bounds.tolist()):
        numbers[first:end].sort()


def _records(parts: Sequence[memoryview], dtype: np.dtype[np.void]) -> tuple[Array, Ints]:
    counts = np.array([len(part) // dtype.itemsize for part in parts])
    return np.frombuffer(b"".join(parts), dtype), running_total(counts)
