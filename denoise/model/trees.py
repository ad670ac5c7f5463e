"""The learned model: one set of boosted trees judges a page alone, and a second adds what its site says."""

import gzip
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cache, cached_property, lru_cache
from importlib import resources
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import orjson

from denoise.arrays import Array, Floats, Ints
from denoise.errors import UsageError

if TYPE_CHECKING:
    import lightgbm

# Raised whenever a measure changes its meaning, so that an old model is refused instead of misled.
FORMAT = 1
SLOT_BITS = 20


@dataclass(frozen=True)
class Lexicon:
    """Words that speak for or against content: log-odds in sixteenths, by the leading bits of a word's hash."""

    slots: list[int]
    scores: list[int]

    @cached_property
    def _table(self) -> Array:
        table = np.zeros(1 << SLOT_BITS, np.int8)
        table[self.slots] = self.scores
        return table

    def look_up(self, hashes: Array) -> Array:
        return self._table.take(slot_of(hashes))


def slot_of(hashes: Array) -> Array:
    return (hashes >> np.uint64(64 - SLOT_BITS)).view(np.int64)


class EarlyStop(NamedTuple):
    """Most leaves are plain early on. Every so many trees, those with log-odds this far from 0 are spared the rest."""

    trees: int
    log_odds: float


QUICK = EarlyStop(trees=3, log_odds=2.5)


@dataclass(frozen=True)
class Trees:
    """A LightGBM model, and the names of the measures that it reads."""

    measures: list[str]
    text: str

    @cached_property
    def _booster(self) -> "lightgbm.Booster":
        import lightgbm

        return lightgbm.Booster(model_str=self.text)

    def log_odds(self, rows: Floats, stop: EarlyStop = QUICK) -> Floats:
        if not len(rows):
            return np.zeros(0)
        options: dict[str, Any] = {"pred_early_stop_freq": stop.trees, "pred_early_stop_margin": 2 * stop.log_odds}
        return np.asarray(self._booster.predict(rows, raw_score=True, num_threads=1, pred_early_stop=True, **options))

    def predict(self, measures: Mapping[str, Array], stop: EarlyStop = QUICK) -> Floats:
        """Each leaf's chance of being content."""
        return chance(self.log_odds(matrix(measures, self.measures), stop))

    def contributions(self, measures: Mapping[str, Array]) -> dict[str, Floats]:
        """How far each measure moves each leaf's log-odds."""
        rows = matrix(measures, self.measures)
        shares = np.asarray(self._booster.predict(rows, num_threads=1, pred_contrib=True))
        return dict(zip(self.measures, shares.T, strict=False))


def chance(log_odds: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-log_odds)))


def matrix(measures: Mapping[str, Array], names: list[str], leaves: Ints | slice = slice(None)) -> Floats:
    """One row for each of these leaves."""
    return np.array([measures[name][leaves] for name in names], np.float32).T


@dataclass(frozen=True)
class Model:
    text_words: Lexicon
    label_words: Lexicon
    page_trees: Trees
    site_trees: Trees

    def to_bytes(self) -> bytes:
        return gzip.compress(orjson.dumps({"format": FORMAT, **asdict(self)}), mtime=0)


@cache
def shipped_model() -> bytes:
    return resources.files(__package__).joinpath("model.json.gz").read_bytes()


@lru_cache(maxsize=2)
def read_model(data: bytes) -> Model:
    try:
        stored = orjson.loads(gzip.decompress(data))
        if stored["format"] != FORMAT:
            raise UsageError(
                f"model.path has format {stored['format']}, and this release reads {FORMAT}: train it again"
            )
        lexicons = Lexicon(**stored["text_words"]), Lexicon(**stored["label_words"])
        return Model(*lexicons, Trees(**stored["page_trees"]), Trees(**stored["site_trees"]))
    except (OSError, EOFError, ValueError, KeyError, TypeError) as error:
        raise UsageError("model.path is not a model written by scripts/train.py") from error
