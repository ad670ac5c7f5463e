"""The words of a text, each with a hash that is blind to case. A Chinese, Japanese or Korean character is a word."""

from __future__ import annotations

import cython
import numpy as np

from denoise import views

_CJK_RANGES = ((0x3040, 0x30FF), (0x3400, 0x9FFF), (0xAC00, 0xD7AF), (0xF900, 0xFAFF))
_MARK_RANGES = ((0x80, 0xBF), (0x2000, 0x2BFF), (0x2E00, 0x303F), (0xE000, 0xF8FF), (0xFE00, 0xFE6F), (0xFF00, 0xFFFF))
_FULL_WIDTH_RANGES = ((0xFF10, 0xFF19), (0xFF21, 0xFF3A), (0xFF41, 0xFF5A), (0xFF66, 0xFF9D))

_SEPARATOR = cython.declare(cython.int, 0)
_CJK = cython.declare(cython.int, 1)
_ALL_BITS = cython.declare(cython.ulonglong, 0xFFFFFFFFFFFFFFFF)
_GOLDEN = cython.declare(cython.ulonglong, 0x9E3779B97F4A7C15)
_SCRAMBLER = cython.declare(cython.ulonglong, 0xD6E8FEB86659FD93)


def _folding_table() -> views.Ints:
    """For each character below U+10000: _SEPARATOR, _CJK, or the letter that it counts as."""
    folded = np.arange(0x10000, dtype=np.int32)
    folded[:0x80] = [ord(chr(code).lower()) if chr(code).isalnum() else _SEPARATOR for code in range(0x80)]
    for code in range(0x80, 0x800):
        if 0x80 <= (lower := ord(chr(code).lower()[0])) < 0x800:
            folded[code] = lower
    folded[[0xD7, 0xF7, 0x60C, 0x61F, 0x964]] = _SEPARATOR
    for first, last in _MARK_RANGES:
        folded[first : last + 1] = _SEPARATOR
    for first, last in _CJK_RANGES:
        folded[first : last + 1] = _CJK
    for first, last in _FULL_WIDTH_RANGES:
        folded[first : last + 1] = range(first, last + 1)
    return folded.data


_FOLDED = cython.declare(views.Ints, _folding_table())


@cython.ccall
def mix(value: cython.ulonglong) -> cython.ulonglong:
    """Scramble a number, so that sums of the results and their leading bits serve as hashes."""
    value = value * _GOLDEN & _ALL_BITS
    value ^= value >> 32
    value = value * _SCRAMBLER & _ALL_BITS
    return value ^ value >> 32


@cython.ccall
def is_cjk(code: cython.int) -> cython.bint:
    return code < 0x10000 and _FOLDED[code] == _CJK


@cython.final
@cython.cclass
class Words:
    """One item for each word, in each array."""

    count: cython.int
    hashes: views.Hashes
    # Of a word's size and its first and last eight bytes; up to 16 bytes, the same as its hash. Models, paths and
    # stored samples know words by these.
    rough_hashes: views.Hashes
    # Where it starts and ends in its text, in characters.
    starts: views.Ints
    ends: views.Ints
    # Its bytes in UTF-8, up to 255, and the code point of its first character as it is written.
    sizes: views.Bytes
    initials: views.Ints
    _has_long_word: cython.bint

    def __init__(self, capacity: cython.Py_ssize_t) -> None:
        # Memory that is never written costs nothing.
        self.hashes, self.sizes = views.zero_hashes(capacity), views.zero_bytes(capacity)
        narrow: views.Ints = views.zero_ints(3 * capacity)
        self.starts, self.ends = narrow[:capacity], narrow[capacity : 2 * capacity]
        self.initials = narrow[2 * capacity :]
        # One array serves for both hashes until they differ. Chinese has the most words, and no long ones.
        self.rough_hashes, self._has_long_word = self.hashes, False
        self.count = 0

    def __len__(self) -> int:
        return self.count

    @cython.ccall
    def add(self, text: str, start: cython.int, stop: cython.int) -> cython.void:
        """Add the words of `text[start:stop]`."""
        while start < stop:
            code: cython.int = ord(text[start])
            if code < 0x10000 and _FOLDED[code] == _SEPARATOR:
                start += 1
            else:
                start = self._add_word(text, start, stop)

    @cython.ccall
    def finish(self) -> cython.void:
        """Cut the arrays to the words that were added."""
        count: cython.int = self.count
        self.hashes, self.rough_hashes = self.hashes[:count], self.rough_hashes[:count]
        self.starts, self.ends = self.starts[:count], self.ends[:count]
        self.sizes, self.initials = self.sizes[:count], self.initials[:count]

    @cython.cfunc
    def _add_word(self, text: str, start: cython.int, stop: cython.int) -> cython.int:
        """Returns where the word ends. Its bytes fill `head`, then pass through `tail` into `middle`."""
        head: cython.ulonglong = 0
        middle: cython.ulonglong = 0
        tail: cython.ulonglong = 0
        size: cython.int = 0
        end: cython.int = start
        is_single: cython.bint = False
        while end < stop and not is_single:
            code: cython.int = ord(text[end])
            letter: cython.int = _FOLDED[code] if code < 0x10000 else code
            is_single = letter == _CJK
            if letter == _SEPARATOR or (is_single and end > start):
                break
            rest: cython.ulonglong = _utf8_of(code if is_single else letter)
            while rest:
                if size < 8:
                    head |= (rest & 0xFF) << 8 * size
                elif size >= 16:
                    middle = (middle + (tail & 0xFF)) * _GOLDEN & _ALL_BITS
                    middle ^= middle >> 32
                tail = tail >> 8 | (rest & 0xFF) << 56
                rest >>= 8
                size += 1
            end += 1
        if size > 8:
            head = head + mix(tail + size & _ALL_BITS) & _ALL_BITS
        word: cython.int = self.count
        if middle and not self._has_long_word:
            self.rough_hashes, self._has_long_word = views.zero_hashes(len(self.hashes)), True
            self.rough_hashes[:word] = self.hashes[:word]
        rough: cython.ulonglong = mix(head)
        self.rough_hashes[word] = rough
        self.hashes[word] = rough ^ middle
        self.starts[word], self.ends[word] = start, end
        self.sizes[word], self.initials[word] = min(size, 255), ord(text[start])
        self.count += 1
        return end


@cython.cfunc
@cython.inline
def _utf8_of(code: cython.ulonglong) -> cython.ulonglong:
    """A character's bytes, with the first one lowest."""
    if code < 0x80:
        return code
    if code < 0x800:
        return 0x80C0 | code >> 6 | (code & 0x3F) << 8
    if code < 0x10000:
        return 0x8080E0 | code >> 12 | (code >> 6 & 0x3F) << 8 | (code & 0x3F) << 16
    return 0xF0 | code >> 18 | (0x808080 | code >> 12 & 0x3F | (code >> 6 & 0x3F) << 8 | (code & 0x3F) << 16) << 8


@cython.ccall
def find_words(text: str) -> Words:
    words = Words(len(text))
    words.add(text, 0, len(text))
    words.finish()
    return words


def shingles(hashes: views.Hashes, size: cython.int) -> views.Hashes:
    """A hash of each run of `size` words, given the hashes of the words."""
    found: views.Hashes = views.zero_hashes(max(0, len(hashes) - size + 1))
    first: cython.Py_ssize_t
    word: cython.Py_ssize_t
    for first in range(len(found)):
        for word in range(first, first + size):
            found[first] = found[first] * _GOLDEN + hashes[word] & _ALL_BITS
    return found
