"""Pages often hold their headline twice, for two sizes of screen or once more in the article's body."""

from __future__ import annotations

import cython

from denoise.page.nodes import Leaf
from denoise.page.page import Page
from denoise.page.tags import CELL, HEADING

# In kept leaves.
_NEAR = 4


def without_second_headline(page: Page, kept: list[bool]) -> list[bool]:
    """The headline is the first kept <h1>, or else the first heading. A copy is another <h1>, or a block near it."""
    leaves: list[Leaf] = [leaf for leaf in page.leaves if kept[leaf.index]]
    headline: cython.int = _headline_among(leaves)
    if headline < 0:
        return kept
    kept = kept.copy()
    for place in range(len(leaves)):
        leaf: Leaf = leaves[place]
        if place != headline and leaf.text == leaves[headline].text:
            is_whole_block = leaf.block.end_leaf - leaf.block.first_leaf == 1
            is_near = abs(place - headline) <= _NEAR and leaf.block.tag not in CELL
            kept[leaf.index] = not (is_whole_block and (leaf.block.tag == "h1" or is_near))
    return kept


@cython.cfunc
def _headline_among(leaves: list[Leaf]) -> cython.int:
    first_heading: cython.int = -1
    for place in range(len(leaves)):
        if leaves[place].block.tag == "h1":
            return place
        if first_heading < 0 and leaves[place].block.tag in HEADING:
            first_heading = place
    return first_heading
