"""Chances and their log-odds."""

from __future__ import annotations

import cython
from cython.cimports.libc.math import exp, log

# Further evidence can overrule a chance only if it is never quite certain.
_LEAST_DOUBT = cython.declare(cython.double, 0.01)


@cython.ccall
def chance_of(log_odds: cython.double) -> cython.double:
    odds_against: float = exp(min(-log_odds, 700.0))
    return 1 / (1 + odds_against)


@cython.ccall
def log_odds_of(chance: cython.double) -> cython.double:
    bounded = min(max(chance, _LEAST_DOUBT), 1 - _LEAST_DOUBT)
    log_odds: float = log(bounded / (1 - bounded))
    return log_odds
