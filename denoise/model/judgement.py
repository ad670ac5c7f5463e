"""Scores each leaf from its page and its site's profile, decides which to keep, and says what the page is."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import log
from typing import Literal

from denoise import views
from denoise.model import listings, structure
from denoise.model.contentless import find_contentless
from denoise.model.decision import final_scores, keep_by_admj, keep_by_score, opinions
from denoise.model.features.overview import overview
from denoise.model.features.page import PageFeatures
from denoise.model.features.site import put_site
from denoise.model.features.wording import put_wording
from denoise.model.stored import Model
from denoise.page.page import Page
from denoise.page_types import CONTENT_TYPES
from denoise.site.keywords import Segmenter
from denoise.site.outline import Outline, outline_of
from denoise.site.profile import Profile
from denoise.site.statistics import SiteStatistics
from denoise.turns import Steps

Method = Literal["model", "admj"]
# The node and the column of each cell of a data table.
Cells = Sequence[tuple[int, int]]

_LEAVES_OF_A_LIST = 20
# The trees alone take any page with little template for an article.
_SAY_OF_WORDS = 0.3


@dataclass(frozen=True)
class Opinion:
    """What the model makes of a page by itself."""

    page: Page
    features: PageFeatures
    # Each leaf's chance of being content.
    prior: views.Doubles
    outline: Outline


@dataclass(frozen=True)
class Judgement(Opinion):
    """What it makes of the page with the site's help."""

    method: Method
    site: SiteStatistics
    # Each leaf's chance of being content, and which leaves those chances speak for.
    chance: views.Doubles
    likely: list[bool]
    # Which leaves the method speaks for.
    kept: list[bool]

    @property
    def score(self) -> views.Doubles:
        """What the method decides by."""
        return self.chance if self.method == "model" else self.site.admj


@dataclass(frozen=True)
class Outcome:
    kept: list[bool]
    page_type: str
    confidence: float
    moved_to: str | None
    # Whether it rests on the page's bytes as they are, with their scripts and comments.
    has_read_source: bool


def form_opinion(page: Page, model: Model, segmenter: Segmenter | None, is_rough: bool = False) -> Steps[Opinion]:
    """`segmenter` and `is_rough` are for the page's outline."""
    features = PageFeatures(page)
    yield
    put_wording(features, model.lexicons)
    features.texts.forget_words()
    yield
    prior = opinions(features.measures, model.network) if page.leaves else views.zero_doubles(0)
    model.opinion_corrections.apply(prior, page, features)
    yield
    outline = outline_of(page, segmenter, is_rough)
    outline.add_opinions(prior, features.title, features.headline)
    return Opinion(page, features, prior, outline)


def judge(opinion: Opinion, profile: Profile | None, model: Model, method: Method) -> Judgement:
    page, features, outline = opinion.page, opinion.features, opinion.outline
    site = SiteStatistics(outline, profile, page.capture.url)
    chance, likely = opinion.prior, []
    if page.leaves:
        put_site(features, outline, site, profile)
        chance = final_scores(features.measures, model.site_trees)
        model.score_corrections.apply(chance, page, features)
        likely = keep_by_score(features, chance)
    kept = likely if method == "model" else keep_by_admj(features.blocks, site.admj)
    return Judgement(page, features, opinion.prior, outline, method, site, chance, likely, kept)


def settle(judgement: Judgement, tables: Sequence[Cells], model: Model) -> Outcome:
    """Selectors overrule either method, but make no content of a wall."""
    page, features = judgement.page, judgement.features
    likely = structure.with_selectors(page, _with_structure(judgement, tables))
    notice, has_read_source = find_contentless(page, likely, judgement.site.is_template)
    if notice:
        return Outcome([False] * len(likely), notice.page_type, 0.0, notice.moved_to, has_read_source)
    score = structure.sure_of_selectors(page, judgement.chance)
    seen = overview(features, score, likely)
    page_type, kept = _type_of(seen, model), likely
    if judgement.method == "admj":
        kept = structure.with_selectors(page, judgement.kept)
        seen = overview(features, score, kept)
    confidence = model.confidence_trees.chance(seen) if seen["text_size"] else 0.0
    return Outcome(kept, page_type, round(confidence, 3), None, has_read_source)


def _with_structure(judgement: Judgement, tables: Sequence[Cells]) -> list[bool]:
    page, features, chance, kept = judgement.page, judgement.features, judgement.chance, judgement.likely.copy()
    if kept:
        structure.drop_other_articles(features, kept, chance)
        listings.keep_items(features, kept, chance)
        structure.keep_standfirst(page, features, kept, chance)
        structure.keep_gaps(features, kept, chance)
        structure.keep_ending(features, kept, chance)
        structure.keep_footnotes(page, kept, chance)
        structure.keep_exceptions(page, features, kept, chance, judgement.site.exceptions)
        structure.drop_asides(page, kept, chance)
        structure.keep_headings(features, kept)
        structure.keep_whole_tables(features, kept, structure.leaves_of_tables(page, tables))
    return kept


def _type_of(seen: Mapping[str, float], model: Model) -> str:
    """A listing loses its date, so a small page of plain prose is none, whatever its address and its words suggest."""
    log_odds = {
        name: of_trees + _SAY_OF_WORDS * log(seen[f"page_worded_as_{name}"] + 0.01)
        for name, of_trees in zip(CONTENT_TYPES, model.type_trees.log_odds(seen), strict=True)
    }
    is_prose = seen["mean_is_paragraph"] > 0.5 and seen["mean_link_share"] < 0.1 and seen["text_in_records"] < 0.5
    if is_prose and seen["page_leaves"] - seen["text_leaves"] < _LEAVES_OF_A_LIST:
        del log_odds["listing"]
    return max(log_odds, key=log_odds.__getitem__)
