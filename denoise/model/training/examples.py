"""Labelled pages and their variants, measured once and ready to train on."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from random import Random

import numpy as np
import xxhash

from denoise.crawl.records import Capture
from denoise.model.features.blocks import Distances
from denoise.model.features.page import PageFeatures
from denoise.model.training.labels import LeafLabels, label_leaves
from denoise.model.training.variants import Story, add_noise
from denoise.page.page import Page, read_page
from denoise.page.urls import host_of
from denoise.site.keywords import Segmenter
from denoise.site.outline import Outline, outline_of

# So many pages' trees are in memory together, and lend each other text.
_PAGES_TOGETHER = 96
_NOISY_SHARE = 0.4
_SHARE_AT_THE_ROOT = 0.05
_FEWEST_PARAGRAPHS = 2
_SHORTEST_INSERTION, _COST_OF_AN_INSERTION = 40, 0.15


@dataclass(frozen=True)
class Example:
    """A page without a gold text still shows its site's template."""

    capture: Capture
    gold: str | None
    page_type: str | None = None

    @property
    def host(self) -> str:
        return host_of(self.capture.url)


@dataclass(frozen=True)
class TrainingPage:
    """It has a leaf."""

    example: Example
    # Whether noise was added to it.
    is_noisy: bool
    features: PageFeatures
    outline: Outline
    labels: LeafLabels
    # How many of its measures depend on no model.
    plain_measures: int

    @property
    def url(self) -> str:
        return self.example.capture.url


def fold_of(host: str, folds: int, salt: int = 0) -> int:
    """The same for a host wherever it occurs, so that no site is on both sides of a split."""
    return xxhash.xxh3_64_intdigest(host.encode(), salt) % folds


def in_order(examples: Iterable[Example]) -> list[Example]:
    """So that nothing depends on the order in which the pages came."""
    return sorted(examples, key=lambda example: (example.host, example.capture.url))


def training_pages(examples: Iterable[Example], seed: int = 0) -> Iterator[TrainingPage]:
    """Each page comes as it is. Many articles come once more, with added noise."""
    ordered = in_order(examples)
    for number, first in enumerate(range(0, len(ordered), _PAGES_TOGETHER)):
        chosen, articles = ordered[first : first + _PAGES_TOGETHER], []
        for example in chosen:
            page = read_page(example.capture)
            if page.leaves:
                yield (measured := _measured(example, page, is_noisy=False))
                story = _story(measured, page)
                if example.page_type in ("article", "documentation") and len(story.paragraphs) >= _FEWEST_PARAGRAPHS:
                    articles.append((example, story))
        yield from _with_noise(articles, Counter(example.host for example in chosen), Random(f"{seed} {number}"))


def _measured(example: Example, page: Page, *, is_noisy: bool) -> TrainingPage:
    features = PageFeatures(page)
    labels = label_leaves(example.gold, page, features)
    if is_noisy:
        # What was put in is short, and is the lesson of these pages.
        to_content = Distances(labels.is_content.tolist())
        is_inserted = (np.minimum(to_content.back, to_content.on) <= 1) & ~labels.is_content & (labels.cost > 0)
        labels.cost[is_inserted & (features.measures["size"] > _SHORTEST_INSERTION)] += _COST_OF_AN_INSERTION
    outline = outline_of(page, Segmenter())
    return TrainingPage(example, is_noisy, features, outline, labels, len(features.measures.names))


def _story(measured: TrainingPage, page: Page) -> Story:
    content = (measured.labels.is_content & (measured.labels.cost > 0)).nonzero()[0].tolist()
    blocks, texts = [leaf.block.element for leaf in page.leaves], [leaf.text for leaf in page.leaves]
    return Story(page.nodes[0].element, blocks, texts, content, measured.features.headline)


def _with_noise(
    articles: list[tuple[Example, Story]], pages_of: Counter[str], random: Random
) -> Iterator[TrainingPage]:
    for example, story in articles:
        donors = [other for _, other in articles if other is not story]
        if donors and random.random() < max(_NOISY_SHARE, 1 / pages_of[example.host]):
            # Or the model would take every page at a site's root for a listing.
            url = f"https://{example.host}/" if random.random() < _SHARE_AT_THE_ROOT else example.capture.url
            capture, gold = replace(example.capture, url=url), add_noise(story, donors, random)
            page = Page(capture, story.root, {})
            if page.leaves:
                yield _measured(Example(capture, gold, example.page_type), page, is_noisy=True)
