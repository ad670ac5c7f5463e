"""Where on a page its own product is, and where the others are."""

from __future__ import annotations

import cython

from denoise import views
from denoise.fields.markup import Labels
from denoise.page.nodes import Leaf, Node
from denoise.page.page import Page

_ELSEWHERE = cython.declare(
    Labels,
    Labels(
        r"relat|recommend|similar|up ?sell|cross ?sell|carousel|also|recent|accessor|mini ?cart|cart (?:total|drawer)"
        r"|^basket|\bfooter|\bmenu\b|\bnav\b|\breviews?\b|sponsor|bundle|warrant|product (?:card|tile)|tuijian"
    ),
)
_SHORTEST_NAME, _LARGEST_CARD = cython.declare(cython.int, 10), cython.declare(cython.int, 400)


def headline_of(page: Page, names: list[str], scores: views.Doubles) -> int:
    """The leaf with the product's name, or else the first of the content."""
    best: cython.int = 0
    best_rank: cython.double = -1
    leaf: Leaf
    name: str
    for leaf in page.leaves:
        rank: cython.double = 1 if leaf.block.tag == "h1" else 0.25 if leaf.block.tag == "h2" else 0
        for name in names:
            if len(leaf.text) <= len(name) < 2 * len(leaf.text) and leaf.text in name:
                rank += 2
                break
        if rank + 1.4 > best_rank:
            score: cython.double = scores[leaf.index]
            rank += 2 * min(score, 0.7) - (leaf.link_size > 0)
            if rank > best_rank:
                best, best_rank = leaf.index, rank
    return best


@cython.ccall
def is_elsewhere(page: Page, node: Node, headline: cython.int) -> cython.bint:
    """Whether it is in a basket, a menu or the card of another product."""
    own: Node = page.leaves[headline].node
    for _ in range(14):
        if node.holds(own):
            break
        if _ELSEWHERE.on(node) or _is_card(page, node):
            return True
        node = page.nodes[node.parent]
    return False


@cython.cfunc
def _is_card(page: Page, node: Node) -> cython.bint:
    """One of several small, like elements, each with a picture and a link."""
    if node.link_size < _SHORTEST_NAME or node.size > _LARGEST_CARD or node.end_leaf - node.first_leaf < 2:
        return False
    parent: Node = page.nodes[node.parent]
    other: Node = page.nodes[node.end if node.end < parent.end else parent.index + 1]
    if other is node or other.code != node.code or other.name != node.name:
        return False
    return _has_picture(page, node) and _has_picture(page, other)


@cython.cfunc
def _has_picture(page: Page, node: Node) -> cython.bint:
    at: cython.int
    for at in range(node.index, min(node.end, node.index + 40)):  # noqa: SIM110 (compiled, this makes no objects)
        if page.nodes[at].tag == "img":
            return True
    return False


@cython.ccall
def distance(leaf: cython.int, anchor: cython.int) -> cython.int:
    """In leaves. What is said of a product mostly follows its name, so those before it count three times."""
    return leaf - anchor if leaf >= anchor else 3 * (anchor - leaf)
