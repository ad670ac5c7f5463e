"""The state of every known URL after tonight, but for its duplicates."""

from datetime import datetime, timedelta

from denoise.config import Duplicates
from denoise.history.signatures import similarity
from denoise.page_types import CONTENT_TYPES
from denoise.store.schemas import CONTENT_NAMES, PLACE_NAMES
from denoise.store.sql import chained, listed, timestamp

# A page's age follows it through this many redirects that are all seen before their last target.
LONGEST_CHAIN = 5

_STATE = [*PLACE_NAMES, *CONTENT_NAMES, "gone", "moved_to", "last_seen"]
_AGE = "struct(text_first_seen AS seen, text_first_fetched AS fetched)"
_COMPARED = (
    "searchable",
    "content_hash",
    "metadata_hash",
    "title_hash",
    "canonical_hash",
    "duplicate_of",
    "similarity",
)


def urls(night: datetime, settings: Duplicates, *, has_moves: bool) -> str:
    """A row for each URL of {histories} or {known}. `was` has what it was before, and `since` the age of its text."""
    steps = {
        "touched": _touched(night, settings),
        "states": f"SELECT * FROM touched UNION ALL {_untouched(night, settings)}",
    }
    if has_moves:
        steps |= {"moves": _MOVES, "bequests": _bequests(), "heirs": _heirs(settings)}
    else:
        steps["heirs"] = "SELECT *, false AS inherits FROM states"
    return chained(**steps, result="SELECT * FROM heirs")


def _touched(night: datetime, settings: Duplicates) -> str:
    """A URL that is gone keeps its last text's hashes and age, for its return or its move.

    The age survives small edits, so that an original stays one when it is corrected.
    """
    now, is_page = timestamp(night), "stands AND event = 'page'"
    of_the_text = ["content_hash", "signature"]
    of_the_capture = [name for name in CONTENT_NAMES if name not in of_the_text]
    tonights = listed([*PLACE_NAMES, *of_the_capture], "if(stands, {name}, past.{name})")
    texts = listed(of_the_text, f"if({is_page}, {{name}}, past.{{name}})")
    age = "struct(past.text_first_seen AS seen, past.text_first_fetched AS fetched)"
    return f"""
        SELECT {listed(_STATE)}, searchable, first_seen, since, was FROM (
            SELECT {tonights}, {texts}, {now} AS last_seen, coalesce(past.first_seen, {now}) AS first_seen,
                   if(stands, nullif(event, 'page'), past.gone) AS gone,
                   if(stands, if(event = 'moved', moved_to, NULL), past.moved_to) AS moved_to,
                   if(stands, event = 'page' AND page_type IN {CONTENT_TYPES} AND NOT noindex, past.searchable)
                       AS searchable,
                   if({is_page} AND NOT ({_same_text("past", settings)}), struct({now} AS seen, recency AS fetched),
                      {age}) AS since,
                   struct({listed(_COMPARED, "past.{name}")}) AS was
            FROM {{histories}} WHERE is_last_word AND (stands OR past.doc_id IS NOT NULL)
        )
    """


def _untouched(night: datetime, settings: Duplicates) -> str:
    has_expired = f"last_seen < {timestamp(night - timedelta(days=settings.expire_days))}"
    return f"""
        SELECT {listed(_STATE, gone=f"if({has_expired}, 'expired', gone)")},
               searchable AND NOT {has_expired}, first_seen, {_AGE}, struct({listed(_COMPARED)})
        FROM {{known}} LEFT ANTI JOIN {{histories}} USING (doc_id)
    """


_MOVES = """
    SELECT url, moved_to, first_seen, since, content_hash, signature FROM states WHERE gone = 'moved' AND moved_to != ''
"""


def _bequests() -> str:
    """For each URL at the end of a chain of moves, the oldest page that has moved there."""
    hops = range(1, LONGEST_CHAIN)
    joins = " ".join(f"LEFT JOIN moves AS hop{hop} ON hop{hop}.url = hop{hop - 1}.moved_to" for hop in hops)
    end = f"coalesce({', '.join(f'hop{hop}.moved_to' for hop in reversed(range(LONGEST_CHAIN)))})"
    return f"""
        SELECT {end} AS url, min(struct(hop0.since, hop0.first_seen, hop0.content_hash, hop0.signature)) AS forebear
        FROM moves AS hop0 {joins} WHERE hop0.content_hash IS NOT NULL GROUP BY 1
    """


def _heirs(settings: Duplicates) -> str:
    """A front page that dead links lead to has another text, and inherits nothing."""
    return f"""
        SELECT {listed(_STATE)}, searchable,
               if(is_heir, least(first_seen, forebear.first_seen), first_seen) AS first_seen,
               if(is_heir, least(since, forebear.since), since) AS since, was,
               is_heir AND forebear.since < since AS inherits
        FROM (
            SELECT *, gone IS NULL AND ({_same_text("forebear", settings)}) AS is_heir
            FROM states LEFT JOIN bequests USING (url)
        )
    """


def _same_text(other: str, settings: Duplicates) -> str:
    is_similar = f"{similarity('signature', f'{other}.signature')} >= {settings.similarity}D"
    return f"content_hash <=> {other}.content_hash OR {is_similar}"
