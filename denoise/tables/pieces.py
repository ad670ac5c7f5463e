"""What table finding needs to know about a batch of pages: how much text each element holds, and that text."""

import re
from functools import cached_property

import numpy as np

from denoise.arrays import Bools, Ints, offsets_of, running_total
from denoise.page.batch import PageBatch
from denoise.page.tags import HEADING
from denoise.tables.table import Place
from denoise.tables.values import squeeze

_DECLARED = re.compile(
    rb'^<(?:dl|table)\b|(?:class|role)="[^"]*(?:(?<![a-z])table(?!t|-of)|[a-z]Table|rowgroup|spec(?:s|if|-|_))'
)
_LONGEST_CAPTION = 200


class Pieces:
    """A piece is a visible run of text between two tags. Those of element `e` are `first[e]` to `end[e] - 1`."""

    def __init__(self, batch: PageBatch) -> None:
        self.batch = batch
        self.elements = elements = batch.elements
        self.markup = elements.markup
        self.piece_tag, self.piece_element = batch.reading.tag, batch.reading.element
        before = running_total(np.bincount(self.piece_tag, minlength=len(self.markup.start)))
        self.first: Ints = before[elements.open_tag]
        self.end: Ints = before[elements.close_tag]

        in_link = batch.link[self.piece_element] >= 0
        sizes = np.diff(offsets_of(batch.reading.texts))
        self._size = running_total(sizes)
        self._link_size = running_total(sizes * in_link)

        text = np.frombuffer(batch.leaves.marked_text, np.uint8)
        digits = ((text - np.uint8(ord("0"))) < 10).nonzero()[0]
        self.leaf_has_digit: Bools = np.diff(digits.searchsorted(batch.leaves.text_bounds)) > 0
        self._digit_leaves = running_total(self.leaf_has_digit)

    def size(self, elements: Ints) -> Ints:
        """Bytes of visible text in each of these elements."""
        return self._size[self.end[elements]] - self._size[self.first[elements]]

    def link_size(self, elements: Ints) -> Ints:
        return self._link_size[self.end[elements]] - self._link_size[self.first[elements]]

    def leaves(self, elements: Ints) -> Ints:
        return self.batch.end_leaf[elements] - self.batch.first_leaf[elements]

    def digit_leaves(self, elements: Ints) -> Ints:
        """How many leaves of each of these elements have a digit."""
        return self._digit_leaves[self.batch.end_leaf[elements]] - self._digit_leaves[self.batch.first_leaf[elements]]

    def count(self, chosen: Bools, elements: Ints) -> Ints:
        """How many of the chosen elements each of these elements holds, itself included."""
        found = chosen.nonzero()[0]
        return found.searchsorted(self.elements.end[elements]) - found.searchsorted(elements)

    def is_declared_table(self, element: int) -> bool:
        """Whether the element's tag, class or role says that it holds a table."""
        return _DECLARED.search(self.elements.start_tag(element)) is not None

    def texts_after(self, start: int, end: int) -> list[str]:
        return self.batch.reading.texts_after(start, end)

    def text_of(self, element: int) -> str:
        start, end = int(self.elements.open_tag[element]), int(self.elements.close_tag[element])
        return squeeze("".join(self.texts_after(start, min(end, start + 100))))[:_LONGEST_CAPTION]

    def place(self, element: int, start: int, end: int, caption: str | None = None) -> Place:
        """The place of a table that lies in `element`, between the tags `start` and `end`."""
        page = int(self.elements.page[element])
        leaves = self.batch.leaves
        first_leaf = int(leaves.last_tag.searchsorted(start) - leaves.page_bounds[page])
        end_leaf = int(self.batch.leaves_before_tag[end] - leaves.page_bounds[page])
        path, title = self.batch.path_of(element), self.batch.declared[page].title[:_LONGEST_CAPTION]
        return Place(path, caption or self._heading_before(start, page), title, first_leaf, end_leaf)

    @cached_property
    def _headings(self) -> Ints:
        headings: Ints = (HEADING[self.elements.tag] & (self.end > self.first)).nonzero()[0]
        return headings

    def _heading_before(self, tag: int, page: int) -> str | None:
        count = self._headings.searchsorted(self.markup.opened[tag])
        if not count or self.elements.page[heading := self._headings[count - 1]] != page:
            return None
        lines = self.batch.leaves.texts[self.batch.first_leaf[heading] : self.batch.end_leaf[heading]][:3]
        return squeeze(" ".join(line[:_LONGEST_CAPTION] for line in lines)).rstrip("¶#§ ")[:_LONGEST_CAPTION] or None
