"""What a class, id, role or itemprop says. A site repeats its labels on every page, so each is read once."""

from __future__ import annotations

import re
from functools import lru_cache

import cython

from denoise.page.conventions import LABELS, STYLES, Convention
from denoise.page.hints import hints_of_word
from denoise.page.words import Words, find_words, mix

_MOST_REMEMBERED = 1 << 15
# A longer value is searched only so far for conventions, and is not remembered.
_LONGEST_VALUE = 1000
_LONGEST_WORD = 60
_CAMEL_CASE_PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_HIDING_CLASS = cython.declare(cython.int, Convention.OFTEN_HIDDEN | Convention.FOR_SCREEN_READERS)
_SHOWN_ON_SOME_SCREENS = re.compile(
    r"(?:sm|md|lg|xl):(?:not-sr-only|block|inline|flex|grid|table)|\bd-(?:sm|md|lg|xl)-"
)
_ESCAPES = (("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ('"', "&quot;"))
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
        self.conventions = _conventions_of(text[:_LONGEST_VALUE])
        self.hints = 0
        # Stored paths and models know a label as markup writes it.
        for character, escape in _ESCAPES:
            text = text.replace(character, escape)
        first, _, others = text.partition(" ")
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
        for part in _CAMEL_CASE_PART.findall(letters[words.starts[word] : words.ends[word]][:_LONGEST_WORD]):
            hints |= hints_of_word(part.lower())
    return [words.rough_hashes[word] for word in range(words.count)], hints


@cython.cfunc
def _conventions_of(label: str) -> cython.int:
    flags: cython.int = 0
    for name in label.lower().split():
        flags |= LABELS.find(name)
    return flags & ~_HIDING_CLASS if flags & _HIDING_CLASS and _SHOWN_ON_SOME_SCREENS.search(label) else flags


@cython.ccall
def conventions_of_style(style: str) -> cython.int:
    return STYLES.find(";" + style[:_LONGEST_VALUE].lower())


@cython.ccall
def label_of(text: str) -> Label:
    label: Label | None = _remembered.get(text)
    if label is None:
        label = Label(text)
        if len(_remembered) >= _MOST_REMEMBERED:
            _remembered.clear()
        if len(text) <= _LONGEST_VALUE:
            _remembered[text] = label
    return label
