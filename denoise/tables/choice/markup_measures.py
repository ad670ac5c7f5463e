"""What can be said of all candidates of a batch at once, before any of their text is read."""

import numpy as np

from denoise.arrays import Array, Hashes, Ints, mix, sums_between
from denoise.page.hints import Hint
from denoise.page.tags import CODES, HEADING, PREFORMATTED, tag_set
from denoise.tables.forms.candidates import Candidates, Pattern
from denoise.tables.forms.pieces import Pieces
from denoise.tables.meaning.vocabulary import Subject, subjects_of
from denoise.tables.standing import Standing, share

_COUNTED = {
    "links": tag_set("a"),
    "images": tag_set("img"),
    "controls": tag_set("input select textarea button"),
    "headings": HEADING,
    "code": tag_set("code") | PREFORMATTED,
    "emphasis": tag_set("b strong dt"),
    "header_cells": tag_set("th"),
    "table_rows": tag_set("tr"),
    "inner_tables": tag_set("table"),
}
_IS_COUNTED = np.any(list(_COUNTED.values()), axis=0)
_HINTS = {
    "menu": Hint.MENU | Hint.FOOTER,
    "teasers": Hint.RELATED | Hint.SIDEBAR,
    "post": Hint.COMMENT | Hint.FORUM,
    "byline": Hint.BYLINE | Hint.SHARING,
    "product": Hint.PRODUCT,
}
_WIDER_LEVELS = 4
_LONG_PART = 160
_LIST = tag_set("ul ol")


def markup_measures(source: Pieces, candidates: Candidates, standing: Standing) -> dict[str, Array]:
    elements, holder, pattern = source.elements, candidates.holder, candidates.pattern
    page = elements.page[holder].tolist()
    hints, ancestor = elements.hints[elements.of_tag[candidates.start]] | elements.hints[holder], holder
    wider_hints = hints.copy()
    for _ in range(_WIDER_LEVELS):
        ancestor = elements.parent[ancestor]
        wider_hints |= elements.hints[ancestor]
    return {
        "is_table": pattern <= Pattern.ONE_COLUMN,
        **{f"is_{each.name.lower()}": pattern == each for each in Pattern},
        "is_list": _LIST[elements.tag[holder]],
        "is_definitions": elements.tag[holder] == CODES["dl"],
        **{f"is_{name}": hints & hint.value != 0 for name, hint in _HINTS.items()},
        **{f"near_{name}": wider_hints & hint.value != 0 for name, hint in _HINTS.items()},
        "about_readings": np.array([_is_about_readings(source.batch.declared[each].title) for each in page], bool),
        **_of_parts(source, candidates),
        **_of_elements(source, candidates),
        **_of_leaves(source, candidates, standing),
    }


def _is_about_readings(title: str) -> bool:
    return not subjects_of(title[:100]).isdisjoint((Subject.SETTING, Subject.MEASURED))


def leaves_of(source: Pieces, start: Ints, end: Ints) -> tuple[Ints, Ints]:
    """The first and the end leaf of the text between these tags. The first may have begun earlier."""
    return source.batch.leaves.last_tag.searchsorted(start), source.batch.leaves_before_tag[end]


def _of_parts(source: Pieces, candidates: Candidates) -> dict[str, Array]:
    bounds, parts = candidates.bounds, candidates.parts
    first, end = source.before_tag[candidates.part_start], source.before_tag[candidates.part_end]
    pieces, size = end - first, source.size_before[end] - source.size_before[first]
    linked = source.link_size_before[end] - source.link_size_before[first]
    first_leaf, end_leaf = leaves_of(source, candidates.part_start, candidates.part_end)
    digits = source.digits_before_leaf[end_leaf] - source.digits_before_leaf[first_leaf]
    second = np.minimum(first + 1, end)
    opening = source.size_before[second] - source.size_before[first]
    opens_with_link = source.link_size_before[second] > source.link_size_before[first]
    all_pieces, all_size = sums_between(pieces, bounds), sums_between(size, bounds)
    # One long value says little about the other rows of a record.
    typical_size = sums_between(np.minimum(size, _LONG_PART), bounds)
    return {
        "parts": parts,
        "filled_parts": sums_between(pieces > 0, bounds) / parts,
        "pieces_per_part": all_pieces / parts,
        "unevenness": parts * sums_between(pieces * pieces, bounds) / all_pieces**2,
        "size_per_part": typical_size / parts,
        "size_per_piece": typical_size / all_pieces,
        "opening_size": sums_between(opening, bounds) / parts,
        "largest_cell": np.maximum.reduceat(size, bounds[:-1]) / all_size * (candidates.pattern == Pattern.CELLS),
        "parts_of_many_leaves": sums_between(end_leaf - first_leaf > 3, bounds) / parts,
        "most_leaves": np.maximum.reduceat(end_leaf - first_leaf, bounds[:-1]),
        "link_share": sums_between(linked, bounds) / all_size,
        "linked_parts": sums_between(linked > 0, bounds) / parts,
        "linked_names": sums_between(opens_with_link, bounds) / parts,
        "size_per_linked_part": sums_between(linked, bounds) / np.maximum(1, sums_between(linked > 0, bounds)),
        "digit_share": sums_between(digits, bounds) / all_size,
        "parts_with_digits": sums_between(digits > 0, bounds) / parts,
    }


def _of_elements(source: Pieces, candidates: Candidates) -> dict[str, Array]:
    """How many elements of each kind there are for each part."""
    elements = source.elements
    counted = _IS_COUNTED[elements.tag].nonzero()[0]
    tag, (first, end) = (
        elements.tag[counted],
        elements.open_tag[counted].searchsorted([candidates.start, candidates.end]),
    )
    opened = {name: kind[tag].nonzero()[0] for name, kind in _COUNTED.items()}
    return {name: (at.searchsorted(end) - at.searchsorted(first)) / candidates.parts for name, at in opened.items()}


def _of_leaves(source: Pieces, candidates: Candidates, standing: Standing) -> dict[str, Array]:
    leaves = source.batch.leaves
    first, end = leaves_of(source, candidates.start, candidates.end)
    # A forum shows a member's card, or a shop a product's tile, again and again at one path.
    page, opening = source.elements.page[candidates.holder], source.before_tag[candidates.start]
    path = leaves.path[np.minimum(first, len(leaves) - 1)]
    likeness = mix(mix(mix(page) + candidates.pattern.astype(np.uint64)) + path)
    first_size = (source.size_before[opening + 1] - source.size_before[opening]).astype(np.uint64)
    return {
        "leaves_per_part": (end - first) / candidates.parts,
        "names_with_colons": share(source.leaf_ends_in_colon, first, end),
        "kept": share(standing.kept, first, end),
        # In a record, the names are the same all over the site and the values are the page's own.
        "names_repeat_values_change": share(standing.repeated & ~np.roll(standing.repeated, -1), first, end - 1),
        "twins": _how_many_alike(likeness),
        "twins_with_like_names": _how_many_alike(likeness + first_size),
    }


def _how_many_alike(keys: Hashes) -> Ints:
    _, kind, count = np.unique(keys, return_inverse=True, return_counts=True)
    return count[kind]
