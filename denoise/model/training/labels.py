"""Labels a page's leaves from its gold text."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from denoise.arrays import Bools, Floats, Hashes, Ints, run_bounds, sums_between
from denoise.model.features.page import PageFeatures
from denoise.model.features.text import text_hashes
from denoise.page.words import find_words, shingles

# As many as accuracy is measured by.
_RUN_WORDS = 4
# A page teaches nothing if its gold text is mostly not in it.
_LEAST_FOUND = 0.5
# No one leaf outweighs a quarter of a page, and a very short page counts as if it had a few more words.
_HIGHEST_COST, _WORDS_ADDED = 0.25, 50
_NEAR = 8
NO_GOLD_FOUND = "no page has a gold text that is found in it"


class LeafLabels(NamedTuple):
    is_content: Bools
    # How much a mistake on each leaf costs its page's F1; 0 on a page without a usable label.
    cost: Floats
    # For each page.
    gold_words: Ints


def label_leaves(golds: Sequence[str | None], features: PageFeatures) -> LeafLabels:
    blocks, measures = features.blocks, features.measures
    page_bounds: Ints = features.word_bounds[blocks.leaf_bounds]
    in_gold, is_a_line = np.zeros(len(features.words.hash), bool), np.zeros(len(features.text), bool)
    gold_words, worth = np.zeros(len(golds), np.int64), np.zeros(len(golds))
    for page, text in enumerate(golds):
        utf8 = (text or "").encode(errors="replace") + b"\n"
        gold, words = find_words(utf8), slice(page_bounds[page], page_bounds[page + 1])
        in_gold[words], gold_words[page] = words_in_gold(features.words.hash[words], gold.hash), len(gold.hash)
        if len(gold.hash) and in_gold[words].sum() >= _LEAST_FOUND * len(gold.hash):
            worth[page] = 1 / (len(gold.hash) + _WORDS_ADDED)
        line_ends = gold.start.searchsorted((np.frombuffer(utf8, np.uint8) == ord("\n")).nonzero()[0])
        leaves = slice(blocks.leaf_bounds[page], blocks.leaf_bounds[page + 1])
        is_a_line[leaves] = np.isin(features.text[leaves], text_hashes(gold, np.append(0, line_ends)))

    count = np.diff(features.word_bounds)
    is_content = 2 * sums_between(in_gold, features.word_bounds) > count
    # A leaf too short for a run of its own, such as a price or "Thanks!", is known by being a line of the gold text.
    is_short_line = is_a_line & (count > 0) & (count < _RUN_WORDS) & (measures["link_share"] < 1)
    is_content |= is_short_line & ((measures["copies"] == 1) | (np.minimum(*blocks.distances_to(is_content)) <= 2))
    # A leaf without words, such as a rule of dashes, goes with its neighbours.
    has_words = (count > 0).nonzero()[0]
    if len(has_words):
        following = has_words.searchsorted(np.arange(len(count)))
        between = is_content[has_words.take(following, mode="clip")] & is_content[has_words[following - 1]]
        is_content = np.where(count > 0, is_content, between)
    # Gold texts differ on whether the headline is content. Here it is.
    opens_content = (measures["is_heading"] > 0) & (blocks.distances_to(is_content)[1] < _NEAR)
    is_content |= (measures["after_headline"] == 0) & ((measures["headline_likeness"] > 0.6) | opens_content)
    cost = np.minimum((count + _RUN_WORDS - 1) * worth[blocks.leaf_page], _HIGHEST_COST)
    return LeafLabels(is_content, cost, gold_words)


def words_in_gold(page: Hashes, gold: Hashes) -> Bools:
    """Which of a page's words its gold text has.

    Where the page says something more often than the gold does, as with a teaser or a quoted post, the longest
    passages that match are believed first.
    """
    seen, wanted = shingles(page, _RUN_WORDS), shingles(gold, _RUN_WORDS)
    matches = np.isin(seen, wanted)
    bounds = run_bounds(matches)
    starts: Ints = bounds[:-1][matches[bounds[:-1]]]
    ends: Ints = bounds[1:][matches[bounds[:-1]]]
    unclaimed = Counter(wanted.tolist())
    in_gold = np.zeros(len(page), bool)
    for run in np.argsort(starts - ends, kind="stable").tolist():
        start, end = int(starts[run]), int(ends[run])
        passage = seen[start:end].tolist()
        if 2 * sum(unclaimed[shingle] > 0 for shingle in passage) > len(passage):
            unclaimed.subtract(passage)
            in_gold[start : end + _RUN_WORDS - 1] = True
    return in_gold
