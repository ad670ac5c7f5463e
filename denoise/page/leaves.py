"""Cuts visible text into leaves: the units that are scored, and kept or dropped.

A leaf ends at a block, at a line break, and at a field: an inline element with a hint, such as a date or a price, in a
block that has no sentence of its own. Preformatted text is one leaf.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np
import pyarrow as pa

from denoise.arrays import (
    Bools,
    Hashes,
    Ints,
    changes,
    interleave,
    joined,
    offsets_of,
    running_total,
    slices,
    sums_between,
)
from denoise.page.elements import Elements
from denoise.page.reading import Gap as Gap
from denoise.page.reading import Reading
from denoise.page.runs import Runs
from denoise.page.tags import tag_set

# A serialised page holds no control characters, so these cannot be forged.
LEAF_END, LINK_START, LINK_END = "\0", "\x01", "\x02"

_HOLDS_FIELDS = tag_set("body div li td dd section article header footer aside form main nav center")
_SHORTEST_SENTENCE = 12
# What may stand between two pieces of text, in this order.
_JOINT_PARTS = (("", LINK_END), ("", " ", LEAF_END), ("", LINK_START))
_NOTHING, _SPACE, _NEW_LEAF = range(3)
_JOINTS = pa.array(map("".join, product(*_JOINT_PARTS)))


@dataclass(frozen=True)
class Leaves:
    """The leaves of a batch of pages, in order."""

    # UTF-8. Each leaf is followed by LEAF_END, and each link's text stands between LINK_START and LINK_END.
    marked_text: bytes
    page_bounds: Ints
    # The closest block or field round the leaf, and the closest block.
    element: Ints
    block: Ints
    path: Hashes
    gap: Ints
    # In bytes, so a Han character counts 3.
    size: Ints
    link_size: Ints
    # The tags that its first and last runs of text follow.
    first_tag: Ints
    last_tag: Ints
    # The <a> element of each marked link, and the links of each leaf.
    link_element: Ints
    link_bounds: Ints
    # Each leaf's pieces in the reading.
    piece_bounds: Ints

    def __len__(self) -> int:
        return len(self.element)

    @cached_property
    def text_bounds(self) -> Ints:
        """Where each leaf starts in `marked_text`."""
        return leaf_starts(self.marked_text)

    @cached_property
    def texts(self) -> list[str]:
        texts: list[str] = plain_leaves(self.marked_text).to_numpy(zero_copy_only=False).tolist()
        return texts


def leaf_starts(text: bytes) -> Ints:
    """Where each leaf of a text starts, and then the text's length."""
    return np.append(0, (np.frombuffer(text, np.uint8) == 0).nonzero()[0] + 1)


def plain_leaves(marked_text: bytes) -> pa.Array:
    """The text of each leaf, without the marks of links."""
    plain = marked_text.replace(LINK_START.encode(), b"").replace(LINK_END.encode(), b"")
    starts = leaf_starts(plain)
    return slices(plain, starts[:-1], starts[1:] - 1)


def cut_leaves(elements: Elements, runs: Runs, reading: Reading, link: Ints, overridden: Bools) -> Leaves:
    """`link` is each element's closest <a>, or -1. Overridden elements are fields, so they have leaves of their own."""
    element, is_block = reading.element, reading.is_block
    is_step = is_block | (_fields(elements, runs, is_block) | overridden) & ~elements.in_code[elements.parent]
    step = elements.nearest(is_step)[element]
    # The signs round struck-out text would come apart if a field in it were dropped.
    goes_on_struck = (reading.notation.struck >= 0) & ~changes(reading.notation.struck)
    starts_leaf = (reading.gap >= Gap.LINE) | changes(step) & ~reading.is_code & ~goes_on_struck
    piece_link = np.where(reading.is_code, -1, link[element])
    starts_link = (changes(piece_link) | starts_leaf) & (piece_link >= 0)
    ends_link = np.append(changes(piece_link) | starts_leaf, True)[1:] & (piece_link >= 0)
    separator = np.where(starts_leaf, _NEW_LEAF, np.where(reading.gap == Gap.SPACE, _SPACE, _NOTHING))
    parts = (np.append(False, ends_link), np.append(separator, _NEW_LEAF), np.append(starts_link, False))
    joint = np.ravel_multi_index(parts, tuple(map(len, _JOINT_PARTS)))

    first = starts_leaf.nonzero()[0]
    bounds = np.append(first, len(element))
    sizes = np.diff(offsets_of(reading.texts))
    return Leaves(
        marked_text=joined(interleave(_JOINTS, joint, reading.texts)).removeprefix(LEAF_END.encode()),
        page_bounds=elements.page[element[first]].searchsorted(np.arange(len(elements.page_bounds))),
        element=step[first],
        block=reading.block[element[first]],
        path=elements.paths(is_step)[step[first]],
        gap=reading.gap[first],
        size=sums_between(sizes, bounds),
        link_size=sums_between(sizes * (piece_link >= 0), bounds),
        first_tag=reading.tag[first],
        last_tag=reading.tag[bounds[1:] - 1],
        link_element=piece_link[starts_link],
        link_bounds=running_total(starts_link)[bounds],
        piece_bounds=bounds,
    )


def _fields(elements: Elements, runs: Runs, is_block: Bools) -> Bools:
    own_text = np.bincount(runs.element, runs.ink, len(elements))
    is_loose = (_HOLDS_FIELDS[elements.tag] & (own_text < _SHORTEST_SENTENCE))[elements.parent]
    fields: Bools = ~is_block & is_loose & (elements.hints != 0)
    return fields
