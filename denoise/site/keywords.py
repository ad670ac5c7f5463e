# cython: infer_types=True
"""Keywords: a text's lower-cased words, with runs of Chinese characters segmented by jieba."""

from __future__ import annotations

import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import Literal

import cython
import numpy as np

from denoise import views
from denoise.page.words import Words, mix

_ALL_BITS = cython.declare(cython.ulonglong, 0xFFFFFFFFFFFFFFFF)
# The segmenter makes a string of each word, which for a whole book would take gigabytes.
_CHARACTERS_AT_ONCE = cython.declare(cython.int, 1 << 16)


@dataclass(frozen=True)
class Segmenter:
    name: Literal["rjieba", "jieba"] = "rjieba"
    # Words to add to jieba's dictionary, each with its frequency if the user gave one.
    words: tuple[tuple[str, int | None], ...] = ()

    def cut(self, text: str) -> list[str]:
        return _load(self)(text)


@cache
def _load(segmenter: Segmenter) -> Callable[[str], list[str]]:
    """Dictionaries take a while to load, so a crawl without Chinese never does."""
    if segmenter.name == "jieba":
        import jieba

        jieba.setLogLevel(logging.WARNING)
        tokenizer = jieba.Tokenizer()
        cut = partial(tokenizer.lcut, HMM=False)
    else:
        import rjieba

        tokenizer = rjieba.Jieba() if segmenter.words else rjieba
        cut = partial(tokenizer.cut, hmm=False)
    for word, frequency in segmenter.words:
        tokenizer.add_word(word, frequency, None)
    return cut


def find_keywords(words: Words, hashes: views.Hashes, bounds: views.Ints, segmenter: Segmenter) -> views.Hashes:
    """For each word, the hash of the keyword that starts with it; 0 for the later characters of a Chinese word.

    `hashes` are the words' own. Text i has the words from `bounds[i]` to `bounds[i + 1] - 1`.
    """
    if not _has_han(words):
        return hashes
    keywords: views.Hashes = np.array(hashes).data
    # Many runs of Chinese are cut in one call, with a space before each.
    capacity: cython.int = 2 * min(words.count, _CHARACTERS_AT_ONCE)
    characters: views.Ints = views.zero_ints(capacity)
    word_at: views.Ints = views.zero_ints(capacity)
    length: cython.int = 0
    for text in range(len(bounds) - 1):
        for word in range(bounds[text], bounds[text + 1]):
            if _is_han(words.initials[word]):
                follows: cython.bint = word > bounds[text] and words.starts[word] == words.ends[word - 1]
                follows = follows and _is_han(words.initials[word - 1])
                if length == capacity or (length >= _CHARACTERS_AT_ONCE and not follows):
                    _join_characters(characters[:length], word_at, keywords, segmenter)
                    length = 0
                if not follows:
                    characters[length] = ord(" ")
                    length += 1
                characters[length], word_at[length] = words.initials[word], word
                length += 1
    _join_characters(characters[:length], word_at, keywords, segmenter)
    return keywords


@cython.cfunc
def _join_characters(characters: views.Ints, word_at: views.Ints, keywords: views.Hashes, segmenter: Segmenter) -> None:
    start: cython.int = 0
    piece: str
    for piece in segmenter.cut(np.asarray(characters, "<i4").tobytes().decode("utf-32-le")):
        first = word_at[start]
        for later in range(first + 1, first + len(piece)):
            # Mixing the later characters again tells 上海 from 海上.
            keywords[first] = keywords[first] + mix(keywords[later]) & _ALL_BITS
            keywords[later] = 0
        start += len(piece)


@cython.cfunc
def _has_han(words: Words) -> cython.bint:
    for word in range(words.count):  # noqa: SIM110 (a generator is not compiled to a plain loop)
        if _is_han(words.initials[word]):
            return True
    return False


@cython.cfunc
@cython.inline
def _is_han(code: cython.int) -> cython.bint:
    return 0x4E00 <= code <= 0x9FD5
