"""Undoes escapes and collapses white space in many texts at once."""

import numpy as np
import pyarrow as pa

from denoise.arrays import Bools, Ints, joined, offsets_of, pieces, windows
from denoise.page.markup import TEXT_ESCAPES

_INVISIBLE = [(character.encode(), b"") for character in "\u00ad\u200b\u200e\u200f\ufeff"]
_REWRITES = (*TEXT_ESCAPES, *_INVISIBLE, ("\u00a0".encode(), b" "))
_MAY_OPEN_REWRITE = bytes(any(old[0] == byte for old, _ in _REWRITES) for byte in range(256))
# The first bytes of Chinese and Japanese characters and of their punctuation. Korean puts spaces between words.
_OPENS_UNSPACED = np.isin(np.arange(256), [*range(0xE3, 0xEA), 0xEF])
_OPENS_QUOTE_OR_DASH, _WIDE_BYTES = 0xE2, 3


def as_shown(texts: pa.Array, is_code: Bools) -> pa.Array:
    """Code keeps its white space. Elsewhere a stretch of it is one space, or none if it wraps a line of Chinese."""
    offsets = offsets_of(texts)
    chars, offsets = _rewritten(joined(texts), offsets - offsets[0])
    is_blank = chars <= ord(" ")
    if is_code.any():
        is_blank &= ~is_code.repeat(np.diff(offsets))
    newlines = (is_blank & (chars == ord("\n"))).nonzero()[0]
    np.putmask(chars, is_blank, ord(" "))
    is_repeat = np.append(False, is_blank[1:] & is_blank[:-1])[: len(chars)]
    is_repeat[offsets[offsets < len(chars)]] = False
    repeats = is_repeat.nonzero()[0]
    chars, offsets = _without(chars, offsets, repeats)

    wraps = np.unique(newlines - repeats.searchsorted(newlines, "right"))
    wraps = wraps[(wraps >= _WIDE_BYTES) & (wraps < len(chars) - 1)]
    wraps = wraps[_needs_no_space(chars[wraps - _WIDE_BYTES], chars[wraps + 1])]
    text = offsets.searchsorted(wraps, "right")
    return pieces(*_without(chars, offsets, wraps[(wraps > offsets[text - 1]) & (wraps + 1 < offsets[text])]))


def meet_without_space(texts: pa.Array, chosen: Ints) -> Bools:
    """Whether each chosen text and the one before it meet in characters of a script without spaces."""
    chars, start = np.frombuffer(joined(texts), np.uint8), offsets_of(texts)[chosen] - offsets_of(texts)[0]
    return _needs_no_space(chars[np.maximum(start - _WIDE_BYTES, 0)], chars[start])


def _needs_no_space(before: Ints, after: Ints) -> Bools:
    """Given the first bytes of two wide characters."""
    is_first, is_second = _OPENS_UNSPACED[before], _OPENS_UNSPACED[after]
    return np.asarray(
        is_first & (is_second | (after == _OPENS_QUOTE_OR_DASH)) | is_second & (before == _OPENS_QUOTE_OR_DASH)
    )


def _rewritten(data: bytes, offsets: Ints) -> tuple[Ints, Ints]:
    """Apply all of `_REWRITES` in one pass, which is faster than a `replace` for each."""
    chars = np.frombuffer(bytearray(data), np.uint8)
    at = np.frombuffer(data.translate(_MAY_OPEN_REWRITE), bool).nonzero()[0]
    window = windows(data + bytes(8))[at]
    surplus = []
    for old, new in _REWRITES:
        found = at[window & np.uint64(256 ** len(old) - 1) == int.from_bytes(old, "little")]
        surplus.append((found[:, None] + np.arange(len(new), len(old))).ravel())
        chars[found] = new[0] if new else 0
    return _without(chars, offsets, np.sort(np.concatenate(surplus)))


def _without(chars: Ints, offsets: Ints, places: Ints) -> tuple[Ints, Ints]:
    return (np.delete(chars, places), offsets - places.searchsorted(offsets)) if len(places) else (chars, offsets)
