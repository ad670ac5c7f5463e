"""Cuts visible text into leaves: the units that are scored, and kept or dropped.

A leaf ends at a block, at a line break, and at a field: an inline element with a hint, such as a date or a price, in a
block that has no sentence of its own. Preformatted text is one leaf.
"""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from denoise.arrays import (
    Array,
    Bools,
    Hashes,
    Ints,
    changes,
    interleave,
    joined,
    offsets_of,
    running_total,
    slices,
    sums_between,
    windows,
)
from denoise.page.elements import Elements
from denoise.page.markup import TEXT_ESCAPES
from denoise.page.tags import BLOCK, CODES, PREFORMATTED, tag_set
from denoise.page.visibility import Runs

# A serialised page holds no control characters, so these cannot be forged.
LEAF_END, LINK_START, LINK_END = "\0", "\x01", "\x02"
_PRE_SPACE, _PRE_TAB, _PRE_NEWLINE, _RAISED = b"\x03", b"\x04", b"\x05", b"\x06"

_HOLDS_FIELDS = tag_set("body div li td dd section article header footer aside form main nav center")
_BREAKS_CODE_LINE = tag_set("div p li tr")
_INVISIBLE = [(character.encode(), b"") for character in "\u00ad\u200b\ufeff"]
_REWRITES = (*TEXT_ESCAPES, *_INVISIBLE, ("\u00a0".encode(), b" "))
_MAY_OPEN_REWRITE = bytes(any(old[0] == byte for old, _ in _REWRITES) for byte in range(256))
_IS_DIGIT = np.isin(np.arange(256), list(b"0123456789"))
_OPENS_EXPONENT = _IS_DIGIT | np.isin(np.arange(256), [*b"+-", "−".encode()[0]])
_TO_SPACE = bytes.maketrans(b"\t\n", b"  ")
_RESTORE = bytes.maketrans(_PRE_SPACE + _PRE_TAB + _PRE_NEWLINE + _RAISED, b" \t\n^")
# What may stand between two pieces of text: the end of a link, a separator, and the start of a link.
_SEPARATORS = ("", " ", _RAISED.decode(), _PRE_NEWLINE.decode(), LEAF_END)
_JOINTS = pa.array([end + gap + start for gap in _SEPARATORS for end in ("", LINK_END) for start in ("", LINK_START)])


class Gap(IntEnum):
    """What separates a leaf from the one before."""

    NOTHING = 0
    SPACE = 1
    LINE = 2
    PARAGRAPH = 3


@dataclass(frozen=True)
class Leaves:
    """The leaves of a batch of pages, in order."""

    # UTF-8. Each leaf is followed by LEAF_END, and each link's text stands between LINK_START and LINK_END.
    marked_text: bytes
    page_bounds: Ints
    # The closest block or field round the leaf, and the closest block.
    element: Ints
    block: Ints
    path: Hashes
    gap: Ints
    # In bytes, so a Han character counts 3.
    size: Ints
    link_size: Ints
    # The tags that its first and last runs of text follow.
    first_tag: Ints
    last_tag: Ints
    # The <a> element of each marked link, and the links of each leaf.
    link_element: Ints
    link_bounds: Ints

    def __len__(self) -> int:
        return len(self.element)

    @cached_property
    def text_bounds(self) -> Ints:
        """Where each leaf starts in `marked_text`."""
        return leaf_starts(self.marked_text)

    @cached_property
    def texts(self) -> list[str]:
        texts: list[str] = plain_leaves(self.marked_text).to_numpy(zero_copy_only=False).tolist()
        return texts


def leaf_starts(text: bytes) -> Ints:
    """Where each leaf of a text starts, and then the text's length."""
    return np.append(0, (np.frombuffer(text, np.uint8) == 0).nonzero()[0] + 1)


def plain_leaves(marked_text: bytes) -> pa.Array:
    """The text of each leaf, without the marks of links."""
    plain = marked_text.replace(LINK_START.encode(), b"").replace(LINK_END.encode(), b"")
    starts = leaf_starts(plain)
    return slices(plain, starts[:-1], starts[1:] - 1)


def cut_leaves(elements: Elements, runs: Runs, hidden: Bools, link: Ints, overridden: Bools) -> Leaves:
    """`link` is each element's closest <a>, or -1. Overridden elements are fields, so they have leaves of their own."""
    pre = elements.nearest(PREFORMATTED[elements.tag])
    in_pre = ~elements.is_root[pre]
    in_code = in_pre[elements.parent]
    is_block = BLOCK[elements.tag] & ~in_code
    is_step = is_block | (_fields(elements, runs, is_block) | overridden) & ~in_code
    visible = ~hidden[runs.element]

    # Pieces are the runs that are shown. Outside <pre>, a blank run is only a space between its neighbours.
    has_ink = np.bincount(pre[runs.element], runs.ink * visible, len(elements)) > 0
    is_piece = visible & ((runs.ink > 0) | (in_pre & has_ink[pre])[runs.element])
    piece = is_piece.nonzero()[0]
    tag, element = runs.tag[piece], runs.element[piece]
    is_code = in_pre[element]

    def since_last_piece(counted: Bools, tags: Array | None = None) -> Ints:
        """How many tags of the counted elements lie between each piece and the one before."""
        marked = (counted & ~hidden).take(elements.of_tag)
        return np.diff((marked if tags is None else marked & tags).cumsum()[tag], prepend=0)

    is_break = elements.tag == CODES["br"]
    line_breaks = since_last_piece(is_break)
    spaced = np.diff((visible & runs.space_before).cumsum()[piece], prepend=0) > 0
    spaced[1:] |= runs.space_after[piece[:-1]]
    new_block = (since_last_piece(is_block | elements.is_root) > 0) | (line_breaks > 1) & ~is_code
    gap = np.where(new_block, Gap.PARAGRAPH, np.where(line_breaks > 0, Gap.LINE, spaced))
    step = elements.nearest(is_step)[element]
    starts_leaf = new_block | ((line_breaks > 0) | changes(step)) & ~is_code

    raised = since_last_piece(elements.tag == CODES["sup"], elements.markup.opens) > 0
    new_code_line = line_breaks + since_last_piece(in_code & _BREAKS_CODE_LINE[elements.tag]) > 0
    separator = np.where(starts_leaf, 4, np.where(is_code, 3 * new_code_line, np.where(spaced, 1, 2 * raised)))
    piece_link = np.where(is_code, -1, link[element])
    link_changes = changes(piece_link) | starts_leaf
    starts_link = link_changes & (piece_link >= 0)
    joint = np.append(4 * separator + starts_link, 4 * 4)
    joint[1:] += 2 * (np.append(link_changes[1:], True)[: len(piece)] & (piece_link >= 0))

    texts = runs.trimmed.take(piece)
    if is_code.any():
        texts = pc.replace_with_mask(texts, pa.array(is_code), _disguised(elements.markup.text_after(tag[is_code])))
    first = starts_leaf.nonzero()[0]
    bounds = np.append(first, len(piece))
    sizes = np.diff(offsets_of(texts))
    return Leaves(
        marked_text=_join(texts, joint),
        page_bounds=elements.page[element[first]].searchsorted(np.arange(len(elements.page_bounds))),
        element=step[first],
        block=elements.nearest(is_block)[element[first]],
        path=elements.paths(is_step)[step[first]],
        gap=gap[first],
        size=sums_between(sizes, bounds),
        link_size=sums_between(sizes * (piece_link >= 0), bounds),
        first_tag=tag[first],
        last_tag=tag[bounds[1:] - 1],
        link_element=piece_link[starts_link],
        link_bounds=running_total(starts_link)[bounds],
    )


def _fields(elements: Elements, runs: Runs, is_block: Bools) -> Bools:
    own_text = np.bincount(runs.element, runs.ink, len(elements))
    is_loose = (_HOLDS_FIELDS[elements.tag] & (own_text < 12))[elements.parent]
    fields: Bools = ~is_block & is_loose & (elements.hints != 0)
    return fields


def _disguised(code: pa.Array) -> pa.Array:
    """Code keeps its white space, which in this form survives being collapsed."""
    for space, disguise in zip(" \u00a0\t\n", (_PRE_SPACE, _PRE_SPACE, _PRE_TAB, _PRE_NEWLINE), strict=True):
        code = pc.replace_substring(code, space, disguise.decode())
    return code


def _join(texts: pa.Array, joint: Ints) -> bytes:
    data = _rewrite(joined(interleave(_JOINTS, joint, texts))[1:]).translate(_TO_SPACE)
    chars = np.frombuffer(b"\0" + data, np.uint8)
    keep = chars != ord(" ")
    keep[1:] |= keep[:-1] & (chars[:-1] != 0)
    # 10<sup>6</sup> reads 10^6, but 1<sup>st</sup> reads 1st.
    raised = (chars == ord(_RAISED)).nonzero()[0]
    keep[raised] = _IS_DIGIT[chars[raised - 1]] & _OPENS_EXPONENT[chars[raised + 1]]
    chars = chars[keep]
    # Trimming left a space at the end only where an invisible character followed it.
    last = (chars == 0).nonzero()[0][1:] - 1
    trailing = last[chars[last] == ord(" ")]
    return (np.delete(chars, trailing) if len(trailing) else chars)[1:].tobytes().translate(_RESTORE)


def _rewrite(data: bytes) -> bytes:
    """Apply all of `_REWRITES` in one pass, which is faster than a `replace` for each."""
    chars = np.frombuffer(bytearray(data), np.uint8)
    at = np.frombuffer(data.translate(_MAY_OPEN_REWRITE), bool).nonzero()[0]
    window = windows(data + bytes(7))[at]
    keep = np.ones(len(chars), bool)
    for old, new in _REWRITES:
        found = at[window & np.uint64(256 ** len(old) - 1) == int.from_bytes(old, "little")]
        keep[found[:, None] + np.arange(len(new), len(old))] = False
        chars[found] = new[0] if new else 0
    return chars[keep].tobytes()
