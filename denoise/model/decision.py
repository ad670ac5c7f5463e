"""Which leaves are kept: by the model's scores, or by ADMJ against the value of <body>."""

import numpy as np

from denoise.arrays import Bools, Floats, Ints, changes, owners, run_bounds, sums_between
from denoise.model.features.blocks import FAR, Blocks, ratio
from denoise.model.features.text import Measures
from denoise.model.trees import Trees, chance, matrix

_LOWEST_THRESHOLD = 0.15
_SETTLED_THRESHOLD = 0.4
_SOME_CONTENT = 150
_ROUNDING = 1e-9
_VOTE_WEIGHT = 0.25
_PLAINLY_NOISE, _PLAINLY_CONTENT = 0.1, 0.85


def opening_odds(measures: Measures) -> Floats:
    """Where the second trees start: between the page's own opinion of a leaf and the site's vote on its path.

    Labelled sites are few, so the trees learn only corrections to this.
    """
    opinion = np.clip((measures["prior"] + measures["path_vote"]) / 2, 0.01, 0.99)
    return np.asarray(0.8 * np.log(opinion / (1 - opinion)))


def best_hope(measures: Measures) -> Floats:
    """The most that speaks for a leaf. It is low only for plain noise, such as a menu item among menu items."""
    return np.asarray(np.maximum.reduce([measures[name] for name in ("prior", "path_vote", "block1_prior")]))


def is_in_doubt(measures: Measures) -> Bools:
    """Whether the second trees are asked. They would not overturn a page and a site that are both sure."""
    is_plainly_content = np.minimum(measures["prior"], measures["path_vote"]) > _PLAINLY_CONTENT
    return np.asarray((best_hope(measures) > _PLAINLY_NOISE) & ~is_plainly_content)


def final_scores(measures: Measures, trees: Trees) -> Floats:
    """Each leaf's chance of being content. The vote has a say again, so that a site's pages are cut alike."""
    doubted = is_in_doubt(measures).nonzero()[0]
    corrections = trees.log_odds(matrix(measures, trees.measures, doubted))
    score = np.array(measures["prior"], np.float64)
    score[doubted] = chance(opening_odds(measures)[doubted] + corrections)
    return np.asarray((1 - _VOTE_WEIGHT) * score + _VOTE_WEIGHT * measures["path_vote"])


def keep_by_admj(blocks: Blocks, admj: Floats) -> Bools:
    return np.asarray(admj >= blocks.body_values(admj)[blocks.leaf_page] - _ROUNDING)


def keep_by_score(blocks: Blocks, score: Floats, size: Ints, site_pages: Ints) -> Bools:
    """Keep what raises the page's expected F1.

    A leaf does so if its chance of being content passes half of that F1. So a page on which the model is sure has a
    threshold near 0.5, and one on which it is torn keeps more rather than lose its content. That caution is
    not needed where the site has had its say and some content is certain.
    """
    expected = score * size
    wanted = blocks.page_sums(expected)
    is_settled = (site_pages[blocks.leaf_page] > 2) & (blocks.page_sums(size * (score > 0.6)) > _SOME_CONTENT)
    lowest = np.where(is_settled, _SETTLED_THRESHOLD, _LOWEST_THRESHOLD)
    kept = score > 0.3
    for _ in range(2):
        half_f1 = ratio(blocks.page_sums(expected * kept), blocks.page_sums(size * kept) + wanted)
        kept = score > np.maximum(half_f1, lowest)
    return kept


def with_whole_tables(blocks: Blocks, kept: Bools, table: Ints, size: Ints) -> Bools:
    """Half a data table is of no use. It is kept if a third of it is, or most of the text round it; else dropped."""
    bounds = run_bounds((changes(table) | changes(blocks.leaf_page)).cumsum())
    first, end = bounds[:-1], bounds[1:]
    own_size, own_kept = sums_between(size, bounds), sums_between(size * kept, bounds)
    # From a cell through its row, section and table.
    around = blocks.of_leaf[first]
    for _ in range(4):
        around = np.where((blocks.first[around] >= first) & (blocks.end[around] <= end), blocks.parent[around], around)
    is_among_content = 2 * (blocks.sums(size * kept)[around] - own_kept) > blocks.sums(size)[around] - own_size
    is_wanted = (3 * own_kept > np.minimum(own_size, blocks.page_sums(size * kept)[first])) | (
        is_among_content & ~blocks.is_root[around]
    )
    is_wanted |= (blocks.neighbour(kept, -1)[first] > 0) & (blocks.neighbour(kept, 1)[end - 1] > 0)
    return np.where(table > 0, is_wanted[owners(bounds)], kept)


def with_headings(blocks: Blocks, kept: Bools, measures: Measures) -> Bools:
    """Headings between kept paragraphs are kept. One that is a link is a teaser, and is left to its score."""
    is_heading = (measures["is_heading"] > 0) & (measures["line_link_share"] < 0.5)
    (back, on), place = blocks.distances_to(~is_heading), np.arange(len(kept))
    is_between = (
        kept.take(place - back, mode="clip") & kept.take(place + on, mode="clip") & (np.maximum(back, on) < FAR)
    )
    return np.asarray(kept | is_heading & is_between)
