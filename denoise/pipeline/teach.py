"""Adds a user's labels to a model, as corrections for the labelled sites."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from operator import attrgetter

import numpy as np

from denoise.arrays import Floats
from denoise.errors import UsageError
from denoise.model.corrections import Corrections, places_of
from denoise.model.judgement import Judgement, judge
from denoise.model.stored import Model
from denoise.model.training.examples import Example, in_order
from denoise.model.training.labels import NO_GOLD_FOUND, label_leaves
from denoise.page.batch import PageBatch
from denoise.page.urls import site_of
from denoise.pipeline.learn import learn_sites
from denoise.pipeline.toolkit import Toolkit
from denoise.site.profile import Profile


def teach(examples: Sequence[Example], toolkit: Toolkit) -> Model:
    """The page's opinion is corrected first, because a site's votes and its window rest on it."""
    model = replace(toolkit.model, opinion_corrections=Corrections(), score_corrections=Corrections())
    model = replace(model, opinion_corrections=_corrections(examples, {}, model, toolkit, attrgetter("prior")))
    profiles = learn_sites([example.capture for example in examples], replace(toolkit, model_file=model.to_bytes()))
    return replace(model, score_corrections=_corrections(examples, profiles, model, toolkit, attrgetter("chance")))


def _corrections(
    examples: Sequence[Example],
    profiles: Mapping[str, Profile],
    model: Model,
    toolkit: Toolkit,
    score_of: Callable[[Judgement], Floats],
) -> Corrections:
    columns = []
    for some in in_order(example for example in examples if example.gold):
        batch = PageBatch.of([example.capture for example in some])
        known = [profiles.get(site_of(capture.url, toolkit.config.sites)) for capture in batch.captures]
        judgement = judge(batch, known, model, toolkit.segmenter, "model")
        features = judgement.features
        labels = label_leaves([example.gold for example in some], features)
        # A hundred items of one menu are not a hundred witnesses.
        weight, used = features.measures["path_leaves"] ** -0.5, labels.cost > 0
        columns.append(
            (places_of(batch, features).T[used], score_of(judgement)[used], labels.is_content[used], weight[used])
        )
    places, score, is_content, weight = map(np.concatenate, zip(*columns, strict=True))
    if not len(score):
        raise UsageError(NO_GOLD_FOUND)
    return Corrections.fit(places.T, score, is_content, weight)
