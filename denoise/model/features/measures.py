# cython: infer_types=True
"""The named numbers that the model reads of each leaf of a page.

To add a measure, `put` it in a loop over the leaves and train again: a model reads the names that it was trained on.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import cython
import numpy as np
from numpy.typing import NDArray

from denoise import views

MOST_MEASURES = 256
# Adding this and taking it away again leaves a whole number.
_ROUNDER = cython.declare(cython.double, 1.5 * 2.0**52)


@cython.ccall
def ratio(part: cython.double, whole: cython.double) -> cython.double:
    """part / whole, and 0 where both are 0."""
    return part / max(whole, 1e-9)


@cython.ccall
def rounded(value: cython.double) -> cython.double:
    """As `round`, which is not compiled to plain arithmetic."""
    return value + _ROUNDER - _ROUNDER


@cython.final
@cython.cclass
class Measures:
    """`measures[name]` is an array with an item for each leaf."""

    leaves: cython.int
    names: list[str]
    # Those that are the same for all the leaves.
    of_page: dict[str, float]
    # A row for each name, and the same memory as one row.
    _matrix: NDArray[np.float32]
    _values: views.Floats
    _rows: dict[str, int]
    # The row after the last one that was written, and the last one that had to be looked up.
    _next: cython.int
    _first: cython.int

    def __init__(self, leaves: cython.int) -> None:
        self.leaves, self.names, self.of_page, self._rows = leaves, [], {}, {}
        # Memory that is never written costs nothing.
        self._matrix = np.empty((MOST_MEASURES, leaves), np.float32)
        self._values = views.floats(self._matrix)
        self._next = self._first = 0

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self._matrix[self._rows[name]]  # type: ignore[no-any-return]

    def matrix(self, names: Sequence[str]) -> NDArray[np.float32]:
        """A copy, with a row for each of these names."""
        return self._matrix.take([self._rows[name] for name in names], axis=0)

    def forget(self, first: int) -> None:
        """Take away the measures from this number on."""
        for name in self.names[first:]:
            del self._rows[name]
            self.of_page.pop(name, None)
        del self.names[first:]
        self._next = self._first = 0

    @cython.wraparound(False)
    def rows(self, names: Sequence[str], leaves: Sequence[int]) -> views.Floats:
        """A copy, with these measures of one leaf after another."""
        starts: views.Ints = views.zero_ints(len(names))
        for measure in range(len(starts)):
            starts[measure] = self._rows[names[measure]] * self.leaves
        rows: views.Floats = views.zero_floats(len(leaves) * len(starts))
        at = 0
        leaf: cython.Py_ssize_t
        for leaf in leaves:
            for measure in range(len(starts)):
                rows[at] = self._values[starts[measure] + leaf]
                at += 1
        return rows

    @cython.ccall
    def column(self, name: str) -> views.Doubles:
        """A copy, for loops."""
        column: views.Doubles = views.zero_doubles(self.leaves)
        start: cython.Py_ssize_t = self._rows[name] * self.leaves
        for leaf in range(self.leaves):
            column[leaf] = self._values[start + leaf]
        return column

    @cython.ccall
    def get(self, name: str, leaf: cython.int) -> cython.double:
        row: cython.Py_ssize_t = self._rows[name]
        return self._values[row * self.leaves + leaf]

    @cython.ccall
    def weighted_sum(self, name: str, weights: views.Doubles, leaves: list[int]) -> cython.double:
        start: cython.Py_ssize_t = self._rows[name] * self.leaves
        total = 0.0
        leaf: cython.Py_ssize_t
        for leaf in leaves:
            total += weights[leaf] * self._values[start + leaf]
        return total

    @cython.ccall
    @cython.wraparound(False)
    def put(self, name: str, leaf: cython.int, value: cython.double) -> None:
        """A measure needs a value for every leaf."""
        # A loop puts the same names in the same order for each leaf, so they seldom have to be looked up.
        row = self._next
        if row == len(self.names) or self.names[row] is not name:
            if not self.names or self.names[self._first] is not name:
                self._look_up(name)
            row = self._first
        self._values[row * self.leaves + leaf] = value
        self._next = row + 1

    @cython.ccall
    def put_each(self, name: str, values: views.Doubles, places: views.Ints) -> cython.void:
        """Each leaf gets the value at its place."""
        self._look_up(name)
        start: cython.Py_ssize_t = self._first * self.leaves
        for leaf in range(self.leaves):
            self._values[start + leaf] = values[places[leaf]]

    @cython.ccall
    def put_for_page(self, name: str, value: cython.double) -> cython.void:
        self.of_page[name] = value
        self._look_up(name)
        values: views.Floats = self._values[self._first * self.leaves : (self._first + 1) * self.leaves]
        for leaf in range(len(values)):
            values[leaf] = value

    @cython.cfunc
    def _look_up(self, name: str) -> cython.void:
        self._first = self._rows.setdefault(name, len(self.names))
        if self._first == len(self.names):
            self.names.append(name)
        # An equal string may be another object.
        self.names[self._first] = name
