"""Finds repeated markup that may be the rows of a table.

It leaves out only what cannot be read as rows, menus and the site's template. The models judge the rest.
"""

from __future__ import annotations

import re

import cython

from denoise import views
from denoise.page.nodes import Gap, Leaf, Node
from denoise.page.page import Page
from denoise.page.tags import PREFORMATTED, tag_set
from denoise.tables.forms.candidates import Candidate, Part, children_with_text, parts_of
from denoise.tables.meaning.values import ends_in_colon
from denoise.tables.standing import Standing

MIN_ROWS = 3
MAX_PIECES = 40

_NO_ROW = tag_set("html body table thead tbody tfoot tr td th pre code h1 h2 h3 h4 h5 h6 dt dd button label")
_HOLDS_NO_ROWS = tag_set("html table thead tbody tfoot tr a h1 h2 h3 h4 h5 h6 button")
_CODE = PREFORMATTED | {"code"}
# Bytes of text: in a row, in the average piece, in a line, and in a heading that may stand between rows.
_LONGEST_ROW = cython.declare(cython.int, 1000)
_LONGEST_PIECE = cython.declare(cython.int, 80)
_LONGEST_LINE = cython.declare(cython.int, 160)
_LONGEST_SUBHEADING = cython.declare(cython.int, 60)
# Three terms, two of them with a value.
_FEWEST_PIECES = cython.declare(cython.int, 5)
# Without a bound, each of many nested candidates could cost as much as the page.
_MOST_NODES_IN_ROW = 1000
_LINE = cython.declare(cython.int, Gap.LINE)
_FLAT_WIDTHS = range(2, 9)
# A colon after a word, or another delimiter; and three numbers in a row.
_DELIMITER = re.compile(r"[|;\t]|：.|:(?<![\d\s:]:)(?<!^:)[^/]|:(?<=[^\d\s:] :)[^/]", re.ASCII)
_NUMBERS = re.compile(r"\d(?:,.*,|\S* +[-+]?\d\S* +[-+]?\d)", re.ASCII)


@cython.ccall
def find_repeats(page: Page, digits: views.Ints, standing: Standing) -> list[Candidate]:
    """`digits` is from `count_digits`."""
    found: list[Candidate] = []
    lines: list[Leaf] = []
    next_leaf: cython.int = 0
    index: cython.int = 0
    while index < len(page.nodes):
        node: Node = page.nodes[index]
        if node.end_piece == node.first_piece or node.tag in _CODE:
            index = node.end
        elif node.tag in ("nav", "footer") or _is_template(node, standing):
            lines += page.leaves[next_leaf : node.first_leaf]
            index, next_leaf = node.end, node.end_leaf
        else:
            if node.end_piece - node.first_piece >= _FEWEST_PIECES and _may_hold_rows(node, digits):
                children = children_with_text(page, node)
                if len(children) >= MIN_ROWS:
                    _add_like_siblings(found, page, node, children)
                    _add_cycle(found, page, node, children)
                    _add_flat_runs(found, page, node, children, digits)
            index += 1
    _add_delimited_lines(found, page, lines + page.leaves[next_leaf:], digits)
    return [each for each in found if each.end_node - each.first_node <= _MOST_NODES_IN_ROW * len(each.parts)]


@cython.cfunc
def _is_template(node: Node, standing: Standing) -> cython.bint:
    """A smaller part may be one row of a record, which is the same on every page while the others change."""
    return node.end_leaf - node.first_leaf >= MIN_ROWS and standing.is_template(node.first_leaf, node.end_leaf)


@cython.cfunc
def _may_hold_rows(node: Node, digits: views.Ints) -> cython.bint:
    """A menu is all links. So may tiles of readings be, but they have numbers."""
    if node.tag in _HOLDS_NO_ROWS:
        return False
    if node.link_size < node.size:
        return True
    with_digits: cython.int = 0
    for leaf in range(node.first_leaf, node.end_leaf):
        with_digits += digits[leaf + 1] > digits[leaf]
    return with_digits >= MIN_ROWS


@cython.cfunc
def _add_like_siblings(found: list[Candidate], page: Page, holder: Node, children: list[Node]) -> None:
    """Runs of siblings with the same tag, each with a few pieces of text."""
    rows: list[Node] = []
    last_whole: Node | None = None
    for child in children:
        if 2 <= _pieces(child) <= MAX_PIECES and child.size <= _LONGEST_ROW and child.tag not in _NO_ROW:
            last_whole, is_row = child, True
        else:
            is_row = last_whole is not None and _is_bare_name(page, child, last_whole)
        if rows and (child.code != rows[0].code if is_row else child.size > _LONGEST_SUBHEADING):
            _add_rows(found, page, holder, rows)
            rows = []
        if is_row:
            rows.append(child)
    _add_rows(found, page, holder, rows)


@cython.cfunc
def _is_bare_name(page: Page, node: Node, row: Node) -> cython.bint:
    """A name without a value is a row too, if it is written like the row before it."""
    if _pieces(node) > 1 or node.size > _LONGEST_SUBHEADING or node.code != row.code or node.name != row.name:
        return False
    return node.name != 0 or _opener(page, node).code == _opener(page, row).code


@cython.cfunc
def _add_rows(found: list[Candidate], page: Page, holder: Node, rows: list[Node]) -> None:
    """Like rows have their first text in like elements."""
    whole: cython.int = 0
    alike: cython.int = 0
    size: cython.longlong = 0
    pieces: cython.longlong = 0
    above: Node | None = None
    for row in rows:
        opener = _opener(page, row)
        alike += above is not None and opener.code == above.code and opener.depth == above.depth
        whole += _pieces(row) > 1
        size += row.size
        pieces += _pieces(row)
        above = opener
    if whole >= MIN_ROWS and 2 * whole > len(rows) and 2 * alike >= len(rows) - 1 and size <= _LONGEST_PIECE * pieces:
        found.append(Candidate(page, "siblings", holder, parts_of(rows), rows[-1].end))


@cython.cfunc
def _add_cycle(found: list[Candidate], page: Page, holder: Node, children: list[Node]) -> None:
    """Cells with no element round each row, as in a <dl>: a row starts whenever the first kind of child comes again."""
    has_title = len(_places_like_first(children)) == 1
    cells: list[Node] = children[1:] if has_title else children
    starts = _places_like_first(cells)
    count, rows = len(cells), len(starts)
    size: cython.longlong = 0
    pieces: cython.longlong = 0
    for cell in cells:
        size += cell.size
        pieces += _pieces(cell)
    if rows < MIN_ROWS or size > _LONGEST_PIECE * count:
        return
    is_even = 2 * rows <= count < 2 * rows + 2 or (count % rows == 0 and count > rows)
    is_plain = pieces <= 2.5 * count and size >= 0.7 * holder.size
    if count >= 1.6 * rows if cells[0].tag == "dt" else is_even and is_plain:
        found.append(_cycle(page, holder, cells, starts))


@cython.cfunc
def _places_like_first(cells: list[Node]) -> list[int]:
    first = cells[0]
    places = [
        i for i, cell in enumerate(cells) if cell.code == first.code and (cell.name == first.name or cell.tag == "dt")
    ]
    if len(places) < len(cells) - 1 or first.tag == "dt":
        return places
    # "col-4" and "col-8" have one name, and so have "cell key" and "cell value".
    classes = first.get("class")
    return [i for i in places if cells[i].get("class") == classes]


@cython.cfunc
def _add_flat_runs(found: list[Candidate], page: Page, holder: Node, children: list[Node], digits: views.Ints) -> None:
    """Like cells that only a style sheet arranges."""
    cells: list[Node] = [child for child in children if child.end_leaf - child.first_leaf == 1]
    start: cython.int = 0
    for end in range(1, len(cells) + 1):
        if end == len(cells) or cells[end].code != cells[start].code:
            if end - start >= 2 * MIN_ROWS and (width := _flat_width(page, cells[start:end], digits)):
                found.append(_cycle(page, holder, cells[start:end], list(range(0, end - start, width))))
            start = end


@cython.cfunc
def _flat_width(page: Page, cells: list[Node], digits: views.Ints) -> cython.int:
    """How wide a row is, as the cells' colons or digits show; or 0."""
    is_name, is_value = [], []
    size: cython.longlong = 0
    linked: cython.int = 0
    for cell in cells:
        leaf: Leaf = page.leaves[cell.first_leaf]
        size += leaf.size
        linked += leaf.link_size > 0
        is_name.append(ends_in_colon(leaf.text))
        is_value.append(digits[leaf.index + 1] > digits[leaf.index] and not is_name[-1])
    if size > _LONGEST_SUBHEADING * len(cells) or 3 * linked > len(cells):
        return 0
    return _beat(is_name) or _beat(is_value) if max(sum(is_name), sum(is_value)) >= MIN_ROWS else 0


def _beat(marks: list[bool]) -> int:
    """The least width at which all rows after the first, which may be a header, have the same marks; or 0."""
    for width in _FLAT_WIDTHS:
        rows, rest = divmod(len(marks), width)
        row = marks[-width:]
        if rows >= MIN_ROWS and not rest and any(row) and not all(row) and marks[width:] == row * (rows - 1):
            return width
    return 0


@cython.cfunc
def _cycle(page: Page, holder: Node, cells: list[Node], starts: list[int]) -> Candidate:
    rows: list[Part] = []
    for start, end in zip(starts, [*starts[1:], len(cells)], strict=True):
        first: Node = cells[start]
        last: Node = cells[end - 1]
        rows.append(Part(first, first.first_piece, last.end_piece))
    return Candidate(page, "cycle", holder, rows, cells[-1].end)


@cython.cfunc
def _add_delimited_lines(found: list[Candidate], page: Page, leaves: list[Leaf], digits: views.Ints) -> None:
    """Runs of short lines, paragraphs or list items whose cells are split only by a delimiter."""
    run: list[Leaf] = []
    for leaf in leaves:
        goes_on = len(run) > 0 and _goes_on(run[-1], leaf)
        if (goes_on or _may_open_run(page, leaf)) and _is_short_line(page, leaf) and _is_delimited(leaf, digits):
            if not goes_on:
                _add_lines(found, page, run)
                run = []
            run.append(leaf)
    _add_lines(found, page, run)


@cython.cfunc
def _may_open_run(page: Page, leaf: Leaf) -> cython.bint:
    """Most leaves have no two like them below, and are spared the search for a delimiter."""
    if leaf.index + 2 >= len(page.leaves):
        return False
    second: Leaf = page.leaves[leaf.index + 1]
    return _goes_on(leaf, second) and _goes_on(second, page.leaves[leaf.index + 2])


@cython.cfunc
def _is_short_line(page: Page, leaf: Leaf) -> cython.bint:
    ends_line = leaf.index + 1 == len(page.leaves) or page.leaves[leaf.index + 1].gap >= _LINE
    return leaf.gap >= _LINE and ends_line and leaf.link_size < leaf.size <= _LONGEST_LINE


@cython.cfunc
def _is_delimited(leaf: Leaf, digits: views.Ints) -> cython.bint:
    for char in leaf.text:
        if char in ":：|;\t":
            if _DELIMITER.search(leaf.text):
                return True
            break
    return digits[leaf.index + 1] > digits[leaf.index] and _NUMBERS.search(leaf.text) is not None


@cython.cfunc
def _goes_on(above: Leaf, line: Leaf) -> cython.bint:
    return line.index == above.index + 1 and line.path == above.path and _holder_of(line) == _holder_of(above)


@cython.cfunc
def _holder_of(line: Leaf) -> cython.int:
    return line.block.index if line.block.tag == "td" else line.block.parent


@cython.cfunc
def _add_lines(found: list[Candidate], page: Page, lines: list[Leaf]) -> None:
    if len(lines) < MIN_ROWS or page.nodes[_holder_of(lines[0])].tag in _HOLDS_NO_ROWS:
        return
    first, last = lines[0], lines[-1]
    holder = first.block if first.block is last.block else page.nodes[_holder_of(first)]
    rows = [Part(page.pieces[line.first_piece].node, line.first_piece, line.end_piece) for line in lines]
    found.append(Candidate(page, "lines", holder, rows, page.pieces[last.end_piece - 1].nodes_before))


@cython.cfunc
def _pieces(node: Node) -> cython.int:
    return node.end_piece - node.first_piece


@cython.cfunc
def _opener(page: Page, node: Node) -> Node:
    """The element that holds the node's first text."""
    return page.pieces[node.first_piece].node
