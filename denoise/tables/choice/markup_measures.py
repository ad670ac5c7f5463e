"""What can be said of a page's candidates before any of their text is read."""

from __future__ import annotations

import cython

from denoise import views
from denoise.page.hints import Hint
from denoise.page.nodes import Node, Piece
from denoise.page.page import Page
from denoise.page.tags import HEADING, PREFORMATTED
from denoise.tables.forms.candidates import Candidate, Part
from denoise.tables.meaning.subjects import subjects_of
from denoise.tables.meaning.values import ends_in_colon
from denoise.tables.standing import Standing

Measures = dict[str, float]

# The measure that counts each of these tags, for each part.
_COUNTED = {
    "a": "links",
    "img": "images",
    **dict.fromkeys(["input", "select", "textarea", "button"], "controls"),
    **dict.fromkeys(HEADING, "headings"),
    **dict.fromkeys(["code", *PREFORMATTED], "code"),
    **dict.fromkeys(["b", "strong", "dt"], "emphasis"),
    "th": "header_cells",
    "tr": "table_rows",
    "table": "inner_tables",
}
_NONE_COUNTED = dict.fromkeys(_COUNTED.values(), 0)
_HINTS = [
    ("is_menu", "near_menu", int(Hint.MENU | Hint.FOOTER)),
    ("is_teasers", "near_teasers", int(Hint.RELATED | Hint.SIDEBAR)),
    ("is_post", "near_post", int(Hint.COMMENT | Hint.FORUM)),
    ("is_byline", "near_byline", int(Hint.BYLINE | Hint.SHARING)),
    ("is_product", "near_product", int(Hint.PRODUCT)),
]
_WIDER_LEVELS = 4
_LONG_PART = cython.declare(cython.int, 160)


def markup_measures(page: Page, candidates: list[Candidate], digits: views.Ints, standing: Standing) -> list[Measures]:
    about_readings = not subjects_of(page.declared.title[:100]).isdisjoint(("setting", "measured"))
    measured = []
    for candidate in candidates:
        measures: Measures = {
            "is_table": candidate.is_table,
            "is_cells": candidate.pattern == "cells",
            "is_one_column": candidate.pattern == "one_column",
            "is_siblings": candidate.pattern == "siblings",
            "is_cycle": candidate.pattern in ("cycle", "pairs"),
            "is_lines": candidate.pattern == "lines",
            "is_list": candidate.holder.tag in ("ul", "ol"),
            "is_definitions": candidate.holder.tag == "dl",
            "about_readings": about_readings,
        }
        _measure_hints(measures, page, candidate)
        _measure_parts(measures, page, candidate, digits)
        _measure_elements(measures, page, candidate)
        _measure_leaves(measures, page, candidate, standing.kept, standing.repeated)
        measured.append(measures)
    _count_twins(measured, page, candidates)
    return measured


@cython.cfunc
def _measure_hints(measures: Measures, page: Page, candidate: Candidate) -> None:
    ancestor: Node = candidate.holder
    own: cython.int = candidate.parts[0].node.hints | ancestor.hints
    wider: cython.int = own
    for _ in range(_WIDER_LEVELS):
        ancestor = page.nodes[ancestor.parent]
        wider |= ancestor.hints
    hints: cython.int
    for is_name, near_name, hints in _HINTS:
        measures[is_name], measures[near_name] = own & hints != 0, wider & hints != 0


@cython.final
@cython.cclass
class _Sum:
    """Of one quantity over the parts."""

    total: cython.double
    most: cython.double
    parts_with_any: cython.double

    def __init__(self) -> None:
        self.total = self.most = self.parts_with_any = 0

    @cython.cfunc
    def add(self, value: cython.double) -> cython.void:
        self.total += value
        self.most = max(self.most, value)
        self.parts_with_any += value > 0


@cython.cfunc
def _measure_parts(measures: Measures, page: Page, candidate: Candidate, digits_before: views.Ints) -> None:
    pieces, size, linked, digits, leaves, opening = _Sum(), _Sum(), _Sum(), _Sum(), _Sum(), _Sum()
    squared_pieces: cython.double = 0
    typical_size: cython.double = 0
    linked_names: cython.double = 0
    of_many_leaves: cython.double = 0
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
        leaves.add(end_leaf - first.leaf)
        opening.add(first.size)
        squared_pieces += (part.end_piece - part.first_piece) ** 2.0
        # One long value says little about the other rows of a record.
        typical_size += min(own_size, _LONG_PART)
        linked_names += first.node.link != 0
        of_many_leaves += end_leaf - first.leaf > 3
    parts: cython.double = len(candidate.parts)
    measures["parts"] = parts
    measures["filled_parts"] = pieces.parts_with_any / parts
    measures["pieces_per_part"] = pieces.total / parts
    measures["unevenness"] = parts * squared_pieces / (pieces.total * pieces.total)
    measures["size_per_part"] = typical_size / parts
    measures["size_per_piece"] = typical_size / pieces.total
    measures["opening_size"] = opening.total / parts
    measures["largest_cell"] = size.most / size.total if candidate.pattern == "cells" else 0
    measures["parts_of_many_leaves"] = of_many_leaves / parts
    measures["most_leaves"] = leaves.most
    measures["link_share"] = linked.total / size.total
    measures["linked_parts"] = linked.parts_with_any / parts
    measures["linked_names"] = linked_names / parts
    measures["size_per_linked_part"] = linked.total / max(1, linked.parts_with_any)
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


@cython.cfunc
def _measure_leaves(
    measures: Measures, page: Page, candidate: Candidate, kept: list[bool], repeated: list[bool]
) -> None:
    leaves: cython.double = candidate.end_leaf - candidate.first_leaf
    names: cython.int = 0
    kept_leaves: cython.int = 0
    repeated_names: cython.int = 0
    for index in range(candidate.first_leaf, candidate.end_leaf):
        names += ends_in_colon(page.leaves[index].text)
        kept_leaves += kept[index]
        # In a record, the names are the same all over the site and the values are the page's own.
        repeated_names += index + 1 < candidate.end_leaf and repeated[index] and not repeated[index + 1]
    measures["leaves_per_part"] = leaves / len(candidate.parts)
    measures["names_with_colons"] = names / leaves
    measures["kept"] = kept_leaves / leaves
    measures["names_repeat_values_change"] = repeated_names / max(1, leaves - 1)


@cython.cfunc
def _count_twins(measured: list[Measures], page: Page, candidates: list[Candidate]) -> None:
    """A forum shows a member's card, or a shop a product's tile, again and again at one path."""
    at_path: dict[object, list[Measures]] = {}
    with_like_name: dict[object, list[Measures]] = {}
    for index, candidate in enumerate(candidates):
        path = candidate.pattern, page.leaves[candidate.first_leaf].path
        at_path.setdefault(path, []).append(measured[index])
        with_like_name.setdefault((path, page.pieces[candidate.first_piece].size), []).append(measured[index])
    for name, groups in (("twins", at_path), ("twins_with_like_names", with_like_name)):
        for twins in groups.values():
            for measures in twins:
                measures[name] = len(twins)
