# cython: infer_types=True
"""A record is a block with siblings like it, such as a post, a comment, a teaser or a product's card."""

from __future__ import annotations

import cython

from denoise import views
from denoise.model.features.blocks import Blocks, Groups, Totals
from denoise.model.features.measures import Measures, ratio
from denoise.page.words import mix

_ALL_BITS = cython.declare(cython.ulonglong, 0xFFFFFFFFFFFFFFFF)


@cython.final
@cython.cclass
class Records:
    blocks: Blocks
    # The blocks that have the same parent, tag and name.
    twins: Groups
    # For each block: the innermost and the outermost record round it, itself included, or 0; and the most twins that
    # any of those records has.
    inner: views.Ints
    outer: views.Ints
    most_twins: views.Ints

    def __init__(self, blocks: Blocks) -> None:
        count = len(blocks.all)
        keys: views.Hashes = views.zero_hashes(count)
        for block in blocks.all:
            keys[block.index] = mix(mix(block.step) + block.parent & _ALL_BITS)
        self.blocks, self.twins = blocks, Groups(keys)
        self.inner, self.outer, self.most_twins = views.zero_ints(count), views.zero_ints(count), views.zero_ints(count)
        for index in range(1, count):
            block = blocks.all[index]
            twins: cython.longlong = self.twins.sizes[index]
            # Twins are of much the same size, and two large ones are only the page's columns.
            is_record: cython.bint = twins > 1 and block.leaves > 1 + (twins < 4)
            is_record = is_record and twins * block.leaves < 6 * blocks.around(block).leaves
            is_record = is_record and (twins > 2 or 2 * block.leaves < blocks.leaves // 2)
            self.inner[index] = index if is_record else self.inner[block.parent]
            self.outer[index] = self.outer[block.parent] or self.inner[index]
            self.most_twins[index] = max(self.most_twins[block.parent], twins * is_record)

    @cython.ccall
    def sums(self, of_leaves: Totals) -> views.Doubles:
        """For each block, the sum over its leaves and those of its twins."""
        sums: views.Doubles = views.zero_doubles(len(self.blocks.all))
        for block in self.blocks.all:
            sums[block.index] = of_leaves.within(block)
        return self.twins.sums(sums)


def put_records(records: Records, size: Totals, prose: Totals, numeric: Totals, measures: Measures) -> None:
    """All are -1 for a leaf that is in no record."""
    blocks, twins = records.blocks, records.twins
    twins_prose: views.Doubles = records.sums(prose)
    for leaf in range(blocks.leaves):
        block = blocks.of_leaf[leaf].index
        inner, outer = blocks.all[records.inner[block]], blocks.all[records.outer[block]]
        inside: cython.bint = inner.index != 0
        group_prose, own_share = twins_prose[outer.index], ratio(size.between(leaf, leaf + 1), size.within(inner))
        measures.put("most_twins", leaf, records.most_twins[block] if inside else -1)
        measures.put("record_twins", leaf, twins.sizes[inner.index] if inside else -1)
        measures.put("record_own_share", leaf, own_share if inside else -1)
        measures.put("outer_record_twins", leaf, twins.sizes[outer.index] if inside else -1)
        measures.put("outer_record_leaves", leaf, outer.leaves if inside else -1)
        measures.put("outer_record_prose", leaf, group_prose / twins.sizes[outer.index] if inside else -1)
        measures.put("outer_record_images", leaf, outer.images if inside else -1)
        measures.put("outer_record_numeric", leaf, numeric.within(outer) if inside else -1)
