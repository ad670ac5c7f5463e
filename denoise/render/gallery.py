"""A product's pictures. They stand apart from its text, so no kept leaf speaks for them."""

from __future__ import annotations

import re

import cython

from denoise import views
from denoise.page.hints import Hint
from denoise.page.nodes import Leaf, Node, closest_of
from denoise.page.page import Page
from denoise.page.selectors import DROP
from denoise.render.sources import PICTURE_FILE, address_of, is_icon

_MOST_IMAGES = 300
# A gallery has only buttons and badges for text.
_LONGEST_TEXT = 300
_NEAR_ANCESTORS = cython.declare(cython.int, 4)
_FOR_PICTURES = cython.declare(cython.int, Hint.CAPTION)
_ELSEWHERE = cython.declare(cython.int, Hint.HEADER | Hint.FOOTER | Hint.ADVERT | Hint.COMMENT | Hint.POPUP)
_NO_PRODUCT = re.compile(r"(?<![a-z])(?:logo|icon|badge|banner|sprite)|\.svg", re.IGNORECASE)
_SIZE_OR_TYPE = re.compile(r"[-_]\d+x\d*|\.\w{3,4}$")
_SHORTEST_NAME = 8


def find_gallery(page: Page, kept: list[bool]) -> dict[int, bool]:
    """The images round the main picture, by node: whether each is a picture, and not another size of one."""
    leaves: list[Leaf] = [leaf for leaf in page.leaves if kept[leaf.index]]
    headlines: list[Leaf] = [leaf for leaf in leaves if leaf.block.tag == "h1"] or leaves
    selected: views.Ints = closest_of(page.nodes, [node for node in page.nodes if node.verdict])
    shown = [each for each in page.images if not each.is_hidden and page.nodes[selected[each.index]].verdict != DROP]
    addresses = {image: address_of(page, image) for image in shown[:_MOST_IMAGES]}
    names = {image: _name_of(url) for image, url in addresses.items() if _may_show_product(page, image, url)}
    main = _main_picture(page, headlines[0], names) if headlines else None
    if main is None:
        return {}
    gallery: Node = main
    while gallery.index and _may_be_gallery(page.nodes[gallery.parent], headlines[0]):
        gallery = page.nodes[gallery.parent]
    first_of = {names[image]: image for image in reversed(names) if gallery.holds(image)}
    return {image.index: image is first_of[names[image]] for image in names if gallery.holds(image)}


def _main_picture(page: Page, headline: Leaf, names: dict[Node, str]) -> Node | None:
    """Best is one that the page names as its own; then one in an element made for pictures; then the closest."""
    declared = set(map(_name_of, page.declared.values("og:image", "twitter:image", "image")))
    ranks = {}
    for image, name in names.items():
        is_own = name in declared or image.get("itemprop") == "image" or image.get("alt").strip() == headline.text
        at: Node = image
        near: cython.int = 0
        hints: cython.int = 0
        while not at.holds(headline.node):
            near |= at.hints if image.depth - at.depth <= _NEAR_ANCESTORS else 0
            hints |= at.hints
            at = page.nodes[at.parent]
        is_framed: cython.bint = near & _FOR_PICTURES != 0
        if is_own or (is_framed and at.depth > 1 and not hints & _ELSEWHERE):
            ranks[image] = (is_own, is_framed, at.depth, -image.index)
    return max(ranks, key=ranks.__getitem__, default=None)


@cython.cfunc
def _may_show_product(page: Page, image: Node, address: str) -> cython.bint:
    """A picture that leads to another page shows what is there."""
    href: str = page.nodes[image.link].get("href") if image.link else ""
    if href and not (href.startswith(("#", "javascript:")) or PICTURE_FILE.fullmatch(href)):
        return False
    return bool(address) and not is_icon(image, address) and not _NO_PRODUCT.search(address.rpartition("/")[2])


@cython.cfunc
def _may_be_gallery(node: Node, headline: Leaf) -> cython.bint:
    return node.size <= _LONGEST_TEXT and not node.holds(headline.node)


def _name_of(address: str) -> str:
    """The same for all sizes of a picture. A short name, such as `1.jpg`, tells nothing without its folder."""
    folders, _, file = address.partition("?")[0].rpartition("/")
    name = _SIZE_OR_TYPE.sub("", file)
    if not PICTURE_FILE.fullmatch(file):
        return address
    return name if len(name) >= _SHORTEST_NAME else f"{folders.rpartition('/')[2]}/{name}"
