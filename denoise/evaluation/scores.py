"""The measures of labelled pages, for each site and overall."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

from denoise.evaluation.measures import Characters, Score, characters, content_score, removed_terms, without_headlines
from denoise.evaluation.pages import ScoredPage, terms

DIGITS = 4


@dataclass
class _Site:
    content: list[Score] = field(default_factory=list)
    before: list[Characters] = field(default_factory=list)
    after: list[Characters] = field(default_factory=list)
    # Vieira et al.'s sets: the terms of the true template, and those of the detected one.
    template: set[int] = field(default_factory=set)
    removed: set[int] = field(default_factory=set)

    def add(self, page: ScoredPage, beta: float) -> None:
        gold, cleaned, raw = (without_headlines(t or "", page.headlines) for t in (page.gold, page.cleaned, page.raw))
        self.content.append(content_score(cleaned, gold, beta))
        if page.raw is not None:
            self.before.append(characters(raw, gold))
            self.after.append(characters(cleaned, gold))
            on_page = terms(raw)
            self.template |= removed_terms(on_page, terms(gold))
            self.removed |= removed_terms(on_page, terms(cleaned))


def score_pages(pages: Sequence[ScoredPage], beta: float) -> dict[str, Any]:
    """A labelled page that the run lacks counts as one whose content was all lost."""
    labelled = [page for page in pages if page.gold]
    sites: defaultdict[str, _Site] = defaultdict(_Site)
    for page in labelled:
        sites[page.site].add(page, beta)
    return {
        "beta": beta,
        "missing": sum(page.cleaned is None for page in labelled),
        "overall": _scores(list(sites.values())),
        "sites": {name: _scores([sites[name]]) for name in sorted(sites)},
    }


def _scores(sites: list[_Site]) -> dict[str, Any]:
    """Content is a mean over pages, template terms a mean over sites, and characters are summed."""
    content = [score for site in sites for score in site.content]
    template = [
        Score.of(len(site.template & site.removed), len(site.removed), len(site.template))
        for site in sites
        if site.before
    ]
    return {
        "pages": len(content),
        "content": _mean(content),
        "template_terms": _mean(template),
        "signal_to_noise": {
            "before": _ratio([each for site in sites for each in site.before]),
            "after": _ratio([each for site in sites for each in site.after]),
        },
    }


def _mean(scores: list[Score]) -> dict[str, float | None]:
    return {
        name: round(fmean(getattr(score, name) for score in scores), DIGITS) if scores else None
        for name in Score._fields
    }


def _ratio(counts: list[Characters]) -> dict[str, float | None]:
    """The ratio is None where there is no noise, because JSON has no infinity."""
    content, noise = sum(each.content for each in counts), sum(each.noise for each in counts)
    return {"content_chars": content, "noise_chars": noise, "ratio": round(content / noise, DIGITS) if noise else None}
