"""The aggregates of report.json, in a size that does not grow with the crawl."""

import json
from collections import Counter, defaultdict
from datetime import datetime
from typing import Any

from pyspark.sql import DataFrame

from denoise.history.sites import PROBLEMS
from denoise.page_types import CONTENT_TYPES
from denoise.spark.mark import Marked
from denoise.spark.runtime.session import query
from denoise.store.schemas import ACTIONS, SITES
from denoise.store.sql import timestamp

KEPT_SHARE_BINS = 20
SITES_NAMED = 20
MOST_COPIED = 10
# Every page has a few paths of its own.
SMALLEST_CHANGE = 0.1
EXAMPLES_PER_REASON = 5
TEXT_CHARS = 300

_TEXT_CHARS = f"if(page_type IN {CONTENT_TYPES}, text_chars, 0)"
_KEPT_SHARE = f"least({KEPT_SHARE_BINS}L * {_TEXT_CHARS} DIV greatest(page_chars, 1), {KEPT_SHARE_BINS - 1})"
_TABLES = f"""(
    SELECT counted.* FROM {{histories}} WHERE is_written AND page_type IN {CONTENT_TYPES}
    UNION ALL
    SELECT counted.* FROM {{rows}} WHERE outcome = 'data'
)"""

# Each of these gives a topic, a key of which there are few, and a number. The numbers are summed by key.
_COUNTS = (
    f"""
    SELECT stack(
        12, 'page_types', page_type, n,
        'urls', if(outcome = 'unchanged', 'unparsed', NULL), n,
        'urls', if(is_cut, 'cut', NULL), n,
        'urls', if(is_cut AND page_type = 'empty', 'cut_to_nothing', NULL), n,
        'skipped', if(is_written, NULL, 'unchanged'), n,
        'languages', coalesce(language, 'unknown'), n,
        'kept_share', string(kept_share), n,
        'changes', if(superseded, 'superseded', change), n,
        'documents', if(is_written, 'written', NULL), n,
        'documents', if(is_empty, 'empty', NULL), n,
        'documents', 'page_chars', all_chars,
        'documents', 'text_chars', kept_chars
    ) AS (topic, key, n) FROM (
        SELECT page_type, outcome, is_cut, is_written, language, superseded, change, {_KEPT_SHARE} AS kept_share,
               {_TEXT_CHARS} = 0 AS is_empty, count(*) AS n, sum(page_chars) AS all_chars,
               sum({_TEXT_CHARS}) AS kept_chars
        FROM {{histories}} WHERE outcome IN ('page', 'unchanged') GROUP BY ALL
    )
    """,
    """
    SELECT stack(3, 'urls', 'seen_again', known, 'urls', 'held', held, 'documents', 'recalled', recalled) FROM (
        SELECT count_if(was_known) AS known, count_if(is_held) AS held,
               count_if(text_key IS NOT NULL AND is_written) AS recalled
        FROM {histories} WHERE outcome IS NULL
    )
    """,
    "SELECT 'warnings', explode(counted.warnings), 1L FROM {histories} WHERE is_written",
    f"""
    SELECT fact[0], fact[1], 1L FROM {_TABLES} LATERAL VIEW explode(concat(
        transform(coalesce(forms, array()), form -> array('forms', form)),
        transform(coalesce(sensors, array()), flag -> array('tables', if(flag, 'sensor', NULL))),
        transform(coalesce(contents, array()), flag -> array('tables', if(flag, 'in_content', NULL))),
        transform(coalesce(dropped_tables, array()), reason -> array('dropped', reason))
    )) AS fact
    """,
    """
    SELECT stack(2, replace(outcome, 'answer', 'skipped'), coalesce(reason, ''), records, 'lost', 'bytes', lost_bytes)
    FROM {rows} WHERE outcome IN ('data', 'answer', 'skipped', 'rejected') AND scope IS DISTINCT FROM 'table'
    """,
    "SELECT action, reason, 1L FROM {changes} WHERE action IS NOT NULL",
    """
    SELECT stack(3, 'urls', 'searchable', urls, 'corpus', 'documents', texts, 'corpus', 'missing', urls - texts)
    FROM (SELECT count(*) AS urls, count(stored) AS texts FROM {urls} WHERE searchable)
    """,
    "SELECT 'urls', 'copies', 1L FROM {marks} WHERE duplicate_of IS NOT NULL AND pass > 0",
    "SELECT stack(2, 'documents', if(pages > 0, 'sites', NULL), 1L, 'problems', problem, 1L) FROM {sites}",
    """
    SELECT stack(4, 'profiles', 'sites', 1L, 'profiles', 'bytes', profile_bytes, 'profiles', 'redesigned',
                 bigint(redesigned), 'profiles', 'learned', bigint(learned = {night}))
    FROM {profiles}
    """,
)

# Each of these gives a few rows, which the report lists in their order of `rank`.
_LISTS = {
    "attention": f"""
        SELECT struct(array_position(array{tuple(PROBLEMS)}, problem), -sightings - expired, site) AS rank,
               sightings, {", ".join(f"`{name}`" for name in SITES.names)}
        FROM {{sites}} WHERE problem IS NOT NULL ORDER BY rank LIMIT {SITES_NAMED}
    """,
    "largest_sites": f"""
        SELECT rank, site, pages AS documents, empty, page_chars, text_chars,
               coalesce(template_text, array()) AS template_text
        FROM (
            SELECT struct(-pages, site) AS rank, * FROM {{sites}}
            WHERE pages > 0 ORDER BY rank LIMIT {SITES_NAMED}
        )
        LEFT JOIN (SELECT site, template_text FROM {{profiles}} WHERE pages_tonight > 0) USING (site)
    """,
    "most_copied": f"""
        SELECT struct(-count(*), duplicate_of) AS rank, duplicate_of AS url, count(*) AS copies
        FROM {{marks}} WHERE duplicate_of IS NOT NULL AND pass > 0
        GROUP BY duplicate_of ORDER BY rank LIMIT {MOST_COPIED}
    """,
    "changed": f"""
        SELECT struct(-if(redesigned, pages_tonight, 0), -change, site) AS rank, site, change, redesigned,
               pages_tonight AS pages
        FROM {{profiles}} WHERE change >= {SMALLEST_CHANGE} ORDER BY rank LIMIT {SITES_NAMED}
    """,
    "rejects": f"""
        SELECT struct(-count, scope, reason, place) AS rank, *
        FROM (
            SELECT *, count(*) OVER (PARTITION BY scope, reason) AS count,
                   row_number() OVER (PARTITION BY scope, reason ORDER BY source_file, `offset`, message) AS place
            FROM {{rows}} WHERE outcome = 'rejected'
        )
        WHERE place <= {EXAMPLES_PER_REASON}
    """,
}


def summarise(
    rows: DataFrame, marked: Marked, sites: DataFrame, profiles: DataFrame, night: datetime
) -> dict[str, Any]:
    """What a run did, from one query over its slim `rows`. Every list has its largest or worst entry first."""
    facts = " UNION ALL ".join(_COUNTS).replace("{night}", timestamp(night))
    parts = [f"SELECT topic, key, sum(n) FROM ({facts}) WHERE key IS NOT NULL AND n > 0 GROUP BY topic, key"]
    as_json = "to_json(struct(*), map('ignoreNullFields', 'false'))"
    parts += [f"SELECT '{name}', {as_json}, NULL FROM ({rows})" for name, rows in _LISTS.items()]
    tables = {"rows": rows, "sites": sites, "profiles": profiles}
    tables |= {"histories": marked.histories, "changes": marked.changes, "urls": marked.urls, "marks": marked.marks}
    found = query(" UNION ALL ".join(parts), **tables).collect()

    counts, lists = defaultdict[str, Counter[str]](Counter), defaultdict[str, list[dict[str, Any]]](list)
    for topic, key, number in sorted(found, key=lambda row: (-(row[2] or 0), row[1])):
        if number is None:
            lists[topic].append(json.loads(key))
        else:
            counts[topic][key] = number
    for entries in lists.values():
        entries.sort(key=lambda entry: list(entry.pop("rank").values()))
        entries[:] = map(_cut, entries)
    return _report(counts, lists)


def _report(counts: dict[str, Counter[str]], lists: dict[str, list[dict[str, Any]]]) -> dict[str, Any]:
    def some(topic: str, *keys: str) -> dict[str, int]:
        return {key: counts[topic][key] for key in keys}

    pages, expired = counts["kept_share"].total(), counts["delete"]["expired"]
    return {
        "records": {
            "written": counts["documents"]["written"] + counts["data"].total(),
            "skipped": counts["skipped"].total(),
            "rejected": counts["rejected"].total(),
            "lost_bytes": counts["lost"].total(),
            "skipped_by_reason": counts["skipped"],
            "rejected_by_reason": counts["rejected"],
        },
        "rejects": _by_reason(lists["rejects"]),
        "attention": {"by_problem": counts["problems"], "sites": lists["attention"]},
        "feed": {action: counts[action] for action in ACTIONS},
        "urls": some("urls", "searchable", "seen_again", "unparsed", "held", "cut", "cut_to_nothing"),
        "expiry": {"urls": expired, "share": round(expired / max(1, expired + counts["urls"]["searchable"]), 4)},
        "corpus": some("corpus", "documents", "missing"),
        "documents": {
            "total": pages,
            **some("documents", "written", "recalled", "sites", "empty", "page_chars", "text_chars"),
        },
        "kept_share": [counts["kept_share"][str(index)] for index in range(KEPT_SHARE_BINS)],
        **{topic: counts[topic] for topic in ("page_types", "languages", "warnings")},
        "largest_sites": lists["largest_sites"],
        "duplicates": {
            "total": counts["urls"]["copies"],
            **some("changes", "superseded"),
            "most_copied": lists["most_copied"],
        },
        "changes": some("changes", "new", "changed", "unchanged"),
        "tables": {
            "total": counts["forms"].total(),
            **some("tables", "sensor", "in_content"),
            "by_form": counts["forms"],
            "dropped": counts["dropped"],
        },
        "profiles": {**some("profiles", "sites", "bytes", "learned", "redesigned"), "changed": lists["changed"]},
    }


def _by_reason(examples: list[dict[str, Any]]) -> list[dict[str, Any]]:
    groups: dict[tuple[str, str], dict[str, Any]] = {}
    for example in examples:
        kind = {name: example[name] for name in ("scope", "reason", "count")}
        group = groups.setdefault((kind["scope"], kind["reason"]), kind | {"examples": []})
        group["examples"].append({name: example[name] for name in ("source_file", "offset", "url", "message")})
    return list(groups.values())


def _cut(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _cut(item) for name, item in value.items()}
    return [*map(_cut, value)] if isinstance(value, list) else value[:TEXT_CHARS] if isinstance(value, str) else value
