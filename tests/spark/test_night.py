from collections import Counter
from datetime import UTC, date, datetime, timedelta

from hypothesis import given
from hypothesis import strategies as st

from denoise.spark.night import night_of

WRITTEN = date(2030, 1, 1)
NOW = datetime(2030, 6, 1, 12, tzinfo=UTC)


def test_the_night_ends_the_last_day_of_the_crawl() -> None:
    days = Counter({date(2026, 3, 1): 90, date(2026, 3, 9): 10})
    assert night_of(days, WRITTEN, None, NOW) == datetime(2026, 3, 10, tzinfo=UTC)


def test_a_few_wrong_clocks_do_not_move_the_night() -> None:
    days = Counter({date(1970, 1, 1): 5, date(2026, 3, 1): 90, date(2099, 1, 1): 5})
    assert night_of(days, WRITTEN, None, NOW) == datetime(2026, 3, 2, tzinfo=UTC)


def test_an_undated_crawl_takes_the_day_of_its_files() -> None:
    assert night_of(Counter(), WRITTEN, None, NOW) == datetime(2030, 1, 2, tzinfo=UTC)


def test_a_crawl_dated_in_the_future_does_not_move_the_night() -> None:
    previous, days = datetime(2026, 3, 2, tzinfo=UTC), Counter({date(2037, 1, 1): 90})
    assert night_of(days, WRITTEN, previous, NOW) == previous + timedelta(seconds=1)
    assert night_of(days + Counter({date(2026, 3, 2): 1}), WRITTEN, previous, NOW) == datetime(2026, 3, 3, tzinfo=UTC)
    assert night_of(days, WRITTEN, None, NOW) == datetime(2030, 6, 2, tzinfo=UTC)


def test_a_previous_night_in_the_future_does_not_hold_later_ones_back() -> None:
    night = night_of(Counter({date(2026, 3, 1): 9}), WRITTEN, datetime(2037, 1, 2, tzinfo=UTC), NOW)
    assert night == datetime(2026, 3, 2, tzinfo=UTC)


@given(st.lists(st.dates()), st.lists(st.dates()))
def test_each_night_is_later_than_the_one_before(first: list[date], second: list[date]) -> None:
    earlier = night_of(Counter(first), WRITTEN, None, NOW)
    assert night_of(Counter(second), WRITTEN, earlier, NOW) > earlier > earlier - timedelta(days=36_500)
