from typing import Any

import pytest

from denoise.config import Limits
from denoise.spark.checks import failures_of

INPUT_BYTES = 10_000_000


def run(
    pages: int, empty: int = 0, rejected: int = 0, tables: int = 0, lost: int = 0, seen: int = 0, **skipped: int
) -> dict[str, Any]:
    records = {
        "read": pages + rejected + sum(skipped.values()),
        "written": pages,
        "skipped": sum(skipped.values()),
        "lost_bytes": lost,
        "rejected": rejected,
        "rejected_by_reason": {"corrupt_gzip": rejected},
        "skipped_by_reason": skipped,
    }
    types = {name: count for name, count in (("article", pages - empty), ("empty", empty)) if count}
    others = {"tables": {"total": tables}, "urls": {"seen_again": seen}, "recleaned": {"missing": 0}}
    return {"records": records, "page_types": types} | others


@pytest.mark.parametrize(("pages", "rejected", "fails"), [(1, 100, 0), (1, 101, 1), (9500, 500, 0), (9499, 501, 1)])
def test_the_reject_budget_is_five_percent_and_at_least_a_hundred(pages: int, rejected: int, fails: int) -> None:
    failures = failures_of(run(pages, rejected=rejected), INPUT_BYTES, None, Limits())
    assert len(failures) == fails
    assert all(f"corrupt_gzip {rejected}" in failure for failure in failures)


def test_a_run_without_pages_says_what_it_found() -> None:
    [failure] = failures_of(run(0, rejected=2, wet_text=7), INPUT_BYTES, None, Limits())
    assert "7 WET records" in failure
    assert "2 rejected" in failure


def test_a_few_lost_files_count_by_their_bytes() -> None:
    assert failures_of(run(1000, rejected=6, lost=400_000), INPUT_BYTES, None, Limits()) == []
    [failure] = failures_of(run(1000, rejected=6, lost=6_000_000), INPUT_BYTES, None, Limits())
    assert "6,000,000 of 10,000,000 bytes" in failure


def test_a_record_that_is_read_and_appears_nowhere_fails_the_run() -> None:
    report = run(10)
    report["records"]["read"] += 1
    assert "11 records were read, but 10" in failures_of(report, INPUT_BYTES, None, Limits())[0]


def test_a_night_of_revisits_alone_passes() -> None:
    assert failures_of(run(0, seen=5, revisit=5), INPUT_BYTES, None, Limits()) == []


def test_a_crawl_of_data_files_alone_passes() -> None:
    assert failures_of(run(0, tables=3), INPUT_BYTES, None, Limits()) == []


@pytest.mark.parametrize(("pages", "empty", "fails"), [(100, 29, 0), (100, 31, 1), (2, 1, 0)])
def test_empty_documents_fail_only_when_their_share_jumps(pages: int, empty: int, fails: int) -> None:
    assert len(failures_of(run(pages, empty), INPUT_BYTES, run(100, 10), Limits())) == fails
