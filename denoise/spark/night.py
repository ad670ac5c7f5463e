"""What "tonight" is."""

from collections import Counter
from datetime import UTC, date, datetime, time, timedelta
from itertools import accumulate

# A capture dated this long after the middle of its crawl comes from a wrong clock.
LONGEST_CRAWL = timedelta(days=31)
# A crawler that writes its local time as UTC can be this far ahead.
_TIME_ZONES = timedelta(days=1)


def night_of(
    captures_by_day: Counter[date | None], undated: date, previous: datetime | None, now: datetime
) -> datetime:
    """The midnight that ends the crawl, and in any case a time after the previous night.

    It comes from the input and not from the clock, so that running a night again, even months later, gives the same
    result. The clock only rules out days that have not come yet. `undated` is the day to take if no capture has one.
    """
    latest = (now + _TIME_ZONES).date()
    stated = sorted(day for day in captures_by_day if day) or [undated]
    days = [day for day in stated if day <= latest]
    if previous and previous > now + 2 * _TIME_ZONES:
        previous = None
    if not days:
        return previous + timedelta(seconds=1) if previous else _midnight_after(now.date())
    so_far = list(accumulate(captures_by_day[day] for day in days))
    middle = next(day for day, count in zip(days, so_far, strict=True) if 2 * count >= so_far[-1])
    # Placeholder dates, such as the year 1, must leave room for date arithmetic.
    night = _midnight_after(max(*(day for day in days if day - middle <= LONGEST_CRAWL), date(1970, 1, 1)))
    return max(night, previous + timedelta(seconds=1)) if previous else night


def _midnight_after(day: date) -> datetime:
    return datetime.combine(day + timedelta(days=1), time(), UTC)
