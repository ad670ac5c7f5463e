"""The lines of a page that say when something was posted."""

from __future__ import annotations

import re
from dataclasses import dataclass
from datetime import date

import cython

from denoise.fields.markup import Labels, has_digit
from denoise.fields.times import CLOCK, Calendar
from denoise.metadata.dates import Locale
from denoise.page.nodes import Leaf, Node
from denoise.page.page import Page

_LONGEST_LINE = cython.declare(cython.int, 110)
_ATTRIBUTES = ("datetime", "title", "data-time", "data-timestamp", "data-date", "content")
_MAY_BE_A_TIME = re.compile(
    r"\d[:h月年]\d|\d[-./]\d\d?[-./]\d|(?:19|20)\d\d|\d(?:st|nd|rd|th|\.)? [A-Za-z]{3}|[A-Z][a-z]{2,8}\.? \d|前"
    r"|\d\w{0,3} ago"
    r"|назад|temu|[vV]or \d|y a \d|[hH](?:ace|á) \d"
)
_TIME_IN_WORDS = re.compile(r"(?i) ago\b|day$|now$|^vor ein|il y a|hace un|gestern|heute|[天刚剛前]$")
_ANOTHER_EVENT = re.compile(
    r"(?i)join|regist|since|last (?:seen|visit|activ|login|online|post|repl)|edit(?:ed|é|ado)|modifi|updated|\bseit\b"
    r"|dabei|bearbeitet|geändert|zuletzt|inscri|depuis|ingreso|iscritt|регистр|редакт|注册|註冊|登录|登錄|编辑|編輯"
    r"|加入"
    r"|wrote:$|said:$"
)
_OF_ANOTHER_EVENT = Labels(r"join|regist|\bedit(?:ed)?\b|lastedit|modified|signature|\bquote\b|user ?(?:stats|extras?)")


@dataclass(frozen=True, slots=True)
class Stamp:
    leaf: int
    day: date | None
    # Whether its words change as it ages.
    ages: bool
    # With a time of day, or in markup for machines. A date of joining seldom is.
    is_exact: bool
    # False for an edit, a quotation or the day that a member joined.
    is_of_posting: bool


def stamps_in(page: Page, leaves: list[Leaf], locale: Locale) -> list[Stamp]:
    lines = [leaf for leaf in leaves if len(leaf.text) <= _LONGEST_LINE and _may_be_a_time(leaf.text)]
    calendar = Calendar(locale, page.capture.fetched_at, [leaf.text for leaf in lines])
    return [stamp for leaf in lines if (stamp := _stamp(page, leaf, calendar))]


@cython.cfunc
def _may_be_a_time(text: str) -> cython.bint:
    if has_digit(text):
        return len(text) <= 4 or _MAY_BE_A_TIME.search(text) is not None
    return len(text) <= 30 and _TIME_IN_WORDS.search(text) is not None


def _stamp(page: Page, leaf: Leaf, calendar: Calendar) -> Stamp | None:
    text = leaf.text
    written = calendar.written_day(text) if len(text) > 5 and not text.isdecimal() else None
    ages = not written and calendar.is_relative(text)
    has_clock = CLOCK.search(text) is not None
    if not (written or ages or (has_clock and len(text) < 60) or leaf.node.tag == "time"):
        return None
    # A sentence that names a day.
    if text[-1] in ".!?。！？" and len(text) > 30 and not text.endswith("m."):
        return None
    marked = None if written and has_clock else _marked_day(page, leaf, calendar)
    day = written or marked or (calendar.relative_day(text) if ages else None)
    before = page.leaves[leaf.index - 1].text if leaf.index else ""
    is_labelled = len(before) <= 22 and not has_digit(before) and _is_another_event(before)
    is_other = is_labelled or _is_another_event(text) or _OF_ANOTHER_EVENT.around(page, leaf.node, 1)
    return Stamp(leaf.index, day, ages, has_clock or marked is not None, not is_other)


def _is_another_event(text: str) -> bool:
    """In "3 May 2020, edited 4 May 2020" the first date is still that of the post."""
    label = _ANOTHER_EVENT.search(text)
    return label is not None and (label[0].endswith(":") or not _MAY_BE_A_TIME.search(text, 0, label.start()))


def _marked_day(page: Page, leaf: Leaf, calendar: Calendar) -> date | None:
    """The day in an attribute of a line, whose text may be only "2 hours ago"."""
    for piece in page.pieces[leaf.first_piece : leaf.end_piece]:
        node: Node
        for node in (piece.node, page.nodes[piece.node.parent]):
            for name in _ATTRIBUTES:
                value: str = node.get(name)
                if 8 <= len(value) <= 60 and (day := calendar.written_day(value)):
                    return day
    return None
