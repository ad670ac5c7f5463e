"""What the classes, ids and roles of a leaf's ancestors say about it."""

from dataclasses import dataclass

import numpy as np

from denoise.arrays import Floats, Hashes, Ints, changes, owners, running_total
from denoise.model.features.blocks import Blocks, ratio
from denoise.model.features.text import Measures
from denoise.page.batch import PageBatch
from denoise.page.forest import Forest
from denoise.page.hints import Hint

_PAGE_WIDE = (Hint.ARTICLE, Hint.COMMENT, Hint.FORUM, Hint.PRODUCT, Hint.MAIN, Hint.LIST)
_HINTS = [hint for hint in Hint if hint not in (Hint.TITLE, Hint.ADVERT)]
_FLAGS = np.array(_HINTS)
_OF_A_WRAPPER, _OF_A_SPECK = 1, 33
# An element that holds this much of a page is a wrapper, whatever it is called.
WRAPPER_SHARE = 0.9


@dataclass(frozen=True)
class Ancestors:
    """The elements that hold text and have a label or a hint, as a forest."""

    forest: Forest
    page: Ints
    first_leaf: Ints
    end_leaf: Ints
    hints: Ints
    # The share of its page's text that each holds, prose counting most.
    share: Floats
    # Each element's class and id, as indexes of distinct labels; and the words of those labels.
    label: list[Ints]
    word: Hashes
    word_bounds: Ints
    of_leaf: Ints

    @classmethod
    def of(cls, batch: PageBatch, prose: Ints) -> "Ancestors":
        elements = batch.elements
        chosen = ((elements.hints != 0) | (elements.name != 0)) & (batch.end_leaf > batch.first_leaf) | elements.is_root
        forest, home = elements.keeping(chosen)
        first, end = batch.first_leaf[chosen], batch.end_leaf[chosen]
        total = running_total(prose + 3)
        held = total[end] - total[first]
        share = ratio(held, held[forest.is_root][elements.page[chosen]])
        labels = elements.labels
        label = [column[chosen] for column in (labels.of_class, labels.of_id)]
        word = labels.words.hash
        return cls(
            forest,
            elements.page[chosen],
            first,
            end,
            elements.hints[chosen],
            share,
            label,
            word,
            labels.word_bounds,
            home[batch.leaves.element],
        )

    def words_of(self, label: Ints) -> tuple[Ints, Hashes]:
        """The words of these labels, each with its label's place among them."""
        bounds = running_total(np.diff(self.word_bounds)[label])
        place = owners(bounds)
        return place, self.word[self.word_bounds[label][place] + np.arange(len(place)) - bounds[place]]

    def words_by_page(self) -> tuple[Ints, Hashes]:
        """The words of each page's distinct labels, each with its page."""
        labels = len(self.word_bounds)
        keys = np.sort(np.concatenate([self.page * labels + column for column in self.label]))
        page, label = np.divmod(keys[changes(keys)], labels)
        place, word = self.words_of(label)
        return page[place], word


def hint_measures(labelled: Ancestors, blocks: Blocks, prose: Ints) -> Measures:
    """For each hint, how small a part of the page the closest ancestor that has it is; 0 if none has.

    So a sidebar of links differs from a page-wide wrapper that happens to be called "with-sidebar".
    """
    has = labelled.hints[:, None] & _FLAGS != 0
    smallness = (_OF_A_SPECK - np.sqrt(labelled.share) * (_OF_A_SPECK - _OF_A_WRAPPER)).astype(np.uint8)
    closest = labelled.forest.inherit(has * smallness[:, None], np.maximum).take(labelled.of_leaf, axis=0).T
    measures = {f"in_{hint.name}_hint".lower(): column for hint, column in zip(_HINTS, closest, strict=True)}
    page_prose = blocks.page_sums(prose)
    for hint in _PAGE_WIDE:
        inside = measures[f"in_{hint.name}_hint".lower()] > 0
        measures[f"page_{hint.name}_share".lower()] = ratio(blocks.page_sums(prose * inside), page_prose)
    return measures
