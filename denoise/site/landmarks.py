"""Learn a site's window: find the start tags that could bound it on each sampled page, and choose among them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from denoise.arrays import Bools, Ints, running_total
from denoise.page.batch import PageBatch
from denoise.page.tags import BLOCK, tag_set
from denoise.site.skimming import Skim, amounts_by_tag
from denoise.site.window import Landmark, Window

# A landmark must have proved itself on this many pages.
FEWEST_PAGES = 4
_MOST_ON_A_SIDE = 4
_MOST_ON_A_PAGE = 400
_DEEPEST = 64
# Plain text, link text and tables may stray from the sample's range by a share of that range, of its top, and a little.
# Headlines in a sidebar change from night to night, so links get more room than a byline would need.
_ROOM_BY_RANGE, _ROOM_BY_TOP, _ROOM = np.array([[0.5, 0.5, 0], [0, 0.25, 0], [12, 40, 0]])

_NAMES = "div main article section aside footer nav header ul ol table td form h1 h2 h3 p"
_MAY_BE_LANDMARK = tag_set(_NAMES)
_START_TAG = re.compile(rb"<(?i:%b)(?:\s[^<>]{0,300})?>" % _NAMES.replace(" ", "|").encode())


class Occurrence(NamedTuple):
    """A start tag that one page has once."""

    tag: bytes
    path: int
    ancestors: bytes
    # How many leaves start before it.
    leaves: int
    # On either side of it: the amounts that `Landmark` bounds, and then the visible characters.
    before: list[int]
    after: list[int]


class Surveyor:
    """Matches the tags in the bytes of a batch's pages with the elements that they became."""

    def __init__(self, batch: PageBatch, leaf_chars: Ints) -> None:
        self._batch, self._elements = batch, batch.elements
        self._chars_before = running_total(leaf_chars)

    def occurrences(self, page: int) -> list[Occurrence]:
        body = self._batch.captures[page].body
        shown = Skim(body).shown(0, len(body))
        tags = [(match[0], match.start()) for match in _START_TAG.finditer(shown)]
        uses, elements = Counter(tag for tag, _ in tags), self._by_spelling(page)
        single = [(tag, at, elements.get(_spelling(tag), [])) for tag, at in tags if uses[tag] == 1]
        opens = (np.frombuffer(shown, np.uint8) == ord("<")).nonzero()[0]
        amounts = np.array([running_total(row) for row in amounts_by_tag(shown)]).T
        first, end = self._batch.leaves.page_bounds[page : page + 2].tolist()
        chars, whole = self._chars_before, amounts[-1]

        found = []
        for tag, at, (element, *twins) in [each for each in single if each[2]][:_MOST_ON_A_PAGE]:
            if not twins and self._elements.depth[element] <= _DEEPEST:
                leaf, before = int(self._batch.first_leaf[element]), amounts[opens.searchsorted(at)]
                sides = (
                    [*before.tolist(), int(chars[leaf] - chars[first])],
                    [*(whole - before).tolist(), int(chars[end] - chars[leaf])],
                )
                found.append(Occurrence(tag, int(self._paths[element]), self._ancestors(element), leaf - first, *sides))
        return found

    @cached_property
    def _paths(self) -> Ints:
        return self._elements.paths(BLOCK[self._elements.tag])[self._elements.parent]

    def _by_spelling(self, page: int) -> dict[bytes, list[int]]:
        first, end = self._elements.page_bounds[page : page + 2].tolist()
        chosen = _MAY_BE_LANDMARK[self._elements.tag[first:end]] & ~self._batch.hidden[first:end]
        elements = defaultdict(list)
        for element in (chosen.nonzero()[0] + first).tolist():
            elements[_spelling(self._elements.start_tag(element))].append(element)
        return elements

    def _ancestors(self, element: int) -> bytes:
        """Those below <body>, in ASCII, which every charset shares."""
        tags = []
        while self._elements.depth[element := int(self._elements.parent[element])] > 1:
            tags.append(self._elements.start_tag(element))
        return b"".join(reversed(tags)).decode().encode("ascii", "xmlcharrefreplace")


def choose_window(pages: Sequence[tuple[list[Occurrence], Bools]], expected: list[str]) -> Window | None:
    """Each page comes with the leaves that the window must hold."""
    spans = [(occurrences, wanted.nonzero()[0]) for occurrences, wanted in pages if wanted.any()]
    before = _landmarks([[(s, s.leaves <= wanted[0], s.before) for s in occurrences] for occurrences, wanted in spans])
    after = _landmarks([[(s, s.leaves > wanted[-1], s.after) for s in occurrences] for occurrences, wanted in spans])
    page_end = Landmark("", "", [0, 0, 0], [0, 0, 0], 0)
    return Window(list(before), [*after, page_end], expected) if before else None


def _landmarks(pages: list[list[tuple[Occurrence, bool, list[int]]]]) -> list[Landmark]:
    """On one side. Each occurrence comes with whether all content was on its inner side, and what lay beyond it."""
    by_tag = defaultdict(list)
    for page, occurrences in enumerate(pages):
        for occurrence, is_outside, beyond in occurrences:
            by_tag[occurrence.tag].append((page, occurrence, is_outside, beyond))
    proven = []
    for seen in by_tag.values():
        numbers, alike, verdicts, amounts = zip(*seen, strict=True)
        if len(seen) >= FEWEST_PAGES and all(verdicts) and len({each.path for each in alike}) == 1:
            proven.append((_landmark(alike[0], np.array(amounts)), set(numbers)))
    proven.sort(key=lambda each: (-each[0].chars, -len(each[1]), each[0].tag))
    return list(_covering(proven))[:_MOST_ON_A_SIDE]


def _covering(closest_first: list[tuple[Landmark, set[int]]]) -> Iterator[Landmark]:
    """The landmarks that are the closest on some page, and the first that has only half as much beyond it.

    That one serves pages on which something unusual lies just outside the closest.
    """
    served, halfway = set[int](), None
    for landmark, pages in closest_first:
        if not pages <= served:
            served, halfway = served | pages, landmark.most[0] // 2
            yield landmark
        elif halfway is not None and landmark.most[0] <= halfway:
            halfway = None
            yield landmark


def _landmark(occurrence: Occurrence, beyond: Ints) -> Landmark:
    least, most = beyond[:, :3].min(axis=0), beyond[:, :3].max(axis=0)
    room = (_ROOM_BY_RANGE * (most - least) + _ROOM_BY_TOP * most + _ROOM).astype(int)
    tag, ancestors = occurrence.tag.decode("latin-1"), occurrence.ancestors.decode()
    return Landmark(tag, ancestors, (least - room).tolist(), (most + room).tolist(), int(beyond[:, 3].mean()))


def _spelling(start_tag: bytes) -> bytes:
    """The same for a tag as it was written and as the parser writes it out."""
    return start_tag.translate(None, b" \t\r\n\"'=/").lower()
