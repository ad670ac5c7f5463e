"""Scores each leaf from its page and its site's profile, and decides which to keep."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from denoise.arrays import Bools, Floats
from denoise.model.decision import final_scores, keep_by_admj, keep_by_score, with_whole_tables
from denoise.model.features.site import second_measures
from denoise.model.features.text import Measures
from denoise.model.trees import Model
from denoise.page.batch import DROP, KEEP
from denoise.render.body import Bodies
from denoise.site.outline import Outlines
from denoise.site.profile import Profile
from denoise.site.statistics import SiteStatistics, site_statistics


@dataclass(frozen=True)
class Judgement:
    site: SiteStatistics
    measures: Measures
    score: Floats
    kept: Bools


def judge(
    outlines: Outlines,
    bodies: Bodies,
    profiles: Sequence[Profile | None],
    model: Model,
    method: Literal["model", "admj"],
) -> Judgement:
    blocks, site = bodies.blocks, site_statistics(outlines, profiles)
    measures: Measures = {}
    if method == "model" and len(outlines.leaves):
        measures = second_measures(blocks, outlines, site, bodies.carried, model.carried)
        score, size = final_scores(measures, model.site_trees), outlines.leaves["size"].astype(np.int64)
        kept = with_whole_tables(blocks, keep_by_score(blocks, score, size, site.pages), bodies.shapes["table"], size)
    else:
        score, kept = site.admj, keep_by_admj(blocks, site.admj)
    has_text = np.diff(bodies.text_bounds) > 1
    return Judgement(site, measures, score, (kept | (bodies.verdict == KEEP)) & (bodies.verdict != DROP) & has_text)
