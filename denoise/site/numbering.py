# cython: infer_types=True
"""Gives hashes small numbers, so that what belongs to each can be kept in arrays."""

from __future__ import annotations

import cython

from denoise import views


@cython.final
@cython.cclass
class Numbering:
    """A hash table for at most `capacity` keys, which get the numbers 0, 1, 2 and so on as they are first met."""

    count: cython.int
    # By number.
    keys: views.Hashes
    # A key's number plus one, at or after the slot that its lowest bits name. At least half of the slots stay 0.
    _slots: views.Ints
    _mask: cython.int

    def __init__(self, capacity: int) -> None:
        self._mask = (2 << capacity.bit_length()) - 1
        self._slots, self.keys = views.zero_ints(self._mask + 1), views.zero_hashes(capacity)
        self.count = 0

    @cython.ccall
    def number(self, key: cython.ulonglong) -> cython.int:
        slot: cython.int = key & self._mask
        while self._slots[slot]:
            if self.keys[self._slots[slot] - 1] == key:
                return self._slots[slot] - 1
            slot = slot + 1 & self._mask
        self.keys[self.count] = key
        self.count += 1
        self._slots[slot] = self.count
        return self.count - 1
