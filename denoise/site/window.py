"""The part of a known site's pages that can hold content, and the guard that keeps any from being left outside."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from denoise.site.skimming import Skim, amounts_by_tag


@dataclass(frozen=True)
class Landmark:
    """A start tag that stood once on the sampled pages, with all their content on one side of it."""

    # Bytes, as Latin-1. The page's end is a landmark too, with no tag.
    tag: str
    # The start tags of the elements round it, so that the window's leaves get the paths that they have in the page.
    ancestors: str
    # The bounds on what may lie beyond it: bytes of plain text, bytes of link text, and tables.
    least: list[int]
    most: list[int]
    # The visible characters that lay beyond it, on average.
    chars: int

    def allows(self, beyond: bytes) -> bool:
        amounts = amounts_by_tag(beyond).sum(axis=1).tolist()
        return all(low <= amount <= high for low, amount, high in zip(self.least, amounts, self.most, strict=True))


class Excerpt(NamedTuple):
    """A small page made of another's declarations and of its bytes between two places of its skim."""

    body: bytes
    start: int
    end: int
    # An estimate of the visible characters that it leaves out.
    skipped_chars: int
    # Whether it leaves out scripts that may hold text.
    skips_data: bool


@dataclass(frozen=True)
class Window:
    # On each side, the closest to the content first. The others serve the site's other layouts.
    before: list[Landmark]
    after: list[Landmark]
    # The fields of metadata that the sample found outside the text, and that an excerpt must therefore give too.
    expected: list[str]

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Window":
        before, after = ([Landmark(**landmark) for landmark in stored[side]] for side in ("before", "after"))
        return cls(before, after, stored["expected"])

    def cut(self, page: Skim) -> Excerpt | None:
        """None if a landmark is missing, or if what lies outside is unlike what lay there in the sample."""
        for opener in self.before:
            start = page.find_once(opener.tag.encode("latin-1"))
            if start is not None and opener.allows(page.shown[:start]):
                break
        else:
            return None
        for closer in self.after:
            end = page.find_once(closer.tag.encode("latin-1")) if closer.tag else len(page.shown)
            if end is not None and start < end and closer.allows(page.shown[end:]):
                break
        else:
            return None
        inside = page.body[page.in_body(start) : page.in_body(end)]
        parts = page.declarations(None, start), opener.ancestors.encode("latin-1"), inside, page.declarations(end)
        skips_data = bool(page.data(None, start) or page.data(end))
        return Excerpt(b"".join(parts), start, end, opener.chars + closer.chars, skips_data)
