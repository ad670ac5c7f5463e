"""Several byte strings as one stored value: their number and sizes as 64-bit integers, and then their bytes."""

import struct
from itertools import accumulate, pairwise


def pack(*parts: bytes) -> bytes:
    return b"".join([struct.pack(f"<{1 + len(parts)}q", len(parts), *map(len, parts)), *parts])


def unpack(packed: bytes) -> list[memoryview]:
    (count,) = struct.unpack_from("<q", packed)
    bounds = accumulate(struct.unpack_from(f"<{count}q", packed, 8), initial=8 + 8 * count)
    return [memoryview(packed)[start:end] for start, end in pairwise(bounds)]
