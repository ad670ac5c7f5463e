"""Stretches of a page that may be tables."""

from __future__ import annotations

from typing import Literal

import cython

from denoise import views
from denoise.page.nodes import Leaf, Node, Piece
from denoise.page.page import Page

# What made the markup a candidate:
#   cells       a <table>
#   one_column  a <table> with one cell in each row, or none
#   siblings    like elements, each a row
#   cycle       cells with no element round each row
#   lines       lines whose cells are split only by a delimiter
Pattern = Literal["cells", "one_column", "siblings", "cycle", "lines"]


@cython.final
@cython.cclass
class Part:
    """A cell of a <table>, or a row of any other candidate."""

    # The element that it starts with.
    node: Node
    first_piece: cython.int
    end_piece: cython.int

    def __init__(self, node: Node, first_piece: cython.int, end_piece: cython.int) -> None:
        self.node = node
        self.first_piece = first_piece
        self.end_piece = end_piece


@cython.final
@cython.cclass
class Candidate:
    pattern: Pattern
    holder: Node
    parts: list[Part]
    # What lies between the start of its first part and the end of its last. Its first leaf may have begun earlier.
    first_node: cython.int
    end_node: cython.int
    first_piece: cython.int
    end_piece: cython.int
    first_leaf: cython.int
    end_leaf: cython.int
    is_table: cython.bint

    def __init__(self, page: Page, pattern: Pattern, holder: Node, parts: list[Part], end_node: cython.int) -> None:
        """Some part must have text."""
        self.pattern, self.holder, self.parts = pattern, holder, parts
        self.is_table = pattern in ("cells", "one_column")
        self.first_piece, self.end_piece = parts[0].first_piece, parts[-1].end_piece
        opening: Piece = page.pieces[self.first_piece]
        self.first_leaf, self.end_leaf = opening.leaf, page.pieces[self.end_piece - 1].leaf + 1
        # A line may start in the middle of its element.
        is_midway = parts[0].node.first_piece < self.first_piece
        self.first_node, self.end_node = opening.nodes_before if is_midway else parts[0].node.index, end_node


@cython.ccall
def parts_of(nodes: list[Node]) -> list[Part]:
    return [Part(node, node.first_piece, node.end_piece) for node in nodes]


@cython.ccall
def children_with_text(page: Page, parent: Node) -> list[Node]:
    children: list[Node] = []
    index: cython.int = parent.index + 1
    while index < parent.end:
        child: Node = page.nodes[index]
        if child.end_piece > child.first_piece:
            children.append(child)
        index = child.end
    return children


@cython.ccall
def count_digits(page: Page) -> views.Ints:
    """How many digits come before each leaf, and then how many there are in all."""
    before: views.Ints = views.zero_ints(len(page.leaves) + 1)
    total: cython.int = 0
    leaf: Leaf
    for leaf in page.leaves:
        for char in leaf.text:
            total += "0" <= char <= "9"
        before[leaf.index + 1] = total
    return before
