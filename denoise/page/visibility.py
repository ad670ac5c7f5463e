"""Which text a reader would see, without running the page's scripts or style sheets."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from denoise.arrays import Array, Bools, Ints, best_in_each, offsets_of
from denoise.page.elements import Elements
from denoise.page.hints import Hint
from denoise.page.tags import CODES, UNSEEN, tag_set

_HIDING_STYLE = r"(?i)(^|[;\s])(display\s*:\s*none|visibility\s*:\s*hidden)"
_NEVER_HIDDEN = tag_set("html body")
_SHORTEST_SENTENCE = 30
# Hidden text is revealed if it has this many bytes of sentences, and this many times those of the visible page.
_ARTICLE_BYTES = 150
_ARTICLE_LEAD = 1.5
# Links and labels count a little, for the sake of a listing on a page that shows next to nothing.
_OTHER_TEXT_WEIGHT = 1 / 32
_NOT_AN_ARTICLE = (Hint.POPUP | Hint.MENU | Hint.FOOTER | Hint.FORM).value


class Runs(NamedTuple):
    """The runs of text between tags."""

    tag: Ints
    element: Ints
    # The text without the white space at either end, its length in bytes, and whether there was any.
    trimmed: pa.Array
    ink: Ints
    space_before: Bools
    space_after: Bools


def find_runs(elements: Elements) -> Runs:
    markup = elements.markup
    tag = (markup.end[:-1] < markup.start[1:]).nonzero()[0]
    whole = markup.text_after(tag)
    left_trimmed = pc.utf8_ltrim_whitespace(whole)
    trimmed = pc.utf8_rtrim_whitespace(left_trimmed)
    size, left_size, ink = (np.diff(offsets_of(text)) for text in (whole, left_trimmed, trimmed))
    return Runs(tag, elements.around_text[tag], trimmed, ink, left_size < size, ink < left_size)


def find_hidden(elements: Elements, runs: Runs, in_link: Bools, shown: Bools) -> Bools:
    """Whether each element is hidden, by itself or by an ancestor. `shown` elements do not hide themselves."""
    unseen = elements.within(UNSEEN[elements.tag])
    hides = (_hides_itself(elements) | _numbers_lines(elements, runs)) & ~shown
    is_sentence = (runs.ink >= _SHORTEST_SENTENCE) & ~in_link[runs.element]
    weight = runs.ink * np.where(is_sentence, 1, _OTHER_TEXT_WEIGHT) * ~unseen[runs.element]
    prose = np.bincount(elements.nearest(hides)[runs.element], weight, len(elements))
    articles, hiding = _hidden_articles(elements, hides, prose), hides.nonzero()[0]
    hides[hiding] = articles.searchsorted(hiding) == articles.searchsorted(elements.end[hiding])
    hidden: Bools = unseen | elements.within(hides)
    return hidden


def _hides_itself(elements: Elements) -> Bools:
    hides: Bools = (elements.tag == CODES["noscript"]) | (elements.tag == CODES["dialog"])
    hides[elements.markup.attribute("open").element] = False
    hidden = elements.markup.attribute("hidden")
    hides[hidden.element[pc.not_equal(hidden.values, "until-found").to_numpy(zero_copy_only=False)]] = True
    style = elements.markup.attribute("style")
    hides[style.element[pc.match_substring_regex(style.values, _HIDING_STYLE).to_numpy(zero_copy_only=False)]] = True
    hides[_NEVER_HIDDEN[elements.tag]] = False
    return hides


def _numbers_lines(elements: Elements, runs: Runs) -> Bools:
    """The gutter beside highlighted code is drawn to look like a margin, and cannot be selected with the code."""
    is_gutter: Bools = elements.hints & Hint.GUTTER.value != 0
    if is_gutter.any():
        inside = (elements.within(is_gutter)[runs.element] & (runs.ink > 0)).nonzero()[0]
        texts = runs.trimmed.take(inside)
        worded = runs.tag[inside[pc.match_substring_regex(texts, r"[^0-9\s]").to_numpy(zero_copy_only=False)]]
        is_gutter[is_gutter] = np.equal(
            *(worded.searchsorted(t[is_gutter]) for t in (elements.open_tag, elements.close_tag))
        )
    return is_gutter


def _hidden_articles(elements: Elements, hides: Bools, prose: Array) -> Ints:
    """Hidden elements that hold most of their page's sentences: a script would have shown them.

    Those with the same tag and name count as one, since a page may arrive in parts, or hide each paragraph by itself.
    """
    hidden = (hides & (prose > 0)).nonzero()[0]
    visible = prose[elements.page_bounds[:-1]][elements.page[hidden]]
    may_be_article = (elements.hints[hidden] & _NOT_AN_ARTICLE == 0) | (visible < _SHORTEST_SENTENCE)
    hidden, visible = hidden[may_be_article], visible[may_be_article]
    page = elements.page[hidden]
    likeness = np.where(elements.name[hidden] != 0, elements.name[hidden].view(np.int64) + elements.tag[hidden], hidden)
    kind = np.unique(np.column_stack([page, likeness]), axis=0, return_inverse=True)[1]
    together = np.bincount(kind, prose[hidden])[kind]
    best = best_in_each(page, together, len(elements.page_bounds) - 1)
    is_large = together >= np.maximum(_ARTICLE_BYTES, _ARTICLE_LEAD * visible)
    return np.asarray(hidden[is_large & (kind == kind[best[page]])])
