"""Cuts each document at its headings, and a long section between its blocks."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import xxhash

from denoise.arrays import Ints, changes, owners, running_total
from denoise.page.batch import PageBatch
from denoise.page.markup import unescaped
from denoise.page.tags import CODES
from denoise.render.lines import Lines, plain_texts
from denoise.render.markdown import Writer
from denoise.render.shapes import CODE

_LONGEST_HEADING = 300
_BETWEEN_BLOCKS = len("\n\n")


def sections_of(batch: PageBatch, lines: Lines, writer: Writer, most_chars: int) -> pa.Array:
    """For each page, a list of its sections."""
    shapes = lines.shapes
    level = shapes["style"] * (shapes["style"] < CODE) * (shapes["row"] == 0)
    heading = level.nonzero()[0]
    names = pc.utf8_slice_codeunits(lines.texts.take(heading), 0, _LONGEST_HEADING).to_pylist()
    about = dict(
        zip(heading.tolist(), zip(names, _anchors(batch, shapes["styled"][heading]), strict=True), strict=True)
    )
    starts, paths, anchors = [], [], []
    for first, end in pairwise(lines.page_bounds.tolist()):
        path: list[int] = []
        for start, heading_line in _cuts(lines, level, first, end, most_chars):
            if heading_line is not None:
                path = [*(line for line in path if level[line] < level[heading_line]), heading_line]
            starts.append(start)
            paths.append([about[line][0] for line in path])
            anchors.append(about[path[-1]][1] if path else None)

    bounds = np.array([*starts, len(shapes)])
    page_bounds = bounds[:-1].searchsorted(lines.page_bounds)
    texts = plain_texts(lines, bounds)
    fields = {
        "section_index": (np.arange(len(starts)) - page_bounds[owners(page_bounds)]).astype(np.int32),
        "headings": pa.array(paths, pa.list_(pa.string())),
        "anchor": pa.array(anchors, pa.string()),
        "text": texts,
        "markdown": pa.array(writer.texts(bounds), pa.string()),
        "section_hash": pa.array([xxhash.xxh3_128_hexdigest(text.as_buffer()) for text in texts], pa.string()),
    }
    return pa.ListArray.from_arrays(page_bounds, pa.StructArray.from_arrays(list(fields.values()), list(fields)))


def _cuts(lines: Lines, level: Ints, first: int, end: int, most_chars: int) -> Iterator[tuple[int, int | None]]:
    """The first line of each section of a page, and its heading's line if it has its own.

    A heading stays with the block after it, and images stay with the text round them.
    """
    shapes = lines.shapes[first:end]
    in_table = shapes["table"] > 0
    starts_block = np.where(in_table, changes(shapes["table"]), changes(shapes["row"]) | (shapes["row"] == 0))
    bounds = np.append(starts_block.nonzero()[0], len(shapes))
    chars = pc.utf8_length(lines.texts[first:end]).to_numpy()
    sizes = np.diff(
        running_total(chars + (_BETWEEN_BLOCKS + np.diff(shapes["column"], prepend=0).clip(0)) * (chars > 0))[bounds]
    )
    start, heading, size, has_body = first, None, 0, False
    for line, block_size in zip((first + bounds[:-1]).tolist(), sizes.tolist(), strict=True):
        is_full = has_body and block_size and size + block_size > most_chars + _BETWEEN_BLOCKS
        if (level[line] and size) or is_full:
            yield start, heading
            start, heading, size, has_body = line, None, 0, False
        if level[line]:
            heading = line
        size, has_body = size + block_size, has_body or bool(block_size and not level[line])
    if size:
        yield start, heading


def _anchors(batch: PageBatch, headings: Ints) -> Iterator[str | None]:
    """The id of each heading; else the first inside it; else the last that opens after the text before it."""
    elements, markup = batch.elements, batch.elements.markup
    anchors = markup.having("name")
    named = np.union1d(markup.having("id"), anchors[elements.tag[anchors] == CODES["a"]])
    named = np.concatenate([[-1], named, [len(elements)]])
    place = named.searchsorted(headings)
    inside, before = named[place], named[place - 1]
    is_adjacent = (before >= 0) & (batch.first_leaf[before] == batch.first_leaf[headings])
    is_adjacent &= (elements.page[before] == elements.page[headings]) & (elements.depth[before] > 1)
    chosen = np.where(inside < elements.end[headings], inside, np.where(is_adjacent, before, -1))
    return (name[:_LONGEST_HEADING] or None for name in unescaped(markup.values_of(chosen, "name", "id")))
