"""Arrays of numbers that compiled loops index at the speed of C.

views.pxd tells their types to the compiler, and views.pyi to mypy. Uncompiled, they are Python's memory views, whose
items are plain numbers. `np.asarray(view)` copies nothing.
"""

from __future__ import annotations

import cython
import numpy as np
from numpy.typing import ArrayLike

# The compiler takes these names for types, and would refuse an assignment.
globals().update(dict.fromkeys(("Bytes", "Ints", "Hashes", "Floats", "Doubles"), memoryview))

# A page needs hundreds of short arrays, and making one takes longer than filling it. So they are cut from a longer
# one, which is freed with the last of them. Uncompiled, another thread could come between the test and the cut.
_STOCK = cython.declare(cython.Py_ssize_t, 8192 if cython.compiled else 0)
_bytes = cython.declare(Bytes, np.zeros(0, np.uint8).data)
_ints = cython.declare(Ints, np.zeros(0, np.int32).data)
_hashes = cython.declare(Hashes, np.zeros(0, np.uint64).data)
_doubles = cython.declare(Doubles, np.zeros(0, np.float64).data)


@cython.ccall
def zero_bytes(count: cython.Py_ssize_t) -> Bytes:
    global _bytes
    if not 0 < count < _STOCK // 4:
        return np.zeros(count, np.uint8).data
    if count > len(_bytes):
        _bytes = zero_bytes(_STOCK)
    cut: Bytes = _bytes[:count]
    _bytes = _bytes[count:]
    return cut


@cython.ccall
def zero_ints(count: cython.Py_ssize_t) -> Ints:
    global _ints
    if not 0 < count < _STOCK // 4:
        return np.zeros(count, np.int32).data
    if count > len(_ints):
        _ints = zero_ints(_STOCK)
    cut: Ints = _ints[:count]
    _ints = _ints[count:]
    return cut


@cython.ccall
def zero_hashes(count: cython.Py_ssize_t) -> Hashes:
    global _hashes
    if not 0 < count < _STOCK // 4:
        return np.zeros(count, np.uint64).data
    if count > len(_hashes):
        _hashes = zero_hashes(_STOCK)
    cut: Hashes = _hashes[:count]
    _hashes = _hashes[count:]
    return cut


@cython.ccall
def zero_doubles(count: cython.Py_ssize_t) -> Doubles:
    global _doubles
    if not 0 < count < _STOCK // 4:
        return np.zeros(count, np.float64).data
    if count > len(_doubles):
        _doubles = zero_doubles(_STOCK)
    cut: Doubles = _doubles[:count]
    _doubles = _doubles[count:]
    return cut


def zero_floats(count: int) -> Floats:
    return np.zeros(count, np.float32).data


def floats(values: ArrayLike) -> Floats:
    return np.ascontiguousarray(values, np.float32).ravel().data


def doubles(values: ArrayLike) -> Doubles:
    return np.ascontiguousarray(values, np.float64).ravel().data
