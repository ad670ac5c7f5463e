"""Joins the kept leaves into lines, and the lines into plain text."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from denoise.arrays import Array, Bools, Ints, changes, grouped, interleave, joined, offsets_of, running_total, slices
from denoise.page.batch import PageBatch
from denoise.page.images import Images
from denoise.page.leaves import LEAF_END, Gap, plain_leaves
from denoise.page.tags import CODES
from denoise.render.shapes import BULLET, CODE, FOOTNOTE, Cells, Containers, shapes_of

SEPARATORS = ("", " ", LEAF_END)
NEW_LINE = SEPARATORS.index(LEAF_END)
_BETWEEN_LINES = pa.array(["", "\n", "\n\n"])
NOWHERE = -1


@dataclass(frozen=True)
class Lines:
    """A line is a paragraph or the part of one before a break; a table's cell; a block of code; or an image."""

    # The kept leaves, the line of each, and whether a space parts it from the one before in that line.
    leaf: Ints
    leaf_line: Ints
    leaf_is_spaced: Bools
    # The line of each image, or NOWHERE if the text has no place for it.
    image_line: Ints
    # The text of all lines, with links marked as in leaves.
    marked_text: bytes
    # Without the marks, and without the empty lines round code. An image's line has none.
    texts: pa.Array
    # The shape of each line's first leaf, with the widest gap since the line before.
    shapes: Array
    containers: Containers
    page_bounds: Ints


def kept_lines(batch: PageBatch, kept: Bools, images: Images, cells: Cells, containers: Containers) -> Lines:
    leaves, elements, leaf = batch.leaves, batch.elements, kept.nonzero()[0]
    page = elements.page[leaves.element[leaf]]
    both = shapes_of(batch, np.append(leaves.element[leaf], images.element), cells, containers)
    shapes, image_shapes = both[: len(leaf)], both[len(leaf) :]
    if len(leaf):
        widest = np.maximum.reduceat(leaves.gap[: leaf[-1] + 1], np.append(0, leaf[:-1] + 1))
        # A dropped field leaves a space, or its neighbours would be glued together.
        shapes["gap"] = np.maximum(widest, np.diff(leaf, prepend=-1) > 1)
    in_cell, is_code = shapes["cell"] > 0, shapes["style"] == CODE
    wraps_heading = (shapes["gap"] == Gap.LINE) & (shapes["style"] > 0) & ~is_code
    begins = (shapes["gap"] >= Gap.LINE) & ~in_cell & ~wraps_heading | changes(page) | changes(shapes["cell"])
    is_spaced, leaf_line = (shapes["gap"] > Gap.NOTHING) & ~begins, begins.cumsum() - 1

    joint = np.append(np.where(begins, NEW_LINE, is_spaced), NEW_LINE)
    texts = slices(leaves.marked_text, leaves.text_bounds[leaf], leaves.text_bounds[leaf + 1] - 1)
    marked = joined(interleave(pa.array(SEPARATORS), joint, texts))[1:]

    # An image stands in its leaf's line, or on a line of its own before or after that one.
    beside = leaf.searchsorted(images.leaf)
    is_inline, is_alone = _places_of_images(batch, images, image_shapes, shapes[beside])
    is_after = leaves.first_tag[images.leaf] < elements.open_tag[images.element]
    at = np.maximum.accumulate((leaf_line[beside] + is_after)[is_alone])
    leaf_line += at.searchsorted(leaf_line, "right")
    image_line = np.where(is_inline, leaf_line[beside], NOWHERE)
    image_line[is_alone] = at + np.arange(len(at))
    image_shapes["gap"], image_shapes["style"] = Gap.PARAGRAPH, 0
    with_empty = pa.concat_arrays([pa.array([""]), pc.ascii_trim(plain_leaves(marked), "\n")])
    line_page = np.insert(page[begins], at, page[beside][is_alone])
    return Lines(
        leaf=leaf,
        leaf_line=leaf_line,
        leaf_is_spaced=is_spaced,
        image_line=image_line,
        marked_text=marked,
        texts=with_empty.take(np.insert(np.arange(1, len(with_empty)), at, 0)),
        shapes=np.insert(shapes.compress(begins), at, image_shapes.compress(is_alone)),
        containers=containers,
        page_bounds=line_page.searchsorted(np.arange(len(leaves.page_bounds))),
    )


def _places_of_images(batch: PageBatch, images: Images, own: Array, of_leaf: Array) -> tuple[Bools, Bools]:
    """Which images stand in a line of text, and which alone. Icons, and those in headings and code, do neither."""
    block = batch.reading.block[images.element]
    is_wanted = ~images.is_icon & (own["style"] == 0)
    in_same_row = (own["row"] > 0) & (own["row"] == of_leaf["row"]) & (own["table"] == 0) & (of_leaf["table"] == 0)
    in_same_cell = (own["cell"] > 0) & (own["cell"] == of_leaf["cell"])
    is_inline = ((block == batch.leaves.block[images.leaf]) | in_same_row | in_same_cell) & (of_leaf["style"] == 0)
    # Between two cells or rows, a line of its own would cut the table in two.
    table = batch.elements.nearest(batch.elements.tag == CODES["table"])
    is_in_grid = (own["row"] > 0) | (of_leaf["table"] > 0) & (table[images.element] == table[of_leaf["cell"]])
    return is_wanted & is_inline, is_wanted & ~is_inline & ~is_in_grid


def plain_texts(lines: Lines, bounds: Ints) -> pa.Array:
    """The text of each run of lines.

    Cells are separated by tabs; rows, list items and broken lines by a newline; paragraphs by a blank line.
    """
    has_text = np.diff(offsets_of(lines.texts)) > 0
    shapes, texts, bounds = (
        lines.shapes.compress(has_text),
        lines.texts.filter(has_text),
        running_total(has_text)[bounds],
    )
    in_row = shapes["row"] > 0
    in_list = np.isin(marker := lines.containers.marker[shapes["container"]], [BULLET, FOOTNOTE]) | (marker >= 0)
    is_close = (shapes["gap"] == Gap.LINE) | in_row & np.roll(in_row, 1) | in_list & np.roll(in_list, 1)
    goes_on_row = in_row & ~changes(shapes["row"])
    newlines = np.append(np.where(goes_on_row, 0, np.where(is_close, 1, 2)), 0)
    newlines[bounds] = 0
    # An empty cell keeps its place.
    tabs = np.where(goes_on_row, np.maximum(1, np.diff(shapes["column"], prepend=0)), shapes["column"])
    if tabs.any():
        texts = pc.binary_join_element_wise(pc.binary_repeat("\t", tabs), texts, "")
    return grouped(interleave(_BETWEEN_LINES, newlines, texts), 2 * bounds)
