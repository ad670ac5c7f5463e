"""Lines whose cells are separated by a character."""

import csv
import re
from collections.abc import Iterator, Sequence
from operator import eq
from statistics import mode

from denoise.config import Tables
from denoise.tables.lines import Line, Stretch, runs
from denoise.tables.regularity import Grid, Interpretation
from denoise.tables.values import has_digit, is_typed, squeeze

DELIMITERS = {"\t": "tabs", "|": "bars", "│": "bars", ";": "semicolons", ",": "commas"}
# A colon between digits belongs to a time, and one before a slash to a URL.
_COLON = re.compile(r"：|(?<!\d):(?![/:])|:(?=\s)")
_LOOSE_GAP = re.compile(r"[^\s,]  +[^\s,]")
_OPEN_QUOTE = re.compile(r'(?:^|[,;\t])"[^"]*$')
_QUOTED_LINES = 20
_LONGEST_NAME = 60


def split_at_colons(line: str, most: int = 0) -> list[str]:
    return [squeeze(cell) for cell in _COLON.split(line, maxsplit=most)]


def split_at(delimiter: str, line: str) -> list[str]:
    """The cells of one line, with quotes read as in CSV."""
    if delimiter in "|│":
        line = line.strip()
        if line.startswith(delimiter) and line.endswith(delimiter):
            line = line[1:-1]
    elif '"' in line and len(line) < csv.field_size_limit():
        return [squeeze(cell) for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))]
    return [squeeze(cell) for cell in line.split(delimiter)]


def join_quoted(lines: list[Line]) -> list[Line]:
    """Put a quoted cell that runs over several lines back on one."""
    joined, i = [], 0
    while i < len(lines):
        line, end = lines[i], i + 1
        if line.text.count('"') % 2 and _OPEN_QUOTE.search(line.text.replace('""', "")):
            following = range(i + 1, min(len(lines), i + _QUOTED_LINES))
            end = next((j + 1 for j in following if lines[j].text.count('"') % 2), end)
            line = line._replace(text=" ".join(part.text for part in lines[i:end]))
        joined.append(line)
        i = end
    return joined


def delimited_stretches(lines: Sequence[Line], settings: Tables) -> Iterator[Stretch]:
    whole = "".join(line.text for line in lines)
    for delimiter, name in DELIMITERS.items():
        if whole.count(delimiter) < 2:
            continue
        widths = [_width(delimiter, line.text) for line in lines]
        for run in runs(lines, widths, eq):
            texts = [line.text for line in lines[run.start : run.stop]]
            if delimiter == "," and 2 * sum(bool(_LOOSE_GAP.search(text)) for text in texts) > len(texts):
                continue  # These commas stand inside the cells of aligned columns.
            if len(run) * mode(widths[run.start : run.stop]) > settings.max_cells:
                yield Stretch(run.start, run.stop, None, delimited=True)
            elif stretch := _trimmed(name, [split_at(delimiter, text) for text in texts], run):
                yield stretch


def _width(delimiter: str, line: str) -> int:
    if '"' in line and delimiter in line:
        return len(split_at(delimiter, line))
    # Tabs that indent a line of prose or code separate nothing.
    return line.count(delimiter) + 1 if delimiter != "\t" or "\t" in line.lstrip("\t") or has_digit(line) else 1


def _trimmed(name: str, rows: Grid, run: range) -> Stretch | None:
    """Drop the titles and notes at both ends. What is left must mostly agree on its width."""
    width = mode(map(len, rows))

    def belongs(row: list[str]) -> bool:
        filled = sum(map(bool, row))
        is_short_row = 2 * len(row) > width > len(row) and any(map(is_typed, row))
        return filled > 1 and (len(row) == width or is_short_row or (abs(len(row) - width) == 1 and width > 3))

    inside = [i for i, row in enumerate(rows) if belongs(row)]
    if len(inside) < max(2, 0.6 * sum(map(any, rows))):
        return None
    kept = [row for row in rows[inside[0] : inside[-1] + 1] if any(row)]
    return Stretch(run.start + inside[0], run.start + inside[-1] + 1, Interpretation(name, kept), delimited=True)


def named_values(lines: Sequence[Line]) -> Iterator[Stretch]:
    """Runs of lines such as "Dew point: 11.2"."""
    rows = [_COLON.split(line.text, maxsplit=1) for line in lines]
    widths = [2 if len(row) == 2 and row[1].strip() and not is_typed(row[0].strip()) else 1 for row in rows]
    for run in runs(lines, widths, eq):
        cells = [[squeeze(cell) for cell in row] for row in rows[run.start : run.stop]]
        # Keys in lower case that are indented are those of a configuration file.
        is_setting = all(name.lstrip("- ")[:1].islower() for name, _ in cells) and any(
            row[0][:1].isspace() for row in rows[run.start : run.stop]
        )
        is_log = any(len(name) > _LONGEST_NAME or (name[:1].isdigit() and ":" in name) for name, _ in cells)
        if (
            len(cells) >= 4
            and not (is_setting or is_log)
            and 2 * sum(is_typed(value) for _, value in cells) >= len(cells)
        ):
            yield Stretch(run.start, run.stop, Interpretation("colons", cells))
