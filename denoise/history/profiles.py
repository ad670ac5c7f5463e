"""Which sites are learned tonight, and the profiles and samples that the night hands on."""

from datetime import datetime, timedelta

from denoise.config import Config
from denoise.page_types import CONTENT_TYPES
from denoise.site.sampling import PAGES_TO_SHOW_DESIGN, fewest_pages
from denoise.site.statistics import LEAST_FIT
from denoise.store.schemas import PROFILES, SAMPLED_PAGE, SAMPLES
from denoise.store.sql import chained, listed, timestamp

# A page that was cleaned with a profile and found to have no content cannot teach anything.
MAY_TEACH = f"outcome IN ('waiting', 'page', 'unchanged') AND (fit IS NULL OR page_type IN {CONTENT_TYPES})"
_OWN = "site_row.{name}"


def plan(config: Config, model_id: str) -> str:
    """A row for each site of {sightings}, given the stored {profiles} and {samples}.

    A site `is_resampled` if its profile may need replacing. Of any other whose sample has room, the few `fresh` pages
    leave their outlines when they are cleaned, so that they are not parsed twice.
    """
    limit = config.profiles.sample_pages
    urls = f"""
        SELECT site, doc_id, count_if(is_page) AS pages, bool_or(is_stored) AS is_stored,
               bool_or(is_voter) AS is_voter, max(teacher).capture_id AS capture_id, min(fit) AS fit
        FROM (
            SELECT site, doc_id, outcome IN ('waiting', 'page', 'unchanged') AS is_page, false AS is_stored,
                   false AS is_voter, if({MAY_TEACH}, fit, NULL) AS fit,
                   if({MAY_TEACH}, struct(fetched_at, source_file, `offset`, capture_id), NULL) AS teacher
            FROM {{sightings}}
            UNION ALL
            SELECT site, doc_id, false, true, model <=> '{model_id}', NULL, NULL
            FROM {{samples}} LEFT SEMI JOIN {{sightings}} USING (site)
        )
        GROUP BY site, doc_id
    """
    # A page that did not have to wait is one that its profile has met: if it is not stored, it was passed over.
    is_fresh, fresh = (
        "capture_id IS NOT NULL AND NOT is_voter AND (fit IS NULL OR is_stored)",
        "struct(doc_id, capture_id)",
    )
    sites = f"""
        SELECT site, sum(pages) AS pages_tonight, count(capture_id) AS teachers, count_if({is_fresh}) AS fresh_pages,
               count_if(is_stored OR {is_fresh}) AS sample_pages, count_if(is_voter OR {is_fresh}) AS sample_voters,
               count(fit) AS fitted, count_if(fit < {LEAST_FIT}) AS misfits, avg(decimal(1000 * fit)) / 1000D AS fit,
               array(min(if({is_fresh}, {fresh}, NULL)), max(if({is_fresh}, {fresh}, NULL))) AS fresh
        FROM urls GROUP BY site
    """
    known = f"""
        SELECT *, 2 * coalesce(voters, 0) <= {limit} AS has_room
        FROM sites LEFT JOIN (
            SELECT site, if(model <=> '{model_id}', voters, 0) AS voters
            FROM {{profiles}} LEFT SEMI JOIN {{sightings}} USING (site)
        ) USING (site)
    """
    could_double = (
        f"sample_voters >= 2 * coalesce(voters, 0) AND sample_pages >= nvl2(voters, 2, {fewest_pages(config)})"
    )
    decided = f"""
        SELECT site, pages_tonight, voters, round(1 - fit, 3) AS change, int(sample_pages) AS sample_pages,
               is_resampled, if(has_room AND NOT is_resampled, array_compact(fresh), NULL) AS fresh
        FROM (
            SELECT *, teachers > 0 AND (
                          has_room AND (fresh_pages >= {PAGES_TO_SHOW_DESIGN} OR {could_double})
                          OR misfits >= greatest({PAGES_TO_SHOW_DESIGN}, fitted / 2)
                      ) AS is_resampled
            FROM known
        )
    """
    return chained(urls=urls, sites=sites, known=known, decided=decided)


def profiles(night: datetime, config: Config) -> str:
    """schemas.PROFILES: those {learned} tonight, and the other stored {profiles}, which cost a copy and no more."""
    now = timestamp(night)
    new = {"pages_tonight": "plan.pages_tonight", "last_seen": now, "learned": now}
    new["change"] = "coalesce(site_row.change, plan.change)"
    old = {**_carried(night), "change": "plan.change", "redesigned": "false"}
    return f"""
        SELECT {listed(PROFILES.names, _OWN, **new)}
        FROM {{learned}} AS site_row INNER JOIN {{plan}} AS plan USING (site) WHERE profile IS NOT NULL
        UNION ALL
        SELECT {listed(PROFILES.names, _OWN, **old)}
        FROM {{profiles}} AS site_row
        LEFT ANTI JOIN (SELECT site FROM {{learned}} WHERE profile IS NOT NULL) USING (site)
        LEFT JOIN {{plan}} AS plan USING (site) WHERE {_is_alive(night, config)}
    """


def samples(night: datetime, config: Config, model_id: str, segmentation: str) -> str:
    """schemas.SAMPLES: those {learned} tonight, the other sites' stored {samples}, and the fresh pages of {cleaned}."""
    now, page = timestamp(night), SAMPLED_PAGE.names
    old = {**_carried(night), "site_pages": "coalesce(sample_pages, site_row.site_pages)"}
    fresh = {"night": now, "model": f"'{model_id}'", "segmentation": f"'{segmentation}'"}
    return f"""
        SELECT {listed(page, "page.{name}")}, size(sample) AS site_pages, pages_tonight,
               {now} AS last_seen
        FROM {{learned}} INNER JOIN {{plan}} USING (site) LATERAL VIEW explode(sample) AS page
        UNION ALL
        SELECT {listed(SAMPLES.names, _OWN, **old)}
        FROM {{samples}} AS site_row LEFT JOIN {{plan}} AS plan USING (site)
        WHERE NOT coalesce(is_resampled OR array_contains(fresh.doc_id, doc_id), false) AND ({_is_alive(night, config)})
        UNION ALL
        SELECT {listed(page, _OWN, **fresh)}, sample_pages, pages_tonight, {now}
        FROM {{cleaned}} AS site_row INNER JOIN {{plan}} USING (site) WHERE outline IS NOT NULL
    """


def _carried(night: datetime) -> dict[str, str]:
    now = timestamp(night)
    last_seen = f"nvl2(plan.pages_tonight, {now}, least(last_seen, {now}))"
    return {"pages_tonight": "coalesce(plan.pages_tonight, 0L)", "last_seen": last_seen}


def _is_alive(night: datetime, config: Config) -> str:
    expiry = timestamp(night - timedelta(days=config.profiles.expire_days))
    return f"plan.pages_tonight IS NOT NULL OR last_seen >= {expiry}"
