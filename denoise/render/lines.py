"""Joins the kept leaves and their images into lines, and the lines into plain text."""

from __future__ import annotations

import cython

from denoise.page.nodes import Gap, Leaf, Piece
from denoise.page.page import Page
from denoise.render.addresses import Addresses
from denoise.render.containers import Container, checkbox_of
from denoise.render.images import Image
from denoise.render.layout import Cell, Layout, Setting

_SPACE = cython.declare(cython.int, Gap.SPACE)
_LINE = cython.declare(cython.int, Gap.LINE)
# Styles of a part. The first two add up.
ITALIC, BOLD, STRUCK = 1, 2, 4


@cython.final
@cython.no_gc
@cython.cclass
class Link:
    url: str
    texts: list[str]

    def __init__(self, url: str) -> None:
        self.url, self.texts = url, []


@cython.final
@cython.no_gc
@cython.cclass
class Part:
    """A piece of text or an image, in its line."""

    piece: Piece | None
    image: Image | None
    # Without the signs that plain text has for formulas and struck-out text.
    text: str
    is_spaced: cython.bint
    link: Link | None
    style: cython.int
    # The node that makes it code.
    code: cython.int

    def __init__(self, piece: Piece | None, image: Image | None, is_spaced: cython.bint) -> None:
        self.piece, self.image, self.is_spaced = piece, image, is_spaced
        self.text = "" if piece is None else piece.bare_text
        self.link, self.style, self.code = None, 0, 0


@cython.final
@cython.no_gc
@cython.cclass
class Line:
    """A paragraph or the part of one before a break; a heading; a table's cell; a block of code; or an image."""

    # That of its first leaf, and from it the line's row, data table, column and container.
    setting: Setting
    row: cython.int
    table: cython.int
    column: cython.int
    container: Container
    # Whether only a line break parts it from the line before.
    follows_break: cython.bint
    # An image's line has no text, and a block of code no parts.
    text: str
    parts: list[Part]
    checkbox: str

    def __init__(self, setting: Setting, follows_break: cython.bint) -> None:
        self.setting, self.follows_break = setting, follows_break
        self.text, self.parts, self.checkbox = "", [], ""
        self.row = self.table = self.column = 0
        self.container = setting.container
        cell: Cell | None = setting.cell
        if cell is not None:
            self.row, self.table, self.column = cell.row, cell.table, cell.column
            self.container = cell.container if cell.table else setting.container

    @cython.ccall
    def is_paragraph(self) -> cython.bint:
        return not (self.row or self.setting.styled)

    @cython.ccall
    def is_code_block(self) -> cython.bint:
        return self.setting.is_code_block and not self.row


@cython.final
@cython.cclass
class LineBuilder:
    page: Page
    layout: Layout
    addresses: Addresses
    lines: list[Line]
    links: list[Link]
    # The line that is being built, its texts, and the lines of images that will follow it.
    line: Line
    texts: list[str]
    images_after: list[Line]

    def __init__(self, page: Page, layout: Layout, addresses: Addresses) -> None:
        self.page, self.layout, self.addresses = page, layout, addresses
        self.lines, self.links, self.texts, self.images_after = [], [], [], []
        self.line = Line(layout.setting_of(page.nodes[0]), False)

    @cython.ccall
    def add_kept(self, kept: list[bool], images: list[Image]) -> cython.void:
        gap: cython.int = 0
        image: cython.int = 0
        for leaf in self.page.leaves:
            gap = max(gap, leaf.gap)
            if not kept[leaf.index]:
                # A dropped field leaves a space, or its neighbours would be glued together.
                gap = max(gap, _SPACE)
                continue
            first_image: cython.int = image
            while image < len(images) and images[image].leaf == leaf.index:
                image += 1
            self._add_leaf(leaf, gap, images[first_image:image])
            gap = 0
        self._end_line()

    @cython.cfunc
    def _add_leaf(self, leaf: Leaf, gap: cython.int, images: list[Image]) -> cython.void:
        setting: Setting = self.layout.setting_of(leaf.node)
        wraps_heading: cython.bint = gap == _LINE and setting.level > 0
        breaks: cython.bint = gap >= _LINE and setting.cell is None and not wraps_heading
        if breaks or not self.texts or setting.cell is not self.line.setting.cell:
            self._end_line()
            self.line = Line(setting, gap == _LINE)
            item: Container = self.line.container
            if item.is_item() and item.node.first_leaf == leaf.index:
                self.line.checkbox = checkbox_of(self.page, item.node)
        elif gap:
            self.texts.append(" ")
        self.texts.append(leaf.text)
        inline: list[Image] = self._place_images(leaf, setting, images) if images else images
        if not self.line.is_code_block():
            self._add_parts(leaf, gap > 0, inline)

    @cython.cfunc
    def _end_line(self) -> cython.void:
        if self.texts:
            self.line.text = "".join(self.texts).strip("\n")
            self.lines.append(self.line)
            self.lines += self.images_after
            self.texts.clear()
            self.images_after.clear()

    @cython.cfunc
    def _place_images(self, leaf: Leaf, setting: Setting, images: list[Image]) -> list[Image]:
        """Returns those that stand in the leaf's line. Others get a line before or after it, or have no place."""
        inline: list[Image] = []
        for image in images:
            own: Setting = self.layout.setting_of(image.node)
            if image.is_icon or own.styled:
                continue
            if not setting.styled and (image.node.block == leaf.block.index or _share_line(own.cell, setting.cell)):
                inline.append(image)
                continue
            # Between two cells or rows, a line of its own would cut the table in two.
            is_beside_data: cython.bint = setting.cell is not None and setting.cell.table > 0
            if own.cell is None and not (is_beside_data and own.table == setting.table):
                line: Line = Line(own, False)
                line.parts.append(Part(None, image, False))
                is_after: cython.bint = bool(self.images_after) or leaf.first_tag < image.node.open_tag
                (self.images_after if is_after else self.lines).append(line)
        return inline

    @cython.cfunc
    def _add_parts(self, leaf: Leaf, is_spaced: cython.bint, images: list[Image]) -> cython.void:
        link: Link | None = None
        image: cython.int = 0
        for index in range(leaf.first_piece, leaf.end_piece):
            piece: Piece = self.page.pieces[index]
            while image < len(images) and images[image].node.index < piece.nodes_before:
                self.line.parts.append(Part(None, images[image], True))
                image += 1
            part: Part = self._styled_part(piece, is_spaced if index == leaf.first_piece else piece.gap > 0)
            if piece.starts_link:
                link = self._new_link(piece.link)
            if piece.link and link is not None:
                link.texts.append(f" {piece.text}" if part.is_spaced and link.texts else piece.text)
                part.link = link
            self.line.parts.append(part)
        for index in range(image, len(images)):
            self.line.parts.append(Part(None, images[index], True))

    @cython.cfunc
    def _styled_part(self, piece: Piece, is_spaced: cython.bint) -> Part:
        part: Part = Part(piece, None, is_spaced)
        setting: Setting = self.layout.setting_of(piece.node)
        if piece.struck:
            part.style = STRUCK
        elif setting.is_italic or setting.is_bold:
            part.style = ITALIC * setting.is_italic + BOLD * (setting.is_bold and not self.line.setting.styled)
        if piece.is_code:
            part.code = piece.node.pre
        elif not (piece.is_formula or piece.footnote_mark):
            part.code = setting.code
        return part

    @cython.cfunc
    def _new_link(self, node: cython.int) -> Link | None:
        url = self.addresses.absolute(self.page.nodes[node].get("href"))
        if url is None:
            return None
        self.links.append(Link(url))
        return self.links[-1]


@cython.cfunc
def _share_line(one: Cell | None, other: Cell | None) -> cython.bint:
    if one is None or other is None:
        return False
    return one is other or (one.row == other.row and not one.table and not other.table)


@cython.ccall
def plain_text(lines: list[Line]) -> str:
    """Cells are separated by tabs; rows, list items and broken lines by a newline; paragraphs by a blank line."""
    texts: list[str] = []
    last: Line | None = None
    for line in lines:
        if not line.text:
            continue
        # An empty cell keeps its place.
        tabs: cython.int = line.column
        if last is not None and line.row and line.row == last.row:
            tabs = max(1, line.column - last.column)
        elif last is not None:
            is_close: cython.bint = (line.row > 0 and last.row > 0) or (_is_listed(line) and _is_listed(last))
            texts.append("\n" if line.follows_break or is_close else "\n\n")
        if tabs:
            texts.append("\t" * tabs)
        texts.append(line.text)
        last = line
    return "".join(texts)


@cython.cfunc
def _is_listed(line: Line) -> cython.bint:
    return line.container.is_item() or line.container.kind == "footnote"
