"""Clean a DataFrame of pages inside the user's own job."""

import pickle
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from operator import itemgetter

import pyarrow as pa
from pyspark import Broadcast, StorageLevel
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import to_arrow_type
from pyspark.sql.types import AtomicType, StructField, TimestampType

from denoise.config import Config
from denoise.crawl.parquet import captures_of_batch, find_columns
from denoise.crawl.records import Answer, Capture, Record, Reject
from denoise.history.site_night import SiteNight
from denoise.history.takedowns import Takedowns
from denoise.pipeline.extract import extract
from denoise.pipeline.pending import Wait, pending_pages
from denoise.pipeline.resources import Resources
from denoise.site.sampling import fewest_pages
from denoise.spark import learn
from denoise.spark.delivery import Delivery, ProfileCache
from denoise.spark.mark import Past, mark, slim
from denoise.spark.passes import ROWS, is_retry
from denoise.spark.results import documents_of, parts_of, rejects_of
from denoise.spark.runtime.session import is_local, no_rows
from denoise.store.schemas import DOCUMENTS, FIELDS, GONE

# Columns of our own beside the caller's: a row's place, and its site's profile if that is not broadcast.
_PARTITION, _ROW, _PROFILE, _SITE = "_denoise_partition", "_denoise_row", "_denoise_profile", "_denoise_site"


@dataclass(frozen=True)
class Frames:
    """What `denoise run` would write to the folders of these names."""

    documents: DataFrame
    tables: DataFrame
    leaves: DataFrame
    rejects: DataFrame
    readings: DataFrame
    sections: DataFrame


def clean_dataframe(pages: DataFrame, config: Config | None = None) -> Frames:
    """Learn and clean now, on a DataFrame with the columns that Parquet input has. Its others stay on `documents`.

    Each step is kept: in the context's checkpoint directory if it has one, else on the executors' disks.
    """
    config, spark, night = config or Config(), pages.sparkSession, datetime.now(UTC)
    resources = spark.sparkContext.broadcast(Resources.load(config))
    columns = find_columns(pa.schema(map(_arrow_field, pages.schema)), config, "the DataFrame")
    inputs = set(columns.values())
    # The caller's own `product` or `comments` takes the place of ours.
    reserved = set(DOCUMENTS.names).difference(dict(FIELDS))
    extras = [name for name in pages.columns if name not in inputs and name.lower() not in reserved]
    # The number of a row within its partition is the low 33 bits of Spark's id for it.
    place = {
        _PARTITION: F.expr("concat('partition-', spark_partition_id())"),
        _ROW: F.monotonically_increasing_id() % 2**33,
    }
    if _may_be_recomputed(spark):
        # After a shuffle the rows would come in another order, and so get other numbers.
        pages = pages.sortWithinPartitions(F.xxhash64(*map(_quoted, sorted(inputs))))
    placed, takedowns = pages.withColumns(place), Takedowns.load(config.feed.takedowns)
    if takedowns.hosts:
        is_taken_down = F.udf(lambda url: bool(url) and takedowns.cover(url), "boolean", useArrow=False)
        placed = placed.where(~is_taken_down(F.col(_quoted(columns["url_column"])).cast("string")))
    placed = _checkpoint(placed)
    crawl = placed.select(*map(_quoted, inputs), _PARTITION, _ROW)

    def point(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        records = (record for batch in batches for record in _records(batch, resources.value.config))
        pages = (record for record in records if isinstance(record, Capture) and record.kind == "html")
        return extract(pending_pages(pages, lambda _: None, resources.value, Wait.FOR_PROFILE))

    pointers = _checkpoint(crawl.mapInArrow(point, ROWS))
    delivery = Delivery.plan(
        _checkpoint(_learn(crawl, pointers, night, resources)), config.profiles.broadcast_mb * 2**20
    )
    if delivery.rest:
        joined = pointers.join(delivery.rest, "site", "inner").select("source_file", "offset", "site", "profile")
        crawl = crawl.join(joined.toDF(_PARTITION, _ROW, _SITE, _PROFILE), [_PARTITION, _ROW], "left")
    profiles, has_joined = delivery.shared, delivery.rest is not None

    def clean(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            joined = batch.select([_SITE, _PROFILE]).drop_null().to_pydict().values() if has_joined else ()
            cache = ProfileCache(dict(zip(*joined, strict=True)), profiles.value)
            pages = pending_pages(_records(batch, resources.value.config), cache.get, resources.value)
            yield from extract(pages, isolated=is_retry())

    rows = _checkpoint(crawl.mapInArrow(clean, ROWS).withColumn("pass", F.lit(1)))
    marks = mark(
        slim(rows), Past(no_rows(spark, GONE), is_all_due=True), SiteNight(night, config), _checkpoint, Counter()
    ).marks
    documents = documents_of(rows, marks)
    if extras:
        carried = placed.select(
            F.col(_PARTITION).alias("source_file"), F.col(_ROW).alias("offset"), *map(_quoted, extras)
        )
        own = [name for name in DOCUMENTS.names if name not in map(str.lower, extras)]
        documents = documents.select(own).join(carried, ["source_file", "offset"], "inner")
        documents = documents.select(*own, *map(_quoted, extras))
    parts = {name: parts_of(rows, marks, name) for name in ("tables", "leaves", "readings", "sections")}
    return Frames(documents, rejects=rejects_of(rows), **parts)


def _learn(crawl: DataFrame, pointers: DataFrame, night: datetime, resources: "Broadcast[Resources]") -> DataFrame:
    spark, config = crawl.sparkSession, resources.value.config
    places = learn.choose_pointers(pointers, config, fewest_pages(config)).map(itemgetter("source_file", "offset"))
    wanted = _checkpoint(spark.createDataFrame(places, f"{_PARTITION} string, {_ROW} long"))

    def read(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            yield pa.record_batch({"capture": pa.array(map(pickle.dumps, _records(batch, config)), pa.binary())})

    pickled = crawl.join(wanted, [_PARTITION, _ROW], "inner").mapInArrow(read, "capture binary").rdd
    captures = pickled.map(lambda row: pickle.loads(row.capture))
    rows = learn.learn_profiles(captures, None, night, resources, captures.getNumPartitions(), cleans=False)
    learned = learn.as_frame(spark, rows)
    return learned.where("profile IS NOT NULL").selectExpr(
        "site", "profile", "profile_bytes", "site_pages AS pages_tonight"
    )


def _records(batch: pa.RecordBatch, config: Config) -> Iterator[Record]:
    places = zip(batch[_PARTITION].to_pylist(), batch[_ROW].to_pylist(), strict=True)
    for record, (partition, row) in zip(captures_of_batch(batch, config, "", 0), places, strict=True):
        yield (
            replace(record, source_file=partition, offset=row)
            if isinstance(record, Capture | Answer | Reject)
            else record
        )


def _may_be_recomputed(spark: SparkSession) -> bool:
    return not (is_local(spark) or spark.sparkContext.getCheckpointDir())


def _checkpoint(rows: DataFrame, name: str = "") -> DataFrame:
    """A local checkpoint is lost with its executor, as under dynamic allocation. A cache can be computed again."""
    if is_local(rows.sparkSession) and not rows.sparkSession.sparkContext.getCheckpointDir():
        return rows.localCheckpoint()
    # Without the cache, `checkpoint` would compute the rows twice.
    cached = rows.persist(StorageLevel.DISK_ONLY)
    if _may_be_recomputed(rows.sparkSession):
        cached.count()
        return cached
    kept = cached.checkpoint()
    cached.unpersist()
    return kept


def _arrow_field(field: StructField) -> pa.Field:
    """Enough to find the input's columns by. Spark's versions disagree on converting times, and on nested types."""
    is_plain = isinstance(field.dataType, AtomicType) and not isinstance(field.dataType, TimestampType)
    return pa.field(field.name, to_arrow_type(field.dataType) if is_plain else pa.null())


def _quoted(name: str) -> str:
    return f"`{name.replace('`', '``')}`"
