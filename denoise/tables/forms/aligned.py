"""Lines whose cells are set apart by spaces, in columns of fixed width or not."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import takewhile
from operator import or_
from statistics import mode
from unicodedata import east_asian_width

from denoise.config import Tables
from denoise.tables.choice.regularity import Grid, Interpretation
from denoise.tables.forms.lines import Line, Stretch, runs
from denoise.tables.meaning.columns import MAX_HEADER_ROWS, SAMPLED_ROWS, sample
from denoise.tables.meaning.values import DATE, TIME, is_typed, read_value, squeeze

Span = tuple[int, int]

_LONGEST_LINE = 2000
_WORD = re.compile(r"\S+")
_NUMERAL = re.compile(r"(?<!\S)[-+.]?\d")
_TIMESTAMP_OR_WORD = re.compile(rf"{DATE} {TIME}(?!\S)|\S+", re.IGNORECASE)
_WIDE_GAP = re.compile(r"\s{2,}")
_INK = bytes(code != ord(" ") for code in range(256))
# Stands for the second half of a character that is two columns wide.
_FILLER = "\0"


def aligned_stretches(lines: Sequence[Line], settings: Tables) -> Iterator[Stretch]:
    widths = [_width(line.text) for line in lines]
    free = 0
    for run in runs(lines, widths, lambda above, below: abs(above - below) <= 0.3 * max(above, below)):
        if run.start < free:
            continue
        if len(run) * mode(widths[run.start : run.stop]) > settings.max_cells:
            yield Stretch(run.start, run.stop, None)
            continue
        yield from _split_at_spaces(lines, run, free)
        if fixed := _fixed_width(lines, run, free):
            # Lines of words alone may yet prove to be the header of what follows.
            if not all(_is_wordy(line.text) for line in lines[fixed.start : fixed.end]):
                free = fixed.end
            yield fixed


def _width(line: str) -> int:
    """The number of words, if wide gaps or numerals make the line look like a row; else 1."""
    words = len(line.split())
    is_row = "  " in line.strip() or "\t" in line.strip() or 2 * len(_NUMERAL.findall(line)) >= words
    return words if is_row else 1


def _split_at_spaces(lines: Sequence[Line], run: range, free: int) -> Iterator[Stretch]:
    """Interpretations that need no alignment. They cannot place a missing value, so every row must be whole."""
    # A header with single spaces does not look like a row, so the lines above are tried too.
    first = max(free, run.start - 2)
    texts = [line.text.strip() for line in lines[first : run.stop]]
    readings = {"wide gaps": [[squeeze(cell) for cell in _WIDE_GAP.split(text)] for text in texts]}
    readings["spaces"] = [text.split() for text in texts]
    if ":" in texts[-1]:
        stamped = [_TIMESTAMP_OR_WORD.findall(text) for text in texts]
        header = next((row for row in stamped[:2] if not any(map(is_typed, row))), [])
        if len(header) != len(readings["spaces"][-1]):
            readings["spaces"] = stamped
    for name, rows in readings.items():
        width = mode(map(len, rows))
        whole = [i for i, row in enumerate(rows) if len(row) == width]
        if len(whole) > 1 and whole[1] > whole[0] + 1:
            del whole[0]
        if len(whole) == whole[-1] - whole[0] + 1 and len(whole) >= max(2, 0.8 * len(run)):
            start, end = whole[0], whole[-1] + 1
            yield Stretch(first + start, first + end, Interpretation(name, rows[start:end]))


def _fixed_width(lines: Sequence[Line], run: range, free: int) -> Stretch | None:
    """Find the gutters of the body, then take in the lines above and below that keep to them."""
    body = _body(lines, run)
    if any(len(lines[i].text) > _LONGEST_LINE for i in run):
        return None
    texts = [_in_columns(lines[i].text) for i in body]
    spans = _inked(texts)
    if len(texts) > 4 and len(inner := _inked(texts[1:-1])) > len(spans) + 1:
        # A title or a note runs across the gutters.
        body, texts, spans = body[1:-1], texts[1:-1], inner
    if len(spans) < 2:
        return None

    def fits(i: int) -> bool:
        return len(lines[i].text) <= _LONGEST_LINE and _keeps_to(spans, _in_columns(lines[i].text))

    def continues(i: int) -> bool:
        is_bare_key = is_typed(lines[i].text.strip()) and not lines[i].after_blank
        return (i < run.stop or is_bare_key) and fits(i)

    def heads(i: int) -> bool:
        is_apart = lines[i + 1].after_blank and i + 1 < body.start
        # A stub, such as a time zone, may stand between the names and the body.
        is_full = any(len(line.text.split()) > max(1, 0.5 * len(spans)) for line in lines[max(free, i - 1) : i + 1])
        return not is_apart and (i >= run.start or is_full) and fits(i)

    above = list(takewhile(heads, range(body.start - 1, max(free, body.start - MAX_HEADER_ROWS - 1) - 1, -1)))
    below = list(takewhile(continues, range(body.stop, len(lines))))
    start, end = body.start - len(above), body.stop + len(below)
    texts = [_in_columns(line.text) for line in lines[start:end]]
    header = [text for text in texts[: len(above)] if _is_wordy(text)]
    if header:
        spans = _with_empty_columns(spans, max(header, key=len))
    rows = [_cut(spans, text) for text in texts]
    rows = _close_gutters(rows, len(header), _single_spaces(spans, texts[len(header) :][:SAMPLED_ROWS]))
    if len(header) > 1 and not any(rows[len(header) - 1][1:]) and not rows[len(header) - 2][0]:
        stub = rows.pop(len(header) - 1)
        rows[len(header) - 2][0] = stub[0]
    return Stretch(start, end, Interpretation("fixed width", rows))


def _body(lines: Sequence[Line], run: range) -> range:
    """The longest part of a run between rules, less the lines of words that head lines of numbers."""
    cuts = [run.start, *(i for i in run[1:] if lines[i].after_rule), run.stop]
    body = max(reversed(list(map(range, cuts, cuts[1:]))), key=len)
    wordy = len(list(takewhile(lambda i: _is_wordy(lines[i].text), body)))
    return body[wordy:] if wordy <= MAX_HEADER_ROWS and wordy < len(body) - 1 else body


def _is_wordy(line: str) -> bool:
    return 8 * len(_NUMERAL.findall(line)) < len(line.split())


def _in_columns(line: str) -> str:
    """The line with one character for each column that it takes on a screen."""
    if not line.isascii():
        line = line.replace("\u3000", "  ")
        line = "".join(char + _FILLER if east_asian_width(char) in "WF" else char for char in line)
    return line.expandtabs()


def _inked(texts: list[str]) -> list[Span]:
    """The stretches of columns in which any line has a character."""
    ink = reduce(or_, (int.from_bytes(text.encode("ascii", "replace").translate(_INK), "little") for text in texts))
    return [match.span() for match in re.finditer(b"\1+", ink.to_bytes(max(map(len, texts)), "little"))]


def _touched(spans: list[Span], word: Span) -> range:
    first = bisect_right(spans, word[0], key=lambda span: span[1])
    return range(first, bisect_right(spans, word[1] - 1, key=lambda span: span[0]))


def _keeps_to(spans: list[Span], text: str) -> bool:
    """Whether hardly any word crosses a gutter. A gutter of one space may lie inside a cell, so it counts less."""
    words = [_touched(spans, word.span()) for word in _WORD.finditer(text)]
    crossed = sum(1 if spans[x + 1][0] - spans[x][1] > 1 else 0.5 for touched in words for x in touched[:-1])
    return crossed <= max(0.5, 0.15 * len(words))


def _with_empty_columns(spans: list[Span], header: str) -> list[Span]:
    """Add the columns that have a name and no value."""
    names = [word.span() for word in re.finditer(r"\S+(?: \S+)*", header)]
    lone = [name for name in names if not _touched(spans, name)]
    return sorted(spans + lone) if len(names) >= len(spans) + len(lone) else spans


def _cut(spans: list[Span], text: str) -> list[str]:
    """Give each word to the column that it overlaps most, or to the nearest."""
    cells = [""] * len(spans)
    for word in _WORD.finditer(text):
        start, end = word.span()
        touched = _touched(spans, (start, end))
        x = touched.start
        if len(touched) != 1:
            near = touched or range(max(0, x - 1), min(len(spans), x + 1))
            x = max(near, key=lambda x: min(end, spans[x][1]) - max(start, spans[x][0]))
        cells[x] = f"{cells[x]} {word[0]}" if cells[x] else word[0]
    return cells if _FILLER not in text else [cell.replace(_FILLER, "") for cell in cells]


def _single_spaces(spans: list[Span], texts: list[str]) -> list[bool]:
    """For each gutter, whether it is a single space in most of the lines that go on after it."""
    before = [[text[start - 2] for text in texts if text[start:end].strip()] for start, end in spans[1:]]
    return [2 * chars.count(" ") <= len(chars) for chars in before]


def _close_gutters(rows: Grid, header_rows: int, is_narrow: list[bool]) -> Grid:
    """Join neighbouring columns that are parts of one value, such as "14 MB" or two words of a name."""
    header, body = rows[:header_rows], sample(rows[header_rows:])
    starts = [0]
    for x in range(1, len(rows[0])):
        before = slice(max(starts[-1], x - 3), x)
        pairs = [(" ".join(filter(None, row[before])), row[x]) for row in body if row[x]]
        named = any(row[x] for row in header) and any(any(row[before]) for row in header)
        is_own_column = named and any(is_typed(left) or is_typed(right) for left, right in pairs)
        if is_own_column or not _are_parts(pairs, is_narrow[x - 1]):
            starts.append(x)
    ends = [*starts[1:], len(rows[0])]
    return [[" ".join(filter(None, row[start:end])) for start, end in zip(starts, ends, strict=True)] for row in rows]


def _are_parts(pairs: list[tuple[str, str]], is_narrow: bool) -> bool:
    dates = sum(bool(left) and read_value(f"{left} {right}").type in ("date", "datetime") for left, right in pairs)
    if not is_narrow:
        return 2 * dates > len(pairs) and not any(is_typed(left) and ":" in right for left, right in pairs)
    return 2 * dates > len(pairs) or 2 * sum(is_typed(right) for _, right in pairs) <= len(pairs)
