"""Labelled pages, measured once and ready to train on."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import xxhash

from denoise.arrays import Bools, Floats, Ints, sums_between
from denoise.config import Config
from denoise.crawl.labelled import read_labelled
from denoise.crawl.records import Capture
from denoise.errors import UsageError
from denoise.model.features.page import PageFeatures, page_features
from denoise.model.training.labels import words_in_gold
from denoise.page.batch import PageBatch
from denoise.page.leaves import Leaves
from denoise.page.tree import PageError, parse_tree
from denoise.page.urls import host_of
from denoise.page.words import find_words
from denoise.site.keywords import Keywords, Segmenter, find_keywords

_BATCH_PAGES = 64
# A page teaches nothing if its gold text is mostly not in it.
_LEAST_FOUND = 0.5


@dataclass(frozen=True)
class Example:
    capture: Capture
    gold: str | None


@dataclass(frozen=True)
class TrainingBatch:
    examples: list[Example]
    leaves: Leaves
    evidence: PageFeatures
    keywords: Keywords
    is_content: Bools
    # How much a mistake on each leaf costs its page's F1; 0 on a page without a usable label.
    cost: Floats

    @property
    def hosts(self) -> list[str]:
        return [host_of(example.capture.url) for example in self.examples]

    def of_leaves(self, of_pages: Sequence[float]) -> Floats:
        return np.asarray(of_pages)[self.evidence.blocks.leaf_page]


def fold_of(host: str, folds: int, salt: int = 0) -> int:
    """The same for a host wherever it occurs, so that no site is on both sides of a split."""
    return xxhash.xxh3_64_intdigest(host.encode(), salt) % folds


def read_examples(files: Iterable[str]) -> list[Example]:
    """The readable pages of labelled Parquet files. Pages without a gold text still show their site's template."""
    examples = {}
    for file in files:
        for page in read_labelled(file, Config()):
            with suppress(PageError):
                if page.capture and page.capture.kind == "html" and parse_tree(page.capture) is not None:
                    examples[page.url] = Example(page.capture, page.gold)
    if not examples:
        raise UsageError("the labelled files hold no pages: they need the columns 'url', 'html' and 'gold'")
    return list(examples.values())


def training_batches(examples: Iterable[Example]) -> Iterator[TrainingBatch]:
    ordered = sorted(examples, key=lambda example: (host_of(example.capture.url), example.capture.url))
    for first in range(0, len(ordered), _BATCH_PAGES):
        chosen = ordered[first : first + _BATCH_PAGES]
        batch = PageBatch.of([example.capture for example in chosen])
        if len(batch.leaves):
            evidence = page_features(batch)
            keywords = find_keywords(batch.leaves.marked_text, evidence.words, Segmenter())
            measures = {name: values.astype(np.float32) for name, values in evidence.measures.items()}
            labels = _labels(chosen, evidence)
            yield TrainingBatch(chosen, batch.leaves, replace(evidence, measures=measures), keywords, *labels)


def _labels(examples: Sequence[Example], evidence: PageFeatures) -> tuple[Bools, Floats]:
    blocks, measures = evidence.blocks, evidence.measures
    page_bounds: Ints = evidence.word_bounds[blocks.leaf_bounds]
    in_gold = np.zeros(len(evidence.words.hash), bool)
    worth = np.zeros(len(examples))
    for page, example in enumerate(examples):
        gold = find_words((example.gold or "").encode()).hash
        words = slice(page_bounds[page], page_bounds[page + 1])
        in_gold[words] = words_in_gold(evidence.words.hash[words], gold)
        if len(gold) and in_gold[words].sum() >= _LEAST_FOUND * len(gold):
            worth[page] = 1 / (len(gold) + 50)

    count = np.diff(evidence.word_bounds)
    is_content = 2 * sums_between(in_gold, evidence.word_bounds) > count
    # A leaf without words, such as a rule of dashes, goes with its neighbours.
    has_words = (count > 0).nonzero()[0]
    if len(has_words):
        following = has_words.searchsorted(np.arange(len(count)))
        between = is_content[has_words.take(following, mode="clip")] & is_content[has_words[following - 1]]
        is_content = np.where(count > 0, is_content, between)
    # Gold texts differ on whether the headline is content. Here it is.
    opens_content = (measures["is_heading"] > 0) & (blocks.distances_to(is_content)[1] < 8)
    is_content |= (measures["after_headline"] == 0) & ((measures["headline_likeness"] > 0.6) | opens_content)
    return is_content, np.minimum((count + 2) * worth[blocks.leaf_page], 0.25)
