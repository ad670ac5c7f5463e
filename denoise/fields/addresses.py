"""What two addresses of a site say of each other: whether one is a later page of the other."""

import re
from collections import Counter
from functools import lru_cache
from urllib.parse import unquote

_PAGE_WORDS = "page|paged|pagina|pagenum|pageno|pageindex|pagenumber|currentpage|curpage|seite|strona|pg|pn|pag"
_PAGE_NUMBER = re.compile(rf"(?i)(?<![a-z])(?:{_PAGE_WORDS})(?:[_-]?(?:no|num|number|index))?[=/_:-]?(\d{{1,6}})(?!\d)")
_OFFSET = re.compile(r"(?i)[?&;/](?:start|offset|from|skip|limitstart|st|after|cursor|updated-max)[=/]")
_TOKEN = re.compile(r"[^\W\d_]+|\d+")
_SESSION_OR_TRACKER = re.compile(r"\b(?:(?:s|sid|\w{0,9}sess\w{0,9})=\w{16,}|(?:utm_\w+|[a-z]+clid|srsltid|spm)=[^&]*)")
_IDLE_TOKENS = frozenset(f"{_PAGE_WORDS}|p|index|list|default|html|htm|shtml|php|aspx|start|offset".split("|"))


def page_number(url: str) -> int | None:
    numbers = _PAGE_NUMBER.findall(url)
    return int(numbers[-1]) if numbers else None


def has_offset(url: str) -> bool:
    return _OFFSET.search(url) is not None


def is_same_page(here: str, url: str) -> bool:
    return _tokens(here) == _tokens(url)


def has_cursor(here: str, url: str) -> bool:
    """Whether the second address is the first with a query that has some new number."""
    has_same_path = is_same_page(here.partition("?")[0], url.partition("?")[0])
    return has_same_path and any(map(str.isdecimal, _differences(here, url)[1]))


def is_variant(here: str, url: str) -> bool:
    """Whether the second address is the first with another number, or with more parameters."""
    lost, gained = _differences(here, url)
    return len(lost) <= 1 and all(map(str.isdecimal, lost)) and any(map(str.isdecimal, gained))


def is_other_number(here: str, url: str) -> bool:
    """Whether the addresses differ in nothing but one number."""
    return is_variant(here, url) and len(_differences(here, url)[1]) == 1


def is_second_page(here: str, url: str) -> bool:
    """Such as `story_2.html` after `story.html`."""
    return _differences(here, url) == ([], ["2"])


@lru_cache(maxsize=64)
def _tokens(url: str) -> list[str]:
    path = url.partition("#")[0].partition("//")[2].partition("/")[2]
    return _TOKEN.findall(unquote(_SESSION_OR_TRACKER.sub("", path.lower())).lower())


@lru_cache(maxsize=64)
def _differences(here: str, url: str) -> tuple[list[str], list[str]]:
    """The words and numbers that only the first address has, and those that only the second has."""
    first, second = (Counter(token for token in _tokens(each) if token not in _IDLE_TOKENS) for each in (here, url))
    return list((first - second).elements()), list((second - first).elements())
