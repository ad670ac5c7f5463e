"""Signs for what a page says by placing or drawing its text, and plain text would lose.

10⁶ reads `10^6`, a footnote's mark `1962[1]`, a struck-out price `~~£14~~`, and a formula `$x^2$`.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from denoise.arrays import Bools, Ints, changes, matching, replaced
from denoise.page.conventions import Convention
from denoise.page.elements import Elements
from denoise.page.tags import CODES, tag_set

_STRUCK = tag_set("del s strike")
_RAISED_OR_LOWERED = tag_set("sup sub")
_MOST_PARTS = 8
_BRACKETED = re.compile(r"\[.{1,24}\]")
_COMPOUND = re.compile(r"\w ?[-+−/*] ?\w")
_FRACTION_BARS = ("/", "⁄", "∕")
_LABEL = re.compile(r"[\[(]?(\w{1,3}|[*†‡]{1,3})[\])]?")
_EXPONENT = re.compile(r"[-+−–]?(?:\d|[a-zA-Zα-ω](?![^\W\d]))")
# One-letter endings of ordinals and abbreviations: 1o, 2a, 3e, No, Mr, 10h.
_ENDING = re.compile(r"[aeorhmsd]\.?")
_UNIT = re.compile(r"(?<![^\W\d])(?:[kcdmµμn]?m|ft|mi|in|yd|[кс]?м)$")
_PRICE = re.compile(r"[$€£¥] ?[\d,]+$")
_NUMBER = r"^[0-9.,]+$"


class _Placed(NamedTuple):
    """An element that is raised or lowered: its pieces, from `start` to `stop - 1`, and the text that touches them."""

    element: int
    tag: int
    is_reference: bool
    start: int
    stop: int
    before: str
    parts: list[str]
    after: str


class Notation:
    """For each piece: whether it is a formula, and the element that strikes it out or is its footnote mark, or -1."""

    def __init__(
        self, elements: Elements, holder: Ints, texts: pa.Array, is_apart: Bools, starts_line: Bools, is_formula: Bools
    ) -> None:
        """`holder` is the element of each piece."""
        self._elements, self._holder, self._starts_line = elements, holder, starts_line
        is_struck = _STRUCK[elements.tag]
        is_struck[elements.following(Convention.STRUCK)] = True
        self.struck = self._closest(is_struck)
        self.is_formula: Bools = is_formula.copy()
        self.is_formula[is_formula] = ~matching(texts.filter(is_formula), _NUMBER)
        self.is_displayed: Bools = self.is_formula & np.isin(holder, elements.markup.attribute("display").element)
        self.footnote_mark: Ints = np.full(len(holder), -1)
        self.needs_space: Bools = self.is_displayed | np.append(False, self.is_displayed[:-1])[: len(holder)]
        # Without the signs that Markdown has its own way to write.
        self.bare_texts = replaced(texts, self._raised_and_lowered(texts, is_apart))

    def plain_texts(self) -> pa.Array:
        chosen = ((self.struck >= 0) | self.is_formula).nonzero()[0]
        begins = changes(self.struck) | self._starts_line
        is_struck, ends = self.struck[chosen] >= 0, np.append(begins[1:], True)[chosen]
        dollars = pc.binary_repeat("$", self.is_formula[chosen] * (1 + self.is_displayed[chosen]))
        before, after = (pc.binary_repeat("~~", (edge & is_struck).astype(np.int64)) for edge in (begins[chosen], ends))
        signed = pc.binary_join_element_wise(before, dollars, self.bare_texts.take(chosen), dollars, after, "")
        return replaced(self.bare_texts, dict(zip(chosen.tolist(), signed.to_pylist(), strict=True)))

    def _closest(self, chosen: Bools) -> Ints:
        """Code is left as it is written."""
        if not chosen.any():
            return np.full(len(self._holder), -1)
        closest = self._elements.nearest(chosen)[self._holder]
        return np.where(chosen[closest] & ~self._elements.in_code[self._holder], closest, -1)

    def _raised_and_lowered(self, texts: pa.Array, is_apart: Bools) -> dict[int, str]:
        """Finds the footnote marks. Returns new texts for the pieces that need a sign."""
        new: dict[int, str] = {}
        for element, tag, is_reference, start, stop, before, parts, after in self._placed(texts, is_apart):
            text, is_raised = "".join(parts), tag == CODES["sup"]
            if (is_raised or is_reference) and _BRACKETED.fullmatch(text):
                self.footnote_mark[start:stop] = element
            elif is_reference and len(parts) == 1 and (label := _LABEL.fullmatch(text)):
                self.footnote_mark[start], new[start] = element, f"[{label[1]}]"
            elif after in _FRACTION_BARS and text.isdigit():
                # The numerator of a mixed number: 2 1/4.
                self.needs_space[start] |= before[-1:].isdigit()
            elif is_raised and (sign := _sign_of_raised(before, text)):
                if _COMPOUND.search(text):
                    parts[0] = f"({parts[0]}"
                    parts[-1] += ")"
                new |= {stop - 1: parts[-1], start: sign + parts[0]}
            elif tag == CODES["sub"] and before[-1:].isdigit() and text[0].isdigit():
                new[start] = f"_{parts[0]}"
        return new

    def _placed(self, texts: pa.Array, is_apart: Bools) -> Iterator[_Placed]:
        elements = self._elements
        is_reference = np.zeros(len(elements), bool)
        is_reference[elements.following(Convention.FOOTNOTE_MARK)] = True
        is_placed = _RAISED_OR_LOWERED[elements.tag] | is_reference
        is_placed[elements.following(Convention.NUMERATOR)] = True
        placed = self._closest(is_placed)
        bounds = np.append((changes(placed) | self._starts_line).nonzero()[0], len(placed))
        chosen = (placed[bounds[:-1]] >= 0) & (np.diff(bounds) <= _MOST_PARTS)
        first, end = bounds[:-1][chosen], bounds[1:][chosen]
        element = placed[first]
        # A raised link, whichever of the two elements holds the other.
        parent, tag = elements.parent[element], elements.tag[element]
        is_linked = elements.tag[self._holder[first]] == CODES["a"]
        is_linked |= (
            (elements.tag[parent] == CODES["a"]) & (self._holder[first - 1] != parent) & (parent == element - 1)
        )
        is_reference = is_reference[element] | is_reference[parent] | is_linked & (tag == CODES["sup"])

        before = pc.if_else(is_apart[first], "", pc.utf8_slice_codeunits(texts.take(np.maximum(first - 1, 0)), -12))
        after = pc.utf8_slice_codeunits(texts.take(np.minimum(end, len(placed) - 1)), 0, 1)
        parts = pa.ListArray.from_arrays(bounds, texts).filter(chosen)
        numbers = (column.tolist() for column in (element, tag, is_reference, first, end))
        return map(_Placed, *numbers, before.to_pylist(), parts.to_pylist(), after.to_pylist())


def _sign_of_raised(before: str, text: str) -> str:
    """10^6 and x^n need one; 1st, m2 and Brand® read well without. The raised cents of a price get their point."""
    if not (before[-1:].isalnum() or before.endswith(")")) or not _EXPONENT.match(text) or _ENDING.fullmatch(text):
        return ""
    if len(text) == 2 and text.isdigit() and _PRICE.search(before):
        return "."
    return "" if text in ("2", "3") and _UNIT.search(before) else "^"
