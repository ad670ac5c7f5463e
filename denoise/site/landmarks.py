"""Learn a site's window: find the start tags that could bound it on each sampled page, and choose among them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from denoise.arrays import Bools, Hashes, Ints, running_total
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


# The start tags round an element and below <body>: those round its parent, and the parent's. Siblings share them.
Ancestry = tuple["Ancestry", bytes] | None


class Occurrences(NamedTuple):
    """The start tags that one page has once, as columns."""

    tag: list[bytes]
    ancestry: list[Ancestry]
    path: Hashes
    # How many leaves start before each.
    leaves: Ints
    # A row for each: the amounts that `Landmark` bounds, and then the visible characters, on one side of it.
    before: Ints
    after: Ints


class Surveyor:
    """Matches the tags in the bytes of a batch's pages with the elements that they became."""

    def __init__(self, batch: PageBatch, leaf_chars: Ints) -> None:
        self._batch, self._elements = batch, batch.elements
        self._chars_before = running_total(leaf_chars)
        self._ancestries: dict[int, Ancestry] = {}

    def occurrences(self, page: int) -> Occurrences:
        shown, by_spelling = Skim(self._batch.captures[page].body).shown, self._by_spelling(page)
        places = _single((match[0], match.start()) for match in _START_TAG.finditer(shown))
        matched = [(tag, by_spelling[spelling]) for tag in places if (spelling := _spelling(tag)) in by_spelling]
        tags = [tag for tag, _ in matched[:_MOST_ON_A_PAGE]]
        element = np.array([element for _, element in matched[:_MOST_ON_A_PAGE]], np.intp)

        opens = (np.frombuffer(shown, np.uint8) == ord("<")).nonzero()[0]
        amounts = np.array([running_total(row) for row in amounts_by_tag(shown)]).T
        first, end = self._batch.leaves.page_bounds[page : page + 2].tolist()
        chars = self._chars_before[first : end + 1] - self._chars_before[first]
        leaf = self._batch.first_leaf[element] - first
        before = np.column_stack([amounts[opens.searchsorted([places[tag] for tag in tags])], chars[leaf]])
        ancestry = list(map(self._ancestry_within, self._elements.parent[element].tolist()))
        after = np.append(amounts[-1], chars[-1]) - before
        return Occurrences(tags, ancestry, self._paths[element], leaf, before, after)

    @cached_property
    def _paths(self) -> Hashes:
        return self._elements.paths(BLOCK[self._elements.tag])[self._elements.parent]

    def _by_spelling(self, page: int) -> dict[bytes, int]:
        elements = self._elements
        own = slice(*elements.page_bounds[page : page + 2].tolist())
        is_chosen = _MAY_BE_LANDMARK[elements.tag[own]] & ~self._batch.hidden[own] & (elements.depth[own] <= _DEEPEST)
        chosen = is_chosen.nonzero()[0] + own.start
        return _single(zip(map(_spelling, elements.start_tags(chosen)), chosen.tolist(), strict=True))

    def _ancestry_within(self, element: int) -> Ancestry:
        elements = self._elements
        if element not in self._ancestries and elements.depth.item(element) > 1:
            outer = self._ancestry_within(elements.parent.item(element))
            self._ancestries[element] = outer, elements.start_tag(element)
        return self._ancestries.get(element)


def _single(pairs: Iterable[tuple[bytes, int]]) -> dict[bytes, int]:
    """The pairs whose key comes once."""
    found: dict[bytes, int] = {}
    for key, value in pairs:
        found[key] = -1 if key in found else value
    return {key: value for key, value in found.items() if value >= 0}


def choose_window(pages: Sequence[tuple[Occurrences, Bools]], expected: list[str]) -> Window | None:
    """Each page comes with the leaves that the window must hold."""
    spans = [(tags, wanted.nonzero()[0]) for tags, wanted in pages if wanted.any()]
    before = _landmarks([(tags, tags.leaves <= wanted[0], tags.before) for tags, wanted in spans])
    after = _landmarks([(tags, tags.leaves > wanted[-1], tags.after) for tags, wanted in spans])
    page_end = Landmark("", "", [0, 0, 0], [0, 0, 0], 0)
    return Window(before, [*after, page_end], expected) if before else None


def _landmarks(pages: list[tuple[Occurrences, Bools, Ints]]) -> list[Landmark]:
    """On one side. Each tag comes with whether all content was on its inner side, and with what lay beyond it."""
    by_tag = defaultdict(list)
    for page, (tags, is_outside, beyond) in enumerate(pages):
        for tag, *seen in zip(
            tags.tag, tags.ancestry, tags.path.tolist(), is_outside.tolist(), beyond.tolist(), strict=True
        ):
            by_tag[tag].append((page, *seen))
    proven = []
    for tag, sightings in by_tag.items():
        numbers, ancestries, paths, verdicts, amounts = zip(*sightings, strict=True)
        if len(sightings) >= FEWEST_PAGES and all(verdicts) and len(set(paths)) == 1:
            proven.append((_landmark(tag, ancestries[0], np.array(amounts)), set(numbers)))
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


def _landmark(tag: bytes, ancestry: Ancestry, beyond: Ints) -> Landmark:
    least, most = beyond[:, :3].min(axis=0), beyond[:, :3].max(axis=0)
    room = (_ROOM_BY_RANGE * (most - least) + _ROOM_BY_TOP * most + _ROOM).astype(int)
    # Every charset shares ASCII.
    ancestors = _written(ancestry).decode().encode("ascii", "xmlcharrefreplace").decode()
    bounds = (least - room).tolist(), (most + room).tolist()
    return Landmark(tag.decode("latin-1"), ancestors, *bounds, int(beyond[:, 3].mean()))


def _written(ancestry: Ancestry) -> bytes:
    return _written(ancestry[0]) + ancestry[1] if ancestry else b""


def _spelling(start_tag: bytes) -> bytes:
    """The same for a tag as it was written and as the parser writes it out."""
    return start_tag.translate(None, b" \t\r\n\"'=/").lower()
