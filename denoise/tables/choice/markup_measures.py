"""What can be said of a page's candidates before any of their text is read."""

from __future__ import annotations

from collections import Counter

import cython

from denoise import views
from denoise.page.hints import Hint
from denoise.page.nodes import Node, Piece
from denoise.page.page import Page
from denoise.tables.forms.candidates import Candidate, Part
from denoise.tables.meaning.subjects import subjects_of
from denoise.tables.standing import Standing

Measures = dict[str, float]

# The measure that counts each of these tags, for each part.
_COUNTED = {
    "a": "links",
    "img": "images",
    **dict.fromkeys(["input", "select", "textarea", "button"], "controls"),
    **dict.fromkeys(["b", "strong", "dt"], "emphasis"),
    "th": "header_cells",
    "tr": "table_rows",
}
_NONE_COUNTED = dict.fromkeys(_COUNTED.values(), 0)
_HINTS = {
    "near_menu": int(Hint.MENU | Hint.FOOTER),
    "near_post": int(Hint.COMMENT | Hint.FORUM),
    "near_byline": int(Hint.BYLINE | Hint.SHARING),
    "near_product": int(Hint.PRODUCT),
}
_WIDER_LEVELS = 4
_LONG_PART = cython.declare(cython.int, 160)


def markup_measures(page: Page, candidates: list[Candidate], digits: views.Ints, standing: Standing) -> list[Measures]:
    about_readings = not subjects_of(page.declared.title[:100]).isdisjoint(("setting", "measured"))
    # A forum shows a member's card, or a shop a product's tile, again and again at one path.
    paths = [(candidate.pattern, page.leaves[candidate.first_leaf].path) for candidate in candidates]
    twins = Counter(paths)
    measured = []
    for index, candidate in enumerate(candidates):
        leaves: cython.double = candidate.end_leaf - candidate.first_leaf
        measures: Measures = {
            "is_table": candidate.is_table,
            "is_cells": candidate.pattern == "cells",
            "is_siblings": candidate.pattern == "siblings",
            "is_cycle": candidate.pattern == "cycle",
            "is_list": candidate.holder.tag in ("ul", "ol"),
            "about_readings": about_readings,
            "twins": twins[paths[index]],
            "leaves_per_part": leaves / len(candidate.parts),
            "kept": standing.kept[candidate.first_leaf : candidate.end_leaf].count(True) / leaves,
        }
        _measure_hints(measures, page, candidate)
        _measure_parts(measures, page, candidate, digits)
        _measure_elements(measures, page, candidate)
        measured.append(measures)
    return measured


@cython.cfunc
def _measure_hints(measures: Measures, page: Page, candidate: Candidate) -> None:
    ancestor: Node = candidate.holder
    near: cython.int = candidate.parts[0].node.hints | ancestor.hints
    for _ in range(_WIDER_LEVELS):
        ancestor = page.nodes[ancestor.parent]
        near |= ancestor.hints
    hints: cython.int
    for name, hints in _HINTS.items():
        measures[name] = near & hints != 0


@cython.final
@cython.cclass
class _Sum:
    """Of one quantity over the parts."""

    total: cython.double
    parts_with_any: cython.double

    def __init__(self) -> None:
        self.total = self.parts_with_any = 0

    @cython.cfunc
    def add(self, value: cython.double) -> cython.void:
        self.total += value
        self.parts_with_any += value > 0


@cython.cfunc
def _measure_parts(measures: Measures, page: Page, candidate: Candidate, digits_before: views.Ints) -> None:
    pieces, size, linked, digits, opening = _Sum(), _Sum(), _Sum(), _Sum(), _Sum()
    typical_size: cython.double = 0
    linked_names: cython.double = 0
    part: Part
    for part in candidate.parts:
        if part.end_piece == part.first_piece:
            continue
        own_size: cython.int = 0
        own_linked: cython.int = 0
        for index in range(part.first_piece, part.end_piece):
            piece: Piece = page.pieces[index]
            own_size += piece.size
            own_linked += piece.size if piece.node.link else 0
        first: Piece = page.pieces[part.first_piece]
        end_leaf: cython.int = page.pieces[part.end_piece - 1].leaf + 1
        pieces.add(part.end_piece - part.first_piece)
        size.add(own_size)
        linked.add(own_linked)
        digits.add(digits_before[end_leaf] - digits_before[first.leaf])
        opening.add(first.size)
        # One long value says little about the other rows of a record.
        typical_size += min(own_size, _LONG_PART)
        linked_names += first.node.link != 0
    parts: cython.double = len(candidate.parts)
    measures["parts"] = parts
    measures["filled_parts"] = pieces.parts_with_any / parts
    measures["pieces_per_part"] = pieces.total / parts
    measures["size_per_part"] = typical_size / parts
    measures["size_per_piece"] = typical_size / pieces.total
    measures["opening_size"] = opening.total / parts
    measures["link_share"] = linked.total / size.total
    measures["linked_parts"] = linked.parts_with_any / parts
    measures["linked_names"] = linked_names / parts
    measures["digit_share"] = digits.total / size.total
    measures["parts_with_digits"] = digits.parts_with_any / parts


@cython.cfunc
def _measure_elements(measures: Measures, page: Page, candidate: Candidate) -> None:
    counts: dict[str, int] = _NONE_COUNTED.copy()
    for index in range(candidate.first_node, candidate.end_node):
        if name := _COUNTED.get(page.nodes[index].tag):
            counts[name] += 1
    for name, count in counts.items():
        measures[name] = count / len(candidate.parts)
