"""What each of tonight's captures and answers means for its URL."""

from datetime import datetime

from denoise.crawl.records import OTHER_FILE
from denoise.history.notices import notices, shared_gists, with_notices
from denoise.store.schemas import CONTENT_NAMES, PLACE_NAMES
from denoise.store.sql import chained, listed, timestamp

# What the report counts, beside a capture's place and content.
FOR_THE_REPORT = ["language", "warnings", "page_chars", "text_chars", "dropped_tables", "forms", "sensors", "contents"]
_OWN = ["pass", "outcome", "status", "moved_to", *PLACE_NAMES, *FOR_THE_REPORT]
SIGHTING_NAMES = [*_OWN, *CONTENT_NAMES]


def histories(night: datetime, *, writes_unchanged: bool) -> str:
    """A row for each of {sightings}, with its URL's row of {known} as `past`, its `event` and its marks."""
    return chained(
        recalled=_recalled(),
        gists=shared_gists("recalled"),
        notices=notices("gists", f"(SELECT site FROM {{sightings}} WHERE status IS DISTINCT FROM {OTHER_FILE})"),
        judged=with_notices("recalled", "notices"),
        events=_events(night),
        ranked=_ranked(),
        marked=_marked(writes_unchanged),
    )


def _recalled() -> str:
    """An unchanged page was not parsed, and has the content that the index knows. A file counts only at a known URL."""
    return f"""
        SELECT {listed(_OWN)}, {listed(CONTENT_NAMES, "if(outcome = 'unchanged', past.{name}, {name})")},
               past
        FROM {{sightings}} LEFT JOIN (
            SELECT doc_id, struct(*) AS past FROM {{known}} LEFT SEMI JOIN {{sightings}} USING (doc_id)
        ) USING (doc_id)
        WHERE status IS DISTINCT FROM {OTHER_FILE} OR past IS NOT NULL
    """


def _events(night: datetime) -> str:
    """A page, or that it is gone or has moved, settles a URL's fate. Any other answer only shows that it was seen.

    A time after the night that read it comes from a wrong clock, and must not outlast every later capture.
    """
    return f"""
        SELECT {listed(_OWN)}, {listed(name for name in CONTENT_NAMES if name != "page_type")}, past,
               verdict AS page_type,
               CASE WHEN status IN (404, 410) THEN 'gone'
                    WHEN status = {OTHER_FILE} THEN 'not_a_page'
                    WHEN verdict = 'not_found' THEN 'not_found'
                    WHEN (status IN (301, 308) OR verdict = 'redirect') AND moved_to IS DISTINCT FROM url THEN 'moved'
                    WHEN status = 304 THEN 'revisit'
                    WHEN outcome IN ('page', 'unchanged') AND verdict NOT IN ('blocked', 'redirect') THEN 'page'
                    ELSE 'unavailable' END AS event,
               least(fetched_at, {timestamp(night)}) AS recency,
               if(past.fetched_at <= past.last_seen, past.fetched_at, NULL) AS past_recency
        FROM judged
    """


def _ranked() -> str:
    """`is_last_word` is true of one row of each URL. It `stands` if it settles the URL's fate and is not stale."""
    settles = "event NOT IN ('revisit', 'unavailable')"
    return f"""
        SELECT *, is_last_word AND {settles} AND coalesce(recency >= past_recency, true) AS stands
        FROM (
            SELECT *, row_number() OVER (
                PARTITION BY doc_id ORDER BY {settles} DESC, recency DESC, source_file DESC, `offset` DESC
            ) = 1 AS is_last_word
            FROM events
        )
    """


def _marked(writes_unchanged: bool) -> str:
    """A page that only format 1 knows is always written, because its metadata cannot be compared."""
    differs = "change != 'unchanged' OR past.metadata_hash IS NULL OR tables_hash IS DISTINCT FROM past.tables_hash"
    return f"""
        SELECT *, outcome = 'page' AND ({writes_unchanged} OR {differs}) AS is_written
        FROM (
            SELECT *, NOT (stands AND event = 'page') AS superseded,
                   CASE WHEN past.doc_id IS NULL OR past.gone IS NOT NULL THEN 'new'
                        WHEN content_hash = past.content_hash AND noindex = past.noindex
                             AND metadata_hash = coalesce(past.metadata_hash, metadata_hash) THEN 'unchanged'
                        ELSE 'changed' END AS change
            FROM ranked
        )
    """
