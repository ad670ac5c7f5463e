"""Words that speak for or against content on many sites: "copyright" in text, or "byline" in a class."""

import numpy as np

from denoise.arrays import best_in_each, sums_between
from denoise.model.features.ancestors import WRAPPER_SHARE
from denoise.model.features.blocks import ratio
from denoise.model.features.page import PageFeatures, relation_to
from denoise.model.features.text import Measures
from denoise.model.trees import Lexicon


def lexicon_measures(evidence: PageFeatures, text_words: Lexicon, label_words: Lexicon) -> Measures:
    blocks, labelled = evidence.blocks, evidence.labelled
    scores, count = text_words.look_up(evidence.words.hash), np.diff(evidence.word_bounds)
    total = sums_between(scores, evidence.word_bounds)
    wording = total / (count + 1)

    of_label = sums_between(label_words.look_up(labelled.word), labelled.word_bounds)
    of_label = np.rint(of_label / np.sqrt(np.diff(labelled.word_bounds).clip(1))).astype(np.int16)
    own = sum(of_label[column] for column in labelled.label) * (labelled.share < WRAPPER_SHARE)
    forest, at = labelled.forest, labelled.of_leaf
    worst = forest.inherit(own, np.minimum)[at]
    every = forest.inherit(own.astype(np.int32), np.add)[at]
    since_heading = blocks.distances_to(evidence.measures["is_heading"] > 0)[0]
    padded = np.append(wording, 0)

    # Prose in elements with suspect names counts for less, which gives a better guess at the article.
    trusted = np.rint(evidence.prose / (1 + np.exp(-(worst + np.minimum(every, 0) / 2 + 14).clip(-99, 99) / 5)))
    block_trusted, page_trusted = blocks.sums(trusted), blocks.page_sums(trusted)
    likeliest = best_in_each(blocks.page, blocks.close_sums(trusted), len(blocks.roots))
    return {
        "wording": wording,
        "worst_word": np.minimum.reduceat(np.append(scores, 0), evidence.word_bounds[:-1]) * (count > 0),
        "heading_wording": np.where(
            since_heading < 999, padded.take(np.arange(len(at)) - since_heading, mode="clip"), 0
        ),
        "since_heading": since_heading,
        "block1_wording": ratio(blocks.sums(np.rint(wording)), blocks.end - blocks.first)[blocks.of_leaf],
        "block1_opening_wording": padded[blocks.first[blocks.ancestors[0]]],
        "block2_opening_wording": padded[blocks.first[blocks.ancestors[1]]],
        "closest_label": own[at],
        "worst_label": worst,
        "best_label": forest.inherit(own, np.maximum)[at],
        "all_labels": every,
        "trusted_share": ratio(page_trusted, evidence.measures["page_prose"]),
        "trusted_before": ratio(blocks.sums_before(trusted), page_trusted),
        "block1_trusted": ratio(block_trusted[blocks.ancestors[0]], page_trusted),
        "block2_trusted": ratio(block_trusted[blocks.ancestors[1]], page_trusted),
        "likeliest_size": block_trusted[likeliest][blocks.leaf_page],
        **relation_to(blocks, likeliest, "likeliest"),
    }
