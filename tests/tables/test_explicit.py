import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from denoise.config import Tables
from denoise.tables.allowance import Allowance
from denoise.tables.forms.spans import Cell, lay_out, read_colspan, read_rowspan
from tests.tables.reading import DEFAULTS, found_in, grid, html_table, only_table, repeated

PARTS = "Part|Wood|Count // Beam|Oak|2 // Rail|Larch|8"
HEAD = "<table><tr><th>Part<th>Wood<th>Count"
PROSE = "The bridge opened again on Saturday, after four months of work on its deck. " * 8


@pytest.mark.parametrize(("value", "span"), [("2;", 2), ("", 1), ("0", 1), ("-3", 1), (" +3px", 3), ("9" * 5000, 1000)])
def test_colspan_is_read_as_browsers_read_it(value: str, span: int) -> None:
    assert read_colspan(value) == span


@pytest.mark.parametrize(
    ("body", "rows"),
    [
        ("<tr><td colspan=999999>Late<tr><td>Rail<td>Larch<td>8", "Late|Late|Late // Rail|Larch|8"),
        ("<tr><td>Beam<td rowspan=2>Oak<td>2<tr><td>Rail<td>8", "Beam|Oak|2 // Rail|Oak|8"),
        ("<tr><td rowspan=0>Beam<td>Oak<td>2<tr><td>Ash<td>8", "Beam|Oak|2 // Beam|Ash|8"),
        ("<tbody><tr><td rowspan=9>Beam<td>Oak<td>2<tbody><tr><td>Rail<td>Ash<td>8", "Beam|Oak|2 // Rail|Ash|8"),
        ("<tfoot><tr><td>All<td><td>2</tfoot><tbody><tr><td>Beam<td>Oak<td>2", "Beam|Oak|2 // All||2"),
        ("<tr><td>00417<td>NA<td>53,2<tr><td>Top<br>rail<td><td>1", "00417|NA|53,2 // Top rail||1"),
        ("<tr hidden><td>a<td>b<td>c<tr><td>Beam<td>Oak<td><i style='display:none'>0002</i>2", "Beam|Oak|2"),
        (
            "<tr><td>Beam<sup><a href=#n>1</a></sup><td>Oak<sup>[a]</sup><td><span class=sortkey>02</span>2",
            "Beam|Oak|2",
        ),
        ("<tr><td><div>Beam<td><font><div>Oak<td>2<tr><td>Rail<td>Ash<td>8", "Beam|Oak|2 // Rail|Ash|8"),
        ("<tr><td>R&amp;D &lt;b&gt;<td>m<sup>2</sup><td>10<sup>6</sup>", "R&D <b>|m2|10^6"),
        ("<tr><td>Beam<td><table><tr><td>Oak<td>Ash</table><td>2", "Beam|Oak Ash|2"),
        ("<tr><td>Beam<br>Rail<br>Post<td>Oak<br>Ash<br>Elm<td>2<br>8<br>4", "Beam|Oak|2 // Rail|Ash|8 // Post|Elm|4"),
    ],
)
def test_grid_is_what_a_reader_sees(body: str, rows: str) -> None:
    assert only_table(HEAD + body).rows == grid(f"Part|Wood|Count // {rows}")


@settings(max_examples=100)
@given(
    st.lists(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), min_size=1, max_size=5), min_size=1, max_size=5)
)
def test_any_spans_give_a_rectangle_with_every_cell_in_its_own_row(rows: list[list[tuple[int, int]]]) -> None:
    def cell(across: int, down: int) -> Cell:
        made = Cell(1, 0, "x")
        made.colspan, made.rowspan = read_colspan(str(across)), read_rowspan(str(down))
        return made

    cells = [[cell(*spans) for spans in row] for row in rows]
    slots = lay_out(cells, Allowance(DEFAULTS, 0))
    assert len(set(map(len, slots))) == 1
    assert all(set(own) <= set(row) for own, row in zip(cells, slots, strict=True))


def test_cells_outside_any_row_make_rows_of_their_own() -> None:
    head = "<table><thead><th>Part<th>Wood<th>Count</thead>"
    body = "<td>Beam<td>Oak<td>2</tr><tr><td>Rail<td>Larch<td>8</tr><td>Post<td>Elm<td>4</tr>"
    table = only_table(head + body)
    assert (table.rows, table.header_rows) == (grid(f"{PARTS} // Post|Elm|4"), 1)


def test_header_of_two_rows_names_the_columns_with_their_types_and_units() -> None:
    table = only_table(
        "<table><tr><th rowspan=2>Day<th colspan=2>Depth (m)<th rowspan=2>Fee<tr><th>Min<th>Max"
        "<tr><td>2024-05-01<td>1,5<td>2,5<td>$4<tr><td>2024-05-02<td>N/A<td>2,1<td>$5"
    )
    assert table.header_rows == 2
    assert [(column.name, column.type, column.unit) for column in table.columns] == [
        ("Day", "date", None),
        ("Depth (m) Min", "number", "m"),
        ("Depth (m) Max", "number", "m"),
        ("Fee", "number", "$"),
    ]


@pytest.mark.parametrize(
    ("rows", "header_rows"),
    [
        (PARTS, 1),
        ("Item|2024|Change // Sales|864|8.5 // Costs|593|1.3", 1),
        ("<b>Part</b>|<b>Wood</b> // Beam|Oak // Rail|Ash // Post|Elm", 1),
        ("Colour|Red // Weight|2 kg // Length|30 cm", 0),
        ("Beam|2 // Rail|8 // Post|4", 0),
    ],
)
def test_header_without_th_is_told_by_its_words_or_style(rows: str, header_rows: int) -> None:
    assert only_table(html_table(rows, header=False)).header_rows == header_rows


def test_caption_is_the_tables_own_or_the_heading_before_it() -> None:
    own = html_table(PARTS).replace("<table>", "<table><caption>Timber</caption>")
    first, second = found_in(f"<h2>Repairs</h2><div class=stock>{own}{html_table(PARTS)}</div>")
    assert (first.caption, second.caption, first.path) == ("Timber", "Repairs", "body > div.stock > table")


def test_data_table_is_found_inside_a_layout_table() -> None:
    cells = f"<tr><td>Logo<td>Search<tr><td><a href=/>Home</a><td><p>{PROSE}</p>{html_table(PARTS)}"
    assert only_table(f"<table>{cells}</table>").rows == grid(PARTS)


def test_deep_nesting_does_not_copy_the_inner_text_into_every_outer_table() -> None:
    tables = found_in("<table><tr><th>a<th>b<tr><td>c<td>" * 300 + html_table(PARTS))
    assert len(tables) == 2 and tables[-1].rows == grid(PARTS)


WEEKS = " // ".join("|".join(str(day) for day in range(start, start + 7)) for start in (1, 8, 15, 22))
NOT_DATA = {
    "menu": html_table("<a href=a>Home</a>|<a href=b>News</a> // <a href=c>Shop</a>|<a href=d>Help</a>", False),
    "link box": "<table><tr><th colspan=2>Rivers" + f"<tr><th>North<td>{'<a href=x>Wend</a> ' * 9}" * 3,
    "calendar": html_table(f"Mo|Tu|We|Th|Fr|Sa|Su // {WEEKS}"),
    "code gutter": html_table("1|import os // 2|print(os.name) // 3|exit()", False),
    "form": html_table("Name|<input> required // Town|<input> optional // Mail|<input> required", False),
    "presentation": html_table(PARTS).replace("<table", "<table role=presentation"),
    "headlines": "<table><tr><th>Time<th>Story"
    + repeated("<tr><td>{}<td><a href=x>The council votes on the new bridge {}</a>", "08:10|today // 09:30|again"),
    "navigation bar": "<table><tr><th colspan=5>Pumps<tr><td><a href=a>Prev</a><td><a href=u>Up</a>"
    "<th>Part II. Machines<td><a href=/>Home</a><td><a href=b>Next</a>",
    "stack of boxes": html_table("Welcome to the club // We meet on Fridays // Write to us", False),
    "thread": "<table><tr><th>Author<th>Post"
    + repeated("<tr><td>{}<br>Member<br>Posts 3<br>Leeds<td>{}", "ann|Hello all // bob|Welcome"),
}


@pytest.mark.parametrize("kind", NOT_DATA)
def test_look_alike_is_left_out(kind: str) -> None:
    assert found_in(NOT_DATA[kind]) == []


def test_table_knows_its_leaves_and_the_columns_of_its_cells() -> None:
    table = only_table(f"<p>Before</p>{html_table(PARTS)}<p>After")
    assert (table.first_leaf, table.end_leaf, table.caption) == (1, 10, None)
    assert [column for _, column in table.cells] == [0, 1, 2] * 3


def test_nothing_is_found_when_tables_are_switched_off() -> None:
    assert found_in(html_table(PARTS), settings=Tables(enabled=False)) == []


def test_manuals_table_of_one_column_is_kept_if_it_has_a_header() -> None:
    functions = "abs(x)|Absolute value // ceil(x)|The next integer up, as in ceil(4.2) // pi()|About 3.14"
    rows = repeated("<tr><td><p><code>{}</code></p><p>{}</p>", functions)
    table = only_table(f"<table><thead><tr><th><p>Function</p><p>Description</p></thead>{rows}</table>")
    assert (table.rows, table.header_rows) == (grid(f"Function|Description // {functions}"), 1)
    assert only_table(html_table("Keyword // SELECT // INSERT // UPDATE")).rows[1:] == grid(
        "SELECT // INSERT // UPDATE"
    )
