"""Stage 3 on Spark: bring each page together with its site's profile, and clean it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache

import pyarrow as pa
from pyspark import Broadcast
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema

from denoise.pipeline.clean import clean
from denoise.pipeline.toolkit import Toolkit
from denoise.site.profile import Profile
from denoise.spark.blobs import labelled_blobs
from denoise.spark.runtime.counter import Tally
from denoise.store.schemas import CLEANED, PARSED

# A joined site is spread over one more task for each so many pages.
PAGES_PER_SALT = 5000


@dataclass(frozen=True)
class Delivery:
    """How the profiles reach their pages. Sites with `broadcast_from` pages tonight or more are broadcast."""

    broadcast_from: int
    broadcast: int
    joined: int
    sites: int
    bytes: int
    redesigned: int


def plan_delivery(sites: DataFrame, broadcast_mb: float) -> Delivery:
    """Fill the broadcast from the largest sites down. A crawl of n pages has at most √(2n) sizes of site."""
    sizes = sites.sparkSession.sql(
        """
        SELECT pages_tonight, count(*) AS sites, sum(profile_bytes) AS bytes, count_if(redesigned) AS redesigned
        FROM {sites} GROUP BY pages_tonight
        """,
        sites=sites,
    ).collect()
    seen = sorted((size for size in sizes if size.pages_tonight), reverse=True)
    room, broadcast = broadcast_mb * 2**20, []
    for size in seen:
        if (room := room - size.bytes) < 0:
            break
        broadcast.append(size)
    return Delivery(
        broadcast_from=broadcast[-1].pages_tonight if broadcast else 2**62,
        broadcast=sum(size.sites for size in broadcast),
        joined=sum(size.sites for size in seen[len(broadcast) :]),
        sites=sum(size.sites for size in sizes),
        bytes=sum(size.bytes for size in sizes),
        redesigned=sum(size.redesigned for size in sizes),
    )


def clean_pages(
    parsed: DataFrame, sites: DataFrame, delivery: Delivery, toolkit: "Broadcast[Toolkit]", tally: Tally[None]
) -> DataFrame:
    """CLEANED rows. `tally` counts them."""
    pages = parsed.where("outcome IN ('page', 'data')")
    is_broadcast = F.col("pages_tonight") >= delivery.broadcast_from
    shared = parsed.sparkSession.sparkContext.broadcast(_fetch(sites.where(is_broadcast)) if delivery.broadcast else {})

    def clean_task(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        cleaned = 0
        for batch, profiles in _with_profiles(batches, shared.value):
            if len(batch):
                yield clean(batch, profiles, toolkit.value)
                cleaned += len(batch)
        tally.report(Counter({None: cleaned}))

    if delivery.joined:
        pages = _join_profiles(pages, sites.where("pages_tonight > 0").withColumn("is_broadcast", is_broadcast))
    return pages.mapInArrow(clean_task, from_arrow_schema(CLEANED))


def _fetch(sites: DataFrame) -> dict[str, bytes]:
    """Each site's profile. They come a partition or two at a time, so that the driver's JVM never holds them all."""
    rows = labelled_blobs(sites, ["site"], "profile").toLocalIterator(prefetchPartitions=True)
    return {site: profile for [site], profile in rows}


def _join_profiles(pages: DataFrame, sites: DataFrame) -> DataFrame:
    """Put each profile that is not broadcast in a row before its pages, so that it travels once and not once a page."""
    salts = F.ceil(F.col("pages_tonight") / PAGES_PER_SALT).cast("int")
    # Few sites are either broadcast or large, so the pages learn their way without a shuffle.
    ways = sites.select("site", "is_broadcast", salts.alias("salts")).where("is_broadcast OR salts > 1")
    routed = pages.join(F.broadcast(ways), "site", "left")
    staying = routed.where("is_broadcast").select(PARSED.names)
    moving = routed.where("is_broadcast IS NOT TRUE").select(
        *PARSED.names, F.expr("pmod(hash(capture_id), coalesce(salts, 1))").alias("salt")
    )
    profiles = sites.where("NOT is_broadcast").select(
        "site", "profile", F.explode(F.sequence(F.lit(0), salts - 1)).alias("salt")
    )
    grouped = (
        moving.unionByName(profiles, allowMissingColumns=True)
        .repartition("site", "salt")
        .sortWithinPartitions("site", F.isnull("profile"))
    )
    return grouped.drop("salt").unionByName(staying, allowMissingColumns=True)


def _with_profiles(
    batches: Iterable[pa.RecordBatch], broadcast: dict[str, bytes]
) -> Iterator[tuple[pa.RecordBatch, list[Profile | None]]]:
    """PARSED batches with each row's profile, from the broadcast or from the last profile row before it."""

    @cache
    def from_broadcast(site: str) -> Profile:
        return Profile.from_bytes(broadcast[site])

    joined: dict[str, Profile] = {}
    for batch in batches:
        has_profile_rows = "profile" in batch.schema.names
        arriving = batch["profile"].to_pylist() if has_profile_rows else [None] * len(batch)
        profiles = []
        for site, profile in zip(batch["site"].to_pylist(), arriving, strict=True):
            if profile is not None:
                joined = {site: Profile.from_bytes(profile)}
            else:
                profiles.append(from_broadcast(site) if site in broadcast else joined.get(site))
        yield (batch.filter(batch["profile"].is_null()).select(PARSED.names) if has_profile_rows else batch), profiles
