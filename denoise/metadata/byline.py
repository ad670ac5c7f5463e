"""Where a page names its author and dates: round the headline, and before and after the paragraphs."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Protocol, TypeVar

import cython

from denoise.metadata.lines import PageLines
from denoise.page.hints import Hint
from denoise.page.nodes import Node

_LINES_ABOVE, _LINES_BELOW, _LINES_OPENING, _LINES_CLOSING = 8, 14, 8, 14
_LONGEST_LINE = 250
_LONGEST_LABEL = 16
# A place is a site's habit if this share of its sampled pages use it.
_USUAL_PLACE = 0.3
_LINES_BESIDE_HEADLINE = 3
# The hints are too broad to decide by, but spare most elements the pattern.
_MAY_BE_OTHER_VOICE = (Hint.COMMENT | Hint.RELATED | Hint.QUOTE | Hint.FOOTER | Hint.CAPTION).value
_OTHER_VOICE = re.compile(
    r"[cC]omment(?!ary)|[rR]elated|[rR]ecommend|[pP]opular|[tT]rending|[sS]imilar|[tT]easer|quote"
    r"|[rR]ecent|[lL]atest|\bnext\b|\bprev|[kK]ommentare|pinglun|xiangguan|site-?(?:credit|footer)|colophon"
)
_NEVER_BYLINE = frozenset({"pre", "code", "figcaption", "blockquote"})
_PUBLISHED_ON = re.compile(r"(?:[发發][布佈表]\w{0,2}|日期|时间)\W{0,3}\d")
# Blog software closes a post with a whole sentence about it.
ABOUT_THE_POST = re.compile(
    r"This (?:entry|post|article) was (?:posted|published|written)|Dieser (?:Beitrag|Eintrag|Artikel) wurde"
    r"|(?:Posted|Published|Veröffentlicht|Publiziert|Geschrieben) (?:on|in|by|am|unter|von)\b"
)


class _HasLine(Protocol):
    @property
    def line(self) -> int: ...


InLine = TypeVar("InLine", bound=_HasLine)


@cython.ccall
def is_prose(text: str) -> cython.bint:
    """The names and dates in prose are about something else."""
    size = len(text)
    is_long = size > 30 and (size > 160 or "。" in text or (size > 90 and text[-1] == "."))
    return is_long and not ABOUT_THE_POST.match(text)


def find_prose(lines: PageLines) -> range:
    """From the content's first paragraph to its last; empty if it has none."""
    first = next((line for line in lines.content if is_prose(lines.texts[line])), None)
    if first is None:
        return range(0)
    return range(first, next(line for line in reversed(lines.content) if is_prose(lines.texts[line])) + 1)


def has_own_date(lines: PageLines, headline: int | None) -> bool:
    """Whether a date of publication stands under the headline, where no item of a list has one like it."""
    if headline is None:
        return False
    under = lines.leaves[headline + 1 : headline + 1 + _LINES_BESIDE_HEADLINE]
    dated = next((leaf for leaf in under if _PUBLISHED_ON.search(leaf.text[:_LONGEST_LINE])), None)
    return (
        dated is not None
        and sum(bool(_PUBLISHED_ON.search(lines.texts[line])) for line in lines.with_path(dated.path)) == 1
    )


@dataclass(slots=True)
class Byline:
    """The stretches of a page's lines in which its byline may stand."""

    lines: PageLines
    headline: int | None = None
    prose: range = range(0)
    above: range = range(0)
    below: range = range(0)
    # Just before the first paragraph, where a forum's first post has its byline.
    opening: range = range(0)
    closing: range = range(0)
    # The nodes of the headline and of the first and last paragraphs.
    anchors: list[Node] = field(default_factory=list)
    _texts: dict[range, str] = field(default_factory=dict)

    @classmethod
    def of(cls, lines: PageLines, headline: int | None, prose: range) -> Byline:
        if headline is None and not prose:
            # This is a list, and its names and dates are those of other pages.
            return cls(lines)
        first = prose.start if prose else lines.content[0] if lines.content else 0
        start = max(first - _LINES_OPENING, 0) if headline is None else headline + 1
        below = _before_body(lines, range(start, min(start + _LINES_BELOW, len(lines))))
        closing = range(0)
        if lines.content:
            after_prose = prose.stop if prose else below.stop
            end = lines.content[-1] + 1
            closing = range(max(after_prose, end - _LINES_CLOSING), min(end + _LINES_CLOSING, len(lines)))
        ends = [*([] if headline is None else [headline]), *prose[:1], *prose[-1:]]
        return cls(
            lines,
            headline,
            prose,
            above=range(max(headline - _LINES_ABOVE, 0), headline) if headline else range(0),
            below=below,
            opening=range(max(below.stop, first - _LINES_OPENING), first),
            closing=closing,
            anchors=[lines.leaves[line].node for line in ends],
        )

    @property
    def head(self) -> range:
        """All the lines from those above the headline to the text."""
        return range(self.above.start if self.above else self.below.start, max(self.below.stop, self.opening.stop))

    def nearest_first(self, found: Iterable[InLine]) -> list[InLine]:
        """Of things found in `head`: those under the headline, then those above it that are part of the article."""
        under, over = [], []
        for one in found:
            if one.line >= self.above.stop:
                under.append(one)
            elif self.is_beside_headline(one.line):
                over.append(one)
        return under + over

    def text(self, stretch: range) -> str:
        """These lines as one text, in which prose and blocks of code leave empty lines."""
        if stretch not in self._texts:
            texts = self.lines.texts[stretch.start : stretch.stop]
            kept = ["" if "\n" in text or is_prose(text) else text[:_LONGEST_LINE] for text in texts]
            self._texts[stretch] = "\n".join(kept)
        return self._texts[stretch]

    def is_own(self, line: int, node: Node | None = None) -> bool:
        """Whether a line, or a node in it, speaks of this page, unlike code, captions, comments and teasers."""
        lines: PageLines = self.lines
        is_under_headline = self.headline is not None and 0 <= line - self.headline <= _LINES_BESIDE_HEADLINE
        if lines.has_code(line):
            return False
        for outer in lines.lineage(node or lines.leaves[line].node, self.anchors):
            if outer.tag in _NEVER_BYLINE:
                return False
            may_be_other = not is_under_headline and outer.hints & _MAY_BE_OTHER_VOICE
            if may_be_other and _OTHER_VOICE.search(f"{outer.classes.text} {outer.id.text}"):
                return False
        return True

    def is_in_article(self, line: int) -> bool:
        """Whether a line is in the closest element round headline and text, and that is less than the whole page."""
        lines: PageLines = self.lines
        if not self.anchors:
            return False
        article: Node = self.anchors[0]
        while not article.holds(self.anchors[-1]):
            article = lines.parent(article)
        return article.first_leaf <= line < article.end_leaf and article.end_leaf - article.first_leaf < len(lines)

    def is_label_of_field(self, line: int) -> bool:
        """Forms for logging in, searching and commenting ask for a "user name" or an "author"."""
        lines: PageLines = self.lines
        box = lines.field_after(line) if len(lines.texts[line]) <= _LONGEST_LABEL else None
        return box is not None and any(
            node.holds(box) for node in lines.lineage(lines.leaves[line].node, self.anchors)[:3]
        )

    def is_beside_headline(self, line: int) -> bool:
        """For a line above the headline: whether it belongs to the article rather than to the site's header."""
        assert self.headline is not None
        if self.headline - line <= _LINES_BESIDE_HEADLINE:
            return True
        node = self.lines.leaves[line].node
        outermost = [node, *self.lines.lineage(node, self.anchors[:1])][-1]
        return self.lines.line_of(self.lines.parent(outermost)) >= max(self.above.start - 1, 1)


def place_habit(lines: PageLines, column: str, line: int) -> str:
    """What a page tells its site when it found a column's value in this line."""
    return f"{column}-at:{lines.leaves[line].path:x}"


def usual_lines(lines: PageLines, column: str, habits: Mapping[str, float]) -> Iterator[int]:
    """The lines that stand alone where other pages of the site have this column's value."""
    for habit, share in habits.items():
        if share >= _USUAL_PLACE and habit.startswith(f"{column}-at:"):
            places = lines.with_path(int(habit.partition(":")[2], 16))
            if len(places) == 1 and not is_prose(lines.texts[places[0]]):
                yield places[0]


def _before_body(lines: PageLines, stretch: range) -> range:
    """The lines before the third paragraph, as a summary and a caption may stand above the byline."""
    paragraphs = [line for line in stretch if is_prose(lines.texts[line])]
    return range(stretch.start, paragraphs[2]) if len(paragraphs) > 2 else stretch
