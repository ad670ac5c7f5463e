"""Writes kept lines as CommonMark with GitHub's tables. Crawled text is escaped, so it never becomes markup."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from denoise.arrays import Array
from denoise.page.leaves import Gap
from denoise.render.lines import Lines
from denoise.render.shapes import BULLET, CODE, PAGE, QUOTE

# Parsers limit nesting, and drop what lies deeper.
_DEEPEST = 8
_ALWAYS_ESCAPED = [bytes([character]) for character in b"\\`*[]<|~"]
_ENTITY = re.compile(rb"&(?=#?\w{1,32};)")
_ESCAPED_IN_PLACES = (
    (re.compile(rb"_(?:(?![A-Za-z0-9])|(?<![A-Za-z0-9]_))"), rb"\\_"),
    (re.compile(rb"#(?<=[ \0]#)"), rb"\\#"),
    (_ENTITY, rb"\\&"),
    (re.compile(rb"\0 *([0-9]{1,9}(?=[.)](?:[ \0]))|(?=[-+=>:]))"), b"\0\\1\\\\"),
)
_ENDS_A_DESTINATION = [(bytes([character]), b"%%%02X" % character) for character in b" ()<>\\|`"]
_BACKTICKS = re.compile(b"```+")


def markdown_texts(lines: Lines, urls: Sequence[str | None], containers: Array) -> list[bytes]:
    """UTF-8 for each page. `urls` has an address for each marked link, or None if only its text is to stay."""
    writer = _Writer(lines, _inline(lines.marked_text, urls), containers)
    return [b"".join(writer.page(first, end)) for first, end in pairwise(lines.page_bounds.tolist())]


def _inline(marked_text: bytes, urls: Sequence[str | None]) -> list[bytes]:
    if None in urls:
        chars = np.frombuffer(marked_text, np.uint8)
        marks = ((chars == 1) | (chars == 2)).nonzero()[0]
        marked_text = np.delete(chars, marks[np.repeat([url is None for url in urls], 2)]).tobytes()
    text = b"\0" + marked_text
    for character in _ALWAYS_ESCAPED:
        text = text.replace(character, b"\\" + character)
    for pattern, escaped in _ESCAPED_IN_PLACES:
        text = pattern.sub(escaped, text)

    destinations = "".join([f"{url}\0" for url in urls if url is not None]).encode()
    for character, encoded in _ENDS_A_DESTINATION:
        destinations = destinations.replace(character, encoded)
    text = text.replace(b"!\x01", b"\\!\x01").replace(b"\x01", b"[").replace(b"%", b"%%").replace(b"\x02", b"](%b)")
    return (text % tuple(_ENTITY.sub(rb"\\&", destinations).split(b"\0")[:-1])).split(b"\0")[1:]


class _Writer:
    def __init__(self, lines: Lines, inline: list[bytes], containers: Array) -> None:
        self._inline, self._plain, shapes = inline, lines.texts, lines.shapes
        self._container: list[int] = shapes["container"].tolist()
        self._style: list[int] = shapes["style"].tolist()
        self._row: list[int] = shapes["row"].tolist()
        self._table: list[int] = shapes["table"].tolist()
        self._column, self._headed = shapes["column"], shapes["headed"]
        self._follows_break: list[bool] = ((shapes["gap"] == Gap.LINE) & (shapes["style"] == 0)).tolist()
        self._parent: list[int] = containers["parent"].tolist()
        self._marker: list[int] = containers["marker"].tolist()

    def page(self, at: int, end: int) -> Iterator[bytes]:
        container, chain, margin = -1, list[int](), b""
        continues_paragraph = False
        while at < end:
            if self._container[at] != container:
                previous, chain = chain, self._chain(self._container[at])
                opening, margin = self._enter(previous, chain)
                yield opening if container >= 0 else opening.rpartition(b"\n")[2]
                container = self._container[at]
            elif continues_paragraph and self._follows_break[at]:
                yield b"  \n" + margin
            else:
                yield b"\n%b\n%b" % (margin.rstrip(), margin) if margin else b"\n\n"
            continues_paragraph = not (self._row[at] or self._style[at])
            if continues_paragraph:
                yield self._inline[at]
                at += 1
            else:
                block, at = self._block(at, end)
                yield block.replace(b"\n", b"\n" + margin) if margin else block

    def _block(self, at: int, end: int) -> tuple[bytes, int]:
        """The heading, code, row or table that starts at a line, and the line after it."""
        stop = at + 1
        if self._table[at] or self._row[at]:
            numbers = self._table if self._table[at] else self._row
            while stop < end and numbers[stop] == numbers[at]:
                stop += 1
            return self._grid(at, stop) if self._table[at] else b" ".join(self._inline[at:stop]), stop
        if self._style[at] == CODE:
            code = self._plain[at].as_buffer().to_pybytes()
            fence = b"`" * (1 + max(map(len, _BACKTICKS.findall(code)), default=2))
            return b"\n".join([fence, code, fence]), stop
        return b"#" * self._style[at] + b" " + self._inline[at], stop

    def _grid(self, first: int, end: int) -> bytes:
        columns = self._column[first:end].tolist()
        width = 1 + max(columns)
        rows = {} if self._headed[first] else {-1: [b""] * width}
        for row, column, text in zip(self._row[first:end], columns, self._inline[first:end], strict=True):
            if row not in rows:
                rows[row] = [b""] * width
            rows[row][column] += b" " + text if rows[row][column] else text
        header, *body = rows.values()
        lines = (b" | ".join(row).replace(b"\n", b" ") for row in (header, [b"---"] * width, *body))
        return b"| " + b" |\n| ".join(lines) + b" |"

    def _chain(self, container: int) -> list[int]:
        """A line's list items and quotes, outermost first."""
        chain = []
        while self._marker[container] != PAGE:
            chain.append(container)
            container = self._parent[container]
        return chain[: -_DEEPEST - 1 : -1]

    def _enter(self, previous: list[int], chain: list[int]) -> tuple[bytes, bytes]:
        """What leads from the last line to one in other containers, and the margin of the lines after it."""
        shared = 0
        while shared < min(len(previous), len(chain)) and previous[shared] == chain[shared]:
            shared += 1
        markers = [self._marker[container] for container in chain]
        signs = [b"> " if m == QUOTE else b"- " if m == BULLET else b"%d. " % m for m in markers]
        margins = [sign if sign == b"> " else b" " * len(sign) for sign in signs]
        outer = b"".join(margins[:shared])
        # Items need no blank line before them, except that only the number 1 may interrupt a paragraph.
        follows_item = bool(previous) and self._marker[previous[min(shared, len(previous) - 1)]] != QUOTE
        is_tight = follows_item and shared < len(chain) and markers[shared] != QUOTE
        is_tight = is_tight and (markers[shared] in (BULLET, 1) or shared < len(previous))
        blank = b"" if is_tight else b"\n" + outer.rstrip()
        return b"".join([blank, b"\n", outer, *signs[shared:]]), b"".join(margins)
