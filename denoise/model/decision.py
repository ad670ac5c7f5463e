"""Which leaves are kept: by the model's scores, or by ADMJ against the value of <body>."""

import numpy as np

from denoise.arrays import Bools, Floats
from denoise.model.features.blocks import Blocks, ratio
from denoise.model.features.page import PageFeatures
from denoise.model.features.text import Measures
from denoise.model.network import Network
from denoise.model.trees import Trees, chance, log_odds_of, matrix

_LOWEST_THRESHOLD = 0.15
_SETTLED_THRESHOLD = 0.4
_ALLOWANCE_FOR_VARIED_PAGES = 0.25
_SOME_CONTENT = 150
_ROUNDING = 1e-9
_VOTE_WEIGHT = 0.3
_PLAINLY_NOISE, _PLAINLY_CONTENT = 0.1, 0.85


def opinions(measures: Measures, network: Network) -> Floats:
    """Each leaf's chance of being content, by its page alone."""
    return chance(network.log_odds(measures))


def opening_odds(measures: Measures) -> Floats:
    """Where the trees start: between the page's own opinion of a leaf and the site's vote on its path.

    Labelled sites are few, so the trees learn only corrections to this.
    """
    return 0.8 * log_odds_of((measures["prior"] + measures["path_vote"]) / 2)


def best_hope(measures: Measures) -> Floats:
    """The most that speaks for a leaf. It is low only for plain noise, such as a menu item among menu items."""
    return np.asarray(np.maximum.reduce([measures[name] for name in ("prior", "path_vote", "block1_prior")]))


def is_in_doubt(measures: Measures) -> Bools:
    """Whether the trees are asked. They would not overturn a page and a site that are both sure."""
    is_plainly_content = np.minimum(measures["prior"], measures["path_vote"]) > _PLAINLY_CONTENT
    return np.asarray((best_hope(measures) > _PLAINLY_NOISE) & ~is_plainly_content)


def final_scores(measures: Measures, trees: Trees) -> Floats:
    """Each leaf's chance of being content. The vote has a say again, so that a site's pages are cut alike."""
    doubted = is_in_doubt(measures).nonzero()[0]
    corrections = trees.outputs(matrix(measures, trees.measures, doubted))
    score = np.array(measures["prior"], np.float64)
    score[doubted] = chance(opening_odds(measures)[doubted] + corrections)
    return np.asarray((1 - _VOTE_WEIGHT) * score + _VOTE_WEIGHT * measures["path_vote"])


def keep_by_admj(blocks: Blocks, admj: Floats) -> Bools:
    return np.asarray(admj >= blocks.body_values(admj)[blocks.leaf_page] - _ROUNDING)


def keep_by_score(features: PageFeatures, measures: Measures, score: Floats) -> Bools:
    """Keep what raises the page's expected F1.

    A leaf does so if its chance of being content passes half of that F1. So a page on which the model is sure has a
    threshold near 0.5, and one on which it is torn keeps more rather than lose its content. That caution is
    not needed where the site has had its say and some content is certain.
    """
    blocks, size = features.blocks, measures["size"]
    expected = score * size
    wanted = blocks.page_sums(expected)
    is_settled = (measures["site_pages"] > 2) & (blocks.page_sums(size * (score > 0.6)) > _SOME_CONTENT)
    lowest = np.where(is_settled, _SETTLED_THRESHOLD, _LOWEST_THRESHOLD)
    # The scores of pages that are not mainly prose are too sure of themselves.
    is_varied = sum(measures[f"page_worded_as_{name}"] for name in ("product", "listing", "service"))
    allowance = np.where(is_settled, 1, 1 - _ALLOWANCE_FOR_VARIED_PAGES * is_varied)
    kept = score > 0.3
    for _ in range(2):
        half_f1 = ratio(blocks.page_sums(expected * kept), blocks.page_sums(size * kept) + wanted)
        kept = score > np.maximum(allowance * half_f1, lowest)
    return kept
