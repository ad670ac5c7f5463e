# cython: infer_types=True
"""Words that speak for or against content on many sites: "copyright" in text, or "byline" in a class."""

from __future__ import annotations

import cython
from cython.cimports.libc.math import exp, sqrt

from denoise import views
from denoise.model.features.blocks import FAR, Totals
from denoise.model.features.measures import ratio, rounded
from denoise.model.features.page import PageFeatures
from denoise.model.lexicons import Lexicons, WordScores
from denoise.page.labels import Label
from denoise.page_types import CONTENT_TYPES

_WORDS_OF_A_HEADING = cython.declare(cython.int, 8)
_NO_WORD_YET = cython.declare(cython.double, 1e9)
# The lexicon is learned from leaves no longer than this.
_MOST_WORDS = cython.declare(cython.int, 40)
_FAR = cython.declare(cython.int, FAR)


def put_wording(features: PageFeatures, lexicons: Lexicons) -> None:
    chances = lexicons.types.chances(features.vocabulary, features.shape)
    for name, chance in zip(CONTENT_TYPES, chances, strict=True):
        features.measures.put_for_page(f"page_worded_as_{name}", chance)
    if features.leaves:
        _put_surrounding_words(features, _put_own_words(features, WordScores(lexicons.text.tables, chances)))
        _put_trusted(features, _put_labels(features, WordScores(lexicons.labels.tables, chances)))


@cython.cfunc
def _put_own_words(features: PageFeatures, scores: WordScores) -> views.Doubles:
    """Returns each leaf's wording."""
    measures, texts = features.measures, features.texts
    wording: views.Doubles = views.zero_doubles(features.leaves)
    for leaf in range(features.leaves):
        first, count = texts.bounds[leaf], min(texts.words_in(leaf), _MOST_WORDS)
        scores.worst = _NO_WORD_YET if count else 0.0
        total = scores.sum_of(texts.terms, first, first + count) + scores.sum_of(texts.pairs, first, first + count)
        wording[leaf] = total / (count + 1)
        measures.put("wording", leaf, wording[leaf])
        measures.put("worst_word", leaf, scores.worst)
    return wording


@cython.cfunc
def _put_surrounding_words(features: PageFeatures, wording: views.Doubles) -> cython.void:
    measures, blocks, paths = features.measures, features.blocks, features.paths
    totals = Totals(features.leaves)
    of_path: views.Doubles = views.zero_doubles(features.leaves)
    for leaf in range(features.leaves):
        totals.add(rounded(wording[leaf]))
        of_path[paths.first[leaf]] += rounded(wording[leaf])
    # A box is often introduced by a few words, such as "Related" or "3 comments", which speak for all of it.
    worst_opening: views.Doubles = views.zero_doubles(len(blocks.all))
    for block in blocks.all:
        is_caption: cython.bint = features.texts.words_in(block.first) <= _WORDS_OF_A_HEADING and not block.holds(
            features.headline
        )
        worst_opening[block.index] = min(worst_opening[block.parent], wording[block.first] if is_caption else 0.0)
    of_list: views.Doubles = features.lists.sums(totals)
    worst_heading = 0.0
    for leaf in range(features.leaves):
        block, since_heading = blocks.of_leaf[leaf], features.since_heading[leaf]
        if leaf > features.headline and features.is_heading[leaf]:
            worst_heading = min(worst_heading, wording[leaf])
        item = blocks.all[features.lists.item[block.index]]
        opening = blocks.all[features.lists.routes.first[item.index]].first
        measures.put("worst_heading_wording", leaf, worst_heading)
        measures.put("list_opening_wording", leaf, wording[opening - 1] if opening else 0)
        measures.put("list_wording", leaf, of_list[item.index] / features.lists.routes.sizes[item.index] / item.leaves)
        measures.put("path_wording", leaf, of_path[paths.first[leaf]] / paths.sizes[leaf])
        measures.put("heading_wording", leaf, wording[leaf - since_heading] if since_heading < _FAR else 0)
        measures.put("block1_wording", leaf, ratio(totals.within(block), block.leaves))
        measures.put("block1_opening_wording", leaf, wording[block.first])
        measures.put("block2_opening_wording", leaf, wording[blocks.around(block).first])
        measures.put("worst_opening_wording", leaf, worst_opening[block.index])


@cython.cfunc
def _put_labels(features: PageFeatures, scores: WordScores) -> views.Doubles:
    """Returns each leaf's trusted prose: it counts for less in elements with suspect names."""
    measures, ancestors = features.measures, features.ancestors
    # For each ancestor: its own score, and what it has together with those round it.
    count = len(ancestors.all)
    own: views.Doubles = views.zero_doubles(count)
    worst: views.Doubles = views.zero_doubles(count)
    best: views.Doubles = views.zero_doubles(count)
    every: views.Doubles = views.zero_doubles(count)
    unshared: views.Doubles = views.zero_doubles(count)
    for ancestor in ancestors.all:
        at, parent = ancestor.index, ancestor.parent
        score = 0.0 if ancestor.is_wrapper else _score_of(ancestor.classes, scores) + _score_of(ancestor.id, scores)
        own[at], every[at] = score, every[parent] + score
        worst[at], best[at] = min(worst[parent], score), max(best[parent], score)
        holds_headline: cython.bint = ancestor.first_leaf <= features.headline < ancestor.end_leaf
        unshared[at] = unshared[parent] + (0.0 if holds_headline else score)

    trusted: views.Doubles = views.zero_doubles(features.leaves)
    for leaf in range(features.leaves):
        at = ancestors.of_leaf[leaf]
        measures.put("closest_label", leaf, own[at])
        measures.put("worst_label", leaf, worst[at])
        measures.put("best_label", leaf, best[at])
        measures.put("all_labels", leaf, every[at])
        measures.put("unshared_labels", leaf, unshared[at])
        if features.prose[leaf]:
            trust = max(worst[at] + min(every[at], 0.0) / 2 + 14, -99.0)
            trusted[leaf] = rounded(features.prose[leaf] / (1 + exp(-trust / 5)))
    return trusted


@cython.cfunc
def _score_of(label: Label, scores: WordScores) -> cython.double:
    total = 0.0
    for word in label.words:
        total += scores.of(word)
    return rounded(total / sqrt(len(label.words))) if total else 0.0


@cython.cfunc
def _put_trusted(features: PageFeatures, trusted: views.Doubles) -> cython.void:
    """Trusted prose gives a better guess at the article than all prose does."""
    measures, blocks, totals = features.measures, features.blocks, Totals(features.leaves)
    for leaf in range(features.leaves):
        totals.add(trusted[leaf])
    for leaf in range(features.leaves):
        block = blocks.of_leaf[leaf]
        measures.put("trusted_before", leaf, ratio(totals.before(leaf), totals.whole))
        measures.put("block1_trusted", leaf, ratio(totals.within(block), totals.whole))
    likeliest = blocks.best(blocks.close_sums(trusted))
    measures.put_for_page("trusted_share", ratio(totals.whole, features.prose_totals.whole))
    measures.put_for_page("likeliest_size", totals.within(likeliest))
    blocks.put_relation(likeliest, "likeliest", measures)
