"""A page's images. Each shares the fate of the leaf beside it that is closest in the tree."""

from __future__ import annotations

import re

import cython

from denoise.page.hints import Hint
from denoise.page.nodes import Node
from denoise.page.page import Page
from denoise.render.addresses import Addresses

# The first that is given wins: a lazily loaded image has a placeholder in `src`.
_ADDRESSES = ("data-src", "data-lazy-src", "data-original", "data-lazy", "data-actualsrc", "file", "data-url", "src")
_LISTS = ("data-srcset", "data-lazy-srcset", "srcset")
# An address in a list may hold commas, but no space.
_BETWEEN_ADDRESSES = re.compile(r"\s[0-9.]+[wx]\s*(?:,|$)|,\s")
_PLACEHOLDER_FILE = re.compile(
    r"(?:blank|spacer|transparent|loading|lazy(?:load)?|gr[ae]y|none)\.(?:gif|png|svg|jpg)"
    r"|.*placeholder[\w-]{0,200}\.\w{3}"
)
_SPACER_SIZES = frozenset({"0", "1", "0px", "1px"})
_ICON_SIZES = frozenset(f"{pixels}{unit}" for pixels in range(33) for unit in ("", "px"))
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

    def __init__(self, node: Node, leaf: cython.int, url: str, is_icon: cython.bint) -> None:
        self.node, self.leaf, self.url, self.is_icon = node, leaf, url, is_icon
        alt: str = node.get("alt")
        self.alt = " ".join((alt if alt.isprintable() else _CONTROLS.sub("", alt)).split())


@cython.ccall
def kept_images(page: Page, kept: list[bool], addresses: Addresses) -> list[Image]:
    images: list[Image] = []
    if not page.leaves:
        return images
    leaf: cython.int = 0
    previous: cython.int = -9
    for node in page.images:
        # For browsers without scripts, a lazily loaded image is repeated in a <noscript>.
        parent: Node = page.nodes[node.parent]
        is_fallback: cython.bint = parent.tag == "noscript" and not page.nodes[parent.parent].is_hidden
        if node.is_hidden and not is_fallback:
            continue
        holder: Node = _holder_of(page, node)
        leaf = max(leaf, _leaf_beside(page, node, holder))
        if not kept[leaf] or _is_furniture(page, node, holder):
            continue
        address: str = _address_of(page, node)
        width: str = node.get("width") or node.get("height")
        if not address or width in _SPACER_SIZES:
            continue
        is_repeat: cython.bint = is_fallback and node.index - previous <= 2
        previous = node.index
        if not is_repeat and (url := addresses.absolute(address)):
            images.append(Image(node, leaf, url, width in _ICON_SIZES or _is_icon_address(address.lower())))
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


@cython.cfunc
def _address_of(page: Page, image: Node) -> str:
    """Without an address of its own, an image takes one from its list of sizes, or from the <source> before it."""
    address: str = _first_given(image, _ADDRESSES)
    if not _is_placeholder(address):
        return address
    listed: str = _first_given(image, _LISTS)
    if not listed and page.nodes[image.index - 1].tag == "source":
        listed = _first_given(page.nodes[image.index - 1], _LISTS)
    # The last is usually the largest.
    address = _BETWEEN_ADDRESSES.sub(" ", listed).replace("\n", " ").strip(", \t\r").rpartition(" ")[2]
    return "" if _is_placeholder(address) else address


@cython.cfunc
def _first_given(node: Node, names: tuple[str, ...]) -> str:
    for name in names:
        if value := node.get(name):
            return value
    return ""


@cython.cfunc
def _is_placeholder(address: str) -> cython.bint:
    start: str = address.lstrip()[:6].lower()
    if not start or start.startswith(("data:", "about:")):
        return True
    return _PLACEHOLDER_FILE.fullmatch(address[address.rfind("/") + 1 :].lower()) is not None


@cython.cfunc
def _is_icon_address(address: str) -> cython.bint:
    return (
        "emoji" in address or "avatar" in address or "emoticon" in address or "smiley" in address or "smilie" in address
    )
