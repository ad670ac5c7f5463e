"""The columns of a document that follow from which leaves are kept."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import cython
import xxhash

from denoise.config import Output
from denoise.page.page import Page
from denoise.page.tree import PageError
from denoise.render.addresses import Addresses
from denoise.render.footnotes import find_footnotes
from denoise.render.gallery import find_gallery
from denoise.render.images import Image, kept_images
from denoise.render.layout import Layout
from denoise.render.lines import LineBuilder, plain_text
from denoise.render.markdown import Writer
from denoise.render.sections import PostStarts, sections_of
from denoise.tables.table import Table

MAX_SIGNS = 500_000
# Each of these may take a step of its own to write.
_SLOW_SIGNS = (*"$_#&`\\", "://", "www.")


def render(
    page: Page, kept: list[bool], tables: Sequence[Table], output: Output, posts: PostStarts, is_product: bool
) -> dict[str, Any]:
    addresses: Addresses = Addresses(page)
    images: list[Image] = kept_images(page, kept, addresses, find_gallery(page, kept) if is_product else {})
    footnotes = find_footnotes(page, kept)
    built: LineBuilder = LineBuilder(page, Layout(page, tables, footnotes.of_note), addresses)
    built.add_kept(kept, images)
    text: str = plain_text(built.lines)
    _check_signs(text)
    writer: Writer = Writer(page, footnotes.of_mark)
    columns = {
        "text": text,
        "markdown": writer.markdown(built.lines),
        "headings": [{"level": line.setting.level, "text": line.text} for line in built.lines if line.setting.level],
        "links": [{"url": link.url, "text": "".join(link.texts)} for link in built.links],
        "images": [{"url": image.url, "alt": image.alt or None} for image in images],
        "content_hash": xxhash.xxh3_128_hexdigest(text.encode()),
    }
    if output.sections:
        columns["sections"] = sections_of(page, built.lines, writer, output.section_chars, posts)
    return columns


@cython.cfunc
def _check_signs(text: str) -> cython.void:
    if len(text) > MAX_SIGNS and sum(map(text.count, _SLOW_SIGNS)) > MAX_SIGNS:
        raise PageError("too_much_output", f"the page's text has more than {MAX_SIGNS:,} signs to escape")
