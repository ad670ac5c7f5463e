"""Short ways to get the tables of a page, a text or an XML document."""

from denoise.config import Tables
from denoise.crawl.records import Capture, Kind
from denoise.page.page import read_page
from denoise.tables.choice.regularity import Grid
from denoise.tables.find import Findings, tables_of_data, tables_of_page
from denoise.tables.standing import Standing
from denoise.tables.table import Table

DEFAULTS = Tables()
URL = "http://example.org/"


def findings_in(source: str | bytes, kind: Kind = "html", settings: Tables = DEFAULTS) -> Findings:
    if isinstance(source, str):
        capture = Capture(URL, source.encode(), f"text/{kind}; charset=utf-8", kind)
    else:
        capture = Capture(URL, source, None, kind)
    if kind != "html":
        return tables_of_data(capture, settings)
    page = read_page(capture)
    all_content = Standing(kept=[True] * len(page.leaves), repeated=[False] * len(page.leaves))
    return tables_of_page(page, all_content, settings)


def found_in(source: str | bytes, kind: Kind = "html", settings: Tables = DEFAULTS) -> list[Table]:
    findings = findings_in(source, kind, settings)
    assert not findings.lost
    return findings.tables


def only_table(source: str | bytes, kind: Kind = "html") -> Table:
    (table,) = found_in(source, kind)
    return table


def grid(text: str) -> Grid:
    """Rows written as "a|b // c|d"."""
    return [row.split("|") for row in text.split(" // ")]


def html_table(text: str, header: bool = True) -> str:
    rows = [
        "".join(f"<th>{cell}</th>" if header and y == 0 else f"<td>{cell}</td>" for cell in row)
        for y, row in enumerate(grid(text))
    ]
    return "<table>" + "".join(f"<tr>{row}</tr>" for row in rows) + "</table>"


def repeated(template: str, text: str) -> str:
    return "".join(template.format(*row) for row in grid(text))
