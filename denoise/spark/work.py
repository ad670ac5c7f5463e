"""The tables that a run's stages pass to each other, in its work folder."""

from functools import reduce

import pyarrow as pa
from pyspark.sql import DataFrame

from denoise.spark.mark import slim
from denoise.spark.requests import as_unchanged
from denoise.spark.runtime.folder import Folder
from denoise.spark.runtime.session import has_one_partition, in_one_task_if_few, is_local, no_rows
from denoise.store.schemas import EXTRACTED

# The pages that were compared with the index. The unchanged ones count with the second pass, which reads the others.
HELD, IS_DUE = "held", "NOT is_unchanged"
_PASSES = (1, 2, 3)


class Work:
    def __init__(self, folder: Folder) -> None:
        self._folder, self._spark = folder, folder.spark
        self._opened: dict[str, DataFrame] = {}
        self._latest: dict[int, DataFrame] = {}

    def save(self, rows: DataFrame, name: str) -> DataFrame:
        """For a later stage. These files are read a few times and then deleted, so speed counts for more than size."""
        self._folder.write(rows, name, compression="snappy")
        self._opened[name] = self._folder.read(name, rows.schema)
        return self.read(name)

    def hold(self, rows: DataFrame, name: str) -> DataFrame:
        """Compute rows once, for this stage.

        A cluster can lose an executor, and needs files for that. Files also tell Spark which tables it may broadcast.
        """
        is_held_in_memory = is_local(self._spark) and has_one_partition(self._spark)
        return rows.localCheckpoint().coalesce(1) if is_held_in_memory else self.save(rows, name)

    def has(self, name: str) -> bool:
        return self._folder.has(name)

    def read(self, name: str, schema: pa.Schema | None = None) -> DataFrame:
        """Without rows if no stage had any to save."""
        if schema and not self._folder.has(name):
            return no_rows(self._spark, schema)
        return in_one_task_if_few(self._open(name, schema))

    def add_pass(self, number: int, rows: DataFrame) -> None:
        self.save(rows, f"pass-{number}")

    def add_to_first_pass(self, rows: DataFrame) -> None:
        self._folder.write(rows, "pass-1", mode="append", compression="snappy")
        del self._opened["pass-1"]

    def size(self) -> int:
        return sum(self._folder.size(f"pass-{number}") for number in self._passes())

    def rows(self) -> DataFrame:
        """The extracted rows of all passes, each with its `pass`. A page can have a row in each."""
        return reduce(DataFrame.union, map(self._rows_of, self._passes()))

    def latest(self, last_pass: int) -> DataFrame:
        """Each record's last row up to that pass, without its text."""
        *earlier, number = (number for number in self._passes() if number <= last_pass)
        if number not in self._latest:
            rows = slim(self._rows_of(number))
            if number == 2:
                rows = rows.unionByName(as_unchanged(self.read(HELD)), allowMissingColumns=True)
            if earlier:
                rows = self.latest(earlier[-1]).join(rows, "capture_id", "anti").unionByName(rows)
            # Spark frees the earlier rows once nothing refers to them.
            self._latest = {number: self.hold(rows, f"latest-{number}")}
        return self._latest[number]

    def _passes(self) -> list[int]:
        return [number for number in _PASSES if self._folder.has(f"pass-{number}")]

    def _rows_of(self, number: int) -> DataFrame:
        return self._open(f"pass-{number}", EXTRACTED).selectExpr("*", f"{number} AS pass")

    def _open(self, name: str, schema: pa.Schema | None) -> DataFrame:
        if name not in self._opened:
            self._opened[name] = self._folder.read(name, schema)
        return self._opened[name]
