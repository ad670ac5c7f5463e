import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.tables.reading import found_in, grid, only_table

LEVELS = grid("Site|Day|Level // Mill Lane|2024-05-01|1,25 // Weir|2024-05-02| // Old Ford|2024-05-03|0,75")
FIXED = """\
Site        Day          Level
----------  ----------  ------
Mill Lane   2024-05-01    1,25
Weir        2024-05-02
Old Ford    2024-05-03    0,75
"""


def delimited(rows: list[list[str]], delimiter: str) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize("text", [FIXED, *(delimited(LEVELS, delimiter) for delimiter in ",;\t|")])
@pytest.mark.parametrize("saved_as", ["plain", "title and note", "double spaced", "windows", "utf-16"])
def test_table_is_the_same_however_it_is_saved(text: str, saved_as: str) -> None:
    body = {
        "plain": text.encode(),
        "title and note": f"River levels, spring\n\n{text}\nSource: the river board\n".encode(),
        "double spaced": text.replace("\n", "\n\n").encode(),
        "windows": text.replace("\n", "\r\n").encode("utf-8-sig"),
        "utf-16": text.encode("utf-16"),
    }[saved_as]
    table = only_table(body, "text")
    assert (table.form, table.rows, table.header_rows) == ("pre", LEVELS, 1)


def test_pre_block_is_read_like_a_text() -> None:
    table = only_table(f"<h2>Levels</h2><pre>{FIXED.replace('Weir', '<a href=w>Weir</a>')}</pre>")
    assert (table.rows, table.caption, table.first_leaf, table.end_leaf) == (LEVELS, "Levels", 1, 2)


def test_line_of_units_is_a_header_row_and_marks_for_missing_values_stay() -> None:
    table = only_table("hour wind temp\nh m/s degC\n1 3.5 MM\n2 4.0 11.5\n3 4.5 11.0\n4 4.1 10.5\n", "text")
    assert (table.header_rows, table.rows[2]) == (2, ["1", "3.5", "MM"])
    assert [(column.name, column.unit) for column in table.columns] == [
        ("hour", "h"),
        ("wind", "m/s"),
        ("temp", "degC"),
    ]


def test_date_and_time_are_one_cell_unless_the_header_names_both() -> None:
    body = "".join(f"2024-05-01 0{hour}:00   {hour}.5   7\n" for hour in range(4))
    assert only_table(body, "text").rows[0] == ["2024-05-01 00:00", "0.5", "7"]
    assert only_table("Day        Time    Sea   n\n" + body, "text").rows[1] == ["2024-05-01", "00:00", "0.5", "7"]


def test_chinese_characters_are_two_columns_wide() -> None:
    text = "站名      气温   雨量\n北京      21.5    0.0\n乌鲁木齐          1.5\n上海      25.0   12.0\n"
    assert only_table(text, "text").rows[2] == ["乌鲁木齐", "", "1.5"]


def test_boxed_query_result_loses_its_frame() -> None:
    text = "+----+------+\n| id | name |\n+----+------+\n| a  | Ash  |\n+----+------+\n1 row in set\n"
    assert only_table(text, "text").rows == grid("id|name // a|Ash")


def test_quoted_cell_may_hold_the_delimiter_and_a_line_break() -> None:
    assert only_table('id,note,n\n1,"wet,\nwindy",4\n2,dry,5\n', "text").rows[1] == ["1", "wet, windy", "4"]


def test_text_may_hold_a_table_and_a_record() -> None:
    record = "   Station: Weir\n    Height: 12.5\n  Readings: 3\nLast visit: 10:30\n"
    first, second = found_in(f"{FIXED}\n{record}", "text")
    assert first.rows == LEVELS
    assert (second.rows[-1], second.header_rows) == (["Last visit", "10:30"], 0)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "It rained, and we stayed in.\nThe fire was lit, and tea was made.\nNobody called, and night fell.\n",
        "User-agent: *\nDisallow: /a\nDisallow: /b\nCrawl-delay: 10\n",
        "int grid[3][2] = {\n  {1, 2},\n  {3, 4},\n  {5, 6},\n};\n",
        "width  = 10\nheight = 20\ndepth  = 30\n",
        "server:\n  port: 80\n  workers: 4\n  timeout: 30\n  retries: 2\n",
        "1  Wash the rice\n2  Boil some water\n3  Serve it hot\n",
    ],
)
def test_prose_code_and_settings_are_no_tables(text: str) -> None:
    assert found_in(text, "text") == []


NUMBERS = st.decimals(-999, 999, places=1).map(str)


@settings(max_examples=60)
@given(st.lists(st.lists(NUMBERS, min_size=3, max_size=3), min_size=3, max_size=9), st.sampled_from(",;\t| "))
def test_written_numbers_are_read_back(body: list[list[str]], delimiter: str) -> None:
    rows = [["low", "mean", "high"], *body]
    assert only_table(delimited(rows, delimiter), "text").rows == rows


@settings(max_examples=300)
@given(st.lists(st.text('12a  ,;|:"\t-温', max_size=12), max_size=8))
def test_any_text_gives_only_rectangular_tables(lines: list[str]) -> None:
    for table in found_in("\n".join(lines * 2), "text"):
        assert {len(row) for row in table.rows} == {len(table.columns)}


def test_decimal_commas_do_not_split_a_file_of_semicolons() -> None:
    assert only_table("Mill Lane;1,25;4\nWeir;0,80;5\nQuay;2,10;6\n", "text").rows[0] == ["Mill Lane", "1,25", "4"]


def test_sparse_row_of_group_names_is_a_header_row() -> None:
    assert only_table("Where,Values,\nsite,level,flow\nWeir,1,4\nQuay,2,5\nFord,3,6\n", "text").header_rows == 2


def test_terminal_colours_are_dropped() -> None:
    assert only_table(FIXED.replace("Weir", "\x1b[32mWeir\x1b[0m"), "text").rows == LEVELS


def test_header_is_found_above_a_line_that_only_names_the_time_zone() -> None:
    body = "".join(f"05/01 0{hour}:00    1{hour}.5    7    2\n" for hour in range(6))
    table = only_table(f"               Temp   RH  Sun\n                  C    %    h\n(UTC)\n{body}", "text")
    assert (table.rows[:3], table.header_rows) == (grid("|Temp|RH|Sun // (UTC)|C|%|h // 05/01 00:00|10.5|7|2"), 2)


@pytest.mark.parametrize(
    "note",
    ["wet,\n\nwindy\n" * 25, "wet\u2028windy", "wet\x85windy\x0cand cold", 'a ""wet"" day, ' * 20_000],
    ids=["many lines", "line separator", "other breaks", "past the csv module's limit"],
)
def test_csv_stays_one_table_whatever_a_cell_holds(note: str) -> None:
    table = only_table(f'id,note,n\n1,dry,3\n2,dry,4\n3,"{note}",5\n4,dry,6\n5,dry,7\n', "text")
    assert len(table.rows) == 6 and table.rows[3] == ["3", " ".join(note.replace('""', '"').split()), "5"]


def test_quote_that_is_never_closed_swallows_no_rows() -> None:
    assert len(only_table('id,note,n\n1,"wet,3\n2,dry,4\n3,a 5" nail,5\n4,dry,6\n', "text").rows) == 5


def test_row_of_units_with_gaps_is_a_header_row() -> None:
    assert only_table("site,level,count\n,m,-\nWeir,1.5,4\nQuay,2.5,5\nFord,0.5,6\n", "text").header_rows == 2
