"""The regularity index, which picks one of several ways to read the same markup as a grid."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import sqrt
from operator import mul

from denoise.config import Tables

Grid = list[list[str]]


@dataclass(frozen=True, slots=True)
class Interpretation:
    """One way to cut a candidate into rows and cells. An empty cell is a missing value in a known column."""

    name: str
    rows: Grid
    # Why it cannot be chosen, whatever its index.
    ruled_out: str | None = None


@dataclass(frozen=True, slots=True)
class Trial:
    """How an interpretation fared."""

    name: str
    shape: tuple[int, int]
    regularity_index: float
    chosen: bool = False
    ruled_out: str | None = None


@dataclass(frozen=True, slots=True)
class Choice:
    """The most regular interpretation, and all that were tried."""

    name: str
    rows: Grid
    regularity_index: float
    tried: list[Trial]


def variation(counts: Sequence[int]) -> float:
    """Standard deviation over mean. Counts that are all zero do not vary, so a mean of zero gives 0."""
    total = sum(counts)
    return sqrt(len(counts) * sum(map(mul, counts, counts)) - total * total) / total if total else 0.0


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
    for candidate in interpretations:
        if candidate.rows and all(candidate.rows != other.rows for other in distinct):
            distinct.append(candidate)
    widths = [sorted(map(len, candidate.rows)) for candidate in distinct]
    any_even = any(
        1 < width[0] == width[-1] and not each.ruled_out for each, width in zip(distinct, widths, strict=True)
    )
    faults = [each.ruled_out or _fault(width, any_even) for each, width in zip(distinct, widths, strict=True)]
    indexes = [regularity_index(candidate.rows, settings) for candidate in distinct]
    eligible = [i for i, fault in enumerate(faults) if fault is None]
    if not eligible:
        return None
    best = min(eligible, key=lambda i: (round(indexes[i], 9), -widths[i][-1], len(widths[i])))
    tried = [
        Trial(candidate.name, (len(widths[i]), widths[i][-1]), indexes[i], i == best, faults[i])
        for i, candidate in enumerate(distinct)
    ]
    return Choice(distinct[best].name, distinct[best].rows, indexes[best], tried)


def only_reading(column: Grid) -> Choice:
    """For a column that its markup declares to be a table, and that nothing splits."""
    return Choice("cells", column, 0.0, [Trial("cells", (len(column), 1), 0.0, chosen=True)])


def _fault(sorted_widths: list[int], any_even: bool) -> str | None:
    if sorted_widths[len(sorted_widths) // 2] < 2:
        return "one column"
    return "uneven rows" if any_even and sorted_widths[0] != sorted_widths[-1] else None
