# cython: infer_types=True
"""How a page describes itself: its title and description, its address, and the words of its template."""

from __future__ import annotations

import re
from functools import lru_cache

import cython
import numpy as np
from numpy.typing import NDArray

from denoise.model.features.ancestors import Ancestors
from denoise.model.features.measures import Measures
from denoise.model.features.text import Texts
from denoise.page.declared import Declared, type_of
from denoise.page.page import Page
from denoise.page.words import Words, find_words, mix
from denoise.site.numbering import Numbering

VOCABULARY_BITS = 18
_SLOT_SHIFT = cython.declare(cython.int, 64 - VOCABULARY_BITS)
_ALL_BITS = cython.declare(cython.ulonglong, 0xFFFFFFFFFFFFFFFF)
_WORDS_OF_A_LABEL = cython.declare(cython.int, 5)
_LONGEST = 600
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


@cython.final
@cython.cclass
class Summary:
    title: Words
    description: Words
    _page: Page
    _types: str

    def __init__(self, page: Page) -> None:
        declared: Declared = page.declared
        self.title = find_words(declared.title[:_LONGEST])
        self.description = find_words(declared.first("description", "og:description")[:_LONGEST])
        self._page = page
        self._types = " ".join([*declared.values("og:type"), *map(type_of, declared.nodes)])[:_LONGEST].lower()

    def title_hash(self) -> int:
        whole: cython.ulonglong = 0
        for word in range(self.title.count):
            whole = whole + self.title.rough_hashes[word] & _ALL_BITS
        return mix(whole)

    def put_claims(self, measures: Measures) -> None:
        """For each kind of page, how strongly this one claims to be it: declared types count most."""
        declared: Declared = self._page.declared
        classes, url = declared.body_class[:_LONGEST].lower(), self._page.capture.url[:_LONGEST].lower()
        for kind, pattern in _KINDS.items():
            address = f"{url} {declared.title.lower()}" if kind == "forum" else url
            claim = 2 * bool(pattern.search(address)) + 3 * _claims(kind, self._types)
            measures.put_for_page(f"page_claims_{kind}", claim + _claims(kind, classes))

    def vocabulary(self, texts: Texts, ancestors: Ancestors) -> NDArray[np.intp]:
        """The distinct words of the page's address, declarations, title, short leaves and labels, as slots."""
        declared: Declared = self._page.declared
        stated = f"{self._types} {declared.first('generator')} {declared.body_class[:200]} {' '.join(declared.metas)}"
        sources = [find_words(_address(self._page.capture.url)[:_LONGEST]), find_words(stated[:_LONGEST]), self.title]
        labels = {label for ancestor in ancestors.all for label in (ancestor.classes, ancestor.id)}
        label_words = [word for label in labels for word in label.words]
        slots = Numbering(min(sum(map(len, sources)) + len(texts.pairs) + len(label_words), 1 << VOCABULARY_BITS))
        words: Words
        for source, words in enumerate(sources):
            for word in range(words.count):
                slots.number(_slot_of(words.rough_hashes[word], source))
        for leaf in range(len(texts.hashes)):
            if texts.words_in(leaf) <= _WORDS_OF_A_LABEL:
                for word in range(texts.bounds[leaf], texts.bounds[leaf + 1]):
                    slots.number(_slot_of(texts.pairs[word], 3))
        for label_word in label_words:
            slots.number(_slot_of(label_word, 4))
        return np.array(slots.keys[: slots.count], np.intp)


@cython.cfunc
def _slot_of(word: cython.ulonglong, source: cython.int) -> cython.ulonglong:
    """The same word means something else in an address than in a class."""
    return mix(word + source & _ALL_BITS) >> _SLOT_SHIFT


@lru_cache(maxsize=1 << 12)
def _claims(kind: str, text: str) -> bool:
    """A site's pages mostly declare the same."""
    return bool(_KINDS[kind].search(text))


def _address(url: str) -> str:
    """The words of a URL, with some for its shape. Numbers are known by their length."""
    host, path = match.groups() if (match := _ADDRESS.match(url)) else ("", url)
    last = path.rstrip("/").rpartition("/")[2]
    shape = f"depth{'x' * path.count('/')} slug{'x' * min(last.count('-'), 5)} end{last[-3:]}{'x' * path.endswith('/')}"
    return f"{shape} host{host.partition('.')[0]} {path}".translate(_DIGITS)
