"""What a class, id, role or itemprop says. A site repeats its labels on every page, so each is read once."""

from __future__ import annotations

import re
from html import escape

import cython

from denoise.page.conventions import LABELS, MAY_HAVE_DIGITS, STYLES, Convention
from denoise.page.hints import hints_of_word
from denoise.page.words import Words, find_words, mix

_MOST_REMEMBERED = 1 << 15
# A longer value is searched only so far for conventions, and is not remembered.
_LONGEST_VALUE = cython.declare(cython.int, 1000)
_LONGEST_WORD = 60
_CAMEL_CASE_PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_HIDING_CLASS = cython.declare(cython.int, Convention.OFTEN_HIDDEN | Convention.FOR_SCREEN_READERS)
_SHOWN_ON_SOME_SCREENS = re.compile(
    r"(?:sm|md|lg|xl):(?:not-sr-only|block|inline|flex|grid|table)|\bd-(?:sm|md|lg|xl)-"
)
_ALL_BITS = cython.declare(cython.ulonglong, 0xFFFFFFFFFFFFFFFF)

_remembered = cython.declare(dict, {})
_letters = cython.declare(dict, {})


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
        if "&" in text or "<" in text or ">" in text or '"' in text:
            text = escape(text, quote=False).replace('"', "&quot;")
        words: list[int] = []
        name: cython.ulonglong = 0
        is_in_name: cython.bint = True
        at: cython.Py_ssize_t = 0
        while at < len(text):
            start: cython.Py_ssize_t = at
            while at < len(text) and at - start < _LONGEST_VALUE and _is_letter(text[at]):
                at += 1
            if at == start:
                is_in_name &= text[at] != " "
                at += 1
            else:
                letters: _Letters = _read(text[start:at])
                words += letters.words
                self.hints |= letters.hints
                name = name + letters.total & _ALL_BITS if is_in_name else name
        self.name, self.words = mix(name), tuple(words)


@cython.final
@cython.no_gc
@cython.cclass
class _Letters:
    """A stretch of letters in a label. Only beyond ASCII can it be several words."""

    # Their rough hashes, and the sum of those.
    words: list[int]
    total: cython.ulonglong
    hints: cython.int

    def __init__(self, letters: str) -> None:
        self.words, self.total, self.hints = [], 0, 0
        found: Words = find_words(letters)
        word: cython.int
        for word in range(found.count):
            self.words.append(found.rough_hashes[word])
            self.total = self.total + found.rough_hashes[word] & _ALL_BITS
            for part in _CAMEL_CASE_PART.findall(letters[found.starts[word] : found.ends[word]][:_LONGEST_WORD]):
                self.hints |= hints_of_word(part.lower())


@cython.cfunc
@cython.inline
def _is_letter(character: cython.Py_UCS4) -> cython.bint:
    return ord(character) >= 0x80 or "a" <= character <= "z" or "A" <= character <= "Z"


@cython.cfunc
def _read(text: str) -> _Letters:
    letters: _Letters | None = _letters.get(text)
    if letters is None:
        if len(_letters) >= _MOST_REMEMBERED:
            _letters.clear()
        letters = _letters[text] = _Letters(text)
    return letters


@cython.cfunc
def _has_digit(name: str) -> cython.bint:
    character: cython.Py_UCS4
    for character in name:  # noqa: SIM110 (a generator is not compiled to a plain loop)
        if "0" <= character <= "9":
            return True
    return False


@cython.cfunc
def _conventions_of(label: str) -> cython.int:
    flags: cython.int = 0
    name: str
    for name in label.lower().split():
        if not _has_digit(name) or name.startswith(MAY_HAVE_DIGITS):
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
