"""The words by which each page of a batch describes itself: its title, description and URL."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from denoise.arrays import Hashes, Ints, running_total
from denoise.page.batch import PageBatch
from denoise.page.words import find_words

_LONGEST = 600


class PageWords(NamedTuple):
    hash: Hashes
    bounds: Ints


def _words_of(texts: Sequence[str]) -> PageWords:
    encoded = [text[:_LONGEST].encode() + b" " for text in texts]
    words = find_words(b"".join(encoded))
    return PageWords(words.hash, words.start.searchsorted(running_total(np.array([len(text) for text in encoded]))))


def title_words(batch: PageBatch) -> PageWords:
    titles = (next(root.iter("title"), None) for root in batch.roots)
    return _words_of([(title is not None and title.text) or "" for title in titles])


def description_words(batch: PageBatch) -> PageWords:
    elements = batch.elements
    describes = np.zeros(len(elements), bool)
    for attribute in map(elements.markup.attribute, ("name", "property")):
        is_named = pc.ends_with(pc.ascii_lower(attribute.values), "description")
        describes[attribute.element[is_named.to_numpy(zero_copy_only=False)]] = True
    content = elements.markup.attribute("content")
    chosen = describes[content.element]
    pages, values = elements.page[content.element[chosen]].tolist(), content.values.filter(chosen).to_pylist()
    by_page = dict(zip(pages, values, strict=True))
    return _words_of([by_page.get(page, "") for page in range(len(batch.roots))])
