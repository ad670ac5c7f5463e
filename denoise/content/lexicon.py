"""Words that speak for or against content on many sites: "copyright" in text, or "byline" in a class."""

import numpy as np

from denoise.arrays import sums_between
from denoise.content.blocks import ratio
from denoise.content.labelled import WRAPPER_SHARE
from denoise.content.model import Lexicon
from denoise.content.page_measures import Evidence
from denoise.content.text_measures import Measures


def lexicon_measures(evidence: Evidence, text_words: Lexicon, label_words: Lexicon) -> Measures:
    blocks, labelled = evidence.blocks, evidence.labelled
    scores, count = text_words.look_up(evidence.words.hash), np.diff(evidence.word_bounds)
    total = sums_between(scores, evidence.word_bounds)
    wording = total / (count + 1)

    of_label = sums_between(label_words.look_up(labelled.word), labelled.word_bounds)
    of_label = np.rint(of_label / np.sqrt(np.diff(labelled.word_bounds).clip(1))).astype(np.int16)
    own = sum(of_label[column] for column in labelled.label) * (labelled.share < WRAPPER_SHARE)
    forest, at = labelled.forest, labelled.of_leaf
    return {
        "wording": wording,
        "worst_word": np.minimum.reduceat(np.append(scores, 0), evidence.word_bounds[:-1]) * (count > 0),
        "previous_wording": blocks.neighbour(wording, -1),
        "block1_wording": ratio(blocks.sums(np.rint(wording)), blocks.end - blocks.first)[blocks.of_leaf],
        "closest_label": own[at],
        "worst_label": forest.inherit(own, np.minimum)[at],
        "best_label": forest.inherit(own, np.maximum)[at],
        "all_labels": forest.inherit(own.astype(np.int32), np.add)[at],
    }
