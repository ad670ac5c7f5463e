"""From a site's sampled pages to its profile, if there is reason to replace the one that it has."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from statistics import fmean

from denoise.crawl.records import Capture
from denoise.history.hashes import URLS_SHARING_A_NOTICE
from denoise.page.urls import site_of
from denoise.pipeline.pending import PendingPage
from denoise.pipeline.resources import Resources
from denoise.pipeline.rows import pointer_row
from denoise.pipeline.sample import SampledPage, read_sample
from denoise.site.boxes import choose_boxes
from denoise.site.copies import Article
from denoise.site.outline import read_outline
from denoise.site.profile import Profile
from denoise.site.sampling import PAGES_TO_SHOW_DESIGN, choose_sample, could_double, fewest_pages
from denoise.site.statistics import LEAST_FIT, SiteStatistics
from denoise.store.run import StoredRun

_TEMPLATE_LINES = 5
# So much sampled HTML may wait for its profile as parsed pages, which are about ten times as large.
PARSED_BYTES = 16 << 20


@dataclass(frozen=True)
class Learned:
    sample: list[SampledPage]
    # None if the site keeps the profile that it has, or stays without one.
    profile: Profile | None = None
    template_text: list[str] = field(default_factory=list)
    # How far tonight's pages are from the earlier ones, if that is why it was learned.
    redesign: float | None = None


def with_profiles(captures: Iterable[Capture], resources: Resources) -> Iterator[PendingPage]:
    """A first night: each capture with the profile that its site's captures give. They come site by site."""
    config, sites = resources.config, defaultdict(list)
    for capture in captures:
        sites[site_of(capture.url, config.sites)].append(capture)
    for own in sites.values():
        pointers = (pointer_row("waiting", each, config) | {"capture": each} for each in own if each.kind == "html")
        chosen = [pointer["capture"] for pointer in choose_sample(pointers, config.profiles.sample_pages)]
        teachers = chosen if len(chosen) >= fewest_pages(config) else []
        sample = list(read_sample(teachers, None, resources, kept_bytes=PARSED_BYTES))
        profile = learn_site(sample, None, resources).profile
        parsed = {id(page.parsed.page.capture): page.parsed for page in sample if page.parsed}
        for capture in own:
            yield PendingPage(capture, profile, resources, parsed=parsed.get(id(capture)))


def stored_profile(run: StoredRun, site: str, resources: Resources) -> Profile | None:
    """If another model made the site's profile, its stored sample is counted again, without that model's votes."""
    profile = run.profile(site, resources.model_id)
    return profile or learn_site(map(SampledPage, run.sample(site)), 0, resources).profile


def learn_site(pages: Iterable[SampledPage], voters: int | None, resources: Resources) -> Learned:
    """`pages` are tonight's and the stored ones, in any order.

    `voters` is that of the site's profile: 0 if another model made it, and None if there is none.
    """
    usable = sorted((p for p in pages if p.row["segmentation"] == resources.segmentation), key=_newest_first)
    learned = _learn(usable, voters, resources)
    if not learned.profile:
        return learned
    passed_over = frozenset(page.row["url"] for page in usable) - learned.profile.urls
    return replace(learned, profile=replace(learned.profile, passed_over=passed_over))


def _learn(usable: list[SampledPage], voters: int | None, resources: Resources) -> Learned:
    config, limit = resources.config, resources.config.profiles.sample_pages
    earlier, tonight = [page for page in usable if not page.tonight], _without_notices(usable)
    if voters and (distance := _redesign(list(_distinct(tonight)), earlier, resources)):
        # A night that crawls another part of the site looks like a redesign, so some of the old pages stay.
        new = islice(_distinct(tonight), limit - min(limit // 4, len(earlier)))
        return replace(_learned(list(islice(_distinct([*new, *earlier]), limit)), resources), redesign=distance)
    sample = list(islice(_distinct([*tonight, *earlier]), limit))
    is_large_enough = len(sample) >= (fewest_pages(config) if voters is None else 2)
    if is_large_enough and sum(page.row["model"] == resources.model_id for page in sample) >= 2 * (voters or 0):
        return _learned(sample, resources)
    return Learned(sample if could_double(voters or 0, config) else earlier)


def _newest_first(page: SampledPage) -> tuple[float, str]:
    return -page.row["night"].timestamp() if page.row["night"] else 0, page.row["doc_id"]


def _without_notices(pages: list[SampledPage]) -> list[SampledPage]:
    """Tonight's pages, but for those that say the same as several others: a wall in words that we do not know."""
    gists = Counter(page.tonight.gist for page in pages if page.tonight and page.tonight.gist)
    return [page for page in pages if page.tonight and gists[page.tonight.gist or 0] < URLS_SHARING_A_NOTICE]


def _distinct(pages: list[SampledPage]) -> Iterator[SampledPage]:
    """The first page of each URL and of each article."""
    urls, hashes, articles = set(), set(), list[Article]()
    for page in pages:
        if page.row["url"] not in urls and page.row["article"] not in hashes:
            article = Article.of(read_outline(page.row["outline"]))
            if not any(map(article.is_copy_of, articles)):
                hashes.add(page.row["article"])
                articles.append(article)
                yield page
        urls.add(page.row["url"])


def _redesign(tonight: list[SampledPage], earlier: list[SampledPage], resources: Resources) -> float | None:
    """One minus the fit of tonight's pages, if most do not fit the earlier ones, and do fit each other."""
    if len(tonight) < PAGES_TO_SHOW_DESIGN or not earlier:
        return None
    stranger = replace(_counted(earlier, resources), urls=frozenset(), articles=frozenset())
    before = [_statistics(page, stranger).fit for page in tonight]
    misfits = [page for page, fit in zip(tonight, before, strict=True) if fit < LEAST_FIT]
    if len(misfits) < max(PAGES_TO_SHOW_DESIGN, len(tonight) / 2):
        return None
    new = _counted(tonight, resources)
    return round(1 - fmean(before), 3) if fmean(_statistics(page, new).fit for page in misfits) >= LEAST_FIT else None


def _counted(pages: list[SampledPage], resources: Resources) -> Profile:
    is_voter = [page.row["model"] == resources.model_id for page in pages]
    habits = [habit for page, votes in zip(pages, is_voter, strict=True) if votes for habit in page.row["habits"]]
    outlines = [read_outline(page.row["outline"]) for page in pages]
    return Profile.of(outlines, [page.row["url"] for page in pages], habits, is_voter)


def _statistics(page: SampledPage, profile: Profile) -> SiteStatistics:
    return SiteStatistics(read_outline(page.row["outline"]), profile, page.row["url"])


def _learned(sample: list[SampledPage], resources: Resources) -> Learned:
    profile, lines = _counted(sample, resources), set[str]()
    for page in sample:
        if page.tonight:
            is_template = _statistics(page, profile).is_template
            lines.update(text for leaf, text in page.tonight.dropped.items() if is_template[leaf])
    profile = replace(profile, boxes=choose_boxes(page.tonight.lists for page in sample if page.tonight))
    return Learned(sample, profile, sorted(lines, key=lambda line: (-len(line), line))[:_TEMPLATE_LINES])
