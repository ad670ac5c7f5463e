# cython: infer_types=True
"""A listing's items are kept together, whatever the scores of their single leaves. `keep_` works in place."""

from __future__ import annotations

import cython

from denoise import views
from denoise.model.features.page import PageFeatures
from denoise.site.sampling import PAGES_TO_SHOW_DESIGN

# So many items of a list never share a name.
_FEWEST_BUTTONS = 3
_LEAVES_OF_A_CARD = 5
_HARDLY = cython.declare(cython.double, 0.25)
_UNVARIED = cython.declare(cython.double, 0.01)
# In bytes.
_NEXT_TO_NOTHING, _HEAVIEST_LEAF = 60, 200


def keep_items(features: PageFeatures, kept: list[bool], chance: views.Doubles) -> None:
    if features.measures.of_page["page_worded_as_listing"] >= 0.5:
        _keep_offers(features, kept)
        _keep_whole_list(features, kept, chance)


def _keep_offers(features: PageFeatures, kept: list[bool]) -> None:
    """One price that is kept speaks for all at its path, and each for the name of its item.

    This needs no list, so it also serves a category of one or two products.
    """
    prices = [leaf for leaf in range(features.leaves) if features.texts.is_price[leaf]]
    kept_paths = {features.paths.first[leaf] for leaf in prices if kept[leaf]}
    for price in prices:
        if features.paths.first[price] in kept_paths:
            kept[price], first = True, max(features.blocks.of_leaf[price].first, price - _LEAVES_OF_A_CARD)
            for leaf in reversed(range(first, price)):
                if features.is_heading[leaf] and features.link_share[leaf]:
                    kept[leaf] = True
                    break


def _keep_whole_list(features: PageFeatures, kept: list[bool], chance: views.Doubles) -> None:
    """What stands at one path in the items is kept together. In a shop that includes names and prices."""
    measures, paths = features.measures, features.paths
    # Categories may share most of their items. If that leaves the page next to nothing, it is judged alone.
    if sum([features.size[leaf] for leaf in range(features.leaves) if kept[leaf]]) < _NEXT_TO_NOTHING:
        chance = measures.column("lone_prior")
        for leaf in range(features.leaves):
            # What stands at its path on every page is template even so.
            if measures.get("admj", leaf) < _UNVARIED and measures.get("site_pages", leaf) > PAGES_TO_SHOW_DESIGN:
                chance[leaf] = 0.0
    inside = _likeliest_list(features, chance)
    if not inside or max([chance[leaf] for leaf in inside]) < _HARDLY:
        return
    chances, names = paths.sums(chance), views.zero_doubles(features.leaves)
    for leaf in inside:
        if features.texts.copies.sizes[leaf] < _FEWEST_BUTTONS and not features.texts.is_price[leaf]:
            names[paths.first[leaf]] += features.size[leaf] * features.link_share[leaf] * chance[leaf]
    name_path = max(inside, key=names.__getitem__)
    is_shop = measures.get("list_prices", inside[0]) >= 0.5
    for leaf in inside:
        is_offer = features.texts.is_price[leaf] or (paths.first[leaf] == name_path and names[name_path] > 0)
        is_button = features.texts.copies.sizes[leaf] >= _FEWEST_BUTTONS
        if (is_shop and is_offer) or (chances[leaf] > _HARDLY * paths.sizes[leaf] and not is_button):
            kept[leaf] = True


def _likeliest_list(features: PageFeatures, chance: views.Doubles) -> list[int]:
    """The leaves of the list that has most content."""
    # A list is known by its first item.
    list_of = [features.lists.routes.first[features.lists.item[block.index]] for block in features.blocks.of_leaf]
    content: views.Doubles = views.zero_doubles(len(features.blocks.all))
    for leaf in range(features.leaves):
        content[list_of[leaf]] += chance[leaf] * min(features.size[leaf], _HEAVIEST_LEAF) if list_of[leaf] else 0.0
    best = features.blocks.best(content).index
    return [leaf for leaf in range(features.leaves) if best and list_of[leaf] == best]
