"""What one part of the model learns from."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from denoise.arrays import Array, Floats, Ints
from denoise.model.features.text import Measures
from denoise.model.trees import matrix


@dataclass(frozen=True)
class Rows:
    """The leaves or the pages of one batch."""

    measures: Measures
    label: Array
    weight: Floats
    fold: Ints
    opening_odds: Floats | None = None


@dataclass(frozen=True)
class Drawn:
    """Rows of all the batches, with a column of `values` for each name."""

    names: list[str]
    values: Floats
    label: Array
    weight: Floats
    opening_odds: Floats
    fold: Ints

    @classmethod
    def of(cls, parts: Iterable[Rows], seed: int) -> "Drawn":
        """A row with a weight below 1 is drawn with that chance, as most leaves are menu items that hardly matter."""
        random, columns = np.random.default_rng(seed), []
        for part in parts:
            names, drawn = list(part.measures), (random.random(len(part.weight)) < part.weight).nonzero()[0]
            odds = np.zeros(len(part.weight)) if part.opening_odds is None else part.opening_odds
            values = np.ascontiguousarray(matrix(part.measures, names, drawn))
            columns.append((values, part.label[drawn], part.weight[drawn].clip(1), odds[drawn], part.fold[drawn]))
        return cls(names, *map(np.concatenate, zip(*columns, strict=True)))

    def without(self, fold: int | None) -> Ints:
        """The rows of the other folds; all of them if there are no others."""
        others = (self.fold != fold).nonzero()[0]
        return others if len(others) else np.arange(len(self.fold))
