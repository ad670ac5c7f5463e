"""Trains the model. The same pages and seed give the same model.

Each step must learn from what the steps before it make of sites that they have not seen. So each is fitted once on all
sites, for the model, and once without each fold of them, to prepare that fold for the next step.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from denoise.errors import UsageError
from denoise.model.decision import best_hopes, final_scores, keep_by_score, opening_odds, opinions
from denoise.model.features.measures import ratio
from denoise.model.features.overview import overview
from denoise.model.features.wording import put_wording
from denoise.model.lexicons import Lexicons
from denoise.model.network import Network
from denoise.model.stored import Model
from denoise.model.training.boosting import Boosting
from denoise.model.training.descent import Descent
from denoise.model.training.examples import TrainingPage, fold_of
from denoise.model.training.labels import NO_GOLD_FOUND
from denoise.model.training.lexicons import NOISY_TYPE_WEIGHT, WordCounts
from denoise.model.training.rows import Rows
from denoise.model.training.samples import put_sites
from denoise.model.trees import Trees
from denoise.page_types import CONTENT_TYPES

_OF_PAGES = {"num_leaves": 12, "learning_rate": 0.1, "min_data_in_leaf": 30, "lambda_l2": 20, "feature_fraction": 0.3}
SITE_TREES: dict[str, Any] = _OF_PAGES | {"objective": "binary", "num_iterations": 70, "num_leaves": 40}
SITE_TREES |= {"extra_trees": True, "min_data_in_leaf": 100}
TYPE_TREES: dict[str, Any] = _OF_PAGES | {"objective": "multiclass", "num_iterations": 50}
TYPE_TREES |= {"num_class": len(CONTENT_TYPES)}
CONFIDENCE_TREES: dict[str, Any] = _OF_PAGES | {"objective": "cross_entropy", "num_iterations": 80}
FOLDS = 3
_ROWS_OF_A_PAGE = 5
MOST_ROWS = 500_000
_WEIGHT_OF_NOISY_PAGES = 0.6
_WEIGHT_OF_KNOWN_SITES = 2
# The trees learn from more leaves than they will be given, so that they know the edges.
_NO_HOPE = 0.04
# By measures of a whole page, other than its type, the trees would learn pages by heart.
_NAMES_A_PAGE = re.compile(r"page_(?!worded|claims)|headline_|site_worded|densest_share|trusted_share|likeliest_size")


@dataclass(frozen=True)
class _Weighed:
    page: TrainingPage
    fold: int
    weight: float
    leaf_weights: NDArray[np.float64]

    def leaf_rows(self, names: list[str], factor: Any = 1, opening_odds: Any = 0) -> Rows:
        values, each = self.page.features.measures.matrix(names).T, np.ones(len(self.leaf_weights), int)
        return Rows(
            values, self.page.labels.is_content, self.leaf_weights * factor, each * self.fold, each * opening_odds
        )


def train(pages: Sequence[TrainingPage], seed: int = 0) -> Model:
    """Each step adds its measures to the pages' own."""
    if not any(page.labels.cost.any() for page in pages):
        raise UsageError(NO_GOLD_FOUND)
    for page in pages:
        page.features.measures.forget(page.plain_measures)
    weighed = _weighed(pages, seed)
    lexicons = _learn_words(weighed)
    network = _learn_opinions(weighed, seed)
    put_sites(pages)
    site_trees, overviews = _learn_sites(weighed, seed)
    return Model(lexicons, network, site_trees, *_learn_pages(weighed, overviews, seed))


def _weighed(pages: Sequence[TrainingPage], seed: int) -> list[_Weighed]:
    """A site's weight grows with the root of its pages: a hundred pages of one template teach less than of many."""
    pages_of = Counter(page.example.host for page in pages if not page.is_noisy)
    weights = [(_WEIGHT_OF_NOISY_PAGES if page.is_noisy else 1) * pages_of[page.example.host] ** -0.5 for page in pages]
    of_leaves = [page.labels.cost * weight for page, weight in zip(pages, weights, strict=True)]
    scale = min(MOST_ROWS, 10 * sum(map(np.count_nonzero, of_leaves))) / sum(weight.sum() for weight in of_leaves)
    return [
        _Weighed(page, fold_of(page.example.host, FOLDS, salt=seed + 1), weight, of_leaf * scale)
        for page, weight, of_leaf in zip(pages, weights, of_leaves, strict=True)
    ]


def _learn_words(pages: Sequence[_Weighed]) -> Lexicons:
    counts, folds = WordCounts([each.page for each in pages]), {each.page.example.host: each.fold for each in pages}
    without = [counts.lexicons([host for host in folds if folds[host] != fold]) for fold in range(FOLDS)]
    for each in pages:
        put_wording(each.page.features, without[each.fold])
    return counts.lexicons(list(folds))


def _learn_opinions(pages: Sequence[_Weighed], seed: int) -> Network:
    names = pages[0].page.features.measures.names.copy()
    descent = Descent(names, Rows.drawn((each.leaf_rows(names) for each in pages), seed), seed)
    without = [descent.fit(fold) for fold in range(FOLDS)]
    for each in pages:
        features = each.page.features
        each.page.outline.add_opinions(
            opinions(features.measures, without[each.fold]), features.title, features.headline
        )
    return descent.fit()


def _learn_sites(pages: Sequence[_Weighed], seed: int) -> tuple[Trees, list[tuple[dict[str, float], float]]]:
    """The trees, and each page's overview with the F1 of its text."""
    names = [name for name in pages[0].page.features.measures.names if not _NAMES_A_PAGE.match(name)]
    boosting = Boosting(names, Rows.drawn((_site_rows(each, names) for each in pages), seed), SITE_TREES, seed)
    without = [boosting.fit(fold) for fold in range(FOLDS)]
    return boosting.fit(), [_overview_and_f1(each.page, without[each.fold]) for each in pages]


def _site_rows(each: _Weighed, names: list[str]) -> Rows:
    measures = each.page.features.measures
    weight = _WEIGHT_OF_KNOWN_SITES if measures.of_page["site_pages"] > 3 else 1
    odds = np.array(list(map(opening_odds, measures["prior"].tolist(), measures["path_vote"].tolist())))
    return each.leaf_rows(names, weight * (np.asarray(best_hopes(measures)) > _NO_HOPE), odds)


def _overview_and_f1(page: TrainingPage, trees: Trees) -> tuple[dict[str, float], float]:
    score = final_scores(page.features.measures, trees)
    kept, words, is_content = (
        keep_by_score(page.features, score),
        page.features.measures["words"],
        page.labels.is_content,
    )
    found, wanted, hits = (float(words[chosen].sum()) for chosen in (kept, is_content, is_content & kept))
    return overview(page.features, score, kept), ratio(2 * hits, found + max(wanted, page.labels.gold_words))


def _learn_pages(
    pages: Sequence[_Weighed], overviews: Sequence[tuple[dict[str, float], float]], seed: int
) -> tuple[Trees, Trees]:
    """The trees for a page's type, and for its F1."""
    names = list(overviews[0][0])
    values = np.array([[seen[name] for name in names] for seen, _ in overviews], np.float32)
    weight, fold = _ROWS_OF_A_PAGE * np.array([each.weight for each in pages]), np.array([each.fold for each in pages])

    def fitted(label: Sequence[float], factor: Sequence[float], settings: dict[str, Any]) -> Trees:
        rows = Rows(values, np.array(label), weight * factor, fold, np.zeros(len(pages)))
        return Boosting(names, Rows.drawn([rows], seed), settings, seed).fit()

    own = [each.page for each in pages]
    types = [CONTENT_TYPES.index(page.example.page_type or "article") for page in own]
    of_type = [bool(page.example.page_type) * (NOISY_TYPE_WEIGHT if page.is_noisy else 1) for page in own]
    has_real_f1 = [page.labels.gold_words > 0 and not page.is_noisy for page in own]
    return fitted(types, of_type, TYPE_TREES), fitted([f1 for _, f1 in overviews], has_real_f1, CONFIDENCE_TREES)
