"""How each page of a batch describes itself: its title and description, its address, and the words of its template."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from denoise.arrays import Hashes, Ints, changes, mix, owners, running_total
from denoise.model.features.ancestors import Ancestors
from denoise.model.features.text import PageWords
from denoise.page.batch import PageBatch
from denoise.page.declared import Declared, type_of
from denoise.page.words import find_words

VOCABULARY_BITS = 18
_LONGEST = 600
_WORDS_OF_A_LABEL = 5
# Looked for in the URL, the declared types and the classes of <body>; forums also in the title.
_KINDS = {
    "forum": re.compile(r"forum|thread|topic|bbs|communit|discuss|question|qapage|/t/|/comments/|论坛|社区|форум"),
    "article": re.compile(r"article|posting|single|news|story|/20\d\d/"),
    "product": re.compile(r"product(?!s\b/?$|-cat)|/item|goods|/dp/|/p/"),
    "listing": re.compile(
        r"collection|categor|archive|itemlist|/tags?/|/author/|list|search|\bhome\b|/c/|page[/=:d]|index_?\d|viewforum"
    ),
}
_ADDRESS = re.compile(r"[^/]*//([^/]*)/?(.*)")
_DIGITS = str.maketrans("123456789", "000000000")


class Vocabulary(NamedTuple):
    """The distinct words of each page's address, declarations, class names and short leaves, as slots of a table."""

    page: Ints
    slot: Ints


def _words_of(texts: Sequence[str]) -> PageWords:
    encoded = [text[:_LONGEST].encode() + b" " for text in texts]
    words = find_words(b"".join(encoded))
    return PageWords(words.hash, words.start.searchsorted(running_total(np.array([len(text) for text in encoded]))))


def title_words(batch: PageBatch) -> PageWords:
    return _words_of([declared.title or "" for declared in batch.declared])


def description_words(batch: PageBatch) -> PageWords:
    return _words_of([declared.first("description", "og:description") or "" for declared in batch.declared])


def _types(declared: Declared) -> str:
    return " ".join([*declared.values("og:type"), *map(type_of, declared.nodes)])[:_LONGEST].lower()


def claimed_kinds(batch: PageBatch) -> dict[str, list[int]]:
    """For each kind of page, how strongly each page claims to be one: declared types count most."""
    claims: dict[str, list[int]] = {f"page_claims_{kind}": [] for kind in _KINDS}
    for capture, declared in zip(batch.captures, batch.declared, strict=True):
        classes, types, url = declared.body_class[:_LONGEST].lower(), _types(declared), capture.url[:_LONGEST].lower()
        for kind, pattern in _KINDS.items():
            address = f"{url} {(declared.title or '').lower()}" if kind == "forum" else url
            claim = 2 * bool(pattern.search(address)) + 3 * bool(pattern.search(types)) + bool(pattern.search(classes))
            claims[f"page_claims_{kind}"].append(claim)
    return claims


def _address(url: str) -> str:
    """The words of a URL, with some for its shape. Numbers are known by their length."""
    host, path = match.groups() if (match := _ADDRESS.match(url)) else ("", url)
    last = path.rstrip("/").rpartition("/")[2]
    shape = f"depth{'x' * path.count('/')} slug{'x' * min(last.count('-'), 5)} end{last[-3:]}{'x' * path.endswith('/')}"
    return f"{shape} host{host.partition('.')[0]} {path}".translate(_DIGITS)


def vocabulary_of(
    batch: PageBatch, labelled: Ancestors, title: PageWords, terms: Hashes, word_bounds: Ints
) -> Vocabulary:
    stated = [f"{_types(d)} {d.first('generator')} {d.body_class[:200]} {' '.join(d.metas)}" for d in batch.declared]
    address, declared = _words_of([_address(capture.url) for capture in batch.captures]), _words_of(stated)
    is_short = (np.diff(word_bounds) <= _WORDS_OF_A_LABEL).repeat(np.diff(word_bounds))
    sources = [
        *((owners(words.bounds), words.hash) for words in (address, declared, title)),
        (owners(word_bounds[batch.leaves.page_bounds])[is_short], terms[is_short]),
        labelled.words_by_page(),
    ]
    # The same word means something else in an address than in a class.
    slots = [
        mix(hashes + np.uint64(source)) >> np.uint64(64 - VOCABULARY_BITS) for source, (_, hashes) in enumerate(sources)
    ]
    keys = np.concatenate(
        [page << VOCABULARY_BITS | slot.view(np.int64) for (page, _), slot in zip(sources, slots, strict=True)]
    )
    keys.sort()
    return Vocabulary(*np.divmod(keys[changes(keys)], 1 << VOCABULARY_BITS))
