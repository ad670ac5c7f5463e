"""Pages often hold their headline twice, for two sizes of screen or once more in the article's body."""

import numpy as np

from denoise.arrays import Bools, best_in_each, owners
from denoise.page.batch import PageBatch
from denoise.page.leaves import LINK_END, LINK_START
from denoise.page.tags import CELL, CODES, HEADING

# In kept leaves.
_NEAR = 4
_LINK_MARKS = (LINK_START + LINK_END).encode()


def without_second_headline(batch: PageBatch, kept: Bools) -> Bools:
    """The headline is the first kept <h1>, or else the first heading. A copy is another <h1>, or a block near it."""
    leaves, leaf = batch.leaves, kept.nonzero()[0]
    page, block = owners(leaves.page_bounds)[leaf], leaves.block[leaf]
    is_heading, is_h1 = HEADING[batch.elements.tag[block]], batch.elements.tag[block] == CODES["h1"]
    headline = best_in_each(page, np.add(is_heading, is_h1, dtype=np.int8), len(batch.captures))[page]
    distance = np.abs(np.arange(len(leaf)) - headline)
    is_whole_block = batch.end_leaf[block] - batch.first_leaf[block] == 1
    is_like = is_heading[headline] & (leaves.size[leaf] == leaves.size[leaf[headline]]) & is_whole_block
    copies = is_like & (distance > 0) & (is_h1 | (distance <= _NEAR) & ~CELL[batch.elements.tag[block]])

    def text_of(at: int) -> bytes:
        return leaves.marked_text[leaves.text_bounds[at] : leaves.text_bounds[at + 1]].translate(None, _LINK_MARKS)

    kept = kept.copy()
    for copy, original in zip(leaf[copies].tolist(), leaf[headline[copies]].tolist(), strict=True):
        kept[copy] = text_of(copy) != text_of(original)
    return kept
