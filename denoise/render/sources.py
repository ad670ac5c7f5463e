"""The address of the picture that an <img> shows once the page's scripts have run."""

from __future__ import annotations

import re

import cython

from denoise.page.nodes import Node
from denoise.page.page import Page

# The first that is given wins: a lazily loaded image has a placeholder in `src`.
_ADDRESSES = ("data-src", "data-lazy-src", "data-original", "data-lazy", "data-actualsrc", "file", "data-url", "src")
_LISTS = ("data-srcset", "data-lazy-srcset", "srcset")
# An address in a list may hold commas, but no space.
_BETWEEN_ADDRESSES = re.compile(r"\s[0-9.]+[wx]\s*(?:,|$)|,\s")
_PLACEHOLDER_FILE = re.compile(
    r"(?:blank|spacer|transparent|load(?:ing|er)|lazy-?(?:load)?|gr[ae]y|none|empty|pixel|1x1)\.(?:gif|png|svg|jpg)"
    r"|s\.gif|.*placeholder[\w-]{0,200}\.\w{3}"
)
PICTURE_FILE = re.compile(r"\S{1,1000}\.(?:jpe?g|png|webp|avif|gif)(?:[?#!@]\S{0,1000}+)?", re.IGNORECASE)
_SPACER_SIZES = frozenset({"0", "1", "0px", "1px"})
_ICON_SIZES = frozenset(f"{pixels}{unit}" for pixels in range(33) for unit in ("", "px"))
_ICON_WORDS = ("emoji", "avatar", "emoticon", "smiley", "smilie")


@cython.ccall
def address_of(page: Page, image: Node) -> str:
    """Empty for a spacer. Shopify's themes leave the width for a script to fill in."""
    if (image.get("width") or image.get("height")) in _SPACER_SIZES:
        return ""
    address: str = _first_given(image, _ADDRESSES)
    if _is_placeholder(address):
        address = _largest_listed(page, image) or _in_any_attribute(image)
    return address.replace("{width}", "800")


@cython.ccall
def is_icon(image: Node, address: str) -> cython.bint:
    if (image.get("width") or image.get("height")) in _ICON_SIZES:
        return True
    return any(map(f"{address} {image.classes.text}".lower().__contains__, _ICON_WORDS))


@cython.cfunc
def _largest_listed(page: Page, image: Node) -> str:
    """From its list of sizes, or from the <source> before it. The last is usually the largest."""
    listed: str = _first_given(image, _LISTS)
    if not listed and page.nodes[image.index - 1].tag == "source":
        listed = _first_given(page.nodes[image.index - 1], _LISTS)
    address: str = _BETWEEN_ADDRESSES.sub(" ", listed).replace("\n", " ").strip(", \t\r").rpartition(" ")[2]
    return "" if _is_placeholder(address) else address


@cython.cfunc
def _in_any_attribute(image: Node) -> str:
    """Each script that loads lazily has its own name for it."""
    for name, value in image.element.items():
        if name not in ("alt", "title") and PICTURE_FILE.fullmatch(value) and not _is_placeholder(value):
            return str(value)
    return ""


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
