"""Pairs the kept footnote marks with the kept notes that they link to."""

from __future__ import annotations

import re
from collections import Counter
from typing import NamedTuple
from urllib.parse import unquote

import cython

from denoise.page.nodes import Node, Piece
from denoise.page.page import Page

_MOST_LEAVES = 20
_LABEL = re.compile(r"[A-Za-z0-9]+")
# Where footnotes are not understood, such a note would define a link.
_LOOKS_LIKE_ADDRESS = re.compile(r"(?!https?:)[\w+.-]+:\S")


class Footnotes(NamedTuple):
    """Labels, by the node of each note and by that of each mark."""

    of_note: dict[int, str]
    of_mark: dict[int, str]


def find_footnotes(page: Page, kept: list[bool]) -> Footnotes:
    found = Footnotes({}, {})
    marks: dict[int, list[Piece]] = {}
    for piece in page.pieces:
        if piece.footnote_mark and kept[piece.leaf]:
            marks.setdefault(piece.footnote_mark, []).append(piece)
    if not marks:
        return found

    named = _named_nodes(page)
    uses: Counter[str] = Counter()
    for index, pieces in marks.items():
        mark: Node = page.nodes[index]
        # A mark's brackets may stand outside its link.
        link: Node = page.nodes[max(pieces[0].node.link, page.nodes[min(mark.index + 1, mark.end - 1)].link)]
        anchor: Node = page.nodes[named.get(unquote(link.get("href")), 0)]
        if not _opens_note(page, kept, anchor, mark):
            continue
        if anchor.block not in found.of_note:
            label = "-".join(_LABEL.findall("".join([piece.text for piece in pieces]))).lower() or "note"
            uses[label] += 1
            found.of_note[anchor.block] = label if uses[label] == 1 else f"{label}.{uses[label]}"
        found.of_mark[mark.index] = found.of_note[anchor.block]
    return found


@cython.cfunc
def _named_nodes(page: Page) -> dict[str, int]:
    """The node that each link within the page leads to."""
    named = {f"#{node.get('name')}": node.index for node in page.nodes if node.tag == "a" and node.has("name")}
    return named | {f"#{node.id.text}": node.index for node in page.nodes if node.id.text}


@cython.cfunc
def _opens_note(page: Page, kept: list[bool], anchor: Node, mark: Node) -> cython.bint:
    note: Node = page.nodes[anchor.block]
    return (
        note.tag in ("li", "p", "div", "aside", "dd")
        and note.index > mark.index
        and anchor.first_leaf == note.first_leaf
        and note.end_leaf - note.first_leaf <= _MOST_LEAVES
        and any(kept[note.first_leaf : note.end_leaf])
        # Markdown's cells hold no notes.
        and note.cell in (0, mark.cell)
        and not _LOOKS_LIKE_ADDRESS.match(page.leaves[note.first_leaf].text)
    )
