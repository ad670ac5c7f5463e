"""Fits the network with scikit-learn, held back by dropout on its inputs and by a decay of its weights."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.neural_network import MLPClassifier

from denoise.model.network import LARGEST_WEIGHT, VALUE_STEPS, WEIGHT_STEPS, Network, inputs_of, squashed
from denoise.model.training.rows import Rows

_HIDDEN_UNITS = (64, 16)
_PASSES, _FEWEST_ROUNDS = 8, 20
_ROWS_OF_A_STEP, _ROWS_OF_A_ROUND = 512, 8192
_RATE = 0.002
# Sites are few, and a network that is not held back learns them by heart. Weights decay by this share in each round.
_DECAY, _DROPOUT = 0.02, 0.15
# The network is the mean of those that this last share of the rounds gave.
_AVERAGED = 0.4
_LEAST_SPREAD = 0.02


class Descent:
    def __init__(self, names: list[str], rows: Rows, seed: int) -> None:
        self._names, self._rows, self._seed = names, rows, seed
        values = squashed(rows.values)
        self._centres, self._spreads = values.mean(axis=0), values.std(axis=0) + np.float32(_LEAST_SPREAD)
        self._inputs = inputs_of(rows.values, self._centres, self._spreads) / VALUE_STEPS

    def fit(self, without_fold: int | None = None) -> Network:
        random, rows, chosen = np.random.default_rng(self._seed), self._rows, self._rows.without(without_fold)
        learner = MLPClassifier(
            _HIDDEN_UNITS,
            alpha=0,
            batch_size=_ROWS_OF_A_STEP,
            learning_rate_init=_RATE,
            beta_2=0.99,
            shuffle=False,
            random_state=self._seed,
        )
        rounds = max(_PASSES * len(chosen) // _ROWS_OF_A_ROUND, _FEWEST_ROUNDS)
        order = np.concatenate([random.permutation(chosen) for _ in range(_PASSES)])
        seen: list[list[NDArray[Any]]] = []
        for some in np.resize(order, (rounds, _ROWS_OF_A_ROUND)):
            inputs = self._inputs[some]
            inputs *= random.integers(0, 100, inputs.shape, np.uint8) >= 100 * _DROPOUT
            inputs /= 1 - _DROPOUT
            learner.partial_fit(inputs, rows.label[some], rows.weight[some].astype(np.float32), classes=[False, True])
            for layer in learner.coefs_:
                layer *= 1 - _DECAY
            seen.append([each.copy() for each in (*learner.coefs_, *learner.intercepts_)])
        last = seen[-round(_AVERAGED * rounds) :]
        means = [np.rint(np.mean(each, axis=0) * WEIGHT_STEPS).astype(int) for each in zip(*last, strict=True)]
        weights, biases = means[: len(learner.coefs_)], means[len(learner.coefs_) :]
        return Network(
            self._names,
            self._centres.tolist(),
            self._spreads.tolist(),
            [layer.clip(-LARGEST_WEIGHT, LARGEST_WEIGHT).tolist() for layer in weights],
            [layer.tolist() for layer in biases],
        )
