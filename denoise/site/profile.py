"""A site's profile: the sums of its sampled pages' contributions, their shared habits, and its window."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
import orjson
import xxhash

from denoise.arrays import Array, Bools, changes
from denoise.site.contributions import TABLE_COLUMNS, PageRows, contributions
from denoise.site.entropy import c_log_c
from denoise.site.outline import Outlines
from denoise.site.packing import pack, unpack
from denoise.site.window import Window


class Sums(NamedTuple):
    """Distinct keys in order, and an array of their values for each column."""

    key: Array
    values: Array

    @classmethod
    def of(cls, rows: PageRows) -> "Sums":
        order = rows.key.argsort()
        first = changes(rows.key[order]).nonzero()[0]
        return cls(rows.key[order[first]], np.add.reduceat(rows.values.take(order, axis=1), first, axis=1))

    def where(self, chosen: Array) -> "Sums":
        return Sums(self.key.compress(chosen), self.values.compress(chosen, axis=1))


@dataclass(frozen=True)
class Profile:
    """What is known about one site. A keyword or text that is absent counts as unique to its page."""

    urls: frozenset[str]
    articles: frozenset[int]
    # How many of the sampled pages the present model judged.
    voters: int
    # Keywords, paths, endings and texts.
    tables: tuple[Sums, ...]
    # The share of the voters that have each habit, if two or more do.
    habits: Mapping[str, float] = field(default_factory=dict)
    window: Window | None = None
    # URLs that were studied and left out, such as further addresses of one article.
    passed_over: frozenset[str] = frozenset()

    @classmethod
    def of(
        cls, outlines: Outlines, urls: Sequence[str], is_voter: Bools | None = None, habits: Iterable[str] = ()
    ) -> "Profile":
        """All sums are whole numbers, so the order of the pages does not matter. `habits` are the voters' together."""
        keywords, paths, endings, texts = map(Sums.of, contributions(outlines, is_voter)[:4])
        count, total_c_log_c = keywords.values
        # Only where one page has all of a keyword does Σ c·log c reach C·log C.
        shared_keywords = keywords.where(total_c_log_c < c_log_c(count))
        # A page that is not in the sample can still meet a path that only one sampled page has.
        tables = (shared_keywords, paths, endings, texts.where(texts.values[0] > 1))
        voters = len(urls) if is_voter is None else int(is_voter.sum())
        return cls(
            urls=frozenset(urls),
            articles=frozenset(outlines.article.tolist()),
            voters=voters,
            tables=tuple(Sums(key, values.astype("<f4")) for key, values in tables),
            habits={habit: pages / voters for habit, pages in sorted(Counter(habits).items()) if pages > 1},
        )

    @property
    def pages(self) -> int:
        """How many pages it was learned from."""
        return len(self.urls)

    def has_met(self, url: str) -> bool:
        return url in self.urls or url in self.passed_over

    def has_sampled(self, url: str, article: int) -> bool:
        return url in self.urls or article in self.articles

    def common_paths(self) -> list[int]:
        """The paths that at least half of the sampled pages have."""
        paths = self.tables[1]
        return [int(path) for path in paths.key[2 * paths.values[0] >= self.pages]]

    @cached_property
    def digest(self) -> bytes:
        return xxhash.xxh3_128_digest(self.to_bytes())

    def to_bytes(self) -> bytes:
        facts = [
            sorted(self.urls),
            sorted(self.articles),
            self.voters,
            self.habits,
            self.window,
            sorted(self.passed_over),
        ]
        return pack(orjson.dumps(facts), *(part.tobytes() for table in self.tables for part in table))

    @classmethod
    def from_bytes(cls, data: bytes) -> "Profile":
        facts, *parts = unpack(data)
        urls, articles, voters, habits, window, passed_over = orjson.loads(facts)
        tables = tuple(
            Sums(np.frombuffer(keys, "<u4"), np.frombuffer(values, "<f4").reshape(len(columns), -1))
            for keys, values, columns in zip(parts[0::2], parts[1::2], TABLE_COLUMNS, strict=True)
        )
        window = window and Window.from_json(window)
        return cls(frozenset(urls), frozenset(articles), voters, tables, habits, window, frozenset(passed_over))
