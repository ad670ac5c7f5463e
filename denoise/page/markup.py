"""Finds the tags, attributes and text of serialised trees with array operations.

Visiting lxml's elements from Python costs more than parsing them. libxml2 writes a tree out as XML in a fifth of that
time, and what it writes is regular enough to index in bulk: every `>` ends a tag, every element is closed, and every
attribute value stands in double quotes and holds none.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from lxml import etree

from denoise.arrays import Bools, Hashes, Ints, joined, slices, windows
from denoise.page.tags import NAMES
from denoise.page.tree import Element

_PADDING = b" " * 24
_ENDS_NAME = np.isin(np.arange(256), list(b" />")).astype(np.uint8)
# A tag is looked up by the first eight bytes of its name, read as a number. The rest of a long name must match too.
_NAME_NUMBERS, _REST_NUMBERS = (
    np.array([int.from_bytes(name.encode()[part], "little") for name in NAMES], np.uint64)
    for part in (slice(8), slice(8, None))
)
_IS_LONG = np.array([len(name) >= 8 for name in NAMES])
_CODES_IN_ORDER = _NAME_NUMBERS.argsort()
_NUMBERS_IN_ORDER = _NAME_NUMBERS[_CODES_IN_ORDER]
# libxml2 writes U+FFFD as a reference for characters that XML forbids. The ampersand must be restored after the others.
TEXT_ESCAPES = ((b"&lt;", b"<"), (b"&gt;", b">"), (b"&#13;", b""), (b"&#xFFFD;", b""), (b"&amp;", b"&"))
_ATTRIBUTE_ESCAPES = ((b"&quot;", b'"'), (b"&#10;", b" "), (b"&#9;", b" "), *TEXT_ESCAPES)


class Attribute(NamedTuple):
    """One attribute, wherever it occurs. Values are still escaped."""

    element: Ints
    values: pa.Array


def serialise(root: Element) -> bytes:
    return etree.tostring(root, encoding="utf-8", with_tail=False)


class Markup:
    """The tags of several pages, in order. Tag `t` spans `data[start[t]:end[t]]`, and text may follow it."""

    def __init__(self, pages: Sequence[bytes]) -> None:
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
        # The quote that closes a value ending in `=` looks as if it opened one.
        follows_opening = np.append(False, np.diff(opening) == 1)[: len(opening)]
        if follows_opening.any():
            place = np.arange(len(opening))
            opening = opening[(place - np.maximum.accumulate(place * ~follows_opening)) % 2 == 0]
        self._value_element = self.opened.take(tag.take(opening)) - 1
        self._value_start, self._value_end = inner.take(opening) + 1, inner.take(opening + 1)
        self._before_value = windows(self.data)[self._value_start - 9]
        self._named: dict[str, Ints] = {}
        self._attributes: dict[str, Attribute] = {}

    def codes(self, tags: Ints) -> Ints:
        """The code in `tags.CODES` of each of these start tags."""
        number = self._name_at(self.start[tags] + 1)
        place = np.minimum(_NUMBERS_IN_ORDER.searchsorted(number), len(NAMES) - 1)
        codes = np.where(_NUMBERS_IN_ORDER[place] == number, _CODES_IN_ORDER[place], 0)
        long = _IS_LONG[codes].nonzero()[0]
        codes[long[self._name_at(self.start[tags[long]] + 9) != _REST_NUMBERS[codes[long]]]] = 0
        return codes

    def _name_at(self, places: Ints) -> Hashes:
        """Up to eight bytes of the name at each place, as a number."""
        window = windows(self.data)[places]
        stops = _ENDS_NAME.take(window.view(np.uint8)).view(np.uint64)
        bytes_before_stop = (stops & -stops) - np.uint64(1)
        return np.asarray(window & bytes_before_stop)

    def attribute(self, name: str) -> Attribute:
        if name not in self._attributes:
            self._attributes[name] = Attribute(self.having(name), self._values(self._values_named(name)))
        return self._attributes[name]

    def having(self, name: str) -> Ints:
        """The elements that have an attribute."""
        return np.asarray(self._value_element[self._values_named(name)])

    def values_of(self, elements: Ints, *names: str) -> pa.Array:
        """The last of these attributes that each of the elements has and that is not empty; else an empty string."""
        chosen = np.full(len(elements), -1)
        for name in names if len(elements) else ():
            found = self._values_named(name)
            found = found[self._value_end[found] > self._value_start[found]]
            if len(found):
                closest = found.take(self._value_element[found].searchsorted(elements), mode="clip")
                chosen = np.where(self._value_element[closest] == elements, closest, chosen)
        if not (chosen >= 0).any():
            return pa.repeat("", len(elements))
        distinct, index = np.unique(np.append(-1, chosen), return_inverse=True)
        return pa.concat_arrays([pa.array([""]), self._values(distinct[1:])]).take(index[1:])

    def _values_named(self, name: str) -> Ints:
        """The name is compared from its end, eight bytes at a time."""
        if name not in self._named:
            rest, ending = (wanted := f" {name}=".encode())[:-8], wanted[-8:]
            found = (self._before_value >> np.uint64(64 - 8 * len(ending)) == _number(ending)).nonzero()[0]
            while rest:
                window = windows(self.data)[self._value_start[found] - len(wanted) - 9 + len(rest)]
                rest, ending = rest[:-8], rest[-8:]
                found = found[window >> np.uint64(64 - 8 * len(ending)) == _number(ending)]
            self._named[name] = found
        return self._named[name]

    def _values(self, found: Ints) -> pa.Array:
        return slices(self.data, self._value_start[found], self._value_end[found])

    def text_after(self, tags: Ints) -> pa.Array:
        """The text, still escaped, between each of these tags and the next."""
        return slices(self.data, self.end[tags], self.start[tags + 1])


def _number(data: bytes) -> int:
    return int.from_bytes(data, "little")


def unescaped(values: pa.Array) -> list[str]:
    return unescape(joined(pc.binary_join_element_wise(values, "", "\0"))).decode().split("\0")[:-1]


def unescape(data: bytes) -> bytes:
    """Undo libxml2's escapes, in text or in the value of an attribute."""
    if b"&" in data:
        for escape, character in _ATTRIBUTE_ESCAPES:
            data = data.replace(escape, character)
    return data
