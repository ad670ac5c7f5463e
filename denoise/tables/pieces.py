"""What table finding needs to know about a batch of pages: how much text each element holds, and that text."""

import re
from functools import cached_property

import numpy as np

from denoise.arrays import Bools, Ints, running_total
from denoise.page.batch import PageBatch
from denoise.page.markup import unescape
from denoise.page.tags import BLOCK, CODES, HEADING
from denoise.tables.table import Place
from denoise.tables.values import squeeze

# Marks where a block or a <br> breaks a cell's text. Pages hold no control characters, and this one is white space.
LINE_BREAK = "\x1c"

_BREAKS = BLOCK | (np.arange(len(BLOCK)) == CODES["br"])
# Classes that style sheets hide. One with a colon, as in "hidden md:block", shows the element on some screens.
_SUPERSCRIPT_OR_UNSHOWN = re.compile(
    rb'<(?:sup[ >]|(?:span|div|a|i|small) [^>]*?class="(?:[^":]{0,200} )?'
    rb"(?:sort_?-?key|sr-only|visually-?hidden|screen-reader-text|hidden|footnote-?ref\w*|headerlink)"
    rb'(?:"| [^":]{0,200}"))'
)
_DECLARED = re.compile(
    rb'^<(?:dl|table)\b|(?:class|role)="[^"]*(?:(?<![a-z])table(?!t|-of)|[a-z]Table|rowgroup|spec(?:s|if|-|_))'
)
_FOOTNOTE_MARK = re.compile(r"\[[^\]]{1,24}\]")
_TAG = re.compile(rb"<[^>]*>")
_EXPONENT = re.compile(r"[-+−]?\d")
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\ufeff]")
_LONGEST_CAPTION = 200


class Pieces:
    """A piece is a visible run of text between two tags. Those of element `e` are `first[e]` to `end[e] - 1`."""

    def __init__(self, batch: PageBatch) -> None:
        self.batch = batch
        self.elements = elements = batch.elements
        self.markup = elements.markup
        runs = batch.runs
        shown = ((runs.ink > 0) & ~batch.hidden[runs.element]).nonzero()[0]
        self.piece_tag, self.piece_element = runs.tag[shown], runs.element[shown]
        is_piece = np.zeros(len(self.markup.start), bool)
        is_piece[self.piece_tag] = True
        before = running_total(is_piece)
        self.first: Ints = before[elements.open_tag]
        self.end: Ints = before[elements.close_tag]

        in_link = batch.link[self.piece_element] >= 0
        self._size = running_total(runs.ink[shown])
        self._link_size = running_total(runs.ink[shown] * in_link)

        text = np.frombuffer(batch.leaves.marked_text, np.uint8)
        digits = ((text - np.uint8(ord("0"))) < 10).nonzero()[0]
        self.leaf_has_digit: Bools = np.diff(digits.searchsorted(batch.leaves.text_bounds)) > 0
        self._digit_leaves = running_total(self.leaf_has_digit)

    def size(self, elements: Ints) -> Ints:
        """Bytes of visible text in each of these elements."""
        return self._size[self.end[elements]] - self._size[self.first[elements]]

    def link_size(self, elements: Ints) -> Ints:
        return self._link_size[self.end[elements]] - self._link_size[self.first[elements]]

    def leaves(self, elements: Ints) -> Ints:
        return self.batch.end_leaf[elements] - self.batch.first_leaf[elements]

    def digit_leaves(self, elements: Ints) -> Ints:
        """How many leaves of each of these elements have a digit."""
        return self._digit_leaves[self.batch.end_leaf[elements]] - self._digit_leaves[self.batch.first_leaf[elements]]

    def count(self, chosen: Bools, elements: Ints) -> Ints:
        """How many of the chosen elements each of these elements holds, itself included."""
        found = chosen.nonzero()[0]
        return found.searchsorted(self.elements.end[elements]) - found.searchsorted(elements)

    def is_declared_table(self, element: int) -> bool:
        """Whether the element's tag, class or role says that it holds a table."""
        return _DECLARED.search(self.elements.start_tag(element)) is not None

    def texts_after(self, start: int, end: int) -> list[str]:
        """The text that follows each of the tags from `start` to `end - 1`, as a cell shows it.

        Hidden text, sort keys and footnote marks are left out, and a break opens the text after a block's tag.
        """
        markup, elements, hidden = self.markup, self.elements, self.batch.hidden
        data = markup.data[markup.start[start] : markup.start[end]]
        joined = unescape(_TAG.sub(b"\0", data)).decode()
        texts = _INVISIBLE.sub("", joined).split("\0")[1:]
        for i in hidden[elements.around_text[start:end]].nonzero()[0].tolist():
            texts[i] = ""
        for match in _SUPERSCRIPT_OR_UNSHOWN.finditer(data):
            tag = int(markup.end.searchsorted(markup.start[start] + match.start(), "right"))
            self._tidy(texts, tag - start, int(elements.of_tag[tag]))
        owner = elements.of_tag[start:end]
        for i in (_BREAKS[elements.tag[owner]] & ~hidden[owner]).nonzero()[0].tolist():
            texts[i] = LINE_BREAK + texts[i]
        return texts

    def _tidy(self, texts: list[str], at: int, element: int) -> None:
        """Blank an unshown element or a footnote mark, and keep an exponent apart from its number."""
        elements = self.elements
        end = min(len(texts), at + int(elements.close_tag[element] - elements.open_tag[element]))
        if elements.tag[element] == CODES["sup"]:
            text = "".join(texts[at : min(end, at + 16)]).strip()
            has_link = elements.end[element] > element + 1 and elements.tag[element + 1] == CODES["a"]
            if not has_link and not _FOOTNOTE_MARK.match(text):
                if at and texts[at - 1][-1:].isdigit() and _EXPONENT.match(text):
                    texts[at - 1] += "^"
                return
        texts[at:end] = [""] * (end - at)

    def text_of(self, element: int) -> str:
        start, end = int(self.elements.open_tag[element]), int(self.elements.close_tag[element])
        return squeeze("".join(self.texts_after(start, min(end, start + 100))))[:_LONGEST_CAPTION]

    def place(self, element: int, start: int, end: int, caption: str | None = None) -> Place:
        """The place of a table that lies in `element`, between the tags `start` and `end`."""
        page = int(self.elements.page[element])
        leaves = self.batch.leaves
        first_leaf = int(leaves.last_tag.searchsorted(start) - leaves.page_bounds[page])
        end_leaf = int(self.batch.leaves_before_tag[end] - leaves.page_bounds[page])
        path, title = self.batch.path_of(element), self.batch.declared[page].title[:_LONGEST_CAPTION]
        return Place(path, caption or self._heading_before(start, page), title, first_leaf, end_leaf)

    @cached_property
    def _headings(self) -> Ints:
        headings: Ints = (HEADING[self.elements.tag] & (self.end > self.first)).nonzero()[0]
        return headings

    def _heading_before(self, tag: int, page: int) -> str | None:
        count = self._headings.searchsorted(self.markup.opened[tag])
        if not count or self.elements.page[heading := self._headings[count - 1]] != page:
            return None
        lines = self.batch.leaves.texts[self.batch.first_leaf[heading] : self.batch.end_leaf[heading]][:3]
        return squeeze(" ".join(line[:_LONGEST_CAPTION] for line in lines)).rstrip("¶#§ ")[:_LONGEST_CAPTION] or None
