"""Bytes to an lxml tree that holds all of the page, or a refusal that says why it cannot."""

import re
from codecs import BOM_UTF8
from typing import Any

import numpy as np
from lxml import etree
from w3lib.encoding import html_to_unicode

from denoise.arrays import Ints
from denoise.crawl.records import Capture
from denoise.page import embedded, formulas, repairs

Element = etree._Element

MAX_TAGS = 300_000
MAX_DEPTH = 2048  # libxml2's own limit
MAX_ATTRIBUTES = 1000
# libxml2 takes quadratic time over one tag's attributes, and most of a second for this many.
_STALLING_ATTRIBUTES = 25_000
_BYTES_OF_ATTRIBUTE = 4

# Browsers read on after these tags; libxml2 drops or misplaces what follows.
_EARLY_END = re.compile(rb"</(?:[bB][oO][dD][yY]|[hH][tT][mM][lL])(?:\s[^<>]*)?>")
# Elements are given this name to have them removed with the styles, all in one pass.
_DISCARDED = "style"
_SPECIAL = ("script", "input", "svg", "math", "template")


class PageError(Exception):
    """A page that cannot be read whole. `reason` is its code in rejects/."""

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(message)
        self.reason = reason


class _AttributeCheck:
    """A parser target, which builds no tree."""

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if len(attributes) > MAX_ATTRIBUTES:
            raise PageError("too_many_attributes", f"a tag has more than {MAX_ATTRIBUTES:,} attributes")

    def close(self) -> None:
        return None


def parse_tree(capture: Capture) -> Element:
    """The page without comments, drawings, styles, hidden inputs and scripts. JSON-LD stays, for metadata."""
    encoding, text = html_to_unicode(capture.content_type, capture.body)
    is_sound_utf8 = encoding == "utf-8" and "\ufffd" not in text
    utf8 = capture.body.removeprefix(BOM_UTF8) if is_sound_utf8 else text.encode(errors="replace")
    if "xml" in (capture.content_type or "").lower():
        utf8 = repairs.with_cdata_as_text(utf8)
    root = _parse(utf8)
    scripts = _simplify(root)
    if b"data-preloaded=" in utf8:
        scripts.states += embedded.preloaded_states(root)
    if source := embedded.find_article(root, scripts):
        holder = _parse(f"<body>{source}".encode(errors="replace"))
        _simplify(holder)
        embedded.offer_article(root, holder[0])
    return root


def _parse(utf8: bytes) -> Element:
    # Other control characters are dropped when the tree is serialised.
    data = _EARLY_END.sub(b"", utf8.replace(b"\0", b"").replace(b"\f", b" ")) or b" "
    if len(data) > _BYTES_OF_ATTRIBUTE * _STALLING_ATTRIBUTES:
        _check_limits(data)
    root, errors = _tree_and_errors(data)
    if repairs.may_have_ignored_end_tags(errors) and (repaired := repairs.with_hiders_closed(data)) != data:
        root, errors = _tree_and_errors(repaired)
    # libxml2 gives up without raising; only its log tells.
    for error in errors.filter_from_fatals():
        if "depth" in error.message:
            raise PageError("too_deep", f"elements are nested more than {MAX_DEPTH:,} deep")
        raise PageError("unparsable", error.message)
    if root is None:
        return etree.Element("html")
    # With an XHTML doctype, libxml2 would add elements when it serialises the tree.
    root.getroottree().docinfo.clear()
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
    if np.count_nonzero(chars == ord("<")) > MAX_TAGS:
        raise PageError("too_many_tags", f"the page has more than {MAX_TAGS:,} tags")
    # No tag reaches past a `>` that is not in quotes. Most pages have too little between those to need a second parse.
    edges = np.concatenate([[0], _unquoted_brackets(chars), [len(chars)]])
    is_long = np.diff(edges) > 2 * MAX_ATTRIBUTES
    stretches = (data[start:end] for start, end in zip(edges[:-1][is_long], edges[1:][is_long], strict=True))
    # An attribute follows a gap or another's value.
    most_attributes = (len(stretch) - len(stretch.translate(None, b" \t\n\r/=")) for stretch in stretches)
    if sum(count**2 for count in most_attributes) > _STALLING_ATTRIBUTES**2:
        check: Any = _AttributeCheck()
        etree.fromstring(data, etree.HTMLParser(encoding="utf-8", huge_tree=True, target=check))


def _unquoted_brackets(chars: Ints) -> Ints:
    """Where a `>` is surely outside a value: the last quotes before it cannot have opened one."""
    brackets: Ints = (chars == ord(">")).nonzero()[0]
    for quote in b"\"'":
        quotes = (chars == quote).nonzero()[0]
        before = chars[quotes - 1]
        may_open = np.append(False, (before == ord("=")) | (before <= ord(" ")))
        brackets = brackets[~may_open[quotes.searchsorted(brackets)]]
    return brackets
