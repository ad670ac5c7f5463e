"""Signs for what a page says by placing or drawing its text, and plain text would lose.

10⁶ reads `10^6`, a footnote's mark `1962[1]`, a struck-out price `~~£14~~`, a formula `$x^2$`, a <q>
`“so”`, and a note in the margin `(so)`.
"""

from __future__ import annotations

import re
from typing import NamedTuple

import cython

from denoise import views
from denoise.page.conventions import Convention
from denoise.page.nodes import Gap, Node, Piece, closest_of

_SPACE = cython.declare(cython.int, Gap.SPACE)
_STRUCK = cython.declare(cython.int, Convention.STRUCK)
_RAISED = cython.declare(cython.int, Convention.RAISED)
_LOWERED = cython.declare(cython.int, Convention.LOWERED)
_PLACED = cython.declare(cython.int, Convention.RAISED | Convention.LOWERED | Convention.NUMERATOR)
_FOOTNOTE_MARK = cython.declare(cython.int, Convention.FOOTNOTE_MARK)
_QUOTED = cython.declare(cython.int, Convention.QUOTED)
_SIDENOTE = cython.declare(cython.int, Convention.SIDENOTE)

_QUOTATION_MARKS = "\"'“”„‘’«»‹›「『"
_MOST_PARTS = 8
_BRACKETED = re.compile(r"\[.{1,24}\]")
_COMPOUND = re.compile(r"\w ?[-+−/*] ?\w")
_FRACTION_BARS = ("/", "⁄", "∕")
_LABELS = re.compile(r"\(?(?:\d{1,3}(?:[,–-] ?\d{1,3})*|[a-z]|[ivx]{2,4}|[*†‡]{1,3})\)?")
_TO_A_NOTE = re.compile(r"(?i)#_?(?:fn|ftn|edn|(?:foot|end|cite_)?note)[-_:]?[0-9]")
_EXPONENT = re.compile(r"[-+−–]?(?:\d|[a-zA-Zα-ω](?![^\W\d]))")
# One-letter endings of ordinals and abbreviations: 1o, 2a, 3e, No, Mr, 10h.
_ENDING = re.compile(r"[aeorhmsd]\.?")
_TAKES_ENDING = re.compile(r"(?:\d\.?|\b[A-Z][a-z]?\.?|\bn|[IVX]+)$")
_UNIT = re.compile(r"(?<![^\W\d])(?:[kcdmµμn]?m|ft|mi|in|yd|[кс]?м)$")
_PRICE = re.compile(r"[$€£¥] ?[\d,]+\.?$")
_NUMBER = re.compile(r"[0-9.,]+")


class _Placed(NamedTuple):
    """A node that is raised or lowered: its pieces, from `start` to `stop - 1`, and the text that touches them."""

    node: int
    is_raised: bool
    is_lowered: bool
    is_reference: bool
    start: int
    stop: int
    before: str
    after: str


def add_signs(nodes: list[Node], pieces: list[Piece]) -> None:
    """Rewrite the pieces' texts, and say which pieces are footnote marks, struck out or formulas."""
    _mark_raised_and_lowered(pieces, _placed(nodes, pieces))
    _enclose(nodes, pieces)
    _mark_formulas(pieces)
    _mark_struck(nodes, pieces)


@cython.cfunc
def _enclose(nodes: list[Node], pieces: list[Piece]) -> cython.void:
    """Inner nodes come first, so that their signs stand inside those of outer ones."""
    enclosed: list[Node] = [node for node in nodes if node.conventions & (_QUOTED | _SIDENOTE) and not node.pre]
    if not enclosed:
        return
    quotation: views.Ints = closest_of(nodes, [node for node in enclosed if node.conventions & _QUOTED])
    # Those that bring their own signs need none.
    enclosed = [node for node in enclosed if node.end_piece > node.first_piece and _lacks_signs(node, pieces)]
    for node in reversed(enclosed):
        first: Piece = pieces[node.first_piece]
        last: Piece = pieces[node.end_piece - 1]
        signs: str = "()" if node.conventions & _SIDENOTE else "‘’" if quotation[node.parent] else "“”"
        if node.conventions & _SIDENOTE:
            first.gap = _SPACE
        first.bare_text = signs[:1] + first.bare_text
        last.bare_text = last.bare_text + signs[1:]


@cython.cfunc
def _lacks_signs(node: Node, pieces: list[Piece]) -> cython.bint:
    first: Piece = pieces[node.first_piece]
    if first.is_formula or first.is_code or pieces[node.end_piece - 1].is_formula or pieces[node.end_piece - 1].is_code:
        return False
    if node.conventions & _SIDENOTE:
        return first.gap <= _SPACE and first.text[0] not in "(（["
    is_after_mark: cython.bint = not first.gap and pieces[node.first_piece - 1].text[-1] in _QUOTATION_MARKS
    return not is_after_mark and first.text[0] not in _QUOTATION_MARKS


@cython.cfunc
def _mark_formulas(pieces: list[Piece]) -> cython.void:
    follows_displayed: cython.bint = False
    for piece in pieces:
        if piece.is_formula:
            piece.is_formula = not _NUMBER.fullmatch(piece.text)
            piece.is_displayed = piece.is_formula and piece.node.has("display")
        if piece.is_displayed or follows_displayed:
            piece.gap = max(piece.gap, _SPACE)
        follows_displayed = piece.is_displayed
        piece.text = piece.bare_text
        if piece.is_formula:
            dollars: str = "$$" if piece.is_displayed else "$"
            piece.text = dollars + piece.text + dollars


@cython.cfunc
def _mark_struck(nodes: list[Node], pieces: list[Piece]) -> cython.void:
    striking: list[Node] = [node for node in nodes if node.conventions & _STRUCK]
    if not striking:
        return
    for struck, start, stop in _stretches(nodes, pieces, striking):
        own: list[Piece] = pieces[start:stop]
        for piece in own:
            piece.struck = struck
        own[0].text = f"~~{own[0].text}"
        own[-1].text = f"{own[-1].text}~~"


@cython.cfunc
def _stretches(nodes: list[Node], pieces: list[Piece], chosen: list[Node]) -> list[tuple[int, int, int]]:
    """For each line of text in a chosen node: the node, its first piece, and the one after its last. Code has none."""
    closest: views.Ints = closest_of(nodes, chosen)
    stretches = []
    stop: cython.Py_ssize_t = 0
    while stop < len(pieces):
        start: cython.Py_ssize_t = stop
        node: cython.int = closest[pieces[start].node.index]
        stop += 1
        if node and not pieces[start].is_code:
            while stop < len(pieces) and pieces[stop].gap <= _SPACE and closest[pieces[stop].node.index] == node:
                stop += 1
            stretches.append((node, start, stop))
    return stretches


def _mark_raised_and_lowered(pieces: list[Piece], placed: list[_Placed]) -> None:
    """Find the footnote marks, and put the signs into `bare_text`."""
    lowered = {each.start for each in placed if each.is_lowered}
    last_signed = -1
    for each in placed:
        own: list[Piece] = pieces[each.start : each.stop]
        text, before = "".join([piece.text for piece in own]), each.before
        opening = closing = ""
        is_mark = False
        is_over = each.stop in lowered and each.after.isdigit() and not before[-1:].isalpha()
        if (each.is_raised or each.is_reference) and _BRACKETED.fullmatch(text):
            is_mark = True
        elif each.is_reference and _LABELS.fullmatch(text):
            is_mark = True
            opening, closing = ("", "") if text[0] == "(" else ("[", "]")
        elif text.isdigit() and (each.after in _FRACTION_BARS or is_over):
            # The numerator of a mixed number stands apart: 2 1/4.
            if before[-1:].isdigit():
                own[0].gap = _SPACE
            closing = "/" if is_over else ""
        elif each.is_raised and (opening := _sign_of_raised(before, text)) and _COMPOUND.search(text):
            opening, closing = f"{opening}(", ")"
        elif each.is_lowered and before[-1:].isdigit() and text[0].isdigit() and each.start - 1 != last_signed:
            opening = "_"
        for piece in own:
            piece.footnote_mark = each.node if is_mark else 0
        if opening or closing:
            own[0].bare_text = opening + own[0].bare_text
            own[-1].bare_text = own[-1].bare_text + closing
            last_signed = each.stop - 1


@cython.cfunc
def _placed(nodes: list[Node], pieces: list[Piece]) -> list[_Placed]:
    chosen: list[Node] = [node for node in nodes if node.ink and _is_placed(nodes, node)]
    placed = []
    for index, start, stop in _stretches(nodes, pieces, chosen) if chosen else []:
        if stop - start <= _MOST_PARTS:
            node: Node = nodes[index]
            is_reference = _leads_to_a_note(nodes, node, pieces[start - 1])
            before = "" if pieces[start].gap else pieces[start - 1].text[-12:]
            after = pieces[stop].text[:1] if stop < len(pieces) and pieces[stop].gap <= _SPACE else ""
            is_raised, is_lowered = node.conventions & _RAISED != 0, node.conventions & _LOWERED != 0
            placed.append(_Placed(index, is_raised, is_lowered, is_reference, start, stop, before, after))
    return placed


@cython.cfunc
def _is_placed(nodes: list[Node], node: Node) -> cython.bint:
    if node.conventions & _PLACED:
        return True
    # A link inside a raised element is a part of it.
    return _is_reference(node) and not nodes[node.parent].conventions & _RAISED


@cython.cfunc
def _leads_to_a_note(nodes: list[Node], node: Node, piece_before: Piece) -> cython.bint:
    """A raised link to a place in a page does, whichever of the two elements holds the other."""
    parent: Node = nodes[node.parent]
    if _is_reference(node) or _is_reference(parent):
        return True
    child: Node = nodes[min(node.index + 1, node.end - 1)]
    is_linked = "#" in child.get("href") or ("#" in parent.get("href") and piece_before.node is not parent)
    return is_linked and node.conventions & _RAISED != 0


@cython.cfunc
def _is_reference(node: Node) -> cython.bint:
    if node.conventions & _FOOTNOTE_MARK:
        return True
    if node.link != node.index:
        return False
    href: str = node.get("href")
    return "#" in href and _TO_A_NOTE.search(href) is not None


def _sign_of_raised(before: str, text: str) -> str:
    """10^6 and x^n need one; 1st, m2 and Brand® read well without. The raised cents of a price get their point."""
    if not before or not _EXPONENT.match(text) or (_ENDING.fullmatch(text) and _TAKES_ENDING.search(before)):
        return ""
    if len(text) == 2 and text.isdigit() and (price := _PRICE.search(before)):
        return "" if price[0].endswith(".") else "."
    return "" if text in ("2", "3") and _UNIT.search(before) else "^"
