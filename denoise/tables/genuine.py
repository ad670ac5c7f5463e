"""Tells data from what only looks like it: layout, menus, link lists, calendars, code listings and forms."""

import re
from enum import Enum
from itertools import pairwise
from typing import NamedTuple

from denoise.tables.columns import sample
from denoise.tables.regularity import Grid
from denoise.tables.values import COLONS, has_digit, is_typed, read_value

_FORMULA = re.compile(r"[{}=\\]|\w\(\W")
_CLAUSE = re.compile(r"[，。；]|[:：].|^\d+\. ")


class Signs(NamedTuple):
    """What a <table> holds beside its text."""

    link_share: float
    bytes_per_link: float
    links_per_cell: float
    controls: int
    headings: int
    header_cells: int


class Marking(Enum):
    """How clearly repeated markup sets its cells apart."""

    # By emphasis or links, as in any sentence.
    LOOSE = 0
    DELIMITER = 1
    ELEMENTS = 2
    # A <dl>, or an element whose class or role says that it is a table.
    DECLARED = 3


def is_data_table(rows: Grid, header_rows: int, signs: Signs) -> bool:
    """Whether a <table> holds data. The markup speaks for it, so it is enough that nothing speaks against it."""
    body, width = rows[header_rows:], len(rows[0])
    has_header = header_rows > 0 and signs.header_cells > 1
    records = [row for row in body if len(set(row) - {""}) > 1]
    if len(records) < (1 if header_rows else 2) or len(records) < 0.4 * len(body):
        return False
    if _is_calendar(rows) or (not header_rows and _is_listing(body)):
        return False
    cells = [cell for row in sample(records) for cell in dict.fromkeys(row) if cell]
    typed = sum(map(is_typed, cells)) / len(cells)
    is_form = 2 * signs.controls >= len(body) and typed < 0.25
    lists_headlines = signs.link_share > 0.6 and signs.bytes_per_link > 30 and (width < 3 or len(body) == 1)
    is_link_box = signs.link_share > 0.7 and signs.links_per_cell > 2.5 and width < 4
    if is_form or lists_headlines or is_link_box:
        return False
    if has_header:
        return True
    if signs.link_share > 0.5:
        return typed >= 0.3 and width > 2
    if signs.headings > 1 and not signs.header_cells:
        return False
    labels = [next(filter(None, row)) for row in sample(records)]
    return _mean_length(labels) <= 40 and (header_rows + len(records) > 2 or typed >= 0.25 or signs.header_cells > 0)


def is_data_list(rows: Grid, header_rows: int, marking: Marking) -> bool:
    """Whether repeated markup holds data. Most does not, so this needs positive signs."""
    body = sample(rows[header_rows:])
    columns = [[cell for cell in column if cell not in ("", "-")] for column in zip(*body, strict=True)]
    varied = [column for column in columns if len(set(column)) > 1 or (column and len(body) == 1)]
    if len(varied) < 2 or 2 * len(varied) <= len(columns) or not all(columns):
        return False
    if _is_calendar(rows) or _is_listing(body):
        return False
    if 3 * sum(bool(_FORMULA.search("".join(row))) for row in body) > len(body) or min(map(len, varied)) < min(
        3, len(body)
    ):
        return False
    if len(columns) == 2:
        return _is_record(columns[0], columns[1], marking)
    numeric = sum(2 * sum(read_value(cell).type == "number" for cell in column) > len(column) for column in varied)
    is_terse = all(_mean_length(column) <= 40 for column in columns)
    if marking == Marking.ELEMENTS:
        return is_terse and (numeric > 0 or counted_columns(body) > 1)
    return is_terse and numeric >= {Marking.LOOSE: 2, Marking.DELIMITER: 1, Marking.DECLARED: 0}[marking]


def counted_columns(body: Grid) -> int:
    """How many columns mostly start with a digit."""
    initials = [[cell[0] for cell in column if cell not in ("", "-")] for column in zip(*sample(body), strict=True)]
    return sum(2 * sum(map(str.isdigit, column)) > len(column) for column in initials)


def _is_record(names: list[str], values: list[str], marking: Marking) -> bool:
    has_colons = marking == Marking.DELIMITER or all(name.endswith(COLONS) for name in names)
    if not has_colons and len(names) > 3 and sum(name[0].isdigit() for name in names) >= 0.6 * len(names):
        names, values = values, names  # Amounts come first.
    if len(set(names)) < 0.8 * len(names) or _mean_length(names) > 32 or _mean_length(values) > 45:
        return False
    if not all(any(map(str.isalpha, name)) for name in names) or 3 * sum(map(_is_clause, names)) > len(names):
        return False
    with_digits = sum(bool(has_digit(value)) for value in values) / len(values)
    if marking == Marking.DECLARED:
        return with_digits > 0 or _mean_length(values) <= 20
    if marking == Marking.LOOSE and not has_colons:
        return sum(map(is_typed, values)) >= 0.6 * len(values)
    return with_digits >= 0.5 or (has_colons and marking != Marking.DELIMITER and with_digits > 0)


def _is_clause(name: str) -> bool:
    return _CLAUSE.search(name) is not None


def _mean_length(cells: list[str]) -> float:
    return sum(map(len, cells)) / len(cells)


def _is_calendar(rows: Grid) -> bool:
    """Weeks of seven days that count up through a month."""
    if len(rows[0]) < 7 or len(rows) > 10:
        return False
    starts = [[cell.partition(" ")[0] for cell in dict.fromkeys(row)] for row in rows]
    weeks = [[int(day) for day in row if day.isdecimal() and len(day) < 3] for row in starts]
    days = [day for week in weeks for day in week[-7:]]
    return max(map(len, weeks)) in (7, 8) and sum(after == before + 1 for before, after in pairwise(days)) >= 24


def _is_listing(body: Grid) -> bool:
    """Numbered lines of code, steps or notes: a count, and one column of words."""
    counts = [row[0].strip("#.)[]、") for row in body[:10]]
    if len(body[0]) != 2 or not all(count.isdecimal() and len(count) < 7 for count in counts):
        return False
    is_counting = all(0 < int(after) - int(before) <= 2 for before, after in pairwise(counts))
    return is_counting and not all(is_typed(row[1]) for row in body[:10])
