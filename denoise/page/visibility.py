"""Which text a reader would see, without running the page's scripts or style sheets."""

from __future__ import annotations

import re

import cython

from denoise import views
from denoise.page.conventions import Convention
from denoise.page.nodes import Node, Run
from denoise.page.selectors import KEEP
from denoise.page.tags import BLOCK, HEADING, NAMES, UNSEEN, by_code, tag_set
from denoise.page.unfolding import hidden_articles, hide_teasers, panels

_KEEP = cython.declare(cython.int, KEEP)
_HIDDEN = cython.declare(cython.int, Convention.HIDDEN)
_OFTEN_HIDDEN = cython.declare(cython.int, Convention.OFTEN_HIDDEN)
_TOOLTIP = cython.declare(cython.int, Convention.TOOLTIP)
_TINY = cython.declare(cython.int, Convention.TINY)
_FOR_SCREEN_READERS = cython.declare(cython.int, Convention.FOR_SCREEN_READERS)
_LINE_NUMBER = cython.declare(cython.int, Convention.LINE_NUMBER)

_IS_UNSEEN = cython.declare(bytes, by_code(UNSEEN))
# libxml2 does not know that some of these have no content, and puts what follows them inside.
_IS_NEVER_HIDDEN = cython.declare(bytes, by_code(tag_set("html body embed source track wbr")))
_IS_HIDDEN_UNLESS_OPEN = cython.declare(bytes, by_code(tag_set("noscript dialog")))
_NUMBERS = re.compile(r"[0-9][0-9\s.:|]*", re.ASCII)
_PERMALINK_OR_BACKLINK = "#¶§🔗⚓↩⤴\ufe0e\ufe0f\u200b"
_PERMALINK_IN_WORDS = ("link", "Permalink", "permalink", "anchor")
_LONGEST_SIGN = cython.declare(cython.int, 9)

# A browser ends an open element at the start of one of these, even where libxml2 nests the two.
_ENDERS = {
    "p": BLOCK - tag_set("html body"),
    "select": BLOCK - tag_set("hr"),
    "li": tag_set("li"),
    **dict.fromkeys(("dd", "dt"), tag_set("dd dt")),
    **dict.fromkeys(("td", "th"), tag_set("td th tr")),
    **dict.fromkeys(("rt", "rp"), tag_set("rb")),
}
_ENDERS_BY_CODE = cython.declare(list, [by_code(_ENDERS.get(name, frozenset())) for name in NAMES])
# A start tag ends nothing outside one of these. That of an item or a cell does reach through a <div>.
_SHIELD = BLOCK | UNSEEN | tag_set("noscript button")
_SHIELDS = (by_code(_SHIELD), by_code(_SHIELD - tag_set("div p")))
# A browser opens these again after it has ended them.
_FORMATTING = tag_set("a b big code em font i nobr s small strike strong tt u")


def mark_hidden(nodes: list[Node], runs: list[Run]) -> None:
    """Set `is_hidden`. An element that a site's selectors keep does not hide itself."""
    ends: views.Ints = _ends_in_browser(nodes)
    hiders: list[Node] = [node for node in nodes if _hides_itself(nodes, runs, node) and node.verdict != _KEEP]
    never_shown: list[Node] = [node for node in nodes if _IS_UNSEEN[node.code]]
    never_shown += [node for node in _furniture(nodes, runs) if node.verdict != _KEEP]
    _hide(nodes, never_shown, ends)

    articles: list[Node] = hidden_articles(nodes, runs, hiders)
    unfolded: set[Node] = _with_ancestors(nodes, articles)
    hiders = [node for node in hiders if node not in unfolded]
    unfolded = set(panels(nodes, runs, hiders))
    _hide(nodes, [node for node in hiders if node not in unfolded], ends)
    if articles:
        hide_teasers(nodes, runs, articles)


@cython.cfunc
def _hides_itself(nodes: list[Node], runs: list[Run], node: Node) -> cython.bint:
    if _IS_HIDDEN_UNLESS_OPEN[node.code] and not node.has("open"):
        return True
    if not node.conventions or _IS_NEVER_HIDDEN[node.code]:
        return False
    if node.conventions & _HIDDEN or (node.conventions & _TINY and node.end == node.index + 1):
        return True
    if node.conventions & _OFTEN_HIDDEN and (nodes[node.parent].cell or node.tag not in BLOCK):
        return True
    if node.conventions & _TOOLTIP and _explains_term(nodes[node.parent], node):
        return True
    if not node.conventions & _FOR_SCREEN_READERS or not node.ink:
        return False
    # The bar of a fraction is drawn, and so is the icon that such words stand for when they are all of a cell.
    is_bar: cython.bint = node.ink == 1 and runs[node.first_run].trimmed() == "/"
    return not is_bar and not (node.cell and nodes[node.cell].ink == node.ink)


@cython.cfunc
def _explains_term(term: Node, tooltip: Node) -> cython.bint:
    """An explanation ends the inline element of its term, and is the longer of the two."""
    is_last: cython.bint = term.first_run < tooltip.first_run and tooltip.end_run == term.end_run
    return is_last and not term.is_block and 2 * tooltip.ink > term.ink and not tooltip.has("title")


@cython.cfunc
def _furniture(nodes: list[Node], runs: list[Run]) -> list[Node]:
    """What is shown but is no part of the text: the numbers and buttons of code, and signs that link within a page."""
    found: list[Node] = []
    gutters: list[Node] = []
    for node in nodes:
        if (node.pre and node.tag == "button") or (node.link == node.index and _is_permalink(nodes, runs, node)):
            found.append(node)
        if node.conventions & _LINE_NUMBER and (node.pre or node.tag in BLOCK):
            # Of those that nest, the innermost holds the numbers.
            if gutters and gutters[-1].end_run > node.first_run:
                gutters.pop()
            gutters.append(node)
    for node in gutters:
        if _NUMBERS.fullmatch("".join([run.trimmed() for run in runs[node.first_run : node.end_run]])):
            found.append(node)
    return found


@cython.cfunc
def _is_permalink(nodes: list[Node], runs: list[Run], link: Node) -> cython.bint:
    if not link.index or link.ink > _LONGEST_SIGN or link.end_run != link.first_run + 1:
        return False
    text: str = runs[link.first_run].trimmed()
    return not text.strip(_PERMALINK_OR_BACKLINK) or (text in _PERMALINK_IN_WORDS and nodes[link.parent].tag in HEADING)


@cython.cfunc
def _hide(nodes: list[Node], hiders: list[Node], ends: views.Ints) -> cython.void:
    """Hide these nodes and all that they hold."""
    reach: views.Ints = views.zero_ints(len(nodes))
    for node in hiders:
        reach[node.index] = ends[node.index] or node.end
    hidden_until: cython.int = 0
    for node in nodes:
        hidden_until = max(hidden_until, reach[node.index])
        node.is_hidden |= node.index < hidden_until


@cython.cfunc
def _with_ancestors(nodes: list[Node], chosen: list[Node]) -> set[Node]:
    found: set[Node] = set()
    for node in chosen:
        while node not in found:
            found.add(node)
            node = nodes[node.parent]
    return found


@cython.cfunc
def _ends_in_browser(nodes: list[Node]) -> views.Ints:
    """Where a start tag ends a node early, as in `<p><span hidden>a<p>b`; 0 for the other nodes."""
    ends: views.Ints = views.zero_ints(len(nodes))
    scopes: views.Ints = views.zero_ints(len(nodes))
    is_shield: bytes
    for is_shield in _SHIELDS:
        ended: set[int] = set()
        for node in nodes:
            scope: Node = nodes[scopes[node.parent]]
            scopes[node.index] = node.index if is_shield[node.code] else scope.index
            is_ender: bytes = _ENDERS_BY_CODE[scope.code]
            if is_ender[node.code] and scope.index not in ended:
                ended.add(scope.index)
                _end_ancestors(nodes, node, scope, ends)
    return ends


@cython.cfunc
def _end_ancestors(nodes: list[Node], ender: Node, scope: Node, ends: views.Ints) -> cython.void:
    node: Node = ender
    while node is not scope:
        node = nodes[node.parent]
        if node.tag not in _FORMATTING:
            ends[node.index] = min(ender.index, ends[node.index] or node.end)
