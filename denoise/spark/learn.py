"""Learning on Spark: find the sites that need it, read a sample of each, and merge its pages with reduceByKey."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from operator import itemgetter
from typing import NamedTuple

import pyarrow as pa
from pyspark import RDD, Broadcast
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.pandas.types import from_arrow_schema

from denoise.config import Config
from denoise.crawl.records import Capture
from denoise.crawl.rereading import reread
from denoise.page.urls import site_of
from denoise.pipeline.extract import extract
from denoise.pipeline.learn import PARSED_BYTES, learn_site
from denoise.pipeline.pending import PendingPage
from denoise.pipeline.resources import Resources
from denoise.pipeline.rows import Row
from denoise.pipeline.sample import SampledPage, read_sample
from denoise.site.sampling import choose_sample
from denoise.spark.passes import POINTER, ROWS, in_task, is_retry
from denoise.store.schemas import EXTRACTED, PROFILES, SAMPLED_PAGE, STRINGS

_TONIGHTS = ("pages_tonight", "last_seen", "learned")
LEARNED = pa.schema(
    [
        *(field for field in PROFILES if field.name not in _TONIGHTS),
        ("sample", pa.list_(pa.struct(SAMPLED_PAGE))),
        # The `capture_id`s of the pages that were cleaned at once, and their batches of EXTRACTED rows.
        ("cleaned", STRINGS),
        ("cleaned_rows", pa.list_(pa.binary())),
    ]
)


def choose_pointers(pointers: DataFrame, config: Config, fewest: int = 1) -> "RDD[Row]":
    """The pointers of each site's sample, if that has at least the `fewest` pages."""
    limit = config.profiles.sample_pages

    def add(chosen: list[Row], pointer: Row) -> list[Row]:
        chosen.append(pointer)
        return choose_sample(chosen, limit) if len(chosen) > 8 * limit else chosen

    by_site = pointers.select(POINTER).rdd.map(lambda row: (row.site, _plain(row.asDict())))
    merged = by_site.aggregateByKey(list[Row](), add, lambda some, more: choose_sample(some + more, limit)).values()
    samples = merged.map(lambda chosen: choose_sample(chosen, limit))
    return samples.flatMap(lambda sample: sample if len(sample) >= fewest else [])


def read_chosen(chosen: "RDD[Row]", partitions: int, config: Config) -> "RDD[Capture]":
    """The pages of one task of the first pass stay together, so every file is read in order."""

    def read(pointers: Iterable[Row]) -> Iterator[Capture]:
        return (record for _, record in reread(pointers, config) if isinstance(record, Capture))

    return chosen.keyBy(itemgetter("task")).partitionBy(partitions, int).values().mapPartitions(read)


class _Site(NamedTuple):
    """Some of a site's sampled pages with their counts, and the voters of its stored profile."""

    pages: list[SampledPage]
    voters: int | None = None

    def merge(self, other: "_Site") -> "_Site":
        return _Site(self.pages + other.pages, other.voters if self.voters is None else self.voters)


def learn_profiles(
    captures: "RDD[Capture]",
    stored: DataFrame | None,
    night: datetime,
    resources: "Broadcast[Resources]",
    partitions: int,
    *,
    cleans: bool,
) -> "RDD[Row]":
    """LEARNED rows. `stored` has the sites' earlier sampled pages, each with the `voters` of its site's profile.

    A site's pages come together before they are parsed. So if it `cleans`, it can do that without parsing them again.
    """

    def counted(given: Iterable[tuple[str, Capture | _Site]]) -> Iterator[tuple[str, _Site]]:
        earlier: list[tuple[str, _Site]] = []

        def tonights() -> Iterator[Capture]:
            for site, item in given:
                if isinstance(item, Capture):
                    yield item
                else:
                    earlier.append((site, item))

        room = PARSED_BYTES if cleans else 0
        for page in read_sample(tonights(), night, resources.value, kept_bytes=room, isolated=is_retry()):
            yield page.row["site"], _Site([page])
        yield from earlier

    def by_site(capture: Capture) -> tuple[str, Capture | _Site]:
        return site_of(capture.url, resources.value.config.sites), capture

    given = captures.map(by_site).partitionBy(partitions)
    if stored is not None:
        earlier = stored.rdd.map(lambda row: (row.site, _Site([SampledPage(_plain(row.asDict()))], row.voters)))
        # Shuffled first, or each task of their union would need a second Python worker.
        given += earlier.partitionBy(partitions)
    sites = given.mapPartitions(counted, preservesPartitioning=True).reduceByKey(_Site.merge, partitions)
    return sites.map(lambda item: _learned_row(*item, resources.value))


def as_frame(spark: SparkSession, rows: "RDD[Row]") -> DataFrame:
    return spark.createDataFrame(rows, from_arrow_schema(LEARNED), verifySchema=False)


def cleaned_rows(learned: DataFrame) -> DataFrame:
    """The EXTRACTED rows of the pages that were cleaned as their sites were learned."""

    def unpacked(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            rows = [pa.ipc.read_record_batch(each.as_buffer(), EXTRACTED) for each in batch["rows"]]
            yield from pa.Table.from_batches(rows, EXTRACTED).combine_chunks().to_batches()

    return learned.selectExpr("explode(cleaned_rows) AS rows").mapInArrow(unpacked, ROWS)


def _learned_row(site: str, merged: _Site, resources: Resources) -> Row:
    learned = learn_site(merged.pages, merged.voters, resources)
    row: Row = {"site": site, "sample": [page.row for page in learned.sample]}
    if profile := learned.profile:
        data = profile.to_bytes()
        row |= {"site_pages": profile.pages, "voters": profile.voters, "model": resources.model_id}
        row |= {"profile": data, "profile_bytes": len(data), "common_paths": profile.common_paths()}
        row |= {
            "template_text": learned.template_text,
            "change": learned.redesign,
            "redesigned": bool(learned.redesign),
        }
        parsed = [page.parsed for page in merged.pages if page.parsed]
        batches = extract(PendingPage(each.page.capture, profile, resources, parsed=each) for each in parsed)
        row["cleaned_rows"] = [in_task(batch, 0).serialize().to_pybytes() for batch in batches]
        row["cleaned"] = [page.row["capture_id"] for page in merged.pages if page.parsed]
    # Spark holds every site until the task ends.
    merged.pages.clear()
    return row


def _plain(row: Row) -> Row:
    """Spark gives times in the worker's zone without saying so, and before 4.1 it gives bytes as a bytearray."""
    times = {name: value.astimezone(UTC) for name, value in row.items() if isinstance(value, datetime)}
    return row | times | {name: bytes(value) for name, value in row.items() if isinstance(value, bytearray)}
