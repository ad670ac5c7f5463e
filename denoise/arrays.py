"""Names for NumPy arrays, and the operations on runs of them that NumPy lacks."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Bools = NDArray[np.bool_]
Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Hashes = NDArray[np.uint64]
Array = NDArray[Any]


def running_total(values: Array) -> Array:
    """`total[j] - total[i]` is the sum of `values[i:j]`."""
    total = np.zeros(len(values) + 1, np.float64 if values.dtype.kind == "f" else np.int64)
    np.cumsum(values, out=total[1:])
    return total


def sums_between(values: Array, bounds: Ints) -> Array:
    """The sum of each `values[bounds[i]:bounds[i + 1]]`. The bounds run from 0 to `len(values)`."""
    sums = np.zeros(len(bounds) - 1, np.float64 if values.dtype.kind == "f" else np.int64)
    filled = bounds[:-1] < bounds[1:]
    sums[filled] = np.add.reduceat(values, bounds[:-1][filled], dtype=sums.dtype)
    return sums


def owners(bounds: Ints) -> Ints:
    """For each item, the run that it is in: bounds [0, 2, 2, 3] give [0, 0, 2]."""
    return np.repeat(np.arange(len(bounds) - 1), bounds[1:] - bounds[:-1])


def changes(values: Array) -> Bools:
    """True at the first of each run of equal values."""
    first = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=first[1:])
    return first


def run_bounds(values: Array) -> Ints:
    """The bounds of the runs of equal values."""
    return np.append(changes(values).nonzero()[0], len(values))


def best_in_each(group: Ints, score: Array, groups: int) -> Ints:
    """For each group, the index of its first item with the highest score; -1 if it has no items."""
    top = np.full(groups, -np.inf)
    np.maximum.at(top, group, score.astype(np.float64))
    winners = (score == top[group]).nonzero()[0][::-1]
    best = np.full(groups, -1)
    best[group[winners]] = winners
    return best


def mix(values: Array) -> Hashes:
    """Scramble integers, so that sums of the results and their leading bits serve as hashes."""
    mixed = values.astype(np.uint64, copy=False) * np.uint64(0x9E3779B97F4A7C15)
    mixed ^= mixed >> np.uint64(32)
    mixed *= np.uint64(0xD6E8FEB86659FD93)
    mixed ^= mixed >> np.uint64(32)
    return mixed


def windows(data: bytes | bytearray) -> Hashes:
    """`windows(data)[i]` is `data[i : i + 8]` as a little-endian number. Nothing is copied."""
    return np.ndarray((len(data) - 7,), "<u8", data, strides=(1,))


def pieces(data: Any, bounds: Ints, kind: pa.DataType | None = None) -> pa.Array:
    """The strings `data[bounds[i]:bounds[i + 1]]`. Their bytes are not copied."""
    buffers = [None, pa.py_buffer(bounds.astype(np.int32, copy=False)), pa.py_buffer(data)]
    return pa.Array.from_buffers(kind or pa.string(), len(bounds) - 1, buffers)


def slices(data: bytes, start: Ints, end: Ints) -> pa.Array:
    """The strings `data[start[i]:end[i]]`, which must be in order and must not overlap."""
    bounds = np.zeros(2 * len(start) + 1, np.int32)
    bounds[1::2], bounds[2::2] = start, end
    return pieces(data, bounds).take(np.arange(1, len(bounds), 2))


def offsets_of(strings: pa.Array) -> Ints:
    """Where each string starts in the array's bytes, and where the last one ends."""
    return np.frombuffer(strings.buffers()[1], np.int32, len(strings) + 1, 4 * strings.offset)


def joined(strings: pa.Array) -> bytes:
    offsets = offsets_of(strings)
    return bytes(memoryview(strings.buffers()[2] or b"")[offsets[0] : offsets[-1]])


def matching(strings: pa.Array, pattern: str) -> Bools:
    """Whether each string has a match of the pattern, which is in RE2's syntax."""
    # Each call compiles the pattern, which takes longer than searching a page's strings.
    return np.array(pc.match_substring_regex(strings, pattern) if len(strings) else [], bool)


def replaced(strings: pa.Array, new: dict[int, str]) -> pa.Array:
    """The strings, with new ones at some indexes."""
    if not new:
        return strings
    index = np.arange(len(strings))
    index[list(new)] = len(strings) + np.arange(len(new))
    return pa.concat_arrays([strings, pa.array(new.values(), strings.type)]).take(index)


def interleave(joints: pa.Array, joint: Ints, texts: pa.Array) -> pa.Array:
    """Joints and texts in turn: `joints[joint[i]]` before text i, and the last joint at the end."""
    order = np.empty(2 * len(texts) + 1, np.int64)
    order[0::2], order[1::2] = joint, np.arange(len(texts)) + len(joints)
    return pa.concat_arrays([joints, texts]).take(order)


def grouped(strings: pa.Array, bounds: Ints) -> pa.Array:
    """Each `strings[bounds[i]:bounds[i + 1]]` as one string. Their bytes are not copied."""
    return pieces(strings.buffers()[2] or b"", offsets_of(strings)[bounds], strings.type)
