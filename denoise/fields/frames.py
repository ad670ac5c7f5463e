"""What belongs to each body of a post: the leaves round it with its author and time, and its anchor."""

from __future__ import annotations

import re
from bisect import bisect_left

import cython

from denoise.fields.authors import SURE, names_in
from denoise.fields.markup import has_digit, largest_without, lineage
from denoise.page.declared import tidy
from denoise.page.nodes import Leaf, Node
from denoise.page.page import Page

# How many leaves before its body a post may begin, and after it end.
_HEAD, _FOOT = 60, 20
_MOST_NODES = 400
_OF_TEXT = frozenset({"p", "ol", "pre", "blockquote"})
_ID_OF_POST = re.compile(r"(?i)(?:p|pid|post|msg|message|reply|comment|entry|c)?[_-]?\d+$")


@cython.final
@cython.cclass
class Frame:
    """A body, the largest element round it that holds no earlier one, and the leaves that belong to it."""

    body: Node
    box: Node
    start: cython.int
    stop: cython.int

    def __init__(self, body: Node, box: Node, start: cython.int, stop: cython.int) -> None:
        self.body, self.box, self.start, self.stop = body, box, start, stop

    @cython.ccall
    def is_in_body(self, leaf: cython.int) -> cython.bint:
        return self.body.first_leaf <= leaf < self.body.end_leaf

    @cython.ccall
    def leaves_of_text(self, page: Page) -> list[Leaf]:
        """Where no element holds just the text, the body is its longest paragraph, and the others stand beside it."""
        body: Node = self.body
        if body.tag != "p":
            return page.leaves[body.first_leaf : body.end_leaf]
        leaves: list[Leaf] = []
        parent: Node = page.nodes[body.parent]
        at: cython.int = page.leaves[self.start].node.index if self.start > parent.first_leaf else parent.index + 1
        while at < parent.end and page.nodes[at].first_leaf < self.stop:
            node: Node = page.nodes[at]
            is_like = node.tag in _OF_TEXT and node.name == body.name and node.link_size < node.size
            if node is body or (node.parent == body.parent and is_like):
                leaves += page.leaves[node.first_leaf : node.end_leaf]
            at = at + 1 if node.holds(body) and node is not body else node.end
        return leaves

    @cython.ccall
    def nodes_round_body(self, page: Page) -> list[Node]:
        first: cython.int = self.box.index
        if self.start < self.box.first_leaf:
            first = min(first, page.leaves[self.start].node.index)
        # Some software puts an empty <a> before the post.
        if first and page.nodes[first - 1].tag == "a" and not page.nodes[first - 1].size:
            first -= 1
        last: cython.int = page.pieces[page.leaves[self.stop - 1].end_piece - 1].nodes_before
        if self.stop >= self.box.end_leaf:
            last = max(last, self.box.end)
        before: list[Node] = page.nodes[max(first, self.body.index - _MOST_NODES) : self.body.index + 1]
        return before + page.nodes[self.body.end : min(last, self.body.end + _MOST_NODES)]


def frames_of(page: Page, bodies: list[Node], heads: list[int], area: range) -> list[Frame]:
    """`heads` are the leaves with a post's time or author, and `area` has all that a post may take."""
    boxes: list[Node] = [_first_box(page, bodies, heads)]
    boxes += [largest_without(page, bodies[at], bodies[at - 1]) for at in range(1, len(bodies))]
    frames: list[Frame] = []
    for at in range(len(bodies)):
        body: Node = bodies[at]
        box: Node = boxes[at]
        earliest = max(frames[-1].stop if frames else area.start, body.first_leaf - _HEAD)
        latest = min(boxes[at + 1].first_leaf if at + 1 < len(boxes) else area.stop, body.end_leaf + _FOOT)
        start, stop = max(box.first_leaf, earliest), max(min(box.end_leaf, latest), body.end_leaf)
        # In a flat table, the head is a row of its own.
        if not between(heads, start, stop) and (before := between(heads, earliest, start)):
            start = max(largest_without(page, page.leaves[before[-1]].node, body).first_leaf, earliest, before[-1] - 8)
        frames.append(Frame(body, box, start, stop))
    return frames


def _first_box(page: Page, bodies: list[Node], heads: list[int]) -> Node:
    """It is like the second post's, or else ends where it has a head and a name."""
    body: Node = bodies[0]
    widest: Node = largest_without(page, body, bodies[1]) if len(bodies) > 1 else page.nodes[0]
    if len(bodies) > 1 and widest.name == largest_without(page, bodies[1], body).name:
        return widest
    node: Node
    seen = body.first_leaf, body.first_leaf
    for node in lineage(page, body, body.depth - widest.depth):
        start, stop = max(node.first_leaf, body.first_leaf - _HEAD), min(node.end_leaf, body.end_leaf + _FOOT)
        if (start, stop) != seen and between(heads, start, stop):
            names = names_in(page, start, body.first_leaf) + names_in(page, body.end_leaf, stop)
            if max([name.score for name in names], default=0) >= SURE:
                return node
        seen = start, stop
    return widest


def between(leaves: list[int], start: int, stop: int) -> list[int]:
    return leaves[bisect_left(leaves, start) : bisect_left(leaves, stop)]


def anchor_of(page: Page, frame: Frame) -> str | None:
    """The id in a post that its own permalink leads to, or else its outermost id with a number."""
    names: list[str] = []
    round_body: list[str] = []
    targets: set[str] = set()
    node: Node
    for node in frame.nodes_round_body(page):
        name: str = node.id.text or (node.get("name") if node.tag == "a" else "")
        if has_digit(name) and (node.holds(frame.body) or node.tag == "a" or _ID_OF_POST.match(name)):
            (round_body if node.holds(frame.body) else names).append(name)
        if node.tag == "a":
            targets.add(node.get("href").partition("#")[2])
    chosen = [name for name in round_body + names if name in targets] or round_body or names
    return tidy(chosen[0]) if chosen else None
