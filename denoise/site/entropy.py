"""The entropy of counts over pages, from two sums that merge by addition; and ADMJ."""

import numpy as np

from denoise.arrays import Array, Floats, Ints

# Σ c·log c is summed in whole units of this size, so the total is the same in any order.
_UNIT = 2.0**-20
_SMALL = np.rint(np.arange(1024) * np.log(np.arange(1024).clip(1)) / _UNIT).astype(np.int64)


def c_log_c(count: Ints) -> Ints:
    result: Ints = _SMALL.take(count, mode="clip")
    large = count >= len(_SMALL)
    result[large] = np.rint(count[large] * np.log(count[large]) / _UNIT)
    return result


def entropy(total: Array, total_c_log_c: Array) -> Floats:
    """H = -Σ (c/C)·log(c/C) = log C - (Σ c·log c) / C, where c is a page's count and C = Σ c.

    Counts of 1, 1 and 1 give log 3. A count of 2 on a single page gives 0.
    """
    return np.maximum(np.log(total) - total_c_log_c * _UNIT / total, 0)


def admj(mean_entropy: Floats, joint_entropy: Floats, pages: Array) -> Floats:
    """|joint - mean| / log N for a path that is on N pages, and 1 where N = 1.

    Three pages read "share this | rain rain", "share this | snow wind" and "share this | wind sun" at one path.
    Each has four keywords there, so the joint entropy is log 3. "snow" has entropy 0 and "wind" log 2, so the leaf
    "snow wind" has a mean entropy of (log 2)/2, and scores (log 3 - (log 2)/2) / log 3 = 0.685.
    """
    spread = np.abs(joint_entropy - mean_entropy) / np.log(np.maximum(pages, 2))
    return np.where(pages > 1, spread.round(5).clip(0, 1), 1)
