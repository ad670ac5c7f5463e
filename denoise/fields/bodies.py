"""Which elements hold what people wrote, in a thread or under an article.

Software writes every post's body with the same tag and class, and puts a time or a name between any two. So of all
kinds of element, the bodies are the kind whose members hold the most writing and alternate with such lines.
"""

from __future__ import annotations

from collections.abc import Mapping
from math import sqrt

import cython

from denoise import views
from denoise.fields.markup import Labels
from denoise.page.nodes import Node
from denoise.page.page import Page
from denoise.page.words import mix

_ALL_BITS = cython.declare(cython.ulonglong, 0xFFFFFFFFFFFFFFFF)
_NAMED_AS_BODY = Labels(r"content|body|text|message|\bmsg|cooked|\bt f\b|\bbb ?wrapper")
# What a body is worth if its time or name is inside it, and if it has neither.
_WITH_HEAD_INSIDE = cython.declare(cython.double, 0.55)
_WITHOUT_HEAD = cython.declare(cython.double, 0.25)
_COST_OF_FURNITURE = cython.declare(cython.double, 0.04)


@cython.final
@cython.cclass
class Tally:
    """Running sums over a page's leaves, so that any node's share is one subtraction."""

    writing: views.Doubles
    heads: views.Ints
    furniture: views.Ints

    def __init__(self, writing: list[float], heads: list[int], furniture: set[int]) -> None:
        """`writing` says how much of it each leaf has. Heads are the leaves with a post's time or its author."""
        size: cython.int = len(writing) + 1
        self.writing, self.heads, self.furniture = (
            views.zero_doubles(size),
            views.zero_ints(size),
            views.zero_ints(size),
        )
        at: cython.int
        for at in heads:
            self.heads[at + 1] = 1
        for at in furniture:
            self.furniture[at + 1] = 1
        for at in range(size - 1):
            self.writing[at + 1] = self.writing[at] + writing[at]
            self.heads[at + 1] += self.heads[at]
            self.furniture[at + 1] += self.furniture[at]

    @cython.ccall
    def writing_in(self, node: Node) -> cython.double:
        return self.writing[node.end_leaf] - self.writing[node.first_leaf]

    @cython.ccall
    def heads_between(self, start: cython.int, stop: cython.int) -> cython.int:
        return self.heads[min(stop, len(self.heads) - 1)] - self.heads[max(start, 0)]


def find_bodies(
    page: Page, tally: Tally, habits: Mapping[str, float], others: list[Node] | None = None
) -> tuple[list[Node], str]:
    """The bodies, and the habit that says of what kind they are. None of them holds one of `others`."""
    best: list[Node] = []
    best_habit, best_worth = "", 0.0
    for kind, members in _kinds(page, tally, others or []).items():
        bodies, worth = _alternating(members, tally)
        habit = f"post:{kind:x}"
        worth *= (1.15 if _NAMED_AS_BODY.on(members[0]) else 1.0) * (1 + habits.get(habit, 0.0))
        # Kinds come outermost first, and the innermost of equals has the least furniture.
        if worth >= best_worth and worth:
            best, best_habit, best_worth = bodies, habit, worth
    return best, best_habit


@cython.cfunc
def _kinds(page: Page, tally: Tally, others: list[Node]) -> dict[int, list[Node]]:
    """The nodes that hold writing, by tag and name. One without a name goes by its parent's kind."""
    kind_of: views.Hashes = views.zero_hashes(len(page.nodes))
    kinds: dict[int, list[Node]] = {}
    holds_other: views.Ints = views.zero_ints(len(page.nodes))
    node: Node
    for node in others:
        while not holds_other[node.index]:
            holds_other[node.index], node = True, page.nodes[node.parent]
    for node in page.nodes:
        kind_of[node.index] = mix((node.name or kind_of[node.parent]) + node.code & _ALL_BITS)
        if node.index and not holds_other[node.index] and tally.writing_in(node) > 0 and _is_whole(page, node):
            members: list[Node] = kinds.setdefault(kind_of[node.index], [])
            if not members or not members[-1].holds(node):
                members.append(node)
    return kinds


@cython.cfunc
def _is_whole(page: Page, node: Node) -> cython.bint:
    """Whether it consists of whole leaves."""
    first, last = page.leaves[node.first_leaf], page.leaves[node.end_leaf - 1]
    return first.first_piece == node.first_piece and last.end_piece == node.end_piece


@cython.cfunc
def _alternating(members: list[Node], tally: Tally) -> tuple[list[Node], float]:
    """Of members that no head parts, only the fullest is a body. The root keeps one long post from outweighing many."""
    bodies: list[Node] = []
    for node in members:
        if not bodies or tally.heads_between(bodies[-1].first_leaf, node.end_leaf):
            bodies.append(node)
        elif tally.writing_in(node) > tally.writing_in(bodies[-1]):
            bodies[-1] = node
    worth: cython.double = 0
    at: cython.int
    for at in range(len(bodies)):
        body: Node = bodies[at]
        start: cython.int = max(bodies[at - 1].end_leaf if at else 0, body.first_leaf - 40)
        stop: cython.int = min(bodies[at + 1].first_leaf if at + 1 < len(bodies) else 1 << 30, body.end_leaf + 12)
        has_head: cython.bint = (
            tally.heads_between(start, body.first_leaf) + tally.heads_between(body.end_leaf, stop) > 0
        )
        inside: cython.int = tally.heads_between(body.first_leaf, body.end_leaf)
        share: cython.double = _WITH_HEAD_INSIDE if inside else 1.0 if has_head else _WITHOUT_HEAD
        furniture: cython.int = tally.furniture[body.end_leaf] - tally.furniture[body.first_leaf]
        worth += share * sqrt(tally.writing_in(body)) / (1 + _COST_OF_FURNITURE * furniture)
    return bodies, worth
