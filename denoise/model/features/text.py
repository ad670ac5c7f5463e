"""Measures of each leaf's own text: the shapes of its words, and what it shares with the title and the description."""

import numpy as np

from denoise.arrays import Array, Hashes, Ints, mix, owners, sums_between
from denoise.model.features.blocks import ratio
from denoise.page.leaves import Leaves
from denoise.page.summary import PageWords
from denoise.page.words import Words

Measures = dict[str, Array]

_DIGIT, _CAPITAL = 1, 2
_KIND_OF_INITIAL = np.array([_DIGIT * chr(b).isdigit() + _CAPITAL * chr(b).isupper() for b in range(128)] + [0] * 128)
_SLOT_BITS = 12


def word_shapes(leaves: Leaves, words: Words, word_bounds: Ints) -> Measures:
    initial = _KIND_OF_INITIAL.take(np.frombuffer(leaves.marked_text, np.uint8).take(words.start))
    count = np.diff(word_bounds)
    return {
        "words": count,
        "number_share": ratio(sums_between(initial == _DIGIT, word_bounds), count),
        "capital_share": ratio(sums_between(initial == _CAPITAL, word_bounds), count),
    }


def overlap(hashes: Hashes, word_bounds: Ints, page_bounds: Ints, other: PageWords) -> Ints:
    """How many of each leaf's words are among the other words of its page. One in a hundred matches by chance."""
    shift = np.uint64(64 - _SLOT_BITS)
    present = np.zeros((len(page_bounds) - 1) << _SLOT_BITS, bool)
    present[owners(other.bounds) << _SLOT_BITS | (other.hash >> shift).view(np.int64)] = True
    slots = owners(word_bounds[page_bounds]) << _SLOT_BITS | (hashes >> shift).view(np.int64)
    return sums_between(present.take(slots), word_bounds)


def pairs(hashes: Hashes, bounds: Ints) -> Hashes:
    """A hash of each word with the one before it in the same run."""
    previous = np.zeros(len(hashes) + 1, np.uint64)
    previous[1:] = hashes << np.uint64(1)
    previous[bounds] = 0
    return hashes + previous[:-1]


def text_hashes(words: Words, word_bounds: Ints) -> Hashes:
    return mix(sums_between(words.hash.view(np.int64), word_bounds))
