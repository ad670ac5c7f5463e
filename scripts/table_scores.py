"""Scores found tables against the right ones, as docs/tables.md describes."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import product
from statistics import fmean
from typing import NamedTuple

from denoise.tables.choice.regularity import Grid
from denoise.tables.table import Table

# The cell F1 from which a found table counts as the right one.
MATCH = 0.5
_SHIFTS = list(product(range(-3, 4), range(-1, 2)))


class RightTable(NamedTuple):
    form: str
    rows: Grid
    header_rows: int
    sensor: bool


class Answer(NamedTuple):
    tables: list[RightTable]
    # Whether these are all the data tables of the page.
    is_complete: bool
    # A bare table says nothing about precision, or about sensor data.
    is_whole_page: bool


def cell_f1(right: Grid, found: Grid) -> float:
    """The F1 of cells that agree in text and place, at the best shift of up to three rows and one column."""
    wanted, given = _cells(right), _cells(found)
    if set(wanted.values()).isdisjoint(given.values()):
        return 0.0
    hits = max(sum(given.get((y + dy, x + dx)) == text for (y, x), text in wanted.items()) for dy, dx in _SHIFTS)
    return 2 * hits / (len(wanted) + len(given))


def _cells(grid: Grid) -> dict[tuple[int, int], str]:
    """Without white space, and without empty rows and columns."""
    rows = [row for row in (["".join(cell.split()) for cell in row] for row in grid) if any(row)]
    place = {x: i for i, x in enumerate(sorted({x for row in rows for x, text in enumerate(row) if text}))}
    return {(y, place[x]): text for y, row in enumerate(rows) for x, text in enumerate(row) if text}


def score_pages(pages: Iterable[tuple[Answer, Sequence[Table]]]) -> dict[str, float]:
    marks: defaultdict[str, list[float]] = defaultdict(list)
    sensor: Counter[tuple[bool, bool]] = Counter()
    for answer, found in pages:
        by_form, unmatched = defaultdict(list), set(range(len(found)))
        for right in answer.tables:
            f1, best = max(((cell_f1(right.rows, table.rows), i) for i, table in enumerate(found)), default=(0.0, 0))
            by_form[right.form].append(f1)
            if f1 >= MATCH:
                unmatched.discard(best)
                marks["header_rows"].append(found[best].header_rows == right.header_rows)
            sensor[right.sensor, f1 >= MATCH and found[best].is_sensor] += answer.is_whole_page
        for form, scores in by_form.items():
            marks["table" if form == "table" else "other_forms"].append(fmean(scores))
        if answer.is_complete and answer.is_whole_page:
            marks["precision"] += [i not in unmatched for i in range(len(found))]
            sensor[False, True] += sum(found[i].is_sensor for i in unmatched)
    hits, errors = sensor[True, True], sensor[True, False] + sensor[False, True]
    means = {name: fmean(values) for name, values in marks.items() if values}
    return dict(sorted(means.items())) | {"sensor_f1": 2 * hits / max(1, 2 * hits + errors)}
