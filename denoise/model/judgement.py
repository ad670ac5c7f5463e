"""Scores each leaf from its page and its site's profile, and decides which to keep."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from denoise.arrays import Bools, Floats, Ints
from denoise.model.decision import final_scores, keep_by_admj, keep_by_score, with_whole_tables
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


def settle(batch: PageBatch, judgement: Judgement, table: Ints) -> Bools:
    """The leaves to keep, once the number of each one's data table is known and the site's selectors are heard."""
    kept = judgement.kept
    if judgement.measures:
        kept = with_whole_tables(judgement.features.blocks, kept, table, batch.leaves.size)
    has_text = np.diff(batch.leaves.text_bounds) > 1
    return np.asarray((kept | (batch.verdict == KEEP)) & (batch.verdict != DROP) & has_text)
