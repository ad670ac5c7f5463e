"""A data table, and how one is made from the chosen interpretation."""

from dataclasses import dataclass, field
from typing import Any, Literal

from denoise.config import Tables
from denoise.tables.columns import Column, describe_columns, read_columns
from denoise.tables.regularity import Choice, Grid, Trial
from denoise.tables.sensor import SENSOR_THRESHOLD, sensor_score

Form = Literal["table", "div", "list", "dl", "pre", "xml"]


@dataclass(frozen=True, slots=True)
class Place:
    """Where a table stands in its capture."""

    path: str
    caption: str | None = None
    # Words around the table that say what it is about, such as the page's title.
    context: str = ""
    first_leaf: int = 0
    end_leaf: int = 0


@dataclass(frozen=True, slots=True)
class Table:
    form: Form
    rows: Grid
    header_rows: int
    caption: str | None
    path: str
    columns: list[Column]
    regularity_index: float
    sensor_score: float
    first_leaf: int
    end_leaf: int
    tried: list[Trial]
    # For a <table>: each cell's element in the batch, and its column in `rows`.
    cells: list[tuple[int, int]] = field(default_factory=list)

    @property
    def is_sensor(self) -> bool:
        return self.sensor_score >= SENSOR_THRESHOLD

    def as_row(self) -> dict[str, Any]:
        """The table as an item of `tables` in schemas.PARSED."""
        return {
            "form": self.form,
            "rows": self.rows,
            "header_rows": self.header_rows,
            "caption": self.caption,
            "path": self.path,
            "columns": [{"name": column.name, "type": column.type, "unit": column.unit} for column in self.columns],
            "regularity_index": self.regularity_index,
            "is_sensor": self.is_sensor,
            "sensor_score": self.sensor_score,
            "first_leaf": self.first_leaf,
            "end_leaf": self.end_leaf,
        }


@dataclass(frozen=True, slots=True)
class OversizedTable:
    """A table past `tables.max_cells`: a row of rejects/."""

    message: str

    @classmethod
    def at(cls, path: str, settings: Tables) -> "OversizedTable":
        return cls(f"the table at {path} has more than {settings.max_cells:,} cells (tables.max_cells)")


Found = Table | OversizedTable


class TooManyCellsError(Exception):
    """Stops the reading of a table as soon as it is known to pass the limit."""


def check_size(rows: int, columns: int, settings: Tables) -> None:
    if rows * columns > settings.max_cells:
        raise TooManyCellsError


def padded(rows: Grid, settings: Tables) -> Grid:
    """The rows, made as wide as the widest."""
    width = max(map(len, rows))
    check_size(len(rows), width, settings)
    return [row + [""] * (width - len(row)) for row in rows]


def make_table(form: Form, rows: Grid, header_rows: int, choice: Choice, place: Place) -> Table:
    header, body = rows[:header_rows], rows[header_rows:]
    values = read_columns(body)
    columns = describe_columns(header, values)
    score = sensor_score(body, columns, values, f"{place.caption or ''} {place.context}")
    return Table(
        form,
        rows,
        header_rows,
        place.caption,
        place.path,
        columns,
        choice.regularity_index,
        score,
        place.first_leaf,
        place.end_leaf,
        choice.tried,
    )
