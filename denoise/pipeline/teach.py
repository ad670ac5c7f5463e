"""Adds a user's labels to a model, as corrections for the labelled sites."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from operator import attrgetter

from denoise import views
from denoise.errors import UsageError
from denoise.model.corrections import Corrections, places_of
from denoise.model.judgement import Judgement, form_opinion, judge
from denoise.model.stored import Model
from denoise.model.training.examples import Example, in_order
from denoise.model.training.labels import NO_GOLD_FOUND, label_leaves
from denoise.page.page import read_page
from denoise.pipeline.learn import with_profiles
from denoise.pipeline.resources import Resources
from denoise.site.profile import Profile
from denoise.turns import finish


def teach(examples: Sequence[Example], resources: Resources) -> Model:
    """The page's opinion is corrected first, because a site's votes rest on it."""
    model = replace(resources.model, opinion_corrections=Corrections(), score_corrections=Corrections())
    labelled = [example for example in in_order(examples) if example.gold]
    alone = [(example, None) for example in labelled]
    model = replace(model, opinion_corrections=_corrections(alone, model, resources, attrgetter("prior")))
    pending = with_profiles((example.capture for example in examples), replace(resources, model_file=model.to_bytes()))
    profiles = {each.capture.url: each.profile for each in pending}
    in_sites = [(example, profiles[example.capture.url]) for example in labelled]
    return replace(model, score_corrections=_corrections(in_sites, model, resources, attrgetter("chance")))


def _corrections(
    examples: Iterable[tuple[Example, Profile | None]],
    model: Model,
    resources: Resources,
    score_of: Callable[[Judgement], views.Doubles],
) -> Corrections:
    witnesses = []
    for example, profile in examples:
        page = read_page(example.capture)
        judgement = judge(finish(form_opinion(page, model, resources.segmenter)), profile, model, "model")
        features, score = judgement.features, score_of(judgement)
        labels = label_leaves(example.gold, page, features)
        for leaf, places in enumerate(places_of(page, features)):
            if labels.cost[leaf] > 0:
                # A hundred items of one menu are not a hundred witnesses.
                witnesses.append((places, score[leaf], labels.is_content[leaf], features.paths.sizes[leaf] ** -0.5))
    if not witnesses:
        raise UsageError(NO_GOLD_FOUND)
    return Corrections.fit(*zip(*witnesses, strict=True))
