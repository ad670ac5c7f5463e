"""The candidates of one page: found and measured together, and read one by one."""

from __future__ import annotations

import re
from bisect import bisect_left
from operator import attrgetter

import cython

from denoise.config import Tables
from denoise.page.nodes import Leaf, Node
from denoise.page.page import Page
from denoise.page.tags import CELL, HEADING
from denoise.tables.allowance import Allowance
from denoise.tables.choice.cell_measures import cell_measures, is_look_alike
from denoise.tables.choice.markup_measures import Measures, markup_measures
from denoise.tables.forms.candidates import Candidate, count_digits
from denoise.tables.forms.cells import text_between
from denoise.tables.forms.explicit import find_explicit, read_cells
from denoise.tables.forms.repeated import read_rows
from denoise.tables.forms.repeats import find_repeats
from denoise.tables.forms.text import may_hold_table, text_tables
from denoise.tables.meaning.columns import sample
from denoise.tables.meaning.values import squeeze
from denoise.tables.standing import Standing
from denoise.tables.table import Draft, Place, Sighting

_SAYS_TABLE = re.compile(r"(?<![a-z])table(?!t|-of)|[a-z]Table|rowgroup|spec(?:s|if|-|_)")
_LONGEST_CAPTION = 200
_PIECES_OF_CAPTION = 50
_LEAD = 3
_LONGEST_LINE = cython.declare(cython.int, 100)
_LINES_SAMPLED = 60


@cython.final
@cython.cclass
class Survey:
    page: Page
    candidates: list[Candidate]
    # Those of each candidate's markup.
    measures: list[Measures]
    allowance: Allowance
    _repeated: list[bool]
    # Found when the first table needs them.
    _headings: list[Node] | None
    _lines: list[Leaf] | None

    def __init__(self, page: Page, standing: Standing, settings: Tables) -> None:
        digits = count_digits(page)
        self.page = page
        self.candidates = find_explicit(page) + find_repeats(page, digits, standing)
        self.measures = markup_measures(page, self.candidates, digits, standing) if self.candidates else []
        self.allowance = Allowance(settings, len(page.capture.body))
        self._repeated = standing.repeated
        self._headings = self._lines = None

    def read(self, candidate: Candidate) -> Draft | None:
        """The candidate's rows, or None if it has none. Raises TooLargeError."""
        draft = None if candidate.pattern == "cells" else read_rows(self.page, candidate, self.allowance)
        if draft is None and candidate.is_table and candidate.parts[0].node.tag in CELL:
            draft = read_cells(self.page, candidate, self.allowance)
        return None if draft is None or is_look_alike(draft) else draft

    def all_measures(self, candidate: Candidate, of_markup: Measures, draft: Draft) -> Measures:
        holder = candidate.holder
        measures = of_markup | cell_measures(draft)
        says_table = _SAYS_TABLE.search(f"{holder.get('class')} {holder.get('role')}") is not None
        measures["is_declared"] = holder.tag in ("dl", "table") or says_table
        # A member's card comes with every post.
        measures["repeated_posting_words"] = measures["posting_words"] * (measures["twins"] > 1)
        return measures

    def place(self, candidate: Candidate) -> Place:
        holder: Node = candidate.holder
        if not candidate.is_table:
            return self._place(holder, candidate.first_leaf, candidate.end_leaf, "")
        child: Node = self.page.nodes[holder.index + 1]
        end_piece = min(child.end_piece, child.first_piece + _PIECES_OF_CAPTION)
        caption = text_between(self.page, child.first_piece, end_piece) if child.tag == "caption" else ""
        return self._place(holder, holder.first_leaf, holder.end_leaf, caption)

    def preformatted(self) -> list[tuple[int, Sighting]]:
        """The tables of <pre> blocks, each with its leaf."""
        found = []
        leaf: Leaf
        for leaf in self.page.leaves:
            if leaf.block.pre and may_hold_table(leaf.text):
                place = self._place(leaf.block, leaf.index, leaf.index + 1, "")
                found += [(leaf.index, each) for each in text_tables(leaf.text, place, self.allowance)]
        return found

    @cython.cfunc
    def _place(self, holder: Node, first_leaf: cython.int, end_leaf: cython.int, caption: str) -> Place:
        caption = (caption or self._heading_before(first_leaf))[:_LONGEST_CAPTION]
        context = f"{self.page.declared.title[:_LONGEST_CAPTION]} {self.page.capture.url[:_LONGEST_CAPTION]}"
        lead = [leaf.text[:_LONGEST_LINE] for leaf in self.page.leaves[max(0, first_leaf - _LEAD) : first_leaf]]
        elsewhere = [leaf.text for leaf in self._sample() if not first_leaf <= leaf.index < end_leaf]
        return Place(self.page.path_of(holder), caption or None, context, lead, elsewhere, first_leaf, end_leaf)

    @cython.cfunc
    def _sample(self) -> list[Leaf]:
        """Short lines from all over the page, and from its site's template, which says what the site is for."""
        if self._lines is None:
            own: list[Leaf] = []
            template: list[Leaf] = []
            for leaf in self.page.leaves:
                if 3 <= leaf.size <= _LONGEST_LINE and leaf.text[0].isalpha():
                    (template if self._repeated[leaf.index] else own).append(leaf)
            self._lines = sample(own, _LINES_SAMPLED) + sample(template, _LINES_SAMPLED // 2)
        return self._lines

    @cython.cfunc
    def _heading_before(self, first_leaf: cython.int) -> str:
        page = self.page
        if self._headings is None:
            self._headings = [node for node in page.nodes if node.size and node.tag in HEADING]
        count = bisect_left(self._headings, first_leaf, key=attrgetter("first_leaf"))
        if not count:
            return ""
        heading: Node = self._headings[count - 1]
        lines = page.leaves[heading.first_leaf : min(heading.end_leaf, heading.first_leaf + 3)]
        return squeeze(" ".join([line.text[:_LONGEST_CAPTION] for line in lines])).rstrip("¶#§ ")
