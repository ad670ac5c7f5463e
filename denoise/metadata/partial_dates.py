"""Dates that blogs draw as a calendar's leaf, in pieces and in any order, or give without their year."""

import re
from collections.abc import Iterator
from datetime import date

from denoise.metadata.dates import Locale, make_date, parse_date
from denoise.metadata.months import month_of

_LONGEST_LEAF = 20
# Pieces in elements of their own may have nothing between them: "Mar252024".
_PIECE = re.compile(r"[^\W\d]+|(?:19|20)\d\d(?!\d)|\d\d?(?=\d{4}(?!\d))|\d+")
_DAY_AND_MONTH = re.compile(r"(?<![\d:])(\d\d?)(?:st|nd|rd|th|\.)?\s?([^\W\d]{3,12})\b(?!\.?,? \d{4})")
_MONTH_AND_DAY = re.compile(r"\b([^\W\d]{3,12})\.?\s?(\d\d?)(?![\d:]|\w{0,2},? \d{4})")


def date_in_pieces(texts: list[str], locale: Locale) -> date | None:
    """The date that the first of these lines make up, if they hold nothing else."""
    pieces: list[str] = []
    for text in texts:
        if len(text) > _LONGEST_LEAF or len(pieces) >= 3:
            break
        pieces += _PIECE.findall(text)
    numbers = sorted((piece for piece in pieces if piece.isdecimal()), key=lambda number: len(number) == 4)
    if len(pieces) != 3 or len(numbers) < 2 or len(numbers[0]) > 2:
        return None
    if len(numbers) == 3:
        return parse_date("/".join(pieces), locale) if len(numbers[2]) == 4 else None
    month = month_of(next(piece for piece in pieces if not piece.isdecimal()), locale.language)
    # A short year is known only by its place after day and month.
    if len(numbers[1]) == 2 and not pieces[1].isdecimal():
        return make_date(f"20{numbers[1]}", month, numbers[0]) if int(numbers[1]) < 40 else None
    return make_date(numbers[1], month, numbers[0]) if len(numbers[1]) == 4 else None


def days_of_month(text: str, month: date, language: str | None) -> Iterator[date | None]:
    """The days of a known month that the text names without a year."""
    pairs = [*_DAY_AND_MONTH.findall(text), *((day, name) for name, day in _MONTH_AND_DAY.findall(text))]
    return (make_date(month.year, month.month, day) for day, name in pairs if month_of(name, language) == month.month)
