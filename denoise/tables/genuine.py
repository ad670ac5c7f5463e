"""Tells data from what only looks like it: layout, menus, link lists, calendars, code listings and forms."""

from itertools import pairwise
from typing import NamedTuple

from denoise.tables.columns import sample
from denoise.tables.regularity import Grid
from denoise.tables.values import has_digit, is_typed, read_value


class Signs(NamedTuple):
    """What a <table> holds beside its text."""

    link_share: float
    links: int
    controls: int
    headings: int
    images: int


def is_data_table(rows: Grid, header_rows: int, signs: Signs, has_header_cells: bool) -> bool:
    """Whether a <table> holds data. The markup speaks for it, so it is enough that nothing speaks against it."""
    body = rows[header_rows:]
    records = [row for row in body if len(set(row) - {""}) > 1]
    if len(records) < (1 if has_header_cells and header_rows else 2) or len(records) < 0.4 * len(body):
        return False
    if _is_calendar(rows) or (not header_rows and _is_listing(body)):
        return False
    cells = [cell for row in sample(records) for cell in dict.fromkeys(row) if cell]
    typed = sum(map(is_typed, cells)) / len(cells)
    if 2 * signs.controls >= len(body) and typed < 0.25:
        return False
    if header_rows and has_header_cells and len(set(rows[header_rows - 1])) > 1:
        return True
    if signs.link_share > 0.5:
        return typed >= 0.3 and len(rows[0]) > 2
    if signs.headings > 1 and not has_header_cells:
        return False
    labels = [next(filter(None, row)) for row in sample(records)]
    return sum(map(len, labels)) <= 40 * len(labels) and (len(records) > 2 or typed >= 0.25 or has_header_cells)


def is_data_list(rows: Grid, header_rows: int, is_declared: bool, by_tags: bool) -> bool:
    """Whether repeated markup holds data. Most does not, so this needs positive signs."""
    body = sample(rows[header_rows:])
    columns = [[cell for cell in column if cell] for column in zip(*body, strict=True)]
    varied = [column for column in columns if len(set(column)) > 1 or len(body) == 1]
    if len(varied) < 2 or 2 * len(varied) <= len(columns) or _is_calendar(rows) or _is_listing(body):
        return False
    if len(columns) == 2:
        return _is_record(*columns, is_declared, by_tags)
    numeric = sum(2 * sum(read_value(cell).type == "number" for cell in column) > len(column) for column in varied)
    with_digits = sum(2 * sum(cell[0].isdigit() for cell in column) > len(column) for column in varied)
    is_terse = all(sum(map(len, column)) <= 40 * len(column) for column in columns)
    return is_terse and (is_declared or numeric > 0 or with_digits > 1)


def _is_record(names: list[str], values: list[str], is_declared: bool, by_tags: bool) -> bool:
    if len(set(names)) < 0.8 * len(names) or sum(map(len, names)) > 32 * len(names):
        return False
    if sum(map(len, values)) > 45 * len(values) or not all(any(map(str.isalnum, name)) for name in names):
        return False
    with_digits = sum(bool(has_digit(value)) for value in values) / len(values)
    has_colons = not by_tags or all(name.endswith((":", "：")) for name in names)
    if is_declared or (has_colons and by_tags and with_digits > 0):
        return True
    amounts = sum(read_value(name).type == "number" for name in names) / len(names)
    return with_digits >= 0.5 or (amounts >= 0.6 and len(names) > 3)


def _is_calendar(rows: Grid) -> bool:
    if len(rows[0]) not in (7, 8) or len(rows) > 10:
        return False
    days = [
        int(day) for row in rows for cell in row[-7:] if (day := cell.partition(" ")[0]).isdecimal() and len(day) < 3
    ]
    return sum(after == before + 1 for before, after in pairwise(days)) >= 24


def _is_listing(body: Grid) -> bool:
    """Numbered lines of code, steps or notes: a count, and one column of words."""
    counts = [row[0].strip("#.)[]、") for row in body[:10]]
    if len(body[0]) != 2 or not all(count.isdecimal() and len(count) < 7 for count in counts):
        return False
    is_counting = all(0 < int(after) - int(before) <= 2 for before, after in pairwise(counts))
    return is_counting and not all(is_typed(row[1]) for row in body[:10])
