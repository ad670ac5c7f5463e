"""The columns of a document that follow from which leaves are kept."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pyarrow as pa
import xxhash

from denoise.arrays import Bools, Ints, offsets_of, owners, running_total
from denoise.config import Output
from denoise.page.batch import PageBatch
from denoise.page.images import kept_images
from denoise.page.markup import unescaped
from denoise.page.tree import PageError
from denoise.page.urls import absolute_url
from denoise.page.words import find_words
from denoise.render.escaping import SLOW_SIGNS, image_markdown
from denoise.render.footnotes import find_footnotes
from denoise.render.inline import PlacedImages, inline_markdown
from denoise.render.lines import kept_lines, plain_texts
from denoise.render.markdown import Writer, margin_bytes
from denoise.render.sections import sections_of
from denoise.render.shapes import CODE, Cells, Containers
from denoise.site.keywords import Segmenter, find_keywords

# Addresses and margins are written again for each link and line, so a small page could ask for gigabytes of them.
FREE_BYTES, GROWTH = 1 << 20, 20
MAX_SIGNS = 500_000
_LINK_TEXT = re.compile(b"\x01([^\x02]*)")


def render(batch: PageBatch, kept: Bools, cells: Cells, output: Output) -> dict[str, pa.Array]:
    elements, leaves, pages = batch.elements, batch.leaves, len(batch.captures)
    links, images = leaves.link_element[kept[owners(leaves.link_bounds)]], kept_images(batch, kept)
    link_page = elements.page[links]
    urls = _resolved(batch, link_page, batch.hrefs.values, batch.hrefs.element.searchsorted(links))
    addresses = _resolved(batch, elements.page[images.element], images.address, np.arange(len(images.leaf)))
    images = images.where(np.array([address is not None for address in addresses], bool))
    sources, alts = list(filter(None, addresses)), [" ".join(alt.split()) for alt in unescaped(images.alt)]

    footnotes = find_footnotes(batch, kept)
    lines = kept_lines(batch, kept, images, cells, Containers.of(batch, footnotes.of_note))
    _check_growth(batch, owners(lines.page_bounds), margin_bytes(lines))
    texts = plain_texts(lines, lines.page_bounds)
    _check_signs(texts)
    placed = PlacedImages(images.element, lines.image_line, image_markdown(alts, sources))
    writer = Writer(elements, lines, inline_markdown(batch, lines, urls, placed, footnotes.of_mark))

    style = lines.shapes["style"]
    heading = ((style > 0) & (style < CODE)).nonzero()[0]
    headings = pa.StructArray.from_arrays(
        [style[heading].astype(np.int32), lines.texts.take(heading)], ["level", "text"]
    )
    columns = {
        "text": texts,
        "markdown": pa.array(writer.texts(lines.page_bounds), pa.string()),
        "headings": pa.ListArray.from_arrays(heading.searchsorted(lines.page_bounds), headings),
        "links": _by_page(link_page, pages, urls, "text", _LINK_TEXT.findall(lines.marked_text)),
        "images": _by_page(elements.page[images.element], pages, sources, "alt", [alt or None for alt in alts]),
        "content_hash": pa.array([xxhash.xxh3_128_hexdigest(text.as_buffer()) for text in texts], pa.string()),
    }
    if output.sections:
        columns["sections"] = sections_of(batch, lines, writer, output.section_chars)
    return columns


def keywords_of(texts: Sequence[str], segmenter: Segmenter) -> list[list[str]]:
    """Each text's keywords, in order."""
    encoded = [text.encode() + b"\n" for text in texts]
    utf8 = b"".join(encoded)
    found = find_keywords(utf8, find_words(utf8), segmenter)
    words = [utf8[a:b].decode().lower() for a, b in zip(found.start.tolist(), found.end.tolist(), strict=True)]
    bounds = found.start.searchsorted(running_total(np.array([len(text) for text in encoded])))
    return [words[first:end] for first, end in pairwise(bounds.tolist())]


def _check_growth(batch: PageBatch, page: Ints, size: Ints) -> None:
    allowed = FREE_BYTES + GROWTH * np.array([len(capture.body) for capture in batch.captures])
    if (np.bincount(page, size, len(allowed)) > allowed).any():
        raise PageError("too_much_output", f"the page's addresses or margins would take over {GROWTH} times its size")


def _check_signs(texts: pa.Array) -> None:
    for text in texts.filter(np.diff(offsets_of(texts)) > MAX_SIGNS).to_pylist():
        if sum(map(text.count, SLOW_SIGNS)) > MAX_SIGNS:
            raise PageError("too_much_output", f"the page's text has more than {MAX_SIGNS:,} signs to escape")


def _resolved(batch: PageBatch, page: Ints, hrefs: pa.Array, chosen: Ints) -> list[str | None]:
    """Links within the page lead nowhere new, so they count as none."""
    bases = [declared.base_url for declared in batch.declared]
    _check_growth(batch, page, np.array([*map(len, bases)])[page] + np.diff(offsets_of(hrefs))[chosen])
    return [
        absolute_url(bases[at], href) if href[:1] not in "#" else None
        for at, href in zip(page.tolist(), unescaped(hrefs.take(chosen)), strict=True)
    ]


def _by_page(
    page: Ints, pages: int, urls: Sequence[str | None], name: str, texts: Sequence[bytes | str | None]
) -> pa.Array:
    addresses = pa.array(urls, pa.string())
    valid = addresses.is_valid().to_numpy(zero_copy_only=False)
    items = pa.StructArray.from_arrays([addresses, pa.array(texts, pa.string())], ["url", name])
    return pa.ListArray.from_arrays(page[valid].searchsorted(np.arange(pages + 1)), items.filter(valid))
