"""The lines of a plain text, and the stretches of them that may be tables."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from denoise.tables.choice.regularity import Interpretation
from denoise.tables.meaning.values import has_digit

_RULE = re.compile(r"[-=_+|:*~#\s─-╿]*")
# Terminal colours and control characters.
_UNPRINTED = re.compile(r"\x1b\[[\d;]{0,20}m|[\0-\x08\x0e-\x1b\x7f\ufeff]")
# Not `splitlines`, which also breaks at characters that may stand in a cell, such as U+2028.
_LINE_END = re.compile(r"\r\n?|\n")
_STROKE = re.compile(r"[-=_*~─━═]{3}|-\+-")


class Line(NamedTuple):
    text: str
    # What stood between this line and the one before it.
    after_blank: bool
    after_rule: bool


@dataclass(frozen=True, slots=True)
class Stretch:
    """An interpretation of the lines from `start` up to `end`. None stands for one with too many cells."""

    start: int
    end: int
    interpretation: Interpretation | None
    # Whether a delimiter marks the columns, which spacing then cannot overrule.
    delimited: bool = False


def read_lines(text: str) -> list[Line]:
    """The lines that say something, without empty ones and rules."""
    lines = []
    blank = rule = False
    for line in _LINE_END.split(_UNPRINTED.sub("", text).replace("\xa0", " ")):
        if not line or line.isspace():
            blank = True
        elif _RULE.fullmatch(line) and _STROKE.search(line):
            rule = True
        else:
            lines.append(Line(line, blank, rule))
            blank = rule = False
    is_double_spaced = len(lines) > 2 and 4 * sum(line.after_blank for line in lines) > 3 * (len(lines) - 1)
    return [line._replace(after_blank=False) for line in lines] if is_double_spaced else lines


def runs(lines: Sequence[Line], widths: Sequence[int], alike: Callable[[int, int], bool]) -> Iterator[range]:
    """Runs of two or more lines that have several cells each.

    A run goes on past an empty line if the widths on both sides are alike and no new header follows.
    """
    start = 0
    for i in range(1, len(lines) + 1):
        ends = i == len(lines) or widths[i] < 2 or widths[i - 1] < 2
        if not ends and lines[i].after_blank:
            is_header = has_digit(lines[i - 1].text) and not has_digit(lines[i].text)
            ends = is_header or not alike(widths[i - 1], widths[i])
        if ends:
            if i - start >= 2:
                yield range(start, i)
            start = i
