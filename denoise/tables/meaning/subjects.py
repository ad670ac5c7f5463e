"""What a label, a caption or a title is about, by the words of the vocabulary that it has."""

from __future__ import annotations

import tomllib
import unicodedata
from functools import lru_cache
from importlib import resources
from typing import Literal

import cython

# vocabulary.toml explains each.
Subject = Literal["measured", "physical", "summary", "setting", "other", "inventory", "planned", "posting"]

_VOCABULARY = tomllib.loads(resources.files("denoise.tables.meaning").joinpath("vocabulary.toml").read_text("utf-8"))
SUBJECTS: tuple[Subject, ...] = tuple(_VOCABULARY)  # type: ignore[arg-type]
# Names of pollutants go on in digits.
_FORMULAS = frozenset(["pm", "o", "no", "so", "co"])
_WITHOUT_ACCENTS = dict.fromkeys(range(0x300, 0x370))


def _plain(text: str) -> str:
    """Without accents, and with ordinary letters and digits for wide or lowered ones."""
    if text.isascii() or (decomposed := unicodedata.normalize("NFKD", text)) == text:
        return text
    return unicodedata.normalize("NFC", decomposed.translate(_WITHOUT_ACCENTS))


_WORDS: dict[str, list[Subject]] = {}
# By their first word, then their second.
_PHRASES: dict[str, dict[str, Subject]] = {}
# By their first character, or their first two if they are Latin; the longest first.
_STEMS: dict[str, list[tuple[str, Subject]]] = {}
for _subject in SUBJECTS:
    _words, _stems, _phrases = (_plain(_VOCABULARY[_subject].get(kind, "")) for kind in ("words", "stems", "phrases"))
    for _word in f"{_words} {_phrases.replace('_', '')}".split():
        _WORDS.setdefault(_word, []).append(_subject)
    for _first, _second in (phrase.split("_") for phrase in _phrases.split()):
        _PHRASES.setdefault(_first, {})[_second] = _subject
    for _stem in _stems.split():
        _STEMS.setdefault(_stem[: 1 + _stem[0].isascii()], []).append((_stem, _subject))
for _rivals in _STEMS.values():
    _rivals.sort(reverse=True)


@lru_cache(maxsize=4096)
def subjects_of(text: str) -> frozenset[Subject]:
    found: list[Subject] = []
    words = _words_of(_plain(text))
    at: cython.int = 0
    while at < len(words):
        endings = _PHRASES.get(words[at])
        if endings and at + 1 < len(words) and words[at + 1] in endings:
            found.append(endings[words[at + 1]])
            at += 2
        else:
            found += _subjects_of_word(words[at])
            at += 1
    return frozenset(found)


@cython.cfunc
def _words_of(text: str) -> list[str]:
    """In lower case: "outTemp PM10" gives out, temp and pm10."""
    words: list[str] = []
    end: cython.int = 0
    while end < len(text):
        start: cython.int = end
        while end < len(text) and _is_letter(text[end]) and not _is_hump(text, start, end):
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
def _is_letter(char: cython.Py_UCS4) -> cython.bint:
    """Thai writes vowels as marks."""
    return char.isalpha() or "\u0e31" <= char <= "\u0e4e"


@cython.cfunc
def _is_hump(text: str, start: cython.int, at: cython.int) -> cython.bint:
    return at >= start + 2 and "A" <= text[at] <= "Z" and "a" <= text[at - 1] <= "z" and "a" <= text[at - 2] <= "z"


@lru_cache(maxsize=1 << 15)
def _subjects_of_word(word: str) -> tuple[Subject, ...]:
    found = list(_WORDS.get(word, ()))
    at: cython.int = 0
    while at < len(word):
        step: cython.int = 1
        for stem, subject in _STEMS.get(word[at : at + 1 + (word[at] <= "z")], ()):
            if word.startswith(stem, at):
                found.append(subject)
                step = len(stem)
                break
        at += step
    return tuple(found)
