"""Which of a page's tables are written, and whether they lie in its content."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from denoise.arrays import Bools, Ints, running_total
from denoise.site.statistics import SiteStatistics
from denoise.tables.table import Found, OversizedTable, Table


@dataclass
class PageTables:
    written: list[Table] = field(default_factory=list)
    # Those, as items of `tables` in schemas.EXTRACTED.
    rows: list[dict[str, Any]] = field(default_factory=list)
    # Each with its reason.
    dropped: list[tuple[Table, str]] = field(default_factory=list)
    oversized: list[OversizedTable] = field(default_factory=list)

    def add(self, table: Found, *, in_content: bool = True, is_template: bool = False) -> None:
        if isinstance(table, OversizedTable):
            self.oversized.append(table)
        elif is_template:
            self.dropped.append((table, "template"))
        else:
            self.rows.append(table.as_row() | {"table_index": len(self.written), "in_content": in_content})
            self.written.append(table)


def place_tables(
    found: Sequence[Sequence[Found]], leaf_bounds: Ints, size: Ints, kept: Bools, site: SiteStatistics
) -> list[PageTables]:
    """A table is template if all of its text repeats across the site. One whose labels alone repeat is data."""
    whole, in_text, own = (running_total(values) for values in (size, size * kept, ~site.is_template))
    pages = [PageTables() for _ in found]
    for page, tables, offset in zip(pages, found, leaf_bounds.tolist(), strict=False):
        for table in tables:
            first, end = (offset + table.first_leaf, offset + table.end_leaf) if isinstance(table, Table) else (0, 0)
            in_content = bool(2 * (in_text[end] - in_text[first]) >= whole[end] - whole[first])
            page.add(table, in_content=in_content, is_template=end > first and own[end] == own[first])
    return pages
