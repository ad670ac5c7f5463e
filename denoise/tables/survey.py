"""The candidates of a batch of pages: found and measured all at once, and read one by one."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from denoise.arrays import Floats
from denoise.config import Tables
from denoise.page.batch import PageBatch
from denoise.page.tags import CELL, CODES, PREFORMATTED
from denoise.tables.allowance import Allowance
from denoise.tables.choice.cell_measures import cell_measures, is_look_alike
from denoise.tables.choice.markup_measures import leaves_of, markup_measures
from denoise.tables.forms.candidates import Candidates, Pattern
from denoise.tables.forms.explicit import ExplicitTables
from denoise.tables.forms.pieces import Pieces
from denoise.tables.forms.repeated import Rows, read_rows
from denoise.tables.forms.repeats import find_repeats
from denoise.tables.forms.text import may_hold_table, text_tables
from denoise.tables.standing import Standing, share
from denoise.tables.table import Draft, Place, Sighting


class Survey:
    def __init__(self, batch: PageBatch, standing: Standing, settings: Tables) -> None:
        self.source = source = Pieces(batch)
        self._explicit = ExplicitTables(source)
        self.candidates = candidates = Candidates.joined(self._explicit.candidates(), find_repeats(source))
        self.page: list[int] = source.elements.page[candidates.holder].tolist()
        self.measures = markup_measures(source, candidates, standing)
        self.is_repeated = share(standing.repeated, *leaves_of(source, candidates.start, candidates.end)) == 1
        self.allowances = [Allowance(settings, len(capture.body)) for capture in batch.captures]

    def read(self, number: int) -> Draft | None:
        """The candidate's rows, or None if it has none. Raises TooLargeError."""
        elements, candidates, allowance = self.source.elements, self.candidates, self.allowances[self.page[number]]
        holder, pattern = int(candidates.holder[number]), candidates.pattern[number]
        starts, ends = candidates.parts_of(number)
        draft = None
        if pattern != Pattern.CELLS:
            draft = read_rows(self.source, Rows(holder, starts.tolist(), ends.tolist()), allowance)
        if draft is None and CELL[elements.tag[elements.of_tag[starts[0]]]] and pattern <= Pattern.ONE_COLUMN:
            draft = self._explicit.read(holder, elements.of_tag[starts], allowance)
        return None if draft is None or is_look_alike(draft) else draft

    def measures_of(self, number: int) -> dict[str, float]:
        return dict(zip(self.measures, self._measures_by_row[number].tolist(), strict=True))

    @cached_property
    def _measures_by_row(self) -> Floats:
        return np.array(list(self.measures.values()), np.float32).T

    def all_measures(self, number: int, draft: Draft) -> dict[str, float]:
        is_declared = self.source.is_declared_table(int(self.candidates.holder[number]))
        measures = {**self.measures_of(number), "is_declared": is_declared, **cell_measures(draft)}
        # A member's card comes with every post.
        return measures | {"repeated_posting_words": measures["posting_words"] * (measures["twins"] > 1)}

    def place(self, number: int) -> Place:
        source, candidates = self.source, self.candidates
        holder, start, end = (int(column[number]) for column in (candidates.holder, candidates.start, candidates.end))
        caption = None
        if candidates.pattern[number] <= Pattern.ONE_COLUMN:
            start, end = int(source.elements.open_tag[holder]), int(source.elements.close_tag[holder])
            caption = source.text_of(holder + 1) if source.elements.tag[holder + 1] == CODES["caption"] else None
        return source.place(holder, start, end, caption)

    def preformatted(self) -> Iterator[tuple[int, int, list[Sighting]]]:
        """The first tag, the page and the tables of each <pre> block that may have some."""
        source, leaves = self.source, self.source.batch.leaves
        for leaf in PREFORMATTED[source.elements.tag[leaves.block]].nonzero()[0].tolist():
            if may_hold_table(text := leaves.texts[leaf]):
                block, start, end = int(leaves.block[leaf]), int(leaves.first_tag[leaf]), int(leaves.last_tag[leaf]) + 1
                page = int(source.elements.page[block])
                yield start, page, text_tables(text, source.place(block, start, end), self.allowances[page])
