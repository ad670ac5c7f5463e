"""The one reading of a page's visible text. Leaves, table cells, plain text and Markdown are all made of its pieces."""

from enum import IntEnum
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from denoise.arrays import Bools, Ints, matching, offsets_of, running_total
from denoise.page.conventions import Convention
from denoise.page.elements import Elements
from denoise.page.notation import Notation
from denoise.page.runs import Runs, trim
from denoise.page.spacing import as_shown, meet_without_space
from denoise.page.stand_ins import StandIns, find_stand_ins
from denoise.page.tags import BLOCK, CODES, tag_set

# Marks where a block or a <br> breaks a cell's text. Pages hold no control characters, and this one is white space.
LINE_BREAK = "\x1c"

_BREAKS = BLOCK | tag_set("br")
_HOLDS_NO_TEXT = tag_set("table tbody tr ol ul")
_CODE_LINE = tag_set("div p li tr")


class Gap(IntEnum):
    """What separates a piece or a leaf from the one before."""

    NOTHING = 0
    SPACE = 1
    LINE = 2
    PARAGRAPH = 3


class Reading:
    """A piece is the text that is shown after a tag: a run of text, or what a picture stands for. None is empty."""

    def __init__(self, elements: Elements, runs: Runs, hidden: Bools, link: Ints) -> None:
        self._elements, self._hidden = elements, hidden
        stand_ins = find_stand_ins(elements, runs, hidden, link)
        # The pictures that are read as text.
        self.pictures = stand_ins.element
        shown = _shown(elements, runs, hidden, stand_ins)
        # The tag that each piece follows, and the element that holds it.
        self.tag, self.element = shown.tag, shown.element
        self.is_code: Bools = elements.in_code[self.element]
        # What a <pre> holds is one block, whatever its tags.
        self.is_block: Bools = BLOCK[elements.tag] & ~elements.in_code[elements.parent]
        # The closest block round each element, itself included.
        self.block = elements.nearest(self.is_block)

        line_breaks = self._since_last_piece(elements.tag == CODES["br"], elements.open_tag)
        new_block = self._since_last_piece(self.is_block | elements.is_root, elements.open_tag, elements.close_tag) > 0
        self.gap: Ints = np.select(
            [new_block, self.is_code, line_breaks > 1, line_breaks > 0],
            [Gap.PARAGRAPH, Gap.NOTHING, Gap.PARAGRAPH, Gap.LINE],
            shown.is_spaced,
        )
        self._join_wrapped_lines(shown.texts)
        self._join_lines_of_tex(shown.texts)
        texts = self._with_code_lines(shown.texts, line_breaks) if self.is_code.any() else shown.texts
        is_formula = shown.is_formula & ~self.is_code
        self.notation = Notation(
            elements, self.element, texts, self.gap > Gap.NOTHING, self.gap > Gap.SPACE, is_formula
        )
        self.gap[self.notation.needs_space & (self.gap == Gap.NOTHING)] = Gap.SPACE
        self.texts = self.notation.plain_texts()

    def texts_after(self, start: int, end: int) -> list[str]:
        """The text that follows each of the tags from `start` to `end - 1`, for a table's cells.

        LINE_BREAK opens the text after a block's tag. Footnote marks are left out, since they are no part of a value.
        """
        owner = self._elements.of_tag[start:end]
        texts = [LINE_BREAK * breaks for breaks in (_BREAKS[self._elements.tag[owner]] & ~self._hidden[owner]).tolist()]
        chosen = slice(*self.tag.searchsorted([start, end]).tolist())
        for at, text, is_spaced, is_mark in zip(
            (self.tag[chosen] - start).tolist(),
            self.texts[chosen].to_pylist(),
            (self.gap[chosen] == Gap.SPACE).tolist(),
            (self.notation.footnote_mark[chosen] >= 0).tolist(),
            strict=True,
        ):
            texts[at] += " " * is_spaced + text * (not is_mark)
        return texts

    def _since_last_piece(self, counted: Bools, *tags_of_elements: Ints) -> Ints:
        """How many tags of the counted elements, if they are not hidden, lie between each piece and the one before."""
        chosen = (counted & ~self._hidden).nonzero()[0]
        tags = np.concatenate([tags[chosen] for tags in tags_of_elements])
        return np.bincount(self.pieces_before_tag[tags], minlength=len(self.tag) + 1)[:-1]

    @cached_property
    def pieces_before_tag(self) -> Ints:
        return running_total(np.bincount(self.tag, minlength=len(self._elements.markup.start)))

    def _join_wrapped_lines(self, texts: pa.Array) -> None:
        """Where the source of a Chinese sentence is wrapped beside a tag, no space is shown."""
        spaced = (self.gap == Gap.SPACE).nonzero()[0]
        spaced = spaced[meet_without_space(texts, spaced)]
        before, after = (self._elements.markup.text_after(self.tag[piece]) for piece in (spaced - 1, spaced))
        self.gap[spaced[matching(before, r"\n[ \t]*$") | matching(after, r"^(?:[ \t]|&#13;)*\n")]] = Gap.NOTHING

    def _join_lines_of_tex(self, texts: pa.Array) -> None:
        """Blog engines put a <br> in each line of a formula that is written between two lines of `$$`."""
        signs = np.array(pc.equal(texts, "$$")).nonzero()[0]
        closed = -1
        for opening, closing in pairwise(signs.tolist()):
            gaps = self.gap[opening + 1 : closing + 1]
            if opening != closed and self.gap[opening] >= Gap.LINE and gaps.max() == Gap.LINE:
                gaps[gaps == Gap.LINE] = Gap.SPACE
                closed = closing

    def _with_code_lines(self, texts: pa.Array, line_breaks: Ints) -> pa.Array:
        """Write a newline for each <br> in code, and for each line that is an element and has none of its own."""
        elements = self._elements
        is_line = _CODE_LINE[elements.tag]
        is_line[elements.following(Convention.CODE_LINE)] = True
        # WeChat writes each line as a <code>, directly after the one before.
        codes = ((elements.tag == CODES["code"]) & (elements.parent == elements.pre)).nonzero()[0]
        before = elements.open_tag[codes[1:]] - 1
        touches = elements.markup.end[before] == elements.markup.start[before + 1]
        is_next = touches & (before == elements.close_tag[codes[:-1]])
        is_line[codes[1:][is_next]] = True
        lines = (is_line & elements.in_code[elements.parent]).nonzero()[0]
        is_line[:] = False
        is_line[lines[np.append(lines[1:], len(elements)) >= elements.end[lines]]] = True

        ends_block = self._since_last_piece(is_line & BLOCK[elements.tag], elements.close_tag) > 0
        wanted = np.maximum(self._since_last_piece(is_line, elements.open_tag), ends_block)
        written = pc.starts_with(texts, "\n").to_numpy(zero_copy_only=False)
        written[1:] |= pc.ends_with(texts, "\n").to_numpy(zero_copy_only=False)[:-1]
        newlines = np.maximum(line_breaks, wanted - written) * (self.is_code & (self.gap == Gap.NOTHING))
        return pc.binary_join_element_wise(pc.binary_repeat("\n", newlines), texts, "") if newlines.any() else texts


class _Shown(NamedTuple):
    tag: Ints
    element: Ints
    texts: pa.Array
    is_spaced: Bools
    is_formula: Bools


def _shown(elements: Elements, runs: Runs, hidden: Bools, stand_ins: StandIns) -> _Shown:
    visible = ~hidden[runs.element]
    # Outside <pre>, a blank run is only a space between its neighbours.
    has_ink = np.bincount(elements.pre[runs.element], runs.ink * visible, len(elements)) > 0
    keeps_blanks = elements.in_code & has_ink[elements.pre] & ~_HOLDS_NO_TEXT[elements.tag]
    highlighted = elements.following(Convention.CODE_BLOCK)
    keeps_blanks[highlighted] &= elements.markup.codes(elements.open_tag[highlighted]) == CODES["pre"]
    run = (visible & ((runs.ink > 0) | keeps_blanks[runs.element])).nonzero()[0]
    tag, element, texts = runs.tag[run], runs.element[run], runs.trimmed.take(run)
    if (is_code := elements.in_code[element]).any():
        texts = pc.replace_with_mask(texts, pa.array(is_code), elements.markup.text_after(tag[is_code]))
    # How much white space the runs before each piece's text have, at their starts and ends.
    spaces = running_total(np.add(visible & runs.space_before, visible & runs.space_after, dtype=np.int8))
    spaces_before = spaces[run] + runs.space_before[run]
    is_formula = elements.tag[element] == CODES["math"]

    if len(stand_ins.element):
        own_tag = elements.open_tag[stand_ins.element]
        order = np.append(own_tag, tag).argsort(kind="stable")
        tag, element = np.append(own_tag, tag)[order], np.append(elements.parent[stand_ins.element], element)[order]
        is_formula = np.append(stand_ins.is_formula, is_formula)[order]
        texts = pa.concat_arrays([stand_ins.texts, texts]).take(order)
        spaces_before = np.append(spaces[runs.tag.searchsorted(own_tag)], spaces_before)[order]
        is_code = elements.in_code[element]

    # An invisible character may have been all of a run, or have stood outside a space.
    texts = as_shown(texts, is_code)
    trimmed, _, space_before, space_after = trim(texts)
    texts = pc.if_else(is_code, texts, trimmed) if is_code.any() else trimmed
    spaces_before += running_total(np.add(space_before, space_after, dtype=np.int8))[:-1] + space_before
    is_filled = np.diff(offsets_of(texts)) > 0
    is_spaced = np.diff(spaces_before[is_filled], prepend=0) > 0
    return _Shown(tag[is_filled], element[is_filled], texts.filter(is_filled), is_spaced, is_formula[is_filled])
