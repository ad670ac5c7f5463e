"""The checks that a run must pass to get its _SUCCESS."""

from collections.abc import Mapping
from typing import Any

from denoise.config import Limits
from denoise.crawl.records import skip_meaning

Report = Mapping[str, Any]

# In a night of a few pages, one or two empty ones are a large share and no sign of a fault.
FEWEST_EMPTY_TO_FAIL = 5
# About what a compressed page takes.
_NEGLIGIBLE_BYTES = 10_000


def failures_of(report: Report, input_bytes: int, previous: Report | None, limits: Limits) -> list[str]:
    """A sentence for each failed check."""
    failures = [
        _unaccounted(report),
        _no_page(report),
        _too_many_rejects(report, limits) or _too_much_lost(report, input_bytes, limits),
        previous and _more_empty(report, previous, limits),
    ]
    return [failure for failure in failures if failure]


def _unaccounted(report: Report) -> str | None:
    """`read` is counted as the records leave their files, and the others from the rows that were made of them."""
    records = report["records"]
    accounted = records["written"] + records["skipped"] + records["rejected"]
    if accounted == records["read"]:
        return None
    return f"{records['read']:,} records were read, but {accounted:,} written, skipped or rejected; this is a bug"


def _no_page(report: Report) -> str | None:
    """A night of revisits, or of 404s, has news of known URLs."""
    records = report["records"]
    if report["page_types"] or report["tables"]["total"] or report["urls"]["seen_again"]:
        return None
    if "taken_down" in records["skipped_by_reason"] or (report["recleaned"]["missing"] and not records["read"]):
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


def _too_much_lost(report: Report, input_bytes: int, limits: Limits) -> str | None:
    """Bytes that could not be read count as the records that they would have held, at the readable ones' size."""
    records = report["records"]
    lost, sound = records["lost_bytes"], records["read"] - records["rejected"]
    estimate = lost * max(sound, 1) / max(input_bytes - lost, 1)
    is_negligible = (
        estimate + records["rejected"] <= limits.rejected_records
        and lost <= _NEGLIGIBLE_BYTES * limits.rejected_records
    )
    if lost <= limits.rejected_share * input_bytes or is_negligible:
        return None
    return (
        f"{lost:,} of {input_bytes:,} bytes of input could not be read ({_reasons(records['rejected_by_reason'])}); "
        "see rejects/, or raise limits.rejected_share"
    )


def _more_empty(report: Report, previous: Report, limits: Limits) -> str | None:
    """Walls, missing pages and cut captures do not count: the feed deals with those. Empty pages would be deleted."""
    tonight, before = (_emptied(each) / max(1, sum(each["page_types"].values())) for each in (report, previous))
    if tonight - before <= limits.empty_share_rise or _emptied(report) < FEWEST_EMPTY_TO_FAIL:
        return None
    return (
        f"{tonight:.0%} of the documents are empty, against {before:.0%} on the previous night; "
        "check whether the crawler was blocked, or raise limits.empty_share_rise"
    )


def _emptied(report: Report) -> int:
    return int(report["page_types"].get("empty", 0) - report["urls"].get("cut_to_nothing", 0))


def _reasons(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{reason} {count:,}" for reason, count in list(counts.items())[:5])
