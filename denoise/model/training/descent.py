"""Fits the network by gradient descent (AdamW), with dropout on its inputs."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from denoise.model.network import LARGEST_WEIGHT, VALUE_STEPS, WEIGHT_STEPS, Network, inputs_of, squashed
from denoise.model.training.rows import Rows

Floats = NDArray[Any]

HIDDEN_UNITS = (64, 16)
PASSES = 10
_ROWS_OF_A_STEP = 512
_FEWEST_STEPS, _WARMING_STEPS = 200, 50
_RATE = 0.003
# Sites are few, and a network that is not held back learns them by heart.
DECAY, DROPOUT = 0.6, 0.15
_MEMORY_OF_SLOPES, _MEMORY_OF_SQUARES = 0.9, 0.99
_LEAST_SPREAD = 0.02


class Descent:
    def __init__(self, names: list[str], rows: Rows, seed: int) -> None:
        self._names, self._rows, self._seed = names, rows, seed
        values = squashed(rows.values)
        self._centres, self._spreads = values.mean(axis=0), values.std(axis=0) + np.float32(_LEAST_SPREAD)
        self._inputs = inputs_of(rows.values, self._centres, self._spreads) / VALUE_STEPS

    def fit(self, without_fold: int | None = None) -> Network:
        random, rows, chosen = np.random.default_rng(self._seed), self._rows, self._rows.without(without_fold)
        shapes = list(pairwise((len(self._names), *HIDDEN_UNITS, 1)))
        weights = [random.standard_normal(shape, np.float32) * shape[0] ** -0.5 for shape in shapes]
        biases = [np.zeros(units, np.float32) for _, units in shapes]
        moments = [np.zeros((2, *parameter.shape), np.float32) for parameter in (*weights, *biases)]
        steps = max(PASSES * len(chosen) // _ROWS_OF_A_STEP, _FEWEST_STEPS)
        order = random.permuted(np.resize(chosen, (steps * _ROWS_OF_A_STEP // len(chosen) + 1, len(chosen))), axis=1)
        for step, some in enumerate(order.ravel()[: steps * _ROWS_OF_A_STEP].reshape(steps, -1)):
            is_shown = random.random((len(some), len(self._names)), np.float32) > DROPOUT
            inputs = self._inputs[some] * is_shown / (1 - DROPOUT)
            slopes = _slopes(weights, biases, inputs, rows.label[some], rows.weight[some] / rows.weight[some].sum())
            rate = _RATE * min((step + 1) / _WARMING_STEPS, 1) * (1 - step / steps)
            for parameter, slope, (mean, square) in zip((*weights, *biases), slopes, moments, strict=True):
                mean += (1 - _MEMORY_OF_SLOPES) * (slope - mean)
                square += (1 - _MEMORY_OF_SQUARES) * (slope**2 - square)
                parameter -= rate * (mean / (np.sqrt(square) + 1e-7) + DECAY * parameter * (parameter.ndim > 1))
        return Network(
            self._names,
            self._centres.tolist(),
            self._spreads.tolist(),
            [
                np.rint(layer * WEIGHT_STEPS).clip(-LARGEST_WEIGHT, LARGEST_WEIGHT).astype(int).tolist()
                for layer in weights
            ],
            [np.rint(layer * WEIGHT_STEPS).astype(int).tolist() for layer in biases],
        )


def _slopes(weights: list[Floats], biases: list[Floats], inputs: Floats, label: Floats, weight: Floats) -> list[Floats]:
    """Of the weighted log loss, by backpropagation: for each layer's weights, and then for each layer's biases."""
    values = [inputs]
    for layer, bias in zip(weights[:-1], biases, strict=False):
        values.append(np.maximum(values[-1] @ layer + bias, 0))
    errors: list[Floats] = [
        ((expit((values[-1] @ weights[-1] + biases[-1])[:, 0]) - label) * weight).astype(np.float32)[:, None]
    ]
    for layer, value in zip(weights[:0:-1], values[:0:-1], strict=True):
        errors.insert(0, errors[0] @ layer.T * (value > 0))
    return [*(value.T @ error for value, error in zip(values, errors, strict=True)), *(e.sum(axis=0) for e in errors)]
