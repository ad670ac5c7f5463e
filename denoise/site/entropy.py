"""The entropy of counts over pages, from two sums that merge by addition; and ADMJ."""

from __future__ import annotations

import cython
from cython.cimports.libc.math import floor, log

# Σ c·log c is summed in whole units of this size, so the total is the same in any order.
_UNIT = cython.declare(cython.double, 2.0**-20)


@cython.ccall
def c_log_c(count: cython.double) -> cython.double:
    units: float = floor(count * log(count) / _UNIT + 0.5) if count > 1 else 0.0
    return units


@cython.ccall
def entropy(total: cython.double, total_c_log_c: cython.double) -> cython.double:
    """H = -Σ (c/C)·log(c/C) = log C - (Σ c·log c) / C, where c is a page's count and C = Σ c.

    Counts of 1, 1 and 1 give log 3. A count of 2 on a single page gives 0.
    """
    value: float = log(total) - total_c_log_c * _UNIT / total
    return max(value, 0.0)


@cython.ccall
def admj(mean_entropy: cython.double, joint_entropy: cython.double, pages: cython.double) -> cython.double:
    """|joint - mean| / log N for a path that is on N pages, and 1 where N = 1. It has five decimals.

    Three pages read "share this | rain rain", "share this | snow wind" and "share this | wind sun" at one path.
    Each has four keywords there, so the joint entropy is log 3. "snow" has entropy 0 and "wind" log 2, so the leaf
    "snow wind" has a mean entropy of (log 2)/2, and scores (log 3 - (log 2)/2) / log 3 = 0.685.
    """
    if pages <= 1:
        return 1.0
    spread: float = floor(abs(joint_entropy - mean_entropy) / log(pages) * 1e5 + 0.5) / 1e5
    return min(spread, 1.0)
