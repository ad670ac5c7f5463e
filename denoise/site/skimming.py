"""What can be told from a page's bytes without parsing them, at a tenth of the cost."""

import re
from bisect import bisect_right
from itertools import accumulate

import numpy as np

from denoise.arrays import Ints
from denoise.page.embedded import may_hold_content


def _raw_text_element(name: bytes) -> bytes:
    return rb"(?i:%b)(?=[\s>])(?![^<>]*/>)[^<]*+(?:<(?!/(?i:%b))[^<]*+)*+(?:<[^>]*+>?)?" % (name, name)


_ATTRIBUTES = rb"""(?:[^>=]++|=\s*+(?:"[^"]*+"|'[^']*+')?+)*+>?"""
_SCRIPT = _raw_text_element(b"script")
_META_WITHOUT_TOKEN = rb"""meta(?=[\s/>])(?![^>]*\sname=["']?[\w:-]{0,40}(?:csrf|xsrf|nonce|token))"""
_DECLARING_TAG = rb"(?i:%b|link(?=\s[^>]*canonical)|(?:base|html|body)(?=[\s/>]))" % _META_WITHOUT_TOKEN + _ATTRIBUTES
_JSON_LD = rb"(?=(?i:script\s[^<>]*ld\+json))" + _SCRIPT
# What describes a page.
_DECLARATION = b"|".join([_DECLARING_TAG, _raw_text_element(b"title"), _JSON_LD])
_INLINE_SCRIPT = rb"(?!script[^<>]*></script>)" + _SCRIPT
_COMMENT = rb"!--(?:-?>|[^-]*+(?:-(?!-!?>)[^-]*+)*+(?:--!?>)?)"
_IDLE_TAG = rb"(?i:meta|link|input(?=[^<>]*\stype=.?hidden))(?=[\s/>])" + _ATTRIBUTES
_IDLE = b"|".join([_COMMENT, _IDLE_TAG, _SCRIPT, _raw_text_element(b"style")])
# Turns most other tags away by their first three letters, which halves the time.
_OPENING = rb"(?=[!bhilmstBHILMST][-aceinotACEINOT][-dmnprstyDMNPRSTY])"
# The parts that show no text, and in which a tag is no tag.
_UNSHOWN = re.compile(rb"<%b(?:(%b)|(%b)|(%b))" % (_OPENING, _DECLARATION, _INLINE_SCRIPT, _IDLE))
_STEP = 1 + _UNSHOWN.groups
_WHITE_SPACE = b" \t\r\n"
# Keeps <a> apart from <aside> once white space is gone.
_LINK_MARK = 1


class Skim:
    """A page's bytes, cut at its comments, scripts, styles and the tags of its head. Places count in `shown`."""

    def __init__(self, body: bytes) -> None:
        self.body = body
        # Shown markup and unshown parts take turns. A part lacks its `<`, and is None in the groups of other kinds.
        self._parts = parts = _UNSHOWN.split(body)
        self.shown = b"".join(parts[::_STEP])
        self._part_places = list(accumulate(map(len, parts[:-1:_STEP])))
        self._declarations: list[bytes | None] = parts[1::_STEP]
        self._data = [script if script and may_hold_content(script) else None for script in parts[2::_STEP]]

    def find_once(self, tag: bytes) -> int | None:
        """Where this start tag stands, if it does so exactly once."""
        place = self.shown.find(tag)
        return place if place >= 0 and self.shown.find(tag, place + 1) < 0 else None

    def in_body(self, place: int) -> int:
        """The offset of a place in the page's bytes."""
        before = bisect_right(self._part_places, place)
        unshown = (part for group in range(1, _STEP) for part in self._parts[group : before * _STEP : _STEP] if part)
        return place + sum(map(len, unshown)) + before * len(b"<")

    def declarations(self, start: int | None = None, end: int | None = None) -> bytes:
        """What describes the page between two places."""
        return self._joined(self._declarations, start, end)

    def data(self, start: int | None = None, end: int | None = None) -> bytes:
        """The other scripts between two places that may hold text, such as the state of a page that draws itself."""
        return self._joined(self._data, start, end)

    def _joined(self, parts: list[bytes | None], *places: int | None) -> bytes:
        first, end = (None if place is None else bisect_right(self._part_places, place) for place in places)
        return b"<".join([b"", *filter(None, parts[first:end])])


def amounts_by_tag(shown: bytes) -> Ints:
    """Three rows, with a column for each `<`: the bytes of plain text after its tag, of link text, and its tables."""
    squeezed = shown.replace(b"<a ", b"<%c" % _LINK_MARK).translate(None, _WHITE_SPACE)
    chars = np.frombuffer(squeezed + b"><    ", np.uint8)
    opens, closes = (chars == ord("<")).nonzero()[0], (chars == ord(">")).nonzero()[0]
    tag = opens[:-1]
    text = np.maximum(opens[1:] - closes.take(closes.searchsorted(tag)) - 1, 0)
    first, second, third = (chars.take(tag + step) | ord(" ") for step in (1, 2, 3))
    starts_link = chars.take(tag + 1) == _LINK_MARK
    ends_link = (first == ord("/")) & (second == ord("a")) & (third == ord(">"))
    in_link = starts_link.take(np.maximum.accumulate(np.arange(len(tag)) * (starts_link | ends_link)))
    is_table = (first == ord("t")) & (second == ord("a")) & (third == ord("b"))
    return np.array([text * ~in_link, text * in_link, is_table])
