"""Write a run's tables side by side, each in files of about `output.file_mb`."""

import math
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Self

from pyspark.sql import DataFrame

from denoise.spark.runtime.folder import Folder
from denoise.spark.runtime.session import MB, SMALL_INPUT, has_one_partition


class Publisher:
    """Each write spends much of its time planning, or in a single task. Leaving the block waits for them all."""

    def __init__(self, results: Folder, file_mb: float) -> None:
        self._results, self._file_bytes = results, file_mb * MB
        self._pool, self._writes = ThreadPoolExecutor(4), list[Future[None]]()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        self._pool.shutdown(cancel_futures=failure is not None)
        for write in () if failure else self._writes:
            write.result()

    def write(self, rows: DataFrame, name: str) -> None:
        """Rebalancing evens the files out, however the rows lay before."""
        rows = rows.coalesce(1) if has_one_partition(rows.sparkSession) else rows.hint("rebalance")
        self._writes.append(self._pool.submit(self._results.write, rows, name))

    def write_in_place(self, rows: DataFrame, name: str, size: int, count: int = 0) -> None:
        """For large rows, which are not worth shuffling, if their `size` and perhaps their `count` can be guessed."""
        files = max(math.ceil(size / self._file_bytes), 1)
        busy_cores = min(rows.sparkSession.sparkContext.defaultParallelism, math.ceil(size / SMALL_INPUT))
        rows, most_rows = rows.coalesce(max(files, busy_cores)), str(math.ceil(1.5 * count / files))
        self._writes.append(self._pool.submit(self._results.write, rows, name, maxRecordsPerFile=most_rows))
