"""`denoise sync` to OpenSearch. The executors read what the index holds, and send it the difference."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema

from denoise import errors
from denoise.config import Config
from denoise.report.progress import Progress
from denoise.search import opensearch_sync as steps
from denoise.search.difference import (
    COUNTS,
    SERVED,
    Difference,
    origin_of,
    plan_query,
    require_same_chain,
    require_texts,
)
from denoise.search.opensearch import Index
from denoise.search.target import CONTENT, Request, Row
from denoise.spark.export import open_with_corpus
from denoise.spark.memory import Memory
from denoise.spark.runtime.counter import Tally
from denoise.spark.runtime.session import fit_to_size, no_rows, open_spark, query
from denoise.store import schemas

_HELD = pa.schema([*((name, pa.string()) for name in steps.Held._fields[:3]), ("item_ids", schemas.STRINGS)])
_REFUSED = pa.schema([("documents", pa.int64()), ("examples", schemas.STRINGS)])
_ITEMS_PER_TASK = 50_000
# Up to here the plan is broadcast, and the texts are sent from where they are read, without a shuffle.
_FEW_UPSERTS = 300_000
# A wrong address should not take minutes to tell.
_FIRST_WAITS = 3
_TARGET_ERRORS = (errors.TargetUnreachableError, errors.TargetLockedError, errors.TargetFullError)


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
    fit_to_size(spark, sum(run.files.values()))
    memory = Memory(spark, run)

    progress.begin("compare")
    held = _held(spark, index) if origin else no_rows(spark, _HELD)
    served = memory.urls.where("searchable").select(*SERVED)
    chain = {"chain": run.manifest.chain_id}
    plan = spark.sql(plan_query(sections=request.sections), chain, served=served, held=held).persist()
    try:
        difference = Difference.from_counts(query(COUNTS, plan=plan).collect())
        require_same_chain(origin or {}, run.manifest, request, shares_no_url=0 < held.count() == difference.deletes)
        if request.dry_run:
            return difference

        progress.begin("send")
        steps.claim(index, origin_of(run.manifest), is_new=origin is None)
        changes = plan.where("action IN ('upsert', 'delete', 'relink')")
        changes = changes.join(held.select("doc_id", "item_ids"), "doc_id", "left")
        if difference.changes:
            _send(_with_documents(changes, memory, request, difference.upserts), index, difference, progress)
        steps.refresh(index)
        return difference
    finally:
        plan.unpersist()
        held.unpersist()


def _held(spark: SparkSession, index: Index) -> DataFrame:
    ranges = steps.id_ranges(max(steps.count_items(index) // _ITEMS_PER_TASK, spark.sparkContext.defaultParallelism))

    def read(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for number in (number for batch in batches for number in batch["id"].to_pylist()):
            documents = [held._asdict() for held in steps.held_between(index, *ranges[number])]
            yield pa.RecordBatch.from_pylist(documents, _HELD)

    return spark.range(len(ranges), numPartitions=len(ranges)).mapInArrow(read, from_arrow_schema(_HELD)).persist()


def _with_documents(changes: DataFrame, memory: Memory, request: Request, upserts: int) -> DataFrame:
    """Deletes and relinks, which need no document, come first: a takedown should not wait for the rest."""
    wanted = changes.where("action = 'upsert'")
    columns = [name for name in schemas.CORPUS.names if name in CONTENT or (request.sections and name == "sections")]
    # With this filter, Parquet passes over the files of other nights.
    nights = [row[0] for row in wanted.select(F.unix_micros("stored")).distinct().collect()]
    texts = memory.corpus.where(F.col("stored").isin([F.timestamp_micros(F.lit(night)) for night in nights]))
    wanted = wanted.hint("broadcast") if upserts <= _FEW_UPSERTS else wanted
    documents = texts.select("stored", *columns).join(wanted, ["doc_id", "stored"], "inner")
    return changes.where("action != 'upsert'").unionByName(documents, allowMissingColumns=True).drop("stored")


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
