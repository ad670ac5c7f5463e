"""Fits boosted trees."""

from typing import Any

from denoise.errors import DenoiseError
from denoise.model.training.rows import Rows
from denoise.model.trees import Trees

try:
    import lightgbm
except OSError as error:
    raise DenoiseError(
        f"training from scratch needs LightGBM, which cannot be loaded: {error}. "
        "Install the OpenMP library: libgomp1 on Debian, libgomp on Red Hat, libomp on macOS."
    ) from error

_COMMON = {"max_bin": 63, "deterministic": True, "force_col_wise": True, "verbosity": -1}


class Boosting:
    def __init__(self, names: list[str], rows: Rows, settings: dict[str, Any], seed: int) -> None:
        self._names, self._rows, self._settings = names, rows, _COMMON | settings | {"seed": seed}
        start = rows.opening_odds if rows.opening_odds.any() else None
        self._data = lightgbm.Dataset(
            rows.values, rows.label, weight=rows.weight, init_score=start, params=self._settings
        )

    def fit(self, without_fold: int | None = None) -> Trees:
        data = self._data.subset(self._rows.without(without_fold).tolist())
        return Trees(self._names, lightgbm.train(self._settings, data).model_to_string())
