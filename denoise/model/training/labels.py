"""Labels a page's leaves from its gold text."""

from collections import Counter

import numpy as np

from denoise.arrays import Bools, Hashes, Ints, run_bounds
from denoise.evaluation.measures import SHINGLE_WORDS
from denoise.history.signatures import shingles


def words_in_gold(page: Hashes, gold: Hashes) -> Bools:
    """Which of a page's words its gold text has.

    Where the page says something more often than the gold does, as with a teaser or a quoted post, the longest
    passages that match are believed first.
    """
    seen, wanted = shingles(page, SHINGLE_WORDS), shingles(gold, SHINGLE_WORDS)
    matches = np.isin(seen, wanted)
    bounds = run_bounds(matches)
    starts: Ints = bounds[:-1][matches[bounds[:-1]]]
    ends: Ints = bounds[1:][matches[bounds[:-1]]]
    unclaimed = Counter(wanted.tolist())
    in_gold = np.zeros(len(page), bool)
    for run in np.argsort(starts - ends, kind="stable").tolist():
        start, end = int(starts[run]), int(ends[run])
        passage = seen[start:end].tolist()
        if 2 * sum(unclaimed[shingle] > 0 for shingle in passage) > len(passage):
            unclaimed.subtract(passage)
            in_gold[start : end + SHINGLE_WORDS - 1] = True
    return in_gold
