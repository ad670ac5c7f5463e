# cython: infer_types=True
"""What a page contributes to its site's statistics. Learning adds these counts up; scoring looks them up."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import cython
import numpy as np
from numpy.typing import NDArray

from denoise import views
from denoise.site.entropy import c_log_c
from denoise.site.numbering import Numbering
from denoise.site.outline import Outline

# The columns of endings and paths, as stored. All are whole numbers, so that sums do not depend on their order.
ENDING_COLUMNS = ("pages", "leaves", "size", "link_size", "voted_size", "sized_prior")
PATH_COLUMNS = (*ENDING_COLUMNS, "words", "c_log_c", "voters", "vote", "longest")


@cython.final
@cython.cclass
class Table:
    """Distinct keys in rising order, and a row of values for each. It is stored column after column."""

    rows: cython.int
    keys: views.Hashes
    values: views.Floats

    def __init__(self, keys: NDArray[Any], columns: NDArray[Any]) -> None:
        self.rows = len(keys)
        self.keys, self.values = keys.astype(np.uint64).data, views.floats(columns.copy())

    def __reduce__(self) -> tuple[Any, ...]:
        return Table, (np.asarray(self.keys), np.asarray(self.values))

    def stored(self) -> tuple[bytes, bytes]:
        return np.asarray(self.keys, "<u4").tobytes(), np.asarray(self.values, "<f4").tobytes()

    @cython.ccall
    def row_of(self, key: cython.ulonglong) -> cython.int:
        """-1 if it has no such key."""
        first: cython.int = 0
        left: cython.int = self.rows
        while left > 1:
            half = left >> 1
            first += half * (self.keys[first + half] <= key)
            left -= half
        return first if left and self.keys[first] == key else -1

    @cython.ccall
    def value(self, row: cython.int, column: cython.int) -> cython.double:
        return self.values[column * self.rows + row]


@cython.final
@cython.no_gc
@cython.cclass
class Counts:
    """Of the leaves at one path, or with one ending."""

    key: cython.ulonglong
    pages: float
    leaves: float
    size: float
    link_size: float
    # A page that another model judged adds its counts but not its opinions, so those have totals of their own.
    voted_size: float
    sized_prior: float
    words: float
    c_log_c: float
    voters: float
    # Summed over the pages: the mean prior by size, and the size of the longest leaf.
    vote: float
    longest: float

    @cython.ccall
    def clear(self) -> cython.void:
        self.pages = self.leaves = self.size = self.link_size = self.voted_size = self.sized_prior = 0.0
        self.words = self.c_log_c = self.voters = self.vote = self.longest = 0.0

    @cython.ccall
    def add_ending(self, endings: Table, row: cython.int) -> cython.void:
        self.pages += endings.value(row, 0)
        self.leaves += endings.value(row, 1)
        self.size += endings.value(row, 2)
        self.link_size += endings.value(row, 3)
        self.voted_size += endings.value(row, 4)
        self.sized_prior += endings.value(row, 5)

    @cython.ccall
    def add_path(self, paths: Table, row: cython.int) -> cython.void:
        self.add_ending(paths, row)
        self.words += paths.value(row, 6)
        self.c_log_c += paths.value(row, 7)
        self.voters += paths.value(row, 8)
        self.vote += paths.value(row, 9)
        self.longest += paths.value(row, 10)


@cython.final
@cython.cclass
class PageCounts:
    """One page's counts by path, or by ending: `keys` has each leaf's."""

    distinct: list[Counts]
    of_leaf: list[Counts]

    def __init__(self, outline: Outline, keys: views.Hashes, is_voter: cython.bint = True) -> None:
        self.distinct, self.of_leaf = [], []
        numbering = Numbering(outline.leaves)
        counts: Counts
        for leaf in range(outline.leaves):
            number = numbering.number(keys[leaf])
            if number == len(self.distinct):
                counts = Counts.__new__(Counts)
                counts.clear()
                counts.key = keys[leaf]
                self.distinct.append(counts)
            counts = self.distinct[number]
            size: float = outline.sizes[leaf]
            counts.leaves += 1
            counts.size += size
            counts.link_size += outline.link_sizes[leaf]
            counts.voted_size += size * is_voter
            counts.sized_prior += size * is_voter * outline.priors[leaf]
            counts.longest = max(counts.longest, size)
            self.of_leaf.append(counts)
        for use in range(len(outline.keyword_leaves)):
            counts = self.of_leaf[outline.keyword_leaves[use]]
            counts.words += 1
        for counts in self.distinct:
            counts.pages, counts.voters = 1.0, 1.0 if counts.voted_size else 0.0
            counts.c_log_c = c_log_c(counts.words)
            counts.vote = counts.sized_prior // max(counts.size, 1.0)


def count_site(outlines: Sequence[Outline], is_voter: Sequence[bool]) -> tuple[Table, Table, Table, Table]:
    """The tables of keywords, paths, endings and texts. A keyword or text that only one page has is left out."""
    pages = list(zip(outlines, is_voter, strict=True))
    # A page that is not in the sample can still meet a path that only one sampled page has.
    paths = _summed([PageCounts(outline, outline.paths, votes) for outline, votes in pages], PATH_COLUMNS)
    endings = _summed([PageCounts(outline, outline.endings, votes) for outline, votes in pages], ENDING_COLUMNS)
    texts, having = np.unique(np.concatenate([np.unique(outline.texts) for outline in outlines]), return_counts=True)
    return _shared_keywords(outlines), paths, endings, Table(texts[having > 1], having[having > 1])


def _summed(pages: Iterable[PageCounts], columns: Sequence[str]) -> Table:
    rows = [counts for page in pages for counts in page.distinct]
    keys, row = np.unique(np.array([counts.key for counts in rows], np.uint64), return_inverse=True)
    return Table(keys, np.array([np.bincount(row, [getattr(counts, name) for counts in rows]) for name in columns]))


def _shared_keywords(outlines: Sequence[Outline]) -> Table:
    of_pages = [np.unique(outline.keywords, return_counts=True) for outline in outlines]
    keys, counts = map(np.concatenate, zip(*of_pages, strict=True))
    keys, row, pages = np.unique(keys, return_inverse=True, return_counts=True)
    columns = np.array([np.bincount(row, counts), np.bincount(row, [c_log_c(count) for count in counts.tolist()])])
    return Table(keys[pages > 1], columns[:, pages > 1])
