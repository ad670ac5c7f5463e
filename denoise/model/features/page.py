"""What a page alone says about each of its leaves."""

from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from denoise.arrays import (
    Bools,
    Floats,
    Hashes,
    Ints,
    best_in_each,
    mix,
    owners,
    run_bounds,
    running_total,
    sums_between,
)
from denoise.model.features.ancestors import Ancestors, hint_measures
from denoise.model.features.blocks import Blocks, group_sums, ratio
from denoise.model.features.records import Records, record_measures
from denoise.model.features.summary import Vocabulary, claimed_kinds, description_words, title_words, vocabulary_of
from denoise.model.features.text import Measures, PageWords, overlap, pairs, read_words, text_hashes
from denoise.page.batch import PageBatch
from denoise.page.tags import CODES, HEADING, tag_set
from denoise.page.words import Words, find_words

_BLOCK_KINDS = {
    "is_paragraph": tag_set("p"),
    "is_code": tag_set("pre"),
    "is_item": tag_set("li"),
    "is_cell": tag_set("td th"),
    "is_definition": tag_set("dt dd"),
    "is_heading": HEADING,
    "is_h1": tag_set("h1"),
}
_CONTROL = tag_set("input textarea select button")
_PROSE_OF_A_STORY = 120


@dataclass(frozen=True)
class PageFeatures:
    """All that the model is told about a batch of pages before it knows their sites."""

    blocks: Blocks
    records: Records
    measures: Measures
    words: Words
    word_bounds: Ints
    # For each word, a hash of it alone and one of it with the word before.
    terms: tuple[Hashes, Hashes]
    labelled: Ancestors
    vocabulary: Vocabulary
    prose: Ints
    # Each page's leaf that is most likely its headline.
    headline: Ints
    # For each leaf, a number that it shares with its page's other leaves at its path.
    path_group: Ints
    # Hashes of each leaf's words and of its last two steps, and of each page's title.
    text: Hashes
    ending: Hashes
    title: Hashes


def page_features(batch: PageBatch) -> PageFeatures:
    leaves, elements = batch.leaves, batch.elements
    blocks, is_block = Blocks.of(batch), Blocks.branching(batch)
    words = find_words(leaves.marked_text)
    word_bounds = words.start.searchsorted(leaves.text_bounds)
    title = title_words(batch)
    step = elements.name + elements.tag.astype(np.uint64)
    ending = mix(mix(step[leaves.element]) + step[elements.parent[leaves.element]])
    path_group, records = blocks.groups(leaves.path), Records.of(blocks, step[is_block])
    shapes, single = read_words(leaves, words, word_bounds)
    text = text_hashes(words, word_bounds)
    terms = single, pairs(single, word_bounds)

    measures = _own(batch) | shapes | _copies(blocks, text)
    # Prose is text outside links, less a menu item's worth; so short labels count for nothing.
    prose = np.maximum(leaves.size - leaves.link_size - 20, 0) // measures["copies"]
    described = description_words(batch)
    described = PageWords(pairs(*described), described.bounds)
    in_description = overlap(terms[1], word_bounds, leaves.page_bounds, described)
    in_title = overlap(words.hash, word_bounds, leaves.page_bounds, title)
    measures["in_description"] = ratio(in_description, np.minimum(measures["words"], 25) + 2)
    measures["in_title"] = ratio(in_title, measures["words"] + 1)
    title_match = measures["in_title"] * np.minimum(ratio(in_title, np.diff(title.bounds)[blocks.leaf_page]), 1)

    def in_blocks(chosen: Bools) -> Ints:
        total = running_total(chosen)
        return np.asarray(total[elements.end[is_block]] - total[:-1][is_block])

    images, controls = in_blocks(elements.tag == CODES["img"]), in_blocks(_CONTROL[elements.tag])
    labelled = Ancestors.of(batch, prose)
    measures |= _surroundings(blocks, measures, prose, controls)
    measures |= _same_path(blocks, measures, prose, path_group, blocks.groups(ending))
    likeness = _headline_likeness(blocks, measures, prose, title_match)
    headline = best_in_each(blocks.leaf_page, likeness, len(blocks.roots))
    measures |= _from_headline(blocks, measures, prose, headline, likeness, elements.tag[is_block] == CODES["article"])
    measures |= hint_measures(labelled, blocks, prose)
    measures |= record_measures(blocks, records, measures, prose, images)
    measures |= {name: np.array(claim)[blocks.leaf_page] for name, claim in claimed_kinds(batch).items()}
    return PageFeatures(
        blocks=blocks,
        records=records,
        measures=measures,
        words=words,
        word_bounds=word_bounds,
        terms=terms,
        labelled=labelled,
        vocabulary=vocabulary_of(batch, labelled, title, terms[1], word_bounds),
        prose=prose,
        headline=headline,
        path_group=path_group,
        text=text,
        ending=ending,
        title=mix(sums_between(title.hash.view(np.int64), title.bounds)),
    )


def _own(batch: PageBatch) -> Measures:
    leaves, elements = batch.leaves, batch.elements
    lines = run_bounds(leaves.block)
    line = owners(lines)
    is_first = np.zeros(len(leaves) + 1, bool)
    is_first[leaves.page_bounds] = True
    is_local = np.zeros(len(elements), bool)
    is_local[batch.hrefs.element] = pc.starts_with(batch.hrefs.values, "#").to_numpy(zero_copy_only=False)
    block_tag = elements.tag[leaves.block]
    return {
        "size": leaves.size,
        "link_share": ratio(leaves.link_size, leaves.size),
        "is_partly_link": (leaves.link_size < leaves.size) & (2 * leaves.link_size > leaves.size),
        "links_within_page": sums_between(is_local[leaves.link_element], leaves.link_bounds),
        "line_size": sums_between(leaves.size, lines)[line],
        "line_link_share": ratio(sums_between(leaves.link_size, lines), sums_between(leaves.size, lines))[line],
        **{name: tags[block_tag] for name, tags in _BLOCK_KINDS.items()},
        "is_field": leaves.element != leaves.block,
        "is_named": elements.name[leaves.element] != 0,
        "gap": leaves.gap,
        "tags_before": np.where(is_first[:-1], 0, leaves.first_tag - np.roll(leaves.last_tag, 1)),
        "tags_after": np.where(is_first[1:], 0, np.roll(leaves.first_tag, -1) - leaves.last_tag),
    }


def _copies(blocks: Blocks, text: Hashes) -> Measures:
    """A page may hold a text once for wide screens and again for narrow ones."""
    group, place = blocks.groups(text), np.arange(len(text))
    first = np.full(len(text), len(text))
    np.minimum.at(first, group, place)
    return {"copies": np.bincount(group)[group], "since_first_copy": place - first[group]}


def _surroundings(blocks: Blocks, own: Measures, prose: Ints, controls: Ints) -> Measures:
    size, link_size = own["size"], np.rint(own["size"] * own["link_share"])
    page_prose, page_size, leaves = (blocks.page_sums(values) for values in (prose, size, np.ones(len(size))))
    measures: Measures = {
        "page_prose": page_prose,
        "page_leaves": leaves,
        "page_link_share": ratio(blocks.page_sums(link_size), page_size),
        "prose_share": ratio(prose, page_prose),
        "prose_before": ratio(blocks.sums_before(prose), page_prose),
        "previous_link_share": blocks.neighbour(own["link_share"], -1),
        "next_prose": blocks.window_sums(prose, 1, 6),
        "near_numeric": blocks.window_sums(own["is_numeric"], -4, 5),
    }
    block_prose, block_size, held = blocks.sums(prose), blocks.sums(size), blocks.end - blocks.first
    block_links = ratio(blocks.sums(link_size), block_size)
    for level, block in enumerate(blocks.ancestors, 1):
        measures[f"block{level}_link_share"] = block_links[block]
        if level in (1, 3):
            measures[f"block{level}_prose_share"] = ratio(block_prose[block], page_prose)
            measures[f"block{level}_mean_size"] = ratio(block_size, held)[block]
    measures["block1_children"] = blocks.children[blocks.of_leaf]
    measures["block2_controls"] = (controls / held.clip(1))[blocks.ancestors[1]]
    measures["block1_copies"] = ratio(blocks.sums(size * (own["since_first_copy"] > 0)), block_size)[blocks.of_leaf]
    measures["place_in_block"] = np.arange(len(size)) - blocks.first[blocks.of_leaf]

    # The block that most prose sits right under is the classic guess at the article.
    weight = blocks.close_sums(prose)
    densest = best_in_each(blocks.page, weight * (1 - block_links), len(blocks.roots))
    measures["density"] = ratio(weight[blocks.of_leaf], weight[densest][blocks.leaf_page])
    measures["densest_share"] = ratio(block_prose[densest][blocks.leaf_page], page_prose)
    return measures | blocks.relation_to(densest, "densest")


def _same_path(blocks: Blocks, own: Measures, prose: Ints, path: Ints, ending: Ints) -> Measures:
    leaves, size = np.bincount(path)[path], group_sums(path, own["size"])
    return {
        "path_leaves": leaves,
        "path_prose_share": ratio(group_sums(path, prose), own["page_prose"]),
        "path_mean_size": size / leaves,
        "path_size_spread": ratio(group_sums(path, np.abs(own["size"] * leaves - size)), size * leaves),
        "path_link_share": group_sums(path, own["link_share"]) / leaves,
        "path_repeated": group_sums(path, own["copies"] > 1) / leaves,
        "path_blocks": group_sums(path, blocks.neighbour(blocks.of_leaf, -1) != blocks.of_leaf),
        "ending_prose_share": ratio(group_sums(ending, prose), own["page_prose"]),
    }


def _headline_likeness(blocks: Blocks, own: Measures, prose: Ints, title_match: Floats) -> Floats:
    """The headline is the leaf most like the title, with a bonus for headings that prose follows."""
    likeness = title_match + 0.3 * own["is_h1"] + 0.15 * (own["is_heading"] - own["link_share"])
    return np.asarray(likeness + 0.15 * np.minimum(ratio(blocks.window_sums(prose, 1, 15), own["page_prose"] / 10), 1))


def _from_headline(
    blocks: Blocks, own: Measures, prose: Ints, headline: Ints, likeness: Floats, is_article: Bools
) -> Measures:
    leaf, before = headline[blocks.leaf_page], blocks.sums_before(prose)
    holds_headline = blocks.holds(headline)
    shared, article = blocks.nearest(holds_headline)[blocks.of_leaf], blocks.nearest(is_article)[blocks.of_leaf]
    # The smallest block that joins the headline to some prose is the story. What lies outside came after it.
    block_prose = blocks.sums(prose)
    story = blocks.nearest(block_prose > _PROSE_OF_A_STORY)[blocks.of_leaf[leaf]]
    return {
        "headline_likeness": likeness[leaf],
        "after_headline": np.arange(len(prose)) - leaf,
        "prose_after_headline": ratio(before - before[leaf], own["page_prose"]),
        "with_headline_share": ratio(block_prose[shared], own["page_prose"]),
        "levels_above_headline_story": blocks.level[story] - blocks.level[shared],
        "headline_story_prose": block_prose[story],
        "in_headline_article": np.where(is_article[article], 2 * holds_headline[article] - 1, 0),
    }
