# cython: infer_types=True, initializedcheck=False
"""Boosted trees that read named measures. LightGBM fits them, and is not needed to use them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import cython
import numpy as np
from numpy.typing import NDArray

from denoise import views
from denoise.model.odds import chance_of

# Flags of LightGBM's `decision_type`. A split that saw no missing value in training reads one as 0.
_MISSING_GOES_LEFT, _SAW_MISSING = 2, 8


@cython.final
@cython.cclass
class Forest:
    """The trees of one class. The nodes that split come first, and then those that end a path."""

    _width: cython.int
    _splits: cython.int
    _roots: views.Ints
    # For each split: the measure that it reads, where a missing one goes, and its two children side by side.
    _measures: views.Ints
    _thresholds: views.Doubles
    _missing_goes_right: views.Bytes
    _children: views.Ints
    # For each node: what it adds to the sum, which is 0 for a split; and the mean of that below it, in training.
    _outputs: views.Doubles
    _means: views.Doubles

    def __init__(self, trees: Sequence[Mapping[str, str]], width: int) -> None:
        """Each tree is its lines of LightGBM's text, where a negative child is a leaf. A row has `width` measures."""

        def column(key: str, kind: type, count: int) -> Any:
            return np.array(" ".join([tree[key] for tree in trees]).split(), kind).reshape(count)

        leaves = column("num_leaves", np.int32, len(trees))
        tree = np.arange(len(trees)).repeat(leaves - 1)[:, None]
        self._width, self._splits = width, (splits := len(tree))
        first_split, first_leaf = (leaves - 1).cumsum() - (leaves - 1), splits + leaves.cumsum() - leaves
        self._roots = np.where(leaves > 1, first_split, first_leaf).astype(np.int32).data
        children = np.column_stack([column("left_child", np.int32, splits), column("right_child", np.int32, splits)])
        children = np.where(children >= 0, first_split[tree] + children, first_leaf[tree] + ~children)
        self._children = children.astype(np.int32).ravel().data
        measures, thresholds = column("split_feature", np.int32, splits), column("threshold", np.float64, splits)
        self._measures, self._thresholds = measures.data, thresholds.data
        decisions = column("decision_type", np.uint8, splits)
        goes_right = np.where(decisions & _SAW_MISSING, decisions & _MISSING_GOES_LEFT == 0, thresholds < 0)
        self._missing_goes_right = goes_right.astype(np.uint8).data
        outputs = column("leaf_value", np.float64, leaves.sum())
        self._outputs = views.doubles(np.append(np.zeros(splits), outputs))
        self._means = views.doubles(np.append(column("internal_value", np.float64, splits), outputs))
        # The walk checks no bounds, and must end.
        leads_on = (np.arange(splits)[:, None] < children) & (children < len(self._outputs))
        if not (leads_on.all() and np.isin(measures, range(width)).all()):
            raise ValueError("a tree is damaged")

    @cython.ccall
    @cython.boundscheck(False)
    @cython.wraparound(False)
    def sums(self, rows: views.Floats) -> views.Doubles:
        """The sum of the trees for each row of measures."""
        width = self._width
        sums: views.Doubles = views.zero_doubles(len(rows) // width)
        walking: views.Ints = views.zero_ints(len(self._roots))
        node: cython.int
        for row in range(len(sums)):
            total = 0.0
            count: cython.int = 0
            for tree in range(len(self._roots)):
                node = walking[count] = self._roots[tree]
                total += self._outputs[node]
                count += node < self._splits
            # All trees take a step in turn, and no `if` depends on a value: the processor could not guess it.
            while count:
                still: cython.int = 0
                for tree in range(count):
                    node = walking[tree]
                    node = walking[still] = _child(self, node, rows[row * width + self._measures[node]])
                    total += self._outputs[node]
                    still += node < self._splits
                count = still
            sums[row] = total
        return sums

    def moves(self, row: views.Floats) -> views.Doubles:
        """How far the splits on each measure move a row's sum from the mean."""
        moves: views.Doubles = views.zero_doubles(len(row))
        for tree in range(len(self._roots)):
            node = self._roots[tree]
            while node < self._splits:
                child = _child(self, node, row[self._measures[node]])
                moves[self._measures[node]] += self._means[child] - self._means[node]
                node = child
        return moves


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
@cython.nonecheck(False)
@cython.boundscheck(False)
@cython.wraparound(False)
def _child(forest: Forest, split: cython.int, value: cython.double) -> cython.int:
    """As a method, it would be followed by a check for an exception that takes as long as the step."""
    is_missing: cython.int = value != value
    goes_right: cython.int = (value > forest._thresholds[split]) + is_missing * forest._missing_goes_right[split]
    return forest._children[2 * split + goes_right]


@dataclass(frozen=True)
class Trees:
    """A LightGBM model as text, and the names of the measures that it reads."""

    measures: list[str]
    text: str

    @cached_property
    def forests(self) -> list[Forest]:
        """One for each class; two classes have a single one."""
        parts = self.text.partition("end of trees")[0].split("\nTree=")
        header, *trees = [dict([line.partition("=")[::2] for line in part.splitlines()]) for part in parts]
        classes = int(header["num_tree_per_iteration"])
        return [Forest(trees[first::classes], len(self.measures)) for first in range(classes)]

    def log_odds(self, measures: Mapping[str, float]) -> list[float]:
        """For each class."""
        names: list[str] = self.measures
        row: views.Floats = views.zero_floats(len(names))
        for place in range(len(names)):
            row[place] = measures[names[place]]
        return [forest.sums(row)[0] for forest in self.forests]

    def chance(self, measures: Mapping[str, float]) -> float:
        return chance_of(self.log_odds(measures)[0])

    def chances_of_rows(self, rows: Sequence[Mapping[str, float]]) -> NDArray[np.float64]:
        return np.array([self.chance(row) for row in rows])

    def contributions(self, row: NDArray[np.float32]) -> NDArray[np.float64]:
        """How far each measure moves a row's log-odds."""
        return np.asarray(self.forests[0].moves(views.floats(row)))
