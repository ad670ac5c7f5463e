import numpy as np

from denoise.model.training.descent import Descent
from denoise.model.training.rows import Rows


def test_the_network_learns_what_no_one_measure_tells_and_names_the_measures_that_matter():
    values = np.random.default_rng(0).standard_normal((40_000, 3), np.float32)
    label, ones = values[:, 0] * values[:, 1] > 0, np.ones(len(values))
    network = Descent(["a", "b", "chaff"], Rows(values, label, ones, ones.astype(int), 0 * ones), 0).fit()
    assert np.mean((network.log_odds(values) > 0) == label) > 0.9
    moved = {name: np.abs(shares).mean() for name, shares in network.contributions(values).items()}
    assert moved["chaff"] < min(moved["a"], moved["b"]) / 5
