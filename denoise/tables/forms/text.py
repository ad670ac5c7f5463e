"""Tables in plain text and in <pre> blocks."""

import re
from collections.abc import Iterator, Sequence

from denoise.tables.allowance import Allowance, TooLargeError
from denoise.tables.choice.regularity import Grid, most_regular
from denoise.tables.forms.aligned import aligned_stretches
from denoise.tables.forms.delimited import delimited_stretches, join_quoted, named_values
from denoise.tables.forms.lines import Line, Stretch, read_lines
from denoise.tables.meaning.columns import MAX_HEADER_ROWS, column_type, guess_header_rows, read_columns, sample
from denoise.tables.meaning.values import is_typed, squeeze
from denoise.tables.table import Draft, LostTable, Place, Sighting, padded

_CODE = re.compile(
    r"""[{};\\,(\[]$                                    # how statements end
    | ^\s*(?:[\[({$]|//|/\*|>>>|\#define|</?[a-z]+[ >])  # prompts, comments and tags
    | \w\(['"\w]*[,)]                                    # a call
    | \s[-+:=!]?=>?\s                                    # an assignment
    | \s(?:\#|//)\s                                      # a trailing comment""",
    re.VERBOSE,
)
_LINE_WITH_NUMBER = re.compile(r"[ \t,;|:：][-+]?\d.*")
_RULE_LINE = re.compile(r"\n[ +|:├┼╞]*[-=─═]{3}")
_LONGEST_CAPTION = 120
_LINE_READ = 200
_LINES_READ = 24
_CONTEXT_LINES = 12
# A file may explain its columns in the lines above them.
_NOTES_READ = 40


def may_hold_table(text: str) -> bool:
    """A quick test that spares most blocks of code the search."""
    breaks = text.count("\n")
    if breaks < 2:
        return False
    if _RULE_LINE.search(text):
        return True
    if len(_LINE_WITH_NUMBER.findall(text)) < max(2, min(8, 0.4 * breaks)):
        return False
    return not _is_code(text.split("\n", _LINES_READ)[:_LINES_READ])


def _is_code(lines: list[str]) -> bool:
    return 3 * sum(bool(_CODE.search(line[:_LINE_READ].rstrip())) for line in lines) > len(lines)


def text_tables(text: str, place: Place, allowance: Allowance) -> list[Sighting]:
    lines, settings = join_quoted(read_lines(text)), allowance.settings
    stretches = [*delimited_stretches(lines, settings), *named_values(lines), *aligned_stretches(lines, settings)]
    opening = " ".join(line.text[:_LONGEST_CAPTION] for line in lines[:_CONTEXT_LINES])
    place = place._replace(context=f"{place.context} {opening}")
    found: list[Sighting | None] = []
    for rivals in sorted(_rivals(stretches, len(lines)), key=lambda rivals: rivals[0].start):
        if allowance.is_used_up:
            break
        try:
            found.append(_read(lines, rivals, place, allowance))
        except TooLargeError as error:
            found.append(LostTable.too_large(place.path, error))
    return list(filter(None, found))


def _rivals(stretches: list[Stretch], line_count: int) -> Iterator[list[Stretch]]:
    """Group the stretches that read about the same lines, and drop those that read a part of a longer one."""
    groups: list[list[Stretch]] = []
    owner: list[list[Stretch] | None] = [None] * line_count
    for stretch in sorted(stretches, key=lambda stretch: stretch.start - stretch.end):
        length = stretch.end - stretch.start
        group = owner[stretch.start + length // 2]
        if group is None:
            groups.append([stretch])
            owner[stretch.start : stretch.end] = [groups[-1]] * length
        elif length >= (0.6 if stretch.delimited else 1) * (group[0].end - group[0].start):
            group.append(stretch)
    for group in groups:
        delimited = [stretch for stretch in group if stretch.delimited]
        longest = [each for each in delimited if each.end - each.start == delimited[0].end - delimited[0].start]
        # Beside another delimiter, commas are decimal marks.
        without_commas = [each for each in longest if not each.interpretation or each.interpretation.name != "commas"]
        yield without_commas or longest or group


def _read(lines: Sequence[Line], rivals: list[Stretch], place: Place, allowance: Allowance) -> Sighting | None:
    interpretations = [stretch.interpretation for stretch in rivals if stretch.interpretation]
    if not interpretations:
        allowance.refuse_cells()
    pairs = [candidate for candidate in interpretations if candidate.name == "colons"]
    choice = most_regular(pairs or interpretations, allowance.settings)
    if choice is None:
        return None
    stretch = next(rival for rival in rivals if rival.interpretation and rival.interpretation.rows is choice.rows)
    own = lines[stretch.start : stretch.end]
    rows = _without_empty_columns(padded(choice.rows, allowance))
    ruled = next((i for i, line in enumerate(own[1 : MAX_HEADER_ROWS + 1], 1) if line.after_rule), 0)
    header_rows = 0 if pairs else ruled or guess_header_rows(rows)
    if not header_rows and stretch.delimited and _are_names(rows):
        header_rows = 1
    is_ruled = 0 < ruled < len(rows) and _is_ruled_table(own[0], rows[ruled - 1], sample(rows[ruled:]))
    if len(rows[0]) < 2 or not (is_ruled or _holds_values(own, rows, header_rows, stretch.delimited)):
        return None
    allowance.spend(rows)
    caption = place.caption or _title_above(lines, stretch.start)
    above = [line.text[:_LINE_READ] for line in lines[max(0, stretch.start - _NOTES_READ) : stretch.start]]
    place = place._replace(caption=caption, lead=[*place.lead, *above][-3:], elsewhere=[*place.elsewhere, *above])
    return Draft("pre", rows, header_rows, choice), place


def _title_above(lines: Sequence[Line], start: int) -> str | None:
    title = squeeze(lines[start - 1].text).strip("#,; ") if start else ""
    return title if 0 < len(title) <= _LONGEST_CAPTION and not _is_code([title]) else None


def _without_empty_columns(rows: Grid) -> Grid:
    used = [x for x, column in enumerate(zip(*rows, strict=True)) if any(column)]
    return rows if len(used) == len(rows[0]) else [[row[x] for x in used] for row in rows]


def _are_names(rows: Grid) -> bool:
    """Whether the first row can name the columns: distinct words that do not come again below."""
    names = rows[0]
    is_repeated = any(name == cell for row in sample(rows[1:]) for name, cell in zip(names, row, strict=True))
    return all(names) and len(set(names)) == len(names) and not any(map(is_typed, names)) and not is_repeated


def _is_ruled_table(header: Line, names: list[str], body: Grid) -> bool:
    """Whether a rule underlines the names of columns, and is no part of a drawing or a program."""
    if not all(names[1:]) or all(map(is_typed, names)) or names[-1].endswith("|") or _is_code([header.text]):
        return False
    worded = sum(any(map(str.isalnum, cell)) for row in body for cell in row)
    return 2 * worded >= len(names) * len(body) > 0


def _holds_values(lines: Sequence[Line], rows: Grid, header_rows: int, is_delimited: bool) -> bool:
    """Prose and code also fall into columns by chance. Data has numbers or dates, or a header and many terse rows."""
    body = sample(rows[header_rows:])
    cells = [cell for row in body for cell in row if cell]
    # Exports may end every line with a delimiter, but then have a header; arrays in code have none.
    ending = ",; " if is_delimited and header_rows else ""
    is_code = _is_code([line.text.rstrip(ending) for line in lines[:_LINES_READ]])
    if is_code or len(rows) < 3 or not body or len(cells) < 1.5 * len(body):
        return False
    # Without a header, numbers in the first column alone are those of a numbered list.
    columns = read_columns(body)[0 if header_rows else 1 :]
    if any(column_type(values) not in ("text", "empty") for values in columns):
        return True
    is_terse = sum(cell.count(" ") for cell in cells) < 2 * len(cells)
    if is_delimited and header_rows and is_terse and len(columns) > 2 and len(body) > 3:
        return True
    return 3 * sum(is_typed(cell) for row in body for cell in row[1:]) >= len(cells)
