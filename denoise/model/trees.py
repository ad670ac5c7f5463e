"""Boosted trees that read named measures."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from denoise.arrays import Array, Floats, Ints

if TYPE_CHECKING:
    import lightgbm

# Further evidence can overrule a chance only if it is never quite certain.
_LEAST_DOUBT = 0.01


@dataclass(frozen=True)
class Trees:
    """A LightGBM model, and the names of the measures that it reads."""

    measures: list[str]
    text: str

    @cached_property
    def _booster(self) -> "lightgbm.Booster":
        import lightgbm

        return lightgbm.Booster(model_str=self.text)

    def outputs(self, rows: Floats) -> Floats:
        """The sum of the trees for each row: log-odds, a row of them if there are several classes, or a quantity."""
        if not len(rows):
            return np.zeros(0)
        return np.asarray(self._booster.predict(rows, raw_score=True, num_threads=1))

    def chances(self, measures: Mapping[str, Array]) -> Floats:
        return chance(self.outputs(matrix(measures, self.measures)))

    def chances_of_rows(self, rows: Sequence[Mapping[str, float]]) -> Floats:
        return chance(self.outputs(np.array([[row[name] for name in self.measures] for row in rows], np.float32)))

    def contributions(self, measures: Mapping[str, Array]) -> dict[str, Floats]:
        """How far each measure moves each leaf's log-odds."""
        rows = matrix(measures, self.measures)
        shares = np.asarray(self._booster.predict(rows, num_threads=1, pred_contrib=True))
        return dict(zip(self.measures, shares.T, strict=False))


def chance(log_odds: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-log_odds)))


def log_odds_of(chances: Floats) -> Floats:
    bounded = np.clip(chances, _LEAST_DOUBT, 1 - _LEAST_DOUBT)
    return np.asarray(np.log(bounded / (1 - bounded)))


def matrix(measures: Mapping[str, Array], names: list[str], chosen: Ints | slice = slice(None)) -> Floats:
    """One row for each of the chosen leaves or pages."""
    return np.array([measures[name][chosen] for name in names], np.float32).T
