# cython: infer_types=True
"""What a page alone says about each of its leaves."""

from __future__ import annotations

import cython
import numpy as np
from numpy.typing import NDArray

from denoise import views
from denoise.model.features.ancestors import Ancestors, put_hints
from denoise.model.features.blocks import Blocks, Distances, Groups, Totals
from denoise.model.features.headline import put_headline, put_offer
from denoise.model.features.lists import Lists
from denoise.model.features.measures import Measures, ratio
from denoise.model.features.records import Records, put_records
from denoise.model.features.summary import Summary
from denoise.model.features.text import Texts
from denoise.page.page import Page
from denoise.page.tags import HEADING
from denoise.site.outline import ending_of

# Few labelled pages have a text of more leaves. These measures grow with it.
_LEAVES_OF_A_LONG_TEXT = cython.declare(cython.int, 150)
_OF_LENGTH = "page_leaves page_prose headline_story_prose after_headline path_leaves block1_children place_in_block"
_OF_SHAPE = """link_share size is_paragraph is_code is_cell is_item is_heading ends_sentence ends_cut number_share
    list_weight path_leaves path_blocks density path_prose_share in_description"""
_MEANS = [(f"overall_{name}", name) for name in _OF_SHAPE.split()]


@cython.final
@cython.cclass
class PageFeatures:
    """All that the model is told about a page before it knows the site. It does not keep the page's tree alive."""

    leaves: cython.int
    measures: Measures
    blocks: Blocks
    records: Records
    lists: Lists
    texts: Texts
    ancestors: Ancestors
    # What the page's type is guessed from: its words, and measures of it as a whole.
    vocabulary: NDArray[np.intp]
    shape: dict[str, float]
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
        link_size, numeric = Totals(count), Totals(count)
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
        self.since_heading = Distances(self.is_heading).back
        self.ancestors = Ancestors(page, self.prose_totals)
        self.vocabulary = summary.vocabulary(self.texts, self.ancestors)

        _put_markup(self, page)
        _put_lines(self, page, link_size)
        _put_neighbours(self, link_size, numeric)
        _put_blocks(self, link_size)
        _put_densest(self, link_size)
        self.paths = _put_paths(self, page)
        self.headline = put_headline(page, self.blocks, self.texts, self.ancestors, self.prose_totals, measures)
        put_hints(self.ancestors, self.prose_totals, measures)
        put_records(self.records, self.size_totals, self.prose_totals, numeric, measures)
        self.lists = Lists(self.blocks, self.texts, self.ancestors, self.size, link_size, self.headline)
        self.lists.put(self.size_totals, self.prose_totals, measures)
        put_offer(self.headline, self.blocks, self.lists.prices, measures)
        summary.put_claims(measures)
        _shorten_long_text(self)
        self.shape = _shape_of(self)


@cython.cfunc
def _shape_of(features: PageFeatures) -> dict[str, float]:
    """Means are by size, over what is in no menu or footer."""
    shape, own, size = features.measures.of_page.copy(), [], 1.0
    for leaf in range(features.leaves):
        if not features.ancestors.is_framed(leaf):
            own.append(leaf)
            size += features.size[leaf]
    for mean, name in _MEANS:
        shape[mean] = features.measures.weighted_sum(name, features.size, own) / size if own else 0.0
    return shape


@cython.cfunc
def _put_markup(features: PageFeatures, page: Page) -> cython.void:
    measures = features.measures
    images: cython.int = 0
    for leaf in page.leaves:
        index, tag = leaf.index, leaf.block.tag
        is_last: cython.bint = index == features.leaves - 1
        measures.put("size", index, leaf.size)
        measures.put("link_share", index, features.link_share[index])
        measures.put("is_partly_link", index, leaf.link_size < leaf.size < 2 * leaf.link_size)
        piece = page.pieces[leaf.first_piece]
        target: str = page.nodes[piece.link].get("href") if piece.link else ""
        measures.put("links_within_page", index, target.startswith("#") or target.startswith("javascript"))
        inner, outer = piece.node.tag, page.nodes[piece.node.parent].tag
        measures.put("is_control", index, inner in ("button", "label") or outer in ("button", "label"))
        measures.put("is_bold", index, inner in ("b", "strong") or outer in ("b", "strong"))
        seen = images
        while images < len(page.images) and page.images[images].index < piece.nodes_before:
            images += 1
        measures.put("images_before", index, images - seen)
        measures.put("is_paragraph", index, tag == "p")
        measures.put("is_code", index, tag == "pre")
        measures.put("is_item", index, tag == "li")
        measures.put("is_cell", index, tag in ("td", "th"))
        measures.put("is_definition", index, tag in ("dt", "dd"))
        measures.put("is_heading", index, 1 if features.is_heading[index] else 0)
        measures.put("is_h1", index, tag == "h1")
        measures.put("is_field", index, leaf.node is not leaf.block)
        measures.put("is_named", index, leaf.node.name != 0)
        measures.put("tags_after", index, 0 if is_last else page.leaves[index + 1].first_tag - leaf.last_tag)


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
