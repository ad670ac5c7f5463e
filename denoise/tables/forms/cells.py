"""The text of a cell, as a reader sees it. Footnote marks are left out, since they are no part of a value."""

from __future__ import annotations

import cython

from denoise.page.nodes import Gap, Piece
from denoise.page.page import Page
from denoise.tables.meaning.values import squeeze

_LINE = cython.declare(cython.int, Gap.LINE)


@cython.ccall
def text_between(page: Page, first_piece: cython.int, end_piece: cython.int) -> str:
    texts: list[str] = []
    for index in range(first_piece, end_piece):
        piece: Piece = page.pieces[index]
        if piece.gap and texts:
            texts.append(" ")
        if not piece.footnote_mark:
            texts.append(piece.text)
    return squeeze("".join(texts))


@cython.ccall
def lines_between(page: Page, first_piece: cython.int, end_piece: cython.int) -> list[str]:
    lines: list[str] = []
    start: cython.int = first_piece
    for end in range(first_piece + 1, end_piece + 1):
        if end == end_piece or page.pieces[end].gap >= _LINE:
            lines.append(text_between(page, start, end))
            start = end
    return [line for line in lines if line]
