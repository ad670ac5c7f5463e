"""Finds the tags, attributes and text of serialised trees with array operations.

Visiting lxml's elements from Python costs more than parsing them. libxml2 writes a tree out as XML in a fifth of that
time, and what it writes is regular enough to index in bulk: every `>` ends a tag, every element is closed, and every
attribute value stands in double quotes and holds none.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from lxml import etree

from denoise.arrays import Bools, Ints, changes, slices, windows
from denoise.page.tags import NAMES
from denoise.page.tree import Element

_PADDING = b" " * 8
_ENDS_NAME = np.isin(np.arange(256), list(b" />")).astype(np.uint8)
# A tag is known by the first eight bytes of its name.
_NAME_NUMBERS = np.array([int.from_bytes(name.encode()[:8], "little") for name in NAMES], np.uint64)
_CODES_IN_ORDER = _NAME_NUMBERS.argsort()
_NUMBERS_IN_ORDER = _NAME_NUMBERS[_CODES_IN_ORDER]
# libxml2 writes U+FFFD as a reference for characters that XML forbids. The ampersand must be restored after the others.
TEXT_ESCAPES = ((b"&lt;", b"<"), (b"&gt;", b">"), (b"&#13;", b""), (b"&#xFFFD;", b""), (b"&amp;", b"&"))
_ATTRIBUTE_ESCAPES = ((b"&quot;", b'"'), (b"&#10;", b" "), (b"&#9;", b" "), *TEXT_ESCAPES)


class Attribute(NamedTuple):
    """One attribute, wherever it occurs. Values are still escaped."""

    element: Ints
    values: pa.Array


class Markup:
    """The tags of several pages, in order. Tag `t` spans `data[start[t]:end[t]]`, and text may follow it."""

    def __init__(self, roots: Sequence[Element]) -> None:
        pages = [etree.tostring(root, encoding="utf-8", with_tail=False) for root in roots]
        self.data = b"".join([_PADDING, *pages, _PADDING])
        chars = np.frombuffer(self.data, np.uint8)
        marks = (((chars | 2) == ord(">")) | (chars == ord('"'))).nonzero()[0]
        mark = chars.take(marks)
        brackets = (mark != ord('"')).nonzero()[0]
        ends = (mark.take(brackets) == ord(">")).nonzero()[0]
        # A broken name may hold `<`, so a tag starts at the first one after the previous tag.
        first_mark, last_mark = brackets.take(np.append(0, ends[:-1] + 1)), brackets.take(ends)
        self.start: Ints = marks.take(first_mark)
        self.end: Ints = marks.take(last_mark) + 1
        self.opens: Bools = chars[self.start + 1] != ord("/")
        self.closes: Bools = ~self.opens | (chars[self.end - 2] == ord("/"))
        # How many elements have been opened up to and including each tag.
        self.opened: Ints = self.opens.cumsum()

        # Text can look like an attribute, so only the marks inside a tag count.
        inside = last_mark - first_mark - 1
        tag = np.arange(len(inside)).repeat(inside)
        inner = marks.take(np.arange(len(tag)) + (last_mark - inside.cumsum()).take(tag))
        opening = ((chars.take(inner[:-1] - 1) == ord("=")) & (tag[:-1] == tag[1:])).nonzero()[0]
        self._value_element = self.opened.take(tag.take(opening)) - 1
        self._value_start, self._value_end = inner.take(opening) + 1, inner.take(opening + 1)
        self._before_value = windows(self.data)[self._value_start - 9]

    def codes(self, tags: Ints) -> Ints:
        """The code in `tags.CODES` of each of these start tags."""
        window = windows(self.data)[self.start[tags] + 1]
        stops = _ENDS_NAME.take(window.view(np.uint8)).view(np.uint64)
        number = window & ((stops & -stops) - np.uint64(1))
        place = np.minimum(_NUMBERS_IN_ORDER.searchsorted(number), len(NAMES) - 1)
        return np.where(_NUMBERS_IN_ORDER[place] == number, _CODES_IN_ORDER[place], 0)

    def attribute(self, name: str) -> Attribute:
        """Names longer than six letters are matched by their last seven."""
        ending = f" {name}=".encode()[-8:]
        found = (self._before_value >> np.uint64(64 - 8 * len(ending)) == int.from_bytes(ending, "little")).nonzero()[0]
        # The end of a value can look like the start of another.
        found = found[changes(self._value_element[found])]
        values = slices(self.data, self._value_start[found], self._value_end[found])
        return Attribute(self._value_element[found], values)

    def text_after(self, tags: Ints) -> pa.Array:
        """The text, still escaped, between each of these tags and the next."""
        return slices(self.data, self.end[tags], self.start[tags + 1])


def unescape(data: bytes) -> bytes:
    """Undo libxml2's escapes, in text or in the value of an attribute."""
    if b"&" in data:
        for escape, character in _ATTRIBUTE_ESCAPES:
            data = data.replace(escape, character)
    return data
