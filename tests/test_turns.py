from itertools import count, islice

from hypothesis import given
from hypothesis import strategies as st

from denoise.turns import in_turns


def counting(steps):
    for _ in range(steps):
        yield
    return -steps


@given(st.lists(st.integers(0, 5), max_size=80))
def test_results_keep_their_order_however_many_steps_each_takes(items):
    assert list(in_turns(counting, items, lambda steps: steps << 17)) == [(steps, -steps) for steps in items]


def test_nothing_is_read_ahead_of_a_large_item():
    items = count()
    assert list(islice(in_turns(counting, items, lambda _: 30 << 20), 1)) == [(0, 0)]
    assert next(items) == 1
