# cython: infer_types=True, initializedcheck=False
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
_BITS_OF_A_BYTE = np.bitwise_count(np.arange(256, dtype=np.uint8)).data


@cython.final
@cython.cclass
class WordScores:
    """A lexicon as one page reads it: each type of page has its say by the chance that this is one."""

    worst: float
    _known: views.Bytes
    _bits: views.Bytes
    _before: views.Ints
    _scores: views.Floats
    _chances: views.Doubles

    def __init__(self, tables: tuple[Any, Any, Any], chances: list[float]) -> None:
        self._known, self._before, self._scores = tables
        self._chances, self._bits, self.worst = views.doubles(chances), _BITS_OF_A_BYTE, 0.0
        if len(chances) != _TYPES:
            raise ValueError("a type has no chance")

    @cython.ccall
    @cython.boundscheck(False)
    @cython.wraparound(False)
    def sum_of(self, words: views.Hashes, first: cython.int, end: cython.int) -> cython.double:
        """Of the words from `first` to `end - 1`. It also lowers `worst` to the lowest of their scores."""
        total = 0.0
        for at in range(max(first, 0), min(end, len(words))):
            score = _score(self, words[at])
            total += score
            self.worst = min(self.worst, score)
        return total

    @cython.ccall
    def of(self, word: cython.ulonglong) -> cython.double:
        return _score(self, word)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
@cython.nonecheck(False)
@cython.boundscheck(False)
@cython.wraparound(False)
def _score(scores: WordScores, word: cython.ulonglong) -> cython.double:
    slot: cython.int = word >> _SLOT_SHIFT
    known: cython.int = scores._known[slot >> 3]
    if not known >> (slot & 7) & 1:
        return 0.0
    # Its row is its place among the known slots.
    row: cython.int = scores._before[slot >> 3] + scores._bits[known & (1 << (slot & 7)) - 1]
    score = 0.0
    for page_type in range(_TYPES):
        score += scores._chances[page_type] * scores._scores[_TYPES * row + page_type]
    return score


@dataclass(frozen=True)
class Lexicon:
    """Words that speak for or against content: log-odds in sixteenths, by the leading bits of a word's hash.

    `scores` has a list for each of CONTENT_TYPES, because a "card" is noise in an article and content in a listing.
    """

    slots: list[int]
    scores: list[list[int]]

    @cached_property
    def tables(self) -> tuple[Any, Any, Any]:
        """A bit for each slot; how many are set before each 8 of them; and a row of scores for each that is set.

        A row's number for each slot would be simpler, but would not fit the processor's cache.
        """
        is_known = np.zeros(1 << SLOT_BITS, np.bool_)
        is_known[self.slots] = True
        known = np.packbits(is_known, bitorder="little")
        before = np.append(0, np.bitwise_count(known).cumsum()).astype(np.int32)
        rows = np.reshape(self.scores, (len(CONTENT_TYPES), len(self.slots))).T[np.argsort(self.slots)]
        return known.data, before.data, views.floats(rows)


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
