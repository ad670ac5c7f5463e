"""What words say, looked up by their hashes: for or against content, and for a type of page."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import cython
import numpy as np
from numpy.typing import NDArray

from denoise import views
from denoise.model.features.summary import VOCABULARY_BITS
from denoise.page_types import CONTENT_TYPES

SLOT_BITS = 21
TYPE_WEIGHT_STEPS = 32
_SLOT_SHIFT = cython.declare(cython.int, 64 - SLOT_BITS)
# The byte that stands for a score of 0.
_NEUTRAL = cython.declare(cython.int, 128)


@cython.final
@cython.cclass
class WordScores:
    _table: views.Bytes

    def __init__(self, slots: list[int], scores: list[int]) -> None:
        table = np.full(1 << SLOT_BITS, _NEUTRAL, np.uint8)
        table[slots] = np.add(scores, _NEUTRAL)
        self._table = table.data

    @cython.ccall
    def of(self, word: cython.ulonglong) -> cython.int:
        return self._table[word >> _SLOT_SHIFT] - _NEUTRAL


@dataclass(frozen=True)
class Lexicon:
    """Words that speak for or against content: log-odds in sixteenths, by the leading bits of a word's hash."""

    slots: list[int]
    scores: list[int]

    @cached_property
    def table(self) -> WordScores:
        return WordScores(self.slots, self.scores)


@dataclass(frozen=True)
class TypeLexicon:
    """A logistic regression from a page's vocabulary to its type. `weights` has a list for each of CONTENT_TYPES."""

    slots: list[int]
    weights: list[list[int]]

    @cached_property
    def _table(self) -> NDArray[np.int16]:
        table = np.zeros((1 << VOCABULARY_BITS, len(CONTENT_TYPES)), np.int16)
        table[self.slots] = np.transpose(self.weights)
        return table

    def chances(self, vocabulary: NDArray[np.intp]) -> list[float]:
        """Of each type. A page's words count for less the more it has."""
        sums = np.einsum("wt->t", self._table.take(vocabulary, axis=0), dtype=np.int64).tolist()
        scale, most = TYPE_WEIGHT_STEPS * math.sqrt(max(len(vocabulary), 1)), max(sums)
        odds = [math.exp((total - most) / scale) for total in sums]
        return [each / sum(odds) for each in odds]


@dataclass(frozen=True)
class Lexicons:
    text: Lexicon
    labels: Lexicon
    types: TypeLexicon
