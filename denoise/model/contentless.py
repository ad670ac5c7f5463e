"""Recognises pages without content: walls, pages that are gone, redirects, and bare templates.

The signs are a notice's name in the title or a heading, its phrases in the text, and its markup. The more text a page
has of its own, the more signs it takes, so an article about captchas is an article.
"""

import re
from dataclasses import dataclass
from itertools import compress
from typing import Literal, NamedTuple

from denoise.crawl.walls import is_wall_address
from denoise.model.frame import FRAME, LONGEST_LEFTOVER, size_outside, unlinked_size, without_banners
from denoise.model.notices import notices, tells_of_removal
from denoise.page.hints import Hint
from denoise.page.nodes import Leaf, Node
from denoise.page.page import Page
from denoise.page.tags import HEADING
from denoise.page.urls import absolute_url

Kind = Literal["blocked", "not_found", "redirect", "empty"]

# The most bytes of its own text that a notice may have, by the number of its signs.
_LONGEST_NOTICE = (-1, 300, 800, 1500, 3000)
_LONGEST_HEADING = 120
_LONGEST_MESSAGE = 1500
# A page with no more links and leaves than this has none of its site's template.
_LINKS_OF_A_BARE_PAGE, _LEAVES_OF_A_BARE_PAGE = 6, 25
_LONGEST_STUB = 4000
# After a longer wait, a refresh renews a page that is meant to be read.
_LONGEST_WAIT_SECONDS = 15
_LONGEST_BYLINE = 80
_SENTENCE = re.compile(r"(?:\S+ ){3}\S+[.?!]$|[\u4e00-\u9fff]{6}[。？！]$")
_WHOLE_PAGE = re.compile(r"[Tt]his (?:article|story|page)|[该該此本]篇?文")
_PRICE = re.compile(r"[$€£¥￥] ?\d|\d ?[€元]")
_OUT_OF_STOCK = re.compile(r"unavailable|\bback\b|again|稍后|暂时")
_PRODUCT = re.compile(r"th(?:is|e) (?:item|product|size|colou?r)|\bstock\b|sold out|商品|库存")
_NEAR_ANCESTORS = 4
_ASIDE = int(Hint.COMMENT | Hint.FOOTER | Hint.SIDEBAR | Hint.POPUP | Hint.RELATED | Hint.CONCEALED | Hint.MENU)
_POST = Hint.FORUM | Hint.COMMENT | Hint.ARTICLE

_MARKUP = {
    "blocked": re.compile(
        rb"""type=["']?password|captcha|turnstile|cf[-_]chl|challenge-(?:form|stage|running|container)|_incapsula_"""
        rb"""|awswaf|geetest|anubis|ddos-guard|(?:class|id)=["'][^"'<>]{0,80}(?:maintenance|consent-?wall)"""
    ),
    "not_found": re.compile(rb"""(?:class|id)=["'][^"'<>]{0,200}(?:error[-_]?404|page[-_]?404|not[-_]?found)"""),
}
# Words that walls leave untranslated, and the reference that they give a visitor to quote.
_WALL_IN_ANY_LANGUAGE = re.compile(
    r"captcha|javascript|cookie|cloudflare|\b(?:ro)?bot|\bvpn\b|\bip\b|\b[0-9a-f-]{16,}\b"
)
_REFRESH = re.compile(r"""\s*(\d{1,9})[\d.]*\s*[;,\s]\s*(?:url\s*=\s*)?["']?([^"']+)""", re.IGNORECASE)
_IN_NOSCRIPT = ".//noscript//meta[@http-equiv]"
_SCRIPTED_CHECK = re.compile(rb"document\.cookie|location\.reload|eval\(")
_SCRIPTED_MOVE = re.compile(rb"""location(?:\.href\s*=|\s*=|\.replace\(|\.assign\()\s*["']([^"'\\]+)["']\s*[;)<\n]""")


class Contentless(NamedTuple):
    page_type: Kind
    # Where a `redirect` leads.
    moved_to: str | None = None


@dataclass
class _ShortPage:
    """A page with little text of its own. Its texts are in lower case."""

    headings: list[str]
    # What it says: its own text, or without any, all that is no link.
    message: list[str]
    own_size: int
    is_bare: bool
    _source: bytes
    has_read_source: bool = False

    @property
    def source(self) -> bytes:
        self.has_read_source = True
        return self._source

    def is_named(self, kind: str) -> bool:
        return any(map(notices()[kind].is_named_by, self.headings))

    def signs_of(self, kind: str) -> int:
        notice, is_named = notices()[kind], self.is_named(kind)
        if not is_named and self.own_size > _LONGEST_NOTICE[2 + self.is_bare]:
            return 0
        phrases = [notice.phrases_in(text) for text in self.message]
        # One line of a short post may ask its reader to sign in. In a notice such lines are much of the text.
        size = sum(len(text) for text, found in zip(self.message, phrases, strict=True) if found)
        is_said = is_named or not self.own_size or 3 * size > sum(map(len, self.message))
        signs = is_named + min(sum(phrases), 2) * is_said
        # Ordinary pages have login forms too, so in a template markup only confirms.
        if kind in _MARKUP and (signs or (self.is_bare and self.own_size <= _LONGEST_NOTICE[2])):
            signs += bool(_MARKUP[kind].search(self.source.lower()))
        if kind == "blocked" and self.is_bare and not signs:
            signs += len(set(_WALL_IN_ANY_LANGUAGE.findall(" ".join(self.message)))) > 1
        signs += bool(signs and self.is_bare)
        return signs if self.own_size <= _LONGEST_NOTICE[min(signs, len(_LONGEST_NOTICE) - 1)] else 0


def find_contentless(page: Page, kept: list[bool], is_template: list[bool]) -> tuple[Contentless | None, bool]:
    """Why a page has no content, or None if it has some; and whether its bytes were searched to decide that.

    `kept` marks the leaves that seem to be content.
    """
    if unlinked_size(page, kept) > _LONGEST_NOTICE[-1]:
        return None, False
    own = without_banners(page, kept)
    short = _short_page(page, own)
    return _judge(page, short, own, is_template), short.has_read_source


def _judge(page: Page, short: _ShortPage, own: list[bool], is_template: list[bool]) -> Contentless | None:
    blocked, not_found = short.signs_of("blocked"), short.signs_of("not_found")
    # A page that is wrongly called gone is deleted from a search index, so a wall wins a tie.
    # But a page that is headed "404" may well say "try again later".
    is_headed_so = not_found and short.is_named("not_found") and not short.is_named("blocked")
    is_removed = short.own_size <= _LONGEST_NOTICE[2] and not blocked and _is_removed(page, own)
    if not_found > blocked or (is_headed_so and not_found == blocked) or is_removed:
        return Contentless("not_found")
    target = _target(page, short) if short.own_size <= _LONGEST_NOTICE[2] else None
    # A redirect may be headed "Please wait" too, but it has none of a wall's sentences.
    if target and not (blocked and any(map(notices()["blocked"].phrases_in, short.message))):
        is_wall = is_wall_address(target) or b"document.cookie" in short.source[:_LONGEST_STUB]
        return Contentless("blocked") if is_wall else Contentless("redirect", target)
    if blocked:
        return Contentless("blocked")
    # Nothing may be kept of a list of links, and yet its page is not empty.
    if any(own) or size_outside(page, FRAME, is_template) > LONGEST_LEFTOVER:
        return None
    # An empty page is deleted too. A dialog, a few words without a template, or a script alone may be a wall.
    may_be_wall = size_outside(page, FRAME & ~Hint.POPUP, is_template) > LONGEST_LEFTOVER
    if short.is_bare:
        may_be_wall |= size_outside(page, Hint.MENU | Hint.FOOTER, is_template) > 0
        may_be_wall |= not page.leaves and bool(_SCRIPTED_CHECK.search(short.source))
    return Contentless("blocked" if may_be_wall or short.signs_of("redirect") else "empty")


def _is_removed(page: Page, own: list[bool]) -> bool:
    """Whether a removal notice stands in place of the text. The headline and the byline may have stayed."""
    lines = [leaf for leaf in page.leaves if leaf.link_size < leaf.size]
    # A line as short as a notice is not always kept.
    notice = next((leaf for leaf in lines if _may_be_notice(page, leaf, own)), None)
    if notice is None:
        return False
    others = [leaf for leaf in lines if own[leaf.index] and leaf is not notice and leaf.block.tag not in HEADING]
    before = [leaf.text for leaf in others if leaf.index < notice.index]
    # After a sentence, a notice may be about a video or a reply.
    follows_text = any(len(text) > _LONGEST_BYLINE or _SENTENCE.search(text) for text in before)
    if follows_text and not _WHOLE_PAGE.search(notice.text):
        return False
    rest = [leaf for leaf in others if not tells_of_removal(leaf.text.lower())]
    if any(_is_another_post(page, leaf, notice) for leaf in rest):
        return False
    return sum(leaf.size for leaf in rest) <= _LONGEST_NOTICE[1]


def _may_be_notice(page: Page, leaf: Leaf, own: list[bool]) -> bool:
    if len(leaf.text) > _LONGEST_NOTICE[2]:
        return False
    node = leaf.block
    for _ in range(0 if own[leaf.index] else min(node.depth - 1, _NEAR_ANCESTORS)):
        if node.hints & _ASIDE:
            return False
        node = page.nodes[node.parent]
    return tells_of_removal(leaf.text.lower())


def _is_another_post(page: Page, leaf: Leaf, notice: Leaf) -> bool:
    """The posts of a thread are elements of one kind, side by side. The paragraphs of one notice are too."""
    for post, other in zip(_lineage(page, notice)[::-1], _lineage(page, leaf)[::-1], strict=False):
        if post is not other:
            is_alike = post.code == other.code and post.name == other.name
            is_post = post.hints & _POST or post.tag in ("li", "tr")
            is_wrapped = post is not notice.block and leaf.path == notice.path
            return bool(is_alike and (is_post or is_wrapped))
    return False


def _lineage(page: Page, leaf: Leaf) -> list[Node]:
    """A leaf's block and the elements round it, below <body>."""
    lineage, node = [], leaf.block
    while node.depth > 1:
        lineage.append(node)
        node = page.nodes[node.parent]
    return lineage


def _short_page(page: Page, own: list[bool]) -> _ShortPage:
    own_size, said, size = unlinked_size(page, own), [], 0
    for leaf in compress(page.leaves, own) if own_size else page.leaves:
        if leaf.link_size < leaf.size and size < _LONGEST_MESSAGE:
            said.append(leaf)
            size += leaf.size
    message = [leaf.text[:_LONGEST_MESSAGE].lower() for leaf in said]
    # What a shop says of its stock sounds like a site that is down.
    has_price = any(map(_PRICE.search, message))
    message = ["" if _OUT_OF_STOCK.search(text) and (has_price or _PRODUCT.search(text)) else text for text in message]
    opening = [
        leaf.text for leaf in said[:2] if own_size and (leaf.block.tag in HEADING or leaf.text.startswith("404"))
    ]
    headlines = [leaf.text for leaf in page.leaves if leaf.block.tag == "h1"][:2]
    headings = {page.declared.title, *headlines, *opening}
    is_small = len(page.leaves) <= _LEAVES_OF_A_BARE_PAGE
    return _ShortPage(
        headings=[heading.lower() for heading in headings if 0 < len(heading) <= _LONGEST_HEADING],
        message=message,
        own_size=own_size,
        is_bare=is_small and sum(leaf.links for leaf in page.leaves) <= _LINKS_OF_A_BARE_PAGE,
        _source=page.capture.body,
    )


def _target(page: Page, short: _ShortPage) -> str | None:
    """Where the page sends its visitor: by a refresh, by a script that is all it has, or by saying so."""
    declared, root = page.declared, page.nodes[0].element
    address = None
    refresh = _REFRESH.match(page.capture.refresh or declared.first("refresh"))
    # A refresh in <noscript> leads to a plainer view of a page that is still there.
    if refresh and int(refresh[1]) <= _LONGEST_WAIT_SECONDS and root.find(_IN_NOSCRIPT) is None:
        address = refresh[2]
    elif short.is_bare and len(short.source) <= _LONGEST_STUB:
        says_so, script = short.signs_of("redirect"), _SCRIPTED_MOVE.search(short.source)
        if script and (says_so or not short.own_size):
            address = script[1].decode(errors="replace")
        elif says_so:
            links = {link.get("href") for link in root.iterfind(".//a[@href]")}
            address = links.pop() if len(links) == 1 else declared.canonical
    target = address and absolute_url(declared.base_url, address.strip())
    here = absolute_url(page.capture.url, "")
    return target if target and target.startswith("http") and target.partition("#")[0] != here else None
