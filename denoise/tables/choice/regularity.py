"""The regularity index, which picks one of several ways to read the same markup as a grid."""

from __future__ import annotations

from collections.abc import Iterable
from math import sqrt
from typing import NamedTuple

import cython

from denoise.config import Tables

Grid = list[list[str]]


class Interpretation(NamedTuple):
    """One way to cut a candidate into rows and cells. An empty cell is a missing value in a known column."""

    name: str
    rows: Grid
    # Why it cannot be chosen, whatever its index.
    ruled_out: str | None = None


class Trial(NamedTuple):
    """How an interpretation fared."""

    name: str
    shape: tuple[int, int]
    regularity_index: float
    chosen: bool = False
    ruled_out: str | None = None


class Choice(NamedTuple):
    """The most regular interpretation, and all that were tried."""

    name: str
    rows: Grid
    regularity_index: float
    tried: list[Trial]


@cython.ccall
def variation(counts: list[int]) -> float:
    """Standard deviation over mean. Counts that are all zero do not vary, so a mean of zero gives 0."""
    total: cython.double = 0
    squares: cython.double = 0
    count: cython.double
    for count in counts:
        total += count
        squares += count * count
    return sqrt(max(0.0, len(counts) * squares - total * total)) / total if total else 0.0


def regularity_index(rows: Grid, settings: Tables) -> float:
    """RI = W_r·S_r + W_c·S_c, the weighted variations of columns per row and of spaces per cell.

    A missing value counts as a column, but has no spacing to compare.
    For [["Gust Rain"], ["12", "3"]] the columns are 1 and 2, so S_r = 0.5 / 1.5. The spaces are 1, 0 and 0, so
    S_c = 0.471 / 0.333. With weights 0.8 and 0.2, RI = 0.267 + 0.283 = 0.550.
    """
    columns = variation([len(row) for row in rows])
    spaces = variation([cell.count(" ") for row in rows for cell in row if cell])
    return settings.row_weight * columns + settings.cell_weight * spaces


def most_regular(interpretations: Iterable[Interpretation], settings: Tables) -> Choice | None:
    """The interpretation with the lowest index; ties go to more columns, then fewer rows, then the first given.

    Two kinds would win for the wrong reason and are ruled out. One column is always regular. And cutting values
    at their spaces sends S_c to 0, so uneven rows compete only when no interpretation has even ones.
    """
    distinct: list[Interpretation] = []
    for each in interpretations:
        if each.rows and each.rows not in [other.rows for other in distinct]:
            distinct.append(each)
    any_even = True in [not each.ruled_out and _is_even(each.rows) for each in distinct]
    tried = [_trial(each, any_even, settings) for each in distinct]
    ranks = [
        (round(trial.regularity_index, 9), -trial.shape[1], trial.shape[0], place)
        for place, trial in enumerate(tried)
        if not trial.ruled_out
    ]
    if not ranks:
        return None
    best = min(ranks)[-1]
    winner = tried[best] = tried[best]._replace(chosen=True)
    return Choice(winner.name, distinct[best].rows, winner.regularity_index, tried)


def _trial(interpretation: Interpretation, any_even: bool, settings: Tables) -> Trial:
    name, rows, ruled_out = interpretation
    widths = sorted([len(row) for row in rows])
    if not ruled_out and widths[len(widths) // 2] < 2:
        ruled_out = "one column"
    elif not ruled_out and any_even and widths[0] != widths[-1]:
        ruled_out = "uneven rows"
    return Trial(name, (len(rows), widths[-1]), regularity_index(rows, settings), False, ruled_out)


def _is_even(rows: Grid) -> bool:
    return len(rows[0]) > 1 and len({len(row) for row in rows}) == 1


def only_reading(column: Grid) -> Choice:
    """For a column that its markup declares to be a table, and that nothing splits."""
    return Choice("cells", column, 0.0, [Trial("cells", (len(column), 1), 0.0, chosen=True)])
