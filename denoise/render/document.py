"""The columns of a document that follow from which leaves are kept."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pyarrow as pa
import xxhash

from denoise.arrays import Bools, Ints, joined, running_total
from denoise.page.markup import unescape
from denoise.page.urls import absolute_url
from denoise.page.words import find_words
from denoise.render.body import Bodies
from denoise.render.lines import kept_lines, plain_texts
from denoise.render.markdown import markdown_texts
from denoise.render.shapes import CODE
from denoise.site.keywords import Segmenter, find_keywords

_LINK_TEXT = re.compile(b"\x01([^\x02]*)")


def render(bodies: Bodies, kept: Bools) -> dict[str, pa.Array]:
    lines = kept_lines(bodies, kept)
    texts = plain_texts(lines, bodies.containers)
    pages, leaf_page = len(texts), bodies.leaf_page

    link = kept[bodies.link_leaf].nonzero()[0]
    link_page = leaf_page[bodies.link_leaf[link]]
    urls = _resolved(bodies, link_page, _unescaped(bodies.hrefs.take(link)))
    image = kept[bodies.image_leaf].nonzero()[0]
    image_page = leaf_page[bodies.image_leaf[image]]
    addresses = _resolved(bodies, image_page, _unescaped(bodies.image_addresses.take(image)))
    alts = [alt.strip() or None for alt in _unescaped(bodies.image_alts.take(image))]
    heading = ((lines.shapes["style"] > 0) & (lines.shapes["style"] < CODE)).nonzero()[0]
    headings = pa.StructArray.from_arrays(
        [lines.shapes["style"][heading].astype(np.int32), lines.texts.take(heading)],
        ["level", "text"],
    )
    return {
        "text": texts,
        "markdown": pa.array(markdown_texts(lines, urls, bodies.containers), pa.string()),
        "headings": pa.ListArray.from_arrays(heading.searchsorted(lines.page_bounds), headings),
        "links": _by_page(link_page, pages, urls, "text", _LINK_TEXT.findall(lines.marked_text)),
        "images": _by_page(image_page, pages, addresses, "alt", alts),
        "content_hash": pa.array([xxhash.xxh3_128_hexdigest(text.as_buffer()) for text in texts], pa.string()),
    }


def keywords_of(texts: Sequence[str], segmenter: Segmenter) -> list[list[str]]:
    """Each text's keywords, in order."""
    encoded = [text.encode() + b"\n" for text in texts]
    utf8 = b"".join(encoded)
    found = find_keywords(utf8, find_words(utf8), segmenter)
    words = [utf8[a:b].decode().lower() for a, b in zip(found.start.tolist(), found.end.tolist(), strict=True)]
    bounds = found.start.searchsorted(running_total(np.array([len(text) for text in encoded])))
    return [words[first:end] for first, end in pairwise(bounds.tolist())]


def _unescaped(ended: pa.Array) -> list[bytes]:
    return unescape(joined(ended)).split(b"\0")[:-1]


def _resolved(bodies: Bodies, page: Ints, hrefs: Sequence[bytes]) -> list[str | None]:
    """Links within the page lead nowhere new, so they count as none."""
    return [
        absolute_url(bodies.base_urls[at], href.decode()) if href[:1] not in b"#" else None
        for at, href in zip(page.tolist(), hrefs, strict=True)
    ]


def _by_page(page: Ints, pages: int, urls: list[str | None], name: str, texts: Sequence[bytes | None]) -> pa.Array:
    addresses = pa.array(urls, pa.string())
    valid = addresses.is_valid().to_numpy(zero_copy_only=False)
    items = pa.StructArray.from_arrays([addresses, pa.array(texts, pa.string())], ["url", name])
    return pa.ListArray.from_arrays(page[valid].searchsorted(np.arange(pages + 1)), items.filter(valid))
