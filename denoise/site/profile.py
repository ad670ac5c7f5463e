"""A site's profile: the sums of its sampled pages' counts, their shared habits, and their boxes of headlines."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import orjson
import xxhash

from denoise.site.counts import Table, count_site
from denoise.site.outline import Outline
from denoise.site.packing import pack, unpack
from denoise.site.sampling import PAGES_TO_SHOW_DESIGN

_NEARLY_ALL = 0.75


@dataclass(frozen=True)
class Profile:
    """What is known about one site. A keyword or text that is absent counts as unique to its page."""

    urls: frozenset[str]
    articles: frozenset[int]
    # How many of the sampled pages the present model judged.
    voters: int
    keywords: Table
    paths: Table
    endings: Table
    texts: Table
    # The share of the voters that have each habit, if two or more do.
    habits: Mapping[str, float]
    # Whether most of its outlines are rough, so that a page's must be too.
    is_rough: bool
    # The paths at which nearly all pages have one leaf, with the same text.
    fixed_paths: frozenset[int]
    # The markup that opens each of the site's boxes of headlines, as Latin-1.
    boxes: tuple[str, ...] = ()
    # URLs that were read for the sample and left out, such as further addresses of one article.
    passed_over: frozenset[str] = frozenset()

    @classmethod
    def of(
        cls, outlines: Sequence[Outline], urls: Sequence[str], habits: Iterable[str] = (), is_voter: Sequence[bool] = ()
    ) -> "Profile":
        """The order of the pages does not matter. By default all vote. `habits` are the voters' together."""
        is_voter = is_voter or [True] * len(outlines)
        voters = sum(is_voter)
        return cls(
            frozenset(urls),
            frozenset(outline.article for outline in outlines),
            voters,
            *count_site(outlines, is_voter),
            habits={habit: pages / voters for habit, pages in sorted(Counter(habits).items()) if pages > 1},
            is_rough=2 * sum(outline.is_rough for outline in outlines) > len(outlines),
            fixed_paths=_fixed_paths(outlines),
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
        return [path for row, path in enumerate(self.paths.keys) if 2 * self.paths.value(row, 0) >= self.pages]

    @cached_property
    def digest(self) -> bytes:
        return xxhash.xxh3_128_digest(self.to_bytes())

    def to_bytes(self) -> bytes:
        extras = {"is_rough": self.is_rough, "fixed_paths": sorted(self.fixed_paths), "boxes": self.boxes}
        facts = sorted(self.urls), sorted(self.articles), self.voters, self.habits, extras, sorted(self.passed_over)
        tables = self.keywords, self.paths, self.endings, self.texts
        return pack(orjson.dumps(facts), *(part for table in tables for part in table.stored()))

    @classmethod
    def from_bytes(cls, data: bytes) -> "Profile":
        facts, *parts = unpack(data)
        urls, articles, voters, habits, extras, passed_over = orjson.loads(facts)
        # Format 2 has something else in this place, or null.
        extras = extras or {}
        keywords, paths, endings, texts = (
            Table(np.frombuffer(keys, "<u4"), np.frombuffer(values, "<f4"))
            for keys, values in zip(parts[0::2], parts[1::2], strict=True)
        )
        return cls(
            frozenset(urls),
            frozenset(articles),
            voters,
            keywords,
            paths,
            endings,
            texts,
            habits,
            extras.get("is_rough", True),
            frozenset(extras.get("fixed_paths", ())),
            tuple(extras.get("boxes", ())),
            frozenset(passed_over),
        )


def _fixed_paths(outlines: Iterable[Outline]) -> frozenset[int]:
    leaves, pages = Counter[int](), Counter[tuple[int, int]]()
    for outline in outlines:
        paths = np.asarray(outline.paths).tolist()
        leaves.update(paths)
        pages.update(set(zip(paths, np.asarray(outline.texts).tolist(), strict=True)))
    often = ((path, count) for (path, _), count in pages.items() if count >= PAGES_TO_SHOW_DESIGN)
    return frozenset(path for path, count in often if count >= _NEARLY_ALL * leaves[path])
