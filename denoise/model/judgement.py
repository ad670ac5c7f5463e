"""Scores each leaf from its page and its site's profile, decides which to keep, and says what the page is."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from denoise.arrays import Bools, Floats, Ints
from denoise.model.contentless import find_contentless
from denoise.model.decision import final_scores, keep_by_admj, keep_by_score, opinions
from denoise.model.features.overview import overview
from denoise.model.features.page import PageFeatures, page_features
from denoise.model.features.site import second_measures, type_habits
from denoise.model.features.text import Measures
from denoise.model.features.wording import wording_measures
from denoise.model.stored import Model
from denoise.model.structure import (
    with_captions,
    with_headings,
    with_whole_tables,
    without_asides,
    without_other_articles,
    without_site_notices,
)
from denoise.model.trees import matrix
from denoise.page.batch import PageBatch
from denoise.page.selectors import DROP, KEEP
from denoise.page_types import CONTENT_TYPES
from denoise.site.keywords import Segmenter, find_keywords
from denoise.site.outline import Outlines
from denoise.site.profile import Profile
from denoise.site.statistics import SiteStatistics, site_statistics

Method = Literal["model", "admj"]

_LEAVES_OF_A_LIST = 20


@dataclass(frozen=True)
class Judgement:
    method: Method
    features: PageFeatures
    outlines: Outlines
    site: SiteStatistics
    # What the trees read; empty if no page has a leaf.
    measures: Measures
    # Each leaf's chance of being content: by its page alone, and in the end.
    prior: Floats
    chance: Floats
    # Which leaves those chances speak for.
    likely: Bools
    # What each page tells its site's profile about its type.
    habits: list[str]

    @property
    def score(self) -> Floats:
        """What the method decides by."""
        return self.chance if self.method == "model" else self.site.admj

    @cached_property
    def kept(self) -> Bools:
        return self.likely if self.method == "model" else keep_by_admj(self.features.blocks, self.site.admj)


@dataclass(frozen=True)
class Outcome:
    # For each leaf.
    kept: Bools
    # For each page.
    page_type: list[str]
    moved_to: list[str | None]
    confidence: Floats


def judge(
    batch: PageBatch, profiles: Sequence[Profile | None], model: Model, segmenter: Segmenter, method: Method
) -> Judgement:
    leaves, features = batch.leaves, page_features(batch)
    first = features.measures | wording_measures(features, model.lexicons)
    prior = model.opinion_corrections.applied(opinions(first, model.network), batch, features)
    keywords = find_keywords(leaves.marked_text, features.words, segmenter)
    outlines = Outlines.of(leaves, keywords, features.ending, prior, features.title)
    site = site_statistics(outlines, profiles, [capture.url for capture in batch.captures])
    measures, score, likely = Measures(), prior, np.zeros(0, bool)
    if len(leaves):
        measures = second_measures(features, first, outlines, site, profiles)
        score = model.score_corrections.applied(final_scores(measures, model.site_trees), batch, features)
        likely = keep_by_score(features, measures, score)
    return Judgement(method, features, outlines, site, measures, prior, score, likely, type_habits(features, first))


def settle(batch: PageBatch, judgement: Judgement, table: Ints, model: Model) -> Outcome:
    """`table` numbers each leaf's data table. Selectors overrule either method, but make no content of a wall."""
    features, measures, pages = judgement.features, judgement.measures, len(batch.captures)
    likely = kept = np.zeros(0, bool)
    page_type: Ints = np.zeros(pages, int)
    confidence: Floats = np.zeros(pages)
    if measures:
        blocks = features.blocks
        likely = without_site_notices(blocks, judgement.likely, measures)
        likely = without_other_articles(blocks, likely, measures, judgement.chance)
        likely = with_captions(blocks, likely, batch.elements, batch.leaves, judgement.chance)
        likely = with_headings(blocks, without_asides(likely, batch.leaves, judgement.chance), measures)
        kept = likely = _overruled(batch, with_whole_tables(blocks, likely, table, measures["size"]))
        # Where a selector has spoken there is no doubt.
        score = np.where(batch.verdict == 0, judgement.chance, batch.verdict == KEEP)
        seen = overview(features, measures, score, likely)
        page_type = _types(seen, model)
        if judgement.method == "admj":
            kept = _overruled(batch, judgement.kept)
            seen = overview(features, measures, score, kept)
        confidence = model.confidence_trees.chances(seen)
        confidence *= seen["text_size"] > 0
    notices = find_contentless(batch, likely, judgement.site.is_template)
    has_content = np.array([notice is None for notice in notices])
    return Outcome(
        kept=kept & has_content[features.blocks.leaf_page],
        page_type=[
            notice.page_type if notice else CONTENT_TYPES[kind] for notice, kind in zip(notices, page_type, strict=True)
        ],
        moved_to=[notice.moved_to if notice else None for notice in notices],
        confidence=(confidence * has_content).round(3),
    )


def _types(seen: Measures, model: Model) -> Ints:
    """A listing loses its date, so a small page of plain prose is none, whatever its address and its words suggest."""
    log_odds = model.type_trees.outputs(matrix(seen, model.type_trees.measures))
    is_prose = (seen["mean_is_paragraph"] > 0.5) & (seen["mean_link_share"] < 0.1) & (seen["text_in_records"] < 0.5)
    log_odds[
        is_prose & (seen["page_leaves"] - seen["text_leaves"] < _LEAVES_OF_A_LIST), CONTENT_TYPES.index("listing")
    ] = -np.inf
    return np.asarray(log_odds.argmax(axis=1))


def _overruled(batch: PageBatch, kept: Bools) -> Bools:
    has_text = np.diff(batch.leaves.text_bounds) > 1
    return np.asarray((kept | (batch.verdict == KEEP)) & (batch.verdict != DROP) & has_text)
