"""Which page a revisit record stands for, if it is not its own URL's last one."""

from denoise.history.state import Version
from denoise.store.sql import chained, listed

_SOURCE = [*Version._fields, "moved_to"]
_OF_ITS_CAPTURE = ("source_file", "offset", "digest")


def with_sources() -> str:
    """The {records}, each revisit with the `source` that has its body: among the {known} or tonight's {sightings}."""
    return chained(revisits=_REVISITS, bodies=_bodies(), sources=_SOURCES, result=_RESULT)


_REVISITS = """
    SELECT capture_id, digest, nullif(refers_to, url) AS refers_to
    FROM {sightings} LEFT ANTI JOIN {known} USING (doc_id, digest)
    WHERE outcome = 'answer' AND coalesce(digest, refers_to) IS NOT NULL
"""


def _bodies() -> str:
    """A page that was not parsed tonight has its text where the index says, and a new digest."""
    unchanged = listed(_SOURCE, "known.{name}", **{name: f"tonight.`{name}`" for name in _OF_ITS_CAPTURE})
    return f"""
        SELECT url, digest, false AS is_tonights, struct({listed(_SOURCE)}) AS source
        FROM {{known}} WHERE text_key IS NOT NULL
        UNION ALL
        SELECT url, digest, true, struct({listed(_SOURCE)}) FROM {{sightings}} WHERE outcome = 'page'
        UNION ALL
        SELECT url, tonight.digest, true, struct({unchanged})
        FROM {{sightings}} AS tonight INNER JOIN {{known}} AS known USING (doc_id, url)
        WHERE outcome = 'unchanged' AND known.text_key IS NOT NULL
    """


# The URL that it refers to decides only where a digest is missing, as it is in the index of an earlier format.
_SOURCES = """
    SELECT capture_id AS revisit, min_by(source, struct(choice, url, source.source_file, source.offset)) AS source
    FROM (
        SELECT capture_id, int(is_tonights) AS choice, url, source FROM revisits INNER JOIN bodies USING (digest)
        UNION ALL
        SELECT capture_id, 3 - int(is_tonights), url, source FROM revisits INNER JOIN bodies ON refers_to = url
        WHERE revisits.digest IS NULL OR bodies.digest IS NULL
    )
    GROUP BY capture_id
"""
_RESULT = "SELECT doc_id, url, site, record, source FROM {records} LEFT JOIN sources ON record.capture_id = revisit"
