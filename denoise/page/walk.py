"""The one walk of a page's tree. It makes a node of each element and a run of each text, and decides nothing."""

from __future__ import annotations

import re
from itertools import islice

import cython

from denoise.page.conventions import CONVENTION_OF_ATTRIBUTE, CONVENTION_OF_TAG, Convention
from denoise.page.dom import Cursor
from denoise.page.hints import HINTS_OF_TAG
from denoise.page.labels import Label, conventions_of_style, label_of
from denoise.page.nodes import Node, Run, bit_of
from denoise.page.spacing import size_of
from denoise.page.tags import BLOCK, CELL, CODES, HEADING, NAMES, PREFORMATTED, by_code, tag_set
from denoise.page.tree import MAX_DEPTH, Element, PageError

_CODES = cython.declare(dict, CODES)
_OTHER_ATTRIBUTES = cython.declare(set, {"id", "role", "itemprop", "style", "hidden", *CONVENTION_OF_ATTRIBUTE})
_HINTS = cython.declare(list, [HINTS_OF_TAG.get(name, 0) for name in NAMES])
_CONVENTIONS = cython.declare(list, [CONVENTION_OF_TAG.get(name, 0) for name in NAMES])
_IS_OUTERMOST = cython.declare(bytes, by_code(tag_set("html body")))
_IS_BLOCK = cython.declare(bytes, by_code(BLOCK))
_IS_CELL = cython.declare(bytes, by_code(CELL))
_IS_PREFORMATTED = cython.declare(bytes, by_code(PREFORMATTED))
_HIDDEN = cython.declare(cython.int, Convention.HIDDEN)
_OFTEN_HIDDEN = cython.declare(cython.int, Convention.OFTEN_HIDDEN)
_KEEPS_LINES = cython.declare(cython.int, Convention.KEEPS_LINES)
_JOINS_LINES = cython.declare(cython.int, Convention.JOINS_LINES)
_STRUCK = cython.declare(cython.int, Convention.STRUCK)
_NAMES_A_LINE = re.compile(r"\bline\b")
_ELEMENTS_TO_TELL = 50
_CODE_BLOCK = cython.declare(cython.int, Convention.CODE_BLOCK)
_STYLED_AS_PRE = cython.declare(cython.int, Convention.KEEPS_LINES | Convention.CODE_LINE)
# The parser has its own limit, but moving parts into their places can deepen a tree.
_DEEPEST = cython.declare(cython.int, 2 * MAX_DEPTH)

_NO_LABEL = cython.declare(Label, label_of(""))
_NO_TEXT = cython.declare(Run, Run("", 0, 0, 0, 0))
_SPACE = cython.declare(Run, Run(" ", 1, 1, 0, 0))


@cython.final
@cython.cclass
class Walk:
    nodes: list[Node]
    # Those that are more than white space, shown or not.
    runs: list[Run]
    _cursor: Cursor
    _tags: cython.int

    def __init__(self, root: Element) -> None:
        self.nodes, self.runs, self._tags = [], [], 0
        self._cursor = cursor = Cursor(root)
        node: Node = self._open(None)
        while True:
            while cursor.to_first_child():
                node = self._open(node)
            while True:
                self._close(node)
                if not node.index:
                    return
                node = self.nodes[node.parent]
                if cursor.to_next_sibling():
                    break
                cursor.to_parent()
            node = self._open(node)

    @cython.cfunc
    def _open(self, parent: Node | None) -> Node:
        node: Node = Node()
        self._cursor.fix(node)
        node.index, node.first_run, node.open_tag = len(self.nodes), len(self.runs), self._tags
        self.nodes.append(node)
        self._tags += 1
        if parent is not None:
            node.parent, node.depth = parent.index, parent.depth + 1
            node.block, node.link, node.cell, node.pre = parent.block, parent.link, parent.cell, parent.pre
            if node.depth > _DEEPEST:
                raise PageError("too_deep", f"elements are nested more than {MAX_DEPTH:,} deep")

        node.tag = self._cursor.tag()
        node.code = _CODES.get(node.tag, 0)
        node.hints, node.conventions = _HINTS[node.code], _CONVENTIONS[node.code]
        self._read_attributes(node)
        if node.conventions & _CODE_BLOCK or (
            node.conventions & _STYLED_AS_PRE == _STYLED_AS_PRE and node.tag == "code"
        ):
            node.tag, node.code = "pre", _CODES["pre"]

        if parent is not None and not node.conventions & _JOINS_LINES:
            node.conventions |= parent.conventions & _KEEPS_LINES

        node.is_block = not node.index or (_IS_BLOCK[node.code] == 1 and not node.pre)
        if node.is_block:
            node.block = node.index
        if _IS_CELL[node.code]:
            node.cell = node.index
        if _IS_PREFORMATTED[node.code]:
            node.pre = node.index
        node.text = node.tail = _NO_TEXT
        node.text = self._run(self._cursor.text(), node)
        return node

    @cython.cfunc
    def _close(self, node: Node) -> cython.void:
        node.end, node.end_run = len(self.nodes), len(self.runs)
        if node.end > node.index + 1 or node.text is not _NO_TEXT:
            self._tags += 1
        node.close_tag = self._tags - 1
        node.ink += node.own_ink
        if node.index:
            parent: Node = self.nodes[node.parent]
            parent.ink += node.ink
            node.tail = self._run(self._cursor.tail(), parent)

    @cython.cfunc
    def _read_attributes(self, node: Node) -> cython.void:
        cursor: Cursor = self._cursor
        node.classes = node.id = _NO_LABEL
        name: str = cursor.first_attribute()
        while name:
            node.attribute_bits |= bit_of(name)
            if name == "class":
                node.classes = _add_label(node, cursor.value())
            elif name == "href":
                node.href = cursor.value()
                node.link = node.index if node.tag == "a" else node.link
            elif name in _OTHER_ATTRIBUTES:
                _add_attribute(node, name, cursor.value())
            name = cursor.next_attribute()
        node.name = node.classes.name or node.id.name

    @cython.cfunc
    def _run(self, source: str, holder: Node) -> Run:
        start: cython.Py_ssize_t = 0
        stop: cython.Py_ssize_t = len(source)
        if not stop:
            return _NO_TEXT
        while start < stop and source[start].isspace():
            start += 1
        if start == stop:
            return (
                Run(source, stop, stop, 0, holder.index) if holder.pre or holder.conventions & _KEEPS_LINES else _SPACE
            )
        while source[stop - 1].isspace():
            stop -= 1
        run: Run = Run(source, start, stop, size_of(source, start, stop), holder.index)
        holder.own_ink += run.ink
        self.runs.append(run)
        return run


@cython.cfunc
def _add_attribute(node: Node, name: str, value: str) -> cython.void:
    if name == "id":
        node.id = _add_label(node, value)
    elif name == "style":
        node.conventions |= conventions_of_style(value)
    elif name in ("role", "itemprop"):
        _add_label(node, value)
        # As a class, the word marks the term that has a tooltip.
        node.conventions |= _OFTEN_HIDDEN if value == "tooltip" else 0
    elif name == "hidden":
        node.conventions |= 0 if value == "until-found" else _HIDDEN
    else:
        node.conventions |= CONVENTION_OF_ATTRIBUTE[name]


@cython.cfunc
def _add_label(node: Node, value: str) -> Label:
    label: Label = _NO_LABEL if _IS_OUTERMOST[node.code] else label_of(value)
    node.hints |= label.hints
    node.conventions |= label.conventions
    if label.conventions & (_CODE_BLOCK | _STRUCK):
        node.conventions &= ~(label.conventions & _belied_by_content(node))
    return label


def _belied_by_content(node: Node) -> int:
    """Round a heading or paragraphs, `strike` means something else. So does `cm-content` without lines of code."""
    inner = list(islice(node.element.iterdescendants(), _ELEMENTS_TO_TELL))
    tags = [each.tag for each in inner]
    if not HEADING.isdisjoint(tags) or tags.count("p") > 1:
        return _CODE_BLOCK | _STRUCK
    has_lines = "code" in tags or "tr" in tags or any(_NAMES_A_LINE.search(each.get("class", "")) for each in inner)
    return 0 if has_lines else _CODE_BLOCK
