"""The bounded aggregates of report.json, from one Spark query.

Each row of the run states a few facts, each a topic and a key. The facts are counted by key. A topic's keys are then
dealt into lots, and only each lot's totals and most frequent keys reach the driver.
"""

import json
from collections import defaultdict
from typing import Any

from pyspark.sql import DataFrame, Row

KEPT_SHARE_BINS = 20
LARGEST_SITES = 20
MOST_COPIED = 10
EXAMPLES_PER_REASON = 5
TEXT_CHARS = 300

_LOTS = 32
_KEYS_PER_LOT = max(KEPT_SHARE_BINS, LARGEST_SITES, MOST_COPIED, EXAMPLES_PER_REASON)
_REJECT = "reject "
_KEEP_NULLS = "map('ignoreNullFields', 'false')"

# Naming the tables' fields one by one keeps their rows from being read.
_CLEANED = """
    SELECT outcome, site, language, warnings, page_chars, text_chars, template_text,
           tables.form AS forms, tables.is_sensor AS sensors, tables.in_content AS contents
    FROM {cleaned}
"""

# A site's template is shown by the page that lost the most of it.
_CLEANED_FACTS = f"""
    SELECT fact[0] AS topic, fact[1] AS key, 1L AS n, page_chars, text_chars,
           if(fact[0] = 'site', struct(length(concat_ws('', template_text)), template_text AS lines), NULL) AS template
    FROM ({_CLEANED})
    LATERAL VIEW explode(concat(
        if(outcome = 'page', concat(
            array(
                array('site', site),
                array('language', coalesce(language, 'unknown')),
                array('kept_share', string(
                    least({KEPT_SHARE_BINS}L * text_chars DIV greatest(page_chars, 1), {KEPT_SHARE_BINS - 1})
                ))
            ),
            transform(coalesce(warnings, array()), warning -> array('warning', warning))
        ), array()),
        transform(coalesce(forms, array()), form -> array('form', form)),
        transform(coalesce(sensors, array()), flag -> array('is_sensor', string(flag))),
        transform(coalesce(contents, array()), flag -> array('in_content', string(flag)))
    )) AS fact
"""

_MARK_FACTS = """
    SELECT topic, key, 1L, NULL, NULL, NULL
    FROM {marks} LATERAL VIEW stack(2, 'change', if(superseded, 'superseded', change), 'original', duplicate_of)
        AS topic, key
    WHERE key IS NOT NULL
"""

_PARSED_FACTS = f"""
    SELECT topic, key, n, NULL, NULL, NULL
    FROM {{parsed}} LATERAL VIEW stack(
        2,
        outcome, coalesce(reason, ''), coalesce(records, 1L),
        concat('{_REJECT}', scope, ' ', reason),
        if(outcome = 'rejected', to_json(struct(source_file, `offset`, url, message), {_KEEP_NULLS}), NULL), 1L
    ) AS topic, key, n
    WHERE key IS NOT NULL AND n > 0
"""

_QUERY = f"""
    SELECT * FROM (
        SELECT *, row_number() OVER lot AS place, count(*) OVER whole_lot AS lot_keys, sum(n) OVER whole_lot AS lot_n
        FROM (
            SELECT topic, key, pmod(hash(key), {_LOTS}) AS lot, sum(n) AS n, count_if(text_chars = 0) AS empty,
                   sum(page_chars) AS page_chars, sum(text_chars) AS text_chars, max(template).lines AS template_text
            FROM ({_CLEANED_FACTS} UNION ALL {_MARK_FACTS} UNION ALL {_PARSED_FACTS})
            GROUP BY topic, key
        )
        WINDOW lot AS (PARTITION BY topic, lot ORDER BY n DESC, key),
               whole_lot AS (
                   PARTITION BY topic, lot ORDER BY n DESC, key ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING
               )
    )
    WHERE place <= {_KEYS_PER_LOT}
"""


def summarise(parsed: DataFrame, cleaned: DataFrame, marks: DataFrame) -> dict[str, Any]:
    """What a run did, in a size that does not grow with the crawl. Every list has its largest entry first."""
    rows = parsed.sparkSession.sql(_QUERY, parsed=parsed, cleaned=cleaned, marks=marks).collect()
    topics: defaultdict[str, list[Row]] = defaultdict(list)
    for row in sorted(rows, key=lambda row: (-row.n, row.key)):
        topics[row.topic].append(row)

    def counts(topic: str) -> dict[str, int]:
        return {row.key: row.n for row in topics[topic]}

    def total(topic: str) -> int:
        return _total(topics[topic], "lot_n")

    records = {"written": total("page") + total("data"), "skipped": total("skipped"), "rejected": total("rejected")}
    bins, changes = counts("kept_share"), counts("change")
    rejects = [_reject(topic, topics[topic]) for topic in sorted(topics) if topic.startswith(_REJECT)]
    return {
        "records": {
            "read": sum(records.values()),
            **records,
            "skipped_by_reason": counts("skipped"),
            "rejected_by_reason": counts("rejected"),
        },
        "rejects": sorted(rejects, key=lambda reject: -reject["count"]),
        "documents": {
            "total": total("kept_share"),
            "sites": _total(topics["site"], "lot_keys"),
            **_amounts(topics["kept_share"]),
        },
        "kept_share": [bins.get(str(index), 0) for index in range(KEPT_SHARE_BINS)],
        "languages": counts("language"),
        "warnings": counts("warning"),
        "largest_sites": [_site(row) for row in topics["site"][:LARGEST_SITES]],
        "duplicates": {
            "total": total("original"),
            "superseded": changes.get("superseded", 0),
            "most_copied": [{"url": _cut(row.key), "copies": row.n} for row in topics["original"][:MOST_COPIED]],
        },
        "changes": {change: changes.get(change, 0) for change in ("new", "changed", "unchanged")},
        "tables": {
            "total": total("form"),
            "sensor": counts("is_sensor").get("true", 0),
            "in_content": counts("in_content").get("true", 0),
            "by_form": counts("form"),
        },
    }


def _total(rows: list[Row], lot_total: str) -> int:
    return sum(row[lot_total] for row in rows if row.place == 1)


def _amounts(rows: list[Row]) -> dict[str, int]:
    return {name: sum(row[name] for row in rows) for name in ("empty", "page_chars", "text_chars")}


def _site(row: Row) -> dict[str, Any]:
    lines = [_cut(line) for line in row.template_text or ()]
    return {"site": _cut(row.key), "documents": row.n, **_amounts([row]), "template_text": lines}


def _reject(topic: str, rows: list[Row]) -> dict[str, Any]:
    _, scope, reason = topic.split(" ", 2)
    examples = [json.loads(row.key) for row in rows[:EXAMPLES_PER_REASON]]
    return {
        "scope": scope,
        "reason": reason,
        "count": _total(rows, "lot_n"),
        "examples": [{name: _cut(value) for name, value in example.items()} for example in examples],
    }


def _cut(value: Any) -> Any:
    return value[:TEXT_CHARS] if isinstance(value, str) else value
