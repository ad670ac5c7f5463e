"""Every element of a batch of pages, as columns."""

from functools import cached_property

import numpy as np
import pyarrow as pa

from denoise.arrays import Bools, Hashes, Ints, changes, mix, slices
from denoise.page.conventions import STYLES, Convention
from denoise.page.forest import Forest
from denoise.page.hints import HINTS_OF_TAG
from denoise.page.labels import Labels
from denoise.page.markup import Markup
from denoise.page.tags import CELL, CODES, PREFORMATTED, tag_set
from denoise.page.tree import MAX_DEPTH, PageError

_OUTERMOST = tag_set("html body")


class Elements(Forest):
    """Elements in document order, page after page. Element `e` holds the elements `e + 1` to `end[e] - 1`."""

    def __init__(self, markup: Markup) -> None:
        self.markup = markup
        self.open_tag: Ints = markup.opens.nonzero()[0]
        self.tag: Ints = markup.codes(self.open_tag)
        # How many elements are open after each tag.
        self.open_after: Ints = markup.opened - markup.closes.cumsum()
        close_tags = markup.closes.nonzero()[0]
        is_empty = markup.closes[self.open_tag]
        self.depth: Ints = self.open_after[self.open_tag] + is_empty - 1
        # The parser has its own limit, but moving parts into their places can deepen a tree.
        if self.depth.max(initial=0) > 2 * MAX_DEPTH:
            raise PageError("too_deep", f"elements are nested more than {MAX_DEPTH:,} deep")

        # Within one depth, the n-th element to open is the n-th to close.
        by_depth = self.depth.astype(np.int16).argsort(kind="stable")
        self.close_tag: Ints = np.empty_like(self.open_tag)
        self.close_tag[by_depth] = close_tags[self.open_after[close_tags].astype(np.int16).argsort(kind="stable")]
        self.end: Ints = markup.opened[self.close_tag]

        # A first child follows its parent, and in depth order its siblings follow it.
        is_root = self.depth == 0
        is_first = (np.diff(self.depth, prepend=0) > 0) | is_root
        eldest = by_depth[is_first[by_depth]]
        parent = np.empty_like(by_depth)
        parent[by_depth] = (eldest - ~is_root[eldest])[is_first[by_depth].cumsum() - 1]
        super().__init__(parent)

        self.page: Ints = is_root.cumsum() - 1
        self.page_bounds: Ints = np.append(is_root.nonzero()[0], len(parent))
        # The classes of <html> and <body> describe one page, not its layout.
        self.labels = Labels(markup, ignored=_OUTERMOST[self.tag])
        # Each element's own `Hint` flags, and a hash of its first class or its id.
        self.hints: Ints = HINTS_OF_TAG[self.tag] | self.labels.hints()
        self.name: Hashes = self.labels.names()
        self.conventions: Ints = self.labels.conventions()
        style = markup.attribute("style")
        distinct = style.values.dictionary_encode()
        self.conventions[style.element] |= STYLES.find(distinct.dictionary)[distinct.indices.to_numpy()]
        self._with_conventions: Ints = self.conventions.nonzero()[0]
        styled = self.following(Convention.KEEPS_LINES)
        is_block = (self.tag[styled] == CODES["code"]) & (self.conventions[styled] & Convention.CODE_LINE.value != 0)
        self.tag[styled[is_block]] = self.tag[self.following(Convention.CODE_BLOCK)] = CODES["pre"]

    def following(self, convention: Convention) -> Ints:
        """The elements whose class or style follows a convention."""
        return self._with_conventions.compress(self.conventions[self._with_conventions] & convention.value != 0)

    @cached_property
    def pre(self) -> Ints:
        """The closest <pre> round each element, itself included; else its root."""
        return self.nearest(PREFORMATTED[self.tag])

    @cached_property
    def in_code(self) -> Bools:
        return ~self.is_root[self.pre]

    @cached_property
    def cell(self) -> Ints:
        """The closest <td> or <th> round each element, itself included; else its root."""
        return self.nearest(CELL[self.tag])

    @cached_property
    def of_tag(self) -> Ints:
        """The element that each tag opens or closes."""
        element = self.markup.opened - 1
        element[self.close_tag] = np.arange(len(self))
        return element

    @cached_property
    def around_text(self) -> Ints:
        """The element that holds the text after each tag."""
        element = self.markup.opened - 1
        element[self.close_tag] = self.parent
        return element

    def start_tag(self, element: int) -> bytes:
        markup, tag = self.markup, self.open_tag.item(element)
        return markup.data[markup.start.item(tag) : markup.end.item(tag)]

    def start_tags(self, elements: Ints) -> list[bytes]:
        """Of elements in document order."""
        markup, tags = self.markup, self.open_tag[elements]
        return list(slices(markup.data, markup.start[tags], markup.end[tags]).view(pa.binary()).to_pylist())

    def within(self, chosen: Bools, ends: Ints | None = None) -> Bools:
        """Whether each element is chosen, or inside one that is. `ends` may stand in for `end`."""
        start = chosen.nonzero()[0]
        end = np.maximum.accumulate((self.end if ends is None else ends)[start])
        starts_stretch = start >= np.append(0, end)[:-1]
        ends_stretch = np.append(starts_stretch, True)[1:]
        edges = np.concatenate([[0], np.column_stack([start[starts_stretch], end[ends_stretch]]).ravel(), [len(self)]])
        return np.repeat(np.arange(len(edges) - 1) % 2 == 1, np.diff(edges))

    def paths(self, is_step: Bools) -> Hashes:
        """A hash of each element's path: the tags and names of those of its ancestors that are steps, itself too."""
        step = (is_step & ~self.is_root).nonzero()[0]
        level = self._sums_above(step, np.ones(len(step), np.uint64))[step]
        return self._sums_above(step, mix(self.name[step] + (level << np.uint64(8)) + self.tag[step].astype(np.uint64)))

    def _sums_above(self, chosen: Ints, values: Hashes) -> Hashes:
        """For each element, the sum of the values of the chosen ones that hold it, itself included."""
        rises = np.zeros(len(self) + 1, np.uint64)
        rises[chosen] = values
        np.subtract.at(rises, self.end[chosen], values)
        return rises[:-1].cumsum()

    @cached_property
    def sibling_rank(self) -> Ints:
        """How many earlier children each element's parent has."""
        order = self.depth.astype(np.int16).argsort(kind="stable")
        first = changes(self.parent[order]) | (self.depth[order] == 1) & self.is_root[order - 1]
        place = np.arange(len(self))
        rank = np.empty_like(place)
        rank[order] = place - np.maximum.accumulate(place * first)
        return rank
