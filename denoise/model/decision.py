# cython: infer_types=True
"""Which leaves are kept: by the model's scores, or by ADMJ against the value of <body>."""

from __future__ import annotations

import cython
import numpy as np

from denoise import views
from denoise.model.features.blocks import Blocks
from denoise.model.features.measures import Measures, ratio
from denoise.model.features.page import PageFeatures
from denoise.model.network import Network
from denoise.model.odds import chance_of, log_odds_of
from denoise.model.trees import Trees

_LOWEST_THRESHOLD = 0.15
_ROUNDING = 1e-9
_VOTE_WEIGHT = cython.declare(cython.double, 0.4)
_LABELS_OF_A_MENU = cython.declare(cython.double, -50)
_PLAINLY_NOISE = cython.declare(cython.double, 0.1)
_PLAINLY_CONTENT = cython.declare(cython.double, 0.85)


def opinions(measures: Measures, network: Network) -> views.Doubles:
    """Each leaf's chance of being content, by its page alone. A link with the class names of a menu has none."""
    links, labels = measures.column("line_link_share"), measures.column("unshared_labels")
    asked = [leaf for leaf in range(measures.leaves) if links[leaf] < 0.9 or labels[leaf] > _LABELS_OF_A_MENU]
    rows = np.reshape(measures.rows(network.measures, asked), (len(asked), len(network.measures)))
    log_odds: views.Doubles = views.doubles(network.log_odds(rows))
    chances: views.Doubles = views.zero_doubles(measures.leaves)
    for row in range(len(asked)):
        at: cython.Py_ssize_t = asked[row]
        chances[at] = chance_of(log_odds[row])
    return chances


@cython.ccall
def opening_odds(prior: cython.double, vote: cython.double) -> cython.double:
    """Where the trees start: between the page's own opinion of a leaf and the site's vote on its path.

    Labelled sites are few, so the trees learn only corrections to this.
    """
    return 0.8 * log_odds_of((prior + vote) / 2)


@cython.ccall
def best_hopes(measures: Measures) -> views.Doubles:
    """The most that speaks for each leaf. It is low only for plain noise, such as a menu item among menu items."""
    hopes, vote, block = measures.column("prior"), measures.column("path_vote"), measures.column("block1_prior")
    for leaf in range(measures.leaves):
        hopes[leaf] = max(hopes[leaf], vote[leaf], block[leaf])
    return hopes


def leaves_in_doubt(measures: Measures) -> list[int]:
    """Those about which the trees are asked. They would not overturn a page and a site that are both sure."""
    hopes, prior, vote = best_hopes(measures), measures.column("prior"), measures.column("path_vote")
    return [
        leaf
        for leaf in range(measures.leaves)
        if hopes[leaf] > _PLAINLY_NOISE and min(prior[leaf], vote[leaf]) <= _PLAINLY_CONTENT
    ]


def final_scores(measures: Measures, trees: Trees) -> views.Doubles:
    """Each leaf's chance of being content. The vote has a say again, so that a site's pages are cut alike."""
    score, vote, doubted = measures.column("prior"), measures.column("path_vote"), leaves_in_doubt(measures)
    corrections: views.Doubles = trees.forests[0].sums(measures.rows(trees.measures, doubted))
    for row in range(len(doubted)):
        at: cython.Py_ssize_t = doubted[row]
        score[at] = chance_of(opening_odds(score[at], vote[at]) + corrections[row])
    for leaf in range(measures.leaves):
        score[leaf] = (1 - _VOTE_WEIGHT) * score[leaf] + _VOTE_WEIGHT * vote[leaf]
    return score


def keep_by_admj(blocks: Blocks, admj: views.Doubles) -> list[bool]:
    threshold: float = blocks.body_value(admj) - _ROUNDING
    return [admj[leaf] >= threshold for leaf in range(blocks.leaves)]


def keep_by_score(features: PageFeatures, score: views.Doubles) -> list[bool]:
    """Keep what raises the page's expected F1.

    A leaf does so if its chance of being content passes half of that F1. So a page on which the model is sure has a
    threshold near 0.5, and one on which it is torn keeps more rather than lose its content.
    """
    wanted = 0.0
    for leaf in range(features.leaves):
        wanted += score[leaf] * features.size[leaf]
    threshold: float = 0.3
    for _ in range(2):
        hits = found = 0.0
        for leaf in range(features.leaves):
            if score[leaf] > threshold:
                hits += score[leaf] * features.size[leaf]
                found += features.size[leaf]
        threshold = max(ratio(hits, found + wanted), _LOWEST_THRESHOLD)
    return [score[leaf] > threshold for leaf in range(features.leaves)]
