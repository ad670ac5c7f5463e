"""Which leaves are kept: by the model's scores, or by ADMJ against the value of <body>."""

import numpy as np

from denoise.arrays import Bools, Floats, Ints
from denoise.content.blocks import Blocks, ratio

_LOWEST_THRESHOLD = 0.15
_ROUNDING = 1e-9


def keep_by_admj(blocks: Blocks, admj: Floats) -> Bools:
    return np.asarray(admj >= blocks.body_values(admj)[blocks.leaf_page] - _ROUNDING)


def keep_by_score(blocks: Blocks, score: Floats, size: Ints) -> Bools:
    """Keep what raises the page's expected F1.

    A leaf does so if its chance of being content passes half of that F1. So a page on which the model is sure has a
    threshold near 0.5, and one on which it is torn keeps more rather than lose its content.
    """
    expected = score * size
    wanted = blocks.page_sums(expected)
    kept = score > 0.3
    for _ in range(2):
        half_f1 = ratio(blocks.page_sums(expected * kept), blocks.page_sums(size * kept) + wanted)
        kept = score > np.maximum(half_f1, _LOWEST_THRESHOLD)
    return kept
