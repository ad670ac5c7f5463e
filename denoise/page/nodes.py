"""What a page is made of: a node for each element, the pieces of text that a reader sees, and the leaves they form.

Sizes are in bytes of UTF-8, so a Han character counts 3. A pair `first_x`, `end_x` is a range in one of the page's
lists. Nodes name each other by index, so no cycle keeps a page alive; 0, the root, stands for none.
"""

from __future__ import annotations

from enum import IntEnum

import cython

from denoise import views
from denoise.page.dom import Handle
from denoise.page.labels import Label


class Gap(IntEnum):
    """What separates a piece or a leaf from the one before."""

    NOTHING = 0
    SPACE = 1
    LINE = 2
    PARAGRAPH = 3


@cython.final
@cython.no_gc
@cython.cclass
class Node(Handle):
    """An element, shown or not."""

    # It holds the nodes from `index + 1` to `end - 1`. The root is its own parent.
    index: cython.int
    end: cython.int
    parent: cython.int
    depth: cython.int
    # What is styled as a block of code counts as "pre". `code` is the tag's number in `tags.CODES`.
    tag: str
    code: cython.int
    # Its own `Hint` and `Convention` flags. Only KEEPS_LINES is inherited.
    hints: cython.int
    conventions: cython.int
    # Empty on <html> and <body>, where they describe one page and not its layout.
    classes: Label
    id: Label
    # A hash of the words in its first class, or else in its id; 0 if there are none.
    name: cython.ulonglong
    # By itself or by an ancestor.
    is_hidden: cython.bint
    # What a <pre> holds is no block, whatever its tag.
    is_block: cython.bint
    # The closest block, <a href>, <td> or <th>, and <pre> round it, itself included.
    block: cython.int
    link: cython.int
    cell: cython.int
    pre: cython.int
    # KEEP or DROP if a site's selector matches it, else 0.
    verdict: cython.int
    # How many start and end tags come before its own two. An empty element has one tag.
    open_tag: cython.int
    close_tag: cython.int

    # The pieces in it, their size, and the size of those in links.
    first_piece: cython.int
    end_piece: cython.int
    size: cython.int
    link_size: cython.int
    # The leaves that start in it. If there are none, both are the next leaf.
    first_leaf: cython.int
    end_leaf: cython.int

    # The text after its start tag and after its end tag, shown or not.
    text: Run
    tail: Run
    # The size of all runs in it, and of those that are in no child.
    ink: cython.int
    own_ink: cython.int
    first_run: cython.int
    end_run: cython.int

    # The tree is slow to consult once it has left the processor's cache. These two answer most questions about
    # attributes: `bit_of` each name that it has, and the value that is wanted most often.
    attribute_bits: cython.ulonglong
    href: str

    def __init__(self) -> None:
        self.attribute_bits, self.href = 0, ""
        self.parent = self.depth = self.block = self.link = self.cell = self.pre = 0
        self.verdict = self.ink = self.own_ink = 0
        self.is_hidden = False

    @cython.ccall
    def get(self, name: str) -> str:
        """An attribute's value as it is written, control characters included; empty if there is none."""
        if not self.attribute_bits & bit_of(name):
            return ""
        return self.href if name == "href" else self._get(name)

    @cython.ccall
    def has(self, name: str) -> cython.bint:
        return self.attribute_bits & bit_of(name) != 0 and self._has(name)

    @cython.ccall
    def holds(self, other: Node) -> cython.bint:
        """A node holds itself."""
        return self.index <= other.index < self.end

    def start_tag(self) -> str:
        """Such as `<a href="/x" class="more">`, for searching. Values are not escaped."""
        element = self.element
        attributes = "".join([f' {name}="{value}"' for name, value in element.items()])
        return f"<{element.tag!s}{attributes}>"


@cython.final
@cython.no_gc
@cython.cclass
class Run:
    """The text between two tags, as it is written."""

    source: str
    # Where it starts and stops without the white space at its ends, and the size of that part.
    start: cython.int
    stop: cython.int
    ink: cython.int
    # The node that it is the text of, or a child's tail in.
    holder: cython.int

    def __init__(self, source: str, start: cython.int, stop: cython.int, ink: cython.int, holder: cython.int) -> None:
        self.source, self.start, self.stop, self.ink, self.holder = source, start, stop, ink, holder

    @cython.ccall
    def trimmed(self) -> str:
        return self.source[self.start : self.stop]


@cython.final
@cython.no_gc
@cython.cclass
class Piece:
    """A run as it is shown, or what a picture stands for. None is empty, and only code has space at its ends."""

    text: str
    size: cython.int
    gap: cython.int
    # The element that holds it.
    node: Node
    # How many nodes open before it, and the tag that it follows, counted as in `Node.open_tag`.
    nodes_before: cython.int
    after_tag: cython.int
    # Its leaf, and where it starts in the leaf's text, in characters.
    leaf: cython.int
    start: cython.int
    # In a <pre>, text is as it is written, and has no links.
    is_code: cython.bint
    # Its <a href>, and whether it is the link's first piece in this leaf.
    link: cython.int
    starts_link: cython.bint

    # The text without the signs that Markdown has its own way to write: `~~` and `$`.
    bare_text: str
    is_formula: cython.bint
    is_displayed: cython.bint
    # The nodes that strike it out, and that make it a footnote's mark.
    struck: cython.int
    footnote_mark: cython.int

    def __init__(self, text: str, node: Node) -> None:
        self.text = self.bare_text = text
        self.node, self.is_code, self.link = node, node.pre != 0, 0 if node.pre else node.link
        self.starts_link = self.is_formula = self.is_displayed = False
        self.struck = self.footnote_mark = 0


@cython.final
@cython.no_gc
@cython.cclass
class Leaf:
    """The unit that is scored, and kept or dropped."""

    index: cython.int
    # Its pieces, with a space for each `Gap.SPACE` between them.
    text: str
    # Of its pieces, without those spaces.
    size: cython.int
    link_size: cython.int
    links: cython.int
    gap: cython.int
    # The closest block or field round it, and the closest block.
    node: Node
    block: Node
    # A hash of the tags and names of the blocks and fields round it.
    path: cython.ulonglong
    # KEEP or DROP if a site's selectors decide it, else 0. The innermost selector wins.
    verdict: cython.int
    first_piece: cython.int
    end_piece: cython.int
    first_word: cython.int
    end_word: cython.int
    # The tags that its first and last pieces follow.
    first_tag: cython.int
    last_tag: cython.int

    def __init__(self, index: cython.int, node: Node, block: Node) -> None:
        self.index, self.node, self.block = index, node, block
        self.size = self.link_size = self.links = 0


@cython.ccall
def bit_of(name: str) -> cython.ulonglong:
    """Several names share each bit."""
    one: cython.ulonglong = 1
    code: cython.Py_ssize_t = hash(name)
    return one << (code & 63)


@cython.ccall
def closest_of(nodes: list[Node], chosen: list[Node]) -> views.Ints:
    """For each node, itself or else its closest ancestor that is chosen; 0 if there is none."""
    closest: views.Ints = views.zero_ints(len(nodes))
    for node in chosen:
        closest[node.index] = node.index
    for node in nodes:
        closest[node.index] = closest[node.index] or closest[node.parent]
    return closest
