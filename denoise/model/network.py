"""A small neural network that reads named measures.

It computes with whole numbers that float32 holds exactly. So the order in which a matrix product adds them, which
depends on the machine and on the number of leaves, cannot change a result.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

Floats = NDArray[np.floating[Any]]

# Values count in 32nds and weights in 512ths. With these bounds, and at most 256 measures and 64 units in a layer,
# no sum reaches 2²⁴.
VALUE_STEPS, WEIGHT_STEPS = 32, 512
LARGEST_WEIGHT = 500
_LARGEST_INPUT, _LARGEST_VALUE = 127, 500
# So many leaves stay in the processor's cache.
_LEAVES_AT_ONCE = 512
_SETTING_THREADS = Lock()


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


def squashed(values: Floats) -> Floats:
    """±4 (⁴√(1 + |x|) − 1): small values stay as they are, and large ones shrink. It is far faster than a logarithm."""
    roots = np.abs(values)
    roots += 1
    np.sqrt(np.sqrt(roots, out=roots), out=roots)
    roots -= 1
    roots *= 4
    return np.copysign(roots, values, out=roots)


def inputs_of(rows: Floats, centres: Floats, spreads: Floats) -> Floats:
    """How many spreads each squashed measure lies from its centre, in VALUE_STEPS."""
    inputs = squashed(rows)
    inputs -= centres
    inputs *= VALUE_STEPS / spreads
    return np.rint(inputs.clip(-_LARGEST_INPUT, _LARGEST_INPUT, out=inputs), out=inputs)


@dataclass(frozen=True)
class Network:
    measures: list[str]
    centres: list[float]
    spreads: list[float]
    # For each layer: a row of weights for each of its inputs, and a bias for each of its units, in WEIGHT_STEPS.
    weights: list[list[list[int]]]
    biases: list[list[int]]

    @cached_property
    def _layers(self) -> list[tuple[Floats, Floats]]:
        layers = zip(self.weights, self.biases, strict=True)
        return [
            (np.array(weights, np.float32), VALUE_STEPS * np.array(biases, np.float32)) for weights, biases in layers
        ]

    @cached_property
    def _scale(self) -> tuple[Floats, Floats]:
        return np.array(self.centres, np.float32), np.array(self.spreads, np.float32)

    def _values(self, rows: Floats) -> Iterator[Floats]:
        """The inputs, and then the values of each layer."""
        yield (values := inputs_of(rows, *self._scale))
        for weights, biases in self._layers[:-1]:
            values = values @ weights
            values += biases
            values *= 1 / WEIGHT_STEPS
            yield np.rint(values.clip(0, _LARGEST_VALUE, out=values), out=values)
        weights, biases = self._layers[-1]
        yield (values @ weights + biases) / WEIGHT_STEPS

    def log_odds(self, rows: Floats) -> NDArray[np.float64]:
        """`rows` has one for each leaf, with its `measures`."""
        log_odds = np.zeros(len(rows))
        # Further threads gain nothing on products this small, and then spin while they wait for the next.
        with _SETTING_THREADS, _blas().limit(limits=1):
            for first in range(0, len(rows), _LEAVES_AT_ONCE):
                some = slice(first, first + _LEAVES_AT_ONCE)
                *_, output = self._values(rows[some])
                log_odds[some] = output[:, 0] / VALUE_STEPS
        return log_odds

    def contributions(self, rows: Floats) -> dict[str, Floats]:
        """How far each measure moves each leaf's log-odds: its distance from its centre, times the slope there."""
        inputs, *hidden, output = self._values(rows)
        slopes: Floats = np.ones_like(output)
        for (weights, _), values in zip(self._layers[:0:-1], hidden[::-1], strict=True):
            slopes = slopes @ weights.T / WEIGHT_STEPS * (values > 0)
        slopes = slopes @ self._layers[0][0].T / WEIGHT_STEPS
        return dict(zip(self.measures, (slopes * inputs / VALUE_STEPS).T, strict=True))
