# cython: infer_types=True
"""Where each leaf stands in relation to the headline, and to the price beside it."""

from __future__ import annotations

import cython

from denoise import views
from denoise.model.features.ancestors import Ancestors
from denoise.model.features.blocks import Block, Blocks, Totals
from denoise.model.features.measures import Measures, ratio
from denoise.model.features.text import Texts
from denoise.page.nodes import Leaf
from denoise.page.page import Page
from denoise.page.tags import HEADING

_PROSE_OF_A_STORY = cython.declare(cython.int, 120)
_FARTHEST_PRICE = cython.declare(cython.int, 40)


def put_headline(
    page: Page, blocks: Blocks, texts: Texts, ancestors: Ancestors, prose: Totals, measures: Measures
) -> int:
    """Finds the headline, and measures each leaf's place from it. Returns its leaf."""
    if not blocks.leaves:
        return 0
    headline: cython.int = 0
    best = -1.0
    for each in page.leaves:
        likeness = _likeness(each, texts, ancestors, prose)
        if likeness > best:
            headline, best = each.index, likeness
    # The smallest block that joins the headline to some prose is the story. What lies outside came after it.
    story = blocks.of_leaf[headline]
    while story.index and prose.within(story) <= _PROSE_OF_A_STORY:
        story = blocks.around(story)
    measures.put_for_page("headline_likeness", best)
    measures.put_for_page("headline_story_prose", prose.within(story))

    # For each block: 1 if the closest <article> round it holds the headline, -1 if it does not, and 0 without any.
    in_article: views.Ints = views.zero_ints(len(blocks.all))
    for block in blocks.all:
        in_article[block.index] = 2 * block.holds(headline) - 1 if block.is_article else in_article[block.parent]
    with_headline: list[Block] = blocks.shared_with(headline)
    headings: cython.int = 0
    for leaf in range(blocks.leaves):
        block = blocks.of_leaf[leaf]
        shared = with_headline[block.index]
        measures.put("after_headline", leaf, leaf - headline)
        measures.put("prose_after_headline", leaf, ratio(prose.before(leaf) - prose.before(headline), prose.whole))
        measures.put("with_headline_share", leaf, ratio(prose.within(shared), prose.whole))
        measures.put("levels_above_headline_story", leaf, story.level - shared.level)
        measures.put("in_headline_article", leaf, in_article[block.index])
        measures.put("levels_above_headline", leaf, blocks.of_leaf[headline].level - shared.level)
        headings += leaf > headline and page.leaves[leaf].block.tag in HEADING
        measures.put("headings_since_headline", leaf, headings)
    return headline


@cython.cfunc
def _likeness(leaf: Leaf, texts: Texts, ancestors: Ancestors, prose: Totals) -> cython.double:
    """The headline is the leaf most like the title, with a bonus for headings that prose follows."""
    index = leaf.index
    as_heading = (leaf.block.tag in HEADING) - ratio(leaf.link_size, leaf.size)
    before_prose = min(ratio(prose.between(index + 1, index + 15), prose.whole / 10), 1.0)
    as_markup = (leaf.block.tag == "h1") - 0.7 * ancestors.is_framed(index)
    return texts.title_match[index] + 0.3 * as_markup + 0.15 * as_heading + 0.15 * before_prose


def put_offer(headline: cython.int, blocks: Blocks, prices: Totals, measures: Measures) -> None:
    """The price closest to the headline is a product's own. The block that joins the two is its buy box."""
    price: cython.int = -1
    distance: cython.int = _FARTHEST_PRICE
    for leaf in range(max(headline - _FARTHEST_PRICE // 4, 0), min(headline + _FARTHEST_PRICE, blocks.leaves)):
        away: cython.int = max(leaf - headline, 4 * (headline - leaf))
        if prices.between(leaf, leaf + 1) and away < distance:
            price, distance = leaf, away
    box = blocks.of_leaf[price] if price >= 0 else blocks.all[0]
    while box.index and not box.holds(headline):
        box = blocks.around(box)
    measures.put_for_page("page_prices", prices.whole)
    measures.put_for_page("price_distance", distance)
    measures.put_for_page("buy_box_prices", prices.within(box) if price >= 0 else 0)
    for leaf in range(blocks.leaves):
        measures.put("in_buy_box", leaf, 10 / (box.leaves + 10) if price >= 0 and box.holds(leaf) else 0)
