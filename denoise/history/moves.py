"""A page that has moved keeps its age, and so stays the original of its copies."""

from denoise.store.sql import chained

# A page's age follows it through this many redirects that are all seen before their last target.
LONGEST_CHAIN = 5

_AGE = "struct(text_first_seen, text_first_fetched)"
_MOVES = f"""
    SELECT url, moved_to, first_seen, {_AGE} AS age, content_hash, signature
    FROM {{urls}} WHERE gone = 'moved' AND moved_to != ''
"""


def inherited_ages(threshold: float) -> str:
    """For each of {urls} that has the text of an older page which moved there, that page's ages."""
    return chained(moves=_MOVES, sources=_oldest_sources(), ages=_ages(threshold))


def _oldest_sources() -> str:
    """For each URL at the end of a chain of moves, the oldest page that has moved there."""
    hops = range(1, LONGEST_CHAIN)
    joins = " ".join(f"LEFT JOIN moves AS hop{hop} ON hop{hop}.url = hop{hop - 1}.moved_to" for hop in hops)
    end = f"coalesce({', '.join(f'hop{hop}.moved_to' for hop in reversed(range(LONGEST_CHAIN)))})"
    return f"""
        SELECT {end} AS url, min(struct(hop0.age, hop0.first_seen, hop0.content_hash, hop0.signature)) AS source
        FROM moves AS hop0 {joins} WHERE hop0.content_hash IS NOT NULL GROUP BY 1
    """


def _ages(threshold: float) -> str:
    """A front page that dead links lead to has another text, and inherits nothing."""
    return f"""
        SELECT doc_id, least(first_seen, source.first_seen) AS first_seen, source.age.*
        FROM {{urls}} INNER JOIN sources USING (url)
        WHERE gone IS NULL AND source.age < {_AGE}
          AND (content_hash = source.content_hash OR similarity(signature, source.signature) >= {threshold}D)
    """
