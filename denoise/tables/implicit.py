"""Reads repeated markup as a table, taking each kind of tag in turn as structure or as decoration."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from itertools import pairwise

import numpy as np

from denoise.config import Tables
from denoise.page.tags import BLOCK, CODES, NAMES, tag_set
from denoise.tables.columns import guess_header_rows
from denoise.tables.delimited import DELIMITERS, split_at, split_at_colons
from denoise.tables.genuine import Marking, counted_columns, is_data_list
from denoise.tables.pieces import Pieces
from denoise.tables.regularity import Grid, Interpretation, most_regular
from denoise.tables.repeats import MAX_PIECES, MIN_ROWS, Rows
from denoise.tables.table import Form, Table, check_size, make_table, padded
from denoise.tables.values import COLONS, is_typed, squeeze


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
_BY_ELEMENTS = frozenset(name for strength, name in _NAMES.items() if strength > Strength.EMPHASIS)
_BY_DELIMITER = frozenset([*DELIMITERS.values(), "colons", "first colon", "spaces"])
_STRENGTH = np.full(len(NAMES), Strength.SPAN, np.int8)
_STRENGTH[tag_set("a b big cite code em font i img kbd mark s small strong tt u var")] = Strength.EMPHASIS
_STRENGTH[tag_set("abbr bdi bdo nobr ruby rt rp sub sup wbr")] = Strength.NONE
_STRENGTH[CODES["br"]] = Strength.LINE
_STRENGTH[BLOCK] = Strength.BLOCK
_FORMS: dict[str, Form] = {"table": "table", "td": "table", "ul": "list", "ol": "list", "li": "list", "dl": "dl"}


@dataclass(slots=True)
class Piece:
    text: str
    # The firmest tag between this piece and the one before, and the least depth that is reached between them.
    strength: int
    depth: int
    element: int


def read_rows(source: Pieces, rows: Rows, settings: Tables) -> Table | None:
    check_size(len(rows.starts), 2, settings)
    if _links_within_page(source, rows):
        return None
    pieces = [row for row in _pieces(source, rows) if row]
    form = _form(source, rows)
    if len(pieces) < (2 if form == "table" else MIN_ROWS):
        return None
    choice = most_regular(_interpretations(source, pieces), settings)
    if choice is None or max(Counter(map(len, choice.rows)).values()) < 0.75 * len(choice.rows):
        return None
    grid = padded(choice.rows, settings)
    width, header_rows = len(grid[0]), guess_header_rows(grid)
    if width == 2 and any(map(is_typed, grid[0])):
        header_rows = 0
    if not is_data_list(grid, header_rows, _marking(source, rows.holder, form, choice.name)):
        return None
    if not header_rows and width > 2 and (header := _header_before(source, rows, width)):
        grid, header_rows = [header, *grid], 1
    table = make_table(form, grid, header_rows, choice, source.place(rows.holder, rows.starts[0], rows.ends[-1]))
    # Links with a count or a date each are navigation. Readings may link to their stations, and listings to files.
    is_listing = width > 2 and counted_columns(grid[header_rows:]) > 1
    return table if not rows.is_linked or table.is_sensor or is_listing else None


def _links_within_page(source: Pieces, rows: Rows) -> bool:
    """Whether the rows are a table of contents or of footnotes."""
    markup = source.markup
    return markup.data.count(b' href="#', markup.start[rows.starts[0]], markup.start[rows.ends[-1]]) >= len(rows.starts)


def _form(source: Pieces, rows: Rows) -> Form:
    tag, last_row = source.elements.tag, source.elements.of_tag[rows.starts[-1]]
    return _FORMS.get(NAMES[tag[rows.holder]]) or _FORMS.get(NAMES[tag[last_row]], "div")


def _marking(source: Pieces, holder: int, form: Form, interpretation: str) -> Marking:
    if interpretation in _BY_DELIMITER:
        return Marking.DELIMITER
    if form == "dl" or source.is_declared_table(holder):
        return Marking.DECLARED
    return Marking.ELEMENTS if interpretation in _BY_ELEMENTS else Marking.LOOSE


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
    if 2 * sum(len(row) > 1 for row in pieces) <= len(pieces) or not strengths - {Strength.NONE}:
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
    if not short or not 3 <= width <= MAX_PIECES or 2 * len(short) > len(grid):
        return grid
    whole = max(range(len(grid)), key=lambda y: (len(grid[y]), y))
    for key in (source.elements.name, source.elements.sibling_rank):
        columns = {key[pieces[whole][i].element]: x for x, i in enumerate(cuts[whole])}
        for y in short if len(columns) == width else ():
            places = [columns.get(key[pieces[y][i].element], -1) for i in cuts[y]]
            if len(grid[y]) < width and all(a < b for a, b in pairwise([-1, *places])):
                cells = dict(zip(places, grid[y], strict=True))
                grid[y] = [cells.get(x, "") for x in range(width)]
    return grid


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
    return names if is_own and all(0 < len(name) < 30 and not is_typed(name) for name in names) else None
