"""Labelled pages and their variants, measured once and ready to train on."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from random import Random
from typing import Literal

import numpy as np
import xxhash

from denoise.arrays import Array, Bools, Floats, Ints
from denoise.crawl.records import Capture
from denoise.model.features.page import PageFeatures, page_features
from denoise.model.training.labels import label_leaves
from denoise.model.training.variants import Story, add_noise, cut_to_excerpt
from denoise.page.batch import PageBatch
from denoise.page.leaves import Leaves
from denoise.page.tree import Element, parse_tree
from denoise.page.urls import host_of
from denoise.site.keywords import Keywords, Segmenter, find_keywords

Form = Literal["whole", "excerpt", "noisy"]

_BATCH_PAGES = 96
_NOISY_SHARE = 0.4
_SHARE_AT_THE_ROOT = 0.05
_FEWEST_PARAGRAPHS = 2
_SHORTEST_INSERTION, _COST_OF_AN_INSERTION = 40, 0.15
_FEWEST_PAGES_FOR_EXCERPTS = 4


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
class TrainingBatch:
    form: Form
    examples: list[Example]
    leaves: Leaves
    features: PageFeatures
    keywords: Keywords
    # As in LeafLabels.
    is_content: Bools
    cost: Floats
    gold_words: Ints

    @property
    def hosts(self) -> list[str]:
        return [example.host for example in self.examples]

    def of_leaves(self, of_pages: Sequence[float] | Array) -> Array:
        return np.asarray(of_pages)[self.features.blocks.leaf_page]


def fold_of(host: str, folds: int, salt: int = 0) -> int:
    """The same for a host wherever it occurs, so that no site is on both sides of a split."""
    return xxhash.xxh3_64_intdigest(host.encode(), salt) % folds


def in_order(examples: Iterable[Example]) -> list[list[Example]]:
    """Batches that do not depend on the order in which the pages came."""
    ordered = sorted(examples, key=lambda example: (example.host, example.capture.url))
    return [ordered[first : first + _BATCH_PAGES] for first in range(0, len(ordered), _BATCH_PAGES)]


def training_batches(examples: Iterable[Example], seed: int = 0) -> Iterator[TrainingBatch]:
    """Each page comes whole. Many come once more, as an excerpt or with added noise."""
    for number, chosen in enumerate(in_order(examples)):
        captures = [example.capture for example in chosen]
        roots = list(map(parse_tree, captures))
        pages = PageBatch(captures, roots, {})
        if len(pages.leaves):
            whole = _measured("whole", chosen, pages)
            yield whole
            yield from _variants(whole, list(_stories(whole, pages, roots)), Random(f"{seed} {number}"))


def _measured(form: Form, examples: list[Example], pages: PageBatch) -> TrainingBatch:
    features = page_features(pages)
    keywords = find_keywords(pages.leaves.marked_text, features.words, Segmenter())
    labels = label_leaves([example.gold for example in examples], features)
    if form == "noisy":
        # What was put in is short, and is the lesson of these pages.
        is_near = np.minimum(*features.blocks.distances_to(labels.is_content)) <= 1
        labels.cost[
            is_near & ~labels.is_content & (labels.cost > 0) & (features.measures["size"] > _SHORTEST_INSERTION)
        ] += _COST_OF_AN_INSERTION
    single = {
        name: values.astype(np.float32) if values.dtype == float else values
        for name, values in features.measures.items()
    }
    return TrainingBatch(form, examples, pages.leaves, replace(features, measures=single), keywords, *labels)


def _variants(whole: TrainingBatch, stories: list[tuple[Example, Story]], random: Random) -> Iterator[TrainingBatch]:
    articles = [story for example, story in stories if _is_article(example, story)]
    pages_of = Counter(whole.hosts)
    made: dict[Form, list[tuple[Example, Story]]] = {"excerpt": [], "noisy": []}
    for example, story in stories:
        donors = [article for article in articles if article is not story]
        if donors and _is_article(example, story) and random.random() < max(_NOISY_SHARE, 1 / pages_of[example.host]):
            # Or the model would take every page at a site's root for a listing.
            url = f"https://{example.host}/" if random.random() < _SHARE_AT_THE_ROOT else example.capture.url
            capture, gold = replace(example.capture, url=url), add_noise(story, donors, random)
            made["noisy"].append((Example(capture, gold, example.page_type), story))
        elif pages_of[example.host] >= _FEWEST_PAGES_FOR_EXCERPTS:
            cut_to_excerpt(story, random)
            made["excerpt"].append((example, story))
    for form, variants in made.items():
        if variants:
            examples, roots = [example for example, _ in variants], [story.root for _, story in variants]
            yield _measured(form, examples, PageBatch([example.capture for example in examples], roots, {}))


def _is_article(example: Example, story: Story) -> bool:
    return example.page_type in ("article", "documentation") and len(story.paragraphs) >= _FEWEST_PARAGRAPHS


def _stories(whole: TrainingBatch, pages: PageBatch, roots: list[Element]) -> Iterator[tuple[Example, Story]]:
    leaves, elements = pages.leaves, [element for root in roots for element in root.iter()]
    for page, (first, end) in enumerate(pairwise(leaves.page_bounds.tolist())):
        content = (whole.is_content[first:end] & (whole.cost[first:end] > 0)).nonzero()[0].tolist()
        if content:
            blocks = [elements[block] for block in leaves.block[first:end].tolist()]
            headline = int(whole.features.headline[page]) - first
            yield whole.examples[page], Story(roots[page], blocks, leaves.texts[first:end], content, headline)
