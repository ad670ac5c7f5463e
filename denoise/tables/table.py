"""A data table, and the steps on the way to one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from denoise.tables.allowance import Allowance, TooLargeError
from denoise.tables.choice.regularity import Choice, Grid, Trial
from denoise.tables.meaning.columns import Column

Form = Literal["table", "div", "list", "dl", "pre", "xml"]

SENSOR_THRESHOLD = 0.5


class Draft(NamedTuple):
    """Rows and cells as they were read, before anything is said about them."""

    form: Form
    rows: Grid
    header_rows: int
    choice: Choice
    # For a <table>: each cell's node, and its column in `rows`.
    cells: Sequence[tuple[int, int]] = ()


class Place(NamedTuple):
    """Where a table stands in its capture, and the words round it that may say what it is about."""

    path: str
    caption: str | None = None
    # The page's title and URL, or the opening of a file.
    context: str = ""
    # The few lines just before it, and a sample of all the capture's other lines.
    lead: Sequence[str] = ()
    elsewhere: Sequence[str] = ()
    first_leaf: int = 0
    end_leaf: int = 0


class Table(NamedTuple):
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
    cells: Sequence[tuple[int, int]]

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
