"""Cuts visible text into leaves: the units that are scored, and kept or dropped.

A leaf ends at a block, at a line break, and at a field: an inline element with a hint, such as a date or a price, in a
block that has no sentence of its own. Preformatted text is one leaf.
"""

from __future__ import annotations

import cython

from denoise import views
from denoise.page.nodes import Gap, Leaf, Node, Piece
from denoise.page.spacing import size_of
from denoise.page.tags import by_code, tag_set
from denoise.page.tree import PageError
from denoise.page.words import Words, mix

# A leaf takes about 3 kB of memory while it is measured.
MAX_LEAVES = 300_000

_SPACE = cython.declare(cython.int, Gap.SPACE)
_ALL_BITS = cython.declare(cython.ulonglong, 0xFFFFFFFFFFFFFFFF)
_HOLDS_FIELDS = cython.declare(
    bytes, by_code(tag_set("body div li td dd section article header footer aside form main nav center"))
)
_SHORTEST_SENTENCE = cython.declare(cython.int, 12)


@cython.final
@cython.cclass
class _Steps:
    """Blocks and fields are the steps of a path. For each node: the closest step, its path, and what selectors say."""

    closest: views.Ints
    paths: views.Hashes
    verdicts: views.Ints

    def __init__(self, nodes: list[Node]) -> None:
        self.closest, self.paths = views.zero_ints(len(nodes)), views.zero_hashes(len(nodes))
        self.verdicts = views.zero_ints(len(nodes))
        levels: views.Hashes = views.zero_hashes(len(nodes))
        for node in nodes:
            at: cython.int = node.index
            self.verdicts[at] = node.verdict or self.verdicts[node.parent]
            outer: cython.int = self.closest[node.parent]
            if at and _is_step(node, nodes[node.parent]):
                self.closest[at], levels[at] = at, levels[outer] + 1
                step: cython.ulonglong = mix(node.name + (levels[at] << 8) + node.code & _ALL_BITS)
                self.paths[at] = self.paths[outer] + step & _ALL_BITS
            else:
                self.closest[at] = outer


@cython.cfunc
def _is_step(node: Node, parent: Node) -> cython.bint:
    """What a selector matches is a field, so it has leaves of its own."""
    is_field: cython.bint = node.hints != 0 and _HOLDS_FIELDS[parent.code] == 1 and parent.own_ink < _SHORTEST_SENTENCE
    return not parent.pre and (node.is_block or is_field or node.verdict != 0)


def cut_leaves(nodes: list[Node], pieces: list[Piece]) -> list[Leaf]:
    """Also tells each piece its leaf, and each node its leaves and size."""
    steps: _Steps = _Steps(nodes)
    leaves: list[Leaf] = []
    end: cython.int = 0
    while end < len(pieces):
        first: Piece = pieces[end]
        step: cython.int = steps.closest[first.node.index]
        leaf: Leaf = Leaf(len(leaves), nodes[step], nodes[first.node.block])
        leaf.path, leaf.verdict, leaf.first_piece = steps.paths[step], steps.verdicts[step], end
        end += 1
        while end < len(pieces) and _goes_on(pieces[end - 1], pieces[end], steps):
            end += 1
        leaf.end_piece = end
        _fill(leaf, pieces)
        leaves.append(leaf)
    if len(leaves) > MAX_LEAVES:
        raise PageError("too_many_leaves", f"the page has more than {MAX_LEAVES:,} separate pieces of text")
    _sum_up(nodes, pieces)
    return leaves


@cython.cfunc
def _goes_on(before: Piece, piece: Piece, steps: _Steps) -> cython.bint:
    if piece.gap > _SPACE:
        return False
    # The signs round struck-out text would come apart if a field in it were dropped.
    if piece.is_code or (piece.struck and piece.struck == before.struck):
        return True
    return steps.closest[piece.node.index] == steps.closest[before.node.index]


@cython.cfunc
def _fill(leaf: Leaf, pieces: list[Piece]) -> cython.void:
    first: Piece = pieces[leaf.first_piece]
    leaf.gap, leaf.first_tag, leaf.last_tag = first.gap, first.after_tag, pieces[leaf.end_piece - 1].after_tag
    texts: list[str] = []
    length: cython.int = 0
    link: cython.int = 0
    at: cython.int
    for at in range(leaf.first_piece, leaf.end_piece):
        piece: Piece = pieces[at]
        if piece.gap == _SPACE and piece is not first:
            texts.append(" ")
            length += 1
        piece.leaf, piece.start, piece.size = leaf.index, length, size_of(piece.text, 0, len(piece.text))
        texts.append(piece.text)
        length += len(piece.text)
        leaf.size += piece.size
        if piece.link:
            piece.starts_link = piece.link != link
            leaf.links += piece.starts_link
            leaf.link_size += piece.size
        link = piece.link
    leaf.text = "".join(texts)


@cython.cfunc
def _sum_up(nodes: list[Node], pieces: list[Piece]) -> cython.void:
    # What comes before each piece, and then all that there is.
    started: views.Ints = views.zero_ints(len(pieces) + 1)
    size: views.Ints = views.zero_ints(len(pieces) + 1)
    link_size: views.Ints = views.zero_ints(len(pieces) + 1)
    at: cython.int
    for at in range(len(pieces)):
        piece: Piece = pieces[at]
        started[at + 1], size[at + 1] = piece.leaf + 1, size[at] + piece.size
        link_size[at + 1] = link_size[at] + (piece.size if piece.link else 0)
    for node in nodes:
        node.first_leaf, node.end_leaf = started[node.first_piece], started[node.end_piece]
        node.size = size[node.end_piece] - size[node.first_piece]
        node.link_size = link_size[node.end_piece] - link_size[node.first_piece]


def words_of(leaves: list[Leaf], pieces: list[Piece], size: cython.int) -> Words:
    """Also tells each leaf its words. `size` is that of all leaves."""
    # With what parts them, words take two bytes each, but for the last of a piece.
    words: Words = Words(size // 2 + len(pieces))
    at: cython.int
    for leaf in leaves:
        leaf.first_word = words.count
        start: cython.int = 0
        for at in range(leaf.first_piece + 1, leaf.end_piece):
            if pieces[at].link != pieces[at - 1].link:
                words.add(leaf.text, start, pieces[at].start)
                start = pieces[at].start
        words.add(leaf.text, start, len(leaf.text))
        leaf.end_word = words.count
    words.finish()
    return words
