"""The tree of blocks above the leaves, and measures of a leaf's surroundings in it."""

from functools import cached_property

import numpy as np

from denoise.arrays import Array, Bools, Floats, Hashes, Ints, mix, owners, running_total
from denoise.page.batch import PageBatch
from denoise.page.forest import Forest

ANCESTORS = 4
# The distance to a leaf that the page does not have.
FAR = 999


def ratio(part: Array, whole: Array) -> Floats:
    """part / whole, and 0 where the whole is 0."""
    return np.asarray(part / np.maximum(whole, 1e-9))


def group_sums(group: Ints, values: Array) -> Array:
    """For each item, the sum over its group."""
    return np.bincount(group, values)[group]


class Blocks(Forest):
    """Only elements that branch are blocks here, so wrappers do not change any measure. Each page has one root.

    Block `b` holds the leaves `first[b]` to `end[b] - 1`, and `of_leaf` is the innermost block round each leaf.
    """

    def __init__(self, parent: Ints, first: Ints, end: Ints, of_leaf: Ints) -> None:
        super().__init__(parent)
        self.first, self.end, self.of_leaf = first, end, of_leaf
        self.roots: Ints = self.is_root.nonzero()[0]
        self.leaf_bounds: Ints = np.append(first[self.roots], len(of_leaf))
        self.leaf_page = owners(self.leaf_bounds)

    @classmethod
    def of(cls, batch: PageBatch) -> "Blocks":
        branches = cls.branching(batch)
        forest, home = batch.elements.keeping(branches)
        return cls(forest.parent, batch.first_leaf[branches], batch.end_leaf[branches], home[batch.leaves.element])

    @staticmethod
    def branching(batch: PageBatch) -> Bools:
        """Which elements are blocks."""
        held = batch.end_leaf - batch.first_leaf
        return np.asarray((held > 1) & (held < held[batch.elements.parent]) | batch.elements.is_root)

    @cached_property
    def page(self) -> Ints:
        return owners(np.append(self.roots, len(self)))

    @cached_property
    def ancestors(self) -> list[Ints]:
        """Each leaf's closest block, the one round that, and so on."""
        chain = [self.of_leaf]
        while len(chain) < ANCESTORS:
            chain.append(self.parent[chain[-1]])
        return chain

    @cached_property
    def level(self) -> Ints:
        return self.inherit((~self.is_root).astype(np.int32), np.add)

    @cached_property
    def children(self) -> Ints:
        """How many leaves and blocks each block holds directly."""
        return np.bincount(np.concatenate([self.of_leaf, self.parent[~self.is_root]]), minlength=len(self))

    def sums(self, of_leaves: Array) -> Ints:
        """The sum over each block's leaves. Whole numbers, so that other pages of the batch cannot affect rounding."""
        total = running_total(of_leaves.astype(np.int64))
        return np.asarray(total[self.end] - total[self.first])

    def close_sums(self, of_leaves: Array) -> Array:
        """The sum over each block's own leaves, plus half of that over its children's own."""
        direct = np.bincount(self.of_leaf, of_leaves, len(self))
        return direct + np.bincount(self.parent, direct * ~self.is_root, len(self)) / 2

    def page_sums(self, of_leaves: Array) -> Array:
        """For each leaf, the sum over its page."""
        return np.bincount(self.leaf_page, of_leaves, len(self.roots))[self.leaf_page]

    def window_sums(self, of_leaves: Array, start: int, stop: int) -> Ints:
        """For each leaf i, the sum over the leaves i + start to i + stop - 1 of its page."""
        total = running_total(of_leaves.astype(np.int64))
        return np.asarray(total[self._shifted(stop)] - total[self._shifted(start)])

    def sums_before(self, of_leaves: Array) -> Ints:
        total = running_total(of_leaves.astype(np.int64))
        return np.asarray(total[:-1] - total[self._page_span[0]])

    def neighbour(self, of_leaves: Array, offset: int) -> Floats:
        """The value of the leaf so many places on; -1 past the ends of the page."""
        place = np.arange(len(of_leaves)) + offset
        first, end = self._page_span
        return np.where((place >= first) & (place < end), of_leaves.take(place, mode="clip"), -1.0)

    def distances_to(self, chosen: Array) -> tuple[Ints, Ints]:
        """How many places back, and how many on, the next other chosen leaf of the page is; FAR if there is none."""
        place = np.arange(len(chosen))
        first, end = self._page_span
        before = np.append(-1, np.maximum.accumulate(np.where(chosen, place, -1)))[:-1]
        after = np.append(np.minimum.accumulate(np.where(chosen, place, len(place))[::-1])[::-1], len(place))[1:]
        return np.where(before >= first, place - before, FAR), np.where(after < end, after - place, FAR)

    def holds(self, leaf: Ints) -> Bools:
        """Whether each block holds the given leaf of its page."""
        return np.asarray((self.first <= leaf[self.page]) & (leaf[self.page] < self.end))

    def shared_with(self, target: Ints) -> Ints:
        """For each leaf, the innermost block that also holds its page's target leaf."""
        return self.nearest(self.holds(target))[self.of_leaf]

    def relation_to(self, target: Ints, name: str) -> dict[str, Array]:
        """How far each leaf is from its page's target block: in leaves, and in levels up to a shared block and down."""
        place, block = np.arange(len(self.of_leaf)), target[self.leaf_page]
        shared = np.minimum(self.level[self.shared_with(self.first[target])], self.level[block])
        return {
            f"{name}_distance": np.minimum(place - self.first[block], 0) + np.maximum(place + 1 - self.end[block], 0),
            f"{name}_levels_up": self.level[block] - shared,
            f"{name}_levels_down": self.level[self.of_leaf] - shared,
        }

    def groups(self, key: Hashes) -> Ints:
        """A number for each leaf, which it shares with the leaves of its page that have the same key."""
        return np.unique(mix(key + self.leaf_page.astype(np.uint64)), return_inverse=True)[1]

    def body_values(self, of_leaves: Floats) -> Array:
        """Each page's value of <body>, where a block's value is the mean of its children's.

        A body that holds a leaf of 1 and a list of leaves 0, 0 and 0.6 has (1 + 0.2) / 2 = 0.6.
        """
        share = 1 / np.maximum(self.children, 1)
        weight = self.inherit(np.where(self.is_root, 1, share), np.multiply) * share[self.roots][self.page]
        return np.bincount(self.leaf_page, of_leaves * weight[self.of_leaf], len(self.roots))

    @cached_property
    def _page_span(self) -> tuple[Ints, Ints]:
        return self.leaf_bounds[self.leaf_page], self.leaf_bounds[self.leaf_page + 1]

    def _shifted(self, offset: int) -> Ints:
        first, end = self._page_span
        return np.minimum(np.maximum(np.arange(offset, len(first) + offset), first), end)
