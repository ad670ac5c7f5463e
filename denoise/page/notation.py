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
_MOST_PARTS = 8
_BRACKETED = re.compile(r"\[.{1,24}\]")
_COMPOUND = re.compile(r"\w ?[-+−/*] ?\w")
_FRACTION_BARS = ("/", "⁄", "∕")
_LABELS = re.compile(r"\(?(?:\d{1,3}(?:[,–-] ?\d{1,3})*|[a-z]|[ivx]{2,4}|[*†‡]{1,3})\)?")
_TO_A_NOTE = r"(?i)#_?(?:fn|ftn|edn|(?:foot|end|cite_)?note)[-_:]?[0-9]"
_EXPONENT = re.compile(r"[-+−–]?(?:\d|[a-zA-Zα-ω](?![^\W\d]))")
# One-letter endings of ordinals and abbreviations: 1o, 2a, 3e, No, Mr, 10h.
_ENDING = re.compile(r"[aeorhmsd]\.?")
_TAKES_ENDING = re.compile(r"(?:\d\.?|\b[A-Z][a-z]?\.?|\bn|[IVX]+)$")
_UNIT = re.compile(r"(?<![^\W\d])(?:[kcdmµμn]?m|ft|mi|in|yd|[кс]?м)$")
_PRICE = re.compile(r"[$€£¥] ?[\d,]+\.?$")
_NUMBER = r"^[0-9.,]+$"


class _Placed(NamedTuple):
    """An element that is raised or lowered: its pieces, from `start` to `stop - 1`, and the text that touches them."""

    element: int
    is_raised: bool
    is_lowered: bool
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
        self.is_displayed: Bools = self.is_formula & np.isin(holder, elements.markup.having("display"))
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
        placed = list(self._placed(texts, is_apart))
        lowered = {each.start for each in placed if each.is_lowered}
        for each in placed:
            text, start, before = "".join(each.parts), each.start, each.before
            opening = closing = ""
            is_over = each.stop in lowered and each.after.isdigit() and not before[-1:].isalpha()
            if (each.is_raised or each.is_reference) and _BRACKETED.fullmatch(text):
                self.footnote_mark[start : each.stop] = each.element
            elif each.is_reference and _LABELS.fullmatch(text):
                self.footnote_mark[start : each.stop] = each.element
                opening, closing = ("", "") if text[0] == "(" else "[]"
            elif text.isdigit() and (each.after in _FRACTION_BARS or is_over):
                # The numerator of a mixed number stands apart: 2 1/4.
                self.needs_space[start] |= before[-1:].isdigit()
                closing = "/" * is_over
            elif each.is_raised and (opening := _sign_of_raised(before, text)) and _COMPOUND.search(text):
                opening, closing = f"{opening}(", ")"
            elif each.is_lowered and before[-1:].isdigit() and text[0].isdigit() and start - 1 not in new:
                opening = "_"
            if opening or closing:
                each.parts[0] = opening + each.parts[0]
                each.parts[-1] += closing
                new |= enumerate(each.parts, start)
        return new

    def _placed(self, texts: pa.Array, is_apart: Bools) -> Iterator[_Placed]:
        elements, markup = self._elements, self._elements.markup
        is_raised, is_lowered = elements.tag == CODES["sup"], elements.tag == CODES["sub"]
        is_raised[elements.following(Convention.RAISED)] = is_lowered[elements.following(Convention.DENOMINATOR)] = True
        is_reference, leads_within = np.zeros((2, len(elements)), bool)
        hrefs = markup.attribute("href")
        within = hrefs.element[np.array(pc.match_substring(hrefs.values, "#"), bool)]
        leads_within[within] = True
        is_reference[within] = matching(markup.values_of(within, "href"), _TO_A_NOTE)
        is_reference[elements.following(Convention.FOOTNOTE_MARK)] = True
        # A link inside a raised element is a part of it.
        is_placed = is_raised | is_lowered | is_reference & ~is_raised[elements.parent]
        is_placed[elements.following(Convention.NUMERATOR)] = True
        placed = self._closest(is_placed)
        bounds = np.append((changes(placed) | self._starts_line).nonzero()[0], len(placed))
        chosen = (placed[bounds[:-1]] >= 0) & (np.diff(bounds) <= _MOST_PARTS)
        first, end = bounds[:-1][chosen], bounds[1:][chosen]
        element = placed[first]
        # A raised link to a place in a page, whichever of the two elements holds the other.
        parent, child = elements.parent[element], np.minimum(element + 1, elements.end[element] - 1)
        is_linked = leads_within[child] | leads_within[parent] & (self._holder[first - 1] != parent)
        is_reference = is_reference[element] | is_reference[parent] | is_linked & is_raised[element]

        before = pc.if_else(is_apart[first], "", pc.utf8_slice_codeunits(texts.take(np.maximum(first - 1, 0)), -12))
        following = np.minimum(end, len(placed) - 1)
        after = pc.if_else(self._starts_line[following], "", pc.utf8_slice_codeunits(texts.take(following), 0, 1))
        parts = pa.ListArray.from_arrays(bounds, texts).filter(chosen)
        numbers = (
            each.tolist() for each in (element, is_raised[element], is_lowered[element], is_reference, first, end)
        )
        return map(_Placed, *numbers, before.to_pylist(), parts.to_pylist(), after.to_pylist())


def _sign_of_raised(before: str, text: str) -> str:
    """10^6 and x^n need one; 1st, m2 and Brand® read well without. The raised cents of a price get their point."""
    if not before or not _EXPONENT.match(text) or (_ENDING.fullmatch(text) and _TAKES_ENDING.search(before)):
        return ""
    if len(text) == 2 and text.isdigit() and (price := _PRICE.search(before)):
        return "" if price[0].endswith(".") else "."
    return "" if text in ("2", "3") and _UNIT.search(before) else "^"
