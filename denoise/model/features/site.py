"""What a leaf's site says about it, and what the page model made of its surroundings."""

import numpy as np

from denoise.arrays import Array, Floats, best_in_each
from denoise.model.features.blocks import Blocks, ratio
from denoise.model.features.page import relation_to
from denoise.model.features.text import Measures
from denoise.site.outline import PRIOR_STEPS, Outlines
from denoise.site.statistics import SiteStatistics

_STEPS = 1000
# A page alone cannot know that its well-written notice is on every page, so its opinion of one is discounted.
_DISCOUNT = 0.85
_LONGEST_LABEL = 80


def second_measures(blocks: Blocks, outlines: Outlines, site: SiteStatistics) -> Measures:
    """What the second trees read beside the page's own measures."""
    size = outlines.leaves["size"].astype(np.int64)
    belief = 1 - _DISCOUNT * _boilerplate(blocks, size, site)
    prior = belief * outlines.leaves["prior"] / PRIOR_STEPS
    vote = belief * site.path["vote"] / site.path["pages"] / PRIOR_STEPS
    measures: Measures = {"page_path_prior": belief * site.page_vote}
    return measures | _context(blocks, size, prior) | _site(blocks, outlines, site, vote)


def _repeat_share_here(blocks: Blocks, site: SiteStatistics) -> Floats:
    """A headline that every page's sidebar quotes does not repeat at its own path. e^entropy counts the pages there."""
    others = np.maximum(site.pages - 1, 1)[blocks.leaf_page]
    return np.asarray(np.minimum(site.repeat_share, np.expm1(site.mean_entropy) / others))


def _boilerplate(blocks: Blocks, size: Array, site: SiteStatistics) -> Floats:
    """From 0 to 1. Text that most pages repeat is boilerplate, unless it is a short label among the page's own text."""
    repeats = np.clip((_repeat_share_here(blocks, site) - 0.3) / 0.4, 0, 1) * (site.text["pages"] > 2)
    own_share = ratio(blocks.sums(np.rint(size * (1 - repeats))), blocks.sums(size))[blocks.of_leaf]
    return np.asarray(repeats * np.maximum(np.clip(size / _LONGEST_LABEL - 0.5, 0, 1), own_share < 0.1))


def _context(blocks: Blocks, size: Array, prior: Floats) -> Measures:
    mass = np.rint(prior * size)
    page_mass = blocks.page_sums(mass)
    back, on = blocks.distances_to(prior > 0.6)
    # The block that the page model would keep, if it had to keep exactly one.
    main = best_in_each(blocks.page, blocks.sums(2 * mass - size), len(blocks.roots))
    block_mass = blocks.sums(mass)
    return {
        "prior": prior,
        "page_content": page_mass,
        "content_share": ratio(size, page_mass + 50),
        "content_before": ratio(blocks.sums_before(mass), page_mass),
        "content_back": back,
        "content_on": on,
        "block1_content_share": ratio(block_mass[blocks.ancestors[0]], page_mass),
        "block2_content_share": ratio(block_mass[blocks.ancestors[1]], page_mass),
        **_around(blocks, prior, size, "prior"),
        **relation_to(blocks, main, "main"),
    }


def _site(blocks: Blocks, outlines: Outlines, site: SiteStatistics, vote: Floats) -> Measures:
    """All are missing for a page that is alone, or that shares no layout with its site."""
    size, path, ending = outlines.leaves["size"].astype(np.int64), site.path, site.ending
    pages = site.pages[blocks.leaf_page]
    others = np.maximum(pages - 1, 1)
    repeats, is_own = site.text["pages"] - 1, _repeat_share_here(blocks, site) < 0.3
    own_size = size * is_own
    fit = ratio(blocks.page_sums(path["pages"] > 1), blocks.page_sums(np.ones(len(size))))
    own_prose = np.rint(site.admj * (size - outlines.leaves["link_size"]) * is_own)
    block_prose, page_prose = blocks.sums(own_prose), blocks.page_sums(own_prose)
    main = best_in_each(blocks.page, blocks.sums(np.rint((2 * vote - 1) * own_size)), len(blocks.roots))
    measures = {
        "site_pages": pages,
        "site_fit": fit,
        "admj": site.admj,
        "mean_entropy": site.mean_entropy / np.log(np.maximum(path["pages"], 2)),
        "joint_entropy": site.joint_entropy / np.log(np.maximum(path["pages"], 2)),
        "admj_over_body": site.admj - blocks.body_values(site.admj)[blocks.leaf_page],
        "repeat_share": site.repeat_share,
        "repeat_share_at_path": repeats / np.maximum(path["pages"] - 1, 1),
        "path_share": (path["pages"] - 1) / others,
        "path_size_vote": path["sized_prior"] / path["size"].clip(1) / PRIOR_STEPS,
        "site_path_leaves": path["leaves"] / path["pages"],
        "site_path_size": path["size"] / path["pages"],
        "site_path_longest": path["longest"] / path["pages"],
        "site_path_link_share": ratio(path["link_size"], path["size"]),
        "ending_share": (ending["pages"] - 1) / others,
        "ending_vote": ratio(ending["sized_prior"], ending["size"]) / PRIOR_STEPS,
        "ending_size": ending["size"] / ending["leaves"],
        "own_prose_before": ratio(blocks.sums_before(own_prose), page_prose),
        **{f"block{i}_own_prose": ratio(block_prose[b], page_prose) for i, b in enumerate(blocks.ancestors[:3], 1)},
        **_around(blocks, site.admj, size, "admj"),
    }
    is_alone = fit < 0.1
    measures = {name: np.where(is_alone, np.nan, values) for name, values in measures.items()}
    return measures | {"path_vote": vote} | _around(blocks, vote, size, "vote") | relation_to(blocks, main, "site_main")


def _around(blocks: Blocks, values: Floats, size: Array, name: str) -> Measures:
    """Means of a value, weighted by size, over the leaf's ancestors and its neighbours on either side."""
    weighted = np.rint(values * size * _STEPS)
    of_block = ratio(blocks.sums(weighted), blocks.sums(size) * _STEPS)
    measures = {f"block{level}_{name}": of_block[block] for level, block in enumerate(blocks.ancestors[:3], 1)}
    for side, start, stop in (("earlier", -4, 0), ("later", 1, 5)):
        total = blocks.window_sums(size, start, stop) * _STEPS
        measures[f"{side}_{name}"] = ratio(blocks.window_sums(weighted, start, stop), total)
    return measures
