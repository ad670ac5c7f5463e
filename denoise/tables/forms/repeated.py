"""Reads repeated markup as a table, taking each kind of tag in turn as structure or as decoration."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from denoise.page.tags import BLOCK, CODES, NAMES, tag_set
from denoise.tables.allowance import Allowance
from denoise.tables.choice.regularity import Grid, Interpretation, most_regular
from denoise.tables.forms.delimited import DELIMITERS, split_at, split_at_colons
from denoise.tables.forms.pieces import Pieces
from denoise.tables.forms.repeats import MAX_PIECES, MIN_ROWS
from denoise.tables.meaning.columns import guess_header_rows
from denoise.tables.meaning.values import COLONS, is_typed, squeeze
from denoise.tables.table import Draft, Form, padded


class Strength(IntEnum):
    """How firmly a tag separates text. An interpretation cuts at one strength and above, which bounds the search."""

    NONE = 0
    EMPHASIS = 1
    SPAN = 2
    LINE = 3
    BLOCK = 4


_NAMES = {
    Strength.BLOCK: "blocks",
    Strength.LINE: "blocks and line breaks",
    Strength.SPAN: "blocks, line breaks and spans",
    Strength.EMPHASIS: "every tag",
}
BY_ELEMENTS = frozenset(name for strength, name in _NAMES.items() if strength > Strength.EMPHASIS)
BY_DELIMITER = frozenset([*DELIMITERS.values(), "colons", "first colon", "spaces"])
_STRENGTH = np.full(len(NAMES), Strength.SPAN, np.int8)
_STRENGTH[tag_set("a b big cite code em font i img kbd mark s small strong tt u var")] = Strength.EMPHASIS
_STRENGTH[tag_set("abbr bdi bdo nobr ruby rt rp sub sup wbr")] = Strength.NONE
_STRENGTH[CODES["br"]] = Strength.LINE
_STRENGTH[BLOCK] = Strength.BLOCK
_ANCHOR_LINK = re.compile(rb' href="#[^"]')
_FIELD = re.compile(rb'<(?:select|textarea|input(?![^>]* type="hidden"))')
_LONGEST_NAME = 30
_FORMS: dict[str, Form] = {"table": "table", "td": "table", "ul": "list", "ol": "list", "li": "list", "dl": "dl"}


@dataclass(slots=True)
class Piece:
    text: str
    # The firmest tag between this piece and the one before, and the least depth that is reached between them.
    strength: int
    depth: int
    element: int


class Rows(NamedTuple):
    """The element that holds a candidate, and the tags at which each row starts and ends."""

    holder: int
    starts: list[int]
    ends: list[int]


def read_rows(source: Pieces, rows: Rows, allowance: Allowance) -> Draft | None:
    allowance.check(len(rows.starts), 2)
    if _is_contents_or_form(source, rows):
        return None
    pieces = [row for row in _pieces(source, rows) if row]
    form = _form(source, rows)
    if len(pieces) < (2 if form == "table" else MIN_ROWS):
        return None
    # A name without a value has no say in how the other rows are cut.
    stubs = [y for y, row in enumerate(pieces) if len(row) == 1] if not _is_delimited(pieces) else []
    whole = [row for row in pieces if len(row) > 1] if stubs else pieces
    choice = most_regular(_interpretations(source, whole), allowance.settings)
    if choice is None or max(Counter(map(len, choice.rows)).values()) < 0.75 * len(choice.rows):
        return None
    cut = iter(choice.rows)
    grid = padded(
        [split_at_colons(row[0].text, 1) if stubs and len(row) == 1 else next(cut) for row in pieces], allowance
    )
    allowance.spend(grid)
    width = len(grid[0])
    is_record = width == 2 and (any(map(is_typed, grid[0])) or _look_alike(source, pieces[0], pieces[1]))
    is_marked = source.elements.tag[source.elements.of_tag[rows.starts[0]]] == CODES["th"]
    header_rows = int(is_marked) or (0 if is_record and form != "table" else guess_header_rows(grid))
    if not header_rows and width > 2:
        if header := _header_before(source, rows, width):
            grid, header_rows = [header, *grid], 1
        elif _is_styled_header(source, pieces, grid[0]):
            header_rows = 1
    return Draft(form, grid, header_rows, choice)


def _is_contents_or_form(source: Pieces, rows: Rows) -> bool:
    """Whether every row links to a place on the same page, or has a field to fill in."""
    markup = source.markup
    html = markup.data[markup.start[rows.starts[0]] : markup.start[rows.ends[-1]]]
    return len(rows.starts) <= max(len(_ANCHOR_LINK.findall(html)), len(_FIELD.findall(html)))


def _is_delimited(pieces: list[list[Piece]]) -> bool:
    """Whether characters set the cells apart: most rows have no tag to do it, or have a colon before the first."""
    return 2 * sum(len(row) == 1 or any(split_at_colons(row[0].text)[1:]) for row in pieces) >= len(pieces)


def _look_alike(source: Pieces, row: list[Piece], other: list[Piece]) -> bool:
    """Whether two rows start in the same kind of element, and have the same kind of parent."""
    elements = source.elements
    pairs = [(row[0].element, other[0].element), (elements.parent[row[0].element], elements.parent[other[0].element])]
    return all(elements.tag[a] == elements.tag[b] and elements.name[a] == elements.name[b] for a, b in pairs)


def _is_styled_header(source: Pieces, pieces: list[list[Piece]], names: list[str]) -> bool:
    return _are_names(names) and not any(_look_alike(source, pieces[0], row) for row in (*pieces[1:3], pieces[-1]))


def _form(source: Pieces, rows: Rows) -> Form:
    tag, last_row = source.elements.tag, source.elements.of_tag[rows.starts[-1]]
    return _FORMS.get(NAMES[tag[rows.holder]]) or _FORMS.get(NAMES[tag[last_row]], "div")


def _pieces(source: Pieces, rows: Rows) -> Iterator[list[Piece]]:
    elements = source.elements
    start, end = rows.starts[0], rows.ends[-1]
    texts = source.texts_after(start, end)
    strengths = _STRENGTH[elements.tag[elements.of_tag[start:end]]].tolist()
    depths, holders = elements.open_after[start:end].tolist(), elements.around_text[start:end].tolist()
    for row_start, row_end in zip(rows.starts, rows.ends, strict=True):
        row: list[Piece] = []
        last, space = row_start - start, ""
        for i, text in enumerate(texts[last : row_end - start], last):
            if row and (bare := text.lstrip()).startswith(COLONS):
                # The colon of `<b>Name</b>: value` belongs to the name.
                row[-1].text += bare[0]
                text = bare[1:]
            if text.isspace():
                space = " "
            elif text:
                row.append(Piece(space + text, max(strengths[last : i + 1]), min(depths[last : i + 1]), holders[i]))
                last, space = i + 1, ""
        yield row


def _interpretations(source: Pieces, pieces: list[list[Piece]]) -> Iterator[Interpretation]:
    strengths = {piece.strength for row in pieces for piece in row[1:]}
    settled = None
    for strength in sorted(strengths - {Strength.NONE}, reverse=True):
        cuts = [[0, *(i for i in range(1, len(row)) if row[i].strength >= strength)] for row in pieces]
        grid = _aligned(source, pieces, cuts)
        yield Interpretation(_NAMES[Strength(strength)], grid, settled)
        if strength == Strength.BLOCK and len(set(map(len, grid))) == 1:
            settled = "the blocks already make even columns"
    if max(map(len, pieces)) > 2 and not settled:
        cuts = list(map(_outermost_cuts, pieces))
        yield Interpretation("outermost tags", _aligned(source, pieces, cuts))
        pairs = sum(
            len(cut) == 2 or row[0].text.rstrip().endswith(COLONS) for row, cut in zip(pieces, cuts, strict=True)
        )
        if 2 * pairs > len(cuts):
            yield Interpretation("name, then value", _aligned(source, pieces, [cut[:2] for cut in cuts]))
    if _is_delimited(pieces) or not strengths - {Strength.NONE}:
        yield from _by_delimiter(["".join(piece.text for piece in row) for row in pieces])


def _outermost_cuts(row: list[Piece]) -> list[int]:
    top = min((piece.depth for piece in row[1:]), default=0)
    return [0, *(i for i in range(1, len(row)) if row[i].depth == top)]


def _by_delimiter(lines: list[str]) -> Iterator[Interpretation]:
    for delimiter, name in DELIMITERS.items():
        if delimiter != "\t" and all(delimiter in line for line in lines):
            yield Interpretation(name, [split_at(delimiter, squeeze(line)) for line in lines])
    colons = [split_at_colons(line) for line in lines]
    yield Interpretation("colons", colons)
    if max(map(len, colons)) > 2:
        yield Interpretation("first colon", [split_at_colons(line, most=1) for line in lines])
    words = [line.split() for line in lines]
    if max(map(len, colons)) == 1 and 2 * sum(map(is_typed, words[-1])) > len(words[-1]):
        yield Interpretation("spaces", words)


def _aligned(source: Pieces, pieces: list[list[Piece]], cuts: list[list[int]]) -> Grid:
    """Cut the rows. One that lacks cells is matched to a whole row by its elements' classes, or else their places."""
    grid = [
        [squeeze("".join([piece.text for piece in row[a:b]])) for a, b in pairwise([*cut, len(row)])]
        for row, cut in zip(pieces, cuts, strict=True)
    ]
    width = max(map(len, grid))
    short = [y for y, row in enumerate(grid) if len(row) < width]
    if not short or not 3 <= width <= MAX_PIECES or (2 * len(short) > len(grid) and short[0] == 0):
        return grid
    whole = max(range(len(grid)), key=lambda y: (len(grid[y]), y))
    cell_depth = max(pieces[whole][i].depth for i in cuts[whole][1:])
    keys: tuple[Callable[[int], int], ...] = (source.elements.name.item, partial(_rank_at, source, cell_depth))
    for key in keys:
        columns = {key(pieces[whole][i].element): x for x, i in enumerate(cuts[whole])}
        for y in short if len(columns) == width else ():
            places = [columns.get(key(pieces[y][i].element), -1) for i in cuts[y]]
            if len(grid[y]) < width and all(a < b for a, b in pairwise([-1, *places])):
                cells = dict(zip(places, grid[y], strict=True))
                grid[y] = [cells.get(x, "") for x in range(width)]
    return grid


def _rank_at(source: Pieces, depth: int, element: int) -> int:
    """How many earlier siblings the element has, or its ancestor at this depth."""
    elements = source.elements
    while elements.depth[element] > depth:
        element = int(elements.parent[element])
    return int(elements.sibling_rank[element])


def _header_before(source: Pieces, rows: Rows, width: int) -> list[str] | None:
    """The names in an element of its own that stands just before the rows, and has one for each column."""
    elements = source.elements
    end = int(source.piece_tag.searchsorted(rows.starts[0]))
    if end < width:
        return None
    holders = source.piece_element[end - width : end].tolist()
    element = holders[0]
    while source.end[element] < end and not elements.is_root[element]:
        element = elements.parent[element]
    if (source.first[element], source.end[element]) != (end - width, end) or len(set(holders)) < width:
        return None
    names = [source.text_of(holder) for holder in holders]
    is_own = elements.page[element] == elements.page[rows.holder] and not source.link_size(np.array([element]))[0]
    return names if is_own and _are_names(names) else None


def _are_names(cells: list[str]) -> bool:
    return all(0 < len(cell) < _LONGEST_NAME and not is_typed(cell) for cell in cells)
