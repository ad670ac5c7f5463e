"""A short sketch of a text, from which its similarity to another can be estimated.

Similarity is the Jaccard index of two texts' sets of shingles: shared shingles over all shingles. The sketch is a
one-permutation MinHash. The shingles' hashes are dealt into bins, and each bin keeps one byte of its smallest. Two
texts agree in a bin with a probability equal to their similarity.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from denoise.arrays import Hashes, joined, mix, offsets_of
from denoise.config import Duplicates
from denoise.page.words import find_words, shingles

SHINGLE_WORDS = 3
SIGNATURE_BYTES = 128

_BINS = np.arange(SIGNATURE_BYTES, dtype=np.uint64)
# Arrays must have exactly this type, or `minimum.at` takes a path that is twenty times slower.
_EMPTY = np.uint64(2**64 - 1)
# For each bin, all the bins in an order of its own, cut into rounds of eight.
_LENDERS = np.split(mix(np.arange(SIGNATURE_BYTES**2)).reshape(SIGNATURE_BYTES, -1).argsort(axis=1), 16, axis=1)


def signatures(texts: pa.Array, settings: Duplicates) -> pa.Array:
    """SIGNATURE_BYTES bytes for each text, or null if it is too short to be anyone's copy."""
    lines = pc.binary_join_element_wise(texts, "", "\n", null_handling="replace")
    words = find_words(joined(lines))
    bounds = words.start.searchsorted(offsets_of(lines))
    is_long = np.diff(bounds) >= max(settings.min_words, SHINGLE_WORDS)

    hashes = shingles(words.hash, SHINGLE_WORDS)
    bins = (hashes & np.uint64(SIGNATURE_BYTES - 1)).view(np.int64)
    smallest = np.full((is_long.sum(), SIGNATURE_BYTES), _EMPTY)
    for row, start, end in zip(smallest, bounds[:-1][is_long], bounds[1:][is_long] - SHINGLE_WORDS + 1, strict=True):
        np.minimum.at(row, bins[start:end], hashes[start:end])
    _fill_empty_bins(smallest.ravel())

    sketches = iter(mix(smallest + _BINS).astype(np.uint8))
    return pa.array([next(sketches).tobytes() if long else None for long in is_long], pa.binary())


def _fill_empty_bins(smallest: Hashes) -> None:
    """Let each empty bin borrow from the first of its lenders that has a shingle, so that short texts compare too."""
    is_filled = smallest != _EMPTY
    empty = (~is_filled).nonzero()[0]
    for round_of_lenders in _LENDERS:
        if not len(empty):
            break
        place = empty % SIGNATURE_BYTES
        lenders = round_of_lenders.take(place, axis=0) + (empty - place)[:, None]
        lender = lenders[np.arange(len(empty)), is_filled.take(lenders).argmax(axis=1)]
        smallest[empty] = smallest[lender]
        empty = empty[~is_filled[lender]]
