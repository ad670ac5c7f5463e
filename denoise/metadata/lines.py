"""A page as the metadata rules read it: its lines, which are its leaves, and the markup round them."""

from __future__ import annotations

from collections.abc import Sequence
from operator import itemgetter

import cython

from denoise.page.declared import tidy
from denoise.page.hints import Hint
from denoise.page.nodes import Leaf, Node
from denoise.page.page import Page
from denoise.page.tags import HEADING, PREFORMATTED, tag_set

_BYLINE = cython.declare(cython.int, Hint.BYLINE)
_MAX_CANDIDATES = 80
_MAX_INNER_NODES = 40
_MAX_ANCESTORS = 16
_MAX_REPEATS = 8
_LONGEST_DATED_LINE = 100
_TYPED_INPUTS = ("", "text", "password", "email", "tel")
_BREAKS_TEXT = HEADING | tag_set("br div p li td dd dt time button address")


@cython.final
@cython.cclass
class PageLines:
    page: Page
    leaves: list[Leaf]
    texts: list[str]
    # The probability that each line is content, and the likely ones.
    scores: Sequence[float]
    content: list[int]

    def __init__(self, page: Page, scores: Sequence[float]) -> None:
        self.page, self.leaves, self.scores = page, page.leaves, scores
        self.texts = [leaf.text for leaf in page.leaves]
        self.content = [line for line, score in enumerate(scores) if score >= 0.5]

    def __len__(self) -> int:
        return len(self.texts)

    def with_text(self, text: str) -> list[int]:
        """The first few lines that have exactly this text."""
        return [leaf.index for leaf in self.leaves if leaf.text == text][:_MAX_REPEATS]

    def with_path(self, path: cython.ulonglong) -> list[int]:
        return [leaf.index for leaf in self.leaves if leaf.path == path]

    def with_years(self) -> list[int]:
        """The first short lines that are no links and may have a full year."""
        found: list[int] = []
        for leaf in self.leaves:
            text: str = leaf.text
            if leaf.link_size < leaf.size and len(text) <= _LONGEST_DATED_LINE and ("20" in text or "199" in text):
                found.append(leaf.index)
        return found[:_MAX_CANDIDATES]

    def in_h1(self) -> list[Leaf]:
        return [leaf for leaf in self.leaves if leaf.block.tag == "h1"]

    @cython.ccall
    def line_of(self, node: Node) -> cython.int:
        """The line in which a node starts, or the next if it shows nothing."""
        if node.first_leaf and self.leaves[node.first_leaf - 1].last_tag >= node.open_tag:
            return node.first_leaf - 1
        return min(node.first_leaf, len(self.leaves) - 1)

    @cython.ccall
    def parent(self, node: Node) -> Node:
        return self.page.nodes[node.parent]

    @cython.ccall
    def lineage(self, node: Node, anchors: list[Node]) -> list[Node]:
        """A node and its closest ancestors, below the first that holds one of the anchors."""
        lineage: list[Node] = []
        while len(lineage) < _MAX_ANCESTORS and node.index:
            for anchor in anchors:
                if node.holds(anchor):
                    return lineage
            lineage.append(node)
            node = self.page.nodes[node.parent]
        return lineage

    @cython.ccall
    def inner_nodes(self, node: Node) -> list[Node]:
        """A node and the first of those in it."""
        return self.page.nodes[node.index : min(node.end, node.index + _MAX_INNER_NODES)]

    @cython.ccall
    def has_code(self, line: cython.int) -> cython.bint:
        leaf: Leaf = self.leaves[line]
        for index in range(leaf.first_piece, leaf.end_piece):
            piece = self.page.pieces[index]
            if piece.node.tag == "code" or self.parent(piece.node).tag == "code":
                return True
        return leaf.block.tag in PREFORMATTED

    @cython.ccall
    def texts_in(self, node: Node, cut_at_every_tag: cython.bint = False) -> list[str]:
        """The first of a node's texts, shown or not, cut where blocks begin and end."""
        runs = [(inner.open_tag, inner.tag, inner.text.source) for inner in self.inner_nodes(node)]
        runs += [(inner.close_tag, inner.tag, inner.tail.source) for inner in self.inner_nodes(node)[1:]]
        texts: list[str] = [""]
        # An empty element has one tag, so its two runs stay in the order in which they were listed.
        for _, tag, source in sorted(runs, key=itemgetter(0)):
            if cut_at_every_tag or tag in _BREAKS_TEXT:
                texts.append("")
            texts[-1] += source
        return [tidied for text in texts if text and (tidied := tidy(text))]

    def canonical_link(self) -> str:
        """Search engines ignore one in the content. But a stray tag may open the body amid the head's elements."""
        for node in self.page.nodes:
            if node.first_leaf:
                break
            if node.tag == "link" and "canonical" in node.get("rel").lower() and node.has("href"):
                return node.get("href")
        return ""

    def goes_on(self, line: cython.int) -> bool:
        """Whether the next line may be the value of a label that ends this one: it is no other box's first."""
        if line + 1 == len(self.leaves):
            return False
        label: Node = self.leaves[line].node
        value: Node = self.leaves[line + 1].node
        if label.cell or not label.is_block:
            return bool(self.parent(label).holds(value))
        return label.holds(value) or (label.parent == value.parent and label.name == value.name) or label.tag == "dt"

    def field_after(self, line: cython.int) -> Node | None:
        """A box to type or choose in that stands in this line, or before the next."""
        pieces = self.page.pieces
        leaf: Leaf = self.leaves[line]
        start: cython.int = pieces[leaf.first_piece].nodes_before
        end: cython.int = pieces[leaf.end_piece].nodes_before if leaf.end_piece < len(pieces) else len(self.page.nodes)
        for node in self.page.nodes[start : min(end, start + _MAX_INNER_NODES)]:
            if node.tag == "select" or (node.tag == "input" and node.get("type").lower() in _TYPED_INPUTS):
                return node
        return None

    def naming_authors(self, stretch: range) -> list[Node]:
        """The nodes in and round these lines whose attributes may say "author"."""
        found: list[Node] = []
        node: Node
        for node in self.marked(stretch, True):
            values: str = node.get("rel") + node.get("href") + node.get("data-testid")
            if node.hints & _BYLINE:
                values = f"{values}{node.classes.text}{node.id.text}{node.get('itemprop')}{node.get('property')}"
            if "uthor" in values or "utor" in values or "yline" in values or "sername" in values:
                found.append(node)
        return found

    def marked(self, stretch: range, with_links: cython.bint = False) -> list[Node]:
        """The first nodes in and round these lines that have the hint of a byline."""
        if not stretch:
            return []
        pieces = self.page.pieces
        start: cython.int = pieces[self.leaves[stretch.start].first_piece - 1].nodes_before if stretch.start else 0
        end: cython.int = pieces[min(self.leaves[stretch.stop - 1].end_piece, len(pieces) - 1)].nodes_before
        found: list[Node] = []
        while start < end and len(found) < _MAX_CANDIDATES:
            node: Node = self.page.nodes[start]
            if node.hints & _BYLINE or (with_links and node.tag == "a"):
                found.append(node)
            start += 1
        return found
