"""What a cell's text looks like: a number with its unit, a date, a time or a mark for a missing value."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Literal, NamedTuple

import cython

from denoise.tables.meaning.units import is_unit

Type = Literal["number", "date", "time", "datetime", "text", "empty"]

_MISSING = frozenset(["n/a", "na", "nan", "null", "none", "mm", "m"])
_BLANKS = "-–—−_.?/*"

COLONS = (":", "：")

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
DATE = (
    r"(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/]\d\d?[-/]\d\d(?:\d\d)?|\d\d?\.\d\d?\.\d{4}|(?:19|20)\d\d[-/][01]\d"
    r"|\d\d?[-/]\d\d?(?= \d\d?:)"
    rf"|(?:\d{{4}}年)?\d\d?月(?:\d\d?日)?|\d{{4}}年|\d\d?(?:st|nd|rd|th|\.)?[- ]{_MONTH}(?:,?[- ]\d{{2,4}})?"
    rf"|{_MONTH} \d\d?(?:st|nd|rd|th)?(?:,? \d{{4}})?|{_MONTH},? \d{{4}})"
)
TIME = r"(?:\d\d?:\d\d(?::\d\d)?(?:\.\d{1,9})?(?: ?[ap]\.?m\.?)?|\d\d? ?[ap]m|\d\d?时(?:\d\d?分)?)"
_ZONE = r"(?: ?(?:z|[a-z]{2,3}t|utc|[-+]\d\d:?\d\d))?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6},? )?"
MOMENT = re.compile(rf"{_WEEKDAY}(?P<date>{DATE})?(?:,? |t)?(?P<time>{TIME}{_ZONE})?", re.IGNORECASE)
_QUANTITY = re.compile(
    r"(?P<bound>[<>~≈±≤≥])? ?(?P<currency>(?:US)?[$€£¥￥₹₩])? ?"
    r"(?P<digits>[-+−–]?(?:\d{1,3}(?:[ ']\d{3})+(?:[.,]\d+)?|\d+(?:(?:,\d\d)*(?:[.,]\d{3})+)?(?:[.,]\d+)?|\.\d+)"
    r"(?:[eE][-+]?\d+)?)"
    r" ?(?P<unit>[^\d\s(][^\s(]{0,9}(?: [CF])?)?(?: ?\([^()]*\))?"
)
FROM_FULL_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)}
_LONGEST_VALUE = 40


class Value(NamedTuple):
    type: Type
    unit: str | None = None


_EMPTY, _TEXT = Value("empty"), Value("text")


@cython.ccall
def has_digit(text: str) -> cython.bint:
    for char in text:  # noqa: SIM110 - compiled, a loop is ten times quicker than a generator
        if char.isdecimal():
            return True
    return False


@cython.ccall
def read_value(cell: str) -> Value:
    """Recognise a cell, without changing it: "21.5 °C" is a number in °C, and "N/A" is empty."""
    if len(cell) > _LONGEST_VALUE:
        return _TEXT
    if has_digit(cell):
        return _read_with_digits(cell)
    return _EMPTY if not cell.strip(_BLANKS) or (len(cell) < 5 and cell.lower() in _MISSING) else _TEXT


# Several steps read the same table's cells in turn.
@lru_cache(maxsize=4096)
def _read_with_digits(cell: str) -> Value:
    if not cell.isascii():
        cell = cell.translate(FROM_FULL_WIDTH)
    quantity = _QUANTITY.fullmatch(cell)
    if quantity and (not quantity["unit"] or is_unit(quantity["unit"])):
        return Value("number", quantity["currency"] or quantity["unit"])
    if moment := MOMENT.fullmatch(cell):
        return Value("time" if not moment["date"] else "datetime" if moment["time"] else "date")
    return _TEXT


class Amount(NamedTuple):
    # The sign, digits and marks. A bound, such as "<0.1", has none.
    numeral: str | None
    unit: str | None


def amount_of(cell: str) -> Amount | None:
    """A number and whatever single word follows it, as in "-3,5 °C" or "41 spaces"."""
    if len(cell) > _LONGEST_VALUE or read_value(cell).type not in ("number", "text"):
        return None
    quantity = _QUANTITY.fullmatch(cell.translate(FROM_FULL_WIDTH))
    if not quantity or not ((unit := quantity["unit"]) is None or unit.isalpha() or is_unit(unit)):
        return None
    return Amount(None if quantity["bound"] else quantity["digits"], unit)


@cython.ccall
def is_typed(cell: str) -> cython.bint:
    """Whether the cell is a number, a date or a time."""
    return has_digit(cell) and read_value(cell) is not _TEXT


@cython.ccall
def ends_in_colon(text: str) -> cython.bint:
    return len(text) > 0 and text[-1] in ":："


@cython.ccall
def squeeze(text: str) -> str:
    """The text on one line, with single spaces."""
    # Most cells are like that already, and looking is several times quicker than splitting.
    after_space: cython.bint = True
    for char in text:
        if char.isspace() and (after_space or char != " "):
            return " ".join(text.split())
        after_space = char == " "
    return text[:-1] if after_space else text
