"""Words that speak for or against content on many sites: "copyright" in text, or "byline" in a class."""

import numpy as np

from denoise.arrays import Array, Floats, Ints, best_in_each, sums_between
from denoise.model.features.ancestors import WRAPPER_SHARE
from denoise.model.features.blocks import FAR, group_sums, ratio
from denoise.model.features.page import PageFeatures
from denoise.model.features.text import Measures
from denoise.model.lexicons import Lexicon, Lexicons
from denoise.page_types import CONTENT_TYPES

_WORDS_OF_A_HEADING = 8


def wording_measures(features: PageFeatures, lexicons: Lexicons) -> Measures:
    chances = lexicons.types.chances(features.vocabulary, len(features.blocks.roots))
    of_page = {
        f"page_worded_as_{name}": chances[:, i][features.blocks.leaf_page] for i, name in enumerate(CONTENT_TYPES)
    }
    return of_page | _of_text(features, lexicons.text) | _of_labels(features, lexicons.labels)


def _of_text(features: PageFeatures, lexicon: Lexicon) -> Measures:
    blocks, bounds, count = features.blocks, features.word_bounds, np.diff(features.word_bounds)
    single, paired = (lexicon.look_up(terms) for terms in features.terms)
    wording = sums_between(single + paired.astype(np.int16), bounds) / (count + 1)
    since_heading = blocks.distances_to(features.measures["is_heading"] > 0)[0]
    heading = np.arange(len(count)) - since_heading

    def opening(values: Array, leaf: Ints) -> Floats:
        return np.asarray(np.append(values, 0)[leaf])

    # A box is often introduced by a few words, such as "Related" or "3 comments", which speak for all of it.
    caption = opening(wording * (count <= _WORDS_OF_A_HEADING), blocks.first) * ~blocks.holds(features.headline)
    return {
        "wording": wording,
        "worst_word": np.minimum.reduceat(np.append(np.minimum(single, paired), np.iinfo(np.int8).max), bounds[:-1])
        * (count > 0),
        "first_wording": (opening(paired, bounds[:-1]) + opening(paired, bounds[:-1] + (count > 1))) * (count > 0),
        "path_wording": group_sums(features.path_group, np.rint(wording)) / features.measures["path_leaves"],
        "heading_wording": np.where(since_heading < FAR, wording.take(heading, mode="clip"), 0),
        "since_heading": since_heading,
        "block1_wording": ratio(blocks.sums(np.rint(wording)), blocks.end - blocks.first)[blocks.of_leaf],
        "block1_opening_wording": opening(wording, blocks.first[blocks.ancestors[0]]),
        "block2_opening_wording": opening(wording, blocks.first[blocks.ancestors[1]]),
        "worst_opening_wording": blocks.inherit(caption, np.minimum)[blocks.of_leaf],
    }


def _of_labels(features: PageFeatures, lexicon: Lexicon) -> Measures:
    blocks, labelled = features.blocks, features.labelled
    of_label = sums_between(lexicon.look_up(labelled.word), labelled.word_bounds)
    of_label = np.rint(of_label / np.sqrt(np.diff(labelled.word_bounds).clip(1))).astype(np.int16)
    own = sum(of_label[column] for column in labelled.label) * (labelled.share < WRAPPER_SHARE)
    forest, at, headline = labelled.forest, labelled.of_leaf, features.headline[labelled.page]
    worst = forest.inherit(own, np.minimum)[at]
    every = forest.inherit(own.astype(np.int32), np.add)[at]
    apart = own * ((headline < labelled.first_leaf) | (headline >= labelled.end_leaf))

    # Prose in elements with suspect names counts for less, which gives a better guess at the article.
    trusted = np.rint(features.prose / (1 + np.exp(-(worst + np.minimum(every, 0) / 2 + 14).clip(-99, 99) / 5)))
    block_trusted, page_trusted = blocks.sums(trusted), blocks.page_sums(trusted)
    likeliest = best_in_each(blocks.page, blocks.close_sums(trusted), len(blocks.roots))
    return {
        "closest_label": own[at],
        "worst_label": worst,
        "best_label": forest.inherit(own, np.maximum)[at],
        "all_labels": every,
        "unshared_labels": forest.inherit(apart.astype(np.int32), np.add)[at],
        "trusted_share": ratio(page_trusted, features.measures["page_prose"]),
        "trusted_before": ratio(blocks.sums_before(trusted), page_trusted),
        "block1_trusted": ratio(block_trusted[blocks.ancestors[0]], page_trusted),
        "block2_trusted": ratio(block_trusted[blocks.ancestors[1]], page_trusted),
        "likeliest_size": block_trusted[likeliest][blocks.leaf_page],
        **blocks.relation_to(likeliest, "likeliest"),
    }
