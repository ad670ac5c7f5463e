"""Recognises pages without content: walls, pages that are gone, redirects, and bare templates.

The signs are a notice's name in the title or a heading, its phrases in the text, and its markup. The more text a page
has of its own, the more signs it takes, so an article about captchas is an article.
"""

import re
from dataclasses import dataclass
from typing import Literal, NamedTuple

from denoise.arrays import Bools, sums_between
from denoise.crawl.walls import is_wall_address
from denoise.model.frame import FRAME, LONGEST_LEFTOVER, in_banners, size_outside
from denoise.model.notices import notices, tells_of_removal
from denoise.page.batch import PageBatch
from denoise.page.hints import Hint
from denoise.page.selectors import KEEP
from denoise.page.tags import CODES, HEADING
from denoise.page.tree import parse_tree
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
_ASIDE = Hint.COMMENT | Hint.FOOTER | Hint.SIDEBAR | Hint.POPUP | Hint.RELATED | Hint.CONCEALED | Hint.MENU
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


@dataclass(frozen=True)
class _ShortPage:
    """A page with little text of its own. Its texts are in lower case."""

    headings: list[str]
    # What it says: its own text, or without any, all that is no link.
    message: list[str]
    own_size: int
    is_bare: bool
    source: bytes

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


def find_contentless(batch: PageBatch, kept: Bools, is_template: Bools) -> list[Contentless | None]:
    """For each page, why it has no content; None if it has some. `kept` marks the leaves that seem to be content."""
    leaves = batch.leaves
    size = leaves.size - leaves.link_size
    found: list[Contentless | None] = [None] * len(batch.captures)
    short_pages = (sums_between(size * kept, leaves.page_bounds) <= _LONGEST_NOTICE[-1]).nonzero()[0]
    if len(short_pages):
        own = kept & (~in_banners(batch, kept, short_pages) | (batch.verdict == KEEP))
        own_size = sums_between(size * own, leaves.page_bounds)
        for page in short_pages.tolist():
            found[page] = _judge(batch, page, own, is_template, int(own_size[page]))
    return found


def _judge(batch: PageBatch, page: int, own: Bools, is_template: Bools, own_size: int) -> Contentless | None:
    first, end = batch.leaves.page_bounds[page : page + 2]
    short = _short_page(batch, page, own, own_size)
    blocked, not_found = short.signs_of("blocked"), short.signs_of("not_found")
    # A page that is wrongly called gone is deleted from a search index, so a wall wins a tie.
    # But a page that is headed "404" may well say "try again later".
    is_headed_so = not_found and short.is_named("not_found") and not short.is_named("blocked")
    is_removed = own_size <= _LONGEST_NOTICE[2] and not blocked and _is_removed(batch, page, own)
    if not_found > blocked or (is_headed_so and not_found == blocked) or is_removed:
        return Contentless("not_found")
    target = _target(batch, page, short) if own_size <= _LONGEST_NOTICE[2] else None
    # A redirect may be headed "Please wait" too, but it has none of a wall's sentences.
    if target and not (blocked and any(map(notices()["blocked"].phrases_in, short.message))):
        is_wall = is_wall_address(target) or b"document.cookie" in short.source[:_LONGEST_STUB]
        return Contentless("blocked") if is_wall else Contentless("redirect", target)
    if blocked:
        return Contentless("blocked")
    # Nothing may be kept of a list of links, and yet its page is not empty.
    if own[first:end].any() or size_outside(batch, page, FRAME, is_template) > LONGEST_LEFTOVER:
        return None
    # An empty page is deleted too. A dialog, a few words without a template, or a script alone may be a wall.
    may_be_wall = size_outside(batch, page, FRAME & ~Hint.POPUP, is_template) > LONGEST_LEFTOVER
    if short.is_bare:
        may_be_wall |= size_outside(batch, page, Hint.MENU | Hint.FOOTER, is_template) > 0
        may_be_wall |= first == end and bool(_SCRIPTED_CHECK.search(short.source))
    return Contentless("blocked" if may_be_wall or short.signs_of("redirect") else "empty")


def _is_removed(batch: PageBatch, page: int, own: Bools) -> bool:
    """Whether a removal notice stands in place of the text. The headline and the byline may have stayed."""
    leaves, elements = batch.leaves, batch.elements
    first, end = leaves.page_bounds[page : page + 2].tolist()
    lines = [leaf for leaf in range(first, end) if leaves.link_size[leaf] < leaves.size[leaf]]
    # A line as short as a notice is not always kept.
    notice = next((leaf for leaf in lines if _may_be_notice(batch, leaf, own)), None)
    if notice is None:
        return False
    others = [leaf for leaf in lines if own[leaf] and leaf != notice and not HEADING[elements.tag[leaves.block[leaf]]]]
    before = [leaves.texts[leaf] for leaf in others if leaf < notice]
    # After a sentence, a notice may be about a video or a reply.
    follows_text = any(len(text) > _LONGEST_BYLINE or _SENTENCE.search(text) for text in before)
    if follows_text and not _WHOLE_PAGE.search(leaves.texts[notice]):
        return False
    rest = [leaf for leaf in others if not tells_of_removal(leaves.texts[leaf].lower())]
    if any(_is_another_post(batch, leaf, notice) for leaf in rest):
        return False
    return sum(leaves.size[leaf] for leaf in rest) <= _LONGEST_NOTICE[1]


def _may_be_notice(batch: PageBatch, leaf: int, own: Bools) -> bool:
    text, elements = batch.leaves.texts[leaf], batch.elements
    if len(text) > _LONGEST_NOTICE[2] or not tells_of_removal(text.lower()):
        return False
    hints = [elements.hints[element] for element in _lineage(batch, leaf)[:_NEAR_ANCESTORS]]
    return bool(own[leaf]) or not any(hint & _ASIDE.value for hint in hints)


def _is_another_post(batch: PageBatch, leaf: int, notice: int) -> bool:
    """The posts of a thread are elements of one kind, side by side. The paragraphs of one notice are too."""
    elements = batch.elements
    for post, other in zip(_lineage(batch, notice)[::-1], _lineage(batch, leaf)[::-1], strict=False):
        if post != other:
            is_alike = elements.tag[post] == elements.tag[other] and elements.name[post] == elements.name[other]
            is_post = elements.hints[post] & _POST.value or elements.tag[post] in (CODES["li"], CODES["tr"])
            is_wrapped = post != batch.leaves.block[notice] and batch.leaves.path[leaf] == batch.leaves.path[notice]
            return bool(is_alike and (is_post or is_wrapped))
    return False


def _lineage(batch: PageBatch, leaf: int) -> list[int]:
    """A leaf's block and the elements round it, below <body>."""
    lineage, element = [], int(batch.leaves.block[leaf])
    while batch.elements.depth[element] > 1:
        lineage.append(element)
        element = int(batch.elements.parent[element])
    return lineage


def _short_page(batch: PageBatch, page: int, own: Bools, own_size: int) -> _ShortPage:
    leaves, declared = batch.leaves, batch.declared[page]
    first, end = leaves.page_bounds[page : page + 2]
    is_text = leaves.link_size[first:end] < leaves.size[first:end]
    chosen = first + (is_text & own[first:end] if own_size else is_text).nonzero()[0]
    chosen = chosen[leaves.size[chosen].cumsum() - leaves.size[chosen] < _LONGEST_MESSAGE]
    message = [leaves.texts[leaf][:_LONGEST_MESSAGE].lower() for leaf in chosen.tolist()]
    # What a shop says of its stock sounds like a site that is down.
    has_price = any(map(_PRICE.search, message))
    message = ["" if _OUT_OF_STOCK.search(text) and (has_price or _PRODUCT.search(text)) else text for text in message]
    tag = batch.elements.tag[leaves.block[first:end]]
    opening = [
        leaf for leaf in chosen[:2] if own_size and (HEADING[tag[leaf - first]] or leaves.texts[leaf].startswith("404"))
    ]
    headlines = first + (tag == CODES["h1"]).nonzero()[0][:2]
    headings = {declared.title, *(leaves.texts[leaf] for leaf in (*headlines, *opening))}
    return _ShortPage(
        headings=[heading.lower() for heading in headings if 0 < len(heading) <= _LONGEST_HEADING],
        message=message,
        own_size=own_size,
        is_bare=int(leaves.link_bounds[end] - leaves.link_bounds[first]) <= _LINKS_OF_A_BARE_PAGE
        and int(end - first) <= _LEAVES_OF_A_BARE_PAGE,
        source=batch.captures[page].body,
    )


def _target(batch: PageBatch, page: int, short: _ShortPage) -> str | None:
    """Where the page sends its visitor: by a refresh, by a script that is all it has, or by saying so."""
    declared, capture = batch.declared[page], batch.captures[page]
    address = None
    refresh = _REFRESH.match(capture.refresh or declared.first("refresh"))
    # A refresh in <noscript> leads to a plainer view of a page that is still there.
    if refresh and int(refresh[1]) <= _LONGEST_WAIT_SECONDS and parse_tree(capture).find(_IN_NOSCRIPT) is None:
        address = refresh[2]
    elif short.is_bare and len(short.source) <= _LONGEST_STUB:
        says_so, script = short.signs_of("redirect"), _SCRIPTED_MOVE.search(short.source)
        if script and (says_so or not short.own_size):
            address = script[1].decode(errors="replace")
        elif says_so:
            links = {link.get("href") for link in parse_tree(capture).iterfind(".//a[@href]")}
            address = links.pop() if len(links) == 1 else declared.canonical
    target = address and absolute_url(declared.base_url, address.strip())
    is_elsewhere = target and target.startswith("http") and target.partition("#")[0] != absolute_url(capture.url, "")
    return target if is_elsewhere else None
