"""Where a thread, a listing or a long article goes on. The next article is not a next page."""

from __future__ import annotations

import re
from urllib.parse import unquote

import cython

from denoise.fields.markup import Labels, lineage, text_of
from denoise.metadata import MAX_URL
from denoise.page.nodes import Node, Piece
from denoise.page.page import Page
from denoise.page.urls import absolute_url, host_of

_NEXT_PAGE = re.compile(
    r"next ?page|(?:older|more|next|previous|earlier) (?:\d+ )?(?:posts|entries|results|articles|stories|products"
    r"|items)"
    r"|nächste seite|ältere (?:beiträge|artikel|einträge)|page suivante|p[áa]gina (?:siguiente|seguinte|successiva)"
    r"|(?:siguiente|próxima) página|volgende pagina|następna strona|nästa sida|следующая страница"
    r"|[下后後]一?[页頁]|次のページ|다음 ?페이지"
)
_NEXT = re.compile(
    r"next(?: \d+)?|older|(?:load|show) more|weiter|vor(?:wärts)?|nächste[rs]?|suivante?s?|siguientes?|seguinte"
    r"|próxim[ao]|successiv[ao]|avanti|volgende|następna|dalej|další|ďalšia|nästa|neste|næste|seuraava|következő"
    r"|sonraki|далее|дальше|впер[её]д|след(?:ующая)?|次へ?|次の\d+件|다음"
)
_ARROWS = " >›»→❯▶►⟩〉＞≫.…[]()<«←‹"
_FORWARD = frozenset(">›»→❯▶►⟩〉＞≫") | {">>"}
_PAGER = Labels(r"pagina|pager|paging|\bpage ?(?:s|nav\w*|links?|num\w*|list|bar|box)\b|pagenav|\bpg\b|fenye")
_NEXT_LABEL = Labels(r"\b(?:next|nxt|nextpage|pagenext|nextpostslink)\b")
_CURRENT = Labels(r"current|\b(?:active|selected|cur|curr|on|this)\b")
_NO_PAGER = Labels(r"calendar|carousel|slide|swiper|comment|review|rating|\bsizes?\b|limit|per page")

_PAGE_WORDS = "page|paged|pagina|pagenum|pageno|pageindex|pagenumber|currentpage|seite|strona|pg|pn|pag"
_PAGE_NUMBER = re.compile(rf"(?i)(?<![a-z])(?:{_PAGE_WORDS})(?:[_-]?(?:no|num|number|index))?[=/_:-]?(\d{{1,6}})(?!\d)")
_OFFSET = re.compile(r"(?i)[?&;/](?:start|offset|from|skip|limitstart|st|after|cursor|updated-max)[=/]")
_TOKEN = re.compile(r"[^\W\d_]+|\d+")
_SESSION = re.compile(r"(?i)\b(?:s|sid|\w*sess\w*)=\w{16,}")
_IDLE_TOKENS = frozenset(f"{_PAGE_WORDS}|p|index|list|default|html|htm|shtml|php|aspx|start|offset".split("|"))
_MOST_LINKS = 300


def next_url_of(page: Page) -> str | None:
    numbered, worded = _candidates(page)
    after_current = _after_current_number(page, numbered)
    said = [url for link in worded if (url := _said_next(page, link, after_current))]
    agreed = [url for url in said if url in after_current]
    return next(iter(agreed or after_current or said), None)


@cython.cfunc
def _candidates(page: Page) -> tuple[list[Node], list[Node]]:
    """The links that show a number, and those that may say "next"."""
    numbered: list[Node] = []
    worded: list[Node] = []
    for node in page.nodes:
        if node.tag == "link":
            if node.get("rel") == "next":
                worded.append(node)
        elif node.link == node.index and node.index and node.size <= 36:
            text: str = text_of(page, node)
            if _number_in(text):
                numbered.append(node)
            elif _may_say_next(page, node, text):
                worded.append(node)
    return numbered[-_MOST_LINKS:], worded[:_MOST_LINKS]


@cython.cfunc
def _number_in(text: str) -> cython.int:
    """0 if it is no page number."""
    if not text or len(text) > 11 or not (text[-1].isdecimal() or text[-1] in "]页"):
        return 0
    digits: str = text.removeprefix("Page").strip(" []第页")
    return int(digits) if digits.isdecimal() and len(digits) <= 6 and digits[0] != "0" else 0


@cython.cfunc
def _may_say_next(page: Page, link: Node, text: str) -> cython.bint:
    if text in _FORWARD or _is_marked_next(page, link):
        return True
    return _SAYS_NEXT(_wording(page, link, text)) is not None


_SAYS_NEXT = re.compile(f"{_NEXT_PAGE.pattern}|{_NEXT.pattern}").fullmatch


@cython.cfunc
def _is_marked_next(page: Page, link: Node) -> cython.bint:
    return "next" in link.get("rel") or _NEXT_LABEL.around(page, link, 1)


@cython.cfunc
def _wording(page: Page, link: Node, text: str) -> str:
    """What a link says, or what its icon does."""
    words: str = text.strip(_ARROWS)
    if len(words) < 2:
        icon: Node = page.nodes[min(link.index + 1, link.end - 1)]
        words = link.get("aria-label") or link.get("title") or icon.get("alt") or words
    return words[:40].lower()


def _said_next(page: Page, link: Node, after_current: list[str]) -> str | None:
    """Articles, pictures and chapters have a "next" too, so the address or a pager must bear the words out."""
    url, here = _target(page, link), page.capture.url
    if not url or url in after_current:
        return url
    if _NO_PAGER.around(page, link, 2) or "comment-page" in url:
        return None
    text = text_of(page, link)
    wording = _wording(page, link, text)
    if number := _page_number(url):
        return (
            url
            if number == (_page_number(here) or 1) + 1
            or (
                number == 1
                and not _page_number(here)
                and link.tag == "a"
                and not _PAGE_NUMBER.search(here)
                and _is_variant(here, url)
            )
            else None
        )
    if _OFFSET.search(url) and text not in ("»", ">>"):
        return url
    is_in_pager = _PAGER.around(page, link, 3) and text not in ("»", ">>")
    if _NEXT_PAGE.fullmatch(wording) and (_is_variant(here, url) or (is_in_pager and "?" in url)):
        return url
    return url if _is_second_page(here, url) else None


def _after_current_number(page: Page, numbered: list[Node]) -> list[str]:
    """In each row of page numbers, the link to the number after this page's."""
    rows: dict[int, list[Node]] = {}
    for link in numbered:
        rows.setdefault(_row_of(page, link).index, []).append(link)
    found = []
    for index, links in rows.items():
        row: Node = page.nodes[index]
        if row.size > 600 or _NO_PAGER.around(page, row, 2):
            continue
        targets = {_number_in(text_of(page, link)): link for link in links}
        current = _current_number(page, row, targets)
        link = targets.get((current or 1) + 1)
        url = link and _target(page, link)
        if not url or "comment-page" in url:
            continue
        is_pager = current and (_PAGER.around(page, row, 2) or _page_number(url) == current + 1)
        if is_pager or (_is_variant(page.capture.url, url) if current else _is_second_page(page.capture.url, url)):
            found.append(url)
    # A forum's index has a row for each long thread, beside its own.
    return sorted(found, key=lambda url: not _is_variant(page.capture.url, url))


@cython.cfunc
def _row_of(page: Page, link: Node) -> Node:
    """The closest ancestor that shows more than this link."""
    node: Node = link
    while (
        node.index
        and node.size <= link.size + 2
        and node.link_size == link.size
        and node.end_piece - node.first_piece <= 3
        and (node.size == link.size or node.tag in ("li", "td", "span"))
    ):
        node = page.nodes[node.parent]
    return node


def _current_number(page: Page, row: Node, links: dict[int, Node]) -> int:
    """The number that is marked, leads nowhere or is no link; 0 if there is none."""
    for number, link in links.items():
        is_marked = link.has("aria-current") or any(
            _CURRENT.on(node) for node in lineage(page, link, 1) if node is not row
        )
        if is_marked:
            return number
    idle = [number for number, link in links.items() if not _target(page, link)]
    pieces: list[Piece] = page.pieces[row.first_piece : row.end_piece]
    plain = [_number_in(piece.text.strip(" |,-·()")) for piece in pieces if not piece.link]
    beside = [number for number in idle + plain if number and (number + 1 in links or number - 1 in links)]
    # A calendar has many days without a link.
    if len(set(beside)) > 2 or sum(map(bool, plain)) > 4:
        return 0
    unlinked = [number for number in beside if number in idle or number not in links]
    return unlinked[0] if unlinked else 0


def _target(page: Page, link: Node) -> str | None:
    """Where a link leads, if that is another page of this site."""
    href, here = link.get("href").strip(), page.capture.url
    url = absolute_url(page.declared.base_url, href) if href and href[0] != "#" else None
    if not url or not url.startswith("http") or len(url) > MAX_URL or host_of(url) != host_of(here):
        return None
    url = url.partition("#")[0]
    return None if _tokens(url) == _tokens(here) else url


def _page_number(url: str) -> int:
    numbers = _PAGE_NUMBER.findall(url)
    return int(numbers[-1]) if numbers else 0


def _tokens(url: str) -> list[str]:
    path = url[:MAX_URL].partition("#")[0].partition("//")[2].partition("/")[2]
    return _TOKEN.findall(unquote(_SESSION.sub("", path)).lower())


def _differences(here: str, url: str) -> tuple[list[str], list[str]]:
    """The words and numbers that only the first address has, and those that only the second has."""
    lost, gained = [], [token for token in _tokens(url) if token not in _IDLE_TOKENS]
    for token in _tokens(here):
        if token in gained:
            gained.remove(token)
        elif token not in _IDLE_TOKENS:
            lost.append(token)
    return lost, gained


def _is_variant(here: str, url: str) -> bool:
    """Whether the second address is the first with another number, or with more parameters."""
    lost, gained = _differences(here, url)
    return len(lost) <= 1 and all(map(str.isdecimal, lost)) and any(map(str.isdecimal, gained))


def _is_second_page(here: str, url: str) -> bool:
    """Such as `story_2.html` after `story.html`."""
    return _differences(here, url) == ([], ["2"])
