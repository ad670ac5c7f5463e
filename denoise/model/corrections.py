"""What a user's labels add to a model: log-odds for places on the labelled sites. No other site is affected."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import xxhash

from denoise.arrays import Bools, Floats, Hashes, mix
from denoise.model.features.page import PageFeatures
from denoise.model.trees import chance, log_odds_of
from denoise.page.batch import PageBatch
from denoise.page.urls import host_of

# The penalty on a place's squared log-odds, against that on one wrong leaf.
_CAUTION = 0.1
_ROUNDS = 40
_LONGEST_STEP = 0.3
_SLIGHT = 0.02


def places_of(batch: PageBatch, features: PageFeatures) -> Hashes:
    """Hashes of where each leaf stands on its host. There is a row for each way to say so."""
    leaves, elements = batch.leaves, batch.elements
    hosts = np.array([xxhash.xxh3_64_intdigest(host_of(capture.url).encode()) for capture in batch.captures], np.uint64)
    named = elements.nearest(elements.name != 0)
    closest = named[leaves.element]
    ways = [
        leaves.path,
        leaves.path + mix(2 * leaves.link_size > leaves.size),
        features.ending,
        features.ending + features.text,
        elements.name[closest],
        elements.name[named[elements.parent[closest]]],
    ]
    host = hosts[features.blocks.leaf_page]
    return np.array([mix(mix(way + np.uint64(number)) + host) for number, way in enumerate(ways)])


@dataclass(frozen=True)
class Corrections:
    # In rising order.
    places: list[int] = field(default_factory=list)
    log_odds: list[float] = field(default_factory=list)

    @classmethod
    def fit(cls, places: Hashes, score: Floats, is_content: Bools, weight: Floats) -> "Corrections":
        """A logistic regression on the leaves' places that starts from their scores, by Newton's method."""
        known, place = np.unique(places, return_inverse=True)
        place, start, offsets = place.reshape(places.shape), log_odds_of(score), np.zeros(len(known))
        for _ in range(_ROUNDS):
            for way in place:
                now = chance(start + offsets[place].sum(axis=0))
                slope = np.bincount(way, weight * (is_content - now), len(known)) - _CAUTION * offsets
                curvature = np.bincount(way, weight * now * (1 - now), len(known)) + _CAUTION
                offsets[way] += (slope / curvature).clip(-_LONGEST_STEP, _LONGEST_STEP)[way]
        matters = np.abs(offsets) > _SLIGHT
        return cls(known[matters].tolist(), offsets[matters].round(3).tolist())

    @cached_property
    def _arrays(self) -> tuple[Hashes, Floats]:
        return np.array(self.places, np.uint64), np.array(self.log_odds)

    def applied(self, score: Floats, batch: PageBatch, features: PageFeatures) -> Floats:
        if not self.places:
            return score
        (known, log_odds), places = self._arrays, places_of(batch, features)
        at = known.searchsorted(places).clip(max=len(known) - 1)
        offset = (log_odds[at] * (known[at] == places)).sum(axis=0)
        return np.where(offset != 0, chance(log_odds_of(score) + offset), score)
