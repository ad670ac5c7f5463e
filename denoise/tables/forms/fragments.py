"""A row's text in fragments, with how firmly the tags between them set them apart."""

from __future__ import annotations

import cython

from denoise.page import tags
from denoise.page.nodes import Node, Piece
from denoise.page.page import Page
from denoise.tables.forms.candidates import Part
from denoise.tables.meaning.units import is_of_quantity
from denoise.tables.meaning.values import squeeze

NONE, EMPHASIS, SPAN, LINE, BLOCK = range(5)

# Every other tag is as strong as a <span>.
_STRENGTHS = {
    **dict.fromkeys(tags.tag_set("abbr bdi bdo nobr ruby rt rp sub sup wbr"), NONE),
    **dict.fromkeys(tags.tag_set("a b big cite code em font i img kbd mark s small strong tt u var"), EMPHASIS),
    "br": LINE,
    **dict.fromkeys(tags.BLOCK, BLOCK),
}


@cython.final
@cython.no_gc
@cython.cclass
class Fragment:
    text: str
    is_spaced: cython.bint
    node: Node
    # The firmest tag between this fragment and the one before, and the fewest elements open after any of them.
    strength: cython.int
    depth: cython.int

    def __init__(self, text: str, is_spaced: cython.bint, node: Node) -> None:
        self.text = text
        self.is_spaced = is_spaced
        self.node = node
        self.strength = self.depth = 0

    @cython.cfunc
    def extend(self, text: str) -> cython.void:
        self.text += text


@cython.ccall
def fragments_of(page: Page, part: Part) -> list[Fragment]:
    row: list[Fragment] = []
    before: Piece | None = None
    is_spaced: cython.bint = False
    for index in range(part.first_piece, part.end_piece):
        piece: Piece = page.pieces[index]
        text: str = "" if piece.footnote_mark else piece.text
        is_spaced = is_spaced or piece.gap > 0
        if row and text.startswith((":", "：")):
            # The colon of `<b>Name</b>: value` belongs to the name.
            row[-1].extend(text[0])
            text, is_spaced = text[1:], False
        if not text or text.isspace():
            is_spaced = is_spaced or bool(text)
            continue
        fragment = Fragment(text, is_spaced, piece.node)
        if before is not None:
            _measure_gap(page, before, piece, fragment)
        if row and fragment.strength <= SPAN and row[-1].text[-1].isdigit() and is_of_quantity(text):
            # A unit belongs to its number, however it is styled.
            row[-1].extend(" " * is_spaced + text)
        else:
            row.append(fragment)
        before, is_spaced = piece, False
    return row


@cython.cfunc
def _measure_gap(page: Page, before: Piece, piece: Piece, fragment: Fragment) -> None:
    """Between two pieces lie the end tags of what holds only the first, and all elements that start there."""
    around: Node = before.node
    while not around.holds(piece.node):
        fragment.strength = max(fragment.strength, _STRENGTHS.get(around.tag, SPAN))
        around = page.nodes[around.parent]
    for index in range(before.nodes_before, piece.nodes_before):
        fragment.strength = max(fragment.strength, _STRENGTHS.get(page.nodes[index].tag, SPAN))
    only_opens = (
        around is before.node and piece.node is not around and page.nodes[before.nodes_before].holds(piece.node)
    )
    fragment.depth = around.depth + 1 + only_opens


@cython.ccall
def join(row: list[Fragment], start: cython.int, end: cython.int) -> str:
    texts: list[str] = []
    for index in range(start, end):
        if row[index].is_spaced and texts:
            texts.append(" ")
        texts.append(row[index].text)
    return squeeze("".join(texts))
