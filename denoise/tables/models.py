"""The three small models of scripts/train_tables.py."""

import gzip
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cache, cached_property
from importlib import resources
from typing import TYPE_CHECKING

import numpy as np
import orjson

from denoise.arrays import Array, Floats

if TYPE_CHECKING:
    import lightgbm

FILE_NAME = "models.json.gz"


@dataclass(frozen=True)
class Classifier:
    """A LightGBM model, which knows its measures by name."""

    text: str

    @cached_property
    def _booster(self) -> "lightgbm.Booster":
        import lightgbm

        return lightgbm.Booster(model_str=self.text)

    @cached_property
    def _names(self) -> list[str]:
        return self._booster.feature_name()

    def of_columns(self, measures: Mapping[str, Array]) -> Floats:
        return self._chances(np.array([measures[name] for name in self._names], np.float32).T)

    def of_rows(self, rows: Sequence[Mapping[str, float]]) -> Floats:
        return self._chances(np.array([[row[name] for name in self._names] for row in rows], np.float32))

    def _chances(self, matrix: Floats) -> Floats:
        return np.asarray(self._booster.predict(matrix, num_threads=1)) if len(matrix) else np.zeros(0)


@dataclass(frozen=True)
class TableModels:
    # Whether a candidate is a data table: by its markup alone, and then with its cells.
    screen: Classifier
    data: Classifier
    sensor: Classifier

    def to_bytes(self) -> bytes:
        return gzip.compress(orjson.dumps(asdict(self)), mtime=0)


@cache
def shipped_models() -> TableModels:
    stored = orjson.loads(gzip.decompress(resources.files(__package__).joinpath(FILE_NAME).read_bytes()))
    return TableModels(**{name: Classifier(**model) for name, model in stored.items()})
