# cython: infer_types=True
"""What a user's labels add to a model: log-odds for places on the labelled sites. No other site is affected."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import cython
import numpy as np
import xxhash

from denoise import views
from denoise.model.features.page import PageFeatures
from denoise.model.odds import chance_of, log_odds_of
from denoise.page.page import Page
from denoise.page.urls import host_of
from denoise.page.words import mix
from denoise.site.outline import ending_of

# The penalty on a place's squared log-odds, against that on one wrong leaf.
_CAUTION = 0.1
_ROUNDS = 40
_LONGEST_STEP = 0.3
_SLIGHT = 0.02
_ALL_BITS = cython.declare(cython.ulonglong, 0xFFFFFFFFFFFFFFFF)


def places_of(page: Page, features: PageFeatures) -> list[list[int]]:
    """For each leaf, hashes of where it stands on its host: one for each way to say so."""
    host: cython.ulonglong = xxhash.xxh3_64_intdigest(host_of(page.capture.url).encode())
    # The closest node that has a name.
    named: views.Ints = views.zero_ints(len(page.nodes))
    for node in page.nodes:
        named[node.index] = node.index if node.name else named[node.parent]
    places = []
    way: cython.ulonglong
    number: cython.int
    for leaf in page.leaves:
        closest, ending = page.nodes[named[leaf.node.index]], ending_of(page, leaf)
        ways = [
            leaf.path,
            leaf.path + mix(2 * leaf.link_size > leaf.size) & _ALL_BITS,
            ending,
            ending + features.texts.hashes[leaf.index] & _ALL_BITS,
            closest.name,
            page.nodes[named[closest.parent]].name,
        ]
        for number, way in enumerate(ways):
            ways[number] = mix(mix(way + number & _ALL_BITS) + host & _ALL_BITS)
        places.append(ways)
    return places


@dataclass(frozen=True)
class Corrections:
    # In rising order.
    places: list[int] = field(default_factory=list)
    log_odds: list[float] = field(default_factory=list)

    @classmethod
    def fit(
        cls, places: Sequence[list[int]], scores: Sequence[float], is_content: Sequence[bool], weights: Sequence[float]
    ) -> Corrections:
        """A logistic regression on the leaves' places that starts from their scores, by Newton's method."""
        known, place = np.unique(np.array(places, np.uint64).T, return_inverse=True)
        place, offsets = place.reshape(-1, len(places)), np.zeros(len(known))
        start, label, weight = np.array(list(map(log_odds_of, scores))), np.array(is_content), np.array(weights)
        for _ in range(_ROUNDS):
            for way in place:
                now = 1 / (1 + np.exp(-start - offsets[place].sum(axis=0)))
                slope = np.bincount(way, weight * (label - now), len(known)) - _CAUTION * offsets
                curvature = np.bincount(way, weight * now * (1 - now), len(known)) + _CAUTION
                offsets[way] += (slope / curvature).clip(-_LONGEST_STEP, _LONGEST_STEP)[way]
        matters = np.abs(offsets) > _SLIGHT
        return cls(known[matters].tolist(), offsets[matters].round(3).tolist())

    @cached_property
    def _by_place(self) -> dict[int, float]:
        return dict(zip(self.places, self.log_odds, strict=True))

    def apply(self, score: views.Doubles, page: Page, features: PageFeatures) -> None:
        by_place = self._by_place
        for leaf, places in enumerate(places_of(page, features) if by_place else ()):
            if offset := sum([by_place.get(place, 0) for place in places]):
                score[leaf] = chance_of(log_odds_of(score[leaf]) + offset)
