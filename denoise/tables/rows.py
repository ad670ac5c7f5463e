"""A capture's tables as columns of schemas.EXTRACTED."""

from collections.abc import Sequence
from itertools import compress
from typing import Any

from denoise.tables.allowance import MAX_READINGS_GROWTH, SPARE_CHARACTERS
from denoise.tables.find import Findings
from denoise.tables.meaning.readings import readings_of
from denoise.tables.table import LostTable, Table


def table_columns(
    findings: Findings, sizes: Sequence[int] | None = None, kept: Sequence[bool] | None = None
) -> dict[str, Any]:
    """`sizes` and `kept` are those of the page's leaves. A table of an XML or text file is all its content."""

    def in_content(table: Table) -> bool:
        if sizes is None or kept is None:
            return True
        own = slice(table.first_leaf, table.end_leaf)
        return 2 * sum(compress(sizes[own], kept[own])) >= sum(sizes[own])

    return {
        "tables": [_row(table, index, in_content(table)) for index, table in enumerate(findings.tables)],
        "dropped_tables": ["not_data"] * findings.not_data + ["template"] * len(findings.template),
    }


def reading_rows(findings: Findings, capture_bytes: int) -> list[dict[str, Any]]:
    """The readings of the sensor tables. Those of a table that would pass the limit are added to the lost."""
    most = MAX_READINGS_GROWTH * capture_bytes + SPARE_CHARACTERS
    rows, left = [], most
    for index, table in enumerate(findings.tables):
        readings = readings_of(table) if table.is_sensor else []
        characters = sum(len(part) for reading in readings for part in reading if isinstance(part, str))
        if characters > left:
            message = f"the readings of the table at {table.path} would give its page more than {most:,} characters"
            findings.lost.append(LostTable("table_too_large", message))
        else:
            left -= characters
            rows += [{"table_index": index, **reading._asdict()} for reading in readings]
    return rows


def _row(table: Table, index: int, in_content: bool) -> dict[str, Any]:
    return {
        "table_index": index,
        "form": table.form,
        "rows": table.rows,
        "header_rows": table.header_rows,
        "caption": table.caption,
        "path": table.path,
        "columns": [{"name": column.name, "type": column.type, "unit": column.unit} for column in table.columns],
        "regularity_index": table.regularity_index,
        "is_sensor": table.is_sensor,
        "sensor_score": table.sensor_score,
        "in_content": in_content,
    }
