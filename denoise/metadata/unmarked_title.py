"""Institutions often give all their notices one <title>, and the <h1> to the site or to a menu.

The headline is then known only by its place: above the date and the source, or where the site's other headlines are.
"""

import re
from collections.abc import Mapping

from denoise.metadata.byline import is_prose, usual_lines
from denoise.metadata.lines import PageLines
from denoise.metadata.site_names import SiteNames
from denoise.page.hints import Hint
from denoise.page.nodes import Leaf
from denoise.page.tags import HEADING

_LINES_BEFORE_PROSE = 20
_LINES_ABOVE_BYLINE = 3
_LONGEST_BYLINE = 120
_SHORTEST = 5
_LABEL_VOTES = 4
_TITLE, _BYLINE_HINT = Hint.TITLE.value, Hint.BYLINE.value
_DATE = r"20\d\d[-/.年]\d\d?[-/.月]\d"
# A headline may have a date in it too, but goes on with words.
_BYLINE = re.compile(
    rf"(?:[发發][布佈表]|更新|添加|录入|日期|时间|来源|來源|作者|浏览|点击)\w{{0,3}} ?[:：]"
    rf"|{_DATE}\d?日?(?:.{{0,5}}$|\W*(?:\d\d?:\d\d|阅读|浏览|点击))"
)
# Governments put a table of particulars above a document.
_TITLE_LABEL = re.compile(r"(?:信息|公文|文件)?(?:标\s*题|名\s*称)\s?[:：]?")
_NO_HEADLINE = re.compile(r"[.。:：|]$|[»>]|^——|^.{0,6}[:：].{0,12}$|[记記]者 |位置[:：]")


def unmarked_headline(lines: PageLines, prose: range, habits: Mapping[str, float], shared: SiteNames) -> Leaf | None:
    """`shared` has the texts that other pages of the site have for a title."""
    places = [*usual_lines(lines, "title", habits)]
    start = prose.start if prose else lines.content[0] + 2 if lines.content else 0
    for line in range(max(start - _LINES_BEFORE_PROSE, 1), min(start + 2, len(lines))):
        if len(lines.texts[line]) < _LONGEST_BYLINE and _BYLINE.search(lines.texts[line]):
            places += range(max(line - _LINES_ABOVE_BYLINE, 0), line)
        elif _TITLE_LABEL.fullmatch(lines.texts[line - 1]):
            places += [line] * _LABEL_VOTES
    leaves = [lines.leaves[line] for line in places]
    leaves = [leaf for leaf in leaves if _may_be_headline(leaf) and leaf.text not in shared]
    return max(leaves, key=lambda leaf: _weight(lines, leaf) + 0.3 * places.count(leaf.index), default=None)


def _may_be_headline(leaf: Leaf) -> bool:
    text = leaf.text
    is_link = leaf.links > 0 and leaf.block.tag not in HEADING
    return len(text) >= _SHORTEST and not (
        is_link or is_prose(text) or _BYLINE.search(text) or _NO_HEADLINE.search(text)
    )


def _weight(lines: PageLines, leaf: Leaf) -> float:
    """Of a headline, its subtitle and a name under them, the first is marked as a title, and the last is short."""
    hints = leaf.node.hints | leaf.block.hints
    is_marked = leaf.block.tag in HEADING or bool(hints & _TITLE)
    return (
        is_marked
        - bool(hints & _BYLINE_HINT)
        + min(leaf.size, 30) / 30
        + lines.scores[leaf.index] / 2
        - leaf.index / 20
    )
