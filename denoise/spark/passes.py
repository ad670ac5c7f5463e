"""The passes over a crawl: the first reads every record, and the later ones read again the pages that are asked for."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import date
from itertools import groupby
from operator import itemgetter

import pyarrow as pa
from pyspark import Broadcast, TaskContext
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.pandas.types import from_arrow_schema

from denoise.config import Config
from denoise.crawl.planning import Split
from denoise.crawl.reading import read_split
from denoise.crawl.records import Answer, Capture, Record, Reject
from denoise.crawl.rereading import reread
from denoise.history.takedowns import Takedowns
from denoise.hosts import patterns_of
from denoise.page.urls import host_of
from denoise.pipeline.extract import extract
from denoise.pipeline.pending import Known, PendingPage, Wait, pending_pages
from denoise.pipeline.resources import Resources
from denoise.pipeline.rows import Row, record_row
from denoise.spark.delivery import Delivery, ProfileCache
from denoise.spark.runtime.counter import Tally
from denoise.store.schemas import EXTRACTED

# What the first pass counts, beside the captures of each day. A site pattern follows MATCHED.
RECORDS, REVISITS, MATCHED = "records", "revisits", "matched "
Counted = date | str | None

ROWS = from_arrow_schema(EXTRACTED)
POINTER = [
    "task",
    "site",
    "url",
    "doc_id",
    "capture_id",
    "fetched_at",
    "source_file",
    "offset",
    "template",
    "robots",
    "digest",
]


def first_pass(
    spark: SparkSession,
    tasks: list[list[Split]],
    delivery: Delivery,
    resources: "Broadcast[Resources]",
    takedowns: Takedowns,
    tally: Tally[Counted],
    wait: Wait,
    known: Known | None,
) -> DataFrame:
    """EXTRACTED rows, one partition for each task. Only the pages of sites with a broadcast profile can be cleaned."""
    shared_tasks, profiles = spark.sparkContext.broadcast(tasks), delivery.shared
    shared_takedowns, shared_known = spark.sparkContext.broadcast(takedowns), spark.sparkContext.broadcast(known)

    def records(number: int, counts: Counter[Counted]) -> Iterator[Record]:
        config = resources.value.config
        for split in shared_tasks.value[number]:
            for record in shared_takedowns.value.applied_to(read_split(split, config)):
                _count(record, config, counts)
                yield record

    def run_task(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        counts = Counter[Counted]()
        for number in (number for batch in batches for number in batch["id"].to_pylist()):
            pages = pending_pages(
                records(number, counts), profiles.value.get, resources.value, wait, shared_known.value
            )
            yield from (in_task(batch, number) for batch in extract(pages, isolated=is_retry()))
        tally.report(counts)

    return spark.range(len(tasks), numPartitions=max(1, len(tasks))).mapInArrow(run_task, ROWS)


def _count(record: Record, config: Config, counts: Counter[Counted]) -> None:
    counts[RECORDS] += record.records if isinstance(record, Reject) else 1
    if isinstance(record, Answer) and (record.digest or record.refers_to):
        counts[REVISITS] += 1
    if isinstance(record, Capture | Answer):
        counts[record.fetched_at and record.fetched_at.date()] += 1
        if config.sites:
            counts.update(MATCHED + name for name in patterns_of(host_of(record.url)) if name in config.sites)


def later_pass(
    requests: DataFrame,
    partitions: int,
    delivery: Delivery,
    resources: "Broadcast[Resources]",
    tally: Tally[None],
    wait: Wait,
) -> DataFrame:
    """EXTRACTED rows for the requests: pointers, with `keeps_outline` and what the index knows of their URLs."""
    profiles = delivery.shared

    def items(rows: list[Row]) -> Iterator[PendingPage | Row]:
        cache = ProfileCache({row["site"]: row["profile"] for row in rows if row.get("profile")}, profiles.value)
        for request, record in reread((row for row in rows if row["url"]), resources.value.config):
            if isinstance(record, Reject):
                yield record_row(record, resources.value.config) | {name: request[name] for name in POINTER}
            else:
                profile, fingerprint = cache.get(request["site"]), request["fingerprint"]
                known = {fingerprint: {name: request[name] for name in ("fit", "page_type")}} if fingerprint else None
                yield PendingPage(record, profile, resources.value, request["keeps_outline"], wait, known)

    def run_task(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        done = 0
        for number, rows in groupby((row for batch in batches for row in batch.to_pylist()), itemgetter("task")):
            for batch in extract(items(list(rows)), isolated=is_retry()):
                done += len(batch)
                yield in_task(batch, number)
        tally.report(Counter({None: done}))

    rows = delivery.with_joined_profiles(requests)
    # Ranges keep the order of the first pass, whose tasks shrink towards the end. Hashes would also collide.
    spread = rows.repartitionByRange(partitions, "task") if partitions > 1 else rows.repartition(1)
    return spread.sortWithinPartitions("task").mapInArrow(run_task, ROWS)


def is_retry() -> bool:
    """Whether this task has failed before, perhaps because a page killed its worker."""
    task = TaskContext.get()
    return bool(task and task.attemptNumber())


def in_task(batch: pa.RecordBatch, number: int) -> pa.RecordBatch:
    task = EXTRACTED.field("task")
    return batch.set_column(EXTRACTED.names.index("task"), task, pa.repeat(pa.scalar(number, task.type), len(batch)))
