"""Fits boosted trees."""

from typing import Any

import lightgbm

from denoise.model.training.rows import Drawn
from denoise.model.trees import Trees

_COMMON = {"max_bin": 63, "deterministic": True, "force_col_wise": True, "verbosity": -1}


class Boosting:
    def __init__(self, rows: Drawn, settings: dict[str, Any], seed: int) -> None:
        self._rows, self._settings = rows, _COMMON | settings | {"seed": seed}
        start = rows.opening_odds if rows.opening_odds.any() else None
        self._data = lightgbm.Dataset(
            rows.values, rows.label, weight=rows.weight, init_score=start, params=self._settings
        )

    def fit(self, without_fold: int | None = None) -> Trees:
        data = self._data.subset(self._rows.without(without_fold).tolist())
        return Trees(self._rows.names, lightgbm.train(self._settings, data).model_to_string())
