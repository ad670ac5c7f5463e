"""Stretches of markup that may be tables, as columns for a whole batch of pages."""

from dataclasses import dataclass, fields
from enum import IntEnum
from functools import cached_property

import numpy as np

from denoise.arrays import Bools, Ints, running_total


class Pattern(IntEnum):
    """What made the markup a candidate."""

    # A <table>. Its parts are its cells; those of every other pattern are rows.
    CELLS = 0
    # A <table> with one cell in each row, or none.
    ONE_COLUMN = 1
    SIBLINGS = 2
    # Cells with no element round each row.
    CYCLE = 3
    LINES = 4


@dataclass(frozen=True)
class Candidates:
    pattern: Ints
    # The element that holds each candidate, and how many parts it has.
    holder: Ints
    parts: Ints
    # The tags that each part lies between, candidate after candidate.
    part_start: Ints
    part_end: Ints

    @classmethod
    def of_runs(
        cls, pattern: Pattern, chosen: Bools, holder: Ints, bounds: Ints, start: Ints, end: Ints
    ) -> "Candidates":
        """The chosen ones among some runs of parts."""
        parts = np.diff(bounds)
        is_kept = chosen.repeat(parts)
        return cls(np.full(chosen.sum(), pattern), holder[chosen], parts[chosen], start[is_kept], end[is_kept])

    @classmethod
    def joined(cls, *groups: "Candidates") -> "Candidates":
        return cls(*(np.concatenate([getattr(group, field.name) for group in groups]) for field in fields(cls)))

    def __len__(self) -> int:
        return len(self.holder)

    @cached_property
    def bounds(self) -> Ints:
        return running_total(self.parts)

    @cached_property
    def start(self) -> Ints:
        return self.part_start[self.bounds[:-1]]

    @cached_property
    def end(self) -> Ints:
        return np.maximum.reduceat(self.part_end, self.bounds[:-1])

    def parts_of(self, number: int) -> tuple[Ints, Ints]:
        own = slice(self.bounds[number], self.bounds[number + 1])
        return self.part_start[own], self.part_end[own]
