"""The current document of every searchable URL, from Python."""

from os import PathLike, fspath
from typing import TYPE_CHECKING, overload

import pyarrow as pa

from denoise.store.corpus import read_table
from denoise.store.run import StoredRun

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession


@overload
def read_corpus(run: str | PathLike[str], spark: "SparkSession", *, table: str = ...) -> "DataFrame": ...
@overload
def read_corpus(run: str | PathLike[str], spark: None = None, *, table: str = ...) -> pa.RecordBatchReader: ...
def read_corpus(
    run: str | PathLike[str], spark: "SparkSession | None" = None, *, table: str = "documents"
) -> "DataFrame | pa.RecordBatchReader":
    """What `denoise export` writes to `documents`, `tables` or `sections`: a stream of batches, or a DataFrame."""
    if spark is None:
        return read_table(StoredRun(fspath(run)), table)
    from denoise.spark.export import read_frame

    return read_frame(fspath(run), spark, table)
