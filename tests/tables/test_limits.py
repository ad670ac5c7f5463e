import pytest

from denoise.config import Tables
from denoise.tables.allowance import MAX_TABLES
from tests.tables.reading import findings_in, grid, html_table

PARTS = "Part|Wood|Count // Beam|Oak|2 // Rail|Larch|8"
NUMBERED = "<tr>" + "".join(f"<th>c{x}" for x in range(200))


def test_table_past_the_cell_limit_is_reported_and_its_neighbour_is_kept():
    findings = findings_in(html_table(PARTS + " // Post|Elm|4") + html_table(PARTS), settings=Tables(max_cells=9))
    assert [table.rows for table in findings.tables] == [grid(PARTS)]
    assert [(lost.reason, "more than 9 cells" in lost.message) for lost in findings.lost] == [("table_too_large", True)]


def test_cell_limit_bounds_the_whole_page_and_ends_the_reading():
    findings = findings_in(html_table(PARTS) * 40, settings=Tables(max_cells=20))
    assert len(findings.tables) == 2 and "no further tables" in findings.lost[-1].message and len(findings.lost) == 3


def test_spans_count_towards_the_cell_limit():
    findings = findings_in("<table><tr>" + "<th rowspan=0>1" * 1000 + "<tr><td>2" * 1000)
    assert not findings.tables and "max_cells" in findings.lost[0].message


def test_one_cell_repeated_by_its_spans_cannot_fill_the_memory():
    cell = f"<td rowspan=0 colspan=199>{'word ' * 400}"
    findings = findings_in(f"<table>{NUMBERED}<tr><td>1{cell}{'<tr><td>2' * 1600}</table>{html_table(PARTS)}")
    assert [table.rows for table in findings.tables] == [grid(PARTS)]
    assert "characters" in findings.lost[0].message


def test_tables_past_the_most_that_a_page_may_have_are_reported_once():
    findings = findings_in(html_table(PARTS) * (MAX_TABLES + 5))
    assert (len(findings.tables), len(findings.lost)) == (MAX_TABLES, 1)


@pytest.mark.parametrize(
    ("kind", "text"),
    [("text", "1,2,3\n" * 50), ("text", "1  2  3\n" * 50), ("xml", "<all>" + '<r a="1" b="2"/>' * 50 + "</all>")],
)
def test_text_and_xml_past_the_cell_limit_are_reported_once(kind, text):
    findings = findings_in(text, kind, Tables(max_cells=100))
    assert not findings.tables and [lost.reason for lost in findings.lost] == ["table_too_large"]
