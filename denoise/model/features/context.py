# cython: infer_types=True
"""What the network made of a leaf's surroundings, so that a list or a section can stand or fall together."""

from __future__ import annotations

import cython

from denoise import views
from denoise.model.features.blocks import FAR, Distances, Totals
from denoise.model.features.measures import ratio, rounded
from denoise.model.features.page import PageFeatures

_FAR = cython.declare(cython.int, FAR)
# Sums are of whole numbers, in thousandths, so that the leaves before a run cannot affect its rounding.
_STEPS = cython.declare(cython.double, 1000)


def put_context(features: PageFeatures, prior: views.Doubles) -> None:
    measures, blocks, size = features.measures, features.blocks, features.size_totals
    # How many of each leaf's bytes are expected to be content.
    content, sure = Totals(features.leaves), 0.0
    for leaf in range(features.leaves):
        expected = rounded(prior[leaf] * features.size[leaf])
        content.add(expected)
        sure += expected if prior[leaf] > 0.8 else 0.0
    measures.put_for_page("page_content", content.whole)
    measures.put_for_page("page_sure_share", ratio(sure, content.whole))
    _put_neighbours(features, prior, content)
    _put_paths(features, prior, content)
    _put_sections(features, prior, content)
    put_means(features, prior, "prior")
    # The block that the network would keep, if it had to keep exactly one.
    gain: views.Doubles = views.zero_doubles(len(blocks.all))
    for block in blocks.all:
        gain[block.index] = 2 * content.within(block) - size.within(block)
    blocks.put_relation(blocks.best(gain), "main", measures)


@cython.cfunc
def _put_neighbours(features: PageFeatures, prior: views.Doubles, content: Totals) -> cython.void:
    measures, blocks, count = features.measures, features.blocks, features.leaves
    to_content = Distances([prior[leaf] > 0.6 for leaf in range(count)])
    for leaf in range(count):
        block = blocks.of_leaf[leaf]
        measures.put("prior", leaf, prior[leaf])
        measures.put("previous_prior", leaf, prior[leaf - 1] if leaf else -1)
        measures.put("next_prior", leaf, prior[leaf + 1] if leaf + 1 < count else -1)
        measures.put("content_share", leaf, features.size[leaf] / (content.whole + 50))
        measures.put("content_before", leaf, ratio(content.before(leaf), content.whole))
        measures.put("content_back", leaf, to_content.back[leaf])
        measures.put("content_on", leaf, to_content.on[leaf])
        measures.put("block1_content_share", leaf, ratio(content.within(block), content.whole))
        measures.put("block2_content_share", leaf, ratio(content.within(blocks.around(block)), content.whole))


@cython.cfunc
def _put_paths(features: PageFeatures, prior: views.Doubles, content: Totals) -> cython.void:
    # These are gathered at each path's first leaf.
    best: views.Doubles = views.zero_doubles(features.leaves)
    total: views.Doubles = views.zero_doubles(features.leaves)
    for leaf in range(features.leaves):
        first = features.paths.first[leaf]
        best[first] = max(best[first], prior[leaf])
        total[first] += content.between(leaf, leaf + 1)
    for leaf in range(features.leaves):
        first = features.paths.first[leaf]
        features.measures.put("best_path_prior", leaf, best[first])
        features.measures.put("path_content_share", leaf, ratio(total[first], content.whole))


@cython.cfunc
def _put_sections(features: PageFeatures, prior: views.Doubles, content: Totals) -> cython.void:
    """The mean prior from one heading to the next, and in a record and its twins."""
    measures, records, size = features.measures, features.records, features.size_totals
    twins_content: views.Doubles = records.sums(content)
    twins_size: views.Doubles = records.sums(size)
    list_content: views.Doubles = features.lists.sums(content)
    list_size: views.Doubles = features.lists.sums(size)
    first = end = 0
    for leaf in range(features.leaves):
        if leaf == end:
            first, end = leaf, leaf + 1
            while end < features.leaves and not features.is_heading[end]:
                end += 1
        block, since_heading = features.blocks.of_leaf[leaf].index, features.since_heading[leaf]
        inner, outer = records.inner[block], records.outer[block]
        item = features.lists.item[block]
        measures.put("list_prior", leaf, ratio(list_content[item], list_size[item]) if item else -1)
        measures.put("list_content_share", leaf, ratio(list_content[item], content.whole) if item else -1)
        measures.put("heading_prior", leaf, prior[leaf - since_heading] if since_heading < _FAR else -1)
        measures.put("section_prior", leaf, ratio(content.between(first, end), size.between(first, end)))
        measures.put("record_prior", leaf, ratio(twins_content[inner], twins_size[inner]) if inner else -1)
        measures.put("outer_record_prior", leaf, ratio(twins_content[outer], twins_size[outer]) if outer else -1)


def put_means(features: PageFeatures, values: views.Doubles, name: str) -> None:
    """Means of a value, weighted by size, over the leaf's blocks and its neighbours on either side."""
    measures, blocks, size = features.measures, features.blocks, features.size_totals
    of_block1, of_block2, of_block3 = f"block1_{name}", f"block2_{name}", f"block3_{name}"
    earlier, later = f"earlier_{name}", f"later_{name}"
    weighted = Totals(features.leaves)
    for leaf in range(features.leaves):
        weighted.add(rounded(values[leaf] * features.size[leaf] * _STEPS))
    means: views.Doubles = views.zero_doubles(len(blocks.all))
    for block in blocks.all:
        means[block.index] = ratio(weighted.within(block), size.within(block) * _STEPS)
    for leaf in range(features.leaves):
        block = blocks.of_leaf[leaf]
        measures.put(of_block1, leaf, means[block.index])
        measures.put(of_block2, leaf, means[block.parent])
        measures.put(of_block3, leaf, means[blocks.around(block).parent])
        measures.put(earlier, leaf, ratio(weighted.between(leaf - 4, leaf), size.between(leaf - 4, leaf) * _STEPS))
        measures.put(
            later, leaf, ratio(weighted.between(leaf + 1, leaf + 5), size.between(leaf + 1, leaf + 5) * _STEPS)
        )
