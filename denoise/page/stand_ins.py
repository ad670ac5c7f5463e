"""Pictures that stand for text: the image of a formula, and an icon that is all of a table's cell."""

import html
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from denoise.arrays import Bools, Ints, changes, matching
from denoise.page.conventions import Convention
from denoise.page.elements import Elements
from denoise.page.formulas import tidy_tex
from denoise.page.markup import unescaped
from denoise.page.runs import Runs
from denoise.page.tags import BLOCK, CELL, CODES

_FORMULA_ADDRESS = r"latex\.|/equation\?|/math/|m(?:ath|ime)tex|[?;]tex=|cht=tx|ql-cache"
_WORDS_OR_FILE = r"^[^\\^={]*\pL{4}[^\\^={]*$"
# An icon's name is a word or two. A longer text describes a picture, and one with a dot is a file's name.
_ICON_NAME = r"^[^\s.]{1,20}(?: [^\s.]{1,12})?$"
_WIDE = r"^(?:[5-9][0-9]|[0-9]{3})"
_SIGNS = {Convention.TICK: "✓", Convention.CROSS: "✗"}


class StandIns(NamedTuple):
    """In document order. Texts are escaped like runs."""

    element: Ints
    texts: pa.Array
    is_formula: Bools


def find_stand_ins(elements: Elements, runs: Runs, hidden: Bools, link: Ints) -> StandIns:
    formulas = _formulas(elements, runs, hidden)
    texts = _icons(elements, runs, hidden, link) | formulas
    chosen = sorted(texts)
    escaped = pa.array([html.escape(texts[element], quote=False) for element in chosen], pa.string())
    return StandIns(np.array(chosen, np.intp), escaped, np.array([element in formulas for element in chosen], bool))


def _formulas(elements: Elements, runs: Runs, hidden: Bools) -> dict[int, str]:
    markup = elements.markup
    is_image = (elements.tag == CODES["img"]) & ~hidden
    images = is_image.nonzero()[0]
    parent, is_declared = elements.parent[images], elements.conventions & Convention.FORMULA.value != 0
    is_likely = is_declared[parent] | is_declared[elements.parent[parent]]
    is_likely |= matching(markup.values_of(images, "src"), _FORMULA_ADDRESS)
    is_likely[is_likely] = ~matching(markup.values_of(images[is_likely], "alt"), _WORDS_OR_FILE)
    is_formula = is_declared[images] | is_likely
    drawn = [markup.having(name) for name in ("data-tex", "data-formula")]
    empty = np.concatenate(drawn)
    chosen = np.union1d(images[is_formula], empty[(runs.ink_in(empty) == 0) & ~hidden[empty]])
    sources = unescaped(markup.values_of(chosen, "alt", "data-tex", "data-formula"))
    texts = (tidy_tex(source).strip("$") for source in sources)
    return {element: text for element, text in zip(chosen.tolist(), texts, strict=True) if text}


def _icons(elements: Elements, runs: Runs, hidden: Bools, link: Ints) -> dict[int, str]:
    """The first icon of each cell without text, in a row that has some. A linked one is a button."""
    cell, cells = elements.cell, CELL[elements.tag].nonzero()[0]
    cells = cells[elements.end[cells] > cells + 1]
    cells = cells[runs.ink_in(cells) == 0]
    is_empty = np.zeros(len(elements), bool)
    is_empty[cells] = runs.ink_in(elements.parent[cells]) > 0
    inside = is_empty[cell].nonzero()[0]
    inside = inside[~hidden[inside] & (link[inside] < 0) & ~BLOCK[elements.tag[inside]]]
    if not len(inside):
        return {}
    names = pc.utf8_trim_whitespace(elements.markup.values_of(inside, "title", "aria-label", "alt"))
    is_named = matching(names, _ICON_NAME) & ~matching(elements.markup.values_of(inside, "width"), _WIDE)
    for convention, sign in _SIGNS.items():
        is_sign = ~is_named & (elements.conventions[inside] & convention.value != 0)
        names, is_named = pc.if_else(is_sign, sign, names), is_named | is_sign
    named = is_named.nonzero()[0]
    named = named[changes(cell[inside[named]])]
    return dict(zip(inside[named].tolist(), unescaped(names.take(named)), strict=True))
