"""Which pages a later pass reads again. `index` has the URLs whose unchanged pages need not be parsed."""

from pyspark.sql import DataFrame

from denoise.spark.passes import POINTER
from denoise.spark.runtime.session import broadcast_if_few
from denoise.store.sql import listed

_KNOWN = "SELECT doc_id, fingerprint, fit, page_type FROM {index} LEFT SEMI JOIN pointers USING (doc_id)"


def held_back(first_pass: DataFrame, profiles: DataFrame, index: DataFrame) -> DataFrame:
    """The waiting pages that can be settled before learning: those of known sites, and the unchanged.

    A fingerprint that was taken for want of the site's profile says nothing.
    """
    query = f"""
        WITH pointers AS (
            SELECT {listed(POINTER)}, fingerprint AS tonights, site_pages > 1 AS had_profile
            FROM {{first_pass}} WHERE outcome = 'waiting'
        )
        SELECT {listed(POINTER)}, false AS keeps_outline, fingerprint, fit, page_type, is_unchanged
        FROM (
            SELECT *, coalesce(tonights = fingerprint AND had_profile = (voters IS NOT NULL), false) AS is_unchanged
            FROM pointers LEFT JOIN ({_KNOWN}) USING (doc_id)
            LEFT JOIN (SELECT site, voters FROM {{profiles}}) USING (site)
        )
        WHERE is_unchanged OR voters IS NOT NULL AND (tonights IS NOT NULL OR NOT had_profile)
    """
    return first_pass.sparkSession.sql(query, first_pass=first_pass, profiles=profiles, index=index)


def as_unchanged(held: DataFrame) -> DataFrame:
    columns = [
        *(f"`{name}`" for name in POINTER),
        "fit",
        "page_type",
        "'unchanged' AS outcome",
        "1L AS records",
        "2 AS pass",
    ]
    return held.where("is_unchanged").selectExpr(*columns)


def remaining(sightings: DataFrame, plan: DataFrame, learned: DataFrame, index: DataFrame) -> DataFrame:
    """The pages that still wait, that leave their outline, or whose site has a new profile and has not cleaned them."""
    query = f"""
        WITH pointers AS (
            SELECT * FROM (
                SELECT {listed(POINTER)}, outcome, is_learned,
                       coalesce(array_contains(fresh.capture_id, capture_id), false) AS keeps_outline
                FROM {{sightings}} LEFT ANTI JOIN {{cleaned}} USING (capture_id)
                LEFT JOIN (SELECT site, fresh FROM {{plan}} WHERE size(fresh) > 0) USING (site)
                LEFT JOIN (SELECT site, true AS is_learned FROM {{learned}} WHERE voters IS NOT NULL) USING (site)
            )
            WHERE outcome = 'waiting' OR outcome IN ('page', 'unchanged') AND (is_learned OR keeps_outline)
        )
        SELECT {listed(POINTER)}, keeps_outline, if(keeps_outline, NULL, fingerprint) AS fingerprint, fit, page_type
        FROM pointers LEFT JOIN ({_KNOWN}) USING (doc_id)
    """
    small = {"plan": broadcast_if_few(plan), "learned": broadcast_if_few(learned)}
    small["cleaned"] = broadcast_if_few(learned.selectExpr("explode(cleaned) AS capture_id"))
    return sightings.sparkSession.sql(query, args=None, sightings=sightings, index=index, **small)
