import pytest
from hypothesis import given
from hypothesis import strategies as st

from denoise.report.pages import duration, percent


@given(st.integers(0, 10**9), st.integers(1, 10**9))
def test_share_reads_as_none_or_all_only_when_it_is(part: int, rest: int) -> None:
    assert (percent(part, part + rest) == "0%") == (part == 0)
    assert percent(part, part + rest) != "100%"


@pytest.mark.parametrize(("seconds", "text"), [(3.14, "3.1 s"), (119.8, "2 min 0 s"), (7500, "2 h 5 min")])
def test_duration_uses_the_two_largest_units(seconds: float, text: str) -> None:
    assert duration(seconds) == text
