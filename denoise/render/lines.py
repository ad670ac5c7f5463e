"""Joins the kept leaves into lines, and the lines into plain text."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from denoise.arrays import Array, Bools, Ints, changes, grouped, interleave, joined, slices
from denoise.page.leaves import LEAF_END, Gap, plain_leaves
from denoise.render.body import Bodies
from denoise.render.shapes import BULLET, CODE

_WITHIN_LINES = pa.array(["", " ", LEAF_END])
_BETWEEN_LINES = pa.array(["", "\t", "\n", "\n\n"])


@dataclass(frozen=True)
class Lines:
    """A line is a paragraph or the part of one before a break; a table's cell; or a block of code."""

    # Each line is followed by LEAF_END, and links are marked as in leaves.
    marked_text: bytes
    # Without the marks, and without the empty lines round code.
    texts: pa.Array
    # The shape of each line's first leaf, with the widest gap since the line before.
    shapes: Array
    page_bounds: Ints


def kept_lines(bodies: Bodies, kept: Bools) -> Lines:
    leaf = kept.nonzero()[0]
    shapes, page = bodies.shapes.take(leaf), bodies.leaf_page[leaf]
    if len(leaf):
        widest = np.maximum.reduceat(bodies.shapes["gap"][: leaf[-1] + 1], np.append(0, leaf[:-1] + 1))
        # A dropped field leaves a space, or its neighbours would be glued together.
        shapes["gap"] = np.maximum(widest, np.diff(leaf, prepend=-1) > 1)
    in_cell, is_code = shapes["cell"] > 0, shapes["style"] == CODE
    wraps_heading = (shapes["gap"] == Gap.LINE) & (shapes["style"] > 0) & ~is_code
    begins = (shapes["gap"] >= Gap.LINE) & ~in_cell & ~wraps_heading | changes(page) | changes(shapes["cell"])

    joint = np.append(np.where(begins, 2, shapes["gap"] > Gap.NOTHING), 2)
    texts = slices(bodies.marked_text, bodies.text_bounds[leaf], bodies.text_bounds[leaf + 1] - 1)
    marked = joined(interleave(_WITHIN_LINES, joint, texts))[1:]
    page_bounds = page[begins].searchsorted(np.arange(len(bodies.base_urls) + 1))
    return Lines(marked, pc.ascii_trim(plain_leaves(marked), "\n"), shapes.compress(begins), page_bounds)


def plain_texts(lines: Lines, containers: Array) -> pa.Array:
    """Cells are separated by tabs; rows, list items and broken lines by a newline; paragraphs by a blank line."""
    shapes = lines.shapes
    in_row = shapes["row"] > 0
    in_list = containers["marker"][shapes["container"]] >= BULLET
    is_close = (shapes["gap"] == Gap.LINE) | in_row & np.roll(in_row, 1) | in_list & np.roll(in_list, 1)
    joint = np.append(np.where(in_row & ~changes(shapes["row"]), 1, np.where(is_close, 2, 3)), 0)
    joint[lines.page_bounds] = 0
    return grouped(interleave(_BETWEEN_LINES, joint, lines.texts), 2 * lines.page_bounds)
