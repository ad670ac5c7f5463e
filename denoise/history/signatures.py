# cython: infer_types=True
"""A short sketch of a text, from which its similarity to another can be estimated.

Similarity is the Jaccard index of two texts' sets of shingles: shared shingles over all shingles. The sketch is a
one-permutation MinHash. The shingles' hashes are dealt into bins, and each bin keeps one byte of its smallest. Two
texts agree in a bin with a probability equal to their similarity.
"""

from __future__ import annotations

import cython
import numpy as np

from denoise import views
from denoise.config import Duplicates
from denoise.page.words import Words, find_words, mix, shingles

SHINGLE_WORDS = 3
SIGNATURE_BYTES = 128
# The words of a whole book would take ten times its memory.
_CHARACTERS_AT_ONCE = 1 << 18

_BINS = cython.declare(cython.int, SIGNATURE_BYTES)
_EMPTY = cython.declare(cython.ulonglong, 0xFFFFFFFFFFFFFFFF)


def _lenders() -> views.Ints:
    """For one bin after another, all the bins in an order of its own."""
    ranks = np.array([mix(number) for number in range(SIGNATURE_BYTES**2)], np.uint64).reshape(SIGNATURE_BYTES, -1)
    return ranks.argsort(axis=1).astype(np.int32).ravel().data


_LENDERS = cython.declare(views.Ints, _lenders())


def signature(text: str, settings: Duplicates) -> bytes | None:
    """SIGNATURE_BYTES bytes, or None if the text is too short to be anyone's copy."""
    place: cython.int
    smallest: views.Hashes = views.zero_hashes(_BINS)
    for place in range(_BINS):
        smallest[place] = _EMPTY
    count, start = 0, 0
    last: views.Hashes = views.zero_hashes(0)
    while start < len(text):
        end = text.find("\n", start + _CHARACTERS_AT_ONCE) + 1 or len(text)
        words: Words = find_words(text[start:end])
        # Stored signatures are of rough hashes. A sketch loses nothing by their rare collisions.
        joined: views.Hashes = np.concatenate([last, words.rough_hashes]).data if start else words.rough_hashes
        hashes: views.Hashes = shingles(joined, SHINGLE_WORDS)
        for shingle in range(len(hashes)):
            place = hashes[shingle] & _BINS - 1
            smallest[place] = min(smallest[place], hashes[shingle])
        count, start, last = count + words.count, end, joined[len(hashes) :]
    if count < max(settings.min_words, SHINGLE_WORDS):
        return None
    sketch: views.Bytes = views.zero_bytes(_BINS)
    for place in range(_BINS):
        # An empty bin borrows from the first of its lenders that has a shingle, so that short texts compare too.
        value, lender = smallest[place], place * _BINS
        while value == _EMPTY and lender < (place + 1) * _BINS:
            value = smallest[_LENDERS[lender]]
            lender += 1
        sketch[place] = mix(value + place & _EMPTY) & 0xFF
    return bytes(sketch)
