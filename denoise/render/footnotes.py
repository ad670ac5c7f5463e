"""Pairs the kept footnote marks with the kept notes that they link to."""

import re
from collections import Counter
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np

from denoise.arrays import Bools, Ints, changes, grouped, run_bounds, running_total
from denoise.page.batch import PageBatch
from denoise.page.tags import tag_set

_MAY_BE_NOTE = tag_set("li p div aside dd")
_MOST_LEAVES = 20
_LABEL = re.compile(r"[A-Za-z0-9]+")
# Where footnotes are not understood, such a note would define a link.
_LOOKS_LIKE_ADDRESS = re.compile(r"(?!https?:)[\w+.-]+:\S")


class Footnotes(NamedTuple):
    """Labels, by the element of each note and by that of each mark."""

    of_note: dict[int, str]
    of_mark: dict[int, str]


def find_footnotes(batch: PageBatch, kept: Bools) -> Footnotes:
    elements, reading, leaves, found = batch.elements, batch.reading, batch.leaves, Footnotes({}, {})
    mark = reading.notation.footnote_mark
    piece = ((mark >= 0) & changes(mark)).nonzero()[0]
    piece = piece[kept[leaves.piece_bounds.searchsorted(piece, "right") - 1]]
    if not len(piece):
        return found
    own = mark[piece]
    # A mark's brackets may stand outside its link.
    link = np.maximum(batch.link[reading.element[piece]], batch.link[np.minimum(own + 1, elements.end[own] - 1)])
    pages, targets = elements.page[own].tolist(), elements.markup.values_of(link, "href").to_pylist()
    named = _named(batch, np.unique(pages))
    anchor = np.array([named.get((page, unquote(target)), 0) for page, target in zip(pages, targets, strict=True)])
    note, kept_before = reading.block[anchor], running_total(kept)
    first, end = batch.first_leaf[note], batch.end_leaf[note]
    is_note = _MAY_BE_NOTE[elements.tag[note]] & (note > own) & (batch.first_leaf[anchor] == first)
    is_note &= (end - first <= _MOST_LEAVES) & (kept_before[end] > kept_before[first])
    # Markdown's cells hold no notes.
    is_note &= elements.is_root[elements.cell[note]] | (elements.cell[note] == elements.cell[own])

    bounds = run_bounds(mark)
    texts = grouped(reading.texts, bounds).take(bounds.searchsorted(piece)).to_pylist()
    uses: Counter[tuple[int, str]] = Counter()
    for i in is_note.nonzero()[0].tolist():
        if note[i] not in found.of_note and not _LOOKS_LIKE_ADDRESS.match(leaves.texts[first[i]]):
            label = "-".join(_LABEL.findall(texts[i])).lower() or "note"
            uses[pages[i], label] += 1
            found.of_note[int(note[i])] = label if (count := uses[pages[i], label]) == 1 else f"{label}.{count}"
        if note[i] in found.of_note:
            found.of_mark[int(own[i])] = found.of_note[note[i]]
    return found


def _named(batch: PageBatch, pages: Ints) -> dict[tuple[int, str], int]:
    """The element that each link within the page leads to, in these pages."""
    named: dict[tuple[int, str], int] = {}
    for attribute in map(batch.elements.markup.attribute, ("name", "id")):
        page = batch.elements.page[attribute.element]
        chosen = np.isin(page, pages)
        keys = zip(
            page[chosen].tolist(), (f"#{name}" for name in attribute.values.filter(chosen).to_pylist()), strict=True
        )
        named |= dict(zip(keys, attribute.element[chosen].tolist(), strict=True))
    return named
