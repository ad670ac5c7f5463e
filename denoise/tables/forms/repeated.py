"""Reads repeated markup as a table, taking each kind of tag in turn as structure or as decoration."""

from __future__ import annotations

from collections import Counter
from operator import lt

import cython

from denoise.page.nodes import Node
from denoise.page.page import Page
from denoise.tables.allowance import Allowance
from denoise.tables.choice.regularity import Grid, Interpretation, most_regular
from denoise.tables.forms.candidates import Candidate
from denoise.tables.forms.cells import text_between
from denoise.tables.forms.delimited import DELIMITERS, split_at, split_at_colons
from denoise.tables.forms.fragments import BLOCK, EMPHASIS, LINE, SPAN, Fragment, fragments_of, join
from denoise.tables.forms.repeats import MAX_PIECES, MIN_ROWS
from denoise.tables.meaning.columns import guess_header_rows
from denoise.tables.meaning.values import ends_in_colon, is_typed
from denoise.tables.table import Draft, Form, padded

# An interpretation cuts at one strength of tag and above, which bounds the search.
_CUTS = {BLOCK: "blocks", LINE: "blocks and line breaks", SPAN: "blocks, line breaks and spans", EMPHASIS: "every tag"}
_LONGEST_NAME = 30
# Counting stops here, or the cells of a long flat list would take quadratic time.
_MOST_SIBLINGS = 200
_FORMS: dict[str, Form] = {"table": "table", "td": "table", "ul": "list", "ol": "list", "li": "list", "dl": "dl"}


def read_rows(page: Page, candidate: Candidate, allowance: Allowance) -> Draft | None:
    allowance.check(len(candidate.parts), 2)
    if _is_contents_or_form(page, candidate):
        return None
    rows = [row for part in candidate.parts if (row := fragments_of(page, part))]
    form = _FORMS.get(candidate.holder.tag) or _FORMS.get(candidate.parts[-1].node.tag, "div")
    if len(rows) < (2 if form == "table" else MIN_ROWS):
        return None
    # A name without a value has no say in how the other rows are cut.
    whole = [row for row in rows if len(row) > 1]
    whole = rows if len(whole) == len(rows) or _is_delimited(rows) else whole
    choice = most_regular(_interpretations(page, whole), allowance.settings)
    if choice is None or max(Counter(map(len, choice.rows)).values()) < 0.75 * len(choice.rows):
        return None
    cut = iter(choice.rows)
    grid = [next(cut) if whole is rows or len(row) > 1 else split_at_colons(row[0].text, 1) for row in rows]
    allowance.spend(grid := padded(grid, allowance))
    width = len(grid[0])
    is_record = width == 2 and (any(map(is_typed, grid[0])) or _look_alike(page, rows[0], rows[1]))
    is_marked = candidate.parts[0].node.tag == "th"
    header_rows = int(is_marked) or (0 if is_record and form != "table" else guess_header_rows(grid))
    if not header_rows and width > 2:
        if header := _header_before(page, candidate, width):
            grid, header_rows = [header, *grid], 1
        elif _are_names(grid[0]) and not any(_look_alike(page, rows[0], row) for row in (*rows[1:3], rows[-1])):
            header_rows = 1
    return Draft(form, grid, header_rows, choice)


@cython.cfunc
def _is_contents_or_form(page: Page, candidate: Candidate) -> cython.bint:
    """Whether every row links to a place on the same page, or has a field to fill in."""
    anchors: cython.int = 0
    fields: cython.int = 0
    for index in range(candidate.first_node, candidate.end_node):
        node: Node = page.nodes[index]
        if node.tag == "a":
            anchors += len(href := node.get("href")) > 1 and href[0] == "#"
        fields += node.tag in ("select", "textarea", "input")
    return len(candidate.parts) <= max(anchors, fields)


@cython.cfunc
def _is_delimited(rows: list[list[Fragment]]) -> cython.bint:
    """Whether characters set the cells apart: most rows have no tag to do it, or have a colon before the first."""
    return 2 * sum([len(row) == 1 or any(split_at_colons(row[0].text)[1:]) for row in rows]) >= len(rows)


@cython.cfunc
def _look_alike(page: Page, row: list[Fragment], other: list[Fragment]) -> cython.bint:
    """Whether two rows start in the same kind of element, and have the same kind of parent."""
    a, b = row[0].node, other[0].node
    above_a, above_b = page.nodes[a.parent], page.nodes[b.parent]
    return a.code == b.code and a.name == b.name and above_a.code == above_b.code and above_a.name == above_b.name


@cython.cfunc
def _interpretations(page: Page, rows: list[list[Fragment]]) -> list[Interpretation]:
    found = []
    strengths = {row[i].strength for row in rows for i in range(1, len(row))}
    settled = None
    for strength, name in _CUTS.items():
        if strength in strengths:
            grid = _aligned(page, rows, [_cuts_at(row, strength) for row in rows])
            found.append(Interpretation(name, grid, settled))
            if strength == BLOCK and len(set(map(len, grid))) == 1:
                settled = "the blocks already make even columns"
    is_cut = bool(found)
    if max(map(len, rows)) > 2 and not settled:
        cuts = [_outermost_cuts(row) for row in rows]
        found.append(Interpretation("outermost tags", _aligned(page, rows, cuts)))
        pairs = [len(cut) == 2 or ends_in_colon(row[0].text.rstrip()) for row, cut in zip(rows, cuts, strict=True)]
        if 2 * sum(pairs) > len(cuts):
            found.append(Interpretation("name, then value", _aligned(page, rows, [cut[:2] for cut in cuts])))
    if not is_cut or _is_delimited(rows):
        found += _by_delimiter([join(row, 0, len(row)) for row in rows])
    return found


@cython.cfunc
def _cuts_at(row: list[Fragment], strength: cython.int) -> list[int]:
    return [i for i in range(len(row)) if i == 0 or row[i].strength >= strength]


@cython.cfunc
def _outermost_cuts(row: list[Fragment]) -> list[int]:
    top = min([row[i].depth for i in range(1, len(row))] or [0])
    return [i for i in range(len(row)) if i == 0 or row[i].depth == top]


def _by_delimiter(lines: list[str]) -> list[Interpretation]:
    found = []
    for delimiter, name in DELIMITERS.items():
        if delimiter in lines[0] and all(delimiter in line for line in lines):
            found.append(Interpretation(name, [split_at(delimiter, line) for line in lines]))
    colons = [split_at_colons(line) for line in lines]
    found.append(Interpretation("colons", colons))
    width = max(map(len, colons))
    if width > 2:
        found.append(Interpretation("first colon", [split_at_colons(line, 1) for line in lines]))
    if width == 1 and 2 * sum(map(is_typed, words := lines[-1].split())) > len(words):
        found.append(Interpretation("spaces", [line.split() for line in lines]))
    return found


@cython.cfunc
def _aligned(page: Page, rows: list[list[Fragment]], cuts: list[list[int]]) -> Grid:
    """Cut the rows. One that lacks cells is matched to a whole row by its elements' classes, or else their places."""
    grid = [_cut(rows[y], cuts[y]) for y in range(len(rows))]
    width = max(map(len, grid))
    short = [y for y, row in enumerate(grid) if len(row) < width]
    if not short or not 3 <= width <= MAX_PIECES or (2 * len(short) > len(grid) and short[0] == 0):
        return grid
    whole = max([y for y, row in enumerate(grid) if len(row) == width])
    cell_depth = max([rows[whole][i].depth for i in cuts[whole][1:]])
    for depth in (None, cell_depth):
        columns = {_key(page, rows[whole][i].node, depth): x for x, i in enumerate(cuts[whole])}
        for y in short if len(columns) == width else ():
            places = [columns.get(_key(page, rows[y][i].node, depth), -1) for i in cuts[y]]
            if len(grid[y]) < width and all(map(lt, [-1, *places], places)):
                cells = dict(zip(places, grid[y], strict=True))
                grid[y] = [cells.get(x, "") for x in range(width)]
    return grid


@cython.cfunc
def _cut(row: list[Fragment], cuts: list[int]) -> list[str]:
    return [join(row, cuts[i], cuts[i + 1] if i + 1 < len(cuts) else len(row)) for i in range(len(cuts))]


@cython.cfunc
def _key(page: Page, node: Node, depth: int | None) -> int:
    """The element's name; or, given a depth, how many earlier siblings its ancestor at that depth has."""
    if depth is None:
        return node.name
    while node.depth > depth:
        node = page.nodes[node.parent]
    rank: cython.int = 0
    sibling: cython.int = node.parent + 1
    while sibling < node.index and rank <= _MOST_SIBLINGS:
        sibling = page.nodes[sibling].end
        rank += 1
    return rank


@cython.cfunc
def _header_before(page: Page, candidate: Candidate, width: cython.int) -> list[str] | None:
    """The names in an element of its own that stands just before the rows, and has one for each column."""
    end = candidate.first_piece
    if end < width:
        return None
    holders: list[Node] = [page.pieces[index].node for index in range(end - width, end)]
    header: Node = holders[0]
    while header.end_piece < end:
        header = page.nodes[header.parent]
    if header.first_piece != end - width or header.end_piece != end or header.link_size or len(set(holders)) < width:
        return None
    names = [text_between(page, holder.first_piece, holder.end_piece) for holder in holders]
    return names if _are_names(names) else None


def _are_names(cells: list[str]) -> bool:
    return all(0 < len(cell) < _LONGEST_NAME and not is_typed(cell) for cell in cells)
