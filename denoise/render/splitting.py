"""Cuts a table, a block of code or a paragraph that is too long for one section."""

from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter

from denoise.render.layout import Cell
from denoise.render.lines import Line, Part

# The best places for a cut come first.
_ENDS_OF_PROSE = ((". ", "! ", "? ", "。", "！", "？", "؟ ", "। "), ("; ", ", ", "；", "，", "、"), (" ",))
_ENDS_OF_CODE = (("\n\n",), ("\n",), (" ",))
BETWEEN_LINES = len("\n\n")


def size_of(lines: list[Line]) -> int:
    """At least the characters that these lines add to a text."""
    size = column = 0
    for line in lines:
        size += len(line.text) + BETWEEN_LINES + max(line.column - column, 0) if line.text else 0
        column = line.column
    return size


def split_block(block: list[Line], most: int) -> Iterator[list[Line]]:
    """Blocks of about `most` characters at most."""
    if block[0].table:
        yield from _split_table(block, most)
    else:
        yield from ([piece] for line in block for piece in _split_line(line, most))


def _split_table(cells: list[Line], most: int) -> Iterator[list[Line]]:
    """Each part starts with the header. A row that is too long by itself becomes paragraphs."""
    rows = [list(row) for _, row in groupby(cells, attrgetter("row"))]
    header_rows = cells[0].setting.cell.header_rows if cells[0].setting.cell else 0
    header = [cell for row in rows[:header_rows] for cell in row]
    if size_of(header) > most // 2 or header_rows >= len(rows):
        header, header_rows = [], 0
    part, size = list(header), size_of(header)
    is_first = True
    for row in rows[header_rows:]:
        row_size = size_of(row)
        if (len(part) > len(header) and size + row_size > most) or (row_size > most and is_first and part):
            yield part
            part, size, is_first = list(header), size_of(header), False
        if row_size > most:
            yield from ([piece] for cell in row for piece in _split_line(cell, most))
        else:
            part += row if header or is_first else map(_without_header, row)
            size += row_size
    if len(part) > len(header):
        yield part


def _without_header(cell: Line) -> Line:
    setting = cell.setting.copy()
    setting.cell = Cell(cell.row, cell.container, (cell.table, cell.column, 0))
    new = Line(setting, cell.follows_break)
    new.text, new.parts = cell.text, cell.parts
    return new


def _split_line(line: Line, most: int) -> Iterator[Line]:
    """Lines that stand outside any table, and are no headings."""
    setting = line.setting.copy()
    setting.cell, setting.container = None, line.container
    if not line.is_code_block():
        setting.level, setting.styled, setting.is_code_block = 0, 0, False
    if not line.text:
        yield line
    parts = iter(_placed_parts(line))
    waiting = next(parts, None)
    for start, end in _stretches(line.text, most, _ENDS_OF_CODE if line.is_code_block() else _ENDS_OF_PROSE):
        new = Line(setting, False)
        new.text = line.text[start:end].strip("\n" if line.is_code_block() else None)
        while waiting and (waiting[0] < end or end == len(line.text)):
            offset, part = waiting
            if piece := _cut_out(part, start - offset, end - offset):
                new.parts.append(piece)
            if offset + len(part.text) > end:
                break
            waiting = next(parts, None)
        if new.text.strip():
            yield new


def _placed_parts(line: Line) -> Iterator[tuple[int, Part]]:
    """Each part of a line, and where it starts in the line's text."""
    at = 0
    for part in line.parts:
        at = max(line.text.find(part.text, at, at + len(part.text) + len(" ~~$$") * 2), at)
        yield at, part
        at += len(part.text)


def _cut_out(part: Part, start: int, end: int) -> Part | None:
    new = Part(part.piece, part.image, part.is_spaced)
    new.link, new.style, new.code = part.link, part.style, part.code
    new.text = part.text[max(start, 0) : end].strip()
    return new if new.text or part.image else None


def _stretches(text: str, most: int, ends: tuple[tuple[str, ...], ...]) -> Iterator[tuple[int, int]]:
    """Each is cut at the best kind of place that its second half has."""
    start = 0
    while len(text) - start > most:
        end = start + most
        for signs in ends:
            places = [at + len(sign) for sign in signs if (at := text.rfind(sign, start + most // 2, end)) >= 0]
            if places:
                end = max(places)
                break
        yield start, end
        start = end
    yield start, len(text)
