"""The checks that a run must pass to get its _SUCCESS."""

from collections.abc import Mapping
from typing import Any

from denoise.config import Limits
from denoise.crawl.records import skip_meaning

Report = Mapping[str, Any]

# In a night of a few pages, one or two empty ones are a large share and no sign of a fault.
FEWEST_EMPTY_TO_FAIL = 5


def failures_of(report: Report, previous: Report | None, limits: Limits) -> list[str]:
    """A sentence for each failed check."""
    failures = [_no_page(report), _too_many_rejects(report, limits), previous and _more_empty(report, previous, limits)]
    return [failure for failure in failures if failure]


def _no_page(report: Report) -> str | None:
    records = report["records"]
    if report["documents"]["total"] or report["tables"]["total"]:
        return None
    contents = [f"{count:,} {skip_meaning(reason)}" for reason, count in records["skipped_by_reason"].items()][:5]
    if records["rejected"]:
        contents.append(f"{records['rejected']:,} rejected ({_reasons(records['rejected_by_reason'])})")
    return f"no page was read. The input holds: {'; '.join(contents) or 'no records'}"


def _too_many_rejects(report: Report, limits: Limits) -> str | None:
    records = report["records"]
    budget = max(limits.rejected_records, int(limits.rejected_share * records["read"]))
    if records["rejected"] <= budget:
        return None
    return (
        f"{records['rejected']:,} of {records['read']:,} records were rejected "
        f"({_reasons(records['rejected_by_reason'])}), and the budget is {budget:,}; "
        "see rejects/, or raise limits.rejected_share"
    )


def _more_empty(report: Report, previous: Report, limits: Limits) -> str | None:
    tonight, before = (run["documents"]["empty"] / max(1, run["documents"]["total"]) for run in (report, previous))
    if tonight - before <= limits.empty_share_rise or report["documents"]["empty"] < FEWEST_EMPTY_TO_FAIL:
        return None
    return (
        f"{tonight:.0%} of the documents are empty, against {before:.0%} on the previous night; "
        "check whether the crawler was blocked, or raise limits.empty_share_rise"
    )


def _reasons(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{reason} {count:,}" for reason, count in list(counts.items())[:5])
