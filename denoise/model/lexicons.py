# cython: infer_types=True
"""What words say, looked up by their hashes: for or against content, and for a type of page."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import cython
import numpy as np
from numpy.typing import NDArray

from denoise import views
from denoise.model.features.summary import VOCABULARY_BITS
from denoise.page_types import CONTENT_TYPES

SLOT_BITS = 21
TYPE_WEIGHT_STEPS = 32
_SLOT_SHIFT = cython.declare(cython.int, 64 - SLOT_BITS)
_TYPES = cython.declare(cython.int, len(CONTENT_TYPES))


@cython.final
@cython.cclass
class WordScores:
    """A lexicon as one page reads it: each type of page has its say by the chance that this is one."""

    _rows: views.Ints
    _scores: views.Floats
    _chances: views.Doubles

    def __init__(self, lexicon: Lexicon, chances: list[float]) -> None:
        self._rows, self._scores = lexicon.tables
        self._chances = views.doubles(chances)

    @cython.ccall
    def of(self, word: cython.ulonglong) -> cython.double:
        first = _TYPES * self._rows[word >> _SLOT_SHIFT]
        score = 0.0
        for page_type in range(_TYPES if first else 0):
            score += self._chances[page_type] * self._scores[first + page_type]
        return score


@dataclass(frozen=True)
class Lexicon:
    """Words that speak for or against content: log-odds in sixteenths, by the leading bits of a word's hash.

    `scores` has a list for each of CONTENT_TYPES, because a "card" is noise in an article and content in a listing.
    """

    slots: list[int]
    scores: list[list[int]]

    @cached_property
    def tables(self) -> tuple[Any, Any]:
        """Each slot's row, and the rows. Row 0 is that of unknown words."""
        rows = np.zeros(1 << SLOT_BITS, np.int32)
        rows[self.slots] = np.arange(len(self.slots)) + 1
        return rows.data, views.floats(np.pad(np.transpose(self.scores), ((1, 0), (0, 0))))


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
