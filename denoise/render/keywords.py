"""The `keywords` column: a text's words in lower case, without those that say nothing of its subject."""

import re
from collections.abc import Iterator
from functools import cache

import stopwordsiso

from denoise.page.words import find_words, is_cjk
from denoise.site.keywords import Segmenter

_HAN = re.compile("[\u4e00-\u9fd5]+")
# The published list for English also has words such as "world", "problem" and "invention".
_ENGLISH = """a about above after again against all also am an and any are aren as at be because been before being below
    between both but by can cannot could couldn d did didn do does doesn doing don down during each either few for from
    further had hadn has hasn have haven having he her here hers herself him himself his how however i if in into is isn
    it its itself just ll m may me might more most much must my myself neither no nor not of off on once only onto or
    other our ours ourselves out over own re s same shall she should shouldn since so some such t than that the their
    theirs them themselves then there these they this those though through thus to too under until up upon ve very was
    wasn we were weren what when where whether which while who whom whose why will with within without would wouldn yet
    you your yours yourself yourselves"""


def keywords_of(text: str, segmenter: Segmenter, language: str | None = None) -> list[str]:
    """In order. The stop words are those of the text's language, and always those of English and Chinese."""
    stop_words = _stop_words(language)
    return [word for word in _words(text, segmenter) if word not in stop_words]


def _words(text: str, segmenter: Segmenter) -> Iterator[str]:
    words, end = find_words(text), 0
    for start, stop in zip(words.starts, words.ends, strict=True):
        if start < end:
            continue
        if is_cjk(ord(text[start])) and (run := _HAN.match(text, start)):
            yield from segmenter.cut(run[0])
            end = run.end()
        else:
            yield text[start:stop].lower()


@cache
def _stop_words(language: str | None) -> frozenset[str]:
    others = {"zh", language or "zh"} - {"en"}
    return frozenset(_ENGLISH.split()) | stopwordsiso.stopwords(others)
