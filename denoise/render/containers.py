"""What Markdown writes in a line's margin: the list items, quotes and footnotes that it stands in."""

from __future__ import annotations

import re

import cython

from denoise.page.nodes import Node
from denoise.page.page import Page

# Parsers limit nesting, and drop what lies deeper.
_DEEPEST = 8
_NUMBER = re.compile(r"\s*\+?([0-9]{1,6})(?![0-9])")


@cython.final
@cython.no_gc
@cython.cclass
class Container:
    # "page", "quote", "footnote", "bullet" or "number".
    kind: str
    node: Node
    # The closest container round it, and how many there are but for the page.
    parent: Container | None
    depth: cython.int
    # A footnote's label, or an item's number.
    label: str
    number: cython.int
    # Whether it opens a list, or has a number that does not follow from the item before.
    restarts: cython.bint

    def __init__(self, kind: str, node: Node, parent: Container | None) -> None:
        self.kind, self.node, self.parent = kind, node, parent
        self.depth = 0 if parent is None else parent.depth + 1
        self.label, self.number, self.restarts = "", 0, False

    @cython.ccall
    def is_item(self) -> cython.bint:
        return self.kind in ("bullet", "number")

    @cython.ccall
    def chain(self) -> list[Container]:
        """Itself and those round it, outermost first."""
        chain: list[Container] = []
        at: Container = self
        while at.parent is not None:
            if at.depth <= _DEEPEST:
                chain.insert(0, at)
            at = at.parent
        return chain


@cython.ccall
def add_items(page: Page, holder: Node, outer: Container, items: dict[int, Container]) -> cython.void:
    """Add the containers of a list's children by node, numbered as a browser does it."""
    children: list[Node] = []
    index: cython.int = holder.index + 1
    while index < holder.end:
        node: Node = page.nodes[index]
        is_own: cython.bint = node.tag in ("li", "ul", "ol")
        if is_own and not node.is_hidden:
            children.append(node)
        # Other elements may wrap items.
        index = node.end if is_own else index + 1

    is_numbered: cython.bint = holder.tag == "ol"
    step: cython.int = -1 if is_numbered and holder.has("reversed") else 1
    number: cython.int = _stated(holder, "start", 1 if step > 0 else [child.tag for child in children].count("li"))
    last: Container | None = None
    for child in children:
        if child.tag == "li":
            item: Container = Container("number" if is_numbered else "bullet", child, outer)
            if is_numbered:
                item.number = max(_stated(child, "value", number), 0)
                item.restarts = last is None or item.number != last.number + 1
                number = item.number + step
            items[child.index] = last = item
        elif child.tag in ("ul", "ol") and last is not None:
            # Editors put a list after the item that it belongs to.
            items[child.index] = last


@cython.ccall
def checkbox_of(page: Page, item: Node) -> str:
    """What opens an item of a task list: `[x] ` or `[ ] `."""
    index: cython.int
    for index in range(item.index, page.pieces[item.first_piece].nodes_before):
        node: Node = page.nodes[index]
        if node.tag == "input" and not node.is_hidden and node.get("type").lower() == "checkbox":
            return "[x] " if node.has("checked") else "[ ] "
        state: str = node.get("aria-checked") or node.get("data-checked")
        if state in ("true", "false"):
            return "[x] " if state == "true" else "[ ] "
    return ""


@cython.cfunc
def _stated(node: Node, attribute: str, default: cython.int) -> cython.int:
    value: str = node.get(attribute)
    return int(stated[1]) if value and (stated := _NUMBER.match(value)) else default
