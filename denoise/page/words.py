"""Words of UTF-8 text, found and hashed for a whole batch at once."""

from typing import NamedTuple

import numpy as np

from denoise.arrays import Bools, Hashes, Ints, mix, windows

# ASCII letters are lower-cased, and every other ASCII character but the digits becomes 0.
_FOLD_ASCII = bytes(b if b > 127 else ord(chr(b).lower()) * chr(b).isalnum() for b in range(256))
_LOW_BYTES = np.array([(1 << 8 * n) - 1 for n in range(9)], np.uint64)
_CJK_RANGES = ((0x3040, 0x30FF), (0x3400, 0x9FFF), (0xAC00, 0xD7AF), (0xF900, 0xFAFF))
_LETTER, _SEPARATOR, _CJK = range(3)


def _character_tables() -> tuple[Ints, Ints]:
    """The class of each character below U+10000; and of those that take two bytes, the lower case, or 0 for a mark."""
    classes = np.full(0x10000, _LETTER, np.uint8)
    classes[0x80:0xC0] = classes[[0xD7, 0xF7, 0x60C, 0x61F, 0x964]] = _SEPARATOR
    for first, last in ((0x2000, 0x2BFF), (0x2E00, 0x303F), (0xE000, 0xF8FF), (0xFE00, 0xFE6F), (0xFF00, 0xFFFF)):
        classes[first : last + 1] = _SEPARATOR
    for first, last in _CJK_RANGES:
        classes[first : last + 1] = _CJK
    classes[0xFF10:0xFF1A] = classes[0xFF21:0xFF3B] = classes[0xFF41:0xFF5B] = classes[0xFF66:0xFF9E] = _LETTER
    lower = np.array([ord(chr(code).lower()[0]) for code in range(0x800)])
    lower = np.where((lower >= 0x80) & (lower < 0x800), lower, np.arange(0x800))
    in_utf8 = np.array([0xC0 | lower >> 6, 0x80 | lower & 0x3F], np.uint8)
    return classes, in_utf8 * (classes[:0x800] != _SEPARATOR)


_CLASSES, _FOLDED_PAIRS = _character_tables()


class Words(NamedTuple):
    """Byte offsets and a case-blind hash of each word. A Chinese, Japanese or Korean character is a word."""

    start: Ints
    end: Ints
    hash: Hashes
    is_cjk: Bools


def find_words(utf8: bytes) -> Words:
    padded = bytearray().join([b"\0", utf8.translate(_FOLD_ASCII), bytes(8)])
    folded = np.frombuffer(padded, np.uint8)
    cjk = _fold_wide_characters(folded)
    in_word = folded != 0
    # With its last byte cleared, a CJK character ends a word. Its first byte must also begin one.
    in_word[2:][cjk] = False
    begins, ends = in_word[1:] > in_word[:-1], in_word[1:] < in_word[:-1]
    before = cjk - 1
    after_letter = before.compress(in_word.take(before))
    begins[after_letter] = ends[after_letter] = True
    start, end = begins.nonzero()[0], ends.nonzero()[0]
    # Only a CJK character is cut short of its last byte, which in UTF-8 starts with these bits.
    is_cjk = folded[1:].take(end) >> 6 == 0b10
    end += is_cjk
    return Words(start, end, _hashes(windows(padded)[1:], start, end), is_cjk)


def shingles(words: Hashes, size: int) -> Hashes:
    """A hash of each run of `size` words, given the hashes of the words."""
    count = max(0, len(words) - size + 1)
    value = words[:count].copy()
    for step in range(1, size):
        value *= np.uint64(0x9E3779B97F4A7C15)
        value += words[step : step + count]
    return value


def code_points(chars: Ints, start: Ints) -> Ints:
    """Of the three-byte characters that start at these places."""
    first, second, third = (chars[step:].take(start).astype(np.uint16) for step in range(3))
    return first << 12 | (second & 0x3F) << 6 | third & 0x3F


def _fold_wide_characters(folded: Ints) -> Ints:
    """Lower-case letters and clear punctuation beyond ASCII, in place. Returns where the CJK characters start."""
    lead = (folded >= 0xC0).nonzero()[0]
    first = folded.take(lead)
    short, long = lead.compress(first < 0xE0), lead.compress(first >> 4 == 0xE)
    code = (folded.take(short) & 0x1F).astype(np.uint16) << 6 | folded[1:].take(short) & 0x3F
    folded[short], folded[1:][short] = _FOLDED_PAIRS[0].take(code), _FOLDED_PAIRS[1].take(code)
    kind = _CLASSES.take(code_points(folded, long))
    marks = long.compress(kind == _SEPARATOR)
    folded[marks] = folded[1:][marks] = folded[2:][marks] = 0
    return long.compress(kind == _CJK)


def _hashes(window: Hashes, start: Ints, end: Ints) -> Hashes:
    """A word is known by its length and its first and last eight bytes."""
    length = end - start
    value = window[start]
    value &= _LOW_BYTES.take(length, mode="clip")
    long = (length > 8).nonzero()[0]
    value[long] += mix(window[end[long] - 8] + length[long].astype(np.uint64))
    return mix(value)
