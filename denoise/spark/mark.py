"""The last stage's tables: tonight's records and last night's URLs in, marks, changes and the index out."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import pandas as pd
import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.pandas.functions import pandas_udf
from pyspark.sql.pandas.types import from_arrow_schema

from denoise.history import duplicates, moves, revisits
from denoise.history.rows import HISTORIES, advance_batches
from denoise.history.similarity import similarity
from denoise.history.site_night import SiteNight, troubled_sites
from denoise.history.state import FORGOTTEN, Version
from denoise.spark.runtime.counter import Tally
from denoise.spark.runtime.session import broadcast_if_few, has_one_partition, query, small_side
from denoise.store.schemas import GONE
from denoise.store.sql import KEY_IN_CORPUS, KEY_TONIGHT, listed, timestamp

# Computes rows once, under a name, for the several steps that read them.
Checkpoint = Callable[[DataFrame, str], DataFrame]

# A row that tells of a URL. A page that is rejected has at least been seen.
IS_SIGHTING = "doc_id IS NOT NULL AND scope IS DISTINCT FROM 'table'"

_RECORD = [*Version._fields, "outcome", "status", "moved_to", "robots", "refers_to", "pass", "counted", "is_recleaned"]
_BESIDE_A_RECORD = "url doc_id site records lost_bytes scope reason message task template site_pages".split()  # noqa: SIM905
# Naming the tables' fields one by one keeps their cells from being read.
_COUNTED = """struct(
    warnings, dropped_tables, tables.form AS forms, tables.is_sensor AS sensors, tables.in_content AS contents
)"""
# The columns of a row that `advance_batches` is given, beside its URL's.
_GIVEN = ("past", "record", "source", "trouble", "is_undone")
_AGES = ("first_seen", "text_first_seen", "text_first_fetched")
_RECORDS_WORTH_A_TASK = 2000


@dataclass(frozen=True)
class Past:
    """What is known before tonight, and which of it must be looked at again."""

    urls: DataFrame
    # Whether to advance every URL, and not only those that tonight names or that are due. That is needed if their
    # deadlines were made by other rules, and is cheaper than picking if tonight names a good part of them.
    is_all_due: bool = False
    # Whether their marks as copies were made by other rules.
    has_old_marks: bool = True
    # The `doc_id`s that are newly taken down.
    taken_down: DataFrame | None = None
    # The `doc_id`, `url` and `site` that an overwritten run may have changed in a search index.
    undone: DataFrame | None = None


@dataclass(frozen=True)
class Marked:
    # Rows of history.rows.HISTORIES.
    histories: DataFrame
    # Every URL, with the columns of gone/. Those that tonight has touched are also among `changes`, with their actions.
    urls: DataFrame
    changes: DataFrame
    # What documents/ and corpus/ add to each page, by `capture_id` and `pass`.
    marks: DataFrame
    seen: Counter[str]


def slim(rows: DataFrame) -> DataFrame:
    """Extracted rows with their `pass`, without their text."""
    made = {"counted": _COUNTED, "text_key": f"if(outcome = 'page', {KEY_TONIGHT}, NULL)", "is_recleaned": "task < 0"}
    return query(f"SELECT {listed([*_RECORD, *_BESIDE_A_RECORD], **made)} FROM {{rows}}", rows=rows)


def mark(rows: DataFrame, past: Past, site: SiteNight, hold: Checkpoint, counts: Counter[str]) -> Marked:
    """`rows` are slim. `counts` has the numbers of their `records` and `revisits`."""
    rows.sparkSession.udf.register("similarity", pandas_udf(_similarities, "double"))  # type: ignore[call-overload]
    histories, seen = _histories(_given(rows.where(IS_SIGHTING), past, site, counts), past, site, hold, counts)

    def with_the_others(touched: str, rows: DataFrame, more_columns: str = "") -> DataFrame:
        others = f"SELECT {listed(GONE.names)} {more_columns} FROM {{known}} LEFT ANTI JOIN {{touched}} USING (doc_id)"
        if past.is_all_due:
            return query(touched, touched=rows)
        return query(f"{touched} UNION ALL {others}", touched=rows, known=past.urls)

    states = "SELECT state.*, action, reason, has_news, true AS is_touched FROM {touched} WHERE state IS NOT NULL"
    urls = with_the_others(states, histories, ", NULL, NULL, false, false")
    threshold = site.config.duplicates.similarity
    if seen["moved"] or (seen["stirred"] and not past.urls.where("gone = 'moved'").isEmpty()):
        urls = _with_ages(urls, hold(query(moves.inherited_ages(threshold), urls=urls), "ages"))
    if seen["stirred"] or seen["moved"] or past.has_old_marks:
        chosen = duplicates.contenders(threshold, small_side(rows.sparkSession), of_all=past.has_old_marks)
        contenders = hold(query(chosen, urls=urls), "contenders")
        urls = query(duplicates.relinked(threshold, small_side(rows.sparkSession)), urls=urls, contenders=contenders)
    changes = hold(urls.where("is_touched"), "changes")
    after = f"SELECT {listed(GONE.names)} FROM {{touched}} WHERE gone IS DISTINCT FROM '{FORGOTTEN}'"
    marks = """
        SELECT doc_id AS owner, capture_id, pass, text_key, page_type AS verdict, superseded, change, is_barred,
               is_written, is_stored, duplicate_of, similarity
        FROM {histories} LEFT JOIN (
            SELECT capture_id, duplicate_of, similarity FROM {changes} WHERE similarity > 0
        ) USING (capture_id) WHERE page_type IS NOT NULL OR text_key IS NOT NULL
    """
    return Marked(
        histories=histories,
        urls=with_the_others(after, changes),
        changes=changes,
        marks=hold(query(marks, histories=histories, changes=broadcast_if_few(changes)), "marks"),
        seen=seen,
    )


def _given(sightings: DataFrame, past: Past, site: SiteNight, counts: Counter[str]) -> DataFrame:
    """Tonight's records, and the past of each URL that they name or that is due."""
    known, wanted = past.urls, sightings.select("doc_id")
    if not site.config.output.corpus:
        known = known.withColumn("stored", F.lit(None).cast("timestamp"))
    known = known.withColumn("text_key", F.expr(KEY_IN_CORPUS))
    if past.taken_down:
        wanted = wanted.union(past.taken_down)
    if past.undone:
        wanted = wanted.union(past.undone.select("doc_id"))
    every = f"SELECT doc_id, url, site, struct({listed(known.columns)}) AS past FROM {{known}}"
    picked = f"""
        {every} LEFT JOIN (SELECT DISTINCT doc_id, true AS is_wanted FROM {{wanted}}) USING (doc_id)
        WHERE is_wanted OR due <= {timestamp(site.night)}
    """
    pasts = query(every, known=known) if past.is_all_due else query(picked, known=known, wanted=wanted)
    records = sightings.selectExpr("doc_id", "url", "site", f"struct({listed(_RECORD)}) AS record")
    if counts["revisits"]:
        offered = known.join(past.taken_down, "doc_id", "anti") if past.taken_down else known
        records = query(revisits.with_sources(), records=records, sightings=sightings, known=offered)
    given = records.unionByName(pasts, allowMissingColumns=True)
    if past.undone:
        given = given.unionByName(past.undone.withColumn("is_undone", F.lit(True)), allowMissingColumns=True)
    return given


def _histories(
    given: DataFrame, past: Past, site: SiteNight, hold: Checkpoint, counts: Counter[str]
) -> tuple[DataFrame, Counter[str]]:
    """Advance every URL as if its site were well, and then again those whose site is not."""
    spark = given.sparkSession
    shared, seen = spark.sparkContext.broadcast(site), Counter[str]()
    tasks = min(spark.sparkContext.defaultParallelism, 1 + counts["records"] // _RECORDS_WORTH_A_TASK)

    def advanced(rows: DataFrame, name: str) -> DataFrame:
        tally = Tally[str](spark.sparkContext)

        def run_task(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            seen_here = Counter[str]()
            yield from advance_batches(batches, shared.value, seen_here)
            tally.report(seen_here)

        rows = rows.selectExpr("*", *(f"boolean(NULL) AS {name}" for name in _GIVEN if name not in rows.columns))
        if not has_one_partition(spark):
            rows = rows.repartition(int(str(spark.conf.get("spark.sql.shuffle.partitions"))), "doc_id")
        else:
            rows = rows.repartition(tasks, "doc_id") if tasks > 1 else rows.coalesce(1)
        histories = hold(rows.sortWithinPartitions("doc_id").mapInArrow(run_task, from_arrow_schema(HISTORIES)), name)
        seen.update(tally.counts())
        return histories

    histories = advanced(given, "histories")
    if not seen["troubled"]:
        return histories, seen
    evidence = histories.where("state IS NOT NULL").select("doc_id", "site", "evidence.*")
    troubled = query(troubled_sites(), evidence=evidence, known=past.urls)
    in_trouble = evidence.join(troubled, "site", "inner")
    again = hold(in_trouble.select("doc_id", F.struct(*troubled.columns).alias("trouble")), "troubled")
    if again.isEmpty():
        return histories, seen
    corrected = advanced(given.join(again, "doc_id", "inner"), "corrected")
    return hold(histories.join(again, "doc_id", "anti").unionByName(corrected), "all-histories"), seen


def _with_ages(urls: DataFrame, ages: DataFrame) -> DataFrame:
    values = {name: f"coalesce(ages.{name}, urls.{name})" for name in _AGES}
    values |= {name: f"{name} OR ages.doc_id IS NOT NULL" for name in ("has_news", "is_touched")}
    joined = "{urls} AS urls LEFT JOIN {ages} AS ages ON ages.doc_id = urls.doc_id"
    return query(f"SELECT {listed(urls.columns, 'urls.{name}', **values)} FROM {joined}", urls=urls, ages=ages)


def _similarities(left: pd.Series, right: pd.Series) -> pd.Series:
    return pd.Series(map(similarity, left, right), dtype=float)
