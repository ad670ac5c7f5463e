from hypothesis import given
from hypothesis import strategies as st

from denoise import views

MAKERS = (views.zero_bytes, views.zero_ints, views.zero_hashes, views.zero_doubles)


@given(st.sampled_from(MAKERS), st.lists(st.integers(0, 3000), max_size=12))
def test_new_arrays_are_zero_and_share_no_item(make, counts):
    for count in counts:
        array = make(count)
        assert list(array) == [0] * count
        for at in range(count):
            array[at] = 1
