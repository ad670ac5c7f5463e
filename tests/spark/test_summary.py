import json

import pyarrow as pa
import pytest

from denoise.spark.summary import EXAMPLES_PER_REASON, LARGEST_SITES, MOST_COPIED, TEXT_CHARS, summarise
from denoise.store.schemas import CLEANED, PARSED
from tests.spark.frames import frame

pytestmark = pytest.mark.spark

MARKS = pa.schema({"duplicate_of": pa.string(), "superseded": pa.bool_(), "change": pa.string()})


def summary_of(spark, parsed=(), cleaned=(), marks=()):
    return summarise(frame(spark, parsed, PARSED), frame(spark, cleaned, CLEANED), frame(spark, marks, MARKS))


def page(site, text, **more):
    return {"outcome": "page", "site": site, "text_chars": len(text), "page_chars": 10, **more}


def reject(offset, reason="too_deep", scope="record", **more):
    fault = {"scope": scope, "reason": reason, "source_file": "a.warc", "offset": offset}
    return {"outcome": "rejected", "records": int(scope != "table"), **fault, **more}


def table(form, is_sensor, in_content):
    return {"form": form, "is_sensor": is_sensor, "in_content": in_content}


def test_summary_counts_every_kind_of_row(spark):
    summary = summary_of(
        spark,
        [
            *({"outcome": outcome, "records": 1} for outcome in ("page", "page", "page", "page", "data")),
            *({"outcome": "skipped", "reason": "request", "records": records} for records in (3, 4)),
            reject(1),
            reject(2, url="u", message="m"),
            reject(None, "too_many_cells", "table"),
        ],
        [
            page("a", "河水上涨了", language="zh", template_text=["Home"], tables=[table("table", True, True)]),
            page("a", "0123456789", language="en", template_text=["Home", "Contact"], warnings=["truncated"]),
            page("a", "01234", language="en", warnings=[], tables=[]),
            page("b", "", page_chars=0),
            {"outcome": "data", "site": "c", "tables": [table("xml", True, False), table("xml", False, False)]},
        ],
        [
            {"duplicate_of": "u", "superseded": False, "change": "new"},
            {"duplicate_of": "u", "superseded": False, "change": "new"},
            {"superseded": False, "change": "unchanged"},
            {"superseded": True, "change": "changed"},
        ],
    )
    example = {"source_file": "a.warc", "offset": None, "url": None, "message": None}
    assert json.loads(json.dumps(summary)) == {
        "records": {"read": 14, "written": 5, "skipped": 7, "rejected": 2}
        | {"skipped_by_reason": {"request": 7}, "rejected_by_reason": {"too_deep": 2}},
        "rejects": [
            {
                "scope": "record",
                "reason": "too_deep",
                "count": 2,
                "examples": [example | {"offset": 1}, example | {"offset": 2, "url": "u", "message": "m"}],
            },
            {"scope": "table", "reason": "too_many_cells", "count": 1, "examples": [example]},
        ],
        "documents": {"total": 4, "sites": 2, "empty": 1, "page_chars": 30, "text_chars": 20},
        "kept_share": [1, *[0] * 9, 2, *[0] * 8, 1],
        "languages": {"en": 2, "unknown": 1, "zh": 1},
        "warnings": {"truncated": 1},
        "largest_sites": [
            {"site": "a", "documents": 3, "empty": 0, "page_chars": 30, "text_chars": 20}
            | {"template_text": ["Home", "Contact"]},
            {"site": "b", "documents": 1, "empty": 1, "page_chars": 0, "text_chars": 0, "template_text": []},
        ],
        "duplicates": {"total": 2, "superseded": 1, "most_copied": [{"url": "u", "copies": 2}]},
        "changes": {"new": 2, "changed": 0, "unchanged": 1},
        "tables": {"total": 3, "sensor": 2, "in_content": 1, "by_form": {"xml": 2, "table": 1}},
    }


def test_large_run_has_exact_totals_and_bounded_lists(spark):
    many = range(2000)
    summary = summary_of(
        spark,
        [reject(number, message="long " * 200) for number in many],
        [page(f"site{number}", "text") for number in (*many, 1999)],
        [{"duplicate_of": f"url{number}", "superseded": False, "change": "new"} for number in (*many, 1999)],
    )
    (rejects,) = summary["rejects"]
    assert (rejects["count"], summary["documents"]["sites"], summary["duplicates"]["total"]) == (2000, 2000, 2001)
    assert [len(example["message"]) for example in rejects["examples"]] == [TEXT_CHARS] * EXAMPLES_PER_REASON
    assert len(summary["largest_sites"]) == LARGEST_SITES
    assert len(summary["duplicates"]["most_copied"]) == MOST_COPIED
    assert summary["largest_sites"][0]["site"] == "site1999"
    assert summary["duplicates"]["most_copied"][0] == {"url": "url1999", "copies": 2}


def test_run_without_rows_is_all_zeros(spark):
    summary = summary_of(spark)
    assert set(summary["documents"].values()) == {0}
    assert summary["rejects"] == summary["largest_sites"] == []
