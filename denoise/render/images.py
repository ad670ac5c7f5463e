"""A page's images. Each shares the fate of the leaf beside it that is closest in the tree."""

from __future__ import annotations

import re
from bisect import bisect_left
from itertools import compress

import cython

from denoise.page.hints import Hint
from denoise.page.nodes import Node
from denoise.page.page import Page
from denoise.render.addresses import Addresses
from denoise.render.sources import address_of, is_icon

_LARGE = re.compile(r"[0-9]{3}w|^[2-9][0-9]{2}|^[0-9]{4}")
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1f]")
_FURNITURE = cython.declare(cython.int, Hint.MENU | Hint.BYLINE | Hint.SHARING | Hint.ADVERT | Hint.FOOTER)


@cython.final
@cython.no_gc
@cython.cclass
class Image:
    node: Node
    leaf: cython.int
    url: str
    alt: str
    is_icon: cython.bint

    def __init__(self, node: Node, leaf: cython.int, url: str) -> None:
        self.node, self.leaf, self.url, self.is_icon = node, leaf, url, is_icon(node, url)
        alt: str = node.get("alt")
        self.alt = " ".join((alt if alt.isprintable() else _CONTROLS.sub("", alt)).split())


@cython.ccall
def kept_images(page: Page, kept: list[bool], addresses: Addresses, gallery: dict[int, bool]) -> list[Image]:
    """`gallery` decides about some, by node. Those that it keeps go with the next kept leaf, or else the last."""
    images: list[Image] = []
    if not page.leaves:
        return images
    leaf: cython.int = 0
    previous: cython.int = -9
    kept_leaves = list(compress(range(len(kept)), kept)) if gallery else []
    for node in page.images:
        # For browsers without scripts, a lazily loaded image is repeated in a <noscript>.
        parent: Node = page.nodes[node.parent]
        is_fallback: cython.bint = parent.tag == "noscript" and not page.nodes[parent.parent].is_hidden
        if node.is_hidden and not is_fallback:
            continue
        holder: Node = _holder_of(page, node)
        leaf = max(leaf, _leaf_beside(page, node, holder))
        place: cython.int = leaf
        if gallery and node.index in gallery:
            if not gallery[node.index]:
                continue
            place = kept_leaves[min(bisect_left(kept_leaves, leaf), len(kept_leaves) - 1)]
        elif not kept[leaf] or _is_furniture(page, node, holder):
            continue
        address: str = address_of(page, node)
        if not address:
            continue
        is_repeat: cython.bint = is_fallback and node.index - previous <= 2
        previous = node.index
        if not is_repeat and (url := addresses.absolute(address)):
            images.append(Image(node, place, url))
    return images


@cython.cfunc
def _holder_of(page: Page, node: Node) -> Node:
    """The smallest element round the image that has text."""
    while node.index and node.end_leaf == node.first_leaf:
        node = page.nodes[node.parent]
    return node


@cython.cfunc
def _leaf_beside(page: Page, image: Node, holder: Node) -> cython.int:
    """The leaf that the image stands in; else the next, unless its holder has no more."""
    if image.first_leaf and page.leaves[image.first_leaf - 1].last_tag >= image.open_tag:
        return image.first_leaf - 1
    return min(image.first_leaf, holder.end_leaf - 1)


@cython.cfunc
def _is_furniture(page: Page, image: Node, holder: Node) -> cython.bint:
    """A row of buttons or an avatar has no text that could have been dropped with it."""
    node: Node = page.nodes[image.parent]
    if node.tag in ("figure", "source"):
        return False
    while node.index > holder.index and not node.hints & _FURNITURE:
        node = page.nodes[node.parent]
    return node.index > holder.index and not _LARGE.search(image.get("srcset") or image.get("width"))
