from typing import Any

import pytest

from denoise.config import Limits
from denoise.spark.checks import failures_of


def run(pages: int, empty: int = 0, rejected: int = 0, tables: int = 0, **skipped: int) -> dict[str, Any]:
    records = {
        "read": pages + rejected + sum(skipped.values()),
        "rejected": rejected,
        "rejected_by_reason": {"corrupt_gzip": rejected},
        "skipped_by_reason": skipped,
    }
    return {"records": records, "documents": {"total": pages, "empty": empty}, "tables": {"total": tables}}


@pytest.mark.parametrize(("pages", "rejected", "fails"), [(1, 100, 0), (1, 101, 1), (9500, 500, 0), (9499, 501, 1)])
def test_the_reject_budget_is_five_percent_and_at_least_a_hundred(pages: int, rejected: int, fails: int) -> None:
    failures = failures_of(run(pages, rejected=rejected), None, Limits())
    assert len(failures) == fails
    assert all(f"corrupt_gzip {rejected}" in failure for failure in failures)


def test_a_run_without_pages_says_what_it_found() -> None:
    [failure] = failures_of(run(0, rejected=2, wet_text=7), None, Limits())
    assert "7 WET records" in failure
    assert "2 rejected" in failure


def test_a_crawl_of_data_files_alone_passes() -> None:
    assert failures_of(run(0, tables=3), None, Limits()) == []


@pytest.mark.parametrize(("pages", "empty", "fails"), [(100, 29, 0), (100, 31, 1), (2, 1, 0)])
def test_empty_documents_fail_only_when_their_share_jumps(pages: int, empty: int, fails: int) -> None:
    assert len(failures_of(run(pages, empty), run(100, 10), Limits())) == fails
