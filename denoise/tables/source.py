"""What table finding needs to know about a batch of pages: how much text each element holds, and that text."""

import re
from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from denoise.arrays import Bools, Ints, running_total
from denoise.page.batch import PageBatch
from denoise.page.markup import unescape_text
from denoise.page.tags import BLOCK, CODES, HEADING
from denoise.page.visibility import find_runs
from denoise.tables.table import Place
from denoise.tables.values import squeeze

# Marks where a block or a <br> breaks a cell's text. Pages hold no control characters, and this one is white space.
LINE_BREAK = "\x1c"

_BREAKS = BLOCK | (np.arange(len(BLOCK)) == CODES["br"])
_SUPERSCRIPT_OR_UNSHOWN = re.compile(
    rb'<(?:sup[ >]|(?:span|div|a|i|small) [^>]*?class="(?:[^"]* )?'
    rb'(?:sort_?-?key|sr-only|visually-?hidden|screen-reader-text|hidden|footnote-?ref\w*|headerlink)[ "](?![^"]*:))'
)
_FOOTNOTE_MARK = re.compile(r"\[[^\]]{1,24}\]|[*†‡§]+")
_EXPONENT = re.compile(r"[-+−]?\d")
_INVISIBLE = re.compile("[\u00ad\u200b\ufeff]")
_LONGEST_CAPTION = 200


class Source:
    """A piece is a visible run of text between two tags. Those of element `e` are `first[e]` to `end[e] - 1`."""

    def __init__(self, batch: PageBatch) -> None:
        self.batch = batch
        self.elements = elements = batch.elements
        self.markup = elements.markup
        runs = find_runs(elements)
        shown = ((runs.ink > 0) & ~batch.hidden[runs.element]).nonzero()[0]
        self.piece_tag, self.piece_element = runs.tag[shown], runs.element[shown]
        is_piece = np.zeros(len(self.markup.start), bool)
        is_piece[self.piece_tag] = True
        before = running_total(is_piece)
        self.first: Ints = before[elements.open_tag]
        self.end: Ints = before[elements.close_tag]

        is_link = np.zeros(len(elements), bool)
        is_link[batch.hrefs.element] = True
        in_link = elements.inherit(is_link, np.logical_or)[self.piece_element]
        self._size = running_total(runs.ink[shown])
        self._link_size = running_total(runs.ink[shown] * in_link)
        initials = pc.utf8_slice_codeunits(pc.ascii_ltrim_whitespace(self.markup.text_after(self.piece_tag)), 0, 1)
        self._numerals = running_total(pc.ascii_is_decimal(initials).to_numpy(zero_copy_only=False))

    def size(self, elements: Ints) -> Ints:
        """Bytes of visible text in each of these elements."""
        return self._size[self.end[elements]] - self._size[self.first[elements]]

    def link_size(self, elements: Ints) -> Ints:
        return self._link_size[self.end[elements]] - self._link_size[self.first[elements]]

    def numerals(self, elements: Ints) -> Ints:
        """How many pieces of each of these elements start with a digit."""
        return self._numerals[self.end[elements]] - self._numerals[self.first[elements]]

    def count(self, chosen: Bools, elements: Ints) -> Ints:
        """How many of the chosen elements each of these elements holds, itself included."""
        found = chosen.nonzero()[0]
        return found.searchsorted(self.elements.end[elements]) - found.searchsorted(elements)

    def start_tag(self, element: int) -> bytes:
        tag = self.elements.open_tag[element]
        return self.markup.data[self.markup.start[tag] : self.markup.end[tag]]

    def texts_after(self, start: int, end: int) -> list[str]:
        """The text that follows each of the tags from `start` to `end - 1`, as a cell shows it.

        Hidden text, sort keys and footnote marks are left out, and a break opens the text after a block's tag.
        """
        markup, elements, hidden = self.markup, self.elements, self.batch.hidden
        data = markup.data[markup.start[start] : markup.start[end]]
        joined = unescape_text(re.sub(rb"<[^>]*>", b"\0", data)).decode()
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
        caption = caption or self._last_before(self._headings, start, page)
        title = self._last_before(self._titles, start, page) or ""
        return Place(self.batch.path_of(element), caption, title, first_leaf, end_leaf)

    @cached_property
    def _headings(self) -> Ints:
        headings: Ints = (HEADING[self.elements.tag] & (self.end > self.first)).nonzero()[0]
        return headings

    @cached_property
    def _titles(self) -> Ints:
        return (self.elements.tag == CODES["title"]).nonzero()[0]

    def _last_before(self, chosen: Ints, tag: int, page: int) -> str | None:
        at = int(chosen.searchsorted(self.markup.opened[tag] - 1)) - 1
        if at < 0 or self.elements.page[chosen[at]] != page:
            return None
        element = int(chosen[at])
        if self.batch.hidden[element]:
            return unescape_text(
                self.markup.text_after(self.elements.open_tag[element : element + 1])[0].as_py().encode()
            ).decode()[:_LONGEST_CAPTION]
        return self.text_of(element) or None
