"""What the tables of one capture may cost, so that spans cannot blow a small page up to gigabytes."""

from itertools import chain
from typing import NoReturn

from denoise.config import Tables
from denoise.tables.choice.regularity import Grid

MAX_TABLES = 2000
# The text of a capture's tables may be this many times its own size, and this many characters more.
MAX_GROWTH = 10
SPARE_CHARACTERS = 100_000
# Readings repeat their row's and column's names, so they may grow more.
MAX_READINGS_GROWTH = 40
# A table may be nearly laid out before it proves too large, so only a few get the chance.
_MAX_REFUSALS = 3


class TooLargeError(Exception):
    """Stops the reading of a table as soon as it is known to pass a limit. The message names the limit."""


class Allowance:
    def __init__(self, settings: Tables, capture_bytes: int) -> None:
        self.settings = settings
        self._cells = settings.max_cells
        self._characters = self._most_characters = MAX_GROWTH * capture_bytes + SPARE_CHARACTERS
        self._tables = self._refusals = 0
        # Set by the refusal after which no more tables are read.
        self.is_used_up = False

    def check(self, rows: int, columns: int) -> None:
        if rows * columns > self._cells:
            self.refuse_cells()

    def refuse_cells(self) -> NoReturn:
        raise self._refusal(f"more than {self.settings.max_cells:,} cells (tables.max_cells)")

    def spend(self, rows: Grid) -> None:
        """Charge for a rectangular grid. An empty cell takes room too, and counts as a character."""
        self.check(len(rows), len(rows[0]))
        cells = len(rows) * len(rows[0])
        characters = cells + sum(map(len, chain.from_iterable(rows)))
        if characters > self._characters:
            raise self._refusal(f"more than {self._most_characters:,} characters in its tables")
        if self._tables == MAX_TABLES:
            self.is_used_up = True
            raise self._refusal(f"more than {MAX_TABLES:,} tables")
        self._cells -= cells
        self._characters -= characters
        self._tables += 1

    def _refusal(self, excess: str) -> TooLargeError:
        self._refusals += 1
        self.is_used_up |= self._refusals == _MAX_REFUSALS
        return TooLargeError(f"would give its page {excess}" + "; no further tables were read" * self.is_used_up)
