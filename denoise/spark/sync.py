"""`denoise sync` to OpenSearch. The executors read what the index holds, and send it the difference."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema

from denoise import errors
from denoise.config import Config
from denoise.report.progress import Progress
from denoise.search import opensearch_sync as steps
from denoise.search.difference import Change, Difference, Planner, Served, origin_of, require_same_chain, require_texts
from denoise.search.opensearch import Index
from denoise.search.target import CONTENT, Request, Row
from denoise.spark.export import open_with_corpus
from denoise.spark.memory import Memory, Run
from denoise.spark.runtime.counter import Tally
from denoise.spark.runtime.session import MB, fit_to_size, open_spark
from denoise.store import schemas

_TYPES = {"place": schemas.STRINGS, "stored": pa.int64()}
_PLAN = pa.schema((name, _TYPES.get(name, pa.string())) for name in Change._fields)
_REFUSED = pa.schema([("documents", pa.int64()), ("examples", schemas.STRINGS)])
_ITEMS_PER_TASK, _INDEX_BYTES_PER_TASK = 50_000, 16 * MB
# Spark deals ranges to tasks by a hash, which is uneven unless there are several for each.
_RANGES_PER_TASK = 8
# Up to here the plan is broadcast, and the texts are sent from where they are read, without a shuffle.
_FEW_UPSERTS = 300_000
_LEAST_SHARE_READ = 0.02
# A wrong address should not take minutes to tell.
_FIRST_WAITS = 3
_TARGET_ERRORS = (errors.TargetUnreachableError, errors.TargetLockedError, errors.TargetFullError)


class _Plan(NamedTuple):
    changes: DataFrame
    difference: Difference
    # The values of `stored` among the upserts, and those nights' share of all the run's texts.
    nights: list[int]
    share: float


def sync(request: Request, master: str | None, progress: Progress) -> Difference:
    index = Index.at(request.target)
    origin = steps.read_origin(replace(index, waits=index.waits[:_FIRST_WAITS], timeout=15))
    progress.begin("start")
    try:
        with open_spark(Config(), master) as spark:
            return _sync(spark, request, index, origin, progress)
    except errors.DenoiseError as error:
        # Of what a task raises, Spark hands on only the words.
        for kind in _TARGET_ERRORS:
            if message := str(error).partition(f"Spark failed: {kind.__name__}: ")[2]:
                raise kind(message) from error
        raise


def _sync(spark: SparkSession, request: Request, index: Index, origin: Row | None, progress: Progress) -> Difference:
    run = open_with_corpus(spark, request.run)
    require_texts(run.manifest, request)

    progress.begin("compare")
    items = steps.count_items(index) if origin else 0
    plan = _plan(spark, run, index, items, Planner(run.manifest.chain_id, request.sections))
    try:
        require_same_chain(origin or {}, run.manifest, request, plan.difference)
        if not request.dry_run:
            progress.begin("send")
            steps.claim(index, origin_of(run.manifest), is_new=origin is None)
            if plan.difference.changes:
                _send(_with_documents(plan, run, request), index, plan.difference, progress)
            steps.refresh(index)
        return plan.difference
    finally:
        plan.changes.unpersist()


def _plan(spark: SparkSession, run: Run, index: Index, items: int, planner: Planner) -> _Plan:
    """Each task compares ranges of `doc_id` with the server's, so that only the changes come back to the JVM."""
    index_bytes = sum(run.files_of("index").values())
    fit_to_size(spark, index_bytes)
    tasks = max(items // _ITEMS_PER_TASK, index_bytes // _INDEX_BYTES_PER_TASK, 1)
    ranges = tasks * _RANGES_PER_TASK
    totals, texts_by_night = Tally[str](spark.sparkContext), Tally[int | None](spark.sparkContext)

    def compare(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        urls_by_range, counts = defaultdict[int, list[Served]](list), Counter[str]()
        for batch in batches:
            for number, *url in zip(*(column.to_pylist() for column in batch.columns), strict=True):
                urls_by_range[number] += [Served(*url)] if url[0] else []
        for number, urls in urls_by_range.items():
            held = steps.held_between(index, *steps.id_range(number, ranges)) if items else ()
            changes = [change._asdict() for change in planner.changes(sorted(urls), held, counts)]
            yield pa.RecordBatch.from_pylist(changes, _PLAN)
        totals.report(counts)
        texts_by_night.report(Counter(url.stored for urls in urls_by_range.values() for url in urls))

    rows = _by_range(Memory(spark, run).urls, ranges)
    rows = rows.repartition(tasks, "range") if tasks > 1 else rows.coalesce(1)
    changes = rows.mapInArrow(compare, from_arrow_schema(_PLAN)).persist()
    nights = [night for (night,) in changes.select("stored").distinct().collect() if night is not None]
    texts = texts_by_night.counts()
    share = sum(texts[night] for night in nights) / max(texts.total(), 1)
    return _Plan(changes, Difference.of(totals.counts()), nights, share)


def _by_range(urls: DataFrame, ranges: int) -> DataFrame:
    """`range` and the fields of Served. Each range has a blank row too, so that one without URLs is compared."""
    number = f"CAST(conv(substr(doc_id, 1, 8), 16, 10) AS BIGINT) * {ranges} DIV {steps.ID_PREFIXES} AS range"
    served = urls.where("searchable").withColumn("stored", F.unix_micros("stored")).selectExpr(number, *Served._fields)
    blanks = urls.sparkSession.range(ranges, numPartitions=1).toDF("range")
    return served.unionByName(blanks, allowMissingColumns=True)


def _with_documents(plan: _Plan, run: Run, request: Request) -> DataFrame:
    """Deletes and relinks, which need no document, come first: a takedown should not wait for the rest."""
    spark = plan.changes.sparkSession
    # Parquet passes over the files of the other nights, but for those that were rewritten and mix them.
    fit_to_size(spark, int(max(plan.share, _LEAST_SHARE_READ) * sum(run.files.values())))
    is_needed = F.col("stored").isin([F.timestamp_micros(F.lit(night)) for night in plan.nights])
    columns = [name for name in schemas.CORPUS.names if name in CONTENT or (request.sections and name == "sections")]
    texts = Memory(spark, run).corpus.where(is_needed).select(F.unix_micros("stored").alias("stored"), *columns)

    wanted = plan.changes.where("action = 'upsert'")
    wanted = wanted.hint("broadcast") if plan.difference.upserts <= _FEW_UPSERTS else wanted
    documents = texts.join(wanted, ["doc_id", "stored"], "inner")
    return plan.changes.where("action != 'upsert'").unionByName(documents, allowMissingColumns=True)


def _send(rows: DataFrame, index: Index, difference: Difference, progress: Progress) -> None:
    """The refusals are added to `difference`."""
    tally = Tally[str](rows.sparkSession.sparkContext)

    def send(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        counts = Counter[str]()

        def counted() -> Iterator[Row]:
            for batch in batches:
                counts["documents"] += len(batch)
                yield from batch.to_pylist()

        refusals = steps.send(index, counted())
        tally.report(counts)
        if refusals.documents:
            yield pa.record_batch([[refusals.documents], [refusals.examples]], _REFUSED)

    def gauge() -> tuple[int, float]:
        done = tally.counts()["documents"]
        return done, done / difference.changes

    progress.follow(gauge)
    refused = rows.mapInArrow(send, from_arrow_schema(_REFUSED)).collect()
    difference.refused = sum(task.documents for task in refused)
    difference.refusals = sorted(each for task in refused for each in task.examples)[: steps.EXAMPLES_OF_REFUSALS]
    difference.require_all_found(gauge()[0])
