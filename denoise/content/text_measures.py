"""Measures of each leaf's own text: its punctuation, and what it shares with the title and the description."""

import numpy as np

from denoise.arrays import Array, Hashes, Ints, mix, owners, sums_between, windows
from denoise.content.blocks import ratio
from denoise.page.leaves import Leaves
from denoise.page.summary import PageWords
from denoise.page.words import Words

Measures = dict[str, Array]

_MARKS = {
    "commas": ",;，、；",
    "stops": ".!?。！？",
    "colons": ":：",
    "quotes": '"“”«»「」',
    "bars": "|>»·•/【】[]",
    "brackets": "()（）=_{}",
    "prices": "$€£¥￥%",
    "rights": "©@®",
}
_DIGIT, _CAPITAL = len(_MARKS) + 1, len(_MARKS) + 2
_KINDS = _CAPITAL + 1
_KIND_OF_CHARACTER = np.zeros(0x10000, np.uint8)
for _kind, _characters in enumerate(_MARKS.values(), 1):
    _KIND_OF_CHARACTER[[ord(character) for character in _characters]] = _kind
_KIND_OF_FIRST_BYTE = np.array(
    [_DIGIT * chr(b).isdigit() + _CAPITAL * chr(b).isupper() for b in range(128)] + [0] * 128
)
# The first bytes of the marks above.
_MAY_BE_MARK = bytes(any(c.encode()[0] == b for c in "".join(_MARKS.values())) for b in range(256))
_SLOT_BITS = 12


def punctuation(leaves: Leaves, words: Words, word_bounds: Ints) -> Measures:
    at = np.frombuffer(leaves.marked_text.translate(_MAY_BE_MARK), bool).nonzero()[0]
    window = windows(leaves.marked_text + bytes(7))[at].view(np.int64)
    first, second, third = window & 0xFF, window >> 8 & 0x3F, window >> 16 & 0x3F
    wide = np.where(first < 0xE0, (first & 0x1F) << 6 | second, (first & 0x0F) << 12 | second << 6 | third)
    kind = _KIND_OF_CHARACTER[np.where(first < 0x80, first, wide)]
    mark_bounds = at.searchsorted(leaves.text_bounds)
    initial = _KIND_OF_FIRST_BYTE.take(np.frombuffer(leaves.marked_text, np.uint8).take(words.start))
    slots = np.concatenate([owners(mark_bounds) * _KINDS + kind, owners(word_bounds) * _KINDS + initial])
    counts = np.bincount(slots, minlength=len(leaves) * _KINDS).reshape(-1, _KINDS).T

    word_count = np.diff(word_bounds)
    last_mark = mark_bounds[1:] - 1
    ends_in_mark = (last_mark >= mark_bounds[:-1]) & (leaves.text_bounds[1:] - np.append(at, 0)[last_mark] <= 4)
    return {
        "words": word_count,
        **{name: counts[kind] for kind, name in enumerate(_MARKS, 1)},
        "number_share": ratio(counts[_DIGIT], word_count),
        "capital_share": ratio(counts[_CAPITAL], word_count),
        "last_mark": np.append(kind, 0)[last_mark] * ends_in_mark,
    }


def overlap(hashes: Hashes, word_bounds: Ints, page_bounds: Ints, other: PageWords) -> Ints:
    """How many of each leaf's words are among the other words of its page. One in a hundred matches by chance."""
    shift = np.uint64(64 - _SLOT_BITS)
    present = np.zeros((len(page_bounds) - 1) << _SLOT_BITS, bool)
    present[owners(other.bounds) << _SLOT_BITS | (other.hash >> shift).view(np.int64)] = True
    slots = owners(word_bounds[page_bounds]) << _SLOT_BITS | (hashes >> shift).view(np.int64)
    return sums_between(present.take(slots), word_bounds)


def pairs(hashes: Hashes, bounds: Ints) -> Hashes:
    """A hash of each word with the one before it in the same run."""
    previous = np.zeros(len(hashes) + 1, np.uint64)
    previous[1:] = hashes << np.uint64(1)
    previous[bounds] = 0
    return hashes + previous[:-1]


def text_hashes(words: Words, word_bounds: Ints) -> Hashes:
    return mix(sums_between(words.hash.view(np.int64), word_bounds))
