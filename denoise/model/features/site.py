"""What a leaf's site says about it."""

from collections.abc import Sequence

import numpy as np

from denoise.arrays import Array, Floats, best_in_each
from denoise.model.features.blocks import Blocks, ratio
from denoise.model.features.context import around, context_measures
from denoise.model.features.page import PageFeatures
from denoise.model.features.text import Measures
from denoise.page_types import CONTENT_TYPES
from denoise.site.outline import PRIOR_STEPS, Outlines
from denoise.site.profile import Profile
from denoise.site.statistics import SiteStatistics

# A page alone cannot know that its well-written notice is on every page, so its opinion of one is discounted.
_DISCOUNT = 0.85
_LONGEST_LABEL = 80
_HABITS = [f"type:{name}" for name in CONTENT_TYPES]


def type_habits(features: PageFeatures, first: Measures) -> list[str]:
    """The type that each page's words suggest. A profile knows how many of its site's pages suggest each."""
    if not len(features.prose):
        return [_HABITS[0]] * len(features.headline)
    chances = [first[f"page_worded_as_{name}"][features.headline] for name in CONTENT_TYPES]
    return [_HABITS[likeliest] for likeliest in np.argmax(chances, axis=0)]


def second_measures(
    features: PageFeatures,
    first: Measures,
    outlines: Outlines,
    site: SiteStatistics,
    profiles: Sequence[Profile | None],
) -> Measures:
    """What the trees read: `first`, which the network reads, and more."""
    blocks, size = features.blocks, features.measures["size"]
    belief = 1 - _DISCOUNT * _boilerplate(blocks, size, site)
    prior = belief * outlines.leaves["prior"] / PRIOR_STEPS
    vote = belief * site.path["vote"] / site.path["pages"] / PRIOR_STEPS
    measures = first | context_measures(features, prior) | _site(blocks, outlines, site, vote)
    for name, habit in zip(CONTENT_TYPES, _HABITS, strict=True):
        shares = np.array([profile.habits.get(habit, 0) if profile else np.nan for profile in profiles], np.float32)
        measures[f"site_worded_as_{name}"] = shares[blocks.leaf_page]
    return measures | {"path_prior": belief * site.page_vote}


def _repeat_share_here(blocks: Blocks, site: SiteStatistics) -> Floats:
    """A headline that every page's sidebar quotes does not repeat at its own path. e^entropy counts the pages there."""
    others = np.maximum(site.pages - 1, 1)[blocks.leaf_page]
    return np.asarray(np.minimum(site.repeat_share, np.expm1(site.mean_entropy) / others))


def _boilerplate(blocks: Blocks, size: Array, site: SiteStatistics) -> Floats:
    """From 0 to 1. Text that most pages repeat is boilerplate, unless it is a short label among the page's own text."""
    repeats = np.clip((_repeat_share_here(blocks, site) - 0.3) / 0.4, 0, 1) * (site.text["pages"] > 2)
    own_share = ratio(blocks.sums(np.rint(size * (1 - repeats))), blocks.sums(size))[blocks.of_leaf]
    return np.asarray(repeats * np.maximum(np.clip(size / _LONGEST_LABEL - 0.5, 0, 1), own_share < 0.1))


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
        "block1_repeat_share": ratio(blocks.sums(size - own_size), blocks.sums(size))[blocks.of_leaf],
        "own_prose_before": ratio(blocks.sums_before(own_prose), page_prose),
        **{f"block{i}_own_prose": ratio(block_prose[b], page_prose) for i, b in enumerate(blocks.ancestors[:3], 1)},
        "block2_admj": ratio(blocks.sums(np.rint(site.admj * size)), blocks.sums(size))[blocks.ancestors[1]],
    }
    is_alone = fit < 0.1
    measures = {name: np.where(is_alone, np.nan, values) for name, values in measures.items()}
    return measures | {"path_vote": vote} | around(blocks, vote, size, "vote") | blocks.relation_to(main, "site_main")
