"""Which searchable pages are copies. Only the families that tonight has touched are worked out again."""

import math
from collections.abc import Callable

from denoise.history.signatures import SIGNATURE_BYTES
from denoise.store.schemas import GONE
from denoise.store.sql import chained, listed

# Five bytes are enough to keep billions of unrelated texts in separate buckets.
BAND_BYTES = 5
# The share of pairs exactly at the threshold that may share no bucket. Their signatures miss half of them anyway.
MISSED_AT_THRESHOLD = 0.05

# Gives what to say in a SELECT of the small side of its join.
Hint = Callable[[str], str]

# An original and its copies, as they were before tonight.
_FAMILY = "coalesce(duplicate_of, url)"
_AGE = "text_first_seen, text_first_fetched, url"


def contenders(threshold: float, small: Hint, *, of_all: bool) -> str:
    """Those of {urls} whose marks may have changed, or `of_all` searchable ones. The oldest has the lowest `rank`."""
    steps = {"news": _news(threshold), "stirred": _stirred(threshold, small), "candidates": _candidates(small)}
    if of_all:
        steps = {"candidates": "SELECT * FROM {urls} WHERE searchable"}
    return chained(**steps, by_age=_BY_AGE, ranked="SELECT *, monotonically_increasing_id() AS rank FROM by_age")


def relinked(threshold: float, small: Hint) -> str:
    """The {urls}, with new marks for the {contenders}, which must be stored so that their ranks hold."""
    steps = {"texts": _TEXTS, "pairs": _pairs(threshold), "links": _links(threshold), "originals": _ORIGINALS}
    return chained(**steps, marks=_MARKS, relinked=_relinked(small))


def _news(threshold: float) -> str:
    return f"SELECT {_buckets(threshold)} FROM {{urls}} WHERE has_news"


def _stirred(threshold: float, small: Hint) -> str:
    """The families that have lost a page, or that share a bucket with a text that is new tonight."""
    return f"""
        SELECT {small("news")} family
        FROM (SELECT {_FAMILY} AS family, {_buckets(threshold)} FROM {{urls}} WHERE searchable)
        LEFT SEMI JOIN news USING (bucket)
        UNION
        SELECT url FROM {{urls}} WHERE action = 'delete'
    """


def _buckets(threshold: float) -> str:
    return f"explode(array(xxhash64(content_hash), {_bands(threshold)})) AS bucket"


def _candidates(small: Hint) -> str:
    return f"SELECT {small('stirred')} * FROM {{urls}} LEFT SEMI JOIN stirred ON {_FAMILY} = family WHERE searchable"


# Each page with the earliest page that has exactly its text. That one speaks for the text from here on.
_BY_AGE = f"""
    SELECT doc_id, url, content_hash, signature, site, title_hash, canonical_hash,
           first(url) OVER (PARTITION BY content_hash ORDER BY {_AGE} ROWS UNBOUNDED PRECEDING) AS first_url
    FROM candidates ORDER BY {_AGE}
"""
_TEXTS = "SELECT * FROM {contenders} WHERE url = first_url AND signature IS NOT NULL"


def _pairs(threshold: float) -> str:
    """Each text with the earliest of each of its buckets, which keeps the work linear however full a bucket is.

    Texts share a bucket when one band of their signatures is the same, or their title. The title leads a copy past the
    variants of its original.
    """
    return f"""
        SELECT DISTINCT rank, earliest_rank
        FROM (
            SELECT rank, min(rank) OVER (PARTITION BY bucket) AS earliest_rank
            FROM (SELECT rank, explode(array(title_hash, {_bands(threshold)})) AS bucket FROM texts)
            WHERE bucket IS NOT NULL
        )
        WHERE rank != earliest_rank
    """


def _links(threshold: float) -> str:
    """Two texts of one site that also differ in title or canonical URL differ in the few words that matter."""
    are_variants = """
        text.site = earliest.site
        AND coalesce(text.title_hash != earliest.title_hash OR text.canonical_hash != earliest.canonical_hash, false)
    """
    return f"""
        SELECT * FROM (
            SELECT text.content_hash, pairs.*, earliest.url,
                   NOT text.title_hash <=> earliest.title_hash AS is_retitled,
                   similarity(text.signature, earliest.signature) AS similarity
            FROM pairs INNER JOIN texts AS text ON text.rank = pairs.rank
            INNER JOIN texts AS earliest ON earliest.rank = earliest_rank
            WHERE NOT ({are_variants})
        )
        WHERE similarity >= {threshold}D
    """


# Each text's best link to one that has no link of its own. Links are sent to both their ends, so that one window tells
# this where an anti-join would compute the links twice.
_ORIGINALS = """
    SELECT content_hash, min(struct(is_retitled, earliest_rank, url, similarity)) AS original
    FROM (
        SELECT *, bool_or(is_source) OVER (PARTITION BY side) AS leads_to_a_copy
        FROM links LATERAL VIEW stack(2, rank, true, earliest_rank, false) AS side, is_source
    )
    WHERE NOT leads_to_a_copy GROUP BY content_hash
"""

# Signatures can agree everywhere although the texts differ, and 1 is kept for the same text.
_MARKS = """
    SELECT doc_id, nullif(coalesce(original.url, first_url), url) AS duplicate_of,
           CASE WHEN original IS NOT NULL THEN least(round(original.similarity, 3), 0.999D)
                WHEN first_url != url THEN 1D END AS similarity
    FROM {contenders} LEFT JOIN originals USING (content_hash)
"""


def _relinked(small: Hint) -> str:
    """A URL that needs no other row of the feed gets a `relink` if its original is another."""
    is_relinked = "marks.doc_id IS NOT NULL AND NOT marks.duplicate_of <=> urls.duplicate_of"
    values = {name: f"nvl2(marks.doc_id, marks.{name}, urls.{name})" for name in ("duplicate_of", "similarity")}
    return f"""
        SELECT {small("marks")} {listed(GONE.names, "urls.{name}", **values)},
               coalesce(action, if({is_relinked}, 'relink', NULL)) AS action,
               coalesce(reason, if({is_relinked}, nvl2(marks.duplicate_of, 'copy', 'original'), NULL)) AS reason,
               is_touched OR {is_relinked} OR coalesce(marks.similarity != urls.similarity, false) AS is_touched
        FROM {{urls}} AS urls LEFT JOIN marks ON marks.doc_id = urls.doc_id
    """


def _bands(threshold: float) -> str:
    """A text without a signature has no bands."""
    starts = range(1, bands_for(threshold) * BAND_BYTES, BAND_BYTES)
    return ", ".join(f"nvl2(signature, xxhash64({at}, substr(signature, {at}, {BAND_BYTES})), NULL)" for at in starts)


def bands_for(threshold: float) -> int:
    """The fewest bands b with (1 - threshold^BAND_BYTES)^b <= MISSED_AT_THRESHOLD: 8 for a similarity of 0.8."""
    most = SIGNATURE_BYTES // BAND_BYTES
    band_differs = 1 - math.pow(threshold, BAND_BYTES)
    return next((bands for bands in range(1, most) if band_differs**bands <= MISSED_AT_THRESHOLD), most)
