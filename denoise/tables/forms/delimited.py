"""Lines whose cells are separated by a character."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import eq
from statistics import mode

from denoise.config import Tables
from denoise.tables.choice.regularity import Grid, Interpretation
from denoise.tables.forms.lines import Line, Stretch, runs
from denoise.tables.meaning.values import has_digit, is_typed, squeeze

DELIMITERS = {"\t": "tabs", "|": "bars", "│": "bars", ";": "semicolons", ",": "commas"}
# A colon between digits belongs to a time, and one before a slash to a URL.
_COLON = re.compile(r"[:：](?:(?<=：)|(?<!\d:)(?![/:])|(?=\s))")
_LOOSE_GAP = re.compile(r"[^\s,]  +[^\s,]")
_OPEN_QUOTE = re.compile(r'(?:^|[,;\t])"[^"]*$')
_CLOSING_QUOTE = re.compile(r'[^"]*"\s*(?:[,;\t]|$)')
# A quoted part, and the rest of the cell. The csv module is of no use here: it refuses cells past a global limit.
_CSV_CELL = {mark: re.compile(rf'(?: *"((?:[^"]++|"")*+)")?([^{mark}]*){mark}') for mark in "\t;,"}
_LONGEST_NAME = 60


def split_at_colons(line: str, most: int = 0) -> list[str]:
    return [squeeze(cell) for cell in _COLON.split(line, maxsplit=most)]


def split_at(delimiter: str, line: str) -> list[str]:
    """The cells of one line, with quotes read as in CSV."""
    if delimiter in "|│":
        line = line.strip()
        if line.startswith(delimiter) and line.endswith(delimiter):
            line = line[1:-1]
    elif '"' in line:
        cells = _CSV_CELL[delimiter].findall(line + delimiter)
        return [squeeze(quoted.replace('""', '"') + rest) for quoted, rest in cells]
    return [squeeze(cell) for cell in line.split(delimiter)]


def join_quoted(lines: list[Line]) -> list[Line]:
    """Put a quoted cell that runs over several lines back on one."""
    unpaired = [i for i, line in enumerate(lines) if line.text.count('"') % 2]
    joined: list[Line] = []
    done = 0
    for opening, closing in pairwise(unpaired):
        opens = opening >= done and _OPEN_QUOTE.search(lines[opening].text.replace('""', ""))
        if opens and _CLOSING_QUOTE.match(lines[closing].text.replace('""', "")):
            text = " ".join(line.text for line in lines[opening : closing + 1])
            joined += [*lines[done:opening], lines[opening]._replace(text=text)]
            done = closing + 1
    return joined + lines[done:]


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
