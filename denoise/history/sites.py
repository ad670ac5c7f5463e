"""How each site fared tonight, and which need attention."""

from denoise.page_types import CONTENT_TYPES, CONTENTLESS_TYPES
from denoise.site.statistics import LEAST_FIT
from denoise.store.schemas import ACTIONS
from denoise.store.sql import chained, listed

# The worst first, each with what it means.
PROBLEMS = {
    "walled": "Many of its URLs gave a bot check, a login or an error. Their last sound captures stand.",
    "emptied": "Most of its pages had no content. They may be drawn by scripts.",
    "mostly deleted": "Most of its URLs that were searchable are gone, or now ask not to be indexed.",
    "badly fitting": "Its pages are unlike those that it was learned from, and unlike each other.",
    "low confidence": "The model is unsure which text is its content. Selectors or labels would help.",
}
FEWEST_URLS = 3
WALLED_SHARE = 0.25
LOW_CONFIDENCE = 0.7

_TYPES = (*CONTENT_TYPES, *CONTENTLESS_TYPES)
_HAS_CONTENT = f"page_type IN {CONTENT_TYPES}"


def sites() -> str:
    """The columns of schemas.SITES, and some for the report, from {histories} and {changes}."""
    return chained(seen=_seen(), actions=_actions(), problems=_PROBLEMS)


def _seen() -> str:
    """The examples are those of its worst pages that come first in three unrelated orders."""
    soundness = (
        f"if({_HAS_CONTENT}, round(least(confidence, fit), 1), if(event = 'revisit', 2, nvl2(page_type, -2, -1)))"
    )
    examples = ", ".join(f"min_by(url, struct({soundness}, xxhash64(url, {order})))" for order in range(3))
    return f"""
        SELECT site, count(*) AS sightings, count(page_type) AS pages,
               {", ".join(f"count_if(page_type = '{name}') AS {name}" for name in _TYPES)},
               count_if(status IN (401, 403, 429) OR status >= 500) AS unavailable,
               count_if(is_last_word AND past.searchable) AS known,
               round(avg(if({_HAS_CONTENT}, decimal(1000 * confidence), NULL)) / 1000D, 3) AS confidence,
               round(avg(if({_HAS_CONTENT}, decimal(1000 * fit), NULL)) / 1000D, 3) AS fit,
               array_distinct(array({examples})) AS examples,
               count_if(is_written) AS documents, sum(if(is_written, page_chars, 0)) AS page_chars,
               sum(if(is_written AND {_HAS_CONTENT}, text_chars, 0)) AS text_chars
        FROM {{histories}} GROUP BY site
    """


def _actions() -> str:
    return f"""
        SELECT site, {", ".join(f"count_if(action = '{name}') AS `{name}`" for name in ACTIONS)},
               count_if(action = 'delete' AND reason NOT IN ('expired', 'moved')) AS lost
        FROM {{changes}} WHERE action IS NOT NULL GROUP BY site
    """


_PROBLEMS = f"""
    SELECT seen.*, {listed(ACTIONS, "coalesce({name}, 0L)")},
           CASE WHEN sightings < {FEWEST_URLS} THEN NULL
                WHEN blocked + unavailable >= greatest({FEWEST_URLS}, {WALLED_SHARE} * sightings) THEN 'walled'
                WHEN empty >= greatest({FEWEST_URLS}, pages / 2) THEN 'emptied'
                WHEN lost >= {FEWEST_URLS} AND 2 * lost > known THEN 'mostly deleted'
                WHEN pages < {FEWEST_URLS} THEN NULL
                WHEN fit < {LEAST_FIT} THEN 'badly fitting'
                WHEN confidence < {LOW_CONFIDENCE} THEN 'low confidence' END AS problem
    FROM seen LEFT JOIN actions ON actions.site = seen.site
"""
