"""From a site's sampled pages to its profile, if there is reason to replace the one that it has."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from denoise.crawl.records import Capture
from denoise.history.traits import URLS_SHARING_A_NOTICE
from denoise.pipeline.rows import pointer_row
from denoise.pipeline.study import SampledPage, Study, study
from denoise.pipeline.toolkit import Toolkit
from denoise.site.landmarks import FEWEST_PAGES, choose_window
from denoise.site.outline import PRIOR_STEPS, Outlines
from denoise.site.profile import Profile
from denoise.site.sampling import PAGES_TO_SHOW_DESIGN, choose_sample, could_double, fewest_pages
from denoise.site.statistics import LEAST_FIT, SiteStatistics, site_statistics
from denoise.site.window import Window
from denoise.store.run import StoredRun

_TEMPLATE_LINES = 5
# A window holds every leaf of which the mean of its page's opinion and its site's vote is above this.
_MAY_BE_CONTENT = 0.35
_USUALLY = 0.75


@dataclass(frozen=True)
class Learned:
    sample: list[SampledPage]
    # None if the site keeps the profile that it has, or stays without one.
    profile: Profile | None = None
    template_text: list[str] = field(default_factory=list)
    # How far tonight's pages are from the earlier ones, if that is why it was learned.
    redesign: float | None = None


def learn_sites(captures: Sequence[Capture], toolkit: Toolkit) -> dict[str, Profile]:
    """The profiles that a first night over these captures gives."""
    config, pointers = toolkit.config, defaultdict(list)
    for capture in captures:
        if capture.kind == "html":
            pointer = pointer_row("waiting", capture, config)
            pointers[pointer["site"]].append(pointer | {"capture": capture})
    samples = [choose_sample(site, config.profiles.sample_pages) for site in pointers.values()]
    chosen = [
        (pointer["capture"], may_get_window(len(sample), toolkit))
        for sample in samples
        if len(sample) >= fewest_pages(config)
        for pointer in sample
    ]
    pages = defaultdict(list)
    for page in study(chosen, None, toolkit):
        pages[page.row["site"]].append(page)
    return {site: profile for site in pages if (profile := learn_site(pages[site], None, toolkit).profile)}


def stored_profile(run: StoredRun, site: str, toolkit: Toolkit) -> Profile | None:
    """If another model made the site's profile, its stored sample is counted again, without that model's votes."""
    return run.profile(site, toolkit.model_id) or learn_site(map(SampledPage, run.sample(site)), 0, toolkit).profile


def may_get_window(pages_tonight: int, toolkit: Toolkit) -> bool:
    """Until a sample is settled its site's pages are parsed whole, for their outlines."""
    return pages_tonight >= FEWEST_PAGES and not could_double(2 * pages_tonight, toolkit.config)


def learn_site(pages: Iterable[SampledPage], voters: int | None, toolkit: Toolkit) -> Learned:
    """`pages` are tonight's and the stored ones, in any order.

    `voters` is that of the site's profile: 0 if another model made it, and None if there is none.
    """
    usable = sorted((p for p in pages if p.row["segmentation"] == toolkit.segmentation), key=_newest_first)
    learned = _learn(usable, voters, toolkit)
    if not learned.profile:
        return learned
    passed_over = frozenset(page.row["url"] for page in usable) - learned.profile.urls
    return replace(learned, profile=replace(learned.profile, passed_over=passed_over))


def _learn(usable: list[SampledPage], voters: int | None, toolkit: Toolkit) -> Learned:
    config, limit = toolkit.config, toolkit.config.profiles.sample_pages
    earlier, tonight = [page for page in usable if not page.study], _without_notices(usable)
    if voters and (distance := _redesign(_distinct(tonight), earlier, toolkit)):
        # A night that crawls another part of the site looks like a redesign, so some of the old pages stay.
        sample = _distinct([*_distinct(tonight)[: limit - min(limit // 4, len(earlier))], *earlier])[:limit]
        return replace(_learned(sample, toolkit), redesign=distance)
    sample = _distinct([*tonight, *earlier])[:limit]
    is_large_enough = len(sample) >= (fewest_pages(config) if voters is None else 2)
    if is_large_enough and sum(page.row["model"] == toolkit.model_id for page in sample) >= 2 * (voters or 0):
        return _learned(sample, toolkit)
    return Learned(sample if could_double(voters or 0, config) else earlier)


def _newest_first(page: SampledPage) -> tuple[float, str]:
    return -page.row["night"].timestamp() if page.row["night"] else 0, page.row["doc_id"]


def _without_notices(pages: list[SampledPage]) -> list[SampledPage]:
    """Tonight's pages, but for those that say the same as several others: a wall in words that we do not know."""
    gists = Counter(page.study.gist for page in pages if page.study and page.study.gist)
    return [page for page in pages if page.study and gists[page.study.gist or 0] < URLS_SHARING_A_NOTICE]


def _distinct(pages: list[SampledPage]) -> list[SampledPage]:
    """The first page of each URL and of each article."""
    urls, articles, distinct = set(), set(), []
    for page in pages:
        if page.row["url"] not in urls and page.row["article"] not in articles:
            articles.add(page.row["article"])
            distinct.append(page)
        urls.add(page.row["url"])
    return distinct


def _redesign(tonight: list[SampledPage], earlier: list[SampledPage], toolkit: Toolkit) -> float | None:
    """One minus the fit of tonight's pages, if most do not fit the earlier ones, and do fit each other."""
    if len(tonight) < PAGES_TO_SHOW_DESIGN or not earlier:
        return None
    outlines, stranger = _outlines(tonight), replace(_counted(earlier, toolkit), urls=frozenset(), articles=frozenset())
    before = _statistics(tonight, outlines, stranger).fit
    is_misfit = before < LEAST_FIT
    if is_misfit.sum() < max(PAGES_TO_SHOW_DESIGN, len(tonight) / 2):
        return None
    after = _statistics(tonight, outlines, _counted(tonight, toolkit)).fit
    return round(1 - float(before.mean()), 3) if after[is_misfit].mean() >= LEAST_FIT else None


def _outlines(pages: list[SampledPage]) -> Outlines:
    return Outlines.from_bytes([page.row["outline"] for page in pages])


def _counted(pages: list[SampledPage], toolkit: Toolkit) -> Profile:
    is_voter = np.array([page.row["model"] == toolkit.model_id for page in pages])
    habits = [habit for page, votes in zip(pages, is_voter, strict=True) if votes for habit in page.row["habits"]]
    return Profile.of(_outlines(pages), [page.row["url"] for page in pages], is_voter, habits)


def _statistics(pages: list[SampledPage], outlines: Outlines, profile: Profile) -> SiteStatistics:
    return site_statistics(outlines, [profile] * len(pages), [page.row["url"] for page in pages])


def _learned(sample: list[SampledPage], toolkit: Toolkit) -> Learned:
    profile, tonight = _counted(sample, toolkit), [page for page in sample if page.study]
    if not tonight:
        return Learned(sample, profile)
    outlines = _outlines(tonight)
    site, spans = _statistics(tonight, outlines, profile), pairwise(outlines.leaf_bounds.tolist())
    studies = {first: (page.study, end) for page, (first, end) in zip(tonight, spans, strict=True) if page.study}
    if not could_double(profile.voters, toolkit.config):
        profile = replace(profile, window=_window(studies, outlines, site))
    is_template = site.is_template
    lines = {
        text for first, (it, _) in studies.items() for leaf, text in it.dropped.items() if is_template[first + leaf]
    }
    return Learned(sample, profile, sorted(lines, key=lambda line: (-len(line), line))[:_TEMPLATE_LINES])


def _window(studies: Mapping[int, tuple[Study, int]], outlines: Outlines, site: SiteStatistics) -> Window | None:
    """`studies` has each page's under its first leaf, with the end of its leaves."""
    opinion = (outlines.leaves["prior"] + site.path["vote"] / site.path["pages"]) / (2 * PRIOR_STEPS)
    is_own, pages = ~site.is_template, []
    for first, (it, end) in studies.items():
        if it.occurrences is None:
            return None
        wanted = opinion[first:end] > _MAY_BE_CONTENT
        for table in it.tables:
            wanted[table] = True
        wanted &= is_own[first:end]
        wanted[list(it.byline)] = True
        pages.append((it.occurrences, wanted))
    fields = Counter(name for it, _ in studies.values() for name in it.fields)
    return choose_window(pages, sorted(name for name, count in fields.items() if count >= _USUALLY * len(pages)))
