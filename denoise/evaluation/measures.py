"""How well one cleaned text matches its labelled content. A Chinese character counts as a word."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from denoise import views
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
    found, wanted = (Counter(_shingles(find_words(each).hashes)) for each in (text, gold))
    return Score.of((found & wanted).total(), found.total(), wanted.total(), beta)


def characters(text: str, gold: str) -> Characters:
    """A word is content if it stands in a run of four that the gold text has, and no more often than it does there."""
    words, wanted = find_words(text), find_words(gold).hashes
    hashes, lengths = list(words.hashes), [end - start for start, end in zip(words.starts, words.ends, strict=True)]
    size = max(1, min(SHINGLE_WORDS, len(wanted), len(hashes)))
    runs = set(shingles(wanted, size))
    starts = [first for first, run in enumerate(shingles(words.hashes, size)) if run in runs]
    covered = {word for first in starts for word in range(first, first + size)}
    length_of = dict(zip(hashes, lengths, strict=True))
    in_both = Counter(hashes[word] for word in covered) & Counter(wanted)
    content = sum(length_of[word] * count for word, count in in_both.items())
    return Characters(content, sum(lengths) - content)


def removed_terms(page: Iterable[int], kept: Iterable[int]) -> set[int]:
    """The terms that a page has more often than the text that was kept of it."""
    return set(Counter(page) - Counter(kept))


def without_headlines(text: str, headlines: Iterable[str]) -> str:
    """Labelled sets disagree on whether the headline is content, so it counts on neither side."""
    unwanted = set(map(letters, headlines))
    return "\n".join(line for line in text.splitlines() if letters(line) not in unwanted)


def _shingles(words: views.Hashes) -> views.Hashes:
    """A text of fewer than four words is one run."""
    return shingles(words, max(1, min(SHINGLE_WORDS, len(words))))
