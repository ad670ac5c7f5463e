"""What one part of the model learns from."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Rows:
    """Leaves or pages. Each array has an item for each, and `values` a row with a column for each measure."""

    values: NDArray[np.float32]
    label: NDArray[Any]
    weight: NDArray[np.float64]
    fold: NDArray[np.int64]
    opening_odds: NDArray[np.float64]

    @classmethod
    def drawn(cls, parts: Iterable["Rows"], seed: int) -> "Rows":
        """A row with a weight below 1 is drawn with that chance, as most leaves are menu items that hardly matter."""
        random, columns = np.random.default_rng(seed), []
        for part in parts:
            at = (random.random(len(part.weight)) < part.weight).nonzero()[0]
            columns.append(
                (part.values[at], part.label[at], part.weight[at].clip(1), part.fold[at], part.opening_odds[at])
            )
        return cls(*map(np.concatenate, zip(*columns, strict=True)))

    def without(self, fold: int | None) -> NDArray[np.intp]:
        """The rows of the other folds; all of them if there are no others."""
        others = (self.fold != fold).nonzero()[0]
        return others if len(others) else np.arange(len(self.fold))
