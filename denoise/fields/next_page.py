"""Where a thread, a listing or a long article goes on. The next article is not a next page."""

from __future__ import annotations

import re

import cython

from denoise import views
from denoise.fields.addresses import (
    has_cursor,
    has_offset,
    is_other_number,
    is_same_page,
    is_second_page,
    is_variant,
    page_number,
)
from denoise.fields.markup import Labels, declares_article, text_of, with_attribute
from denoise.metadata import MAX_URL
from denoise.page.nodes import Node, Piece
from denoise.page.page import Page
from denoise.page.urls import absolute_url, host_of

_ITEMS = ("posts", "entries", "results", "articles", "stories", "products", "items")
_SAYS_PAGE = (
    "next page|nextpage|nächste seite|ältere beiträge|ältere artikel|ältere einträge|page suivante|página siguiente"
    "|siguiente página|página seguinte|próxima página|pagina successiva|volgende pagina|następna strona|nästa sida"
    "|следующая страница|下一页|下一頁|下页|下頁|后一页|後一頁|后页|後頁|次のページ|다음 페이지|다음페이지"
)
_SAYS_NEXT = (
    "next|older|load more|show more|weiter|vor|vorwärts|nächste|nächster|suivant|suivante|suivants|siguiente|siguientes"
    "|seguinte|próxima|próximo|successiva|successivo|avanti|volgende|następna|dalej|další|ďalšia|nästa|neste|næste"
    "|seuraava|következő|sonraki|далее|дальше|вперед|вперёд|след|следующая|次|次へ|次の件|다음"
)
_FURTHER = ("older", "more", "next", "previous", "earlier")
_NEXT_PAGE = {*_SAYS_PAGE.split("|"), *[f"{further} {items}" for further in _FURTHER for items in _ITEMS]}
_NEXT = {*_NEXT_PAGE, *_SAYS_NEXT.split("|")}
_COUNT = re.compile(r" ?\d+")
_ARROWS = " >›»→❯▶►⟩〉＞≫.…[]()<«←‹"
_FORWARD = frozenset(">›»→❯▶►⟩〉＞≫") | {">>"}
# These may also lead to the last page.
_FAR_FORWARD = ("»", ">>")
_PAGER = Labels(r"pagina|pager|paging|\bpage ?(?:s|nav\w*|links?|num\w*|list|bar|box)\b|pagenav|\bpg\b|fenye")
_NEXT_LABEL = cython.declare(Labels, Labels(r"\b(?:next|nxt|nextpage|pagenext|nextpostslink)\b"))
_CURRENT = Labels(r"current|\b(?:active|selected|cur|curr|on|this)\b")
_NO_PAGER = Labels(r"calendar|carousel|slide|swiper|comment|review|rating|\bsizes?\b|limit|per page")
_MOST_LINKS, _MOST_NUMBERS, _LARGEST_PAGER = 300, 20, 600
# In leaves. A pager that stands further from an article's text is that of some list beside it.
_REACH = 20


def next_url_of(page: Page, page_type: str, scores: views.Doubles) -> str | None:
    """`scores` has the chance that each leaf is content."""
    numbered, worded = _candidates(page)
    is_article = page_type not in ("listing", "forum") and declares_article(page.declared)
    if is_article and page_number(page.capture.url) is None:
        numbered, worded = _near_content(numbered, scores), _near_content(worded, scores)
    after_current = _after_current_number(page, numbered)
    said = [url for link in worded if (url := _said_next(page, link, after_current, page_type == "listing"))]
    agreed = [url for url in said if url in after_current]
    urls = agreed or after_current or said
    if not urls and (page_type == "listing" or page_number(page.capture.url)):
        urls = _by_address(page)
    # Where the page's own number is not marked, the first page's successor may lie behind.
    earlier = [_target(page, link) for link in with_attribute(page, "rel") if link.get("rel") == "prev"] if urls else []
    return next((url for url in urls if url not in earlier), None)


def _by_address(page: Page) -> list[str]:
    """A link to this address with the following page number, whatever it says."""
    here = page.capture.url
    following = (page_number(here) or 1) + 1
    hrefs = {node.get("href"): node for node in page.nodes if node.link == node.index and "page" in node.get("href")}
    links = [link for href, link in hrefs.items() if page_number(href) == following][:_MOST_NUMBERS]
    urls = [_target(page, link) for link in links if not _NO_PAGER.around(page, link, 2)]
    return [url for url in urls if url and is_other_number(here, url)]


@cython.cfunc
def _candidates(page: Page) -> tuple[list[Node], list[Node]]:
    """The links that show a number, and those that may say "next"."""
    numbered: list[Node] = []
    worded: list[Node] = []
    node: Node
    for node in page.nodes:
        if node.link == node.index and node.index and node.size <= 36:
            text: str = text_of(page, node)
            if _number_in(text):
                numbered.append(node)
            elif text in _FORWARD or _is_marked_next(page, node) or _wording(page, node, text) in _NEXT:
                worded.append(node)
        elif node.tag == "link" and node.get("rel") == "next":
            worded.append(node)
    return numbered[-_MOST_LINKS:], worded[:_MOST_LINKS]


def _near_content(links: list[Node], scores: views.Doubles) -> list[Node]:
    near = []
    link: Node
    for link in links:
        around = range(max(link.first_leaf - _REACH, 0), min(link.first_leaf + _REACH, len(scores)))
        if link.tag == "link" or max([scores[leaf] for leaf in around], default=0) >= 0.5:
            near.append(link)
    return near


@cython.cfunc
def _number_in(text: str) -> cython.int:
    """0 if it is no page number."""
    if not text or len(text) > 11 or not ("0" <= text[-1] <= "9" or text[-1] in "]页"):
        return 0
    digits: str = text.removeprefix("Page").strip(" []第页")
    return int(digits) if digits.isdecimal() and len(digits) <= 6 and digits[0] != "0" else 0


@cython.cfunc
def _is_marked_next(page: Page, link: Node) -> cython.bint:
    return "next" in link.get("rel") or _NEXT_LABEL.around(page, link, 1)


@cython.cfunc
def _wording(page: Page, link: Node, text: str) -> str:
    """What a link says, or what its icon does."""
    words: str = text.strip(_ARROWS)
    if len(words) < 2:
        icon: Node = page.nodes[min(link.index + 1, link.end - 1)]
        words = (link.get("aria-label") or link.get("title") or icon.get("alt") or words)[:40].strip(_ARROWS)
    words = words.lower()
    # As in "Next 20 results".
    return _COUNT.sub("", words) if words.startswith(("next ", "次の")) else words


def _said_next(page: Page, link: Node, after_current: list[str], is_listing: bool) -> str | None:
    """Articles, pictures and chapters have a "next" too, so the address or a pager must bear the words out."""
    url, here, text = _target(page, link), page.capture.url, text_of(page, link)
    if not url or url in after_current:
        return url
    if _NO_PAGER.around(page, link, 2):
        return None
    if (number := page_number(url)) is not None:
        own = page_number(here)
        # Some sites count from 0.
        is_after_unnumbered = number == 2 or (number == 1 and link.tag == "a" and is_variant(here, url))
        return url if (is_after_unnumbered if own is None else number == own + 1) else None
    if is_second_page(here, url):
        return url
    if text in _FAR_FORWARD:
        return None
    is_in_pager = _PAGER.around(page, link, 3)
    if _wording(page, link, text) in _NEXT_PAGE:
        is_borne_out = is_variant(here, url) or (is_in_pager and (is_listing or "?" in url))
    else:
        is_borne_out = is_listing and (has_cursor(here, url) or (is_in_pager and is_variant(here, url)))
    return url if is_borne_out or has_offset(url) else None


def _after_current_number(page: Page, numbered: list[Node]) -> list[str]:
    """In each row of page numbers, the link to the number after this page's."""
    here = page.capture.url
    rows: dict[int, dict[int, Node]] = {}
    for link in numbered:
        rows.setdefault(_row_of(page, link).index, {})[_number_in(text_of(page, link))] = link
    found = []
    for index, links in rows.items():
        row: Node = page.nodes[index]
        if row.size > _LARGEST_PAGER or row.end_piece - row.first_piece < 2:
            continue
        current = _current_number(page, row, links)
        following = links.get((current or 1) + 1)
        url = following and not _NO_PAGER.around(page, row, 2) and _target(page, following)
        if not url:
            continue
        is_pager = current and (_PAGER.around(page, row, 2) or page_number(url) == current + 1)
        if is_pager or (is_variant(here, url) if current else is_second_page(here, url)):
            found.append(url)
    # A forum's index has a row for each long thread, beside its own.
    return sorted(found, key=lambda url: not is_variant(here, url))


@cython.cfunc
def _row_of(page: Page, link: Node) -> Node:
    """The closest ancestor that shows more than this link and the brackets round it."""
    node: Node = link
    while node.index and node.link_size == link.size and node.end_piece - node.first_piece <= 3:
        if node.size > link.size + (2 if node.tag in ("li", "td", "span") else 0):
            break
        node = page.nodes[node.parent]
    return node


def _current_number(page: Page, row: Node, links: dict[int, Node]) -> int:
    """The number that is marked, leads nowhere or is no link; 0 if there is none."""
    link: Node
    for number, link in links.items():
        if link.has("aria-current") or _CURRENT.around(page, link, link.parent != row.index):
            return number
    pieces: list[Piece] = page.pieces[row.first_piece : row.end_piece]
    plain = [_number_in(piece.text.strip(" |,-·()")) for piece in pieces if not piece.link]
    beside = [number for number in plain if number and number not in links and links.keys() & {number - 1, number + 1}]
    if not beside and len(links) <= _MOST_NUMBERS:
        beside = [number for number, link in links.items() if number + 1 in links and not _target(page, link)]
    # A calendar has many days without a link.
    return beside[0] if 0 < len(set(beside)) <= 2 and sum(map(bool, plain)) <= 4 else 0


def _target(page: Page, link: Node) -> str | None:
    """Where a link leads, if that is another page of this site."""
    href, here = link.get("href").strip(), page.capture.url
    url = absolute_url(page.declared.base_url, href) if href and href[0] != "#" else None
    if not url or not url.startswith("http") or max(len(url), len(here)) > MAX_URL:
        return None
    if url.split("/", 3)[2:3] != here.split("/", 3)[2:3] and host_of(url) != host_of(here):
        return None
    url = url.partition("#")[0]
    return None if "comment-page" in url or is_same_page(here, url) else url
