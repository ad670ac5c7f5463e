# cython: infer_types=True
"""The parts of a page that its markup calls frame. On a page with nothing better, the model may keep some of them."""

from __future__ import annotations

import re

import cython

from denoise.model.features.blocks import Totals
from denoise.page.hints import Hint
from denoise.page.nodes import Node
from denoise.page.page import Page
from denoise.page.selectors import KEEP

FRAME = Hint.MENU | Hint.HEADER | Hint.FOOTER | Hint.SIDEBAR | Hint.POPUP
_FRAME = cython.declare(cython.int, FRAME)
_POPUP = cython.declare(cython.int, Hint.POPUP)
_CONSENT = re.compile(r"cookie|consent|gdpr|privacy", re.IGNORECASE)
_FOOTER = re.compile(r"copyright|footer|contentinfo", re.IGNORECASE)
# Wrappers of whole articles have classes such as "has-modal" and "with-sidebar" too.
_MOST_LEAVES_OF_A_BANNER = 20
_LONGEST_COLOPHON = 300
_WRAPPER_SHARE = 0.6
LONGEST_LEFTOVER = 60


def unlinked_size(page: Page, chosen: list[bool]) -> int:
    size = 0
    for leaf in page.leaves:
        if chosen[leaf.index]:
            size += leaf.size - leaf.link_size
    return size


def without_banners(page: Page, kept: list[bool]) -> list[bool]:
    """The kept leaves without those of footers, consent dialogs, and menus of which only a few words are kept."""
    own, kept_size = kept.copy(), Totals(len(kept))
    for leaf in page.leaves:
        kept_size.add(leaf.size if kept[leaf.index] else 0)
    for node in page.nodes:
        if node.hints & _FRAME and node.depth > 1:
            size = kept_size.between(node.first_leaf, node.end_leaf)
            if size and _is_banner(page, node, size):
                for leaf in page.leaves[node.first_leaf : node.end_leaf]:
                    own[leaf.index] = kept[leaf.index] and leaf.verdict == KEEP
    return own


def _is_banner(page: Page, node: Node, kept_size: float) -> bool:
    start_tag = node.start_tag() if node.end_leaf - node.first_leaf <= _MOST_LEAVES_OF_A_BANNER else ""
    is_consent = node.hints & _POPUP and _CONSENT.search(start_tag)
    is_footer = node.tag == "footer" or (kept_size <= _LONGEST_COLOPHON and _FOOTER.search(start_tag))
    is_menu = node.tag in ("nav", "aside") and kept_size <= LONGEST_LEFTOVER
    if not (is_consent or is_footer or is_menu):
        return False
    return "h1" not in [leaf.block.tag for leaf in page.leaves[node.first_leaf : node.end_leaf]]


def size_outside(page: Page, frame: cython.int, is_template: list[bool]) -> int:
    """How many bytes of a page's text are neither its site's template nor in elements with these hints."""
    is_outside, framed_until = [not each for each in is_template], 0
    for node in page.nodes:
        if node.hints & frame and node.end_leaf > framed_until:
            held = node.end_leaf - node.first_leaf
            if node.tag in ("nav", "header", "footer", "aside", "dialog") or held < _WRAPPER_SHARE * len(page.leaves):
                is_outside[node.first_leaf : node.end_leaf] = [False] * held
                framed_until = node.end_leaf
    return sum([leaf.size for leaf in page.leaves if is_outside[leaf.index]])
