"""Walls and error pages that only a site's other pages, or a URL's past, give away."""

from denoise.history.signatures import similarity
from denoise.history.traits import URLS_SHARING_A_NOTICE
from denoise.page_types import CONTENT_TYPES
from denoise.site.statistics import LEAST_FIT

# A page that fits less than this has next to nothing of its site's template.
STRANGER_FIT = 0.2
# An edit leaves more of a text than this.
REPLACED_SIMILARITY = 0.3

_IS_SUSPECT = f"gist IS NOT NULL AND page_type IN {CONTENT_TYPES}"
_WAS_REPLACED = f"""
    past.searchable AND past.content_hash != content_hash AND past.gist IS DISTINCT FROM gist
    AND {similarity("signature", "past.signature")} < {REPLACED_SIMILARITY}
"""


def shared_gists(pages: str) -> str:
    """The short texts that several of a site's URLs suddenly share, or that do not belong to the site at all.

    Pages that were alike before, such as stations with one sentence each, stay content when that sentence changes.
    """
    return f"""
        SELECT * FROM (
            SELECT site, gist, count(DISTINCT doc_id) AS urls, max(fit) AS best_fit,
                   count(DISTINCT CASE WHEN ({_WAS_REPLACED}) AND (past.metadata_hash IS NOT NULL OR fit < {LEAST_FIT})
                                       THEN coalesce(past.gist, xxhash64(past.content_hash)) END) AS texts_replaced,
                   bool_or(past.page_type = 'not_found' AND past.gist = gist) AS was_not_found
            FROM {pages} WHERE {_IS_SUSPECT} GROUP BY site, gist
        )
        WHERE was_not_found OR texts_replaced >= {URLS_SHARING_A_NOTICE}
           OR urls >= {URLS_SHARING_A_NOTICE} AND best_fit < {STRANGER_FIT}
    """


def notices(gists: str, sightings: str) -> str:
    """A notice inside the template, on a minority of a site's URLs, says that they are gone. Any other is a wall."""
    return f"""
        SELECT site, gist,
               if(was_not_found OR best_fit >= {LEAST_FIT} AND 2 * urls < site_urls, 'not_found', 'blocked') AS notice
        FROM {gists} INNER JOIN (SELECT site, count(*) AS site_urls FROM {sightings} GROUP BY site) USING (site)
    """


def with_notices(pages: str, found: str) -> str:
    """Adds `verdict`, the final page type. A single URL is walled too if a short stranger has replaced its page."""
    return f"""
        SELECT *, CASE WHEN NOT coalesce({_IS_SUSPECT}, false) THEN page_type
                       WHEN notice IS NOT NULL THEN notice
                       WHEN fit < {STRANGER_FIT} AND coalesce(past.fit, 1) >= {LEAST_FIT} AND {_WAS_REPLACED}
                            THEN 'blocked'
                       ELSE page_type END AS verdict
        FROM {pages} LEFT JOIN {found} USING (site, gist)
    """
