"""Writes lines as the blocks of GitHub's Markdown: paragraphs, headings, code, tables, lists, quotes and footnotes."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

import numpy as np
import pyarrow.compute as pc

from denoise.arrays import Ints
from denoise.page.elements import Elements
from denoise.page.forest import Forest
from denoise.page.leaves import Gap
from denoise.page.tags import CODES
from denoise.render.escaping import as_paragraph, fence_for
from denoise.render.lines import Lines
from denoise.render.shapes import BULLET, CODE, FOOTNOTE, PAGE, QUOTE

# Parsers limit nesting, and drop what lies deeper.
_DEEPEST = 8
_WIDEST_MARGIN = len("123456. ")
_LANGUAGE = re.compile(
    rb'(?:[" ](?:language-|lang-|highlight-(?:source-|text-)?|sourceCode |brush: ?)| (?:data-)?lang(?:uage)?="'
    rb'|<figure class="highlight )'
    rb'([a-zA-Z][a-zA-Z0-9+#-]{0,19})(?=[" ;])'
)
_LONGEST_TAG = 500
_NO_LANGUAGE = frozenset(
    {"none", "text", "txt", "plain", "plaintext", "default", "undefined", "auto", "wrap", "wrapper"}
)


def margin_bytes(lines: Lines) -> Ints:
    """At most how much indentation each line needs, if it is code."""
    is_inner = lines.containers.marker != PAGE
    depth = Forest(lines.containers.parent).inherit(is_inner.astype(np.int64), np.add)[lines.shapes["container"]]
    code = (lines.shapes["style"] == CODE) & (depth > 0)
    newlines = np.zeros(len(code), np.int64)
    newlines[code] = pc.count_substring(lines.texts.filter(code), "\n").to_numpy()
    return np.asarray(newlines * np.minimum(depth, _DEEPEST) * _WIDEST_MARGIN)


class Writer:
    def __init__(self, elements: Elements, lines: Lines, inline: list[str]) -> None:
        self._elements, self._inline, self._plain, shapes = elements, inline, lines.texts, lines.shapes
        self._container: list[int] = shapes["container"].tolist()
        self._style: list[int] = shapes["style"].tolist()
        self._row: list[int] = shapes["row"].tolist()
        self._table: list[int] = shapes["table"].tolist()
        self._column, self._headed, self._styled = shapes["column"], shapes["headed"], shapes["styled"]
        self._follows_break: list[bool] = ((shapes["gap"] == Gap.LINE) & (shapes["style"] == 0)).tolist()
        self._parent: list[int] = lines.containers.parent.tolist()
        self._marker: list[int] = lines.containers.marker.tolist()
        self._labels = lines.containers.labels

    def texts(self, bounds: Ints) -> list[str]:
        """The Markdown of each run of lines."""
        return ["".join(self._run(first, end)) for first, end in pairwise(bounds.tolist())]

    def _run(self, at: int, end: int) -> Iterator[str]:
        container, chain, margin = -1, list[int](), ""
        continues_paragraph = False
        while at < end:
            if self._container[at] != container:
                previous, chain = chain, self._chain(self._container[at])
                opening, margin = self._enter(previous, chain)
                yield opening if container >= 0 else opening.rpartition("\n")[2]
                container = self._container[at]
            elif continues_paragraph and self._follows_break[at]:
                yield "  \n" + margin
            else:
                yield f"\n{margin.rstrip()}\n{margin}" if margin else "\n\n"
            continues_paragraph = not (self._row[at] or self._style[at])
            if continues_paragraph:
                yield as_paragraph(self._inline[at])
                at += 1
            else:
                block, at = self._block(at, end)
                yield block.replace("\n", "\n" + margin) if margin else block

    def _block(self, at: int, end: int) -> tuple[str, int]:
        """The heading, code, row or table that starts at a line, and the line after it."""
        stop = at + 1
        if self._table[at] or self._row[at]:
            numbers = self._table if self._table[at] else self._row
            while stop < end and numbers[stop] == numbers[at]:
                stop += 1
            return self._grid(at, stop) if self._table[at] else as_paragraph(" ".join(self._inline[at:stop])), stop
        if self._style[at] == CODE:
            fence = fence_for(code := self._plain[at].as_py(), 3)
            return f"{fence}{self._language(int(self._styled[at]))}\n{code}\n{fence}", stop
        return f"{'#' * self._style[at]} {self._inline[at]}", stop

    @cached_property
    def _figure(self) -> Ints:
        return self._elements.nearest(self._elements.tag == CODES["figure"])

    def _language(self, pre: int) -> str:
        """Highlighters name it on the <code>, on the <pre>, on the two elements round that, or on a <figure>."""
        elements = self._elements
        parent = int(elements.parent[pre])
        code = min(pre + 1, int(elements.end[pre]) - 1)
        for element in (code, pre, parent, int(elements.parent[parent]), int(self._figure[pre])):
            tag = elements.start_tag(element)[:_LONGEST_TAG]
            # Outside the code, `lang` is the language of the prose.
            if match := _LANGUAGE.search(tag if element >= pre else tag.replace(b' lang="', b"")):
                return "" if (name := match[1].decode().lower()) in _NO_LANGUAGE else name
        return ""

    def _grid(self, first: int, end: int) -> str:
        columns = self._column[first:end].tolist()
        width = 1 + max(columns)
        rows = {} if self._headed[first] else {-1: [""] * width}
        for row, column, text in zip(self._row[first:end], columns, self._inline[first:end], strict=True):
            if row not in rows:
                rows[row] = [""] * width
            rows[row][column] += " " + text if rows[row][column] else text
        header, *body = rows.values()
        return "| " + " |\n| ".join(map(" | ".join, (header, ["---"] * width, *body))) + " |"

    def _chain(self, container: int) -> list[int]:
        """A line's list items, quotes and footnotes, outermost first."""
        chain = []
        while self._marker[container] != PAGE:
            chain.append(container)
            container = self._parent[container]
        return chain[: -_DEEPEST - 1 : -1]

    def _sign(self, container: int) -> tuple[str, str]:
        """What stands before a container's first line, and before the others."""
        marker = self._marker[container]
        if marker == QUOTE:
            return "> ", "> "
        if marker == FOOTNOTE:
            return f"[^{self._labels[container]}]: ", "    "
        sign = "- " if marker == BULLET else f"{marker}. "
        return sign, " " * len(sign)

    def _enter(self, previous: list[int], chain: list[int]) -> tuple[str, str]:
        """What leads from the last line to one in other containers, and the margin of the lines after it."""
        if not chain:
            return "\n\n", ""
        shared = 0
        while shared < min(len(previous), len(chain)) and previous[shared] == chain[shared]:
            shared += 1
        signs, margins = zip(*map(self._sign, chain), strict=True)
        outer = "".join(margins[:shared])
        # Items need no blank line before them, except that only the number 1 may interrupt a paragraph.
        follows_item = bool(previous) and self._marker[previous[min(shared, len(previous) - 1)]] >= BULLET
        marker = self._marker[chain[shared]] if shared < len(chain) else PAGE
        is_tight = follows_item and marker >= BULLET and (marker in (BULLET, 1) or shared < len(previous))
        blank = "" if is_tight else "\n" + outer.rstrip()
        return "".join([blank, "\n", outer, *signs[shared:]]), "".join(margins)
