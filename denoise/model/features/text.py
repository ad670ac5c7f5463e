"""Measures of each leaf's own text: the shapes of its words, and what it shares with the title and the description."""

from typing import NamedTuple

import numpy as np

from denoise.arrays import Array, Hashes, Ints, mix, owners, sums_between
from denoise.model.features.blocks import ratio
from denoise.page.leaves import LEAF_END, LINK_END, Leaves
from denoise.page.words import Words

Measures = dict[str, Array]

_DIGIT, _CAPITAL = 1, 2
_KIND_OF_INITIAL = np.array([_DIGIT * chr(b).isdigit() + _CAPITAL * chr(b).isupper() for b in range(128)] + [0] * 128)
_SLOT_BITS = 12
# Dates, prices and counts have so many numbers among their words.
_NUMERIC_SHARE = 0.2
# Stands for the word before the first.
_OPENING = 0x5555_5555_5555_5555
_CLOSINGS = {"ends_sentence": '.。!！?？"”', "ends_label": ":：", "ends_bracket": ")）]】", "ends_link": LINK_END}


def _kinds_of_closing() -> Ints:
    """The number in _CLOSINGS, from 1, by a text's last byte but one and its last."""
    kinds = np.zeros((256, 256), np.uint8)
    for kind, marks in enumerate(_CLOSINGS.values(), 1):
        for *before, last in map(str.encode, marks):
            kinds[before[-1] if before else slice(None), last] = kind
    return kinds


_KIND_OF_CLOSING = _kinds_of_closing()


class PageWords(NamedTuple):
    hash: Hashes
    bounds: Ints


def read_words(leaves: Leaves, words: Words, word_bounds: Ints) -> tuple[Measures, Hashes]:
    """Measures of the words' shapes; and their terms, which are their hashes but alike for numbers of one length."""
    chars, count = np.frombuffer(leaves.marked_text, np.uint8), np.diff(word_bounds)
    initial, last = _KIND_OF_INITIAL.take(chars.take(words.start)), leaves.text_bounds[1:] - len(LEAF_END) - 1
    is_number, terms = initial == _DIGIT, words.hash.copy()
    terms[is_number] = mix(words.end[is_number] - words.start[is_number])
    closing = _KIND_OF_CLOSING[chars.take(last - 1, mode="clip"), chars.take(last, mode="clip")]
    measures = {
        "words": count,
        "number_share": ratio(sums_between(is_number, word_bounds), count),
        "capital_share": ratio(sums_between(initial == _CAPITAL, word_bounds), count),
        **{name: closing == kind for kind, name in enumerate(_CLOSINGS, 1)},
    }
    return measures | {"is_numeric": measures["number_share"] > _NUMERIC_SHARE}, terms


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
    previous[bounds] = _OPENING
    return hashes + previous[:-1]


def text_hashes(words: Words, word_bounds: Ints) -> Hashes:
    return mix(sums_between(words.hash.view(np.int64), word_bounds))
