"""Stage 4: mark copies, older captures and changes, and carry the index forward.

The marks are worked out afresh each night from every known page. A page's mark depends only on pages that had their
text before it, so it holds until one of those changes or expires. The steps are SQL because each call of the
DataFrame API analyses the whole plan again, which is most of the cost of a small crawl.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta

import pyarrow as pa
from pyspark.sql import DataFrame

from denoise.config import Config
from denoise.history.signatures import SIGNATURE_BYTES, bytes_to_agree
from denoise.store.schemas import CLEANED, TIME

_RECORD = ("url", "doc_id", "capture_id", "site", "fetched_at", "source_file", "offset", "content_hash", "signature")
INDEX = pa.schema(
    [
        *map(CLEANED.field, _RECORD),
        ("duplicate_of", pa.string()),
        *((name, TIME) for name in ("first_seen", "last_seen", "text_first_seen", "text_first_fetched")),
    ]
)

# Five bytes are enough to keep billions of unrelated texts in separate buckets.
BAND_BYTES = 5
# The share of pairs exactly at the threshold that may share no bucket. Their signatures miss half of them anyway.
MISSED_AT_THRESHOLD = 0.05

_CAPTURE = ", ".join(f"`{name}`" for name in _RECORD)


@dataclass(frozen=True)
class Marked:
    marks: DataFrame  # capture_id, duplicate_of, superseded and change, for each of tonight's pages
    index: DataFrame  # INDEX: the newest capture of every known URL


def mark(
    cleaned: DataFrame,
    previous_index: DataFrame | None,
    config: Config,
    night: datetime,
    checkpoint: Callable[[DataFrame, str], DataFrame],
) -> Marked:
    """Compare tonight's cleaned pages with each other and with the index. `night` rises from run to run."""
    similarity = config.duplicates.similarity
    expiry = night - timedelta(days=config.duplicates.expire_days)
    sources = {"cleaned": cleaned} if previous_index is None else {"cleaned": cleaned, "index": previous_index}
    query = f"""
        WITH captures AS ({_captures(night, with_index=previous_index is not None)}),
             pages AS ({_pages(similarity, expiry)}),
             links AS ({_links(similarity)}),
             originals AS ({_ORIGINALS})
        {_MARKED}
    """
    marked = checkpoint(cleaned.sparkSession.sql(query, args=None, **sources), "marked")
    return Marked(
        marks=marked.where("tonight").selectExpr("capture_id", "duplicate_of", "superseded", "change"),
        index=marked.where("NOT superseded").selectExpr(*(f"`{name}`" for name in INDEX.names)),
    )


def _captures(night: datetime, with_index: bool) -> str:
    """Tonight's captures and the index's, with a `recency` that orders those of one URL."""
    now = _timestamp(night)
    tonight = f"""
        SELECT {_CAPTURE}, true AS tonight, coalesce(fetched_at, {now}) AS recency,
               {now} AS first_seen, {now} AS last_seen,
               struct({now} AS seen, coalesce(fetched_at, {now}) AS fetched) AS since
        FROM {{cleaned}} WHERE outcome = 'page'
    """
    # A capture dated after the night that read it came from a wrong clock, and must not outlast every later one.
    earlier = f"""
        SELECT {_CAPTURE}, false, if(fetched_at <= last_seen, fetched_at, NULL), first_seen, last_seen,
               struct(text_first_seen AS seen, text_first_fetched AS fetched)
        FROM {{index}}
    """
    return f"{tonight} UNION ALL {earlier}" if with_index else tonight


def _pages(similarity: float, expiry: datetime) -> str:
    """Each capture with its URL's history. `since` survives small edits, so an original stays one when corrected."""
    same_text = f"content_hash = newest_hash OR {_similar('signature', 'newest_signature', similarity)}"
    return f"""
        SELECT {_CAPTURE}, tonight, superseded, first_seen, last_seen, since,
               CASE WHEN known_hash IS NULL THEN 'new' WHEN known_hash = content_hash THEN 'unchanged'
                    ELSE 'changed' END AS change
        FROM (
            SELECT {_CAPTURE}, tonight, superseded,
                   min(first_seen) OVER history AS first_seen,
                   max(last_seen) OVER history AS last_seen,
                   min(if({same_text}, since, NULL)) OVER history AS since,
                   max(if(tonight, NULL, content_hash)) OVER history AS known_hash
            FROM (
                SELECT *, row_number() OVER newest_first > 1 AS superseded,
                       first(content_hash) OVER newest_first AS newest_hash,
                       first(signature) OVER newest_first AS newest_signature
                FROM captures
                WINDOW newest_first AS (
                    PARTITION BY doc_id ORDER BY recency DESC NULLS LAST, tonight DESC, source_file DESC, `offset` DESC
                    ROWS UNBOUNDED PRECEDING
                )
            )
            WINDOW history AS (PARTITION BY doc_id)
        )
        WHERE tonight OR (NOT superseded AND last_seen >= {_timestamp(expiry)})
    """


def _links(similarity: float) -> str:
    """Link each text to the earliest page of each of its buckets, if the two are similar.

    Texts share a bucket when one band of their signatures is the same. Comparing with the earliest page alone keeps
    the work linear however full a bucket is.
    """
    bands = ", ".join(
        f"xxhash64({band}, substr(signature, {band * BAND_BYTES + 1}, {BAND_BYTES}))"
        for band in range(bands_for(similarity))
    )
    return f"""
        SELECT content_hash, earliest.page, earliest.content_hash AS earliest_hash
        FROM (
            SELECT content_hash, signature,
                   first(struct(struct(since, url) AS page, content_hash, signature))
                       OVER (PARTITION BY bucket ORDER BY since, url ROWS UNBOUNDED PRECEDING) AS earliest
            FROM pages LATERAL VIEW explode(array({bands})) AS bucket
            WHERE NOT superseded AND signature IS NOT NULL
        )
        WHERE content_hash != earliest.content_hash AND {_similar("signature", "earliest.signature", similarity)}
    """


# The links to texts that have no link of their own. Each link is sent to both its ends, so that one window tells this
# where an anti-join would compute the links twice.
_ORIGINALS = """
    SELECT content_hash, page
    FROM (
        SELECT content_hash, page, bool_or(is_source) OVER (PARTITION BY text) AS is_copy
        FROM links LATERAL VIEW stack(2, content_hash, true, earliest_hash, false) AS text, is_source
    )
    WHERE NOT is_copy
"""

# A text's original is the earliest of the pages that have it and the originals that it is linked to. Pages that can be
# no one's copy get a group of their own, so that the crawl's empty pages do not all go to one task.
_MARKED = f"""
    SELECT {_CAPTURE}, tonight, superseded, change, nullif(original.url, url) AS duplicate_of,
           first_seen, last_seen, since.seen AS text_first_seen, since.fetched AS text_first_fetched
    FROM (
        SELECT row.*, min(page) OVER (PARTITION BY text) AS original
        FROM (
            SELECT struct(*) AS row, struct(since, url) AS page,
                   if(superseded OR signature IS NULL, capture_id, content_hash) AS text
            FROM pages
            UNION ALL
            SELECT NULL, page, content_hash FROM originals
        )
    )
    WHERE url IS NOT NULL
"""


def bands_for(similarity: float) -> int:
    """The fewest bands b with (1 - similarity^BAND_BYTES)^b <= MISSED_AT_THRESHOLD: 8 for a similarity of 0.8."""
    most = SIGNATURE_BYTES // BAND_BYTES
    band_differs = 1 - math.pow(similarity, BAND_BYTES)
    return next((bands for bands in range(1, most) if band_differs**bands <= MISSED_AT_THRESHOLD), most)


def _similar(left: str, right: str, similarity: float) -> str:
    agreeing = f"filter(sequence(1, {SIGNATURE_BYTES}), i -> substr({left}, i, 1) = substr({right}, i, 1))"
    return f"({left} = {right} OR size({agreeing}) >= {bytes_to_agree(similarity)})"


def _timestamp(time: datetime) -> str:
    return f"TIMESTAMP '{time.isoformat()}'"
