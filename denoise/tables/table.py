"""A data table, and the steps on the way to one."""

from dataclasses import dataclass, field
from typing import Literal

from denoise.tables.allowance import Allowance, TooLargeError
from denoise.tables.choice.regularity import Choice, Grid, Trial
from denoise.tables.meaning.columns import Column

Form = Literal["table", "div", "list", "dl", "pre", "xml"]

SENSOR_THRESHOLD = 0.5


@dataclass(frozen=True, slots=True)
class Draft:
    """Rows and cells as they were read, before anything is said about them."""

    form: Form
    rows: Grid
    header_rows: int
    choice: Choice
    # For a <table>: each cell's node, and its column in `rows`.
    cells: list[tuple[int, int]] = field(default_factory=list)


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
    cells: list[tuple[int, int]]

    @classmethod
    def of(cls, draft: Draft, place: Place, columns: list[Column], sensor_score: float) -> "Table":
        return cls(
            draft.form,
            draft.rows,
            draft.header_rows,
            place.caption,
            place.path,
            columns,
            draft.choice.regularity_index,
            sensor_score,
            place.first_leaf,
            place.end_leaf,
            draft.choice.tried,
            draft.cells,
        )

    @property
    def is_sensor(self) -> bool:
        return self.sensor_score >= SENSOR_THRESHOLD


@dataclass(frozen=True, slots=True)
class LostTable:
    """A row of rejects/."""

    reason: str
    message: str

    @classmethod
    def too_large(cls, path: str, error: TooLargeError) -> "LostTable":
        return cls("table_too_large", f"the table at {path} {error}")


# What the readers of text and XML give.
Sighting = tuple[Draft, Place] | LostTable


def padded(rows: Grid, allowance: Allowance) -> Grid:
    """The rows, made as wide as the widest."""
    width = max(map(len, rows))
    allowance.check(len(rows), width)
    return [row + [""] * (width - len(row)) for row in rows]
