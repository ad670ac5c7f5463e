# cython: infer_types=True
"""The tree of blocks above the leaves, and sums over a leaf's surroundings in it."""

from __future__ import annotations

import cython

from denoise import views
from denoise.model.features.measures import Measures, ratio
from denoise.page.nodes import Node
from denoise.page.page import Page
from denoise.page.words import mix
from denoise.site.numbering import Numbering
from denoise.site.outline import step_of

# The distance to a leaf that the page does not have.
FAR = 999
_ALL_BITS = cython.declare(cython.ulonglong, 0xFFFFFFFFFFFFFFFF)


@cython.final
@cython.no_gc
@cython.cclass
class Block:
    """An element that branches. Those that only wrap another are no blocks here, so they change no measure."""

    index: cython.int
    # The root is block 0, and its own parent.
    parent: cython.int
    level: cython.int
    # It holds the leaves from `first` to `end - 1`.
    first: cython.int
    end: cython.int
    leaves: cython.int
    # How many leaves and blocks it holds directly.
    children: cython.int
    # Stands for its tag and name.
    step: cython.ulonglong
    # Stands for its step and those of the blocks round it.
    route: cython.ulonglong
    is_article: cython.bint
    # How many it holds at any depth, hidden ones too.
    images: cython.int
    controls: cython.int

    @cython.ccall
    def holds(self, leaf: cython.int) -> cython.bint:
        return self.first <= leaf < self.end


@cython.final
@cython.cclass
class Blocks:
    leaves: cython.int
    # In document order, so each comes after its parent.
    all: list[Block]
    # The innermost block round each leaf.
    of_leaf: list[Block]

    def __init__(self, page: Page) -> None:
        self.leaves, self.all = len(page.leaves), []
        home: views.Ints = views.zero_ints(len(page.nodes))
        for node in page.nodes:
            parent, held = page.nodes[node.parent], node.end_leaf - node.first_leaf
            home[node.index] = home[node.parent]
            if node is parent or 1 < held < parent.end_leaf - parent.first_leaf:
                home[node.index] = self._add(node, home[node.parent])
            block = self.all[home[node.index]]
            block.images += node.tag == "img"
            block.controls += node.tag in ("input", "textarea", "select", "button")
        self.of_leaf = [self.all[home[leaf.node.index]] for leaf in page.leaves]
        for block in self.of_leaf:
            block.children += 1
        for index in range(len(self.all) - 1, 0, -1):
            block = self.all[index]
            outer = self.all[block.parent]
            outer.children += 1
            outer.images += block.images
            outer.controls += block.controls

    @cython.cfunc
    def _add(self, node: Node, parent: cython.int) -> cython.int:
        block: Block = Block.__new__(Block)
        block.index, block.parent = len(self.all), parent
        block.level = self.all[parent].level + 1 if block.index else 0
        block.first, block.end, block.leaves = node.first_leaf, node.end_leaf, node.end_leaf - node.first_leaf
        block.step, block.is_article = step_of(node), node.tag == "article"
        block.route = mix(block.step + (self.all[parent].route if block.index else 0) & _ALL_BITS)
        block.children = block.images = block.controls = 0
        self.all.append(block)
        return block.index

    @cython.ccall
    def around(self, block: Block) -> Block:
        return self.all[block.parent]

    @cython.ccall
    def close_sums(self, of_leaves: views.Doubles) -> views.Doubles:
        """For each block, the sum over its own leaves, plus half of that over its children's own."""
        sums: views.Doubles = views.zero_doubles(len(self.all))
        for leaf in range(self.leaves):
            block = self.of_leaf[leaf]
            sums[block.index] += of_leaves[leaf]
            if block.index:
                sums[block.parent] += of_leaves[leaf] / 2
        return sums

    @cython.ccall
    def best(self, of_blocks: views.Doubles) -> Block:
        """The first block with the highest value."""
        best = self.all[0]
        for block in self.all:
            if of_blocks[block.index] > of_blocks[best.index]:
                best = block
        return best

    @cython.ccall
    def shared_with(self, leaf: cython.int) -> list[Block]:
        """For each block, the innermost one round it, itself included, that holds this leaf."""
        shared: list[Block] = []
        for block in self.all:
            shared.append(block if block.holds(leaf) or not block.index else shared[block.parent])
        return shared

    @cython.ccall
    def put_relation(self, target: Block, name: str, measures: Measures) -> cython.void:
        """How far each leaf is from a block: in leaves, and in levels up to a shared block."""
        distance, levels_up = f"{name}_distance", f"{name}_levels_up"
        shared: list[Block] = self.shared_with(target.first)
        for leaf in range(self.leaves):
            block = self.of_leaf[leaf]
            level = min(shared[block.index].level, target.level)
            measures.put(distance, leaf, min(leaf - target.first, 0) + max(leaf + 1 - target.end, 0))
            measures.put(levels_up, leaf, target.level - level)

    @cython.ccall
    def body_value(self, of_leaves: views.Doubles) -> cython.double:
        """The value of <body>, where a block's value is the mean of its children's.

        A body that holds a leaf of 1 and a list of leaves 0, 0 and 0.6 has (1 + 0.2) / 2 = 0.6.
        """
        sums: views.Doubles = views.zero_doubles(len(self.all))
        for leaf in range(self.leaves):
            sums[self.of_leaf[leaf].index] += of_leaves[leaf]
        for index in range(len(self.all) - 1, 0, -1):
            block = self.all[index]
            sums[block.parent] += sums[index] / max(block.children, 1)
        return sums[0] / max(self.all[0].children, 1)


@cython.final
@cython.cclass
class Totals:
    """The sum of a value over any run of leaves. Add the leaves' values in their order, and then ask."""

    whole: float
    _leaves: cython.int
    _before: views.Doubles

    def __init__(self, leaves: cython.int) -> None:
        self.whole, self._leaves, self._before = 0.0, 0, views.zero_doubles(leaves + 1)

    @cython.ccall
    def add(self, value: cython.double) -> None:
        self.whole += value
        self._leaves += 1
        self._before[self._leaves] = self.whole

    @cython.ccall
    def before(self, leaf: cython.int) -> cython.double:
        return self._before[leaf]

    @cython.ccall
    def within(self, block: Block) -> cython.double:
        return self._before[block.end] - self._before[block.first]

    @cython.ccall
    def share_of(self, other: Totals, block: Block) -> cython.double:
        """This sum over another one, within a block."""
        return ratio(self.within(block), other.within(block))

    @cython.ccall
    def between(self, first: cython.int, end: cython.int) -> cython.double:
        """Over those of the leaves from `first` to `end - 1` that the page has."""
        return self._before[min(end, self._leaves)] - self._before[max(first, 0)]


@cython.final
@cython.cclass
class Groups:
    """Items, such as leaves, that belong together because they have the same key."""

    # For each item: the first item of its group, and how many the group has.
    first: views.Ints
    sizes: views.Ints

    def __init__(self, keys: views.Hashes) -> None:
        count = len(keys)
        self.first, self.sizes = views.zero_ints(count), views.zero_ints(count)
        numbering = Numbering(count)
        first_of_number: views.Ints = views.zero_ints(count)
        for item in range(count):
            known = numbering.count
            number = numbering.number(keys[item])
            if number == known:
                first_of_number[number] = item
            self.first[item] = first_of_number[number]
            self.sizes[self.first[item]] += 1
        for item in range(count):
            self.sizes[item] = self.sizes[self.first[item]]

    @cython.ccall
    def sums(self, values: views.Doubles) -> views.Doubles:
        """For each item, the sum over its group."""
        sums: views.Doubles = views.zero_doubles(len(values))
        for item in range(len(values)):
            sums[self.first[item]] += values[item]
        for item in range(len(values)):
            sums[item] = sums[self.first[item]]
        return sums


@cython.final
@cython.cclass
class Distances:
    """For each leaf, how many places back and how many on the next other chosen leaf is; FAR if there is none."""

    back: views.Ints
    on: views.Ints

    def __init__(self, chosen: list[bool]) -> None:
        count, far = len(chosen), cython.cast(cython.int, FAR)
        self.back, self.on = views.zero_ints(count), views.zero_ints(count)
        last: cython.Py_ssize_t = -1
        for leaf in range(count):
            self.back[leaf] = leaf - last if last >= 0 else far
            if chosen[leaf]:
                last = leaf
        last = -1
        for leaf in range(count - 1, -1, -1):
            self.on[leaf] = last - leaf if last >= 0 else far
            if chosen[leaf]:
                last = leaf
