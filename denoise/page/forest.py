"""Trees held as an array of parents, with values passed down them in a few array operations."""

from functools import cached_property

import numpy as np

from denoise.arrays import Array, Bools, Ints


class Forest:
    """Nodes in document order. A root is its own parent."""

    def __init__(self, parent: Ints) -> None:
        self.parent = parent

    def __len__(self) -> int:
        return len(self.parent)

    @cached_property
    def is_root(self) -> Bools:
        is_root: Bools = self.parent == np.arange(len(self))
        return is_root

    @cached_property
    def _jumps(self) -> list[Ints]:
        """Each node's ancestor 1, 2, 4, ... levels up, so a depth of d takes log d steps."""
        jumps = [self.parent]
        while not self.is_root.take(jumps[-1]).all():
            jumps.append(jumps[-1].take(jumps[-1]))
        return [*jumps, jumps[-1]]

    def inherit(self, values: Array, combine: np.ufunc) -> Array:
        """Combine each node's value with those of all its ancestors. A root's value may be used more than once."""
        for jump in self._jumps:
            values = combine(values, values.take(jump, axis=0))
        return values

    def nearest(self, chosen: Bools) -> Ints:
        """For each node, itself or else its closest ancestor that is chosen; its root if there is none."""
        found = np.where(chosen, np.arange(len(self)), self.parent)
        for _ in self._jumps[1:]:
            found = found.take(found, mode="wrap")  # This mode skips the check of bounds.
        return found

    def keeping(self, chosen: Bools) -> tuple["Forest", Ints]:
        """The forest of the chosen nodes, which must include the roots, and each node's nearest node in it."""
        home = (chosen.cumsum() - 1).take(self.nearest(chosen))
        return Forest(home.take(self.parent[chosen])), home
