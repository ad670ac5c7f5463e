"""One page of a batch as the metadata rules read it: its lines, and the markup round them."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from denoise.arrays import Floats, Ints
from denoise.page.batch import PageBatch
from denoise.page.declared import tidy
from denoise.page.hints import Hint
from denoise.page.markup import unescape
from denoise.page.tags import CODES, NAMES, PREFORMATTED

_BYLINE, _LINK = Hint.BYLINE.value, CODES["a"]
_MAX_CANDIDATES = 80
_MAX_MARKUP = 3000
_MAX_ANCESTORS = 16
_MAX_REPEATS = 8
_BREAKING_TAG = re.compile(rb"</?(?:br|div|p|li|td|dd|dt|h\d|time|button|address)\b[^>]*>")
_TAG = re.compile(rb"<[^>]*>?")


class PageLines:
    """A line is a leaf, counted from the page's first. Elements are counted in the batch."""

    def __init__(self, batch: PageBatch, page: int, scores: Floats) -> None:
        self._elements, self._markup = batch.elements, batch.elements.markup
        leaves = batch.leaves
        own = slice(leaves.page_bounds.item(page), leaves.page_bounds.item(page + 1))
        self._root = batch.elements.page_bounds.item(page)
        self.texts: Sequence[str] = leaves.texts[own]
        self.paths, self.elements, self.blocks = leaves.path[own], leaves.element[own], leaves.block[own]
        self._first_tags, self._last_tags = leaves.first_tag[own], leaves.last_tag[own]
        self.block_tags: Ints = batch.elements.tag.take(self.blocks)
        # The probability that each line is content, and the likely ones.
        self.scores = scores
        self.content: list[int] = (scores >= 0.5).nonzero()[0].tolist()

    def __len__(self) -> int:
        return len(self.texts)

    def places_of(self, text: str) -> list[int]:
        """The first few lines that have exactly this text."""
        places = [-1]
        with suppress(ValueError):
            while len(places) <= _MAX_REPEATS:
                places.append(self.texts.index(text, places[-1] + 1))
        return places[1:]

    def line_of(self, element: int) -> int:
        """The line in which an element starts, or the next if it shows nothing."""
        return min(int(self._last_tags.searchsorted(self._elements.open_tag.item(element))), len(self) - 1)

    def holds(self, element: int, other: int) -> bool:
        """Whether an element is or holds the other."""
        return bool(element <= other < self._elements.end.item(element))

    def lineage(self, element: int, anchors: Sequence[int] = ()) -> Iterator[int]:
        """An element and its closest ancestors, below the first that holds one of the anchors."""
        for _ in range(_MAX_ANCESTORS):
            end = self._elements.end.item(element)
            for anchor in anchors:
                if element <= anchor < end:
                    return
            yield element
            if element == self._root:
                return
            element = self._elements.parent.item(element)

    def parent(self, element: int) -> int:
        return int(self._elements.parent.item(element))

    def tag_name(self, element: int) -> str:
        return str(NAMES[self._elements.tag.item(element)])

    def hints(self, element: int) -> int:
        return int(self._elements.hints.item(element))

    def start_tag(self, element: int) -> str:
        return self._elements.start_tag(element)[:_MAX_MARKUP].decode(errors="ignore")

    def has_code(self, line: int) -> bool:
        start = self._markup.start.item(self._first_tags.item(line))
        has_inline_code = self._markup.data.find(b"<code", start, self._markup.end.item(self._last_tags.item(line))) > 0
        return has_inline_code or bool(PREFORMATTED[self.block_tags.item(line)])

    def markup_of(self, element: int) -> bytes:
        """The start of an element's markup."""
        start = self._markup.start.item(self._elements.open_tag.item(element))
        end = self._markup.end.item(self._elements.close_tag.item(element))
        return self._markup.data[start : min(end, start + _MAX_MARKUP)]

    def texts_in(self, element: int, *, cut_at_every_tag: bool = False) -> list[str]:
        """The first of an element's texts, shown or not, cut where blocks begin and end."""
        parts = (_TAG if cut_at_every_tag else _BREAKING_TAG).split(self.markup_of(element))
        bare = (_TAG.sub(b"", part).strip() for part in parts)
        return [text for part in bare if part and (text := tidy(unescape(part).decode(errors="ignore")))]

    def marked(self, stretch: range, pattern: re.Pattern[bytes], *, links: bool = False) -> list[int]:
        """The first elements in and round these lines that have the hint of a byline, and the pattern in their tag."""
        if not stretch:
            return []
        markup, elements = self._markup, self._elements
        start = markup.opened.item(self._last_tags.item(stretch.start - 1)) if stretch.start else self._root
        end = markup.opened.item(
            self._first_tags.item(stretch.stop) if stretch.stop < len(self) else self._last_tags.item(-1)
        )
        is_candidate = elements.hints[start:end] & _BYLINE
        if links:
            is_candidate |= elements.tag[start:end] == _LINK
        candidates = is_candidate.nonzero()[0][:_MAX_CANDIDATES] + start
        tags = elements.open_tag.take(candidates)
        spans = zip(candidates.tolist(), markup.start.take(tags).tolist(), markup.end.take(tags).tolist(), strict=True)
        return [element for element, first, last in spans if pattern.search(markup.data, first, last)]
