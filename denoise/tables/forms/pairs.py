"""Finds names and measured values that follow each other in turn. Dashboards give each pair a markup of its own."""

from __future__ import annotations

import cython

from denoise import views
from denoise.page.nodes import Leaf, Node
from denoise.page.page import Page
from denoise.tables.forms.candidates import MIN_ROWS, Candidate, Part
from denoise.tables.meaning.units import is_of_quantity
from denoise.tables.meaning.values import read_value

_LONGEST_VALUE = cython.declare(cython.int, 20)
_LONGEST_NAME = cython.declare(cython.int, 50)


@cython.ccall
def find_pairs(page: Page, leaves: list[Leaf], digits: views.Ints) -> list[Candidate]:
    found: list[Candidate] = []
    # The first leaf of each pair so far, and whether that is its name.
    starts: list[int] = []
    names_lead: cython.bint = True
    for leaf in leaves:
        if leaf.size <= _LONGEST_VALUE and digits[leaf.index + 1] > digits[leaf.index] and _is_measured(leaf.text):
            name_leads = _closeness(page, leaf, leaf.index - 1) >= _closeness(page, leaf, leaf.index + 1)
            start = leaf.index - name_leads
            if starts and (name_leads != names_lead or not _follows(page, starts[-1], start)):
                _add_pairs(found, page, starts, names_lead)
                starts = []
            if start >= 0 and _is_name(page.leaves[start if name_leads else start + 1].text):
                starts.append(start)
                names_lead = name_leads
    _add_pairs(found, page, starts, names_lead)
    return found


@cython.cfunc
def _is_measured(text: str) -> cython.bint:
    unit = None if text[-1].isdigit() else read_value(text).unit
    return unit is not None and is_of_quantity(unit)


@cython.cfunc
def _is_name(text: str) -> cython.bint:
    """A period, such as "24 hours", names what fell in it."""
    if len(text) > _LONGEST_NAME or _is_measured(text) or is_of_quantity(text.strip(",")):
        return False
    return any(map(str.isalpha, text))


@cython.cfunc
def _closeness(page: Page, value: Leaf, neighbour: cython.int) -> cython.int:
    """A value belongs with the neighbour that is closer to it in the tree."""
    return _around(page, value, page.leaves[neighbour]).depth if 0 <= neighbour < len(page.leaves) else -1


@cython.cfunc
def _follows(page: Page, above: cython.int, start: cython.int) -> cython.bint:
    """One pair with a value of another kind, such as "Overcast", may stand between two."""
    if start == above + 4:
        return max(len(page.leaves[above + 2].text), len(page.leaves[above + 3].text)) <= _LONGEST_NAME
    return start == above + 2


@cython.cfunc
def _add_pairs(found: list[Candidate], page: Page, starts: list[int], names_lead: cython.bint) -> None:
    if len(starts) < MIN_ROWS:
        return
    names = {page.leaves[start + (not names_lead)].text for start in starts}
    if 3 * len(names) <= 2 * len(starts):
        return  # These are several records, such as the days of a forecast.
    rows: list[Part] = []
    for index in range(starts[0], starts[-1] + 2, 2):
        first_piece = page.leaves[index].first_piece
        rows.append(Part(page.pieces[first_piece].node, first_piece, page.leaves[index + 1].end_piece))
    holder = _around(page, page.leaves[starts[0]], page.leaves[starts[-1] + 1])
    if holder.tag not in ("table", "tbody", "tr"):
        found.append(Candidate(page, "pairs", holder, rows, page.pieces[rows[-1].end_piece - 1].nodes_before))


@cython.cfunc
def _around(page: Page, first: Leaf, last: Leaf) -> Node:
    node: Node = first.node
    while not node.holds(last.node):
        node = page.nodes[node.parent]
    return node
