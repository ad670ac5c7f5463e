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
    """The class of each character below U+10000, and the lower case of those that take two bytes."""
    classes = np.full(0x10000, _LETTER, np.uint8)
    classes[0x80:0xC0] = classes[[0xD7, 0xF7, 0x60C, 0x61F, 0x964]] = _SEPARATOR
    for first, last in ((0x2000, 0x2BFF), (0x2E00, 0x303F), (0xE000, 0xF8FF), (0xFE00, 0xFE6F), (0xFF00, 0xFFFF)):
        classes[first : last + 1] = _SEPARATOR
    for first, last in _CJK_RANGES:
        classes[first : last + 1] = _CJK
    classes[0xFF10:0xFF1A] = classes[0xFF21:0xFF3B] = classes[0xFF41:0xFF5B] = classes[0xFF66:0xFF9E] = _LETTER
    lower = np.array([ord(chr(code).lower()[0]) for code in range(0x800)])
    return classes, np.where((lower >= 0x80) & (lower < 0x800), lower, np.arange(0x800))


_CLASSES, _LOWER = _character_tables()


class Words(NamedTuple):
    """Byte offsets and a case-blind hash of each word. A Chinese, Japanese or Korean character is a word."""

    start: Ints
    end: Ints
    hash: Hashes
    is_cjk: Bools


def find_words(utf8: bytes) -> Words:
    folded = np.frombuffer(bytearray(b"\0" + utf8.translate(_FOLD_ASCII) + bytes(8)), np.uint8)
    cjk = _fold_wide_characters(folded)
    in_word = folded != 0
    # With its last byte cleared, a CJK character ends a word. Its first byte must also begin one.
    in_word[cjk + 2] = False
    begins, ends = in_word[1:] > in_word[:-1], in_word[1:] < in_word[:-1]
    after_letter = cjk[in_word[cjk - 1]] - 1
    begins[after_letter] = ends[after_letter] = True
    start, end = begins.nonzero()[0], ends.nonzero()[0]
    starts_cjk = np.zeros(len(folded), bool)
    starts_cjk[cjk - 1] = True
    is_cjk = starts_cjk[start]
    end += is_cjk
    return Words(start, end, _hashes(windows(folded[1:].tobytes()), start, end), is_cjk)


def _fold_wide_characters(folded: Ints) -> Ints:
    """Lower-case letters and clear punctuation beyond ASCII, in place. Returns where the CJK characters start."""
    lead = (folded >= 0xC0).nonzero()[0]
    first = folded[lead].astype(np.int32)
    code = (first & 0x1F) << 6 | folded[lead + 1] & 0x3F
    is_short = first < 0xE0
    short, lower = lead[is_short], _LOWER[code[is_short]]
    folded[short], folded[short + 1] = 0xC0 | lower >> 6, 0x80 | lower & 0x3F
    kind = _CLASSES[np.where(is_short, code, (code << 6 | folded[lead + 2] & 0x3F) & 0xFFFF)]
    kind[first >= 0xF0] = _LETTER
    is_separator = kind == _SEPARATOR
    separators = lead[is_separator]
    folded[separators] = folded[separators + 1] = folded[lead[is_separator & ~is_short] + 2] = 0
    return lead.compress(kind == _CJK)


def _hashes(window: Hashes, start: Ints, end: Ints) -> Hashes:
    """A word is known by its length and its first and last eight bytes."""
    length = end - start
    value = window[start] & _LOW_BYTES[np.minimum(length, 8)]
    long = (length > 8).nonzero()[0]
    value[long] += mix(window[end[long] - 8] + length[long].astype(np.uint64))
    return mix(value)
