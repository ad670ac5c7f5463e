"""Stage 2 on Spark: choose each site's sample, and learn the profiles of tonight's sites from it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from functools import reduce
from operator import add
from typing import Any, NamedTuple

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql.pandas.types import from_arrow_schema

from denoise.config import Profiles
from denoise.site.profile import Counts
from denoise.spark.blobs import labelled_blobs
from denoise.store.schemas import PARSED, TIME

# Fewer pages than this say little about a site's design.
PAGES_TO_SHOW_DESIGN = 3
REDESIGN_CHANGE = 0.5
SITES_NAMED = 20
_BATCH_BYTES = 4 << 20

SAMPLE = pa.schema(
    [
        *map(PARSED.field, ("site", "url", "doc_id", "capture_id", "fetched_at")),
        ("night", TIME),
        *map(PARSED.field, ("template", "article", "outline")),
        ("site_pages", pa.int32()),
        ("pages_tonight", pa.int64()),
    ]
)
_LEARNED = [
    ("site", pa.string()),
    ("site_pages", pa.int32()),
    ("pages_tonight", pa.int64()),
    ("profile_bytes", pa.int64()),
    ("profile", pa.binary()),
    ("common_paths", pa.list_(pa.int64())),
]
SITE = pa.schema([*_LEARNED, ("last_seen", TIME), ("change", pa.float64()), ("redesigned", pa.bool_())])

_PAGE = "site, url, doc_id, capture_id, fetched_at, {night} AS night, template, article, outline"

# The choice of `site.sample`, with newer nights first. One shuffle by site serves all the windows. The outlines stay
# out of it, and are fetched for the chosen pages only.
_SAMPLE = """
    WITH captures AS (
        SELECT *, count_if(night = {night}) OVER (PARTITION BY site) AS pages_tonight,
               row_number() OVER (
                   PARTITION BY site, doc_id
                   ORDER BY night DESC, fetched_at DESC NULLS LAST, article DESC, template DESC, capture_id DESC
               ) AS age
        FROM (
            SELECT /*+ REPARTITION(site) */ site, doc_id, capture_id, fetched_at, night, template, article
            FROM {{pages}}
        )
    ), urls AS (
        SELECT *, row_number() OVER (PARTITION BY site, article ORDER BY night DESC, doc_id) AS copy
        FROM captures WHERE age = 1
    ), articles AS (
        SELECT *, row_number() OVER (PARTITION BY site, night, template ORDER BY doc_id) AS turn
        FROM urls WHERE copy = 1
    ), chosen AS (
        SELECT capture_id, night, pages_tonight, int(count(*) OVER (PARTITION BY site)) AS site_pages
        FROM (SELECT *, row_number() OVER (PARTITION BY site ORDER BY night DESC, turn, doc_id) AS place FROM articles)
        WHERE place <= {limit}
    )
    SELECT /*+ REBALANCE(site){join} */ pages.*, site_pages, pages_tonight
    FROM {{pages}} AS pages INNER JOIN chosen USING (capture_id, night)
    SORT BY site
"""

_FIRST_NIGHT = """
    SELECT site, site_pages, pages_tonight, profile_bytes, profile, common_paths,
           {night} AS last_seen, double(NULL) AS change, false AS redesigned
    FROM {{learned}}
"""

# `change` is the Dice distance between the paths common on tonight's pages and those common before. A site that was
# not seen tonight keeps its profile until its sample expires.
_LATER_NIGHT = f"""
    SELECT site, site_pages, pages_tonight, profile_bytes, profile, common_paths, {{night}} AS last_seen, change,
           coalesce(change >= {REDESIGN_CHANGE} AND sampled_tonight >= {PAGES_TO_SHOW_DESIGN}, false) AS redesigned
    FROM (
        SELECT *, 1 - try_divide(
                   2 * size(array_intersect(paths_tonight, old_paths)), size(paths_tonight) + size(old_paths)
               ) AS change
        FROM {{{{learned}}}} LEFT JOIN (SELECT site, common_paths AS old_paths FROM {{{{previous}}}}) USING (site)
    )
    UNION ALL
    SELECT site, site_pages, 0, profile_bytes, profile, common_paths, last_seen, NULL, false
    FROM {{{{previous}}}} LEFT SEMI JOIN (SELECT site FROM {{{{sample}}}} WHERE pages_tonight = 0) USING (site)
"""


class _Evidence(NamedTuple):
    """The counts of some of one site's sampled pages. Tonight's are kept apart, to compare with the old design."""

    pages_tonight: int
    tonight: Counts | None
    earlier: Counts | None

    def merge(self, other: "_Evidence") -> "_Evidence":
        return _Evidence(self.pages_tonight, _sum(self.tonight, other.tonight), _sum(self.earlier, other.earlier))


def choose_samples(
    parsed: DataFrame, previous: DataFrame | None, settings: Profiles, night: datetime, few_pages: bool = False
) -> DataFrame:
    """SAMPLE rows: the pages behind every known site's profile, from tonight's pages and the previous sample.

    With `few_pages` the choice is broadcast, which spares the other pages' outlines a shuffle.
    """
    pages = parsed.where("outcome = 'page'").selectExpr(*_PAGE.format(night=_literal(night)).split(", "))
    if previous is not None:
        expiry = night - timedelta(days=settings.expire_days)
        pages = pages.union(previous.where(f"night >= {_literal(expiry)}").select(pages.columns))
    query = _SAMPLE.format(
        night=_literal(night), limit=settings.sample_pages, join=", BROADCAST(chosen)" if few_pages else ""
    )
    return parsed.sparkSession.sql(query, pages=pages).select(SAMPLE.names)


def learn_profiles(sample: DataFrame, previous: DataFrame | None, night: datetime) -> DataFrame:
    """SITE rows. A site with a single sampled page has nothing to compare it with, and gets none."""
    spark = sample.sparkSession
    pages = sample.where("site_pages > 1 AND pages_tonight > 0")
    rows = labelled_blobs(pages, ["site", "site_pages", "pages_tonight", f"night = {_literal(night)}"], "outline")
    sites = rows.mapPartitions(_count).reduceByKey(_Evidence.merge, max(1, rows.getNumPartitions())).map(_learn)
    schema = pa.schema([*_LEARNED, ("sampled_tonight", pa.int32()), ("paths_tonight", pa.list_(pa.int64()))])
    learned = spark.createDataFrame(sites, from_arrow_schema(schema), verifySchema=False)
    if previous is None:
        return spark.sql(_FIRST_NIGHT.format(night=_literal(night)), learned=learned)
    return spark.sql(_LATER_NIGHT.format(night=_literal(night)), learned=learned, previous=previous, sample=sample)


def changed_most(sites: DataFrame) -> list[dict[str, Any]]:
    """The redesigned sites, largest first, and then the others whose layout changed most."""
    changed = sites.where("change > 0").selectExpr(
        "site", "round(change, 3) AS change", "redesigned", "pages_tonight AS pages"
    )
    query = f"SELECT * FROM {{changed}} ORDER BY if(redesigned, pages, 0) DESC, change DESC, site LIMIT {SITES_NAMED}"
    return [row.asDict() for row in sites.sparkSession.sql(query, changed=changed).collect()]


def _count(rows: Iterable[tuple[list[Any], bytes]]) -> Iterator[tuple[str, _Evidence]]:
    """A site's rows lie together, so it sends one or two partial counts into the shuffle, and not one a page."""
    for groups in _batches(rows):
        for labels, counts in zip(groups, Counts.of_each([*groups.values()]), strict=True):
            site, site_pages, pages_tonight, is_tonight = labels
            # Most keywords are on one page only, and a site that is whole already can leave them here.
            sent = counts.pruned() if counts.pages == site_pages else counts
            yield site, _Evidence(pages_tonight, *((sent, None) if is_tonight else (None, sent)))


def _batches(rows: Iterable[tuple[list[Any], bytes]]) -> Iterator[dict[tuple[Any, ...], list[bytes]]]:
    """The outlines of a few megabytes of rows at a time, by their labels."""
    groups, size = defaultdict(list), 0
    for labels, outline in rows:
        groups[tuple(labels)].append(outline)
        if (size := size + len(outline)) >= _BATCH_BYTES:
            yield groups
            groups, size = defaultdict(list), 0
    if groups:
        yield groups


def _learn(item: tuple[str, _Evidence]) -> tuple[Any, ...]:
    site, (pages_tonight, tonight, earlier) = item
    counts = _sum(tonight, earlier)
    assert counts is not None
    profile = counts.profile().to_bytes()
    sampled_tonight, paths_tonight = (tonight.pages, tonight.common_paths()) if tonight else (0, None)
    # Measuring the next night against this one names a redesign once, though old pages stay in the sample for longer.
    design = paths_tonight if sampled_tonight >= PAGES_TO_SHOW_DESIGN else counts.common_paths()
    return site, counts.pages, pages_tonight, len(profile), profile, design, sampled_tonight, paths_tonight


def _sum(*parts: Counts | None) -> Counts | None:
    present = [part for part in parts if part is not None]
    return reduce(add, present) if present else None


def _literal(time: datetime) -> str:
    return f"TIMESTAMP '{time.isoformat()}'"
