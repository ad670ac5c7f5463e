"""Keywords: a text's lower-cased words, with runs of Chinese characters segmented by jieba."""

import logging
from collections.abc import Callable
from functools import cache, partial
from typing import Literal, NamedTuple

import numpy as np

from denoise.arrays import Hashes, Ints, mix
from denoise.page.words import Words, code_points


class Segmenter(NamedTuple):
    name: Literal["rjieba", "jieba"] = "rjieba"
    # Words to add to jieba's dictionary, each with its frequency if the user gave one.
    words: tuple[tuple[str, int | None], ...] = ()

    def cut(self, text: str) -> list[str]:
        return _load(self)(text)


class Keywords(NamedTuple):
    """Byte offsets and a hash of each keyword."""

    start: Ints
    end: Ints
    hash: Hashes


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


def find_keywords(utf8: bytes, words: Words, segmenter: Segmenter) -> Keywords:
    """Join the single characters in `words` into the segmenter's words."""
    cjk = words.is_cjk.nonzero()[0]
    start = words.start.take(cjk)
    code = code_points(np.frombuffer(utf8, np.uint8), start)
    is_han = (code >= 0x4E00) & (code <= 0x9FD5)
    han, start, code = (values.compress(is_han) for values in (cjk, start, code))
    if not len(han):
        return Keywords(words.start, words.end, words.hash)

    # All runs are cut in one call, with a space between them.
    place = np.arange(len(han)) + (np.diff(start, prepend=start[0] - 3) != 3).cumsum()
    spaced = np.full(place[-1] + 1, ord(" "), "<u2")
    spaced[place] = code
    pieces = segmenter.cut(spaced.tobytes().decode("utf-16-le"))
    begins_piece = np.zeros(len(spaced) + 1, bool)
    begins_piece[np.fromiter(map(len, pieces), np.int64, len(pieces)).cumsum()] = begins_piece[0] = True

    later = han.compress(~begins_piece.take(place))
    begins = np.ones(len(words.start) + 1, bool)
    begins[later] = False
    bounds = begins.nonzero()[0]
    first = bounds[:-1]
    hashes = words.hash.take(first)
    # Mixing the later characters again tells 上海 from 海上.
    np.add.at(hashes, later - np.arange(1, len(later) + 1), mix(words.hash.take(later)))
    return Keywords(words.start.take(first), words.end.take(bounds[1:] - 1), hashes)
