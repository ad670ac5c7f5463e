# cython: infer_types=True
"""A list is the blocks that stand at one route, in however many rows or columns. Its items are measured together."""

from __future__ import annotations

import cython

from denoise import views
from denoise.model.features.ancestors import Ancestors
from denoise.model.features.blocks import Block, Blocks, Groups, Totals
from denoise.model.features.measures import Measures, ratio
from denoise.model.features.text import Texts

_FEWEST_ITEMS = cython.declare(cython.int, 3)
# A leaf adds no more than this to the weight of a list, so that many titles outweigh one long comment.
_HEAVIEST_LEAF = cython.declare(cython.double, 100)
_WEIGHT_OF_A_PICTURE = cython.declare(cython.double, 30)


@cython.final
@cython.cclass
class Lists:
    blocks: Blocks
    routes: Groups
    prices: Totals
    # For each block: the item round it, itself included, whose list weighs most; or 0.
    item: views.Ints
    # For each block, of its list: the weight, and the first and the end of the leaves that it spans.
    weights: views.Doubles
    ends: views.Ints
    # The first item of the list that weighs most, or the root if there is no list.
    main: Block
    _links: Totals
    _headline: cython.int

    def __init__(
        self,
        blocks: Blocks,
        texts: Texts,
        ancestors: Ancestors,
        size: views.Doubles,
        links: Totals,
        headline: cython.int,
    ) -> None:
        count = len(blocks.all)
        self.blocks, self._links, self._headline = blocks, links, headline
        self.prices, weight = Totals(blocks.leaves), Totals(blocks.leaves)
        for leaf in range(blocks.leaves):
            self.prices.add(1 if texts.is_price[leaf] else 0)
            is_new: cython.bint = texts.copies.first[leaf] == leaf and not ancestors.is_framed(leaf)
            weight.add(min(size[leaf], _HEAVIEST_LEAF) if is_new else 0.0)
        keys: views.Hashes = views.zero_hashes(count)
        for block in blocks.all:
            keys[block.index] = block.route
        self.routes = routes = Groups(keys)
        own: views.Doubles = views.zero_doubles(count)
        heaviest: views.Doubles = views.zero_doubles(count)
        self.ends = views.zero_ints(count)
        for block in blocks.all:
            if block.index and routes.sizes[block.index] >= _FEWEST_ITEMS and weight.within(block):
                first = routes.first[block.index]
                own[block.index] = weight.within(block) + (_WEIGHT_OF_A_PICTURE if block.images else 0.0)
                heaviest[first], self.ends[first] = max(heaviest[first], own[block.index]), block.end
        # Without its heaviest item, a page's row of columns is no rival to the list in one of them.
        self.weights, self.item = routes.sums(own), views.zero_ints(count)
        for block in blocks.all:
            at, outer = block.index, self.item[block.parent]
            self.weights[at] = max(self.weights[at] - 1.5 * heaviest[routes.first[at]], 0.0)
            self.item[at] = at if self.weights[at] > self.weights[outer] else outer
        self.main = blocks.best(self.weights)

    @cython.ccall
    def sums(self, of_leaves: Totals) -> views.Doubles:
        """For each block, the sum over the leaves of its whole list."""
        sums: views.Doubles = views.zero_doubles(len(self.blocks.all))
        for block in self.blocks.all:
            sums[block.index] = of_leaves.within(block)
        return self.routes.sums(sums)

    @cython.ccall
    def put(self, size: Totals, prose: Totals, measures: Measures) -> cython.void:
        blocks, routes, main, headline = self.blocks, self.routes, self.main, self._headline
        sizes, links, prices = self.sums(size), self.sums(self._links), self.sums(self.prices)
        pictured: views.Doubles = views.zero_doubles(len(blocks.all))
        for block in blocks.all:
            pictured[block.index] = block.images > 0
        pictured = routes.sums(pictured)
        items: cython.int = routes.sizes[main.index]
        has_main: cython.bint = main.index != 0
        measures.put_for_page("main_list_items", has_main * items)
        measures.put_for_page("main_list_share", has_main * ratio(sizes[main.index], size.whole))
        measures.put_for_page("main_list_link_share", has_main * ratio(links[main.index], sizes[main.index]))
        measures.put_for_page("main_list_prices", has_main * prices[main.index] / items)
        measures.put_for_page("main_list_pictures", has_main * pictured[main.index] / items)
        measures.put_for_page("main_list_after_prose", prose.before(main.first) - prose.before(headline))
        for leaf in range(blocks.leaves):
            item = blocks.all[self.item[blocks.of_leaf[leaf].index]]
            at, first = item.index, blocks.all[routes.first[item.index]]
            inside: cython.bint = at != 0
            items = routes.sizes[at]
            measures.put("list_items", leaf, inside * items)
            measures.put("list_weight", leaf, ratio(self.weights[at], self.weights[main.index]))
            measures.put("list_link_share", leaf, ratio(links[at], sizes[at]) if inside else -1)
            measures.put("list_item_size", leaf, inside * sizes[at] / items)
            measures.put("list_prices", leaf, inside * prices[at] / items)
            measures.put("list_pictures", leaf, inside * pictured[at] / items)
            measures.put("list_after_prose", leaf, inside * (prose.before(first.first) - prose.before(headline)))
            measures.put("list_spans_headline", leaf, inside and first.first <= headline < self.ends[first.index])
            measures.put(
                "main_list_distance",
                leaf,
                has_main * (min(leaf - main.first, 0) + max(leaf + 1 - self.ends[main.index], 0)),
            )
