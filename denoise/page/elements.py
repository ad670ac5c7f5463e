"""Every element of a batch of pages, as columns."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
import pyarrow as pa
import xxhash

from denoise.arrays import Array, Hashes, Ints, changes, mix
from denoise.page.forest import Forest
from denoise.page.hints import HINTS_OF_TAG, hints_of_label
from denoise.page.markup import Attribute, Markup
from denoise.page.tags import tag_set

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
        self._labels = {name: _Labels(markup.attribute(name)) for name in ("id", "class")}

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

    @cached_property
    def hints(self) -> Ints:
        """Each element's own `Hint` flags. Classes of <html> and <body> describe the page, and are ignored."""
        hints = HINTS_OF_TAG[self.tag]
        more = [_Labels(self.markup.attribute(name)) for name in ("role", "itemprop")]
        for labels in (*self._labels.values(), *more):
            hints[labels.element] |= labels.map(hints_of_label, np.int64)
        hints[_OUTERMOST[self.tag]] = 0
        return hints

    @cached_property
    def name(self) -> Hashes:
        """A hash of each element's first class, or else its id, without digits; 0 if it has neither."""
        name = np.zeros(len(self), np.uint64)
        for labels in self._labels.values():
            hashes = labels.map(_hash_of_name, np.uint64)
            name[labels.element[hashes != 0]] = hashes[hashes != 0]
        name[_OUTERMOST[self.tag]] = 0
        return name

    def paths(self, is_step: Array) -> Hashes:
        """A hash of each element's path: the tags and names of those of its ancestors that are steps, itself too."""
        is_step = is_step & ~self.is_root
        level = self.inherit(is_step.astype(np.uint16), np.add).astype(np.uint64)
        return self.inherit(mix(self.name + (level << np.uint64(8)) + self.tag.astype(np.uint64)) * is_step, np.add)

    @cached_property
    def sibling_rank(self) -> Ints:
        """How many earlier children each element's parent has."""
        order = self.depth.astype(np.int16).argsort(kind="stable")
        first = changes(self.parent[order]) | (self.depth[order] == 1) & self.is_root[order - 1]
        place = np.arange(len(self))
        rank = np.empty_like(place)
        rank[order] = place - np.maximum.accumulate(place * first)
        return rank


class _Labels:
    """An attribute whose values repeat, so that Python sees each distinct value once."""

    def __init__(self, attribute: Attribute) -> None:
        encoded = attribute.values.view(pa.binary()).dictionary_encode()
        self.element = attribute.element
        self._distinct: list[bytes] = encoded.dictionary.to_pylist()
        self._index = encoded.indices.to_numpy()

    def map(self, function: Callable[[bytes], int], dtype: type[np.integer]) -> Array:
        return np.fromiter(map(function, self._distinct), dtype, len(self._distinct)).take(self._index)


def name_in(label: bytes) -> bytes:
    """The part of a class or id that names a step of a path: `b"post-17 wide"` gives `b"post-"`."""
    return label.lstrip().partition(b" ")[0].translate(None, b"0123456789")


def _hash_of_name(label: bytes) -> int:
    name = name_in(label)
    return xxhash.xxh3_64_intdigest(name) if name else 0
