"""The numbers of a column, read with the decimal mark that the column itself shows."""

import re
from collections.abc import Iterable
from math import isfinite
from typing import Literal

from denoise.tables.meaning.units import unit_key

DecimalMark = Literal[".", ","]

_SIGNS = str.maketrans({"−": "-", "–": "-", " ": None, "'": None})
_READABLE = {
    mark: re.compile(
        rf"[-+]?(?:\d*|[1-9]\d{{0,2}}(?:\{other}\d\d)*(?:\{other}\d{{3}})+)(?:\{mark}\d+)?(?:[eE][-+]?\d+)?"
    )
    for mark, other in (".,", ",.")
}
# Loggers write nines where they have no reading: 99.0, 999, -9999.
_NINES = re.compile(r"-?9{2,}(?:[.,](?:0+|9+))?")
# Such a value counts as a reading only if it is at most this many times the largest other one of its column.
_FAR_OUT = 3
# It always does where it is a usual value of its unit: a load of 99%, a pressure of 999 hPa.
_USUAL_UP_TO = {"%": 100, "%rh": 100, "hpa": 1100, "mb": 1100, "mbar": 1100, "百帕": 1100, "гпа": 1100}


def decimal_mark(numerals: Iterable[str]) -> DecimalMark | None:
    """The mark with which all of these can be read, if there is just one: "1,5" settles that "1,234" is 1.234."""
    marked = [numeral.translate(_SIGNS) for numeral in numerals if "." in numeral or "," in numeral]
    marks: tuple[DecimalMark, ...] = (".", ",")
    possible = [mark for mark in marks if all(map(_READABLE[mark].fullmatch, marked))]
    return possible[0] if len(possible) == 1 else None


def read_numbers(
    numerals: list[str | None], fallback: DecimalMark | None, unit: str | None = None
) -> list[float | None]:
    """The values of a column. `fallback` is the table's decimal mark. What is missing or ambiguous is None."""
    mark = decimal_mark(filter(None, numerals)) or fallback
    values = [_read(numeral, mark) if numeral else None for numeral in numerals]
    nines = {y for y, numeral in enumerate(numerals) if numeral and _NINES.fullmatch(numeral)}
    others = [abs(value) for y, value in enumerate(values) if value is not None and y not in nines]
    # With no other value to stand out from, 99 is a reading.
    ceiling = max(_FAR_OUT * max(others) if others else 100, _USUAL_UP_TO.get(unit_key(unit or ""), 0))
    return [None if y in nines and not -99 < (value or 0) <= ceiling else value for y, value in enumerate(values)]


def _read(numeral: str, mark: DecimalMark | None) -> float | None:
    numeral = numeral.translate(_SIGNS)
    if not mark or not _READABLE[mark].fullmatch(numeral):
        mark = decimal_mark([numeral])
    if mark is None and ("." in numeral or "," in numeral):
        return None
    value = float(numeral.replace("," if mark != "," else ".", "").replace(",", "."))
    return value if isfinite(value) else None
