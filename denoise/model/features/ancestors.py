# cython: infer_types=True
"""What the classes, ids and roles of a leaf's ancestors say about it."""

from __future__ import annotations

import cython
from cython.cimports.libc.math import floor, sqrt

from denoise import views
from denoise.model.features.blocks import Totals
from denoise.model.features.measures import Measures, ratio
from denoise.page.hints import Hint
from denoise.page.labels import Label
from denoise.page.page import Page

_HINTS = [hint for hint in Hint if hint not in (Hint.TITLE, Hint.ADVERT)]
_PAGE_WIDE = (Hint.ARTICLE, Hint.COMMENT, Hint.FORUM, Hint.PRODUCT, Hint.MAIN, Hint.LIST)
# For each hint: its flag, the name of its measure, and that of its share of the page if that is one too.
_MEASURED = [
    (hint.value, f"in_{hint.name}_hint".lower(), f"page_{hint.name}_share".lower() if hint in _PAGE_WIDE else None)
    for hint in _HINTS
]
_OF_A_WRAPPER = cython.declare(cython.double, 1)
_OF_A_SPECK = cython.declare(cython.double, 33)
# An element that holds this much of a page is a wrapper, whatever it is called.
_WRAPPER_SHARE = cython.declare(cython.double, 0.9)
_FRAME = cython.declare(cython.int, Hint.MENU | Hint.FOOTER | Hint.POPUP)
_LARGEST_FRAME = cython.declare(cython.double, 0.4)


@cython.final
@cython.no_gc
@cython.cclass
class Ancestor:
    """The root, or an element that holds text and has a name or a hint."""

    index: cython.int
    parent: cython.int
    first_leaf: cython.int
    end_leaf: cython.int
    hints: cython.int
    classes: Label
    id: Label
    # By its share of the page's text, prose counting most.
    is_wrapper: cython.bint
    smallness: float
    # Whether it is, or lies in, a small part of the page that is marked as a menu, a footer or the like.
    is_framed: cython.bint


@cython.final
@cython.cclass
class Ancestors:
    # In document order, so each comes after its parent.
    all: list[Ancestor]
    # The index of the closest one round each leaf.
    of_leaf: views.Ints

    def __init__(self, page: Page, prose: Totals) -> None:
        self.all, self.of_leaf = [], views.zero_ints(len(page.leaves))
        home: views.Ints = views.zero_ints(len(page.nodes))
        whole = prose.whole + 3 * len(page.leaves)
        for node in page.nodes:
            home[node.index] = home[node.parent]
            if node.index and not (node.end_leaf > node.first_leaf and (node.hints or node.name)):
                continue
            ancestor: Ancestor = Ancestor.__new__(Ancestor)
            ancestor.index, ancestor.parent = len(self.all), home[node.parent]
            ancestor.first_leaf, ancestor.end_leaf = node.first_leaf, node.end_leaf
            ancestor.hints, ancestor.classes, ancestor.id = node.hints, node.classes, node.id
            share = ratio(prose.between(node.first_leaf, node.end_leaf) + 3 * (node.end_leaf - node.first_leaf), whole)
            ancestor.is_wrapper = share >= _WRAPPER_SHARE
            ancestor.smallness = floor(_OF_A_SPECK - sqrt(share) * (_OF_A_SPECK - _OF_A_WRAPPER))
            ancestor.is_framed = node.index != 0 and (
                self.all[ancestor.parent].is_framed or (node.hints & _FRAME != 0 and share < _LARGEST_FRAME)
            )
            home[node.index] = ancestor.index
            self.all.append(ancestor)
        for leaf in page.leaves:
            self.of_leaf[leaf.index] = home[leaf.node.index]

    @cython.ccall
    def is_framed(self, leaf: cython.int) -> cython.bint:
        return self.all[self.of_leaf[leaf]].is_framed


def put_hints(ancestors: Ancestors, prose: Totals, measures: Measures) -> None:
    """For each hint, how small a part of the page the closest ancestor that has it is; 0 if none has.

    So a sidebar of links differs from a page-wide wrapper that happens to be called "with-sidebar".
    """
    closest: views.Doubles = views.zero_doubles(len(ancestors.all))
    nowhere: views.Doubles = views.zero_doubles(len(ancestors.all))
    present: cython.int = 0
    for ancestor in ancestors.all:
        present |= ancestor.hints
    hint: cython.int
    for hint, name, page_share in _MEASURED:
        closest[0] = prose_inside = 0.0
        for at in range(len(ancestors.all) if present & hint else 0):
            ancestor = ancestors.all[at]
            inherited = closest[ancestor.parent]
            closest[ancestor.index] = ancestor.smallness if ancestor.hints & hint else inherited
            if ancestor.hints & hint and not inherited:
                prose_inside += prose.between(ancestor.first_leaf, ancestor.end_leaf)
        measures.put_each(name, closest if present & hint else nowhere, ancestors.of_leaf)
        if page_share:
            measures.put_for_page(page_share, ratio(prose_inside, prose.whole))
