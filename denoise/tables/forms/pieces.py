"""What table finding needs to know about a batch of pages: how much text each element holds, and that text."""

import re
from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from denoise.arrays import Bools, Ints, offsets_of, pieces, running_total
from denoise.page.batch import PageBatch
from denoise.page.leaves import LEAF_END
from denoise.page.tags import HEADING
from denoise.tables.meaning.values import COLONS, squeeze
from denoise.tables.table import Place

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
        self.before_tag = before = batch.reading.pieces_before_tag
        self.first: Ints = before[elements.open_tag]
        self.end: Ints = before[elements.close_tag]
        sizes = np.diff(offsets_of(batch.reading.texts))
        # Bytes of text before each piece, and those of them that are in links.
        self.size_before = running_total(sizes)
        self.link_size_before = running_total(sizes * (batch.link[self.piece_element] >= 0))

        text, bounds = np.frombuffer(batch.leaves.marked_text, np.uint8), batch.leaves.text_bounds
        self.digits_before_leaf: Ints = ((text >= ord("0")) & (text <= ord("9"))).nonzero()[0].searchsorted(bounds)
        self.leaf_has_digit: Bools = np.diff(self.digits_before_leaf) > 0
        self._digit_leaves = running_total(self.leaf_has_digit)
        texts = pieces(batch.leaves.marked_text, bounds)
        ends_in_colon = pc.or_(*(pc.ends_with(texts, colon + LEAF_END) for colon in COLONS))
        self.leaf_ends_in_colon: Bools = ends_in_colon.to_numpy(zero_copy_only=False)

    def size(self, elements: Ints) -> Ints:
        """Bytes of visible text in each of these elements."""
        return self.size_before[self.end[elements]] - self.size_before[self.first[elements]]

    def link_size(self, elements: Ints) -> Ints:
        return self.link_size_before[self.end[elements]] - self.link_size_before[self.first[elements]]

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
        context = (
            f"{self.batch.declared[page].title[:_LONGEST_CAPTION]} {self.batch.captures[page].url[:_LONGEST_CAPTION]}"
        )
        caption = caption or self._heading_before(start, page)
        return Place(self.batch.path_of(element), caption, context, first_leaf, end_leaf)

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
