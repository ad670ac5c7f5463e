"""Arrays of numbers that compiled loops index at the speed of C. views.pxd tells the compiler their types.

Uncompiled, they are Python's memory views, whose items are plain numbers. `np.asarray(view)` copies nothing.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

Bytes: TypeAlias = "memoryview[int]"
Ints: TypeAlias = "memoryview[int]"
Hashes: TypeAlias = "memoryview[int]"
Floats: TypeAlias = "memoryview[float]"
Doubles: TypeAlias = "memoryview[float]"


def zero_bytes(count: int) -> Bytes:
    return np.zeros(count, np.uint8).data


def zero_ints(count: int) -> Ints:
    return np.zeros(count, np.int32).data


def zero_hashes(count: int) -> Hashes:
    return np.zeros(count, np.uint64).data


def zero_floats(count: int) -> Floats:
    return np.zeros(count, np.float32).data  # type: ignore[return-value]


def zero_doubles(count: int) -> Doubles:
    return np.zeros(count, np.float64).data  # type: ignore[return-value]


def floats(values: ArrayLike) -> Floats:
    return np.ascontiguousarray(values, np.float32).ravel().data  # type: ignore[return-value]


def doubles(values: ArrayLike) -> Doubles:
    return np.ascontiguousarray(values, np.float64).ravel().data  # type: ignore[return-value]
