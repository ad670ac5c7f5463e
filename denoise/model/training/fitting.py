"""Trains the model. The same pages give the same model."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import lightgbm
import numpy as np

from denoise.arrays import Bools, Floats
from denoise.errors import UsageError
from denoise.model.decision import best_hope, opening_odds
from denoise.model.features.site import second_measures
from denoise.model.features.text import Measures
from denoise.model.features.wording import lexicon_measures
from denoise.model.training.examples import TrainingBatch, fold_of
from denoise.model.training.lexicons import learn_lexicons
from denoise.model.trees import EarlyStop, Model, Trees, matrix
from denoise.page.urls import doc_id_of, host_of
from denoise.site.outline import Outlines
from denoise.site.profile import Profile
from denoise.site.statistics import site_statistics

_COMMON: dict[str, Any] = {
    "objective": "binary",
    "max_bin": 63,
    "min_data_in_leaf": 60,
    "lambda_l2": 20,
    "feature_fraction": 0.4,
    "deterministic": True,
    "force_col_wise": True,
    "seed": 1,
    "verbosity": -1,
}
PAGE_TREES = {"num_iterations": 90, "num_leaves": 31, "learning_rate": 0.13}
SITE_TREES = {"num_iterations": 70, "num_leaves": 48, "learning_rate": 0.1}
CARRIED = """size link_share line_size tag gap words number_share copies in_title after_headline
    with_headline_share path_leaves path_link_share block1_link_share wording closest_label worst_label all_labels
    in_comment_hint in_byline_hint in_caption_hint in_product_hint in_quote_hint record_twins outer_record_group_share
    page_forum_share page_claims_forum page_claims_product page_claims_listing""".split()  # noqa: SIM905
# The second trees see each site as if only so many of its pages were known, so that they serve sites of any size.
SITE_SIZES = (1, 2, 4, 10, 32, 32)
_WEIGHT_OF_KNOWN_SITES = 2
# The second trees learn from finer opinions and from more leaves than they will be given, so they know the edges.
_THOROUGH = EarlyStop(trees=5, log_odds=3.5)
_NO_HOPE = 0.04
_INNER_FOLDS = 3
_MOST_ROWS = 400_000


@dataclass(frozen=True)
class _Rows:
    """The leaves of one batch, as one set of trees sees them."""

    measures: Measures
    is_content: Bools
    weight: Floats
    opening_odds: Floats | None = None


def train(batches: Sequence[TrainingBatch]) -> Model:
    weights = _weights(batches)
    if not any(weight.any() for weight in weights):
        raise UsageError("no page has a gold text that is found in it")
    # The second trees must learn from what the first make of sites that they have not seen.
    measures: list[Measures] = [dict(batch.evidence.measures) for batch in batches]
    priors: list[Floats] = [np.zeros(len(weight)) for weight in weights]
    folds = [batch.of_leaves([fold_of(host, _INNER_FOLDS, salt=1) for host in batch.hosts]) for batch in batches]
    for fold in range(_INNER_FOLDS):
        lexicons = learn_lexicons(batches, [w * (f != fold) for w, f in zip(weights, folds, strict=True)])
        for batch, own, of_leaf in zip(batches, measures, folds, strict=True):
            for name, values in lexicon_measures(batch.evidence, *lexicons).items():
                own[name] = np.where(of_leaf == fold, values, own.get(name, 0))
    for fold in range(_INNER_FOLDS):
        others = [weight * (of_leaf != fold) for weight, of_leaf in zip(weights, folds, strict=True)]
        trees = _fit(_page_rows(batches, measures, others if any(map(np.any, others)) else weights), PAGE_TREES)
        for own, prior, of_leaf in zip(measures, priors, folds, strict=True):
            held_out = of_leaf == fold
            prior[held_out] = trees.predict({name: values[held_out] for name, values in own.items()}, _THOROUGH)

    site_rows = _site_rows(batches, measures, priors, weights)
    page_trees = _fit(_page_rows(batches, measures, weights), PAGE_TREES)
    return Model(*learn_lexicons(batches, weights), page_trees, _fit(site_rows, SITE_TREES))


def _weights(batches: Sequence[TrainingBatch]) -> list[Floats]:
    """A site's weight grows with the root of its pages: a hundred pages of one template teach less than of many."""
    pages = Counter(host for batch in batches for host in batch.hosts)
    return [batch.cost * batch.of_leaves([pages[host] ** -0.5 for host in batch.hosts]) for batch in batches]


def _page_rows(batches: Sequence[TrainingBatch], measures: list[Measures], weights: list[Floats]) -> list[_Rows]:
    return [_Rows(own, batch.is_content, w) for batch, own, w in zip(batches, measures, weights, strict=True)]


def _site_rows(
    batches: Sequence[TrainingBatch],
    measures: list[Measures],
    priors: list[Floats],
    weights: list[Floats],
) -> list[_Rows]:
    outlines = [outlines_of(batch, prior) for batch, prior in zip(batches, priors, strict=True)]
    profiles = profiles_of(batches, outlines, SITE_SIZES)
    rows = []
    for batch, own, outline, known, weight in zip(batches, measures, outlines, profiles, weights, strict=True):
        site = site_statistics(outline, known, [example.capture.url for example in batch.examples])
        second = {name: own[name] for name in CARRIED} | second_measures(batch.evidence.blocks, outline, site)
        weight = weight * (best_hope(second) > _NO_HOPE)
        weight *= np.where(second["site_pages"] > 3, _WEIGHT_OF_KNOWN_SITES, 1)
        single = {name: values.astype(np.float32) for name, values in second.items()}
        rows.append(_Rows(single, batch.is_content, weight, opening_odds(second)))
    return rows


def outlines_of(batch: TrainingBatch, prior: Floats) -> Outlines:
    return Outlines.of(batch.leaves, batch.keywords, batch.evidence.ending, prior, batch.evidence.title)


def profiles_of(
    batches: Sequence[TrainingBatch], outlines: Sequence[Outlines], sizes: Sequence[int]
) -> list[list[Profile | None]]:
    """Each page's profile, when its site's pages take turns at being in a site of each of these sizes."""
    by_host: dict[str, list[tuple[str, int, bytes]]] = defaultdict(list)
    for batch, outline in zip(batches, outlines, strict=True):
        columns = batch.examples, outline.article.tolist(), map(outline.to_bytes, range(len(batch.examples)))
        for example, article, packed in zip(*columns, strict=True):
            by_host[host_of(example.capture.url)].append((doc_id_of(example.capture.url), article, packed))
    profiles: dict[str, Profile | None] = {}
    for pages in by_host.values():
        pages.sort()
        for turn, size in enumerate(sizes):
            for users, sample in _groups(pages, turn, len(sizes), size):
                doc_ids, _, distinct = zip(*{page[1]: page for page in sample}.values(), strict=True)
                profile = Profile.of(Outlines.from_bytes(distinct), doc_ids) if len(distinct) > 1 else None
                profiles |= {doc_id: profile for doc_id, _, _ in users}
    return [[profiles[doc_id_of(example.capture.url)] for example in batch.examples] for batch in batches]


def _groups(pages: list[Any], turn: int, turns: int, size: int) -> Iterator[tuple[list[Any], list[Any]]]:
    """The pages whose turn it is, in groups of `size`, each with the sample that it is part of."""
    users = pages[turn::turns]
    others = [page for place, page in enumerate(pages) if place % turns != turn]
    for first in range(0, len(users), size):
        yield users[first : first + size], (users[first : first + size] + users[:first] + others)[:size]


def _fit(parts: Sequence[_Rows], settings: dict[str, Any]) -> Trees:
    """Leaves are drawn in proportion to their weight, as most are menu items that hardly matter."""
    names = list(parts[0].measures)
    total = sum(part.weight.sum() for part in parts)
    rows = min(_MOST_ROWS, sum(np.count_nonzero(part.weight) for part in parts) * 10)
    random = np.random.default_rng(1)
    features, labels, weights, odds = [], [], [], []
    for part in parts:
        expected = part.weight * rows / total
        drawn = (random.random(len(expected)) < expected).nonzero()[0]
        features.append(matrix(part.measures, names, drawn))
        labels.append(part.is_content[drawn])
        weights.append(np.maximum(expected[drawn], 1))
        if part.opening_odds is not None:
            odds.append(part.opening_odds[drawn])
    start = np.concatenate(odds) if odds else None
    data = lightgbm.Dataset(
        np.vstack(features), np.concatenate(labels), weight=np.concatenate(weights), init_score=start
    )
    return Trees(names, lightgbm.train(_COMMON | settings, data).model_to_string())
