"""A query as the words that it asks for, and a hit as the lines that show it."""

import re
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import quote

from denoise.errors import UsageError
from denoise.report.terminal import printable

LONGEST_QUERY = 300

_CHINESE = re.compile("([\u4e00-\u9fff]+)")
_BETWEEN_WORDS = re.compile(r"[\s，。、；：！？]+")


class Hit(NamedTuple):
    url: str
    title: str | None
    snippet: str
    # Of the section, in an index of sections.
    anchor: str | None = None


def words_of(query: str) -> list[str]:
    """A hit has all of these. Each is searched as a phrase, so `e-mail` and `花茶` are found only in one piece."""
    if len(query) > LONGEST_QUERY:
        raise UsageError(f"a query may have {LONGEST_QUERY} characters, and this one has {len(query):,}")
    words: list[str] = []
    for word in _BETWEEN_WORDS.split(printable(query)):
        for piece in _CHINESE.split(word):
            words += _segmented(piece) if _CHINESE.match(piece) else [piece]
    return list(dict.fromkeys(word for word in words if any(map(str.isalnum, word))))


def _segmented(chinese: str) -> list[str]:
    import rjieba  # It loads its dictionary.

    return list(rjieba.cut(chinese))


def show(hits: Iterable[Hit]) -> str:
    def lines(hit: Hit) -> str:
        address = f"{hit.url}#{quote(hit.anchor)}" if hit.anchor else hit.url
        return "\n".join(
            printable(" ".join(line.split())) for line in (hit.title or "(no title)", address, hit.snippet)
        )

    return "\n\n".join(map(lines, hits))
