"""How each site fared tonight, and which need attention."""

from denoise.page_types import CONTENT_TYPES, CONTENTLESS_TYPES
from denoise.site.statistics import LEAST_FIT
from denoise.store.schemas import ACTIONS
from denoise.store.sql import chained

# The worst first, each with what it means.
PROBLEMS = {
    "held": "Most of its URLs lost their page at once. The index keeps them, unless a later night sees the same.",
    "expired": "Many of its URLs were deleted because no crawl has had them for duplicates.expire_days.",
    "walled": "Many of its URLs gave a bot check, a login or an error. Their last sound captures stand.",
    "emptied": "Most of its pages had no content. They may be drawn by scripts.",
    "mostly deleted": "Most of its URLs that were searchable are gone, or now ask not to be indexed.",
    "badly fitting": "Its pages are unlike those that it was learned from, and unlike each other.",
    "low confidence": "The model is unsure which text is its content. Selectors or labels would help.",
}
FEWEST_URLS = 3
WALLED_SHARE = 0.25
EXPIRED_SHARE = 0.1
LOW_CONFIDENCE = 0.7

_TYPES = (*CONTENT_TYPES, *CONTENTLESS_TYPES)
_HAS_CONTENT = f"page_type IN {CONTENT_TYPES}"


def sites() -> str:
    """The columns of schemas.SITES, and some for the report.

    They come from {histories}, the {changes} with their actions, and the {sizes} of sites before tonight.
    """
    return chained(facts=_FACTS, counted=_counted(), problems=_PROBLEMS)


# The lower its `soundness`, the better a URL shows the problem. It is null where `denoise explain` would have no page.
_FACTS = f"""
    SELECT site, url, outcome, status, page_type, confidence, fit, page_chars, text_chars, was_searchable, is_held,
           NULL AS action, NULL AS reason,
           CASE WHEN {_HAS_CONTENT} THEN round(least(confidence, fit), 1) WHEN page_type IS NOT NULL THEN -2
                WHEN state.source_file IS NULL THEN NULL WHEN is_held OR action = 'delete' THEN -1
                WHEN state.answers.failures IS NOT NULL THEN -0.5 ELSE 2 END AS soundness
    FROM {{histories}} WHERE outcome IS NOT NULL OR was_known OR action IS NOT NULL
    UNION ALL
    SELECT site, url, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, action, reason, NULL
    FROM {{changes}} WHERE action IS NOT NULL
"""


def _counted() -> str:
    """The examples are those of its worst pages that come first in three unrelated orders."""
    orders = (f"if(soundness IS NULL, NULL, struct(soundness, xxhash64(url, {order})))" for order in range(3))
    examples = ", ".join(f"min_by(url, {order})" for order in orders)
    return f"""
        SELECT site, count(outcome) AS sightings, count(page_type) AS pages,
               {", ".join(f"count_if(page_type = '{name}') AS {name}" for name in _TYPES)},
               count_if(status IN (401, 403, 429) OR status >= 500) AS unavailable,
               {", ".join(f"count_if(action = '{name}') AS `{name}`" for name in ACTIONS)},
               count_if(is_held) AS held, count_if(reason = 'expired') AS expired, count_if(was_searchable) AS known,
               count_if(action = 'delete' AND reason NOT IN ('expired', 'moved', 'overwritten')) AS lost,
               round(avg(if({_HAS_CONTENT}, decimal(1000 * confidence), NULL)) / 1000D, 3) AS confidence,
               round(avg(if({_HAS_CONTENT}, decimal(1000 * fit), NULL)) / 1000D, 3) AS fit,
               filter(array_distinct(array({examples})), example -> example IS NOT NULL) AS examples,
               sum(page_chars) AS page_chars, sum(if({_HAS_CONTENT}, text_chars, 0)) AS text_chars
        FROM facts GROUP BY site
    """


_PROBLEMS = f"""
    SELECT counted.*,
           CASE WHEN held > 0 THEN 'held'
                WHEN expired >= greatest({FEWEST_URLS}, {EXPIRED_SHARE} * urls) THEN 'expired'
                WHEN blocked + unavailable >= greatest({FEWEST_URLS}, {WALLED_SHARE} * sightings) THEN 'walled'
                WHEN empty >= greatest({FEWEST_URLS}, pages / 2) THEN 'emptied'
                WHEN lost >= {FEWEST_URLS} AND 2 * lost > known THEN 'mostly deleted'
                WHEN pages < {FEWEST_URLS} THEN NULL
                WHEN fit < {LEAST_FIT} THEN 'badly fitting'
                WHEN confidence < {LOW_CONFIDENCE} THEN 'low confidence' END AS problem
    FROM counted LEFT JOIN {{sizes}} USING (site)
"""
