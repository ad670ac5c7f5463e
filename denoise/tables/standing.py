"""How a table stands in its page and its site: in the content or not, and template or not."""

from __future__ import annotations

import cython

from denoise import views


@cython.final
@cython.cclass
class Standing:
    # For each leaf of a page: whether it is content, and whether most of its site's pages have its text.
    kept: list[bool]
    repeated: list[bool]
    # For each leaf, and for the end: how many before it are repeated and no content.
    _noise_before: views.Ints

    def __init__(self, kept: list[bool], repeated: list[bool]) -> None:
        self.kept, self.repeated = kept, repeated
        self._noise_before = views.zero_ints(len(kept) + 1)
        for leaf in range(len(kept)):
            self._noise_before[leaf + 1] = self._noise_before[leaf] + (1 if repeated[leaf] and not kept[leaf] else 0)

    @cython.ccall
    def is_template(self, first: cython.int, end: cython.int) -> cython.bint:
        """Whether these leaves are the same all over the site, and neither content nor between two leaves of it."""
        if self._noise_before[end] - self._noise_before[first] < end - first:
            return False
        return not (first > 0 and self.kept[first - 1] and end < len(self.kept) and self.kept[end])
