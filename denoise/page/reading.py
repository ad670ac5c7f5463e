"""The one reading of a page's visible text. Leaves, table cells, plain text and Markdown are all made of its pieces."""

from __future__ import annotations

import re

import cython

from denoise.page.conventions import Convention
from denoise.page.nodes import Gap, Node, Piece, Run
from denoise.page.pictures import emoji_of, formula_of, icon_of
from denoise.page.spacing import as_code, as_prose, need_no_space
from denoise.page.tags import BLOCK, CODES
from denoise.page.tree import MAX_TAGS, PageError

_NOTHING = cython.declare(cython.int, Gap.NOTHING)
_SPACE = cython.declare(cython.int, Gap.SPACE)
_LINE = cython.declare(cython.int, Gap.LINE)
_PARAGRAPH = cython.declare(cython.int, Gap.PARAGRAPH)
_CODE_LINE = cython.declare(cython.int, Convention.CODE_LINE)
_KEEPS_LINES = cython.declare(cython.int, Convention.KEEPS_LINES)
_CODE_BLOCK = cython.declare(cython.int, Convention.CODE_BLOCK)
_HOLDS_TEX = cython.declare(cython.int, Convention.HOLDS_TEX)
_BR = cython.declare(cython.int, CODES["br"])
_IMG = cython.declare(cython.int, CODES["img"])
_MATH = cython.declare(cython.int, CODES["math"])
# As many as a page can have tags. Only lines that a style keeps apart can be more.
_MOST_PIECES = cython.declare(cython.int, 2 * MAX_TAGS)
_NEWLINE_FIRST = re.compile(r"[ \t\r]*\n")


@cython.final
@cython.cclass
class Reading:
    """Goes through the tags in order, and makes a piece of each text that is shown. Sets each node's pieces."""

    pieces: list[Piece]
    # The <img> nodes that are not read as text.
    images: list[Node]

    _nodes: list[Node]
    _code_lines: set[int]
    _filled_pres: set[int]
    _cells_with_icon: set[int]
    # How far the reading has come.
    _opened: cython.int
    _tag: cython.int
    # The last piece as it was written, and what has come since.
    _last_source: str
    _is_spaced: cython.bint
    _is_new_block: cython.bint
    _line_breaks: cython.int
    _opened_lines: cython.int
    _has_ended_line: cython.bint

    def __init__(self, nodes: list[Node], runs: list[Run]) -> None:
        self.pieces, self.images, self._nodes = [], [], nodes
        self._code_lines, self._cells_with_icon = _lines_of_code(nodes), set()
        self._filled_pres = set()
        for run in runs:
            holder: Node = nodes[run.holder]
            if holder.pre and not holder.is_hidden:
                self._filled_pres.add(holder.pre)
        self._start_gap("")

        innermost: Node = nodes[0]
        for node in nodes:
            while innermost.end <= node.index:
                innermost = self._close(innermost)
            self._open(node)
            innermost = node
        while innermost.index:
            innermost = self._close(innermost)
        innermost.end_piece = len(self.pieces)
        _join_lines_of_tex(self.pieces)

    @cython.cfunc
    def _open(self, node: Node) -> cython.void:
        self._opened, self._tag = node.index + 1, node.open_tag
        is_read: cython.bint = False
        if not node.is_hidden:
            self._is_new_block |= node.is_block
            self._line_breaks += node.code == _BR
            self._opened_lines += node.pre != 0 and node.index in self._code_lines
            if node.code == _IMG or node.cell or node.conventions & _HOLDS_TEX:
                is_read = self._read_picture(node)
        if node.code == _IMG and not is_read:
            self.images.append(node)
        node.first_piece = len(self.pieces)
        self._read_run(node.text, node)

    @cython.cfunc
    def _close(self, node: Node) -> Node:
        """Returns its parent."""
        self._tag, node.end_piece = node.close_tag, len(self.pieces)
        if not node.is_hidden:
            self._is_new_block |= node.is_block
            self._has_ended_line |= node.pre != 0 and node.index in self._code_lines and node.tag in BLOCK
        parent: Node = self._nodes[node.parent]
        self._read_run(node.tail, parent)
        return parent

    @cython.cfunc
    def _read_picture(self, node: Node) -> cython.bint:
        """Only the first icon of a cell is read."""
        icon: str = icon_of(self._nodes, node) if node.cell else ""
        if icon and node.cell in self._cells_with_icon:
            icon = ""
        elif icon:
            self._cells_with_icon.add(node.cell)
        formula: str = formula_of(self._nodes, node)
        text: str = formula or emoji_of(node) or icon
        if not text:
            return False
        self._read_text(text, "", self._nodes[node.parent], len(formula) > 0)
        return True

    @cython.cfunc
    def _read_run(self, run: Run, holder: Node) -> cython.void:
        if holder.is_hidden or not run.source:
            return
        if holder.pre:
            if run.ink or self._keeps_blanks(holder):
                self._read_text(run.source, run.source, holder, False)
            return
        if holder.conventions & _KEEPS_LINES:
            self._read_lines(run.source, holder)
            return
        self._is_spaced |= run.start > 0
        if run.ink:
            self._read_text(run.trimmed(), run.source, holder, holder.code == _MATH)
            self._is_spaced |= run.stop < len(run.source)

    @cython.cfunc
    def _read_lines(self, source: str, holder: Node) -> cython.void:
        """Each newline is a <br>."""
        for number, line in enumerate(source.split("\n")):
            self._line_breaks += number > 0
            self._read_text(line, line, holder, holder.code == _MATH)

    @cython.cfunc
    def _keeps_blanks(self, holder: Node) -> cython.bint:
        """A highlighter that uses no <pre> leaves blanks between its elements, as other markup does."""
        if holder.conventions & _CODE_BLOCK and holder.element.tag != "pre":
            return False
        return holder.pre in self._filled_pres and holder.tag not in ("table", "tbody", "tr", "ol", "ul")

    @cython.cfunc
    def _read_text(self, text: str, source: str, holder: Node, is_formula: cython.bint) -> cython.void:
        if holder.pre:
            self._add_code(as_code(text), source, holder)
            return
        shown: str = as_prose(text)
        if not shown:
            return
        # An invisible character may have stood outside a space.
        starts_with_space: cython.bint = shown[0].isspace()
        ends_in_space: cython.bint = shown[-1].isspace()
        self._is_spaced |= starts_with_space
        if starts_with_space or ends_in_space:
            shown = shown.strip()
        if shown:
            self._add(shown, source, holder, self._gap_before(shown, source)).is_formula = is_formula
            self._is_spaced = ends_in_space

    @cython.cfunc
    def _gap_before(self, text: str, source: str) -> cython.int:
        if self._is_new_block or self._line_breaks > 1:
            return _PARAGRAPH
        if self._line_breaks:
            return _LINE
        if not self._is_spaced:
            return _NOTHING
        # Where the source of a Chinese sentence is wrapped beside a tag, no space is shown.
        is_unspaced: cython.bint = need_no_space(self.pieces[-1].text[-1], text[0])
        if is_unspaced and (self._last_source.rstrip(" \t").endswith("\n") or _NEWLINE_FIRST.match(source)):
            return _NOTHING
        return _SPACE

    @cython.cfunc
    def _add_code(self, text: str, source: str, holder: Node) -> cython.void:
        """Write a newline for each <br>, and for each line that is an element and has none of its own."""
        if not text:
            return
        if self._is_new_block:
            self._add(text, source, holder, _PARAGRAPH)
            return
        wanted: cython.int = max(self._opened_lines, 1 if self._has_ended_line else 0)
        if text[0] == "\n" or self.pieces[-1].text[-1] == "\n":
            wanted -= 1
        newlines: cython.int = max(self._line_breaks, wanted)
        self._add("\n" * newlines + text if newlines else text, source, holder, _NOTHING)

    @cython.cfunc
    def _add(self, text: str, source: str, holder: Node, gap: cython.int) -> Piece:
        if len(self.pieces) >= _MOST_PIECES:
            raise PageError("too_many_leaves", f"the page has more than {_MOST_PIECES:,} separate pieces of text")
        piece: Piece = Piece(text, holder)
        piece.gap, piece.nodes_before, piece.after_tag = gap, self._opened, self._tag
        self.pieces.append(piece)
        self._start_gap(source)
        return piece

    @cython.cfunc
    def _start_gap(self, source: str) -> cython.void:
        self._last_source = source
        self._is_new_block = not self.pieces
        self._is_spaced = self._has_ended_line = False
        self._line_breaks = self._opened_lines = 0


@cython.cfunc
def _lines_of_code(nodes: list[Node]) -> set[int]:
    """The innermost elements that are each a line of a <pre>."""
    lines: list[Node] = []
    last_code: Node = nodes[0]
    for node in nodes:
        if not node.pre or not nodes[node.parent].pre:
            continue
        is_line: cython.bint = node.conventions & _CODE_LINE != 0 or node.tag in ("div", "p", "li", "tr")
        if node.tag == "code" and node.parent == node.pre:
            # WeChat writes each line as a <code>, directly after the one before.
            is_line |= last_code.close_tag + 1 == node.open_tag and not last_code.tail.source
            last_code = node
        if is_line:
            if lines and lines[-1].holds(node):
                lines.pop()
            lines.append(node)
    return {node.index for node in lines}


@cython.cfunc
def _join_lines_of_tex(pieces: list[Piece]) -> cython.void:
    """Blog engines put a <br> in each line of a formula that is written between two lines of `$$`."""
    opening: cython.Py_ssize_t = -1
    widest: cython.int = _NOTHING
    at: cython.Py_ssize_t
    for at in range(len(pieces)):
        piece: Piece = pieces[at]
        widest = max(widest, piece.gap)
        if piece.text != "$$":
            continue
        if opening >= 0 and widest == _LINE:
            for inner in pieces[opening + 1 : at + 1]:
                inner.gap = min(inner.gap, _SPACE)
        opening, widest = at if piece.gap >= _LINE else -1, _NOTHING
