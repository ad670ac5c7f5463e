"""Several byte strings as one value. Spark moves one binary value far faster than nested lists.

A value opens with the number of its parts and the size of each, as 64-bit integers. Whole columns are packed at once.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from denoise.arrays import Array, Ints, offsets_of, pieces, running_total


def pack(*parts: pa.Array) -> pa.Array:
    """One value for each row of these binary columns."""
    sizes = [np.diff(offsets_of(part)) for part in parts]
    heads = np.column_stack([np.full(len(sizes[0]), len(parts)), *sizes]).astype("<i8")
    return pc.binary_join_element_wise(column_of(heads, np.arange(len(heads) + 1)), *parts, b"")


def unpack(packed: pa.Array, for_null: Sequence[bytes] = ()) -> list[pa.Array]:
    """The columns that `pack` was given. There must be a row. A null has the parts `for_null`."""
    if packed.null_count:
        packed = packed.fill_null(pack_one(*for_null))
    data, starts = packed.buffers()[2], offsets_of(packed)
    count = int(np.frombuffer(data, "<i8", 1, starts[0])[0])
    head = np.arange(8 * (count + 1))
    sizes = np.frombuffer(data, np.uint8)[starts[:-1, None] + head].view("<i8")
    sizes[:, 0] = len(head)
    parts = pieces(data, np.append(starts[0], starts[0] + sizes.cumsum()), pa.binary())
    return [parts.take(np.arange(part + 1, len(parts), count + 1)) for part in range(count)]


def column_of(records: Array, bounds: Ints) -> pa.Array:
    """The bytes of each `records[bounds[i]:bounds[i + 1]]`."""
    record_bytes = records.itemsize * int(np.prod(records.shape[1:]))
    return pieces(records.ravel().view(np.uint8), bounds * record_bytes, pa.binary())


def records_of(column: pa.Array, dtype: np.dtype[np.generic] | str) -> tuple[Array, Ints]:
    """What `column_of` was given, from an unpacked column. The records are read-only."""
    bounds = offsets_of(column).astype(np.int64) // np.dtype(dtype).itemsize
    return np.frombuffer(column.buffers()[2] or b"", dtype, bounds[-1]), bounds


def pack_one(*parts: bytes) -> bytes:
    """One value, without the fixed cost of Arrow."""
    return b"".join([np.array([len(parts), *map(len, parts)], "<i8").tobytes(), *parts])


def unpack_one(packed: bytes) -> list[memoryview]:
    """Unlike `unpack`, this copies nothing."""
    sizes = np.frombuffer(packed, "<i8", int.from_bytes(packed[:8], "little"), 8)
    bounds = running_total(sizes) + 8 + sizes.nbytes
    return [memoryview(packed)[start:end] for start, end in pairwise(bounds.tolist())]
