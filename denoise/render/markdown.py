"""Writes lines as the blocks of GitHub's Markdown: paragraphs, headings, code, tables, lists, quotes and footnotes."""

from __future__ import annotations

import re

import cython

from denoise.page.nodes import Node
from denoise.page.page import Page
from denoise.render.addresses import check_growth
from denoise.render.containers import Container
from denoise.render.escaping import as_paragraph, fence_for
from denoise.render.inline import inline_markdown
from denoise.render.layout import Setting
from denoise.render.lines import Line

_LANGUAGE_NAME = r"([a-zA-Z][a-zA-Z0-9+#-]{0,19})(?=[ ;]|$)"
_LANGUAGE_CLASS = re.compile(
    rf"(?:^| )(?:language-|lang-|highlight-(?:source-|text-)?|sourceCode |brush: ?){_LANGUAGE_NAME}"
)
_LANGUAGE_OF_FIGURE = re.compile(f"highlight {_LANGUAGE_NAME}")
_LANGUAGE_VALUE = re.compile(_LANGUAGE_NAME)
_NO_LANGUAGE = frozenset(
    {"none", "text", "txt", "plain", "plaintext", "default", "undefined", "auto", "wrap", "wrapper"}
)


@cython.final
@cython.cclass
class Writer:
    page: Page
    # The labels of footnote marks.
    labels: dict[int, str]
    written: list[str]
    # The containers that are open, outermost first; the sign after the number of each; and the margin they make.
    chain: list[Container]
    delimiters: list[str]
    margin: str
    margins_size: cython.longlong

    def __init__(self, page: Page, labels: dict[int, str]) -> None:
        self.page, self.labels, self.margins_size = page, labels, 0
        self.written, self.chain, self.delimiters, self.margin = [], [], [], ""

    @cython.ccall
    def markdown(self, lines: list[Line]) -> str:
        self.written, self.chain, self.delimiters, self.margin = [], [], [], ""
        last: Line | None = None
        at: cython.int = 0
        while at < len(lines):
            line: Line = lines[at]
            if last is None:
                self.written.append(self._enter(line.container).rpartition("\n")[2])
            elif line.container is not last.container:
                self.written.append(self._enter(line.container))
            elif line.follows_break and last.is_paragraph() and not line.setting.styled:
                self.written.append(f"  \n{self.margin}")
            else:
                self.written.append(f"\n{self.margin.rstrip()}\n{self.margin}" if self.margin else "\n\n")
            end: cython.int = end_of_block(lines, at)
            self._write(self._block(line) if not line.row else self._rows(lines[at:end]))
            last, at = line, end
        return "".join(self.written)

    @cython.cfunc
    def _write(self, block: str) -> cython.void:
        if self.margin and "\n" in block:
            self.margins_size += block.count("\n") * len(self.margin)
            check_growth(self.page, self.margins_size)
            block = block.replace("\n", f"\n{self.margin}")
        self.written.append(block)

    @cython.cfunc
    def _block(self, line: Line) -> str:
        if line.setting.is_code_block:
            fence: str = fence_for(line.text, 3)
            return f"{fence}{_language_of(self.page, line.setting)}\n{line.text}\n{fence}"
        text: str = inline_markdown(line, self.labels)
        return f"{'#' * line.setting.level} {text}" if line.setting.level else line.checkbox + as_paragraph(text)

    @cython.cfunc
    def _rows(self, cells: list[Line]) -> str:
        """A data table, or one row of another."""
        first: Line = cells[0]
        if not first.table:
            return as_paragraph(" ".join([inline_markdown(cell, self.labels) for cell in cells]))
        width: cython.int = 1 + max([cell.column for cell in cells])
        is_headed = first.setting.cell is not None and first.setting.cell.header_rows > 0
        rows: dict[int, list[str]] = {} if is_headed else {-1: [""] * width}
        for cell in cells:
            if cell.row not in rows:
                rows[cell.row] = [""] * width
            row: list[str] = rows[cell.row]
            text: str = inline_markdown(cell, self.labels)
            row[cell.column] = f"{row[cell.column]} {text}" if row[cell.column] else text
        header, *body = rows.values()
        return "| " + " |\n| ".join([" | ".join(each) for each in (header, ["---"] * width, *body)]) + " |"

    @cython.cfunc
    def _enter(self, container: Container) -> str:
        """What leads from the last line to one in other containers."""
        old: list[Container] = self.chain
        new: list[Container] = container.chain()
        shared: cython.int = 0
        while shared < min(len(old), len(new)) and old[shared] is new[shared]:
            shared += 1
        # Items need no blank line before them, except that only the number 1 may interrupt a paragraph.
        is_tight: cython.bint = False
        delimiter: str = "."
        if old and shared < len(new) and old[min(shared, len(old) - 1)].is_item() and new[shared].is_item():
            item: Container = new[shared]
            is_tight = shared < len(old) or item.kind == "bullet" or item.number == 1
            if shared < len(old) and item.kind == "number" and old[shared].kind == "number":
                delimiter = self.delimiters[shared]
                # A renderer counts on from a list's first number. Another delimiter starts another list.
                if item.restarts and item.number != old[shared].number + 1:
                    delimiter, is_tight = ")" if delimiter == "." else ".", False

        self.chain, self.delimiters = new, [*self.delimiters[:shared], delimiter, *["."] * len(new)]
        outer: str = "".join([_margin_of(each) for each in new[:shared]])
        self.margin = outer
        signs: str = ""
        for depth in range(shared, len(new)):
            signs += _sign_of(new[depth], self.delimiters[depth])
            self.margin += _margin_of(new[depth])
        return f"\n{outer}{signs}" if is_tight else f"\n{outer.rstrip()}\n{outer}{signs}"


@cython.ccall
def end_of_block(lines: list[Line], start: cython.int) -> cython.int:
    """The line after a data table, after a row of another table, or else the next."""
    first: Line = lines[start]
    end: cython.int = start + 1
    while first.row and end < len(lines):
        if lines[end].table != first.table or (not first.table and lines[end].row != first.row):
            break
        end += 1
    return end


@cython.cfunc
def _sign_of(container: Container, delimiter: str) -> str:
    """What stands before a container's first line."""
    if container.kind == "number":
        return f"{container.number}{delimiter} "
    if container.kind == "footnote":
        return f"[^{container.label}]: "
    return "- " if container.kind == "bullet" else "> "


@cython.cfunc
def _margin_of(container: Container) -> str:
    """What stands before its other lines."""
    if container.is_item():
        return " " * len(_sign_of(container, "."))
    return "> " if container.kind == "quote" else "    "


@cython.cfunc
def _language_of(page: Page, setting: Setting) -> str:
    """Highlighters name it on the <code>, on the <pre>, on the two elements round that, or on a <figure>."""
    pre: Node = page.nodes[setting.styled]
    for index in (
        min(pre.index + 1, pre.end - 1),
        pre.index,
        pre.parent,
        page.nodes[pre.parent].parent,
        setting.figure,
    ):
        node: Node = page.nodes[index]
        value: str = node.get("data-lang") or node.get("data-language") or node.get("language")
        # Outside the code, `lang` is the language of the prose.
        if not value and node.index >= pre.index:
            value = node.get("lang")
        named = _LANGUAGE_CLASS.search(node.classes.text) if node.classes.text else None
        named = named or (_LANGUAGE_VALUE.match(value) if value else None)
        named = named or (_LANGUAGE_OF_FIGURE.match(node.classes.text) if node.tag == "figure" else None)
        if named:
            return "" if (name := named[1].lower()) in _NO_LANGUAGE else name
    return ""
