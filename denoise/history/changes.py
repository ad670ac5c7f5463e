"""What a search index must do about each URL. Every action follows from two states, so replaying them cannot drift."""

from denoise.store.schemas import GONE
from denoise.store.sql import chained, listed

_WORKED_OUT = ("duplicate_of", "similarity", "text_first_seen", "text_first_fetched")


def changes() -> str:
    """The columns of schemas.GONE for each of {urls}, with its marks from {copies}, and its `action` and `reason`."""
    return chained(linked=_linked(), reasons=_REASONS, actions=_ACTIONS)


def _linked() -> str:
    marks = listed(_WORKED_OUT[:2], "if(searchable, if(copy.doc_id IS NULL, was.{name}, copy.{name}), NULL)")
    state = listed((name for name in GONE.names if name not in _WORKED_OUT), "state.{name}")
    return f"""
        SELECT {state}, {marks},
               since.seen AS text_first_seen, since.fetched AS text_first_fetched, was
        FROM {{urls}} AS state LEFT JOIN {{copies}} AS copy ON copy.doc_id = state.doc_id
    """


_REASONS = """
    SELECT *, CASE WHEN NOT searchable THEN if(was.searchable, coalesce(gone, if(noindex, 'noindex', 'empty')), NULL)
                   WHEN was.searchable IS NULL THEN 'new'
                   WHEN NOT was.searchable THEN 'restored'
                   WHEN content_hash != was.content_hash THEN 'text'
                   WHEN metadata_hash IS DISTINCT FROM was.metadata_hash THEN 'metadata'
                   WHEN duplicate_of IS DISTINCT FROM was.duplicate_of THEN nvl2(duplicate_of, 'copy', 'original')
              END AS reason
    FROM linked
"""

_ACTIONS = f"""
    SELECT {listed(GONE.names)}, reason,
           CASE WHEN reason IS NULL THEN NULL WHEN NOT searchable THEN 'delete'
                WHEN reason IN ('copy', 'original') THEN 'relink' ELSE 'upsert' END AS action
    FROM reasons
"""
