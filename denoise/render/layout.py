"""How the text in each node is set: as a heading, as code, in a table's cell, in a list, in bold."""

from __future__ import annotations

import re
from collections.abc import Sequence

import cython

from denoise.page.nodes import Node
from denoise.page.page import Page
from denoise.page.tags import CELL, PREFORMATTED, tag_set
from denoise.render.containers import Container, add_items
from denoise.tables.table import Table

_LEVELS = {f"h{level}": level for level in range(1, 7)}
_CODE = tag_set("code kbd samp tt")
_HAVE_A_SAY = (
    PREFORMATTED | _CODE | tag_set("h1 h2 h3 h4 h5 h6 table tr td th ul ol li blockquote figure b strong i em")
)
_NOT_IN_A_LINE = PREFORMATTED | tag_set("table h1 h2 li")
_HOLDS_ROWS = tag_set("table thead tbody tfoot")
_LONGEST_ROW = 600
# Online editors wrap what is copied from them in a <b> that is not bold.
_NOT_BOLD = re.compile(r"font-weight\s*:\s*(?:normal|lighter|inherit|initial|unset|[1-5]00)", re.IGNORECASE)
_NOT_ITALIC = re.compile(r"font-style\s*:\s*normal", re.IGNORECASE)


@cython.final
@cython.no_gc
@cython.cclass
class Cell:
    """A cell of a data table, or of a row that reads as one line."""

    row: cython.int
    # A data table's number from 1, and what is known of it. All are 0 in other tables.
    table: cython.int
    column: cython.int
    header_rows: cython.int
    container: Container

    def __init__(self, row: cython.int, container: Container, place: tuple[int, int, int]) -> None:
        self.row, self.container = row, container
        self.table, self.column, self.header_rows = place


@cython.final
@cython.no_gc
@cython.cclass
class Setting:
    """What a node's ancestors, and it itself, say of its text. Numbers other than `level` are nodes, or 0."""

    container: Container
    # 1 to 6 in a heading. `styled` is the heading, or the <pre> if `is_code_block`.
    level: cython.int
    is_code_block: cython.bint
    styled: cython.int
    figure: cython.int
    table: cython.int
    row: cython.int
    row_is_a_line: cython.bint
    cell: Cell | None
    is_bold: cython.bint
    is_italic: cython.bint
    code: cython.int

    def __init__(self, container: Container) -> None:
        self.container, self.cell = container, None
        self.level = self.styled = self.figure = self.table = self.row = self.code = 0
        self.is_code_block = self.row_is_a_line = self.is_bold = self.is_italic = False

    @cython.ccall
    def copy(self) -> Setting:
        new: Setting = Setting(self.container)
        new.level, new.is_code_block, new.styled, new.figure = self.level, self.is_code_block, self.styled, self.figure
        new.table, new.row, new.row_is_a_line, new.cell = self.table, self.row, self.row_is_a_line, self.cell
        new.is_bold, new.is_italic, new.code = self.is_bold, self.is_italic, self.code
        return new


@cython.final
@cython.cclass
class Layout:
    """Settings are worked out on demand, since most of a page is not kept."""

    page: Page
    # By node.
    settings: list[Setting | None]
    data_cells: dict[int, tuple[int, int, int]]
    footnotes: dict[int, str]
    items: dict[int, Container]
    loose_rows: dict[int, int]

    def __init__(self, page: Page, tables: Sequence[Table], footnotes: dict[int, str]) -> None:
        self.page, self.footnotes, self.items, self.loose_rows = page, footnotes, {}, {}
        self.settings = [None] * len(page.nodes)
        self.settings[0] = Setting(Container("page", page.nodes[0], None))
        self.data_cells = {
            cell: (number, column, table.header_rows)
            for number, table in enumerate(tables, 1)
            for cell, column in table.cells
        }

    @cython.ccall
    def setting_of(self, node: Node) -> Setting:
        setting: Setting | None = self.settings[node.index]
        if setting is not None:
            return setting
        unknown: list[Node] = []
        while setting is None:
            unknown.append(node)
            node = self.page.nodes[node.parent]
            setting = self.settings[node.index]
        for node in reversed(unknown):
            self.settings[node.index] = setting = self._inside(node, setting)
        return setting

    @cython.cfunc
    def _inside(self, node: Node, outer: Setting) -> Setting:
        if not (node.tag in _HAVE_A_SAY or outer.is_bold or outer.is_italic or outer.code or self.footnotes):
            return outer
        setting: Setting = outer.copy()
        setting.container = self._container_of(node, outer.container)
        _set_emphasis(setting, node)
        if node.tag in _LEVELS or node.tag in PREFORMATTED:
            setting.level, setting.styled = _LEVELS.get(node.tag, 0), node.index
            setting.is_code_block = not setting.level
        elif node.tag in ("ul", "ol"):
            add_items(self.page, node, setting.container, self.items)
        elif node.tag == "figure":
            setting.figure = node.index
        elif node.tag == "table":
            setting.table, setting.row, setting.row_is_a_line = node.index, node.index, False
        elif node.tag == "tr":
            setting.row, setting.row_is_a_line = node.index, _reads_as_line(self.page, node)
        elif node.tag in ("td", "th"):
            if self.page.nodes[node.parent].tag in _HOLDS_ROWS:
                setting.row = self._row_of_loose(node)
            place = self.data_cells.get(node.index)
            setting.cell = (
                Cell(setting.row, setting.container, place or (0, 0, 0)) if place or setting.row_is_a_line else None
            )
        return setting

    @cython.cfunc
    def _row_of_loose(self, cell: Node) -> cython.int:
        """Cells that follow each other outside any row make one. The first of them stands for it."""
        if cell.index not in self.loose_rows:
            index: cython.int = cell.parent + 1
            first: cython.int = 0
            while index < self.page.nodes[cell.parent].end:
                first = (first or index) if self.page.nodes[index].tag in CELL else 0
                self.loose_rows[index] = first
                index = self.page.nodes[index].end
        return self.loose_rows[cell.index]

    @cython.cfunc
    def _container_of(self, node: Node, outer: Container) -> Container:
        if node.index in self.footnotes:
            note: Container = Container("footnote", node, outer)
            note.label = self.footnotes[node.index]
            return note
        if node.end_leaf == node.first_leaf:
            return outer
        if node.index in self.items:
            return self.items[node.index]
        if node.tag in ("li", "blockquote"):
            return Container("bullet" if node.tag == "li" else "quote", node, outer)
        return outer


@cython.cfunc
def _set_emphasis(setting: Setting, node: Node) -> cython.void:
    if node.is_block:
        # An inline element that holds whole blocks is a wrapper, or was left open.
        setting.is_bold, setting.is_italic, setting.code = False, False, 0
    elif node.tag in ("b", "strong"):
        setting.is_bold = True
    elif node.tag in ("i", "em"):
        setting.is_italic = True
    elif node.tag in _CODE:
        setting.code = node.index
    if (setting.is_bold or setting.is_italic) and (style := node.get("style")):
        setting.is_bold = setting.is_bold and not _NOT_BOLD.search(style)
        setting.is_italic = setting.is_italic and not _NOT_ITALIC.search(style)


@cython.cfunc
def _reads_as_line(page: Page, row: Node) -> cython.bint:
    """Short rows of plain cells do. A row of a layout table holds whole columns of the page."""
    if not 0 < row.size <= _LONGEST_ROW:
        return False
    index: cython.int = row.index
    while index < row.end and page.nodes[index].tag not in _NOT_IN_A_LINE:
        index += 1
    return index == row.end
