"""The tables that a run's stages pass to each other, in its work folder."""

from functools import reduce

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from denoise.spark.night import no_rows
from denoise.spark.runtime.folder import Folder
from denoise.store.schemas import EXTRACTED

IS_SIGHTING = "outcome IN ('page', 'unchanged', 'answer') OR scope = 'record' AND doc_id IS NOT NULL"
_PASSES = (1, 2, 3)


class Work:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._opened: dict[str, DataFrame] = {}

    def checkpoint(self, rows: DataFrame, name: str) -> DataFrame:
        """These files are read a few times and then deleted, so speed counts for more than size."""
        self._folder.write(rows, name, compression="snappy")
        self._opened[name] = self._folder.read(name, rows.schema)
        return self._opened[name]

    def read(self, name: str, schema: pa.Schema | None = None) -> DataFrame:
        if name not in self._opened:
            self._opened[name] = self._folder.read(name, schema)
        return self._opened[name]

    def read_if_any(self, name: str, schema: pa.Schema) -> DataFrame:
        """Without rows if no stage had any to write."""
        return self.read(name, schema) if self._folder.has(name) else no_rows(self._folder.spark, schema)

    def add_pass(self, number: int, rows: DataFrame) -> DataFrame:
        return self.checkpoint(rows.select(EXTRACTED.names), f"pass-{number}")

    def size(self) -> int:
        return sum(self._folder.size(f"pass-{number}") for number in _PASSES if self._folder.has(f"pass-{number}"))

    def rows(self) -> DataFrame:
        """The extracted rows of all passes, each with its `pass`. A page can have a row in each."""
        return reduce(DataFrame.union, self._passes(_PASSES[-1]))

    def sightings(self, last_pass: int) -> DataFrame:
        """The last row, up to that pass, of each capture or answer that tells of a page's URL."""
        is_sighting = IS_SIGHTING if last_pass == _PASSES[-1] else f"outcome = 'waiting' OR {IS_SIGHTING}"
        first, *later = (rows.where(is_sighting) for rows in self._passes(last_pass))
        return reduce(lambda early, late: early.join(late, "capture_id", "anti").unionByName(late), later, first)

    def _passes(self, last: int) -> list[DataFrame]:
        numbers = [number for number in _PASSES[:last] if self._folder.has(f"pass-{number}")]
        return [self.read(f"pass-{number}", EXTRACTED).withColumn("pass", F.lit(number)) for number in numbers]
