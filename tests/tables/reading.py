"""Short ways to get the tables of a page, a text or an XML document."""

from denoise.config import Tables
from denoise.crawl.records import Capture, Kind
from denoise.page.batch import PageBatch
from denoise.tables.find import tables_of_data, tables_of_pages
from denoise.tables.regularity import Grid
from denoise.tables.table import Found, Table

DEFAULTS = Tables()
URL = "http://example.org/"


def found_in(source: str | bytes, kind: Kind = "html", settings: Tables = DEFAULTS) -> list[Found]:
    if isinstance(source, str):
        capture = Capture(URL, source.encode(), f"text/{kind}; charset=utf-8", kind)
    else:
        capture = Capture(URL, source, None, kind)
    return (
        tables_of_pages(PageBatch.of([capture]), settings)[0] if kind == "html" else tables_of_data(capture, settings)
    )


def only_table(source: str | bytes, kind: Kind = "html") -> Table:
    (table,) = found_in(source, kind)
    assert isinstance(table, Table)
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
