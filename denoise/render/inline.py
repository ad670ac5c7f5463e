"""The Markdown of each line: its pieces of text and its images, with their links, emphasis, code and formulas."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from denoise.arrays import Array, Bools, Ints, changes, grouped, interleave, joined, matching, replaced, sums_between
from denoise.page.batch import PageBatch
from denoise.page.leaves import LINK_END, LINK_START, Gap
from denoise.page.tags import tag_set
from denoise.render import escaping
from denoise.render.escaping import NOTE_END, STYLE_END, STYLE_STARTS, WRITTEN
from denoise.render.lines import NEW_LINE, NOWHERE, SEPARATORS, Lines
from denoise.render.shapes import CODE

_ITALIC_TAGS, _BOLD_TAGS, _CODE_TAGS = tag_set("i em"), tag_set("b strong"), tag_set("code kbd samp tt")
# Indexes of STYLE_STARTS. The first two add up.
_ITALIC, _BOLD, _STRUCK = 1, 2, 4
_NO_LINK = -1
# What may stand between two parts, in this order. A style lies outside a link, unless it covers only some of it.
_ENDS, _STARTS = ("", STYLE_END), STYLE_STARTS
_JOINT_PARTS = (_ENDS, ("", LINK_END), _ENDS, SEPARATORS, _STARTS, ("", LINK_START), _STARTS)
_JOINTS = pa.array(map("".join, product(*_JOINT_PARTS)))
_SPACES = pa.array(["", " "])

# A part is a piece of text or an image. `link` numbers the kept links, and `code` is the element that makes it code.
_PART = np.dtype(
    [(name, "<i4") for name in ("tag", "line", "link", "code", "mark")]
    + [("style", "u1"), ("is_spaced", "?"), ("is_formula", "?"), ("is_displayed", "?"), ("is_image", "?")]
)


class PlacedImages(NamedTuple):
    element: Ints
    line: Ints
    markdown: list[str]


def inline_markdown(
    batch: PageBatch, lines: Lines, urls: Sequence[str | None], images: PlacedImages, labels: Mapping[int, str]
) -> list[str]:
    """`urls` has an address for each kept link, or None if only its text is to stay. `labels` are of footnote marks."""
    parts, texts = _text_parts(batch, lines, np.array([url is not None for url in urls], bool))
    parts, texts = _joined(*_with_images(batch, parts, texts, images), labels)
    texts, written = _written(parts, texts, lines.shapes["table"][parts["line"]] > 0, labels)
    marked = joined(interleave(_JOINTS, _joints(parts), texts)).decode()
    addresses = [urls[link] or "" for link in np.unique(parts["link"][parts["link"] != _NO_LINK]).tolist()]
    return escaping.escaped_lines(marked, written, addresses)


def _text_parts(batch: PageBatch, lines: Lines, is_valid_link: Bools) -> tuple[Array, pa.Array]:
    elements, reading, notation, bounds = (
        batch.elements,
        batch.reading,
        batch.reading.notation,
        batch.leaves.piece_bounds,
    )
    counts = bounds[lines.leaf + 1] - bounds[lines.leaf]
    first = counts.cumsum() - counts
    piece = np.arange(counts.sum()) + (bounds[lines.leaf] - first).repeat(counts)
    element, parts = reading.element[piece], np.zeros(len(piece), _PART)
    parts["tag"], parts["line"] = reading.tag[piece], lines.leaf_line.repeat(counts)
    parts["is_spaced"] = reading.gap[piece] > Gap.NOTHING
    parts["is_spaced"][first] = lines.leaf_is_spaced
    parts["mark"] = notation.footnote_mark[piece]
    parts["is_formula"], parts["is_displayed"] = notation.is_formula[piece], notation.is_displayed[piece]

    link = np.where(reading.is_code[piece], _NO_LINK, batch.link[element])
    starts_link = changes(link)
    starts_link[first] = True
    number = (starts_link & (link != _NO_LINK)).cumsum() - 1
    parts["link"] = np.where((link != _NO_LINK) & np.append(is_valid_link, False)[number], number, _NO_LINK)

    # An inline element that holds whole blocks is a wrapper, or was left open.
    def closest(tags: Bools) -> Ints:
        is_chosen = tags[elements.tag]
        found = elements.nearest(is_chosen | reading.is_block)[element]
        return np.where(is_chosen[found], found, 0)

    line_style = lines.shapes["style"][parts["line"]]
    emphasis = _ITALIC * (closest(_ITALIC_TAGS) > 0) + _BOLD * ((closest(_BOLD_TAGS) > 0) & (line_style == 0))
    parts["style"] = np.where(notation.struck[piece] >= 0, _STRUCK, emphasis)
    is_prose = ~parts["is_formula"] & (parts["mark"] < 0)
    parts["code"] = np.where(reading.is_code[piece], elements.pre[element], closest(_CODE_TAGS) * is_prose)
    # A block of code is written from its plain text, so an empty part is enough to hold its line.
    is_block_of_code = (line_style == CODE) & (lines.shapes["row"][parts["line"]] == 0)
    parts["code"][is_block_of_code] = parts["style"][is_block_of_code] = 0
    needed = ~is_block_of_code | changes(parts["line"])
    return parts[needed], pc.if_else(is_block_of_code[needed], "", notation.bare_texts.take(piece[needed]))


def _joined(parts: Array, texts: pa.Array, labels: Mapping[int, str]) -> tuple[Array, pa.Array]:
    """Make one part of each span of code, each footnote's mark, and each stretch of prose in one style."""
    is_code, is_mark = parts["code"] > 0, np.isin(parts["mark"], list(labels))
    is_prose = ~(is_code | is_mark | parts["is_formula"] | parts["is_image"])
    goes_on_code = is_code & ~changes(is_code) & ~(changes(parts["code"]) & parts["is_spaced"])
    goes_on_prose = is_prose & ~changes(is_prose) & ~changes(parts["style"])
    goes_on = (goes_on_code | goes_on_prose) & ~changes(parts["link"]) | is_mark & ~changes(parts["mark"])
    goes_on &= ~changes(parts["line"])
    if not goes_on.any():
        return parts, texts
    spaced = interleave(_SPACES, np.append(goes_on & parts["is_spaced"], False), texts)
    return parts[~goes_on], grouped(spaced, 2 * np.append((~goes_on).nonzero()[0], len(parts)))


def _with_images(batch: PageBatch, parts: Array, texts: pa.Array, images: PlacedImages) -> tuple[Array, pa.Array]:
    placed = (images.line != NOWHERE).nonzero()[0]
    if not len(placed):
        return parts, texts
    added = np.zeros(len(placed), _PART)
    added["tag"], added["line"] = batch.elements.open_tag[images.element[placed]], images.line[placed]
    added["link"], added["mark"], added["is_image"] = _NO_LINK, -1, True
    parts = np.concatenate([added, parts])
    order = np.lexsort((parts["tag"], parts["line"]))
    parts, texts = parts[order], pa.concat_arrays([pa.array(images.markdown).take(placed), texts]).take(order)

    # An image between two parts of a link or a style belongs to it, and leaves the space between them as it is.
    place, is_image = np.arange(len(parts)), parts["is_image"]
    before = parts[np.maximum.accumulate(place * ~is_image)]
    after = parts[np.minimum.accumulate(np.where(is_image, len(parts) - 1, place)[::-1])[::-1]]
    is_between = is_image & (before["line"] == after["line"]) & ~before["is_image"] & ~after["is_image"]
    for field in ("link", "style"):
        parts[field] = np.where(is_between & (before[field] == after[field]), before[field], parts[field])
    parts["is_spaced"] = np.where(is_between, after["is_spaced"], parts["is_spaced"] | is_image)
    parts["is_spaced"][1:] |= (is_image & ~is_between)[:-1]
    return parts, texts


def _written(parts: Array, texts: pa.Array, in_table: Bools, labels: Mapping[int, str]) -> tuple[pa.Array, list[str]]:
    """Write what must not be escaped as prose, and leave a mark in its place."""
    is_special = (parts["code"] > 0) | parts["is_formula"] | parts["is_image"] | np.isin(parts["mark"], list(labels))
    chosen = (is_special | matching(texts, escaping.MAY_HAVE_TEX)).nonzero()[0]
    fields = parts[["link", "code", "mark", "is_formula", "is_displayed", "is_image"]][chosen].tolist()
    rest, written = {}, []
    for at, text, has_pipes, (link, code, mark, is_formula, is_displayed, is_image) in zip(
        chosen.tolist(), texts.take(chosen).to_pylist(), in_table[chosen].tolist(), fields, strict=True
    ):
        if is_image:
            rest[at] = WRITTEN
            written.append(text)
            continue
        if mark in labels:
            rest[at], own = WRITTEN + NOTE_END, [f"[^{labels[mark]}"]
        elif is_formula:
            rest[at], own = WRITTEN, [escaping.formula(text, is_displayed=is_displayed)]
        # At the start of a line, a link with "]:" in its code would be read as a link's definition.
        elif code and (link == _NO_LINK or "]:" not in text):
            rest[at], own = WRITTEN, [escaping.code_span(text)]
        else:
            rest[at], own = escaping.without_tex(text)
        written += [each.replace("|", "\\|") for each in own] if has_pipes else own
    return replaced(texts, rest), written


def _joints(parts: Array) -> Ints:
    """The index in `_JOINTS` of what stands before each part, and after the last."""
    style, in_link, starts_line = parts["style"], parts["link"] != _NO_LINK, changes(parts["line"])
    new_link = changes(parts["link"])
    link_bounds = np.append(new_link.nonzero()[0], len(parts))
    is_inside = in_link & (sums_between(changes(style) & ~new_link, link_bounds) > 0).repeat(np.diff(link_bounds))
    new_style = changes(style) | starts_line | new_link & (is_inside | np.roll(is_inside, 1))
    starts, ends = style * new_style, (style > 0) & np.append(new_style, True)[1:]
    after = (ends & is_inside, in_link & np.append(new_link, True)[1:], ends & ~is_inside)
    before = (starts * ~is_inside, in_link & new_link, starts * is_inside)
    separator = np.append(np.where(starts_line, NEW_LINE, parts["is_spaced"]), NEW_LINE)
    indexes = (*(np.append(0, each) for each in after), separator, *(np.append(each, 0) for each in before))
    return np.asarray(np.ravel_multi_index(indexes, tuple(map(len, _JOINT_PARTS))))
