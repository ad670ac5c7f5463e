"""The parts of a page that its markup calls frame. On a page with nothing better, the model may keep some of them."""

import re

import numpy as np

from denoise.arrays import Bools, Ints, running_total
from denoise.page.batch import PageBatch
from denoise.page.hints import Hint
from denoise.page.tags import CODES, tag_set

FRAME = Hint.MENU | Hint.HEADER | Hint.FOOTER | Hint.SIDEBAR | Hint.POPUP
_FRAME_TAGS = tag_set("nav header footer aside dialog")
_BESIDE_CONTENT = tag_set("nav aside")
_CONSENT = re.compile(rb"cookie|consent|gdpr|privacy", re.IGNORECASE)
_FOOTER = re.compile(rb"copyright|footer|contentinfo", re.IGNORECASE)
# Wrappers of whole articles have classes such as "has-modal" and "with-sidebar" too.
_MOST_LEAVES_OF_A_BANNER = 20
_LONGEST_COLOPHON = 300
_WRAPPER_SHARE = 0.6
LONGEST_LEFTOVER = 60


def in_banners(batch: PageBatch, kept: Bools, pages: Ints) -> Bools:
    """The leaves of these pages' footers and consent dialogs, and of menus of which only a few words are kept."""
    elements, in_banner = batch.elements, np.zeros(len(kept), bool)
    hinted = (elements.hints & FRAME.value).nonzero()[0]
    hinted = hinted[np.isin(elements.page[hinted], pages) & (elements.depth[hinted] > 1)]
    kept_before = running_total(batch.leaves.size * kept)
    kept_size = kept_before[batch.end_leaf[hinted]] - kept_before[batch.first_leaf[hinted]]
    for element, size in zip(hinted[kept_size > 0].tolist(), kept_size[kept_size > 0].tolist(), strict=True):
        first, end, tag = batch.first_leaf[element], batch.end_leaf[element], elements.tag[element]
        start_tag = elements.start_tag(element) if end - first <= _MOST_LEAVES_OF_A_BANNER else b""
        is_consent = elements.hints[element] & Hint.POPUP.value and _CONSENT.search(start_tag)
        is_footer = tag == CODES["footer"] or (size <= _LONGEST_COLOPHON and _FOOTER.search(start_tag))
        is_menu = _BESIDE_CONTENT[tag] and size <= LONGEST_LEFTOVER
        if (is_consent or is_footer or is_menu) and CODES["h1"] not in elements.tag[batch.leaves.block[first:end]]:
            in_banner[first:end] = True
    return in_banner


def size_outside(batch: PageBatch, page: int, frame: Hint, is_template: Bools) -> int:
    """How many bytes of a page's text are neither its site's template nor in elements with these hints."""
    elements, (first, end) = batch.elements, batch.leaves.page_bounds[page : page + 2]
    is_outside = ~is_template[first:end]
    start, stop = elements.page_bounds[page : page + 2]
    for element in (start + (elements.hints[start:stop] & frame.value).nonzero()[0]).tolist():
        held = slice(batch.first_leaf[element] - first, batch.end_leaf[element] - first)
        if _FRAME_TAGS[elements.tag[element]] or held.stop - held.start < _WRAPPER_SHARE * (end - first):
            is_outside[held] = False
    return int(batch.leaves.size[first:end] @ is_outside)
