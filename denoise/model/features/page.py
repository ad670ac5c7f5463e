# cython: infer_types=True
"""What a page alone says about each of its leaves."""

from __future__ import annotations

import cython
import numpy as np
from numpy.typing import NDArray

from denoise import views
from denoise.model.features.ancestors import Ancestors, put_hints
from denoise.model.features.blocks import Block, Blocks, Distances, Groups, Totals
from denoise.model.features.measures import Measures, ratio
from denoise.model.features.records import Records, put_records
from denoise.model.features.summary import Summary
from denoise.model.features.text import Texts
from denoise.page.nodes import Leaf
from denoise.page.page import Page
from denoise.page.tags import HEADING
from denoise.site.outline import ending_of

_PROSE_OF_A_STORY = cython.declare(cython.int, 120)
# Few labelled pages have a text of more leaves. These measures grow with it.
_LEAVES_OF_A_LONG_TEXT = cython.declare(cython.int, 150)
_OF_LENGTH = "page_leaves page_prose headline_story_prose after_headline path_leaves block1_children place_in_block"


@cython.final
@cython.cclass
class PageFeatures:
    """All that the model is told about a page before it knows the site. It does not keep the page's tree alive."""

    leaves: cython.int
    measures: Measures
    blocks: Blocks
    records: Records
    texts: Texts
    ancestors: Ancestors
    vocabulary: NDArray[np.intp]
    # The leaves that have the same path.
    paths: Groups
    # For each leaf. Prose is text outside links, less a menu item's worth; so short labels count for nothing.
    size: views.Doubles
    link_share: views.Doubles
    prose: views.Doubles
    size_totals: Totals
    prose_totals: Totals
    is_heading: list[bool]
    since_heading: views.Ints
    # The leaf that is most likely the headline, and a hash of the title.
    headline: cython.int
    title: cython.ulonglong

    def __init__(self, page: Page) -> None:
        self.leaves = count = len(page.leaves)
        self.measures = measures = Measures(count)
        summary = Summary(page)
        self.title = summary.title_hash()
        self.texts = Texts(page, summary.title, summary.description, measures)
        self.blocks = Blocks(page)
        self.records = Records(self.blocks)

        self.size, self.link_share = views.zero_doubles(count), views.zero_doubles(count)
        self.prose, self.is_heading = views.zero_doubles(count), []
        self.size_totals, self.prose_totals = Totals(count), Totals(count)
        link_size, numeric, linked_headings = Totals(count), Totals(count), Totals(count)
        for leaf in page.leaves:
            index = leaf.index
            is_heading: cython.bint = leaf.block.tag in HEADING
            self.size[index], self.link_share[index] = leaf.size, ratio(leaf.link_size, leaf.size)
            self.prose[index] = max(leaf.size - leaf.link_size - 20, 0) // self.texts.copies.sizes[index]
            self.is_heading.append(is_heading)
            self.size_totals.add(leaf.size)
            self.prose_totals.add(self.prose[index])
            link_size.add(leaf.link_size)
            numeric.add(1 if self.texts.is_numeric[index] else 0)
            linked_headings.add(is_heading and self.link_share[index] > 0.5)
        self.since_heading = Distances(self.is_heading).back
        self.ancestors = Ancestors(page, self.prose_totals)
        self.vocabulary = summary.vocabulary(self.texts, self.ancestors)

        _put_markup(self, page)
        _put_lines(self, page, link_size)
        _put_neighbours(self, link_size, numeric)
        _put_blocks(self, link_size)
        _put_densest(self, link_size)
        self.paths = _put_paths(self, page)
        self.headline = _put_headline(self, page)
        put_hints(self.ancestors, self.prose_totals, measures)
        put_records(self.records, self.size_totals, self.prose_totals, numeric, linked_headings, measures)
        summary.put_claims(measures)
        _shorten_long_text(self)


@cython.cfunc
def _put_markup(features: PageFeatures, page: Page) -> cython.void:
    measures = features.measures
    for leaf in page.leaves:
        index, tag = leaf.index, leaf.block.tag
        is_last: cython.bint = index == features.leaves - 1
        measures.put("size", index, leaf.size)
        measures.put("link_share", index, features.link_share[index])
        measures.put("is_partly_link", index, leaf.link_size < leaf.size < 2 * leaf.link_size)
        measures.put("links_within_page", index, _links_within_page(page, leaf))
        measures.put("is_paragraph", index, tag == "p")
        measures.put("is_code", index, tag == "pre")
        measures.put("is_item", index, tag == "li")
        measures.put("is_cell", index, tag in ("td", "th"))
        measures.put("is_definition", index, tag in ("dt", "dd"))
        measures.put("is_heading", index, 1 if features.is_heading[index] else 0)
        measures.put("is_h1", index, tag == "h1")
        measures.put("is_field", index, leaf.node is not leaf.block)
        measures.put("is_named", index, leaf.node.name != 0)
        measures.put("gap", index, leaf.gap)
        measures.put("tags_before", index, leaf.first_tag - page.leaves[index - 1].last_tag if index else 0)
        measures.put("tags_after", index, 0 if is_last else page.leaves[index + 1].first_tag - leaf.last_tag)


@cython.cfunc
def _links_within_page(page: Page, leaf: Leaf) -> cython.int:
    links = 0
    for index in range(leaf.first_piece, leaf.end_piece):
        piece = page.pieces[index]
        if piece.starts_link and page.nodes[piece.link].get("href").startswith("#"):
            links += 1
    return links


@cython.cfunc
def _put_lines(features: PageFeatures, page: Page, link_size: Totals) -> cython.void:
    """A line is a run of leaves in one block."""
    first = end = 0
    for leaf in page.leaves:
        if leaf.index == end:
            first = end
            while end < features.leaves and page.leaves[end].block is leaf.block:
                end += 1
        line_size = features.size_totals.between(first, end)
        features.measures.put("line_size", leaf.index, line_size)
        features.measures.put("line_link_share", leaf.index, ratio(link_size.between(first, end), line_size))


@cython.cfunc
def _put_neighbours(features: PageFeatures, link_size: Totals, numeric: Totals) -> cython.void:
    measures, prose = features.measures, features.prose_totals
    measures.put_for_page("page_prose", prose.whole)
    measures.put_for_page("page_leaves", features.leaves)
    measures.put_for_page("page_link_share", ratio(link_size.whole, features.size_totals.whole))
    for leaf in range(features.leaves):
        measures.put("prose_share", leaf, ratio(features.prose[leaf], prose.whole))
        measures.put("prose_before", leaf, ratio(prose.before(leaf), prose.whole))
        measures.put("previous_link_share", leaf, features.link_share[leaf - 1] if leaf else -1)
        measures.put("next_prose", leaf, prose.between(leaf + 1, leaf + 6))
        measures.put("since_heading", leaf, features.since_heading[leaf])
        measures.put("near_numeric", leaf, numeric.between(leaf - 4, leaf + 5))


@cython.cfunc
def _put_blocks(features: PageFeatures, link_size: Totals) -> cython.void:
    """Block 1 is the closest round a leaf, block 2 the one round that, and so on."""
    measures, blocks, size, prose = features.measures, features.blocks, features.size_totals, features.prose_totals
    copied = Totals(features.leaves)
    for leaf in range(features.leaves):
        copied.add(features.size[leaf] if features.texts.copies.first[leaf] < leaf else 0)
    for leaf in range(features.leaves):
        block1 = blocks.of_leaf[leaf]
        block2 = blocks.around(block1)
        block3 = blocks.around(block2)
        block4 = blocks.around(block3)
        measures.put("block1_link_share", leaf, link_size.share_of(size, block1))
        measures.put("block2_link_share", leaf, link_size.share_of(size, block2))
        measures.put("block3_link_share", leaf, link_size.share_of(size, block3))
        measures.put("block4_link_share", leaf, link_size.share_of(size, block4))
        measures.put("block1_prose_share", leaf, ratio(prose.within(block1), prose.whole))
        measures.put("block3_prose_share", leaf, ratio(prose.within(block3), prose.whole))
        measures.put("block1_mean_size", leaf, ratio(size.within(block1), block1.leaves))
        measures.put("block3_mean_size", leaf, ratio(size.within(block3), block3.leaves))
        measures.put("block1_children", leaf, block1.children)
        measures.put("block2_controls", leaf, block2.controls / max(block2.leaves, 1))
        measures.put("block1_copies", leaf, copied.share_of(size, block1))
        measures.put("place_in_block", leaf, leaf - block1.first)


@cython.cfunc
def _put_densest(features: PageFeatures, link_size: Totals) -> cython.void:
    """The block that most prose sits right under is the classic guess at the article."""
    measures, blocks, prose = features.measures, features.blocks, features.prose_totals
    weight: views.Doubles = blocks.close_sums(features.prose)
    unlinked: views.Doubles = views.zero_doubles(len(blocks.all))
    for block in blocks.all:
        unlinked[block.index] = weight[block.index] * (1 - link_size.share_of(features.size_totals, block))
    densest = blocks.best(unlinked)
    for leaf in range(features.leaves):
        measures.put("density", leaf, ratio(weight[blocks.of_leaf[leaf].index], weight[densest.index]))
    measures.put_for_page("densest_share", ratio(prose.within(densest), prose.whole))
    blocks.put_relation(densest, "densest", measures)


@cython.cfunc
def _put_paths(features: PageFeatures, page: Page) -> Groups:
    """Measures of the page's leaves at the same path. Returns their groups."""
    measures, count, of_leaf = features.measures, features.leaves, features.blocks.of_leaf
    path_keys: views.Hashes = views.zero_hashes(count)
    ending_keys: views.Hashes = views.zero_hashes(count)
    for each in page.leaves:
        path_keys[each.index], ending_keys[each.index] = each.path, ending_of(page, each)
    paths = Groups(path_keys)
    size, prose, link_share = paths.sums(features.size), paths.sums(features.prose), paths.sums(features.link_share)
    ending_prose = Groups(ending_keys).sums(features.prose)
    # These are summed at each group's first leaf.
    spread: views.Doubles = views.zero_doubles(count)
    repeated: views.Ints = views.zero_ints(count)
    stretches: views.Ints = views.zero_ints(count)
    for leaf in range(count):
        first = paths.first[leaf]
        spread[first] += abs(features.size[leaf] * paths.sizes[leaf] - size[leaf])
        repeated[first] += features.texts.copies.sizes[leaf] > 1
        stretches[first] += not leaf or of_leaf[leaf - 1] is not of_leaf[leaf]
    for leaf in range(count):
        first, leaves = paths.first[leaf], paths.sizes[leaf]
        measures.put("path_leaves", leaf, leaves)
        measures.put("path_prose_share", leaf, ratio(prose[leaf], features.prose_totals.whole))
        measures.put("path_mean_size", leaf, size[leaf] / leaves)
        measures.put("path_size_spread", leaf, ratio(spread[first], size[leaf] * leaves))
        measures.put("path_link_share", leaf, link_share[leaf] / leaves)
        measures.put("path_repeated", leaf, repeated[first] / leaves)
        measures.put("path_blocks", leaf, stretches[first])
        measures.put("ending_prose_share", leaf, ratio(ending_prose[leaf], features.prose_totals.whole))
    return paths


@cython.cfunc
def _put_headline(features: PageFeatures, page: Page) -> cython.int:
    """Finds the headline, and measures each leaf's place from it. Returns its leaf."""
    measures, blocks, prose = features.measures, features.blocks, features.prose_totals
    if not features.leaves:
        return 0
    headline, best = 0, _headline_likeness(features, page.leaves[0])
    for each in page.leaves:
        likeness = _headline_likeness(features, each)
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
    for leaf in range(features.leaves):
        block = blocks.of_leaf[leaf]
        shared = with_headline[block.index]
        measures.put("after_headline", leaf, leaf - headline)
        measures.put("prose_after_headline", leaf, ratio(prose.before(leaf) - prose.before(headline), prose.whole))
        measures.put("with_headline_share", leaf, ratio(prose.within(shared), prose.whole))
        measures.put("levels_above_headline_story", leaf, story.level - shared.level)
        measures.put("in_headline_article", leaf, in_article[block.index])
    return headline


@cython.cfunc
def _headline_likeness(features: PageFeatures, leaf: Leaf) -> cython.double:
    """The headline is the leaf most like the title, with a bonus for headings that prose follows."""
    index, prose = leaf.index, features.prose_totals
    as_heading = (1 if features.is_heading[index] else 0) - features.link_share[index]
    before_prose = min(ratio(prose.between(index + 1, index + 15), prose.whole / 10), 1.0)
    return features.texts.title_match[index] + 0.3 * (leaf.block.tag == "h1") + 0.15 * as_heading + 0.15 * before_prose


@cython.cfunc
def _shorten_long_text(features: PageFeatures) -> cython.void:
    """The model has learned that what lies thousands of leaves below a headline is noise, which in a book it is not.

    So a page that is mostly one long text, at one path, is measured as if that had an ordinary length.
    """
    measures = features.measures
    for leaf in range(features.leaves):
        leaves = features.paths.sizes[leaf]
        if leaves > _LEAVES_OF_A_LONG_TEXT and features.paths.first[leaf] == leaf:
            unlinked = leaves * measures.get("path_mean_size", leaf) * (1 - measures.get("path_link_share", leaf))
            if 2 * unlinked > features.size_totals.whole:
                for name in _OF_LENGTH.split():
                    measures[name][:] *= _LEAVES_OF_A_LONG_TEXT / leaves
                is_below_heading = np.cumsum(features.is_heading) > features.is_heading
                measures["since_heading"][is_below_heading] *= _LEAVES_OF_A_LONG_TEXT / leaves
                return
