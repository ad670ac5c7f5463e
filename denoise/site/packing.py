"""Several byte strings as one stored value: their number and sizes as 64-bit integers, and then their bytes."""

from itertools import pairwise

import numpy as np

from denoise.arrays import running_total


def pack(*parts: bytes) -> bytes:
    return b"".join([np.array([len(parts), *map(len, parts)], "<i8").tobytes(), *parts])


def unpack(packed: bytes) -> list[memoryview]:
    sizes = np.frombuffer(packed, "<i8", int.from_bytes(packed[:8], "little"), 8)
    bounds = running_total(sizes) + 8 + sizes.nbytes
    return [memoryview(packed)[start:end] for start, end in pairwise(bounds.tolist())]
