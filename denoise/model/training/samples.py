"""What the trees are shown: each page with a profile of its site, cut to one of several sizes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from denoise.arrays import Floats
from denoise.model.features.site import second_measures, type_habits
from denoise.model.features.text import Measures
from denoise.model.training.examples import TrainingBatch
from denoise.page.urls import doc_id_of
from denoise.site.outline import Outlines
from denoise.site.profile import Profile
from denoise.site.statistics import site_statistics

# A site's pages take turns at these, so that the trees serve sites of any size.
SITE_SIZES = (1, 3, 6, 12, 12, 12)


class _Page(NamedTuple):
    doc_id: str
    url: str
    article: int
    outline: bytes
    habit: str


def with_sites(
    batches: Sequence[TrainingBatch],
    firsts: Sequence[Measures],
    priors: Sequence[Floats],
    sizes: Sequence[int] = SITE_SIZES,
) -> Iterator[Measures]:
    """Each batch's second measures. An excerpt has the profile of its page, and a page with added noise has none."""
    outlines = [
        Outlines.of(batch.leaves, batch.keywords, batch.features.ending, prior, batch.features.title)
        for batch, prior in zip(batches, priors, strict=True)
    ]
    by_host: dict[str, list[_Page]] = defaultdict(list)
    for batch, first, outline in zip(batches, firsts, outlines, strict=True):
        if batch.form == "whole":
            for page, (example, habit) in enumerate(
                zip(batch.examples, type_habits(batch.features, first), strict=True)
            ):
                url = example.capture.url
                by_host[example.host].append(
                    _Page(doc_id_of(url), url, outline.article.item(page), outline.to_bytes(page), habit)
                )
    profile_of = {url: profile for pages in by_host.values() for url, profile in _profiles(sorted(pages), sizes)}
    for batch, first, outline in zip(batches, firsts, outlines, strict=True):
        urls = [example.capture.url for example in batch.examples]
        profiles = [None if batch.form == "noisy" else profile_of[url] for url in urls]
        yield second_measures(batch.features, first, outline, site_statistics(outline, profiles, urls), profiles)


def _profiles(pages: list[_Page], sizes: Sequence[int]) -> Iterator[tuple[str, Profile | None]]:
    """The pages whose turn it is come in groups of that size. The last group is filled up with other pages."""
    for turn, size in enumerate(sizes):
        users = pages[turn :: len(sizes)]
        others = [page for place, page in enumerate(pages) if place % len(sizes) != turn]
        for first in range(0, len(users), size):
            group = users[first : first + size]
            sample = {page.article: page for page in (group + users[:first] + others)[:size]}.values()
            _, urls, _, outlines, habits = zip(*sample, strict=True)
            profile = Profile.of(Outlines.from_bytes(outlines), urls, habits=habits) if len(sample) > 1 else None
            yield from ((page.url, profile) for page in group)
