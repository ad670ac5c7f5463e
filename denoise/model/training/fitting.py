"""Trains the model. The same pages and seed give the same model.

Each step must learn from what the steps before it make of sites that they have not seen. So each is fitted once on all
sites, for the model, and once without each fold of them, to prepare that fold for the next step.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from denoise.arrays import Floats, Ints, sums_between
from denoise.errors import UsageError
from denoise.model.decision import best_hope, final_scores, keep_by_score, opening_odds, opinions
from denoise.model.features.blocks import ratio
from denoise.model.features.overview import overview
from denoise.model.features.text import Measures
from denoise.model.features.wording import wording_measures
from denoise.model.lexicons import Lexicons
from denoise.model.stored import Model
from denoise.model.training.boosting import Boosting
from denoise.model.training.descent import Descent
from denoise.model.training.examples import TrainingBatch, fold_of
from denoise.model.training.labels import NO_GOLD_FOUND
from denoise.model.training.lexicons import NOISY_TYPE_WEIGHT, WordCounts
from denoise.model.training.rows import Drawn, Rows
from denoise.model.training.samples import with_sites
from denoise.page_types import CONTENT_TYPES

Scorer = TypeVar("Scorer")

_OF_PAGES = {"num_leaves": 12, "learning_rate": 0.1, "min_data_in_leaf": 30, "lambda_l2": 20, "feature_fraction": 0.3}
SITE_TREES: dict[str, Any] = _OF_PAGES | {"objective": "binary", "num_iterations": 80, "num_leaves": 40}
SITE_TREES |= {"extra_trees": True, "min_data_in_leaf": 100}
TYPE_TREES: dict[str, Any] = _OF_PAGES | {"objective": "multiclass", "num_iterations": 50}
TYPE_TREES |= {"num_class": len(CONTENT_TYPES)}
CONFIDENCE_TREES: dict[str, Any] = _OF_PAGES | {"objective": "cross_entropy", "num_iterations": 80}
FOLDS = 4
_ROWS_OF_A_PAGE = 5
MOST_ROWS = 300_000
FORM_WEIGHTS = {"whole": 1.0, "excerpt": 0.8, "noisy": 0.6}
_WEIGHT_OF_KNOWN_SITES = 2
# The trees learn from more leaves than they will be given, so that they know the edges.
_NO_HOPE = 0.04
# By measures of a whole page, other than its type, the trees would learn pages by heart.
_NAMES_A_PAGE = re.compile(r"page_(?!worded|claims)|headline_|site_worded|densest_share|trusted_share|likeliest_size")


def train(batches: Sequence[TrainingBatch], seed: int = 0) -> Model:
    if not any(batch.cost.any() for batch in batches):
        raise UsageError(NO_GOLD_FOUND)
    parts = parts_of(batches, seed)
    lexicons, firsts = learn_words(parts, seed)
    page = Descent(Drawn.of(map(page_rows, parts, firsts), seed), seed)
    seconds = list(with_sites(batches, firsts, held_out(page.fit, opinions, parts, firsts)))

    def boosting(rows: Iterable[Rows], settings: dict[str, Any]) -> Boosting:
        return Boosting(Drawn.of(rows, seed), settings, seed)

    site = boosting(map(site_rows, parts, seconds), SITE_TREES)
    scores = held_out(site.fit, final_scores, parts, seconds)
    types, confidence = zip(*map(overview_rows, parts, seconds, scores), strict=True)
    of_pages = boosting(types, TYPE_TREES).fit(), boosting(confidence, CONFIDENCE_TREES).fit()
    return Model(lexicons, page.fit(), site.fit(), *of_pages)


@dataclass(frozen=True)
class Part:
    """A batch, with each of its pages' fold and weight."""

    batch: TrainingBatch
    fold: Ints
    weight: Floats
    leaf_weight: Floats


def parts_of(batches: Sequence[TrainingBatch], seed: int) -> list[Part]:
    """A site's weight grows with the root of its pages: a hundred pages of one template teach less than of many."""
    pages = Counter(host for batch in batches if batch.form == "whole" for host in batch.hosts)
    weights = [np.array([FORM_WEIGHTS[batch.form] * pages[host] ** -0.5 for host in batch.hosts]) for batch in batches]
    of_leaves = [batch.cost * batch.of_leaves(weight) for batch, weight in zip(batches, weights, strict=True)]
    scale = min(MOST_ROWS, 10 * sum(map(np.count_nonzero, of_leaves))) / sum(weight.sum() for weight in of_leaves)
    return [
        Part(batch, np.array([_fold(host, seed) for host in batch.hosts]), weight, of_leaf * scale)
        for batch, weight, of_leaf in zip(batches, weights, of_leaves, strict=True)
    ]


def _fold(host: str, seed: int) -> int:
    return fold_of(host, FOLDS, salt=seed + 1)


def learn_words(parts: Sequence[Part], seed: int) -> tuple[Lexicons, list[Measures]]:
    """The lexicons, and what the network reads."""
    counts, hosts = WordCounts([part.batch for part in parts]), sorted({h for part in parts for h in part.batch.hosts})
    without = [counts.lexicons([host for host in hosts if _fold(host, seed) != fold]) for fold in range(FOLDS)]
    firsts = []
    for part in parts:
        own: Measures = {}
        for fold in np.unique(part.fold):
            is_held_out = part.batch.of_leaves(part.fold == fold)
            for name, values in wording_measures(part.batch.features, without[fold]).items():
                own[name] = np.where(is_held_out, values, own.get(name, 0)).astype(np.float32)
        firsts.append(part.batch.features.measures | own)
    return counts.lexicons(hosts), firsts


def held_out(
    fit: Callable[[int], Scorer],
    score: Callable[[Measures, Scorer], Floats],
    parts: Sequence[Part],
    measures: Sequence[Measures],
) -> list[Floats]:
    """Each leaf's score by a scorer that was fitted without its fold."""
    without = [fit(fold) for fold in range(FOLDS)]
    scores: list[Floats] = [np.zeros(len(part.leaf_weight)) for part in parts]
    for part, own, of_leaves in zip(parts, measures, scores, strict=True):
        for fold in np.unique(part.fold):
            leaves = part.batch.of_leaves(part.fold == fold).nonzero()[0]
            of_leaves[leaves] = score({name: values[leaves] for name, values in own.items()}, without[fold])
    return scores


def page_rows(part: Part, first: Measures) -> Rows:
    return Rows(first, part.batch.is_content, part.leaf_weight, part.batch.of_leaves(part.fold))


def site_rows(part: Part, second: Measures) -> Rows:
    # Only a known site has a window.
    weight = np.where(second["site_pages"] > 3, _WEIGHT_OF_KNOWN_SITES, part.batch.form != "excerpt")
    weight = weight * part.leaf_weight * (best_hope(second) > _NO_HOPE)
    of_leaves = {name: values for name, values in second.items() if not _NAMES_A_PAGE.match(name)}
    return Rows(of_leaves, part.batch.is_content, weight, part.batch.of_leaves(part.fold), opening_odds(second))


def overview_rows(part: Part, second: Measures, score: Floats) -> tuple[Rows, Rows]:
    """For the pages' types, and for their F1 over words."""
    batch, features = part.batch, part.batch.features
    kept = keep_by_score(features, second, score)
    measures = overview(features, second, score, kept)
    found, wanted, hits = (
        sums_between(second["words"] * chosen, features.blocks.leaf_bounds)
        for chosen in (kept, batch.is_content, kept & batch.is_content)
    )
    f1 = ratio(2 * hits, found + np.maximum(wanted, batch.gold_words))
    is_real = (batch.form == "whole") | (batch.form == "excerpt") & (measures["site_pages"] > 3)
    weight = _ROWS_OF_A_PAGE * part.weight * (np.diff(features.blocks.leaf_bounds) > 0)
    page_type = np.array([CONTENT_TYPES.index(example.page_type or "article") for example in batch.examples])
    is_typed = np.array([example.page_type is not None for example in batch.examples])
    return (
        Rows(
            measures,
            page_type,
            weight * is_typed * (NOISY_TYPE_WEIGHT if batch.form == "noisy" else is_real),
            part.fold,
        ),
        Rows(measures, f1, weight * is_real * (batch.gold_words > 0), part.fold),
    )
