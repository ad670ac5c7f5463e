"""Learns what words say. Each site has one vote on whether a word of text, or of a class name, speaks for content."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy.sparse
import xxhash

from denoise.arrays import Floats, Ints, changes, owners, running_total
from denoise.model.features.ancestors import WRAPPER_SHARE
from denoise.model.features.summary import VOCABULARY_BITS
from denoise.model.lexicons import SLOT_BITS, TYPE_WEIGHT_STEPS, Lexicon, Lexicons, TypeLexicon, slot_of, softmax
from denoise.model.training.examples import TrainingBatch
from denoise.page_types import CONTENT_TYPES

# A word that few sites use would only name those sites.
_FEWEST_SITES = 6
_DOUBT = 6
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
    slot: Ints
    share: Floats

    @classmethod
    def of(cls, uses: Sequence[tuple[Ints, Ints, Floats]]) -> "_Votes":
        site, slot, share = map(np.concatenate, zip(*uses, strict=True))
        distinct, group = np.unique(site << SLOT_BITS | slot, return_inverse=True)
        return cls(*np.divmod(distinct, 1 << SLOT_BITS), np.bincount(group, share) / np.bincount(group))

    def lexicon(self, sites: Ints) -> Lexicon:
        counts = np.isin(self.site, sites)
        slot, share = self.slot[counts], self.share[counts]
        voters, votes = np.bincount(slot), np.bincount(slot, share)
        known = (voters >= _FEWEST_SITES).nonzero()[0]
        usual = (share.sum() + 1) / (len(share) + 2)
        chance = (votes[known] + _DOUBT * usual) / (voters[known] + _DOUBT)
        scores = np.rint(16 * (np.log(chance / (1 - chance)) - np.log(usual / (1 - usual)))).clip(-127, 127)
        return Lexicon(known.tolist(), scores.astype(int).tolist())


class WordCounts:
    """The words of labelled pages, from which the lexicons of any of their sites can be learned."""

    def __init__(self, batches: Sequence[TrainingBatch]) -> None:
        whole = [batch for batch in batches if batch.form == "whole"]
        self._text = _Votes.of([_Votes.of(_text_uses(batch)) for batch in whole])
        self._labels = _Votes.of([_Votes.of([_label_uses(batch)]) for batch in whole])
        self._vocabularies, self._site, self._page_type, self._weight = _typed_pages(batches)

    def lexicons(self, hosts: Sequence[str]) -> Lexicons:
        sites = _site_numbers(hosts)
        chosen = np.isin(self._site, sites)
        types = _type_lexicon(
            self._vocabularies[chosen], self._site[chosen], self._page_type[chosen], self._weight[chosen]
        )
        return Lexicons(self._text.lexicon(sites), self._labels.lexicon(sites), types)


def _site_numbers(hosts: Sequence[str]) -> Ints:
    return np.array([xxhash.xxh32_intdigest(host.encode()) for host in hosts], np.int64)


def _text_uses(batch: TrainingBatch) -> list[tuple[Ints, Ints, Floats]]:
    features, leaf = batch.features, owners(batch.features.word_bounds)
    used = ((batch.cost > 0) & (np.diff(features.word_bounds) <= _SHORT_LEAF_WORDS))[leaf]
    site, share = batch.of_leaves(_site_numbers(batch.hosts))[leaf[used]], batch.is_content[leaf[used]].astype(float)
    return [(site, slot_of(terms[used]), share) for terms in features.terms]


def _label_uses(batch: TrainingBatch) -> tuple[Ints, Ints, Floats]:
    labelled, size = batch.features.labelled, batch.leaves.size + 1
    used = ((labelled.share < WRAPPER_SHARE) & (labelled.end_leaf > labelled.first_leaf)).nonzero()[0]
    used = np.tile(used[batch.cost[labelled.first_leaf[used]] > 0], (len(labelled.label), 1))
    place, word = labelled.words_of(np.take_along_axis(np.array(labelled.label), used, axis=1).ravel())
    element = used.ravel()[place]
    first, end = labelled.first_leaf[element], labelled.end_leaf[element]
    content, whole = running_total(size * batch.is_content), running_total(size)
    share = (content[end] - content[first]) / (whole[end] - whole[first])
    return _site_numbers(batch.hosts)[labelled.page[element]], slot_of(word), share


def _typed_pages(batches: Sequence[TrainingBatch]) -> tuple[scipy.sparse.csr_array, Ints, Ints, Floats]:
    """A few pages of each site, type and form: their vocabularies, sites, types and weights."""
    seen: Counter[tuple[str, str | None, str]] = Counter()
    rows, kinds = [], []
    for batch in batches:
        page, slot = batch.features.vocabulary
        value = 1 / np.sqrt(np.bincount(page))[page]
        chosen = []
        for number, example in enumerate(batch.examples):
            kind = example.host, example.page_type, batch.form
            if example.page_type and seen[kind] < _PAGES_OF_A_KIND:
                seen[kind] += 1
                chosen.append(number)
                kinds.append(kind)
        shape = len(batch.examples), 1 << VOCABULARY_BITS
        rows.append(scipy.sparse.csr_array((value.astype(np.float32), (page, slot)), shape)[np.array(chosen, int)])
    return (
        scipy.sparse.vstack(rows, format="csr"),
        _site_numbers([host for host, _, _ in kinds]),
        np.array([CONTENT_TYPES.index(page_type) for _, page_type, _ in kinds], int),
        np.array([seen[kind] ** -0.5 * (NOISY_TYPE_WEIGHT if kind[2] == "noisy" else 1) for kind in kinds]),
    )


def _type_lexicon(pages: scipy.sparse.csr_array, site: Ints, page_type: Ints, weight: Floats) -> TypeLexicon:
    row, slot = pages.nonzero()
    site_and_slot = np.sort(site[row] << VOCABULARY_BITS | slot)
    users = np.bincount(site_and_slot[changes(site_and_slot)] % (1 << VOCABULARY_BITS))
    known = (users >= _FEWEST_SITES).nonzero()[0]
    words, wanted = pages[:, known], np.eye(len(CONTENT_TYPES))[page_type]
    # A rare word takes longer steps, or it would learn nothing in so few rounds.
    rate = _RATE / np.sqrt(users[known] * weight.sum())[:, None]
    weights, velocity = np.zeros((2, len(known), len(CONTENT_TYPES)), np.float32)
    for _ in range(_ROUNDS):
        errors = (wanted - softmax(words @ weights)) * weight[:, None]
        velocity = (_MOMENTUM * velocity + rate * (words.T @ errors.astype(np.float32))).astype(np.float32)
        weights += velocity
    return TypeLexicon(known.tolist(), np.rint(weights.T * TYPE_WEIGHT_STEPS).astype(int).tolist())
