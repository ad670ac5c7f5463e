"""The searches through a page's nodes and leaves that all fields share."""

from __future__ import annotations

import re
from functools import lru_cache

import cython

from denoise.page.declared import MAX_TEXT, Declared, type_of
from denoise.page.nodes import Leaf, Node, Piece
from denoise.page.page import Page

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_MOST_REMEMBERED = 1 << 14
_LONGEST_LABEL = 300
_MOST_PIECES = cython.declare(cython.int, 40)


@cython.final
@cython.cclass
class Labels:
    """A pattern for classes and ids. It searches their words: `postBody_2 old` reads `post body old`."""

    _pattern: object
    _answers: dict[str, bool]

    def __init__(self, pattern: str) -> None:
        self._pattern, self._answers = re.compile(pattern), {}

    @cython.ccall
    def on(self, node: Node) -> cython.bint:
        return self._matches(node.classes.text) or self._matches(node.id.text)

    @cython.ccall
    def around(self, page: Page, node: Node, levels: cython.int) -> cython.bint:
        """Whether it is on the node, or on one of so many of its closest ancestors."""
        while levels and node.index and not self.on(node):
            node, levels = page.nodes[node.parent], levels - 1
        return self.on(node)

    def among(self, nodes: list[Node]) -> list[Node]:
        return [node for node in nodes if self.on(node)]

    @cython.cfunc
    def _matches(self, label: str) -> cython.bint:
        if not label:
            return False
        answer = self._answers.get(label)
        if answer is None:
            answer = self._pattern.search(_words_of(label[:_LONGEST_LABEL])) is not None  # type: ignore[attr-defined]
            if len(self._answers) >= _MOST_REMEMBERED:
                self._answers.clear()
            if len(label) <= _LONGEST_LABEL:
                self._answers[label] = answer
        return answer


@lru_cache(maxsize=1 << 12)
def _words_of(label: str) -> str:
    return " ".join(_WORD.findall(label)).lower()


def hinted(page: Page, hints: cython.int) -> list[Node]:
    """The nodes that have one of these hints and show some text."""
    return [node for node in page.nodes if node.hints & hints and node.size]


def with_attribute(page: Page, name: str) -> list[Node]:
    return [node for node in page.nodes if node.has(name)]


def declares_article(declared: Declared) -> bool:
    return any(type_of(work).endswith(("Article", "Posting")) for work in declared.works)


def short_leaves(page: Page, start: cython.int, stop: cython.int, longest: cython.int) -> list[Leaf]:
    return [leaf for leaf in page.leaves[max(start, 0) : stop] if len(leaf.text) <= longest]


@cython.ccall
def has_digit(text: str) -> cython.bint:
    character: cython.Py_UCS4
    for character in text:  # noqa: SIM110 (compiled, this makes no objects)
        if "0" <= character <= "9":
            return True
    return False


@cython.ccall
def text_of(page: Page, node: Node) -> str:
    """The start of what a node shows, on one line."""
    return joined(page.pieces[node.first_piece : min(node.end_piece, node.first_piece + _MOST_PIECES)])


@cython.ccall
def joined(pieces: list[Piece]) -> str:
    if len(pieces) == 1:
        return pieces[0].bare_text
    return "".join([(" " if piece.gap else "") + piece.bare_text[:MAX_TEXT] for piece in pieces]).lstrip()


@cython.ccall
def lineage(page: Page, node: Node, levels: cython.int) -> list[Node]:
    """A node and so many of its closest ancestors."""
    nodes: list[Node] = [node]
    while node.index and len(nodes) <= levels:
        node = page.nodes[node.parent]
        nodes.append(node)
    return nodes


@cython.ccall
def largest_without(page: Page, node: Node, other: Node) -> Node:
    """The node or its highest ancestor that does not hold the other."""
    while node.index and not page.nodes[node.parent].holds(other):
        node = page.nodes[node.parent]
    return node


def outermost(nodes: list[Node]) -> list[Node]:
    """Of nodes in document order, those that are in none of the others."""
    found: list[Node] = []
    for node in nodes:
        if not found or not found[-1].holds(node):
            found.append(node)
    return found
