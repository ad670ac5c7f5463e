"""Writes kept lines as CommonMark with GitHub's tables. Crawled text is escaped, so it never becomes markup."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from denoise.arrays import Array
from denoise.content.lines import Lines
from denoise.content.shapes import BULLET, CODE, PAGE, QUOTE
from denoise.page.leaves import LEAF_END, Gap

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
_BACKTICKS = re.compile("`{3,}")


class _Line(NamedTuple):
    gap: int
    style: int
    headed: bool
    container: int
    row: int
    cell: int
    table: int
    column: int


def markdown_texts(lines: Lines, urls: Sequence[str | None], containers: Array) -> list[str]:
    """`urls` has an address for each marked link, or None if only its text is to stay."""
    inline = _inline(lines.marked_text, urls)
    shapes: list[_Line] = list(map(_Line._make, lines.shapes.tolist()))
    writer = _Writer(shapes, inline, lines.texts, containers)
    return ["".join(writer.page(first, end)) for first, end in pairwise(lines.page_bounds.tolist())]


def _inline(marked_text: bytes, urls: Sequence[str | None]) -> list[str]:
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
    return (text % tuple(_ENTITY.sub(rb"\\&", destinations).split(b"\0")[:-1])).decode().split(LEAF_END)[1:]


class _Writer:
    def __init__(self, shapes: list[_Line], inline: list[str], plain: list[str], containers: Array) -> None:
        self._shapes, self._inline, self._plain = shapes, inline, plain
        self._parent: list[int] = containers["parent"].tolist()
        self._marker: list[int] = containers["marker"].tolist()

    def page(self, at: int, end: int) -> Iterator[str]:
        container, chain, margin = -1, list[int](), ""
        continues_paragraph = False
        while at < end:
            line = self._shapes[at]
            if line.container != container:
                previous, chain = chain, self._chain(line.container)
                opening, margin = self._enter(previous, chain)
                yield opening if container >= 0 else opening.rpartition("\n")[2]
                container = line.container
            elif line.gap == Gap.LINE and continues_paragraph and not line.style:
                yield f"  \n{margin}"
            else:
                yield f"\n{margin.rstrip()}\n{margin}" if margin else "\n\n"
            continues_paragraph = not (line.row or line.style)
            if continues_paragraph:
                yield self._inline[at]
                at += 1
            else:
                block, at = self._block(at, end)
                yield block.replace("\n", f"\n{margin}") if margin else block

    def _block(self, at: int, end: int) -> tuple[str, int]:
        """The heading, code, row or table that starts at a line, and the line after it."""
        line, stop = self._shapes[at], at + 1
        if line.table:
            while stop < end and self._shapes[stop].table == line.table:
                stop += 1
            return self._table(at, stop), stop
        if line.row:
            while stop < end and self._shapes[stop].row == line.row:
                stop += 1
            return " ".join(self._inline[at:stop]), stop
        if line.style == CODE:
            code = self._plain[at].strip("\n")
            fence = "`" * (1 + max(map(len, _BACKTICKS.findall(code)), default=2))
            return f"{fence}\n{code}\n{fence}", stop
        return f"{'#' * line.style} {self._inline[at]}", stop

    def _table(self, first: int, end: int) -> str:
        shapes = self._shapes[first:end]
        width = 1 + max(line.column for line in shapes)
        rows = {} if shapes[0].headed else {-1: [""] * width}
        for line, text in zip(shapes, self._inline[first:end], strict=True):
            if line.row not in rows:
                rows[line.row] = [""] * width
            rows[line.row][line.column] += f" {text}" if rows[line.row][line.column] else text
        header, *body = rows.values()
        return "\n".join(["| " + " | ".join(row).replace("\n", " ") + " |" for row in (header, ["---"] * width, *body)])

    def _chain(self, container: int) -> list[int]:
        """A line's list items and quotes, outermost first."""
        chain = []
        while self._marker[container] != PAGE:
            chain.append(container)
            container = self._parent[container]
        return chain[: -_DEEPEST - 1 : -1]

    def _enter(self, previous: list[int], chain: list[int]) -> tuple[str, str]:
        """What leads from the last line to one in other containers, and the margin of the lines after it."""
        shared = 0
        while shared < min(len(previous), len(chain)) and previous[shared] == chain[shared]:
            shared += 1
        markers = [self._marker[container] for container in chain]
        signs = ["> " if m == QUOTE else "- " if m == BULLET else f"{m}. " for m in markers]
        margins = [sign if sign == "> " else " " * len(sign) for sign in signs]
        outer = "".join(margins[:shared])
        # Items need no blank line before them, except that only the number 1 may interrupt a paragraph.
        follows_item = bool(previous) and self._marker[previous[min(shared, len(previous) - 1)]] != QUOTE
        is_tight = follows_item and shared < len(chain) and markers[shared] != QUOTE
        is_tight = is_tight and (markers[shared] in (BULLET, 1) or shared < len(previous))
        blank = "" if is_tight else f"\n{outer.rstrip()}"
        return f"{blank}\n{outer}{''.join(signs[shared:])}", "".join(margins)
