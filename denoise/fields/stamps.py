"""The lines of a page that say when something was posted."""

from __future__ import annotations

import re
from datetime import date
from typing import NamedTuple

import cython

from denoise import views
from denoise.fields.markup import Labels, has_digit
from denoise.fields.times import CLOCK, Calendar
from denoise.page.nodes import Leaf, Node, Piece
from denoise.page.page import Page

_LONGEST_LINE = cython.declare(cython.int, 110)
_ATTRIBUTES = ("datetime", "title", "data-time", "data-timestamp", "data-date", "content")
_MAY_BE_A_TIME = re.compile(
    r"\d(?:[:h月年]\d|[-./]\d\d?[-./]\d|(?<=19\d)\d|(?<=20\d)\d|(?:st|nd|rd|th|\.)? [A-Za-z]{3}|\w{0,3} ago| ?\w{1,3}前"
    r"|(?<=[a-z.] \d)| \w+ (?:назад|temu))|hace \d|há \d"
)
_TIME_IN_WORDS = (" ago", "day", "now", "estern", "eute", "天", "刚", "剛", "前")
_ANOTHER_EVENT = re.compile(
    r"join|regist|since|last (?:seen|visit|activ|login|online|post|repl)|edit(?:ed|é|ado)|modifi|updated|\bseit\b"
    r"|dabei|bearbeitet|geändert|zuletzt|inscri|depuis|ingreso|iscritt|регистр|редакт|注册|註冊|登录|登錄|登録|编辑"
    r"|編輯|修改|加入"
    r"|it is currently|all times|wrote:$|said:$"
)
# These follow the date that they speak of.
_ENDS_ITS_LINE = (":", "bearbeitet", "编辑", "編輯", "修改")
_OF_ANOTHER_EVENT = cython.declare(
    Labels, Labels(r"join|regist|\bedit(?:ed)?\b|lastedit|modified|updated|signature|\bquote\b|user ?(?:stats|extras?)")
)
_OF_A_TIME = cython.declare(Labels, Labels(r"\b(?:date|time)|(?:date|time)\b|\b(?:ago|posted|created|published)\b"))


class Stamp(NamedTuple):
    leaf: int
    day: date | None
    # Whether its words change as it ages.
    ages: bool
    # Whether its day is in markup for machines, and whether it has a time of day. A date of joining seldom has.
    is_marked: bool
    has_clock: bool
    # False for an edit, a quotation or the day that a member joined.
    is_of_posting: bool


def stamps_in(page: Page, leaves: list[Leaf], scores: views.Doubles, calendar: Calendar) -> dict[int, Stamp]:
    """By leaf. `scores` has the chance that each leaf is content."""
    lines: list[Leaf] = []
    in_text: list[Leaf] = []
    leaf: Leaf
    for leaf in leaves:
        if len(leaf.text) <= _LONGEST_LINE and not leaf.node.pre and _may_be_a_time(leaf):
            is_in_text = scores[leaf.index] > 0.8 and not _is_named_as_time(page, leaf)
            (in_text if is_in_text else lines).append(leaf)
    calendar.learn_order([leaf.text for leaf in lines + in_text])
    stamps = {leaf.index: stamp for leaf in lines if (stamp := _stamp(page, leaf, calendar))}
    # A date in a post's text, such as in a log, counts only if the page has no others.
    if len([stamp for stamp in stamps.values() if stamp.is_of_posting and stamp.day]) < 2:
        stamps |= {leaf.index: stamp for leaf in in_text if (stamp := _stamp(page, leaf, calendar))}
    return dict(sorted(stamps.items()))


@cython.cfunc
def _may_be_a_time(leaf: Leaf) -> cython.bint:
    text: str = leaf.text
    if has_digit(text):
        return len(text) <= 4 or _MAY_BE_A_TIME.search(text) is not None
    return len(text) <= 30 and (text.endswith(_TIME_IN_WORDS) or text.startswith(("vor ein", "il y a", "hace un")))


@cython.cfunc
def _is_named_as_time(page: Page, leaf: Leaf) -> cython.bint:
    node: Node = page.pieces[leaf.end_piece - 1].node
    return node.tag == "time" or _OF_A_TIME.around(page, node, 1)


@cython.cfunc
def _stamp(page: Page, leaf: Leaf, calendar: Calendar) -> Stamp | None:
    text: str = leaf.text
    is_named: cython.bint = _is_named_as_time(page, leaf)
    # A count, or a sentence that names a day.
    if (len(text) <= 4 and text.isascii() and not is_named and text != "now") or _is_sentence(text):
        return None
    written, counted, ages, has_clock = calendar.read(text)
    marked = None if written and has_clock else _day_of_attribute(page, leaf, calendar)
    if not (written or ages or (has_clock and len(text) < 60) or (marked and is_named)):
        return None
    before: str = page.leaves[leaf.index - 1].text if leaf.index else ""
    is_other = len(before) <= 22 and not has_digit(before) and _is_another_event(before)
    is_other = is_other or _is_another_event(text) or _OF_ANOTHER_EVENT.around(page, leaf.node, 1)
    return Stamp(leaf.index, written or marked or counted, ages, marked is not None, has_clock, not is_other)


@cython.cfunc
def _is_sentence(text: str) -> cython.bint:
    return len(text) > 30 and text[-1] in ".!?。！？" and not text.endswith("m.")


@cython.cfunc
def _is_another_event(text: str) -> cython.bint:
    """In "3 May 2020, edited 4 May 2020" the first date is still that of the post."""
    label = _ANOTHER_EVENT.search(text.lower())
    if label is None or label[0].endswith(_ENDS_ITS_LINE):
        return label is not None
    return not _MAY_BE_A_TIME.search(text, 0, label.start())


@cython.cfunc
def _day_of_attribute(page: Page, leaf: Leaf, calendar: Calendar) -> date | None:
    """The text may be only "2 hours ago"."""
    piece: Piece
    for piece in page.pieces[leaf.first_piece : leaf.end_piece]:
        if day := _day_on(piece.node, calendar) or _day_on(page.nodes[piece.node.parent], calendar):
            return day
    return None


@cython.cfunc
def _day_on(node: Node, calendar: Calendar) -> date | None:
    for name in _ATTRIBUTES:
        value: str = node.get(name)
        if 8 <= len(value) <= 60 and has_digit(value) and (day := calendar.written_day(value)):
            return day
    return None


def clocks_amid_content(page: Page, scores: views.Doubles) -> int:
    """How many times the content is broken by a short line with a time of day, as a thread's is."""
    clocks: cython.int = 0
    has_passed_one: cython.bint = False
    leaf: Leaf
    for leaf in page.leaves:
        if scores[leaf.index] >= 0.5:
            clocks, has_passed_one = clocks + has_passed_one, False
        elif len(leaf.text) <= _LONGEST_LINE and ":" in leaf.text and CLOCK.search(leaf.text):
            has_passed_one = True
    return clocks


def marked_day(nodes: list[Node], calendar: Calendar) -> date | None:
    """The day in the first element that is empty until a script writes the time into it."""
    node: Node
    for node in nodes:
        if node.size or not (node.tag == "time" or _OF_A_TIME.on(node) or node.get("itemprop").startswith("dateP")):
            continue
        if not _OF_ANOTHER_EVENT.on(node) and (day := _day_on(node, calendar)):
            return day
    return None
