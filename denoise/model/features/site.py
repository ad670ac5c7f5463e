# cython: infer_types=True
"""What a leaf's site says about it."""

from __future__ import annotations

import math

import cython
from cython.cimports.libc.math import expm1, log

from denoise import views
from denoise.model.features.blocks import Totals
from denoise.model.features.measures import ratio, rounded
from denoise.model.features.page import PageFeatures
from denoise.page_types import CONTENT_TYPES
from denoise.site.counts import Counts
from denoise.site.outline import PRIOR_STEPS, Outline
from denoise.site.profile import Profile
from denoise.site.statistics import SiteStatistics

# A page alone cannot know that its well-written notice is on every page, so its opinion of one is discounted.
_DISCOUNT = cython.declare(cython.double, 0.85)
_SURE_ALONE = cython.declare(cython.double, 0.7)
_LONGEST_LABEL = cython.declare(cython.double, 80)
_PAGES_OF_A_LAYOUT = cython.declare(cython.double, 4)
_STEPS = cython.declare(cython.double, PRIOR_STEPS)
# A page that shares less of its layout with its site is judged as if it were alone.
_LEAST_SHARED = 0.1


def type_habit(features: PageFeatures) -> str:
    """The type that a page's words suggest. A profile knows how many of its site's pages suggest each."""
    chances = [features.measures.of_page[f"page_worded_as_{name}"] for name in CONTENT_TYPES]
    return f"type:{CONTENT_TYPES[chances.index(max(chances))]}"


def put_site(features: PageFeatures, outline: Outline, site: SiteStatistics, profile: Profile | None) -> None:
    """Adds what the trees read to what the network has read. There must be a leaf."""
    measures, count = features.measures, features.leaves
    repeats: views.Doubles = _repeat_shares_here(site)
    belief: views.Doubles = _beliefs(features, outline, site, repeats)
    prior: views.Doubles = views.zero_doubles(count)
    vote: views.Doubles = views.zero_doubles(count)
    own_size = Totals(count)
    for leaf in range(count):
        path = site.paths[leaf]
        lone_vote = path.vote / path.voters / _STEPS if path.voters else site.page_vote[leaf]
        prior[leaf], vote[leaf] = belief[leaf] * outline.priors[leaf] / _STEPS, belief[leaf] * lone_vote
        measures.put("prior", leaf, prior[leaf])
        measures.put("path_vote", leaf, vote[leaf])
        # "In stock" and a product that several categories list repeat too, so the trees may undo the discount.
        measures.put("lone_prior", leaf, outline.priors[leaf] / _STEPS)
        measures.put("lone_vote", leaf, lone_vote)
        own_size.add(features.size[leaf] if repeats[leaf] < 0.3 else 0.0)
    _put_surroundings(features, prior, vote)
    for name in CONTENT_TYPES:
        measures.put_for_page(f"site_worded_as_{name}", profile.habits.get(f"type:{name}", 0) if profile else math.nan)

    shared = sum([path.pages > 1 for path in site.paths]) / count
    # Anything times this is missing, for a page that is alone.
    known = 1.0 if shared >= _LEAST_SHARED else math.nan
    measures.put_for_page("site_pages", known * site.pages)
    measures.put_for_page("site_fit", known * shared)
    _put_entropies(features, site, known)
    _put_counts(features, site, known)
    _put_own_text(features, outline, site, own_size, known)


@cython.cfunc
def _put_surroundings(features: PageFeatures, prior: views.Doubles, vote: views.Doubles) -> cython.void:
    """Means by size over a leaf's blocks, section and list, so that these can stand or fall together."""
    measures, blocks, size = features.measures, features.blocks, features.size_totals
    # Sums are of whole numbers, so that the leaves before a run cannot affect its rounding.
    content, voted = Totals(features.leaves), Totals(features.leaves)
    for leaf in range(features.leaves):
        content.add(rounded(prior[leaf] * features.size[leaf] * _STEPS))
        voted.add(rounded(vote[leaf] * features.size[leaf] * _STEPS))
    list_content, list_size = features.lists.sums(content), features.lists.sums(size)
    first = end = 0
    for leaf in range(features.leaves):
        if leaf == end:
            first, end = leaf, leaf + 1
            while end < features.leaves and not features.is_heading[end]:
                end += 1
        block = blocks.of_leaf[leaf]
        item = features.lists.item[block.index]
        measures.put("content_share", leaf, features.size[leaf] / (content.whole / _STEPS + 50))
        measures.put("block1_prior", leaf, content.share_of(size, block) / _STEPS)
        measures.put("section_prior", leaf, ratio(content.between(first, end), size.between(first, end)) / _STEPS)
        measures.put("list_prior", leaf, ratio(list_content[item], list_size[item]) / _STEPS if item else -1)
        measures.put("block1_vote", leaf, voted.share_of(size, block) / _STEPS)
        measures.put("block2_vote", leaf, voted.share_of(size, blocks.around(block)) / _STEPS)


@cython.cfunc
def _repeat_shares_here(site: SiteStatistics) -> views.Doubles:
    """A headline that every page's sidebar quotes does not repeat at its own path. e^entropy counts the pages there.

    A text on all the pages of one layout is template there, although the site has other layouts.
    """
    shares: views.Doubles = views.zero_doubles(len(site.paths))
    for leaf in range(len(shares)):
        if site.repeat_share[leaf]:
            shares[leaf] = min(site.repeat_share[leaf], expm1(site.mean_entropy[leaf]) / max(site.pages - 1, 1))
            pages_here = min(site.text_pages[leaf], expm1(site.mean_entropy[leaf]) + 1)
            if pages_here > _PAGES_OF_A_LAYOUT - 0.5 and pages_here > site.paths[leaf].pages - 0.5:
                shares[leaf] = 1.0
    return shares


@cython.cfunc
def _beliefs(features: PageFeatures, outline: Outline, site: SiteStatistics, repeats: views.Doubles) -> views.Doubles:
    """Text that most pages repeat is boilerplate, unless it is a short label among the page's own text.

    Products share whole paragraphs of their descriptions, and categories share items.
    """
    of_page = features.measures.of_page
    may_share: cython.bint = of_page["page_worded_as_product"] + of_page["page_worded_as_listing"] > 0.5
    repeated: views.Doubles = views.zero_doubles(features.leaves)
    own_size, own_content = Totals(features.leaves), Totals(features.leaves)
    for leaf in range(features.leaves):
        repeated[leaf] = _clipped((repeats[leaf] - 0.3) / 0.4) if site.text_pages[leaf] > 2 else 0.0
        own_size.add(rounded(features.size[leaf] * (1 - repeated[leaf])))
        own_content.add(rounded(features.size[leaf] * (1 - repeated[leaf]) * outline.priors[leaf] / _STEPS))
    beliefs: views.Doubles = views.zero_doubles(features.leaves)
    for leaf in range(features.leaves):
        is_among_own: cython.bint = own_size.share_of(features.size_totals, features.blocks.of_leaf[leaf]) >= 0.1
        no_label = _clipped(features.size[leaf] / _LONGEST_LABEL - 0.5) if is_among_own else 1.0
        beliefs[leaf] = 1 - _DISCOUNT * (repeated[leaf] * no_label)
        if may_share and repeated[leaf] and outline.priors[leaf] > _SURE_ALONE * _STEPS:
            block = features.blocks.of_leaf[leaf]
            # A list in a description is a block of its own.
            block = block if own_content.within(block) else features.blocks.around(block)
            if own_content.share_of(features.size_totals, block) >= 0.1 and not block.holds(features.headline):
                beliefs[leaf] = 1.0
    return beliefs


@cython.cfunc
def _clipped(share: cython.double) -> cython.double:
    return min(max(share, 0.0), 1.0)


@cython.cfunc
def _put_entropies(features: PageFeatures, site: SiteStatistics, known: cython.double) -> cython.void:
    measures, body = features.measures, features.blocks.body_value(site.admj)
    for leaf in range(features.leaves):
        pages = site.paths[leaf].pages
        most = log(max(pages, 2.0))
        measures.put("admj", leaf, known * site.admj[leaf])
        measures.put("mean_entropy", leaf, known * site.mean_entropy[leaf] / most)
        measures.put("joint_entropy", leaf, known * site.joint_entropy[leaf] / most)
        measures.put("admj_over_body", leaf, known * (site.admj[leaf] - body))
        measures.put("repeat_share", leaf, known * site.repeat_share[leaf])
        measures.put("repeat_share_at_path", leaf, known * (site.text_pages[leaf] - 1) / max(pages - 1, 1.0))


@cython.cfunc
def _put_counts(features: PageFeatures, site: SiteStatistics, known: cython.double) -> cython.void:
    measures, others = features.measures, max(site.pages - 1, 1)
    for leaf in range(features.leaves):
        path, ending = site.paths[leaf], site.endings[leaf]
        measures.put("path_share", leaf, known * (path.pages - 1) / others)
        measures.put("path_size_vote", leaf, known * _vote_by_size(path, site.page_vote[leaf]))
        measures.put("site_path_leaves", leaf, known * path.leaves / path.pages)
        measures.put("site_path_size", leaf, known * path.size / path.pages)
        measures.put("site_path_longest", leaf, known * path.longest / path.pages)
        measures.put("site_path_link_share", leaf, known * ratio(path.link_size, path.size))
        measures.put("ending_share", leaf, known * (ending.pages - 1) / others)
        measures.put("ending_vote", leaf, known * _vote_by_size(ending, site.page_vote[leaf]))
        measures.put("ending_size", leaf, known * ending.size / ending.leaves)


@cython.cfunc
def _vote_by_size(counts: Counts, page_vote: cython.double) -> cython.double:
    """Where the present model has judged none of the sample, the page's own vote stands in."""
    return counts.sized_prior / counts.voted_size / _STEPS if counts.voted_size else page_vote


@cython.cfunc
def _put_own_text(
    features: PageFeatures, outline: Outline, site: SiteStatistics, own_size: Totals, known: cython.double
) -> cython.void:
    """How much of the text round a leaf the site's other pages do not have."""
    measures, blocks, size = features.measures, features.blocks, features.size_totals
    own_prose, sized_admj = Totals(features.leaves), Totals(features.leaves)
    for leaf in range(features.leaves):
        unlinked = features.size[leaf] - outline.link_sizes[leaf]
        own_prose.add(rounded(site.admj[leaf] * unlinked) if own_size.between(leaf, leaf + 1) else 0.0)
        sized_admj.add(rounded(site.admj[leaf] * features.size[leaf]))
    for leaf in range(features.leaves):
        block1 = blocks.of_leaf[leaf]
        block2 = blocks.around(block1)
        repeated = size.within(block1) - own_size.within(block1)
        measures.put("block1_repeat_share", leaf, known * ratio(repeated, size.within(block1)))
        measures.put("block1_own_prose", leaf, known * ratio(own_prose.within(block1), own_prose.whole))
        measures.put("block2_own_prose", leaf, known * ratio(own_prose.within(block2), own_prose.whole))
        measures.put("block3_own_prose", leaf, known * ratio(own_prose.within(blocks.around(block2)), own_prose.whole))
        measures.put("block2_admj", leaf, known * sized_admj.share_of(size, block2))
