"""Clean a DataFrame of pages inside the user's own job."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime

import pyarrow as pa
from pyspark import StorageLevel, TaskContext
from pyspark.sql import DataFrame
from pyspark.sql.pandas.types import from_arrow_schema, to_arrow_schema

from denoise.config import Config
from denoise.crawl.parquet import captures_of_batch, find_columns
from denoise.crawl.records import Record
from denoise.pipeline.parse import parse
from denoise.pipeline.toolkit import Toolkit
from denoise.spark.clean import clean_pages, plan_delivery
from denoise.spark.learn import choose_samples, learn_profiles
from denoise.spark.mark import mark
from denoise.spark.results import documents_of, leaves_of, rejects_of, tables_of
from denoise.spark.runtime.counter import Tally
from denoise.store.schemas import PARSED


@dataclass(frozen=True)
class Frames:
    """What `denoise run` would write to the folders of these names."""

    documents: DataFrame
    tables: DataFrame
    leaves: DataFrame
    rejects: DataFrame


def clean_dataframe(pages: DataFrame, config: Config | None = None) -> Frames:
    """Run the four stages now, on a DataFrame with the columns that Parquet input has.

    Each stage is checkpointed: in the context's checkpoint directory if it has one, else on the executors' disks.
    """
    config = config or Config()
    context = pages.sparkSession.sparkContext
    toolkit = context.broadcast(Toolkit.load(config))
    columns = find_columns(to_arrow_schema(pages.schema, timezone="UTC"), config, "the DataFrame")

    def records(batches: Iterable[pa.RecordBatch]) -> Iterator[Record]:
        task, first_row = TaskContext.get(), 0
        assert task is not None
        for batch in batches:
            yield from captures_of_batch(batch, config, f"partition-{task.partitionId()}", first_row)
            first_row += len(batch)

    def checkpoint(rows: DataFrame, name: str = "") -> DataFrame:
        # The local copy comes first in any case: alone, `checkpoint` would compute the rows twice.
        rows = rows.localCheckpoint(storageLevel=StorageLevel.DISK_ONLY)
        return rows.checkpoint() if context.getCheckpointDir() else rows

    pages = pages.select(*(f"`{name.replace('`', '``')}`" for name in set(columns.values())))
    night = datetime.now(UTC)
    parsed = checkpoint(pages.mapInArrow(lambda rows: parse(records(rows), toolkit.value), from_arrow_schema(PARSED)))
    sites = checkpoint(learn_profiles(checkpoint(choose_samples(parsed, None, config.profiles, night)), None, night))
    delivery = plan_delivery(sites, config.profiles.broadcast_mb)
    cleaned = checkpoint(clean_pages(parsed, sites, delivery, toolkit, Tally(context)))
    marks = mark(cleaned, None, config, night, checkpoint).marks
    return Frames(documents_of(cleaned, marks), tables_of(cleaned), leaves_of(cleaned), rejects_of(parsed))
