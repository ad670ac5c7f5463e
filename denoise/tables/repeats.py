"""Finds repeated markup that may be the rows of a table, with array operations over a whole batch."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from denoise.arrays import Array, Bools, Ints, changes, run_bounds, slices, sums_between
from denoise.page.hints import Hint
from denoise.page.leaves import Gap
from denoise.page.tags import CODES, HEADING, PREFORMATTED, tag_set
from denoise.tables.pieces import Pieces

MIN_ROWS = 3
MAX_PIECES = 40

_NO_ROW = tag_set("html body table thead tbody tfoot tr td th pre code h1 h2 h3 h4 h5 h6 dt dd button label")
_HOLDS_NO_ROWS = tag_set("html table thead tbody tfoot tr a h1 h2 h3 h4 h5 h6 button")
_CLOSED = tag_set("nav footer code") | PREFORMATTED
_CONTROL_OR_CODE = tag_set("input select textarea button code")
_NOT_DATA = (Hint.MENU | Hint.FOOTER | Hint.RELATED | Hint.COMMENT | Hint.POPUP).value
# Bytes of text: in a whole row, in the average piece and one-line row, and in a heading that may stand between rows.
_LONGEST_ROW = 400
_LONGEST_PIECE = 40
_LONGEST_LINE = 70
_LONGEST_SUBHEADING = 60
# A colon after a word, another delimiter, or three numbers in a row.
_DELIMITED = r"[^\d\s]\s*:|：|[|;\t]|\d,.*,|\d\S* +[-+]?\d\S* +[-+]?\d"


class Rows(NamedTuple):
    """A candidate: the element that holds it, and the tags at which each row starts and ends."""

    holder: int
    starts: list[int]
    ends: list[int]
    is_linked: bool = False


def children_as_rows(source: Pieces, table: int) -> Rows:
    """The rows of a <table> whose cells do not mark its columns."""
    elements = source.elements
    inside = np.arange(table + 1, elements.end[table])
    rows = inside[elements.tag[inside] == CODES["tr"]]
    if not len(rows):
        rows = inside[(elements.parent[inside] == table) & (elements.tag[inside] != CODES["caption"])]
    return Rows(table, elements.open_tag[rows].tolist(), elements.close_tag[rows].tolist())


def find_repeats(source: Pieces) -> list[Rows]:
    elements = source.elements
    is_hinted = elements.hints & _NOT_DATA != 0
    is_closed = (is_hinted | is_hinted[elements.parent]) & (elements.tag != CODES["dl"])
    is_closed |= elements.within(_CLOSED[elements.tag]) | _HOLDS_NO_ROWS[elements.tag]
    children = ((source.end > source.first) & ~is_closed[elements.parent]).nonzero()[0]
    children = children[np.bincount(elements.parent[children])[elements.parent[children]] >= MIN_ROWS]
    children = children[elements.parent[children].argsort(kind="stable")]
    return [*_like_siblings(source, children), *_cycles(source, children), *_delimited_lines(source, is_closed)]


def _runs_of(*keys: Array) -> Ints:
    """The bounds of the runs in which no key changes."""
    return run_bounds(np.any([changes(key) for key in keys], axis=0).cumsum())


def _like_siblings(source: Pieces, children: Ints) -> Iterator[Rows]:
    """Runs of siblings with the same tag, each with a few short pieces of text."""
    elements = source.elements
    pieces, size = source.end[children] - source.first[children], source.size(children)
    is_row = (pieces >= 2) & (pieces <= MAX_PIECES) & (size <= _LONGEST_ROW) & ~_NO_ROW[elements.tag[children]]
    interruptions = (~is_row & (size > _LONGEST_SUBHEADING)).cumsum()[is_row]
    rows, pieces, size = children[is_row], pieces[is_row], size[is_row]
    bounds = _runs_of(elements.parent[rows], elements.tag[rows], interruptions)

    def total(values: Array) -> Ints:
        return sums_between(values, bounds)

    count, all_pieces, all_size = np.diff(bounds), total(pieces), total(size)
    linked = source.link_size(rows)
    is_linked = (total(linked) >= 0.3 * all_size) | (total(linked > 0) == count)
    # Like rows have their first text in like elements, and about as many pieces.
    opener = source.piece_element[source.first[rows]]
    like_previous = ~changes(elements.tag[opener]) & ~changes(elements.depth[opener])
    like_previous[bounds[:-1]] = False
    is_even = (count * total(pieces * pieces) <= 1.15 * all_pieces**2) & (total(like_previous) >= 0.6 * (count - 1))
    has_controls = 2 * total(source.count(_CONTROL_OR_CODE[elements.tag], rows) > 0) > count
    chosen = (count >= MIN_ROWS) & is_even & (all_size <= _LONGEST_PIECE * all_pieces) & ~has_controls
    is_prose = (total(source.leaves(rows)) < 1.5 * count) & (all_size > _LONGEST_LINE * count)
    with_digits = total(source.digit_leaves(rows) > 0) / count
    is_teaser = (total(source.count(HEADING[elements.tag], rows)) > 0) | (all_size > 20 * all_pieces)
    chosen &= ~is_prose & (~is_linked | (with_digits > 0.8) & ~is_teaser)
    for run in chosen.nonzero()[0].tolist():
        members = rows[bounds[run] : bounds[run + 1]]
        holder = int(elements.parent[members[0]])
        if with_digits[run] > 0.15 or source.is_declared_table(holder):
            starts, ends = elements.open_tag[members].tolist(), elements.close_tag[members].tolist()
            yield Rows(holder, starts, ends, bool(is_linked[run]))


def _cycles(source: Pieces, children: Ints) -> Iterator[Rows]:
    """Cells with no element round each row, as in a <dl>: a row starts whenever the first kind of child comes again."""
    elements = source.elements
    is_term = elements.tag[children] == CODES["dt"]
    kind = np.where(is_term, 0, elements.name[children]) + elements.tag[children]
    is_title = changes(elements.parent[children]) & HEADING[elements.tag[children]]
    is_title[:-2] &= kind[:-2] != kind[2:]
    children, is_term, kind = children[~is_title], is_term[~is_title], kind[~is_title]
    bounds = run_bounds(elements.parent[children])
    count, holder = np.diff(bounds), elements.parent[children[bounds[:-1]]]
    opens_row = kind == np.repeat(kind[bounds[:-1]], count)
    rows, size = sums_between(opens_row, bounds), source.size(holder)
    steps = np.arange(len(children)) - np.repeat(bounds[:-1], count)
    on_beat = sums_between(opens_row == (steps % np.repeat(count // rows, count) == 0), bounds) == count
    is_plain = sums_between(source.size(children), bounds) >= 0.7 * size
    is_list = is_term[bounds[:-1]]
    is_even = is_list | on_beat & is_plain & (source.end[holder] - source.first[holder] <= 1.5 * count)
    chosen = (rows >= MIN_ROWS) & (count >= 2 * rows - is_list) & is_even & (size <= _LONGEST_PIECE * count)
    chosen &= is_list | (source.digit_leaves(holder) > 0)
    chosen &= (3 * source.count(_CONTROL_OR_CODE[elements.tag], holder) < rows) & (2 * source.link_size(holder) < size)
    for run in chosen.nonzero()[0].tolist():
        members = slice(bounds[run], bounds[run + 1])
        starts = elements.open_tag[children[members][opens_row[members]]].tolist()
        yield Rows(int(holder[run]), starts, [*starts[1:], int(elements.close_tag[children[members][-1]])])


def _delimited_lines(source: Pieces, is_closed: Bools) -> Iterator[Rows]:
    """Runs of short lines, paragraphs or list items whose cells are split only by a delimiter."""
    leaves, elements = source.batch.leaves, source.elements
    is_line = (leaves.gap >= Gap.LINE) & np.append(leaves.gap[1:] >= Gap.LINE, True)[: len(leaves)]
    holder = np.where(elements.tag[leaves.block] == CODES["td"], leaves.block, elements.parent[leaves.block])
    lines = (is_line & (leaves.size <= 120) & (2 * leaves.link_size < leaves.size) & ~is_closed[holder]).nonzero()[0]
    texts = slices(leaves.marked_text, leaves.text_bounds[lines], leaves.text_bounds[lines + 1])
    lines = lines[pc.match_substring_regex(texts, _DELIMITED).to_numpy(zero_copy_only=False)]
    bounds = _runs_of(lines - np.arange(len(lines)), holder[lines], leaves.path[lines])
    count = np.diff(bounds)
    is_terse = sums_between(leaves.size[lines], bounds) <= _LONGEST_LINE * count
    has_digits = 2 * sums_between(source.leaf_has_digit[lines], bounds) >= count
    for run in ((count >= MIN_ROWS) & is_terse & has_digits).nonzero()[0].tolist():
        members = lines[bounds[run] : bounds[run + 1]]
        first, last = leaves.block[members[[0, -1]]].tolist()
        starts, ends = leaves.first_tag[members].tolist(), (leaves.last_tag[members] + 1).tolist()
        yield Rows(first if first == last else int(holder[members[0]]), starts, ends)
