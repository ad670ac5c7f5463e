"""How each page of a batch describes itself: its title and description, and the kind of page it claims to be."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from denoise.arrays import Hashes, Ints, running_total
from denoise.page.batch import PageBatch
from denoise.page.declared import type_of
from denoise.page.words import find_words

_LONGEST = 600
# Looked for in the URL, the declared types and the classes of <body>; forums also in the title.
_KINDS = {
    "forum": re.compile(r"forum|thread|topic|bbs|communit|discuss|question|qapage|/t/|/comments/|论坛|社区|форум"),
    "article": re.compile(r"article|posting|single|news|story|/20\d\d/"),
    "product": re.compile(r"product(?!s\b/?$)|/item|goods|/dp/|/p/"),
    "listing": re.compile(r"collection|categor|archive|itemlist|/tags?/|/list|search|\bhome\b|/c/"),
}


class PageWords(NamedTuple):
    hash: Hashes
    bounds: Ints


def _words_of(texts: Sequence[str]) -> PageWords:
    encoded = [text[:_LONGEST].encode() + b" " for text in texts]
    words = find_words(b"".join(encoded))
    return PageWords(words.hash, words.start.searchsorted(running_total(np.array([len(text) for text in encoded]))))


def title_words(batch: PageBatch) -> PageWords:
    return _words_of([declared.title or "" for declared in batch.declared])


def description_words(batch: PageBatch) -> PageWords:
    return _words_of([declared.first("description", "og:description") or "" for declared in batch.declared])


def claimed_kinds(batch: PageBatch) -> dict[str, list[int]]:
    """For each kind of page, how strongly each page claims to be one: declared types count most."""
    claims: dict[str, list[int]] = {kind: [] for kind in _KINDS}
    for capture, declared in zip(batch.captures, batch.declared, strict=True):
        classes = declared.body_class[:_LONGEST].lower()
        types = " ".join([*declared.values("og:type"), *map(type_of, declared.nodes)])[:_LONGEST].lower()
        url = capture.url[:_LONGEST].lower()
        for kind, pattern in _KINDS.items():
            address = f"{url} {(declared.title or '').lower()}" if kind == "forum" else url
            claim = 2 * bool(pattern.search(address))
            claims[kind].append(
                claim + 3 * bool(types and pattern.search(types)) + bool(classes and pattern.search(classes))
            )
    return claims
