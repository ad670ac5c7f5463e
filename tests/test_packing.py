import numpy as np
import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from denoise.site.packing import column_of, pack, pack_one, records_of, unpack, unpack_one

rows_of_parts = st.lists(st.tuples(*[st.binary(max_size=20)] * 3), min_size=1, max_size=6)


def columns_of(rows):
    return [pa.array(column, pa.binary()) for column in zip(*rows, strict=True)]


@given(rows_of_parts, st.data())
def test_any_slice_of_a_packed_column_unpacks_to_its_parts(rows, data):
    first = data.draw(st.integers(0, len(rows) - 1))
    assert unpack(pack(*columns_of(rows))[first:]) == columns_of(rows[first:])


@given(rows_of_parts)
def test_a_value_is_packed_alike_alone_and_in_a_column(rows):
    packed = pack(*columns_of(rows)).to_pylist()
    assert packed == [pack_one(*row) for row in rows]
    assert [tuple(map(bytes, unpack_one(value))) for value in packed] == rows


def test_the_layout_is_that_of_stored_runs():
    assert pack_one(b"ab", b"") == b"".join(number.to_bytes(8, "little") for number in (2, 2, 0)) + b"ab"


def test_records_come_back_with_their_bounds():
    (column,) = unpack(pack(column_of(np.array([7, 8, 9], "<i4"), np.array([0, 2, 2, 3]))))
    assert [part.tolist() for part in records_of(column, "<i4")] == [[7, 8, 9], [0, 2, 2, 3]]
