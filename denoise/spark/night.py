"""What "tonight" is, and what earlier nights hand on."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from itertools import accumulate
from typing import Any

from denoise.errors import UsageError
from denoise.spark.runtime.folder import Folder
from denoise.store.layout import FORMAT_FILE, REPORT, SUCCESS, require_format

# A capture dated this long after the middle of its crawl comes from a wrong clock.
LONGEST_CRAWL = timedelta(days=31)


@dataclass(frozen=True)
class Previous:
    """The complete run that --previous names."""

    folder: Folder
    report: dict[str, Any]

    @classmethod
    def open(cls, folder: Folder, profile_settings: Mapping[str, str]) -> "Previous":
        if not folder.has(""):
            raise UsageError(f"--previous {folder.location} does not exist")
        stored, report = folder.read_json(FORMAT_FILE), folder.read_json(REPORT)
        if not (folder.has(SUCCESS) and stored and report):
            raise UsageError(
                f"--previous {folder.location} is not a complete run: it lacks {SUCCESS}, {REPORT} or {FORMAT_FILE}"
            )
        require_format(folder.location, stored, profile_settings)
        return cls(folder, report)

    @property
    def night(self) -> datetime:
        return datetime.fromisoformat(self.report["night"])


def night_of(captures_by_day: Counter[date], undated: date, previous: datetime | None) -> datetime:
    """The midnight that ends the crawl, and in any case a time after the previous night.

    It comes from the input and not from the clock, so that running a night again, even months later, gives the same
    result. `undated` is the day to take if no capture has a date.
    """
    days = sorted(captures_by_day)
    so_far = accumulate(captures_by_day[day] for day in days)
    middle = next((day for day, n in zip(days, so_far, strict=True) if 2 * n >= captures_by_day.total()), undated)
    last = max((day for day in days if day - middle <= LONGEST_CRAWL), default=middle)
    # Placeholder dates, such as the years 1 and 9999, must leave room for date arithmetic.
    last = min(max(last, date(1970, 1, 1)), date(9000, 1, 1))
    night = datetime.combine(last + timedelta(days=1), time(), UTC)
    return max(night, previous + timedelta(seconds=1)) if previous else night
