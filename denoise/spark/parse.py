"""Stage 1 on Spark: executors stream the input and parse each page once."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import date

import pyarrow as pa
from pyspark import Broadcast
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.pandas.types import from_arrow_schema

from denoise.crawl.planning import Split
from denoise.crawl.reading import read_split
from denoise.crawl.records import Capture, Record
from denoise.pipeline.parse import parse
from denoise.pipeline.toolkit import Toolkit
from denoise.spark.runtime.counter import Tally
from denoise.store.schemas import PARSED


def parse_tasks(
    spark: SparkSession, tasks: list[list[Split]], toolkit: "Broadcast[Toolkit]", tally: Tally[date | None]
) -> DataFrame:
    """PARSED rows, one partition for each task. `tally` counts the captures of each day."""
    shared_tasks = spark.sparkContext.broadcast(tasks)

    def parse_task(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        days: Counter[date | None] = Counter()

        def records() -> Iterator[Record]:
            for number in (number for batch in batches for number in batch["id"].to_pylist()):
                for split in shared_tasks.value[number]:
                    for record in read_split(split, toolkit.value.config):
                        if isinstance(record, Capture):
                            days[record.fetched_at and record.fetched_at.date()] += 1
                        yield record

        yield from parse(records(), toolkit.value)
        tally.report(days)

    return spark.range(len(tasks), numPartitions=max(1, len(tasks))).mapInArrow(parse_task, from_arrow_schema(PARSED))
