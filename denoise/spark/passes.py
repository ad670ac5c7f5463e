"""The passes over a crawl: the first reads every record, and the later ones read again the pages that are asked for."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import date
from functools import partial
from itertools import groupby
from operator import itemgetter

import pyarrow as pa
from pyspark import Broadcast
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.pandas.types import from_arrow_schema

from denoise.config import Config
from denoise.crawl.planning import Split
from denoise.crawl.reading import read_captures, read_split
from denoise.crawl.records import Answer, Capture, Record, Reject
from denoise.history.takedowns import Takedowns
from denoise.pipeline.extract import extract
from denoise.pipeline.pending import PendingPage, pending_pages, triage, unless_waiting
from denoise.pipeline.resources import Resources
from denoise.pipeline.rows import Row, record_row
from denoise.spark.delivery import Delivery, ProfileCache
from denoise.spark.runtime.counter import Tally
from denoise.store.schemas import EXTRACTED

# What the first pass counts, beside the captures of each day.
RECORDS, REVISITS = "records", "revisits"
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
) -> DataFrame:
    """EXTRACTED rows, one partition for each task. Only the pages of sites with a broadcast profile can be cleaned."""
    shared_tasks, profiles = spark.sparkContext.broadcast(tasks), delivery.shared
    shared_takedowns = spark.sparkContext.broadcast(takedowns)

    def records(number: int, counts: Counter[Counted]) -> Iterator[Record]:
        for split in shared_tasks.value[number]:
            for record in shared_takedowns.value.applied_to(read_split(split, resources.value.config)):
                counts[RECORDS] += record.records if isinstance(record, Reject) else 1
                if isinstance(record, Capture | Answer):
                    counts[record.fetched_at and record.fetched_at.date()] += 1
                if isinstance(record, Answer) and (record.digest or record.refers_to):
                    counts[REVISITS] += 1
                yield record

    def run_task(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        tools, counts = resources.value, Counter[Counted]()
        holds_back = not tools.config.output.unchanged
        for number in (number for batch in batches for number in batch["id"].to_pylist()):
            orders = pending_pages(records(number, counts), profiles.value.get, tools)
            for batch in extract(triage(orders, partial(unless_waiting, hold_back=holds_back)), tools):
                yield in_task(batch, number)
        tally.report(counts)

    return spark.range(len(tasks), numPartitions=max(1, len(tasks))).mapInArrow(run_task, ROWS)


def later_pass(
    requests: DataFrame,
    partitions: int,
    delivery: Delivery,
    resources: "Broadcast[Resources]",
    tally: Tally[None],
    *,
    may_wait: bool,
) -> DataFrame:
    """EXTRACTED rows for the requests: pointers, with `keeps_outline` and what the index knows of their URLs.

    A page with the `fingerprint` that the index knows is not parsed.
    """
    profiles = delivery.shared

    def items(rows: list[Row], tools: Resources) -> Iterator[PendingPage | Row]:
        cache = ProfileCache({row["site"]: row["profile"] for row in rows if row.get("profile")}, profiles.value)
        for request, record in reread((row for row in rows if row["url"]), tools.config):
            if isinstance(record, Reject):
                yield record_row(record, tools.config) | {name: request[name] for name in POINTER}
                continue
            pending = PendingPage(record, cache.get(request["site"]), tools, request["keeps_outline"])
            yield from triage([pending], partial(decide, request))

    def decide(request: Row, pending: PendingPage) -> PendingPage | Row:
        item, known = unless_waiting(pending) if may_wait else pending, request["fingerprint"]
        is_known = item is pending and known and known in pending.fingerprints
        return request | {"outcome": "unchanged", "records": 1} if is_known else item

    def run_task(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        done = 0
        for number, rows in groupby((row for batch in batches for row in batch.to_pylist()), itemgetter("task")):
            for batch in extract(items(list(rows), resources.value), resources.value):
                done += len(batch)
                yield in_task(batch, number)
        tally.report(Counter({None: done}))

    rows = delivery.with_joined_profiles(requests)
    # Ranges keep the order of the first pass, whose tasks shrink towards the end. Hashes would also collide.
    spread = rows.repartitionByRange(partitions, "task") if partitions > 1 else rows.repartition(1)
    return spread.sortWithinPartitions("task").mapInArrow(run_task, ROWS)


def reread(pointers: Iterable[Row], config: Config) -> Iterator[tuple[Row, Capture | Reject]]:
    """Each pointer with its record, in the order of the files."""
    in_order = sorted(pointers, key=itemgetter("source_file", "offset"))
    for source_file, of_file in groupby(in_order, itemgetter("source_file")):
        by_offset = {pointer["offset"]: pointer for pointer in of_file}
        for record in read_captures(source_file, list(by_offset), config):
            yield by_offset[record.offset], record


def in_task(batch: pa.RecordBatch, number: int) -> pa.RecordBatch:
    task = EXTRACTED.field("task")
    return batch.set_column(EXTRACTED.names.index("task"), task, pa.repeat(pa.scalar(number, task.type), len(batch)))
