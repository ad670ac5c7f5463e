"""Which text a reader would see, without running the page's scripts or style sheets."""

import numpy as np
import pyarrow.compute as pc

from denoise.arrays import Bools, Ints, matching
from denoise.page.conventions import Convention
from denoise.page.elements import Elements
from denoise.page.runs import Runs
from denoise.page.tags import BLOCK, CODES, HEADING, NAMES, UNSEEN, tag_set
from denoise.page.unfolding import hidden_articles, panels, teasers

# libxml2 does not know that some of these have no content, and puts what follows them inside.
_NEVER_HIDDEN = tag_set("html body embed source track wbr")
_HIDDEN_UNLESS_OPEN = tag_set("noscript dialog")
_PERMALINK_OR_BACKLINK = "^[#¶§🔗⚓↩⤴\ufe0e\ufe0f\u200b]+$"
_PERMALINK_IN_WORDS = "^(?:link|[Pp]ermalink|anchor)$"
_LONGEST_SIGN = 9

# `_ENDED_BY[a, b]`: whether a browser ends an open `a` at the start of a `b`, even where libxml2 nests the two.
_ENDED_BY = np.zeros((len(NAMES), len(NAMES)), bool)
for _open, _enders in {
    "p": BLOCK & ~tag_set("html body"),
    "select": BLOCK & ~tag_set("hr"),
    "li": tag_set("li"),
    "dd dt": tag_set("dd dt"),
    "td th": tag_set("td th tr"),
    "rt rp": tag_set("rb"),
}.items():
    _ENDED_BY[tag_set(_open)] = _enders
# A start tag ends nothing outside one of these. That of an item or a cell does reach through a <div>.
_SHIELD = BLOCK | UNSEEN | tag_set("noscript button")
_SHIELDS = (_SHIELD, _SHIELD & ~tag_set("div p"))
# A browser opens these again after it has ended them.
_FORMATTING = tag_set("a b big code em font i nobr s small strike strong tt u")


def find_hidden(elements: Elements, runs: Runs, link: Ints, shown: Bools) -> Bools:
    """Whether each element is hidden, by itself or by an ancestor. `shown` elements do not hide themselves.

    `link` is each element's closest <a>, or -1.
    """
    end = _ends_in_browser(elements)
    hides = (_hides_itself(elements) | _is_hidden_by_convention(elements, runs)) & ~shown
    gone = elements.within(UNSEEN[elements.tag] | _is_furniture(elements, runs, link) & ~shown, end)
    in_link = link[runs.element] >= 0
    articles = hidden_articles(elements, runs, hides, gone, in_link)
    hiding = hides.nonzero()[0]
    hides[hiding] = articles.searchsorted(hiding) == articles.searchsorted(elements.end[hiding])
    hides[panels(elements, runs, hides, gone, in_link)] = False
    hidden: Bools = gone | elements.within(hides, end)
    return hidden | teasers(elements, runs, hidden, articles)


def _hides_itself(elements: Elements) -> Bools:
    hides: Bools = _HIDDEN_UNLESS_OPEN[elements.tag]
    hides[elements.markup.having("open")] = False
    hidden = elements.markup.attribute("hidden")
    hides[hidden.element[pc.not_equal(hidden.values, "until-found").to_numpy(zero_copy_only=False)]] = True
    hides[elements.following(Convention.HIDDEN)] = True
    hides[_NEVER_HIDDEN[elements.tag]] = False
    return hides


def _is_hidden_by_convention(elements: Elements, runs: Runs) -> Bools:
    hides = np.zeros(len(elements), bool)
    tiny = elements.following(Convention.TINY)
    hides[tiny[elements.end[tiny] == tiny + 1]] = True
    often = elements.following(Convention.OFTEN_HIDDEN)
    in_cell = ~elements.is_root[elements.cell[elements.parent[often]]]
    hides[often[in_cell | ~BLOCK[elements.tag[often]]]] = True

    spoken = elements.following(Convention.FOR_SCREEN_READERS)
    # The bar of a fraction is drawn, and so is the icon that such words stand for when they are all of a cell.
    is_drawn = matching(runs.texts_in(spoken), "^/$") | (runs.ink_in(spoken) == 0)
    is_drawn |= ~elements.is_root[cell := elements.cell[spoken]] & (runs.ink_in(cell) == runs.ink_in(spoken))
    hides[spoken[~is_drawn]] = True
    hides[_NEVER_HIDDEN[elements.tag]] = False
    return hides


def _is_furniture(elements: Elements, runs: Runs, link: Ints) -> Bools:
    """What is shown but is no part of the text: the numbers and buttons of code, and signs that link within a page."""
    is_furniture: Bools = (elements.tag == CODES["button"]) & elements.in_code
    numbers = elements.following(Convention.LINE_NUMBER)
    numbers = numbers[elements.in_code[numbers] | BLOCK[elements.tag[numbers]]]
    texts = runs.texts_in(numbers)
    is_whole = pc.binary_length(texts).to_numpy() == runs.ink_in(numbers)
    is_furniture[numbers[is_whole & matching(texts, r"^[0-9][0-9\s.:|]*$")]] = True

    short = ((runs.ink <= _LONGEST_SIGN) & (runs.ink > 0) & (link[runs.element] >= 0)).nonzero()[0]
    texts, in_heading = runs.trimmed.take(short), HEADING[elements.tag[elements.parent[link[runs.element[short]]]]]
    is_sign = matching(texts, _PERMALINK_OR_BACKLINK)
    is_sign[in_heading] |= matching(texts.filter(in_heading), _PERMALINK_IN_WORDS)
    signs = short[is_sign]
    links = link[runs.element[signs]]
    is_furniture[links[runs.ink_in(links) == runs.ink[signs]]] = True
    return is_furniture


def _ends_in_browser(elements: Elements) -> Ints:
    """Like `elements.end`, but an element also ends where a start tag implies it: `<p><span hidden>a<p>b`."""
    tag, end = elements.tag, elements.end
    for shields in _SHIELDS:
        scope = elements.nearest(shields[tag])
        around = scope[elements.parent]
        if len(enders := _ENDED_BY[tag[around], tag].nonzero()[0]):
            first_ender = np.full(len(elements), len(elements))
            first_ender[around[enders[::-1]]] = enders[::-1]
            ender = first_ender[scope]
            end = np.where((ender > np.arange(len(elements))) & (ender < end) & ~_FORMATTING[tag], ender, end)
    return end
