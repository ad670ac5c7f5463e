"""How a table stands in its page and its site: in the content or not, and template or not."""

from typing import NamedTuple


class Standing(NamedTuple):
    """For each leaf of a page: whether it is content, and whether most of its site's pages have its text."""

    kept: list[bool]
    repeated: list[bool]

    def is_repeated_noise(self, first: int, end: int) -> bool:
        return all(self.repeated[first:end]) and not any(self.kept[first:end])

    def is_template(self, first: int, end: int) -> bool:
        """Whether these leaves are the same all over the site, and neither content nor between two leaves of it."""
        is_between_content = first > 0 and self.kept[first - 1] and end < len(self.kept) and self.kept[end]
        return self.is_repeated_noise(first, end) and not is_between_content
