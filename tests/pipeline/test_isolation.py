import os
import signal

from hypothesis import example, given, settings
from hypothesis import strategies as st

from denoise.pipeline.isolation import map_pages


def square_or_die(number):
    yield
    if number < 0:
        os.kill(os.getpid(), signal.SIGKILL)
    return number**2


@settings(max_examples=8)
@given(st.lists(st.integers(-1, 9), max_size=12))
@example([-1, *range(62), -1, -1, 3, -1])
def test_only_the_items_that_kill_their_process_lack_a_result(numbers):
    expected = [(number, None if number < 0 else number**2) for number in numbers]
    assert list(map_pages(square_or_die, numbers, abs, isolated=True)) == expected
