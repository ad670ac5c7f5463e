"""What words say, looked up by their hashes: for or against content, and for a type of page."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from denoise.arrays import Array, Floats, Ints
from denoise.model.features.summary import VOCABULARY_BITS, Vocabulary
from denoise.page_types import CONTENT_TYPES

SLOT_BITS = 21
TYPE_WEIGHT_STEPS = 32


def slot_of(hashes: Array) -> Ints:
    return np.asarray((hashes >> np.uint64(64 - SLOT_BITS)).view(np.int64))


@dataclass(frozen=True)
class Lexicon:
    """Words that speak for or against content: log-odds in sixteenths, by the leading bits of a word's hash."""

    slots: list[int]
    scores: list[int]

    @cached_property
    def _table(self) -> Array:
        table = np.zeros(1 << SLOT_BITS, np.int8)
        table[self.slots] = self.scores
        return table

    def look_up(self, hashes: Array) -> Array:
        return self._table.take(slot_of(hashes))


@dataclass(frozen=True)
class TypeLexicon:
    """A logistic regression from a page's vocabulary to its type. `weights` has a list for each of CONTENT_TYPES."""

    slots: list[int]
    weights: list[list[int]]

    @cached_property
    def _table(self) -> Array:
        table = np.zeros((len(CONTENT_TYPES), 1 << VOCABULARY_BITS), np.int16)
        table[:, self.slots] = self.weights
        return table

    def chances(self, vocabulary: Vocabulary, pages: int) -> Floats:
        """A row for each page. Its words count for less the more it has."""
        page, slot = vocabulary
        sums = np.column_stack([np.bincount(page, weights.take(slot), pages) for weights in self._table])
        return softmax(sums / TYPE_WEIGHT_STEPS / np.sqrt(np.bincount(page, minlength=pages).clip(1))[:, None])


def softmax(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


@dataclass(frozen=True)
class Lexicons:
    text: Lexicon
    labels: Lexicon
    types: TypeLexicon
