"""Learns what words say. Each site has one vote on whether a word of text, or of a class name, speaks for content."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse
import xxhash
from numpy.typing import NDArray
from scipy.special import logit
from sklearn.linear_model import LogisticRegression

from denoise.model.features.summary import VOCABULARY_BITS
from denoise.model.lexicons import SLOT_BITS, TYPE_WEIGHT_STEPS, Lexicon, Lexicons, TypeLexicon
from denoise.model.network import squashed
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
# The inverse of the penalty on the type lexicon's weights, and the size of a measure beside that of all a page's words.
_TRUST_IN_TYPES, _SCALE_OF_A_MEASURE = 60, 0.04
_LEAST_SPREAD, _WEIGHT_OF_AN_EMPTY_PAGE = 0.02, 0.01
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
        self._typed, self._shape = _typed_pages(pages), list(pages[0].features.shape)

    def lexicons(self, hosts: Sequence[str]) -> Lexicons:
        sites, chosen = np.array(list(map(_site_number, hosts)), int), set(hosts)
        types = _type_lexicon([each for each in self._typed if each[0].example.host in chosen], self._shape)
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


def _typed_pages(pages: Sequence[TrainingPage]) -> list[tuple[TrainingPage, float]]:
    """A few pages of each site and type, with noise and without, and their weights."""
    kinds: defaultdict[tuple[str, str, bool], list[TrainingPage]] = defaultdict(list)
    for page in pages:
        if page.example.page_type:
            kinds[page.example.host, page.example.page_type, page.is_noisy].append(page)
    few = (own[:_PAGES_OF_A_KIND] for own in kinds.values())
    return [(page, len(own) ** -0.5 * (NOISY_TYPE_WEIGHT if page.is_noisy else 1)) for own in few for page in own]


def _type_lexicon(typed: Sequence[tuple[TrainingPage, float]], names: list[str]) -> TypeLexicon:
    pages, types = [page for page, _ in typed], len(CONTENT_TYPES)
    # An empty page of each type comes last, so that every type has weights even if the labels lack it.
    vocabularies = [page.features.vocabulary for page in pages] + [np.zeros(0, int)] * types
    shapes = squashed(
        np.array([[page.features.shape[name] for name in names] for page in pages] + [[0.0] * len(names)] * types)
    )
    wanted = [CONTENT_TYPES.index(page.example.page_type or "") for page in pages] + list(range(types))
    weight = [weight for _, weight in typed] + [_WEIGHT_OF_AN_EMPTY_PAGE] * types

    sizes, slot = np.array(list(map(len, vocabularies))), np.concatenate(vocabularies)
    row, site = np.arange(len(sizes)).repeat(sizes), np.array([_site_number(page.example.host) for page in pages], int)
    words = scipy.sparse.csr_array((sizes[row] ** -0.5, (row, slot)), (len(sizes), 1 << VOCABULARY_BITS))
    users = np.bincount(np.unique(site[row] << VOCABULARY_BITS | slot) % (1 << VOCABULARY_BITS))
    known = (users >= _FEWEST_SITES).nonzero()[0]
    centres, scales = shapes.mean(axis=0), _SCALE_OF_A_MEASURE / (shapes.std(axis=0) + _LEAST_SPREAD)
    inputs = scipy.sparse.hstack([words[:, known], scipy.sparse.csr_array((shapes - centres) * scales)], "csr")
    fitted = LogisticRegression(C=_TRUST_IN_TYPES, tol=1e-3, max_iter=500).fit(inputs, wanted, weight)
    of_words, of_shape = fitted.coef_[:, : len(known)], fitted.coef_[:, len(known) :] * scales
    return TypeLexicon(
        known.tolist(),
        np.rint(of_words * TYPE_WEIGHT_STEPS).astype(int).tolist(),
        names,
        of_shape.round(5).tolist(),
        (fitted.intercept_ - of_shape @ centres).round(5).tolist(),
    )
