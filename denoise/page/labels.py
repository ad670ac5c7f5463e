"""What a class, id, role or itemprop says. A site repeats its labels on every page, so each is read once."""

from __future__ import annotations

import cython

from denoise.page.conventions import conventions_of_label
from denoise.page.hints import hints_of_word
from denoise.page.words import Words, find_words, mix

_MOST_REMEMBERED = 1 << 15
_LONGEST_REMEMBERED = 1000
_DIGITS_TO_SPACES = str.maketrans("0123456789", " " * 10)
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
        words: Words = find_words(text.translate(_DIGITS_TO_SPACES))
        self.words = tuple([words.rough_hashes[word] for word in range(words.count)])
        first_space: cython.int = f"{text} ".find(" ")
        name: cython.ulonglong = 0
        self.hints = 0
        for word in range(words.count):
            self.hints |= hints_of_word(text[words.starts[word] : words.ends[word]].encode())
            if words.starts[word] < first_space:
                name = name + words.rough_hashes[word] & _ALL_BITS
        self.name = mix(name)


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
