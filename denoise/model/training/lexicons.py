"""Learns what words say. Each site has one vote on whether a word of text, or of a class name, speaks for content."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse
import xxhash
from numpy.typing import NDArray
from scipy.special import logit, softmax

from denoise.model.features.summary import VOCABULARY_BITS
from denoise.model.lexicons import SLOT_BITS, TYPE_WEIGHT_STEPS, Lexicon, Lexicons, TypeLexicon
from denoise.model.training.examples import TrainingPage
from denoise.page_types import CONTENT_TYPES

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
# The hashes of words, and for each how much of that use is content.
Uses = tuple[NDArray[np.uint64], Floats]

# A word that few sites use would only name those sites.
_FEWEST_SITES = 6
_DOUBT = 6
# On each type of page a word starts from what it says on all, which counts as so many sites.
_DOUBT_OF_A_TYPE = 5
# The words of longer leaves tell their topic, not their role.
_SHORT_LEAF_WORDS = 40
# Gradient descent for the type lexicon. It stops early in place of a penalty.
_ROUNDS, _RATE, _MOMENTUM = 40, 3, 0.9
_PAGES_OF_A_KIND = 4
# Pages with added noise are all articles or manuals. They show what those look like without a template.
NOISY_TYPE_WEIGHT = 0.3


class _Votes(NamedTuple):
    """For each word and each site that uses it, the share of its uses that are content."""

    site: Ints
    page_type: Ints
    slot: Ints
    share: Floats

    @classmethod
    def of(cls, sites: Iterable[tuple[tuple[int, int], Iterable[Uses]]]) -> "_Votes":
        votes = []
        for (site, page_type), uses in sites:
            words, share = map(np.concatenate, zip(*uses, strict=True))
            slot, group = np.unique((words >> 64 - SLOT_BITS).astype(np.int64), return_inverse=True)
            shares = np.bincount(group, share) / np.bincount(group)
            votes.append((np.full(len(slot), site), np.full(len(slot), page_type), slot, shares))
        return cls(*map(np.concatenate, zip(*votes, strict=True)))

    def lexicon(self, sites: Ints) -> Lexicon:
        counts = np.isin(self.site, sites)
        slot, share = self.slot[counts], self.share[counts]
        voters, votes = np.bincount(slot), np.bincount(slot, share)
        known = (voters >= _FEWEST_SITES).nonzero()[0]
        usual = (share.sum() + 1) / (len(share) + 2)
        chance = (votes[known] + _DOUBT * usual) / (voters[known] + _DOUBT)
        scores = []
        for page_type in range(len(CONTENT_TYPES)):
            own = self.page_type[counts] == page_type
            own_voters, own_votes = (np.bincount(slot[own], each, len(voters))[known] for each in (None, share[own]))
            own_chance = (own_votes + _DOUBT_OF_A_TYPE * chance) / (own_voters + _DOUBT_OF_A_TYPE)
            scores.append(np.rint(16 * (logit(own_chance) - logit(usual))).astype(int).tolist())
        return Lexicon(known.tolist(), scores)


class WordCounts:
    """The words of labelled pages, from which the lexicons of any of their sites can be learned."""

    def __init__(self, pages: Sequence[TrainingPage]) -> None:
        real = sorted((page for page in pages if not page.is_noisy), key=_voter)
        sites = [(voter, list(own)) for voter, own in groupby(real, _voter)]
        self._text = _Votes.of((site, (uses for page in own for uses in _text_uses(page))) for site, own in sites)
        self._labels = _Votes.of((site, map(_label_uses, own)) for site, own in sites)
        self._vocabularies, self._site, self._page_type, self._weight = _typed_pages(pages)

    def lexicons(self, hosts: Sequence[str]) -> Lexicons:
        sites = np.array(list(map(_site_number, hosts)), int)
        chosen = np.isin(self._site, sites)
        types = _type_lexicon(
            self._vocabularies[chosen], self._site[chosen], self._page_type[chosen], self._weight[chosen]
        )
        return Lexicons(self._text.lexicon(sites), self._labels.lexicon(sites), types)


def _voter(page: TrainingPage) -> tuple[int, int]:
    page_type = page.example.page_type
    return _site_number(page.example.host), CONTENT_TYPES.index(page_type) if page_type else -1


def _site_number(host: str) -> int:
    return xxhash.xxh32_intdigest(host.encode())


def _text_uses(page: TrainingPage) -> Iterator[Uses]:
    texts, labels = page.features.texts, page.labels
    words = np.diff(texts.bounds)
    is_used = ((labels.cost > 0) & (words <= _SHORT_LEAF_WORDS)).repeat(words)
    for terms in (texts.terms, texts.pairs):
        yield np.asarray(terms)[is_used], labels.is_content.repeat(words)[is_used].astype(float)


def _label_uses(page: TrainingPage) -> Uses:
    size, words, shares = np.asarray(page.features.size) + 1, [], []
    content, whole = (np.append(0, each.cumsum()).tolist() for each in (size * page.labels.is_content, size))
    for ancestor in page.features.ancestors.all:
        first, end = ancestor.first_leaf, ancestor.end_leaf
        if not ancestor.is_wrapper and page.labels.cost[first] > 0:
            for word in (*ancestor.classes.words, *ancestor.id.words):
                words.append(word)
                shares.append((content[end] - content[first]) / (whole[end] - whole[first]))
    return np.array(words, np.uint64), np.array(shares)


def _typed_pages(pages: Sequence[TrainingPage]) -> tuple[scipy.sparse.csr_array, Ints, Ints, Floats]:
    """A few pages of each site and type, with noise and without: their vocabularies, sites, types and weights."""
    seen: Counter[tuple[str, str | None, bool]] = Counter()
    vocabularies, kinds = [], []
    for page in pages:
        kind = page.example.host, page.example.page_type, page.is_noisy
        if page.example.page_type and seen[kind] < _PAGES_OF_A_KIND:
            seen[kind] += 1
            vocabularies.append(page.features.vocabulary)
            kinds.append(kind)
    words = np.array(list(map(len, vocabularies)), int)
    values, places = (
        (words**-0.5).repeat(words),
        (np.arange(len(words)).repeat(words), np.concatenate([words[:0], *vocabularies])),
    )
    return (
        scipy.sparse.csr_array((values.astype(np.float32), places), (len(kinds), 1 << VOCABULARY_BITS)),
        np.array([_site_number(host) for host, _, _ in kinds], int),
        np.array([CONTENT_TYPES.index(page_type) for _, page_type, _ in kinds], int),
        np.array([seen[kind] ** -0.5 * (NOISY_TYPE_WEIGHT if kind[2] else 1) for kind in kinds]),
    )


def _type_lexicon(pages: scipy.sparse.csr_array, site: Ints, page_type: Ints, weight: Floats) -> TypeLexicon:
    row, slot = pages.nonzero()
    users = np.bincount(np.unique(site[row] << VOCABULARY_BITS | slot) % (1 << VOCABULARY_BITS))
    known = (users >= _FEWEST_SITES).nonzero()[0]
    words, wanted = pages[:, known], np.eye(len(CONTENT_TYPES))[page_type]
    # A rare word takes longer steps, or it would learn nothing in so few rounds.
    rate = _RATE / np.sqrt(users[known] * weight.sum())[:, None]
    weights, velocity = np.zeros((2, len(known), len(CONTENT_TYPES)), np.float32)
    for _ in range(_ROUNDS):
        errors = (wanted - softmax(words @ weights, axis=1)) * weight[:, None]
        velocity = (_MOMENTUM * velocity + rate * (words.T @ errors.astype(np.float32))).astype(np.float32)
        weights += velocity
    return TypeLexicon(known.tolist(), np.rint(weights.T * TYPE_WEIGHT_STEPS).astype(int).tolist())
