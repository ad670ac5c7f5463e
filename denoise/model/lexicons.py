# cython: infer_types=True
"""What words say, looked up by their hashes: for or against content, and for a type of page."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import cython
import numpy as np
from numpy.typing import NDArray

from denoise import views
from denoise.model.features.summary import VOCABULARY_BITS
from denoise.model.network import squashed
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

    def __init__(self, tables: tuple[Any, Any], chances: list[float]) -> None:
        self._rows, self._scores = tables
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
    """A logistic regression from a page's vocabulary and shape to its type. Weights have a list for each type."""

    slots: list[int]
    weights: list[list[int]]
    # The weights of the shape's measures apply to them squashed.
    measures: list[str]
    measure_weights: list[list[float]]
    biases: list[float]

    @cached_property
    def _measure_weights(self) -> NDArray[np.float64]:
        return np.array(self.measure_weights)

    @cached_property
    def _table(self) -> NDArray[np.int16]:
        table = np.zeros((1 << VOCABULARY_BITS, len(CONTENT_TYPES)), np.int16)
        table[self.slots] = np.transpose(self.weights)
        return table

    def chances(self, vocabulary: NDArray[np.intp], shape: Mapping[str, float]) -> list[float]:
        """Of each type. A page's words count for less the more it has."""
        sums = np.einsum("wt->t", self._table.take(vocabulary, axis=0), dtype=np.int64).tolist()
        scale = TYPE_WEIGHT_STEPS * math.sqrt(max(len(vocabulary), 1))
        values = squashed(np.array([shape.get(name, 0.0) for name in self.measures]))
        of_shape = (self._measure_weights * values).sum(axis=1).tolist()
        scores = [total / scale + own + bias for total, own, bias in zip(sums, of_shape, self.biases, strict=True)]
        odds = [math.exp(score - max(scores)) for score in scores]
        return [each / sum(odds) for each in odds]


@dataclass(frozen=True)
class Lexicons:
    text: Lexicon
    labels: Lexicon
    types: TypeLexicon
