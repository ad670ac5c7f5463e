"""A page as the rest of denoise knows it: its nodes, its visible text, and what it declares."""

from __future__ import annotations

from collections.abc import Mapping

import cython

from denoise.config import Site
from denoise.crawl.records import Capture
from denoise.page.declared import Declared, read_declared
from denoise.page.leaves import cut_leaves, words_of
from denoise.page.nodes import Leaf, Node, Piece
from denoise.page.notation import add_signs
from denoise.page.reading import Reading
from denoise.page.selectors import select
from denoise.page.tags import BLOCK
from denoise.page.tree import Element, parse_tree
from denoise.page.urls import host_of, site_settings
from denoise.page.visibility import mark_hidden
from denoise.page.walk import Walk
from denoise.page.words import Words

_WITHOUT_DIGITS = dict.fromkeys(b"0123456789")
_LONGEST_PATH = 1000


@cython.final
@cython.cclass
class Page:
    capture: Capture
    declared: Declared
    # Each in document order. The root is the first node.
    nodes: list[Node]
    pieces: list[Piece]
    leaves: list[Leaf]
    # Of all leaves. A word's place counts from the start of its leaf's text. A link's start or end also ends a word.
    words: Words
    # The <img> nodes, hidden ones too, but for those that are read as text.
    images: list[Node]
    # A warning about each of its site's selectors that it has no match for.
    unmatched: list[str]
    _paths: dict[int, str]

    def __init__(self, capture: Capture, root: Element, sites: Mapping[str, Site]) -> None:
        """`root` is from `parse_tree`. The page reads attributes from it later, so it must not change any more."""
        self.capture, self.declared, self._paths = capture, read_declared(root, capture.url), {}
        walk: Walk = Walk(root)
        self.nodes = nodes = walk.nodes
        verdicts, self.unmatched = select(root, site_settings(host_of(capture.url), sites)) if sites else ({}, [])
        for index, verdict in verdicts.items():
            nodes[index].verdict = verdict
        mark_hidden(nodes, walk.runs)
        reading: Reading = Reading(nodes, walk.runs)
        self.pieces, self.images = reading.pieces, reading.images
        add_signs(nodes, self.pieces)
        self.leaves = cut_leaves(nodes, self.pieces)
        self.words = words_of(self.leaves, self.pieces, nodes[0].size)

    def path_of(self, node: Node) -> str:
        """A node's path for people to read, such as `body > div.story > p`."""
        steps: list[Node] = []
        at: Node = node
        while at.index and at.index not in self._paths:
            if at is node or at.tag in BLOCK:
                steps.append(at)
            at = self.nodes[at.parent]
        path: str = self._paths.get(at.index, "")
        for at in reversed(steps):
            path = f"{path[-_LONGEST_PATH:]} > {_step_of(at)}" if path else _step_of(at)
            if at.tag in BLOCK:
                self._paths[at.index] = path
        return path


def read_page(capture: Capture, sites: Mapping[str, Site] | None = None) -> Page:
    """Raises PageError if the page cannot be read whole."""
    return Page(capture, parse_tree(capture), sites or {})


def _step_of(node: Node) -> str:
    tag = str(node.element.tag)
    for label, sign in ((node.classes.text, "."), (node.id.text, "#")):
        if name := "".join(label.split(maxsplit=1)[:1])[:60].translate(_WITHOUT_DIGITS):
            return f"{tag}{sign}{name}"
    return tag
