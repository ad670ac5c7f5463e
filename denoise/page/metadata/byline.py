"""Where a page names its author and date: round the headline, and after the last paragraph."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from lxml.etree import _Element

from denoise.page.metadata.declared import Declared

# A longer line is prose, whose names and dates are about something else.
_MAX_LINE = 160
_LINES_BEFORE, _LINES_AFTER, _LINES_AT_END = 3, 14, 5


@dataclass(frozen=True, slots=True)
class Text:
    """A page's visible lines, the probability that each is content, and the indexes of the likely ones."""

    lines: Sequence[str]
    scores: Sequence[float]
    content: list[int]

    @classmethod
    def of(cls, lines: Sequence[str], scores: Sequence[float]) -> "Text":
        return cls(lines, scores, (np.asarray(scores) >= 0.5).nonzero()[0].tolist())

    def find(self, line: str) -> int | None:
        """Where this line stands; if it is repeated, where it is most likely content."""
        if line not in self.lines:
            return None
        return max((i for i, other in enumerate(self.lines) if other == line), key=self.scores.__getitem__)


@dataclass(frozen=True, slots=True)
class Byline:
    """Short lines in reading order, and the headline's element if it is an <h1>."""

    above: list[str]
    below: list[str]
    closing: list[str]
    heading: _Element | None


def find_byline(title: str | None, declared: Declared, text: Text) -> Byline:
    headlines = [title or "", *(line for _, line in declared.headings)]
    places = [place for line in dict.fromkeys(headlines) if (place := text.find(line)) is not None]
    prose = next((i for i in text.content if _is_prose(text.lines[i])), text.content[0] if text.content else None)
    if places and (text.lines[places[0]] == title or prose is None):
        start = places[0]
    elif prose is not None:
        start = max((place for place in places if place <= prose), default=max(prose - 5, -1))
    else:
        return Byline([], [], [], None)
    end = next((i + 1 for i in reversed(text.content) if _is_prose(text.lines[i])), len(text.lines))
    headline = text.lines[start] if start in places else None
    return Byline(
        above=_short(text.lines[max(start - _LINES_BEFORE, 0) : max(start, 0)]),
        below=_short(_before_body(text, start + 1)),
        closing=_short(text.lines[end : end + _LINES_AT_END]),
        heading=next((element for element, line in declared.headings if line == headline), None),
    )


def _before_body(text: Text, start: int) -> Sequence[str]:
    """The lines from `start` to the second paragraph, as the first may be a summary above the byline."""
    lines = text.lines[start : start + _LINES_AFTER]
    paragraphs = [i for i, line in enumerate(lines) if _is_prose(line)]
    return lines[: paragraphs[1]] if len(paragraphs) > 1 else lines


def _is_prose(line: str) -> bool:
    return len(line) > _MAX_LINE or (len(line) > 30 and "。" in line)


def _short(lines: Sequence[str]) -> list[str]:
    return [line for line in lines if not _is_prose(line)]
