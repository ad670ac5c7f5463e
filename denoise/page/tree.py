"""Bytes to an lxml tree that holds all of the page, or a refusal that says why it cannot."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from lxml import etree
from numpy.typing import NDArray

from denoise.crawl.records import Capture
from denoise.page import embedded, formulas, repairs

Element = etree._Element

MAX_TAGS = 300_000
MAX_DEPTH = 2048  # libxml2's own limit
MAX_ATTRIBUTES, MAX_PAGE_ATTRIBUTES = 1000, 1_000_000
# libxml2 takes quadratic time over one tag's attributes, and about a second for this many.
_STALLING_ATTRIBUTES = 30_000
_BYTES_OF_ATTRIBUTE = 4
# An attribute follows a gap, or another's value.
_BEFORE_ATTRIBUTE = b" \t\n\r/="
_PROBE_BYTES = 8000

# Browsers read on after these tags; libxml2 drops or misplaces what follows.
_EARLY_END = re.compile(rb"</(?:[bB][oO][dD][yY]|[hH][tT][mM][lL])(?:\s[^<>]*)?>")
# Elements are given this name to have them removed with the styles, all in one pass.
_DISCARDED = "style"
_SPECIAL = ("script", "input", "svg", "math", "template", "amp-img")


class PageError(Exception):
    """A page that cannot be read whole. `reason` is its code in rejects/."""

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(message)
        self.reason = reason


class _AttributeCheck:
    """A parser target, which builds no tree."""

    total = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self.total += len(attributes)
        if self.total > MAX_PAGE_ATTRIBUTES:
            raise PageError("too_many_attributes", f"the page has more than {MAX_PAGE_ATTRIBUTES:,} attributes")
        if len(attributes) > MAX_ATTRIBUTES:
            raise PageError("too_many_attributes", f"a tag has more than {MAX_ATTRIBUTES:,} attributes")

    def close(self) -> None:
        return None


def parse_tree(capture: Capture) -> Element:
    """The page without comments, drawings, styles, hidden inputs and scripts. JSON-LD stays, for metadata."""
    encoding, text = capture.decoded()
    is_sound_utf8 = encoding == "utf-8" and "\ufffd" not in text
    utf8 = capture.body.removeprefix(BOM_UTF8) if is_sound_utf8 else text.encode(errors="replace")
    if "xml" in (capture.content_type or "").lower():
        utf8 = repairs.with_cdata_as_text(utf8)
    root = _parse(utf8)
    scripts = _simplify(root)
    if b"data-preloaded=" in utf8:
        scripts.states += embedded.preloaded_states(root)
    if source := embedded.find_article(root, scripts, capture.url):
        holder = _parse(f"<body>{source}".encode(errors="replace"))
        _simplify(holder)
        embedded.offer_article(root, holder[0])
    return root


def _parse(utf8: bytes) -> Element:
    # Other control characters are dropped when the text is read.
    data = _EARLY_END.sub(b"", utf8.replace(b"\0", b"").replace(b"\f", b" ")) or b" "
    if len(data) > _BYTES_OF_ATTRIBUTE * _STALLING_ATTRIBUTES:
        _check_limits(data)
    root, errors = _tree_and_errors(data)
    if repairs.may_lack_rows(errors) and len(repaired := repairs.with_rows_opened(data)) > len(data):
        root, errors = _tree_and_errors(data := repaired)
    if root is not None and repairs.may_have_open_hider(root, errors):
        root, errors = _tree_and_errors(repairs.with_hiders_closed(data))
    # libxml2 gives up without raising; only its log tells.
    for error in errors.filter_from_fatals():
        if "depth" in error.message:
            raise PageError("too_deep", f"elements are nested more than {MAX_DEPTH:,} deep")
        raise PageError("unparsable", error.message)
    if root is None:
        return etree.Element("html")
    return root


def _tree_and_errors(data: bytes) -> tuple[Element | None, etree._ListErrorLog]:
    parser = etree.HTMLParser(
        encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True, collect_ids=False
    )
    return etree.fromstring(data, parser), parser.error_log


def _simplify(root: Element) -> embedded.Scripts:
    """Leave what a reader might see, in ordinary elements. Returns the data that the page's scripts held."""
    scripts, templates = embedded.Scripts(), []
    for element in list(root.iter(*_SPECIAL)):
        tag = element.tag
        if tag == "svg":
            repairs.rescue_from_drawing(element)
        elif tag == "math":
            formulas.replace_mathml(element)
        elif tag == "amp-img":
            element.tag = "img"
        elif tag == "template":
            templates.append(element)
        elif tag == "input":
            if element.get("type", "").lower() == "hidden":
                element.tag = _DISCARDED
        elif tag == "script":
            kind = element.get("type", "").lower()
            if kind.startswith("math/tex"):
                formulas.replace_script(element)
            elif source := element.text:
                scripts.add(kind, source)
            if element.tag == "script" and "ld+json" not in kind:
                element.tag = _DISCARDED
    repairs.fill_templates(root, templates)
    etree.strip_elements(root, _DISCARDED, "svg", with_tail=False)
    return scripts


def _check_limits(data: bytes) -> None:
    chars = np.frombuffer(data, np.uint8)
    if len(data) > MAX_TAGS and (tags := _count(chars, b"<")) > MAX_TAGS:
        end_tags = data.count(b"</")
        if max(tags - end_tags, end_tags) > MAX_TAGS:
            raise PageError("too_many_tags", f"the page has more than {MAX_TAGS:,} start tags, or end tags")
    # Most pages have too little between the ends of their tags to need a second parse.
    stretches = list(pairwise([0, *_some_tag_ends(data), len(data)]))
    if _could_stall((end - start) // _BYTES_OF_ATTRIBUTE for start, end in stretches) and _could_stall(
        _count(chars[start:end], _BEFORE_ATTRIBUTE) for start, end in stretches
    ):
        check: Any = _AttributeCheck()
        etree.fromstring(data, etree.HTMLParser(encoding="utf-8", huge_tree=True, target=check))


def _count(chars: NDArray[np.uint8], wanted: bytes) -> int:
    """Several times faster than the methods of bytes."""
    return sum(int(np.count_nonzero(chars == char)) for char in wanted)


def _could_stall(attributes_of_tags: Iterable[int]) -> bool:
    return sum(count**2 for count in attributes_of_tags) > _STALLING_ATTRIBUTES**2


def _some_tag_ends(data: bytes) -> Iterator[int]:
    """Every few kilobytes, a `>` that is surely outside a value: the last quotes before it cannot have opened one."""
    searched, may_be_open = 0, dict.fromkeys((b'"', b"'"), False)
    while (bracket := data.find(b">", searched + _PROBE_BYTES)) >= 0:
        for quote in may_be_open:
            if (last := data.rfind(quote, searched, bracket)) >= 0:
                may_be_open[quote] = data[last - 1] in _BEFORE_ATTRIBUTE
        if not any(may_be_open.values()):
            yield bracket
        searched = bracket
