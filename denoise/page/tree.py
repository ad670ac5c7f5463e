"""Bytes to an lxml tree that holds all of the page, or a refusal that says why it cannot."""

import html
import re
from codecs import BOM_UTF8
from copy import deepcopy
from typing import Any

import numpy as np
from lxml import etree
from w3lib.encoding import html_to_unicode

from denoise.crawl.records import Capture
from denoise.page.declared import linked_nodes
from denoise.page.tags import UNSEEN_NAMES

Element = etree._Element

MAX_TAGS = 1_000_000
MAX_DEPTH = 2048  # libxml2's own limit
MAX_ATTRIBUTES = 2000
# libxml2 takes quadratic time over one tag's attributes, and half a minute for this many.
_STALLING_ATTRIBUTES = 150_000
_PROBES, _PROBE_CHARS = 32, 20

# Browsers read on after these tags; libxml2 drops or misplaces what follows.
_EARLY_END = re.compile(rb"</(?:[bB][oO][dD][yY]|[hH][tT][mM][lL])(?:\s[^<>]*)?>")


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
    """The page without comments, drawings, styles and scripts. JSON-LD stays, for metadata."""
    encoding, text = html_to_unicode(capture.content_type, capture.body)
    is_sound_utf8 = encoding == "utf-8" and "\ufffd" not in text
    root = _parse(capture.body.removeprefix(BOM_UTF8) if is_sound_utf8 else text.encode(errors="replace"))
    if (body := _empty_scripts(root)) and not _has_ending(root, body):
        _add_hidden_article(root, body)
    return root


def _parse(utf8: bytes) -> Element:
    # Other control characters are dropped when the tree is serialised.
    data = utf8.replace(b"\0", b"").replace(b"\f", b" ")
    if len(data) > 2 * _STALLING_ATTRIBUTES:
        _check_limits(data)
    parser = etree.HTMLParser(
        encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True, collect_ids=False
    )
    root: Element | None = etree.fromstring(_EARLY_END.sub(b"", data) or b" ", parser)
    # libxml2 gives up without raising; only its log tells.
    for error in parser.error_log.filter_from_fatals():
        if "depth" in error.message:
            raise PageError("too_deep", f"elements are nested more than {MAX_DEPTH:,} deep")
        raise PageError("unparsable", error.message)
    if root is None:
        return etree.Element("html")
    # With an XHTML doctype, libxml2 would add elements when it serialises the tree.
    root.getroottree().docinfo.clear()
    etree.strip_elements(root, "style", "svg", with_tail=False)
    return root


def _check_limits(data: bytes) -> None:
    chars = np.frombuffer(data, np.uint8)
    if np.count_nonzero(chars == ord("<")) > MAX_TAGS:
        raise PageError("too_many_tags", f"the page has more than {MAX_TAGS:,} tags")
    # An attribute follows a gap or another's value. Most pages have too few of those to need a second parse.
    is_gap = (chars == ord(" ")) | (chars == ord("/")) | (chars >= ord("\t")) & (chars <= ord("\r"))
    if np.count_nonzero(is_gap[:-1] > is_gap[1:]) + np.count_nonzero(chars == ord("=")) > _STALLING_ATTRIBUTES:
        check: Any = _AttributeCheck()
        etree.fromstring(data, etree.HTMLParser(encoding="utf-8", huge_tree=True, target=check))


def _empty_scripts(root: Element) -> str | None:
    """Empty every script but JSON-LD, and return the first article that the JSON-LD holds."""
    bodies = []
    for script in root.iter("script"):
        if "ld+json" not in script.get("type", "").lower():
            script.text = None
        elif '"articleBody"' in (source := script.text or ""):
            bodies += [node.get("articleBody") for node in linked_nodes(source)]
    return next((body for body in bodies if isinstance(body, str)), None)


def _has_ending(root: Element, article: str) -> bool:
    """Whether the page has text from the article's second half, and so more than a teaser.

    Length alone does not tell, because publishers often put the article's source, with its markup, into JSON-LD.
    """
    page = deepcopy(root)
    etree.strip_elements(page, *UNSEEN_NAMES, with_tail=False)
    text = etree.tostring(page, method="text", encoding=str)
    starts = range(len(article) // 2, len(article) - _PROBE_CHARS, max(len(article) // (2 * _PROBES), _PROBE_CHARS))
    return 4 * sum(article[start : start + _PROBE_CHARS] in text for start in starts) > len(starts)


def _add_hidden_article(root: Element, text: str) -> None:
    """Offer JSON-LD's article as a hidden element, which is revealed if the page shows no other."""
    if "</" not in text and "<br" not in text:
        text = "".join(f"<p>{html.escape(html.unescape(line))}</p>" for line in text.splitlines())
    article = _parse(f"<body><article hidden>{text}".encode(errors="replace")).find("body/article")
    assert article is not None
    headline = next(root.iter("h1"), None)
    if headline is None:
        root.append(article)
    else:
        headline.addnext(article)
