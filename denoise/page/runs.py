"""The runs of text between tags, shown or not."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from denoise.arrays import Array, Bools, Ints, grouped, offsets_of, running_total
from denoise.page.elements import Elements


@dataclass(frozen=True)
class Runs:
    elements: Elements
    # The tag that each run follows, and the element that holds it.
    tag: Ints
    element: Ints
    # The text, still escaped, without the white space at either end; its length in bytes; and whether there was any.
    trimmed: pa.Array
    ink: Ints
    space_before: Bools
    space_after: Bools

    @classmethod
    def of(cls, elements: Elements) -> "Runs":
        markup = elements.markup
        tag = (markup.end[:-1] < markup.start[1:]).nonzero()[0]
        return cls(elements, tag, elements.around_text[tag], *trim(markup.text_after(tag)))

    def bounds(self, chosen: Ints) -> tuple[Ints, Ints]:
        """The first run of each of these elements, and the run after its last."""
        elements = self.elements
        return self.tag.searchsorted(elements.open_tag[chosen]), self.tag.searchsorted(elements.close_tag[chosen])

    def total(self, values: Array, chosen: Ints) -> Array:
        """The sum of the runs' values in each of these elements."""
        total, (first, end) = running_total(values), self.bounds(chosen)
        return np.asarray(total[end] - total[first])

    def ink_in(self, chosen: Ints) -> Ints:
        first, end = self.bounds(chosen)
        ink_before = offsets_of(self.trimmed)
        return np.asarray(ink_before[end] - ink_before[first])

    def texts_in(self, chosen: Ints) -> pa.Array:
        """The runs of each of these elements as one string. Of elements that nest, the outer ones are cut short."""
        first, end = self.bounds(chosen)
        edges = np.column_stack([first, np.minimum(end, np.append(first[1:], len(self.tag)))]).ravel()
        return grouped(self.trimmed, np.append(0, edges)).take(np.arange(1, len(edges), 2))


def trim(texts: pa.Array) -> tuple[pa.Array, Ints, Bools, Bools]:
    """The texts without white space at their ends, their new lengths, and whether each had any before and after."""
    left_trimmed = pc.utf8_ltrim_whitespace(texts)
    trimmed = pc.utf8_rtrim_whitespace(left_trimmed)
    size, left_size, ink = (np.diff(offsets_of(each)) for each in (texts, left_trimmed, trimmed))
    return trimmed, ink, left_size < size, ink < left_size
