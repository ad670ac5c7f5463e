"""A site's profile: the sums of its sampled pages' contributions, without what only one page has."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from denoise.arrays import Array, Ints, changes
from denoise.site.contributions import ENDING_COLUMNS, KEYWORD_COLUMNS, PATH_COLUMNS, TEXT_COLUMNS, contributions
from denoise.site.entropy import c_log_c
from denoise.site.outline import Outlines
from denoise.site.packing import pack_one, unpack_one

_WIDTHS = [len(columns) for columns in (KEYWORD_COLUMNS, PATH_COLUMNS, ENDING_COLUMNS, TEXT_COLUMNS)]


class Sums(NamedTuple):
    """Distinct keys in order, and an array of their values for each column."""

    key: Array
    values: Array

    @classmethod
    def summing(cls, key: Array, values: Array) -> "Sums":
        # Sorting numbers that carry their own position is several times faster than argsort.
        packed = key.astype(np.uint64) << np.uint64(32) | np.arange(len(key), dtype=np.uint64)
        packed.sort()
        order = (packed & np.uint64(0xFFFFFFFF)).view(np.int64)
        first = changes(packed >> np.uint64(32)).nonzero()[0]
        return cls(key[order[first]], np.add.reduceat(values.take(order, axis=1), first, axis=1))

    def where(self, chosen: Array) -> "Sums":
        return Sums(self.key.compress(chosen), self.values.compress(chosen, axis=1))


@dataclass(frozen=True)
class Counts:
    """Sums over some of a site's pages. Addition is associative and commutative, so any merge gives the same."""

    articles: Ints
    # Keywords, paths, endings and texts.
    tables: tuple[Sums, ...]

    @classmethod
    def of(cls, outlines: Sequence[bytes]) -> "Counts":
        return cls.of_each([outlines])[0]

    @classmethod
    def of_each(cls, groups: Sequence[Sequence[bytes]]) -> list["Counts"]:
        """Most sites have a few pages, and counting many at once shares the fixed cost of array operations."""
        pages = Outlines.from_column(pa.array(chain(*groups), pa.binary()))
        tallies = contributions(pages)[:4]
        counts = []
        for first, end in pairwise(accumulate(map(len, groups), initial=0)):
            spans = ((rows, slice(rows.bounds[first], rows.bounds[end])) for rows in tallies)
            tables = tuple(Sums.summing(rows.key[span], rows.values[:, span]) for rows, span in spans)
            counts.append(cls(np.sort(pages.article[first:end]), tables))
        return counts

    def __add__(self, other: "Counts") -> "Counts":
        tables = tuple(
            Sums.summing(np.concatenate([a.key, b.key]), np.hstack([a.values, b.values]))
            for a, b in zip(self.tables, other.tables, strict=True)
        )
        return Counts(np.sort(np.concatenate([self.articles, other.articles])), tables)

    @property
    def pages(self) -> int:
        return len(self.articles)

    def common_paths(self) -> list[int]:
        """The paths that at least half of the pages have. A redesign replaces them."""
        paths = self.tables[1]
        return [int(path) for path in paths.key[2 * paths.values[0] >= self.pages]]

    def pruned(self) -> "Counts":
        """Without what only one page has. No further page can be added to the result."""
        keywords, paths, endings, texts = self.tables
        count, total_c_log_c = keywords.values
        # Only where one page has all of a keyword does Σ c·log c reach C·log C.
        keywords = keywords.where(total_c_log_c < c_log_c(count))
        # A page that is not in the sample can still meet a path that only one sampled page has.
        return Counts(self.articles, (keywords, paths, endings, texts.where(texts.values[0] > 1)))

    def profile(self) -> "Profile":
        return Profile(self.articles, tuple(Sums(key, values.astype("<f4")) for key, values in self.pruned().tables))


@dataclass(frozen=True)
class Profile:
    """What is known about one site. A keyword or text that is absent counts as unique to its page."""

    articles: Ints
    tables: tuple[Sums, ...]

    @property
    def pages(self) -> int:
        """How many pages it was learned from."""
        return len(self.articles)

    def has_sampled(self, article: int) -> bool:
        return bool(self.articles[self.articles.searchsorted(article) % self.pages] == article)

    def to_bytes(self) -> bytes:
        return pack_one(self.articles.tobytes(), *(part.tobytes() for table in self.tables for part in table))

    @classmethod
    def from_bytes(cls, data: bytes) -> "Profile":
        articles, *parts = unpack_one(data)
        tables = tuple(
            Sums(np.frombuffer(keys, "<u4"), np.frombuffer(values, "<f4").reshape(width, -1))
            for keys, values, width in zip(parts[0::2], parts[1::2], _WIDTHS, strict=True)
        )
        return cls(np.frombuffer(articles, "<i8"), tables)
