"""What the trees are shown: each page with a profile of its site, cut to one of several sizes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from denoise.model.features.site import put_site, type_habit
from denoise.model.training.examples import TrainingPage
from denoise.page.urls import doc_id_of
from denoise.site.profile import Profile
from denoise.site.statistics import SiteStatistics

# A site's pages take turns at these, so that the trees serve sites of any size.
SITE_SIZES = (1, 3, 6, 12, 12, 12)


def put_sites(pages: Sequence[TrainingPage]) -> None:
    """Adds the measures of each page's site. The outlines must have opinions. A page with added noise has no site."""
    by_host: dict[str, list[TrainingPage]] = defaultdict(list)
    for page in sorted(pages, key=lambda page: doc_id_of(page.url)):
        if page.is_noisy:
            _put_site(page, None)
        else:
            by_host[page.example.host].append(page)
    for own in by_host.values():
        for page, profile in _profiles(own):
            _put_site(page, profile)


def _put_site(page: TrainingPage, profile: Profile | None) -> None:
    put_site(page.features, page.outline, SiteStatistics(page.outline, profile, page.url), profile)


def _profiles(pages: list[TrainingPage]) -> Iterator[tuple[TrainingPage, Profile | None]]:
    """The pages whose turn it is come in groups of that size. The last group is filled up with other pages."""
    for turn, size in enumerate(SITE_SIZES):
        users = pages[turn :: len(SITE_SIZES)]
        others = [page for place, page in enumerate(pages) if place % len(SITE_SIZES) != turn]
        for first in range(0, len(users), size):
            group = users[first : first + size]
            sample = {page.outline.article: page for page in (group + users[:first] + others)[:size]}.values()
            outlines, urls = [page.outline for page in sample], [page.url for page in sample]
            habits = [type_habit(page.features) for page in sample]
            profile = Profile.of(outlines, urls, habits) if len(sample) > 1 else None
            yield from ((page, profile) for page in group)
