"""Pictures that stand for text: the image of a formula or of an emoji, and an icon that is all of a table's cell."""

from __future__ import annotations

import re

import cython

from denoise.page.conventions import Convention
from denoise.page.formulas import tidy_tex
from denoise.page.nodes import Node
from denoise.page.tags import BLOCK

_FORMULA = cython.declare(cython.int, Convention.FORMULA)
_HOLDS_TEX = cython.declare(cython.int, Convention.HOLDS_TEX)
_TICK = cython.declare(cython.int, Convention.TICK)
_CROSS = cython.declare(cython.int, Convention.CROSS)

_FORMULA_ADDRESS = re.compile(r"latex\.|/equation\?|/math/|m(?:ath|ime)tex|[?;&]tex=|cht=tx|ql-cache")
_WORD, _SIGN_OF_TEX = re.compile(r"[^\W\d_]{4}"), re.compile(r"[\\^={]")
# An icon's name is a word or two. A longer text describes a picture, and one with a dot is a file's name.
_ICON_NAME = re.compile(r"[^\s.]{1,20}(?: [^\s.]{1,12})?", re.ASCII)
# Pictographs and what joins or varies them; a sign in its coloured form; or a keycap.
_EMOJI = re.compile(
    r"(?:[\u2190-\u2bff\U0001f000-\U0001faff\u200d\ufe0f\U000e0020-\U000e007f]|.\ufe0f){1,16}+\u20e3?|[0-9#*]\u20e3"
)
_WIDE = re.compile(r"[5-9][0-9]|[0-9]{3}")


@cython.ccall
def formula_of(nodes: list[Node], node: Node) -> str:
    """The TeX of a formula that the node draws; else an empty string."""
    if (node.conventions & _HOLDS_TEX and not node.ink) or (node.tag == "img" and _shows_formula(nodes, node)):
        return tidy_tex(node.get("data-formula") or node.get("data-tex") or node.get("alt")).strip("$")
    return ""


@cython.cfunc
def _shows_formula(nodes: list[Node], image: Node) -> cython.bint:
    if image.conventions & _FORMULA:
        return True
    alt: str = image.get("alt")
    parent: Node = nodes[image.parent]
    is_declared: cython.bint = (parent.conventions | nodes[parent.parent].conventions) & _FORMULA != 0
    if not alt or not (is_declared or _has_address_of_formula(image.get("src"))):
        return False
    return not _WORD.search(alt) or _SIGN_OF_TEX.search(alt) is not None


@cython.cfunc
def _has_address_of_formula(address: str) -> cython.bint:
    may_have = "tex" in address or "/math/" in address or "?" in address or "=tx" in address or "ql-" in address
    return may_have and _FORMULA_ADDRESS.search(address) is not None


@cython.ccall
def emoji_of(node: Node) -> str:
    alt: str = node.get("alt")
    return alt if not alt.isascii() and _EMOJI.fullmatch(alt) else ""


@cython.ccall
def icon_of(nodes: list[Node], node: Node) -> str:
    """The name of an icon in a cell without text, in a row that has some. A linked one is a button."""
    cell: Node = nodes[node.cell]
    if not node.cell or cell.ink or not nodes[cell.parent].ink or node.link or node.tag in BLOCK:
        return ""
    name: str = (node.get("alt") or node.get("aria-label") or node.get("title")).strip()
    if name and _ICON_NAME.fullmatch(name) and not _WIDE.match(node.get("width")):
        return name
    return "✓" if node.conventions & _TICK else "✗" if node.conventions & _CROSS else ""
