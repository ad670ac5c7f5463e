"""How well one cleaned text matches its labelled content. A Chinese character counts as a word."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from denoise.arrays import Hashes, running_total
from denoise.metadata.site_names import letters
from denoise.page.words import find_words, shingles

SHINGLE_WORDS = 4


class Score(NamedTuple):
    precision: float
    recall: float
    f: float

    @classmethod
    def of(cls, hits: int, found: int, wanted: int, beta: float = 1.0) -> "Score":
        """F = (1 + β²)·P·R / (β²·P + R). Finding nothing is right only if nothing is wanted.

        3 hits among 4 found and 6 wanted give P = 0.75, R = 0.5 and F1 = 0.6.
        """
        if not hits:
            return cls(*[float(found == wanted == 0)] * 3)
        return cls(hits / found, hits / wanted, (1 + beta**2) * hits / (beta**2 * wanted + found))


class Characters(NamedTuple):
    """The letters and digits of a text. Its signal-to-noise ratio is `content / noise`."""

    content: int
    noise: int


def content_score(text: str, gold: str, beta: float = 1.0) -> Score:
    """Precision, recall and F-beta over runs of four words, each counted as often as it occurs."""
    found, wanted = (Counter(_shingles(find_words(each.encode()).hash).tolist()) for each in (text, gold))
    return Score.of((found & wanted).total(), found.total(), wanted.total(), beta)


def characters(text: str, gold: str) -> Characters:
    """A word is content if it stands in a run of four that the gold text has, and no more often than it does there."""
    utf8 = text.encode()
    words, wanted = find_words(utf8), find_words(gold.encode()).hash
    characters_before = running_total(np.frombuffer(utf8, np.uint8) & 0xC0 != 0x80)
    lengths = characters_before[words.end] - characters_before[words.start]

    size = max(1, min(SHINGLE_WORDS, len(wanted), len(lengths)))
    starts = np.isin(shingles(words.hash, size), shingles(wanted, size)).nonzero()[0]
    covered = np.unique(starts[:, None] + np.arange(size))
    length_of = dict(zip(words.hash.tolist(), lengths.tolist(), strict=True))
    in_both = Counter(words.hash[covered].tolist()) & Counter(wanted.tolist())
    content = sum(length_of[word] * count for word, count in in_both.items())
    return Characters(content, int(lengths.sum()) - content)


def removed_terms(page: Iterable[int], kept: Iterable[int]) -> set[int]:
    """The terms that a page has more often than the text that was kept of it."""
    return set(Counter(page) - Counter(kept))


def without_headlines(text: str, headlines: Iterable[str]) -> str:
    """Labelled sets disagree on whether the headline is content, so it counts on neither side."""
    unwanted = set(map(letters, headlines))
    return "\n".join(line for line in text.splitlines() if letters(line) not in unwanted)


def _shingles(words: Hashes) -> Hashes:
    """A text of fewer than four words is one run."""
    return shingles(words, max(1, min(SHINGLE_WORDS, len(words))))
