"""What a label, a caption or a title is about, by the words of the vocabulary that it has."""

from __future__ import annotations

import unicodedata
from functools import lru_cache

import cython

from denoise.tables.meaning.vocabulary import OPEN_PHRASES, WORDS, Subject

SUBJECTS = tuple(WORDS)

_NONE: frozenset[Subject] = frozenset()
_WHOLE: dict[str, list[Subject]] = {}
# Stems by their first two characters, or their only one.
_STEMS: dict[str, list[tuple[str, Subject]]] = {}
for _subject, (_words, _stems) in WORDS.items():
    for _word in _words.split():
        _WHOLE.setdefault(_word, []).append(_subject)
    for _stem in _stems.split():
        _STEMS.setdefault(_stem[:2], []).append((_stem, _subject))
_OPEN_PHRASES = frozenset(OPEN_PHRASES.split())
# Names of pollutants go on in digits.
_FORMULAS = frozenset(["pm", "o", "no", "so", "co"])
_WITHOUT_ACCENTS = dict.fromkeys(range(0x300, 0x370))


@lru_cache(maxsize=4096)
def subjects_of(text: str) -> frozenset[Subject]:
    if not text.isascii() and (decomposed := unicodedata.normalize("NFKD", text)) != text:
        text = unicodedata.normalize("NFC", decomposed.translate(_WITHOUT_ACCENTS))
    found: list[Subject] = []
    before = ""
    for word in _words_of(text):
        found += _subjects_of_word(word)
        if before in _OPEN_PHRASES:
            found += _subjects_of_word(before + word)
        before = word
    return frozenset(found) if found else _NONE


@cython.cfunc
def _words_of(text: str) -> list[str]:
    """In lower case: "outTemp PM10" gives out, temp and pm10."""
    words: list[str] = []
    end: cython.int = 0
    while end < len(text):
        start: cython.int = end
        while end < len(text) and text[end].isalpha() and not _is_hump(text, start, end):
            end += 1
        if end == start:
            end += 1
            continue
        if end - start <= 2 and text[start:end].lower() in _FORMULAS:
            while end < len(text) and text[end].isdecimal():
                end += 1
        words.append(text[start:end].lower())
    return words


@cython.cfunc
def _is_hump(text: str, start: cython.int, at: cython.int) -> cython.bint:
    return at >= start + 2 and "A" <= text[at] <= "Z" and "a" <= text[at - 1] <= "z" and "a" <= text[at - 2] <= "z"


@lru_cache(maxsize=1 << 15)
def _subjects_of_word(word: str) -> tuple[Subject, ...]:
    found = list(_WHOLE.get(word, ()))
    at: cython.int
    for at in range(len(word)):
        if word[at] > "z" and (stems := _STEMS.get(word[at])):
            found.append(stems[0][1])
        for stem, subject in _STEMS.get(word[at : at + 2], ()):
            if word.startswith(stem, at):
                found.append(subject)
    return tuple(found)
