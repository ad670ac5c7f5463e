"""Learns which words of text and of class names speak for content. Each site has one vote on a word."""

from collections.abc import Sequence

import numpy as np
import xxhash

from denoise.arrays import Array, Floats, Ints, owners, running_total
from denoise.model.features.ancestors import WRAPPER_SHARE
from denoise.model.training.examples import TrainingBatch
from denoise.model.trees import SLOT_BITS, Lexicon, slot_of

# A word that few sites use would only name those sites.
_FEWEST_SITES = 6
_DOUBT = 6
# The words of longer leaves tell their topic, not their role.
_SHORT_LEAF_WORDS = 40

Uses = tuple[Ints, Floats]


def learn_lexicons(batches: Sequence[TrainingBatch], weights: Sequence[Floats]) -> tuple[Lexicon, Lexicon]:
    """For text and for labels. Only leaves with a weight count."""
    pairs = [(batch, weight > 0) for batch, weight in zip(batches, weights, strict=True)]
    return _lexicon([_text_uses(*pair) for pair in pairs]), _lexicon([_label_uses(*pair) for pair in pairs])


def _site_keys(batch: TrainingBatch) -> Ints:
    return np.array([xxhash.xxh32_intdigest(host.encode()) << SLOT_BITS for host in batch.hosts])


def _text_uses(batch: TrainingBatch, counts: Array) -> Uses:
    """Each use of a word: its site and slot in one number, and whether it was content."""
    evidence = batch.evidence
    leaf = owners(evidence.word_bounds)
    used = (counts & (np.diff(evidence.word_bounds) <= _SHORT_LEAF_WORDS))[leaf]
    key = _site_keys(batch)[evidence.blocks.leaf_page[leaf[used]]] | slot_of(evidence.words.hash[used])
    return key, batch.is_content[leaf[used]].astype(np.float32)


def _label_uses(batch: TrainingBatch, counts: Array) -> Uses:
    labelled, size = batch.evidence.labelled, batch.leaves.size + 1
    used = ((labelled.share < WRAPPER_SHARE) & (labelled.end_leaf > labelled.first_leaf)).nonzero()[0]
    used = used[counts[labelled.first_leaf[used]]]
    first, end = labelled.first_leaf[used], labelled.end_leaf[used]
    content, whole = running_total(size * batch.is_content), running_total(size)
    share = (content[end] - content[first]) / (whole[end] - whole[first])

    label = np.concatenate([column[used] for column in labelled.label])
    bounds = running_total(np.diff(labelled.word_bounds)[label])
    use = owners(bounds)
    word = labelled.word[labelled.word_bounds[label][use] + np.arange(len(use)) - bounds[use]]
    element = use % max(len(used), 1)
    return _site_keys(batch)[batch.evidence.blocks.leaf_page[first[element]]] | slot_of(word), share[element]


def _lexicon(uses: Sequence[Uses]) -> Lexicon:
    per_batch = [_means(*use) for use in uses]
    key, of_site = _means(*map(np.concatenate, zip(*per_batch, strict=True)))
    slot = key & ((1 << SLOT_BITS) - 1)
    sites, votes = np.bincount(slot), np.bincount(slot, of_site)
    known = (sites >= _FEWEST_SITES).nonzero()[0]
    usual = (of_site.sum() + 1) / (len(of_site) + 2)
    chance = (votes[known] + _DOUBT * usual) / (sites[known] + _DOUBT)
    scores = np.rint(16 * (np.log(chance / (1 - chance)) - np.log(usual / (1 - usual)))).clip(-127, 127)
    return Lexicon(known.tolist(), scores.astype(int).tolist())


def _means(key: Ints, values: Floats) -> Uses:
    distinct, group = np.unique(key, return_inverse=True)
    return distinct, np.bincount(group, values) / np.bincount(group)
