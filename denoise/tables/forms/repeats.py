"""Finds repeated markup that may be the rows of a table, with array operations over a whole batch.

The net is wide: it leaves out only what cannot be read as rows, and menus. The models judge the rest.
"""

import numpy as np
import pyarrow.compute as pc

from denoise.arrays import Array, Bools, Ints, changes, owners, run_bounds, running_total, slices, sums_between
from denoise.page.leaves import Gap
from denoise.page.tags import CODES, PREFORMATTED, tag_set
from denoise.tables.forms.candidates import Candidates, Pattern
from denoise.tables.forms.pieces import Pieces

MIN_ROWS = 3
MAX_PIECES = 40

_NO_ROW = tag_set("html body table thead tbody tfoot tr td th pre code h1 h2 h3 h4 h5 h6 dt dd button label")
_HOLDS_NO_ROWS = tag_set("html table thead tbody tfoot tr a h1 h2 h3 h4 h5 h6 button")
_CLOSED = tag_set("nav footer code") | PREFORMATTED
# Bytes of text: in a row, in the average piece, in a line, and in a heading that may stand between rows.
_LONGEST_ROW = 1000
_LONGEST_PIECE = 80
_LONGEST_LINE = 160
_LONGEST_SUBHEADING = 60
_FLAT_WIDTHS = range(2, 9)
# A colon after a word, another delimiter, or three numbers in a row.
_DELIMITED = r"[^\d\s:]\s*:[^/]|：.|[|;\t]|\d,.*,|\d\S* +[-+]?\d\S* +[-+]?\d"


def find_repeats(source: Pieces) -> Candidates:
    elements = source.elements
    is_closed = elements.within(_CLOSED[elements.tag]) | _HOLDS_NO_ROWS[elements.tag]
    with_text = (source.end > source.first).nonzero()[0]
    is_holder = (np.bincount(elements.parent[with_text], minlength=len(elements)) >= MIN_ROWS) & ~is_closed
    holders = is_holder.nonzero()[0]
    is_holder[holders] = source.link_size(holders) < source.size(holders)
    # Tiles of readings may be links from edge to edge.
    is_holder[holders] |= source.digit_leaves(holders) >= MIN_ROWS
    children = with_text[is_holder[elements.parent[with_text]]]
    children = children[elements.parent[children].argsort(kind="stable")]
    return Candidates.joined(
        _like_siblings(source, children),
        _cycles(source, children),
        _flat_runs(source, children),
        _delimited_lines(source, is_closed),
    )


def _runs_of(*keys: Array) -> Ints:
    """The bounds of the runs in which no key changes."""
    return np.append(np.any([changes(key) for key in keys], axis=0).nonzero()[0], len(keys[0]))


def _like_siblings(source: Pieces, children: Ints) -> Candidates:
    """Runs of siblings with the same tag, each with a few pieces of text."""
    elements = source.elements
    tag, parent, size = elements.tag[children], elements.parent[children], source.size(children)
    pieces, opener = source.end[children] - source.first[children], source.piece_element[source.first[children]]
    is_row = (pieces >= 2) & (pieces <= MAX_PIECES) & (size <= _LONGEST_ROW) & ~_NO_ROW[tag]
    # A name without a value is a row too, if it is written like the row before it.
    before = np.maximum.accumulate(np.where(is_row, np.arange(len(children)), 0))
    name, opener_tag = elements.name[children], elements.tag[opener]
    is_stub = (pieces == 1) & (size <= _LONGEST_SUBHEADING) & is_row[before]
    is_stub &= (parent == parent[before]) & (tag == tag[before]) & (name == name[before])
    is_stub &= (opener_tag == opener_tag[before]) | (name != 0)
    is_row |= is_stub
    interruptions = (~is_row & (size > _LONGEST_SUBHEADING)).cumsum()[is_row]
    rows, pieces, size, opener = children[is_row], pieces[is_row], size[is_row], opener[is_row]
    bounds = _runs_of(parent[is_row], tag[is_row], interruptions)

    count, whole = np.diff(bounds), sums_between(pieces > 1, bounds)
    # Like rows have their first text in like elements.
    like_previous = ~changes(elements.tag[opener]) & ~changes(elements.depth[opener])
    like_previous[bounds[:-1]] = False
    chosen = (whole >= MIN_ROWS) & (2 * whole > count) & (2 * sums_between(like_previous, bounds) >= count - 1)
    chosen &= sums_between(size, bounds) <= _LONGEST_PIECE * sums_between(pieces, bounds)
    holder = elements.parent[rows[bounds[:-1]]]
    return Candidates.of_runs(
        Pattern.SIBLINGS, chosen, holder, bounds, elements.open_tag[rows], elements.close_tag[rows]
    )


def _cycles(source: Pieces, children: Ints) -> Candidates:
    """Cells with no element round each row, as in a <dl>: a row starts whenever the first kind of child comes again."""
    elements = source.elements
    tag = elements.tag[children]
    kind = np.where(tag == CODES["dt"], 0, elements.name[children]) + tag.astype(np.uint64)
    bounds = run_bounds(elements.parent[children])
    is_title = np.zeros(len(children), bool)
    is_title[bounds[:-1]] = sums_between(kind == kind[bounds[:-1]].repeat(np.diff(bounds)), bounds) == 1
    children, kind = children[~is_title], kind[~is_title]

    bounds = run_bounds(elements.parent[children])
    count, first = np.diff(bounds), children[bounds[:-1]]
    opens_row = kind == kind[bounds[:-1]].repeat(count)
    rows, size = sums_between(opens_row, bounds), sums_between(source.size(children), bounds)
    pieces = sums_between(source.end[children] - source.first[children], bounds)
    is_list = elements.tag[first] == CODES["dt"]
    is_even = (count >= 2 * rows) & (count < 2 * rows + 2) | (count % rows == 0) & (count > rows)
    is_plain = (pieces <= 2.5 * count) & (size >= 0.7 * source.size(elements.parent[first]))
    chosen = np.where(is_list, count >= 1.6 * rows, is_even & is_plain)
    return _rows_from(
        source, children, bounds, opens_row, chosen & (rows >= MIN_ROWS) & (size <= _LONGEST_PIECE * count)
    )


def _flat_runs(source: Pieces, children: Ints) -> Candidates:
    """Like cells that only a style sheet arranges. Their digits or colons show how wide a row is."""
    elements, leaves = source.elements, source.batch.leaves
    children = children[source.leaves(children) == 1]
    bounds = _runs_of(elements.parent[children], elements.tag[children])
    leaf, count = source.batch.first_leaf[children], np.diff(bounds)
    is_name = source.leaf_ends_in_colon[leaf]
    is_value = source.leaf_has_digit[leaf] & ~is_name
    is_possible = (count >= 2 * MIN_ROWS) & (sums_between(leaves.size[leaf], bounds) <= _LONGEST_SUBHEADING * count)
    is_possible &= 3 * sums_between(leaves.link_size[leaf] > 0, bounds) <= count
    is_possible &= np.maximum(sums_between(is_name, bounds), sums_between(is_value, bounds)) >= MIN_ROWS
    width = np.zeros(len(count), np.int64)
    for run in is_possible.nonzero()[0].tolist():
        own = slice(bounds[run], bounds[run + 1])
        width[run] = _beat(is_name[own].tolist()) or _beat(is_value[own].tolist())
    place = np.arange(len(children)) - bounds[:-1].repeat(count)
    return _rows_from(source, children, bounds, place % np.maximum(width, 1).repeat(count) == 0, width > 0)


def _beat(marks: list[bool]) -> int:
    """The least width at which all rows after the first, which may be a header, have the same marks; or 0."""
    for width in _FLAT_WIDTHS:
        rows, rest = divmod(len(marks), width)
        row = marks[-width:]
        if rows >= MIN_ROWS and not rest and any(row) and not all(row) and marks[width:] == row * (rows - 1):
            return width
    return 0


def _rows_from(source: Pieces, cells: Ints, bounds: Ints, opens_row: Bools, chosen: Bools) -> Candidates:
    """The chosen runs of cells, each cut into rows. The first cell of a run must open a row."""
    elements = source.elements
    first = opens_row.nonzero()[0]
    last = np.append(first, len(cells))[1:] - 1
    holder, row_bounds = elements.parent[cells[bounds[:-1]]], running_total(opens_row)[bounds]
    start, end = elements.open_tag[cells[first]], elements.close_tag[cells[last]]
    return Candidates.of_runs(Pattern.CYCLE, chosen, holder, row_bounds, start, end)


def _delimited_lines(source: Pieces, is_closed: Bools) -> Candidates:
    """Runs of short lines, paragraphs or list items whose cells are split only by a delimiter."""
    leaves, elements = source.batch.leaves, source.elements
    is_line = (leaves.gap >= Gap.LINE) & np.append(leaves.gap[1:] >= Gap.LINE, True)[: len(leaves)]
    holder = np.where(elements.tag[leaves.block] == CODES["td"], leaves.block, elements.parent[leaves.block])

    def runs(lines: Ints) -> Ints:
        return _runs_of(lines - np.arange(len(lines)), holder[lines], leaves.path[lines])

    is_short = (leaves.size <= _LONGEST_LINE) & (leaves.link_size < leaves.size)
    lines = (is_line & is_short & ~is_closed[holder]).nonzero()[0]
    bounds = runs(lines)
    lines = lines[(np.diff(bounds) >= MIN_ROWS)[owners(bounds)]]
    texts = slices(leaves.marked_text, leaves.text_bounds[lines], leaves.text_bounds[lines + 1] - 1)
    lines = lines[pc.match_substring_regex(texts, _DELIMITED).to_numpy(zero_copy_only=False)]
    bounds = runs(lines)
    first, last = lines[bounds[:-1]], lines[bounds[1:] - 1]
    holders = np.where(leaves.block[first] == leaves.block[last], leaves.block[first], holder[first])
    start, end = leaves.first_tag[lines], leaves.last_tag[lines] + 1
    return Candidates.of_runs(Pattern.LINES, np.diff(bounds) >= MIN_ROWS, holders, bounds, start, end)
