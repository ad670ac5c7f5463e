"""How a table stands in its page and its site: in the content or not, and template or not."""

from dataclasses import dataclass

import numpy as np

from denoise.arrays import Array, Bools, Floats, Ints, running_total


@dataclass(frozen=True)
class Standing:
    """For each leaf of a batch: whether it is content, and whether most of its site's pages have its text."""

    kept: Bools
    repeated: Bools

    def is_template(self, first: int, end: int) -> bool:
        """Whether these leaves are the same all over the site, and neither content nor between two leaves of it."""
        is_between_content = self.kept[max(0, first - 1) : first].any() and self.kept[end : end + 1].any()
        is_content = self.kept[first:end].any() or is_between_content
        return bool(first < end and self.repeated[first:end].all() and not is_content)

    def of_page(self, leaves: slice) -> "Standing":
        return Standing(self.kept[leaves], self.repeated[leaves])


def share(marked: Array, first: Ints, end: Ints) -> Floats:
    """The share of each run of leaves that is marked."""
    total = running_total(marked)
    return np.asarray((total[end] - total[first]) / np.maximum(1, end - first))
