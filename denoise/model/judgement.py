"""Scores each leaf from its page and its site's profile, and decides which to keep."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from denoise.arrays import Bools, Floats, Ints, sums_between
from denoise.model.contentless import find_contentless
from denoise.model.decision import final_scores, keep_by_admj, keep_by_score, with_headings, with_whole_tables
from denoise.model.features.page import PageFeatures, page_features
from denoise.model.features.site import second_measures
from denoise.model.features.text import Measures
from denoise.model.features.wording import lexicon_measures
from denoise.model.trees import Model
from denoise.page.batch import DROP, KEEP, PageBatch
from denoise.site.keywords import Segmenter, find_keywords
from denoise.site.outline import Outlines
from denoise.site.profile import Profile
from denoise.site.statistics import SiteStatistics, site_statistics

Method = Literal["model", "admj"]


@dataclass(frozen=True)
class Judgement:
    features: PageFeatures
    # What the first trees read, and each leaf's chance of being content by its page alone.
    page_measures: Measures
    prior: Floats
    outlines: Outlines
    site: SiteStatistics
    # What the second trees read; empty if they were not asked.
    measures: Measures
    score: Floats
    kept: Bools


def judge(
    batch: PageBatch, profiles: Sequence[Profile | None], model: Model, segmenter: Segmenter, method: Method
) -> Judgement:
    leaves, features = batch.leaves, page_features(batch)
    page_measures = features.measures | lexicon_measures(features, model.text_words, model.label_words)
    prior = model.page_trees.predict(page_measures)
    keywords = find_keywords(leaves.marked_text, features.words, segmenter)
    outlines = Outlines.of(leaves, keywords, features.ending, prior, features.title)
    site = site_statistics(outlines, profiles, [capture.url for capture in batch.captures])
    blocks, measures = features.blocks, Measures()
    if method == "model" and len(leaves):
        measures = page_measures | second_measures(blocks, outlines, site)
        score = final_scores(measures, model.site_trees)
        kept = keep_by_score(blocks, score, leaves.size, site.pages)
    else:
        score, kept = site.admj, keep_by_admj(blocks, site.admj)
    return Judgement(features, page_measures, prior, outlines, site, measures, score, kept)


@dataclass(frozen=True)
class Outcome:
    # For each leaf.
    kept: Bools
    # For each page.
    page_type: list[str]
    moved_to: list[str | None]
    confidence: Floats


def settle(batch: PageBatch, judgement: Judgement, table: Ints) -> Outcome:
    """`table` numbers each leaf's data table. Selectors overrule the model, but make no content of a wall."""
    blocks, leaves, kept = judgement.features.blocks, batch.leaves, judgement.kept
    if judgement.measures:
        kept = with_headings(blocks, with_whole_tables(blocks, kept, table, leaves.size), judgement.measures)
    kept = (kept | (batch.verdict == KEEP)) & (batch.verdict != DROP) & (np.diff(leaves.text_bounds) > 1)
    notices = find_contentless(batch, kept, judgement.site.is_template)
    kept &= np.array([notice is None for notice in notices])[blocks.leaf_page]
    size, hits, wanted = (
        sums_between(leaves.size * share, leaves.page_bounds)
        for share in (kept, kept * judgement.score, judgement.score)
    )
    return Outcome(
        kept=kept,
        page_type=[notice.page_type if notice else "article" for notice in notices],
        moved_to=[notice.moved_to if notice else None for notice in notices],
        confidence=(2 * hits / np.maximum(size + wanted, 1)).round(3),
    )
