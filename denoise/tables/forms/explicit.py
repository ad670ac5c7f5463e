"""Tables that are marked up as <table>."""

from __future__ import annotations

import re
from itertools import pairwise

import cython

from denoise.page.nodes import Node
from denoise.page.page import Page
from denoise.page.tags import CELL, tag_set
from denoise.tables.allowance import Allowance
from denoise.tables.choice.regularity import Grid, Interpretation, most_regular, only_reading
from denoise.tables.forms.candidates import Candidate, Part, children_with_text, parts_of
from denoise.tables.forms.cells import lines_between, text_between
from denoise.tables.forms.spans import NO_CELL, Cell, lay_out, read_colspan, read_rowspan
from denoise.tables.meaning.columns import guess_header_rows
from denoise.tables.meaning.values import ends_in_colon, is_typed
from denoise.tables.table import Draft

_STRUCTURE = tag_set("table thead tbody tfoot tr td th")
_BACKGROUND = re.compile(r"background[^;]*")


@cython.ccall
def find_explicit(page: Page) -> list[Candidate]:
    tables: list[Node] = [node for node in page.nodes if node.tag == "table"]
    outer = {table.index for table, following in pairwise(tables) if following.index < table.end}
    return [candidate for table in tables if table.size and (candidate := _candidate(page, table, outer))]


@cython.cfunc
def _candidate(page: Page, table: Node, outer: set[int]) -> Candidate | None:
    """A table needs a few cells of text. It is a frame if it holds tables two deep, or little else."""
    cells: list[Node] = []
    wrappers: set[int] = set()
    rows: cython.int = 0
    headers: cython.int = 0
    filled: cython.int = 0
    for node in _structure(page, table):
        if node.tag == "table":
            if node.index in outer:
                return None
            wrappers.add(node.cell)
        elif node.tag == "tr":
            rows += 1
        elif node.tag in CELL and not node.is_hidden:
            cells.append(node)
            headers += node.tag == "th"
            filled += node.size > 0
    if not cells and not wrappers:
        # Its children are its rows, whatever their tags.
        children = [child for child in children_with_text(page, table) if child.tag != "caption"]
        return Candidate(page, "one_column", table, parts_of(children), table.end) if len(children) > 1 else None
    is_one_column = len(cells) <= rows and not wrappers
    if filled < (2 if is_one_column else 4):
        return None
    if wrappers and headers < 2:
        wrapped = sum([cell.size for cell in cells if cell.index in wrappers])
        if 2 * wrapped > sum([cell.size for cell in cells]):
            return None
    parts: list[Part] = parts_of(cells)
    # A cell ends where the next begins, even if an unclosed tag has made the parser nest the two.
    for index in range(1, len(parts)):
        parts[index - 1].end_piece = min(parts[index - 1].end_piece, parts[index].first_piece)
    return Candidate(page, "one_column" if is_one_column else "cells", table, parts, cells[-1].end)


@cython.cfunc
def _structure(page: Page, table: Node) -> list[Node]:
    """The table's groups, rows and cells, and the tables directly inside it."""
    nodes: list[Node] = []
    index: cython.int = table.index + 1
    while index < table.end:
        node: Node = page.nodes[index]
        if node.tag in _STRUCTURE:
            nodes.append(node)
        index = node.end if node.tag == "table" else index + 1
    return nodes


def read_cells(page: Page, candidate: Candidate, allowance: Allowance) -> Draft | None:
    if candidate.holder.get("role") in ("presentation", "none"):
        return None
    allowance.check(len(candidate.parts), 1)
    slots = _rows_of_cells(page, candidate)
    if not _is_plain(slots):
        slots = lay_out(slots, allowance)
    allowance.spend(rows := _texts_of(slots))
    if (trimmed := _without_blanks(slots)) is not slots:
        slots, rows = trimmed, _texts_of(trimmed)
    if len(slots) < 2 and not (slots and _unstacked(page, slots)):
        return None
    if len(rows[0]) == 1:
        # Only a header tells a column of data from a stack of boxes.
        is_headed = len(rows) > 2 and {row[0] for row in slots if row[0].is_header} == {slots[0][0]}
        return Draft("table", rows, 1, only_reading(rows), _first_columns(slots)) if is_headed else None
    marked = _header_rows(page, slots, rows)
    stacked = _unstacked(page, slots) if len(slots) - marked <= 2 else None
    readings = [Interpretation("cells", rows, "each cell holds a column of lines" if stacked else None)]
    if stacked:
        readings.append(Interpretation("line breaks as rows", stacked))
    choice = most_regular(readings, allowance.settings)
    if choice is None:
        return None
    header_rows = guess_header_rows(choice.rows) if stacked or marked == len(rows) else marked
    return Draft("table", choice.rows, header_rows, choice, _first_columns(slots))


@cython.cfunc
def _rows_of_cells(page: Page, candidate: Candidate) -> list[list[Cell]]:
    """As in a browser, cells outside any <tr> make a row of their own, and the footer comes last."""
    body: list[list[Cell]] = []
    footer: list[list[Cell]] = []
    row: list[Cell] = []
    table: Node = candidate.holder
    group: Node = table
    around: Node = table
    parts = iter(candidate.parts)
    for node in _structure(page, table):
        if node.index >= around.end:
            group = around = group if node.index < group.end else table
            row = []
        if node.tag in ("thead", "tbody", "tfoot", "tr"):
            group, around, row = group if node.tag == "tr" else node, node, []
        elif node.tag in CELL and not node.is_hidden:
            if not row:
                (footer if group.tag == "tfoot" else body).append(row)
            row.append(_cell(page, next(parts), group))
    return body + footer


@cython.cfunc
def _cell(page: Page, part: Part, group: Node) -> Cell:
    cell = Cell(part.node.index, group.index, text_between(page, part.first_piece, part.end_piece))
    cell.is_header = part.node.tag == "th" or group.tag == "thead"
    if colspan := part.node.get("colspan"):
        cell.colspan = read_colspan(colspan)
    if rowspan := part.node.get("rowspan"):
        cell.rowspan = read_rowspan(rowspan)
    return cell


@cython.cfunc
def _is_plain(rows: list[list[Cell]]) -> cython.bint:
    """Whether the cells make a grid as they are."""
    cell: Cell
    for row in rows:
        for cell in row:
            if cell.colspan > 1 or cell.rowspan > 1:
                return False
    return len(set(map(len, rows))) == 1


@cython.cfunc
def _texts_of(slots: list[list[Cell]]) -> Grid:
    return [[cell.text for cell in row] for row in slots]


@cython.cfunc
def _without_blanks(slots: list[list[Cell]]) -> list[list[Cell]]:
    """Drop the rows and columns that are there for spacing or pictures."""
    rows: list[list[Cell]] = []
    is_used = [False] * len(slots[0])
    row: list[Cell]
    for row in slots:
        has_text = False
        for x in range(len(row)):
            if row[x].text and (x == 0 or row[x] is not row[x - 1]):
                has_text = is_used[x] = True
        if has_text:
            rows.append(row)
    if len(rows) == len(slots) and all(is_used):
        return slots
    return [[row[x] for x in range(len(row)) if is_used[x]] for row in rows]


@cython.cfunc
def _first_columns(slots: list[list[Cell]]) -> list[tuple[int, int]]:
    """Each cell's node, and the first column that it covers."""
    columns: dict[int, int] = {}
    row: list[Cell]
    for row in slots:
        for x in range(len(row)):
            if row[x] is not NO_CELL:
                columns.setdefault(row[x].node, x)
    return list(columns.items())


@cython.cfunc
def _header_rows(page: Page, slots: list[list[Cell]], rows: Grid) -> cython.int:
    """The leading rows that are in <thead> or made of <th> cells; failing that, those that look like names."""
    # A title across the whole table may stand above the header, and one below it opens a section of the body.
    title = end = int(len(set(slots[0])) == 1)
    while end < len(slots) and _is_header(slots[end]):
        end += 1
    while end > title + 1 and len(set(slots[end - 1])) == 1:
        end -= 1
    if end == title and len(slots) > title + 1:
        end += guess_header_rows(rows[title:]) or _stands_out(page, slots[title : title + 4])
    return end if end > title or (title and slots[0][0].is_header) else 0


@cython.cfunc
def _is_header(row: list[Cell]) -> cython.bint:
    marks = [cell.is_header for cell in row if cell.text]
    return (len(marks) > 1 and all(marks[1:])) or 4 * sum(marks) > 3 * len(marks)


def _stands_out(page: Page, slots: list[list[Cell]]) -> bool:
    """Whether the first row is words that are styled unlike the rows below."""
    names = [cell.text for cell in slots[0]]
    if not all(names[1:]) or any(is_typed(name) or len(name) > 40 or ends_in_colon(name) for name in names):
        return False
    first, *below = [_style(page, row) for row in slots]
    return first not in below and (first[0] > below[0][0] or (len(names) > 2 and below.count(below[-1]) > 1))


@cython.cfunc
def _style(page: Page, row: list[Cell]) -> tuple[bool, list[str]]:
    """Whether the row's last text is bold, and how its cell and the row are styled."""
    cell: Node = page.nodes[[each.node for each in row if each.text][-1]]
    holder: Node = page.pieces[cell.first_piece].node
    styling = []
    for node in (page.nodes[cell.parent], cell):
        styling += [node.get("class"), node.get("bgcolor"), node.get("width"), *_BACKGROUND.findall(node.get("style"))]
    return holder.tag in ("b", "strong") or page.nodes[holder.parent].tag in ("b", "strong"), styling


def _unstacked(page: Page, slots: list[list[Cell]]) -> Grid | None:
    """The rows of a table that writes a whole column in each cell of its last row, one value a line."""
    nodes = [page.nodes[cell.node] for cell in slots[-1] if cell.text]
    if len(nodes) < len(slots[-1]) or nodes[0].end_leaf - nodes[0].first_leaf < 3:
        return None
    lines = [lines_between(page, node.first_piece, node.end_piece) for node in nodes]
    if len(lines[0]) < 3 or len(set(map(len, lines))) > 1 or not any(all(map(is_typed, each[1:])) for each in lines):
        return None
    return [*_texts_of(slots[:-1]), *map(list, zip(*lines, strict=True))]
