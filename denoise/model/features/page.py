"""What a page alone says about each of its leaves."""

from dataclasses import dataclass

import numpy as np

from denoise.arrays import (
    Array,
    Floats,
    Hashes,
    Ints,
    best_in_each,
    mix,
    owners,
    run_bounds,
    sums_between,
)
from denoise.model.features.ancestors import Ancestors, hint_measures
from denoise.model.features.blocks import Blocks, ratio
from denoise.model.features.text import Measures, overlap, pairs, text_hashes, word_shapes
from denoise.page.batch import PageBatch
from denoise.page.summary import PageWords, claimed_kinds, description_words, title_words
from denoise.page.tags import CODES, HEADING, NAMES
from denoise.page.words import Words, find_words

# In an order that puts like with like, so that one split of a tree can take several.
_TAG_ORDER = "pre p blockquote dd dt td th caption figcaption h6 h5 h4 h3 h2 h1 summary li div span a time label button"
_TAG_RANK = np.full(len(NAMES), _TAG_ORDER.split().index("div"))
_TAG_RANK[[CODES[name] for name in _TAG_ORDER.split()]] = range(len(_TAG_ORDER.split()))


@dataclass(frozen=True)
class PageFeatures:
    """All that the model is told about a batch of pages before it knows their sites."""

    blocks: Blocks
    measures: Measures
    words: Words
    word_bounds: Ints
    labelled: Ancestors
    prose: Ints
    # A hash of each leaf's last two steps, and of each page's title.
    ending: Hashes
    title: Hashes


def page_features(batch: PageBatch) -> PageFeatures:
    leaves, elements = batch.leaves, batch.elements
    blocks = Blocks.of(batch)
    words = find_words(leaves.marked_text)
    word_bounds = words.start.searchsorted(leaves.text_bounds)
    title = title_words(batch)
    step = elements.name + elements.tag.astype(np.uint64)
    ending = mix(mix(step[leaves.element]) + step[elements.parent[leaves.element]])

    text = text_hashes(words, word_bounds)
    measures = _own(batch) | word_shapes(leaves, words, word_bounds)
    measures["copies"] = _group_sums(blocks, text, {"copies": np.ones(len(leaves))})["copies"]
    # Prose is text outside links, less a menu item's worth; so short labels count for nothing.
    prose = np.maximum(leaves.size - leaves.link_size - 20, 0) // measures["copies"].astype(np.int64)
    described = description_words(batch)
    described = PageWords(pairs(*described), described.bounds)
    in_description = overlap(pairs(words.hash, word_bounds), word_bounds, leaves.page_bounds, described)
    in_title = overlap(words.hash, word_bounds, leaves.page_bounds, title)
    measures["in_description"] = ratio(in_description, np.minimum(measures["words"], 25) + 2)
    measures["in_title"] = ratio(in_title, measures["words"] + 1)
    title_match = measures["in_title"] * np.minimum(ratio(in_title, np.diff(title.bounds)[blocks.leaf_page]), 1)

    labelled = Ancestors.of(batch, prose)
    measures |= _surroundings(blocks, measures, prose)
    measures |= _same_path(blocks, measures, prose, leaves.path, ending)
    measures |= _headline(blocks, measures, prose, title_match, elements.tag[leaves.block])
    measures |= hint_measures(labelled, blocks, prose)
    measures |= _records(blocks, measures, prose, step[Blocks.branching(batch)])
    measures |= {
        f"page_claims_{kind}": np.array(claim)[blocks.leaf_page] for kind, claim in claimed_kinds(batch).items()
    }
    title_hash = mix(sums_between(title.hash.view(np.int64), title.bounds))
    return PageFeatures(blocks, measures, words, word_bounds, labelled, prose, ending, title_hash)


def _own(batch: PageBatch) -> Measures:
    leaves, elements = batch.leaves, batch.elements
    lines = run_bounds(leaves.block)
    line = owners(lines)
    is_first = np.zeros(len(leaves) + 1, bool)
    is_first[leaves.page_bounds] = True
    return {
        "size": leaves.size,
        "link_share": ratio(leaves.link_size, leaves.size),
        "line_size": sums_between(leaves.size, lines)[line],
        "line_link_share": ratio(sums_between(leaves.link_size, lines), sums_between(leaves.size, lines))[line],
        "tag": _TAG_RANK[elements.tag[leaves.element]],
        "block_tag": _TAG_RANK[elements.tag[leaves.block]],
        "is_heading": HEADING[elements.tag[leaves.block]],
        "is_named": elements.name[leaves.element] != 0,
        "gap": leaves.gap,
        "tags_before": np.where(is_first[:-1], 0, leaves.first_tag - np.roll(leaves.last_tag, 1)),
        "tags_after": np.where(is_first[1:], 0, np.roll(leaves.first_tag, -1) - leaves.last_tag),
    }


def _surroundings(blocks: Blocks, own: Measures, prose: Ints) -> Measures:
    size, link_size = own["size"], np.rint(own["size"] * own["link_share"])
    page_prose, page_size, leaves = (blocks.page_sums(values) for values in (prose, size, np.ones(len(size))))
    measures: Measures = {
        "page_prose": page_prose,
        "page_leaves": leaves,
        "page_link_share": ratio(blocks.page_sums(link_size), page_size),
        "prose_share": ratio(prose, page_prose),
        "prose_before": ratio(blocks.sums_before(prose), page_prose),
    }
    measures["previous_link_share"] = blocks.neighbour(own["link_share"], -1)
    measures["next_prose"] = blocks.window_sums(prose, 1, 6)

    block_prose, block_size, held = blocks.sums(prose), blocks.sums(size), blocks.end - blocks.first
    block_links = ratio(blocks.sums(link_size), block_size)
    for level, block in enumerate(blocks.ancestors, 1):
        measures[f"block{level}_prose_share"] = ratio(block_prose[block], page_prose)
        measures[f"block{level}_link_share"] = block_links[block]
        if level < 4:
            measures[f"block{level}_mean_size"] = ratio(block_size, held)[block]
    measures["block1_children"] = blocks.children[blocks.of_leaf]
    measures["place_in_block"] = np.arange(len(size)) - blocks.first[blocks.of_leaf]

    # The block that most prose sits right under is the classic guess at the article.
    weight = blocks.close_sums(prose)
    densest = best_in_each(blocks.page, weight * (1 - block_links), len(blocks.roots))
    measures["density"] = ratio(weight[blocks.of_leaf], weight[densest][blocks.leaf_page])
    measures["densest_share"] = ratio(block_prose[densest][blocks.leaf_page], page_prose)
    return measures | relation_to(blocks, densest, "densest")


def relation_to(blocks: Blocks, target: Ints, name: str) -> Measures:
    """Where each leaf stands to one block of its page: how many leaves before or after it, and how many levels out."""
    place, block = np.arange(len(blocks.of_leaf)), target[blocks.leaf_page]
    level = blocks.inherit((~blocks.is_root).astype(np.int32), np.add)
    shared = level[blocks.shared_with(blocks.first[target])]
    return {
        f"{name}_distance": np.minimum(place - blocks.first[block], 0) + np.maximum(place + 1 - blocks.end[block], 0),
        f"{name}_levels_up": level[block] - np.minimum(shared, level[block]),
        f"{name}_levels_down": level[blocks.of_leaf] - np.minimum(shared, level[block]),
    }


def _group_sums(blocks: Blocks, key: Hashes, values: Measures) -> Measures:
    """For each leaf, sums over the leaves of its page that have the same key."""
    group = np.unique(blocks.leaf_page << 40 | (key >> np.uint64(24)).view(np.int64), return_inverse=True)[1]
    return {name: np.bincount(group, column)[group] for name, column in values.items()}


def _same_path(blocks: Blocks, own: Measures, prose: Ints, path: Hashes, ending: Hashes) -> Measures:
    columns = {"leaves": np.ones(len(prose)), "prose": prose, "size": own["size"], "links": own["link_share"]}
    columns["repeated"] = own["copies"] > 1
    columns["blocks"] = blocks.neighbour(blocks.of_leaf, -1) != blocks.of_leaf
    at_path, at_ending = _group_sums(blocks, path, columns), _group_sums(blocks, ending, {"prose": prose})
    return {
        "path_leaves": at_path["leaves"],
        "path_prose_share": ratio(at_path["prose"], own["page_prose"]),
        "path_mean_size": at_path["size"] / at_path["leaves"],
        "path_link_share": at_path["links"] / at_path["leaves"],
        "path_repeated": at_path["repeated"] / at_path["leaves"],
        "path_blocks": at_path["blocks"],
        "ending_prose_share": ratio(at_ending["prose"], own["page_prose"]),
    }


def _records(blocks: Blocks, own: Measures, prose: Ints, step: Hashes) -> Measures:
    """A record is a block with siblings like it, such as a post, a comment or a teaser."""
    key = blocks.parent << 32 | (mix(step) >> np.uint64(32)).view(np.int64)
    _, group, twins = np.unique(key, return_inverse=True, return_counts=True)
    block_prose, held = blocks.sums(prose), blocks.end - blocks.first
    group_prose = np.bincount(group, block_prose)[group]
    # Twins are of much the same size, and two large ones are only the page's columns.
    is_record = (twins[group] > 1) & (held > 2) & (twins[group] * held < 6 * held[blocks.parent])
    is_record &= (twins[group] > 2) | (2 * held < held[blocks.roots][blocks.page] // 2)
    outermost = is_record & ~blocks.inherit(is_record, np.logical_or)[blocks.parent]
    inner, outer = (blocks.nearest(chosen)[blocks.of_leaf] for chosen in (is_record, outermost))
    columns = {
        "most_twins": blocks.inherit(twins[group] * is_record, np.maximum)[blocks.of_leaf],
        "record_twins": twins[group][inner],
        "record_group_share": ratio(group_prose[inner], own["page_prose"]),
        "record_own_share": ratio(prose, block_prose[inner]),
        "outer_record_twins": twins[group][outer],
        "outer_record_leaves": held[outer],
        "outer_record_prose": (group_prose / twins[group])[outer],
        "outer_record_group_share": ratio(group_prose[outer], own["page_prose"]),
        "outer_record_numbered": ratio(blocks.sums(own["number_share"] > 0.2), held)[outer],
    }
    return {name: np.where(is_record[inner], values, -1) for name, values in columns.items()}


def _headline(blocks: Blocks, own: Measures, prose: Ints, title_match: Floats, tag: Array) -> Measures:
    """The headline is the leaf most like the title, with a bonus for headings that prose follows."""
    likeness = title_match + 0.3 * (tag == CODES["h1"]) + 0.15 * HEADING[tag] - 0.15 * own["link_share"]
    likeness += 0.15 * np.minimum(ratio(blocks.window_sums(prose, 1, 15), own["page_prose"] / 10), 1)
    headline = best_in_each(blocks.leaf_page, likeness, len(blocks.roots))
    leaf, before = headline[blocks.leaf_page], blocks.sums_before(prose)
    return {
        "headline_likeness": likeness[leaf],
        "after_headline": np.arange(len(prose)) - leaf,
        "prose_after_headline": ratio(before - before[leaf], own["page_prose"]),
        "with_headline_share": ratio(blocks.sums(prose)[blocks.shared_with(headline)], own["page_prose"]),
    }
