"""What the classes, ids and roles of a leaf's ancestors say about it."""

from dataclasses import dataclass

import numpy as np

from denoise.arrays import Array, Floats, Hashes, Ints, running_total
from denoise.model.features.blocks import Blocks, ratio
from denoise.model.features.text import Measures
from denoise.page.batch import PageBatch
from denoise.page.forest import Forest
from denoise.page.hints import Hint

_PAGE_WIDE = (Hint.ARTICLE, Hint.COMMENT, Hint.FORUM, Hint.PRODUCT, Hint.MAIN, Hint.LIST)
_ABSENT = 255
_STEPS = 200
# An element that holds this much of a page is a wrapper, whatever it is called.
WRAPPER_SHARE = 0.9


@dataclass(frozen=True)
class Ancestors:
    """The elements that hold text and have a label or a hint, as a forest."""

    forest: Forest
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
            first,
            end,
            elements.hints[chosen],
            share,
            label,
            word,
            labels.word_bounds,
            home[batch.leaves.element],
        )


def hint_measures(labelled: Ancestors, blocks: Blocks, prose: Ints) -> Measures:
    """For each hint, the share of the page held by the closest ancestor that has it, or more than 1 if none has.

    So a sidebar of links differs from a page-wide wrapper that happens to be called "with-sidebar".
    """
    has = np.unpackbits(labelled.hints.astype("<u4").view(np.uint8).reshape(-1, 4), axis=1, bitorder="little")
    own: Array = (has - np.uint8(1)) | (np.sqrt(labelled.share) * _STEPS).astype(np.uint8)[:, None]
    closest = labelled.forest.inherit(own, np.minimum).take(labelled.of_leaf, axis=0).T
    measures = {f"in_{hint.name}_hint".lower(): closest[bit] for bit, hint in enumerate(Hint) if hint != Hint.GUTTER}
    page_prose = blocks.page_sums(prose)
    for hint in _PAGE_WIDE:
        inside = measures[f"in_{hint.name}_hint".lower()] != _ABSENT
        measures[f"page_{hint.name}_share".lower()] = ratio(blocks.page_sums(prose * inside), page_prose)
    return measures
