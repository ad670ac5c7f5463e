"""A record is a block with siblings like it, such as a post, a comment, a teaser or a product's card."""

from dataclasses import dataclass

import numpy as np

from denoise.arrays import Bools, Hashes, Ints, mix
from denoise.model.features.blocks import Blocks, group_sums, ratio
from denoise.model.features.text import Measures


@dataclass(frozen=True)
class Records:
    # For each block: a number that it shares with its twins, and how many they are.
    group: Ints
    twins: Ints
    # For each leaf: whether it is in a record, and the innermost and outermost round it.
    is_inside: Bools
    inner: Ints
    outer: Ints

    @classmethod
    def of(cls, blocks: Blocks, step: Hashes) -> "Records":
        """`step` is a hash of each block's tag and name."""
        _, group, sizes = np.unique(
            mix(mix(step) + blocks.parent.astype(np.uint64)), return_inverse=True, return_counts=True
        )
        twins, held = sizes[group], blocks.end - blocks.first
        # Twins are of much the same size, and two large ones are only the page's columns.
        is_record = (twins > 1) & (held > 1 + (twins < 4)) & (twins * held < 6 * held[blocks.parent]) & ~blocks.is_root
        is_record &= (twins > 2) | (2 * held < held[blocks.roots][blocks.page] // 2)
        outermost = is_record & ~blocks.inherit(is_record, np.logical_or)[blocks.parent]
        inner, outer = (blocks.nearest(chosen)[blocks.of_leaf] for chosen in (is_record, outermost))
        return cls(group, twins * is_record, is_record[inner], inner, outer)


def record_measures(blocks: Blocks, records: Records, own: Measures, prose: Ints, images: Ints) -> Measures:
    """`images` is the number in each block."""
    inner, outer, twins, held = records.inner, records.outer, records.twins, blocks.end - blocks.first
    block_prose, block_size = blocks.sums(prose), blocks.sums(own["size"])
    group_prose, group_size = group_sums(records.group, block_prose), group_sums(records.group, block_size)
    columns = {
        "most_twins": blocks.inherit(twins, np.maximum)[blocks.of_leaf],
        "record_twins": twins[inner],
        "record_own_share": ratio(own["size"], block_size[inner]),
        "outer_record_twins": twins[outer],
        "outer_record_leaves": held[outer],
        "outer_record_prose": ratio(group_prose, twins)[outer],
        "outer_record_group_share": ratio(group_prose[outer], own["page_prose"]),
        "outer_record_size_share": ratio(group_size, block_size[blocks.roots][blocks.page])[outer],
        "outer_record_images": images[outer],
        "outer_record_numeric": blocks.sums(own["is_numeric"])[outer],
        "outer_record_linked_headings": blocks.sums(own["is_heading"] * own["link_share"] > 0.5)[outer],
    }
    return {name: np.where(records.is_inside, values, -1) for name, values in columns.items()}
