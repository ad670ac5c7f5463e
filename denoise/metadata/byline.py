"""Where a page names its author and date: round the headline, and before and after the paragraphs."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from lxml.etree import _Element

from denoise.arrays import Floats
from denoise.page.declared import Declared

_LINES_ABOVE, _LINES_BELOW, _LINES_OPENING, _LINES_CLOSING = 3, 14, 8, 5


@dataclass(frozen=True, slots=True)
class Text:
    """A page's visible lines, the probability that each is content, and the indexes of the likely ones."""

    lines: Sequence[str]
    scores: Floats
    content: list[int]

    @classmethod
    def of(cls, lines: Sequence[str], scores: Floats) -> "Text":
        return cls(lines, scores, (scores >= 0.5).nonzero()[0].tolist())

    def find(self, line: str) -> int | None:
        """Where this line stands; if it is repeated, where it is most likely content."""
        places = [-1]
        with suppress(ValueError):
            while True:
                places.append(self.lines.index(line, places[-1] + 1))
        return max(places[1:], key=self.scores.item, default=None)


@dataclass(frozen=True, slots=True)
class Byline:
    """Lines that are no prose, in reading order, and the headline's element if it is an <h1>."""

    above: list[str]
    # Under the headline, and just before the first paragraph, where a forum's first post has its byline.
    below: list[str]
    closing: list[str]
    # How the first paragraph starts and the last one ends.
    prose_ends: str
    heading: _Element | None


def find_byline(title: str, declared: Declared, text: Text) -> Byline:
    lines = text.lines
    headlines = dict.fromkeys([title, *(line for _, line in declared.headings)])
    places = [place for line in headlines if (place := text.find(line)) is not None]
    first = next((i for i in text.content if _is_prose(lines[i])), text.content[0] if text.content else 0)
    last = next((i for i in reversed(text.content) if _is_prose(lines[i])), len(lines))
    if places and lines[places[0]] == title:
        headline = places[0]
    elif last == len(lines):
        # With neither headline nor prose, this is a list, and its names and dates are those of other pages.
        return Byline([], [], [], "", None)
    else:
        headline = max((place for place in places if place <= first), default=max(first - _LINES_OPENING, -1))
    opening = lines[max(headline + 1 + _LINES_BELOW, first - _LINES_OPENING) : first]
    shown = lines[headline] if headline in places else None
    return Byline(
        above=_without_prose(lines[max(headline - _LINES_ABOVE, 0) : headline]) if shown else [],
        below=_without_prose([*_before_body(lines[headline + 1 : headline + 1 + _LINES_BELOW]), *opening]),
        closing=_without_prose(lines[last + 1 : last + 1 + _LINES_CLOSING]),
        prose_ends=f"{lines[first][:50]} {lines[last][-30:]}" if last < len(lines) else "",
        heading=next((element for element, line in declared.headings if line == shown), None),
    )


def _before_body(lines: Sequence[str]) -> Sequence[str]:
    """The lines before the third paragraph, as a summary and a caption may stand above the byline."""
    paragraphs = [i for i, line in enumerate(lines) if _is_prose(line)]
    return lines[: paragraphs[2]] if len(paragraphs) > 2 else lines


def _is_prose(line: str) -> bool:
    """The names and dates in prose are about something else."""
    size = len(line)
    return size > 30 and (size > 160 or "。" in line or (size > 90 and line[-1] == "."))


def _without_prose(lines: Sequence[str]) -> list[str]:
    return [" ".join(line.split()) for line in lines if not _is_prose(line)]
