"""What a class, id, role or itemprop says. A site repeats its labels on every page, so each is read once."""

from __future__ import annotations

import html
import re
from functools import lru_cache

import cython

from denoise.page.conventions import conventions_of_label
from denoise.page.hints import hints_of_word
from denoise.page.words import Words, find_words, mix

_MOST_REMEMBERED = 1 << 15
_LONGEST_REMEMBERED = 1000
_LETTERS = re.compile(r"[A-Za-z\x80-\U0010ffff]{1,1000}")
_ALL_BITS = cython.declare(cython.ulonglong, 0xFFFFFFFFFFFFFFFF)

_remembered = cython.declare(dict, {})


@cython.final
@cython.no_gc
@cython.cclass
class Label:
    """One value of an attribute. Nodes share it."""

    text: str
    # The rough hash of each word. Digits part words, and are left out.
    words: tuple[int, ...]
    # A hash of the words before the first space; 0 if there are none.
    name: cython.ulonglong
    hints: cython.int
    conventions: cython.int

    def __init__(self, text: str) -> None:
        self.text = text = text.lstrip(" ")
        self.conventions = conventions_of_label(text)
        self.hints = 0
        # Stored paths and models know a label as markup writes it.
        first, _, others = html.escape(text, quote=False).replace('"', "&quot;").partition(" ")
        in_name: list[int] = self._read(first)
        self.name = mix(sum(in_name) & _ALL_BITS)
        self.words = tuple(in_name + self._read(others))

    @cython.cfunc
    def _read(self, text: str) -> list[int]:
        """Add the hints of the text's words, and return their hashes."""
        words: list[int] = []
        for letters in _LETTERS.findall(text):
            hashes, hints = _words_in(letters)
            words += hashes
            self.hints |= hints
        return words


@lru_cache(maxsize=1 << 16)
def _words_in(letters: str) -> tuple[list[int], int]:
    """Their hashes and their hints. Only beyond ASCII can there be several."""
    words: Words = find_words(letters)
    hints: cython.int = 0
    for word in range(words.count):
        hints |= hints_of_word(letters[words.starts[word] : words.ends[word]])
    return [words.rough_hashes[word] for word in range(words.count)], hints


@cython.ccall
def label_of(text: str) -> Label:
    label: Label | None = _remembered.get(text)
    if label is None:
        label = Label(text)
        if len(_remembered) >= _MOST_REMEMBERED:
            _remembered.clear()
        if len(text) <= _LONGEST_REMEMBERED:
            _remembered[text] = label
    return label
