"""A site's profile: the sums of its sampled pages' contributions, without what only one page has."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from denoise.arrays import Array, Ints, changes, pack, unpack
from denoise.site.entropy import c_log_c
from denoise.site.outline import Outlines
from denoise.site.tally import ENDING_COLUMNS, KEYWORD_COLUMNS, PATH_COLUMNS, TEXT_COLUMNS, contributions

_WIDTHS = [len(columns) for columns in (KEYWORD_COLUMNS, PATH_COLUMNS, ENDING_COLUMNS, TEXT_COLUMNS)]


class Table(NamedTuple):
    """Distinct keys in order, and an array of their values for each column."""

    key: Array
    values: Array

    @classmethod
    def summing(cls, key: Array, values: Array) -> "Table":
        # Sorting numbers that carry their own position is several times faster than argsort.
        packed = key.astype(np.uint64) << np.uint64(32) | np.arange(len(key), dtype=np.uint64)
        packed.sort()
        order = (packed & np.uint64(0xFFFFFFFF)).view(np.int64)
        first = changes(packed >> np.uint64(32)).nonzero()[0]
        return cls(key[order[first]], np.add.reduceat(values.take(order, axis=1), first, axis=1))

    def where(self, chosen: Array) -> "Table":
        return Table(self.key[chosen], self.values.compress(chosen, axis=1))


@dataclass(frozen=True)
class Counts:
    """Sums over some of a site's pages. Addition is associative and commutative, so any merge gives the same."""

    articles: Ints
    # Keywords, paths, endings and texts.
    tables: tuple[Table, ...]

    @classmethod
    def of(cls, outlines: Sequence[bytes]) -> "Counts":
        pages = Outlines.from_bytes(outlines)
        tables = tuple(Table.summing(rows.key, rows.values) for rows in contributions(pages)[:4])
        return cls(np.sort(pages.article), tables)

    def __add__(self, other: "Counts") -> "Counts":
        tables = tuple(
            Table.summing(np.concatenate([a.key, b.key]), np.hstack([a.values, b.values]))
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

    def profile(self) -> "Profile":
        keywords, *others = self.tables
        count, total_c_log_c = keywords.values
        # Only where one page has all of a keyword does Σ c·log c reach C·log C.
        shared = [keywords.where(total_c_log_c < c_log_c(count))]
        # A page that is not in the sample can still meet a path that only one sampled page has.
        shared += [*others[:2], others[2].where(others[2].values[0] > 1)]
        return Profile(self.articles, tuple(Table(table.key, table.values.astype("<f4")) for table in shared))


@dataclass(frozen=True)
class Profile:
    """What is known about one site. A keyword or text that is absent counts as unique to its page."""

    articles: Ints
    tables: tuple[Table, ...]

    @property
    def pages(self) -> int:
        """How many pages it was learned from."""
        return len(self.articles)

    def has_sampled(self, article: int) -> bool:
        return bool(self.articles[self.articles.searchsorted(article) % self.pages] == article)

    def to_bytes(self) -> bytes:
        return pack(self.articles.tobytes(), *(part.tobytes() for table in self.tables for part in table))

    @classmethod
    def from_bytes(cls, data: bytes) -> "Profile":
        articles, *parts = unpack(data)
        tables = tuple(
            Table(np.frombuffer(keys, "<u4"), np.frombuffer(values, "<f4").reshape(width, -1))
            for keys, values, width in zip(parts[0::2], parts[1::2], _WIDTHS, strict=True)
        )
        return cls(np.frombuffer(articles, "<i8"), tables)
