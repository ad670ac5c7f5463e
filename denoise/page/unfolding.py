"""Hidden content that a reader does get to see: an article that a script shows, and the panels that a click opens."""

from collections import defaultdict
from itertools import accumulate

import numpy as np
import pyarrow.compute as pc

from denoise.arrays import Bools, Ints, best_in_each
from denoise.page.conventions import Convention
from denoise.page.elements import Elements
from denoise.page.hints import Hint
from denoise.page.runs import Runs
from denoise.page.tags import BLOCK, HEADING, tag_set

_SHORTEST_SENTENCE = 30
# Hidden text is an article if it has this many bytes of sentences, and this many times those of the visible page.
_ARTICLE_BYTES = 150
_ARTICLE_LEAD = 1.5
# Links and labels count a little, for the sake of a listing on a page that shows next to nothing.
_OTHER_TEXT_WEIGHT = 1 / 32
_NOT_AN_ARTICLE = (Hint.POPUP | Hint.MENU | Hint.FOOTER | Hint.FORM).value
_NOT_A_PANEL = (Hint.POPUP | Hint.FORM | Hint.SHARING).value
_NAMES_A_PANEL = ("data-target", "data-bs-target", "aria-controls")
_HOLDS_NO_PANELS = tag_set("nav header footer aside dialog noscript")
# A panel is a copy, made for another size of screen, if less than this share of it is new.
_LEAST_NEW = 0.1
_OPENING_LETTERS = 10


def hidden_articles(elements: Elements, runs: Runs, hides: Bools, gone: Bools, in_link: Bools) -> Ints:
    """Hidden elements that hold most of their page's sentences: a script would have shown them.

    Those with the same tag and name count as one, since a page may arrive in parts, or hide each paragraph by itself.
    """
    is_sentence = (runs.ink >= _SHORTEST_SENTENCE) & ~in_link
    weight = runs.ink * np.where(is_sentence, 1, _OTHER_TEXT_WEIGHT) * ~gone[runs.element]
    prose = np.bincount(elements.nearest(hides)[runs.element], weight, len(elements))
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


def panels(elements: Elements, runs: Runs, hides: Bools, gone: Bools, in_link: Bools) -> Ints:
    """Hidden tabs and answers that are mostly text, and that say something new."""
    is_panel = _is_controlled(elements, hides)
    is_panel[elements.following(Convention.PANEL)] = True
    found: Ints = (is_panel & hides & (elements.hints & _NOT_A_PANEL == 0)).nonzero()[0]
    if not len(found):
        return found
    is_aside = elements.within(_HOLDS_NO_PANELS[elements.tag] | (elements.hints & Hint.POPUP.value != 0))
    found = found[~is_aside[found] & (2 * runs.total(runs.ink * in_link, found) < runs.ink_in(found))]

    is_panel[:] = False
    is_panel[found] = True
    panel = elements.nearest(is_panel)[runs.element]
    is_lost = gone | elements.within(hides & ~is_panel)
    counted = ((runs.ink > 0) & ~is_lost[runs.element] & np.isin(elements.page[panel], elements.page[found])).nonzero()[
        0
    ]
    # Text belongs to the visible page if it stands there, and else to the first panel that has it.
    counted = counted[is_panel[panel[counted]].argsort(kind="stable")]
    text = runs.trimmed.take(counted).dictionary_encode().indices.to_numpy()
    keys = elements.page[panel[counted]] * len(counted) + text
    _, first, same = np.unique(keys, return_index=True, return_inverse=True)
    ink, new_ink = np.zeros((2, len(runs.ink)), np.int64)
    ink[counted] = runs.ink[counted]
    new_ink[counted] = ink[counted] * (panel[counted] == panel[counted[first]][same])
    return np.asarray(found[runs.total(new_ink, found) > _LEAST_NEW * runs.total(ink, found)])


def _is_controlled(elements: Elements, hides: Bools) -> Bools:
    """Whether a button of the same page names the element as the one that it opens."""
    markup, is_controlled = elements.markup, np.zeros(len(elements), bool)
    buttons = np.concatenate([markup.having(name) for name in _NAMES_A_PANEL])
    if len(buttons):
        named = markup.having("id")
        named = named[hides[named]]
        targets = pc.utf8_ltrim(markup.values_of(buttons, *_NAMES_A_PANEL), "#").to_pylist()
        opened = set(zip(elements.page[buttons].tolist(), targets, strict=True))
        ids = zip(elements.page[named].tolist(), markup.values_of(named, "id").to_pylist(), strict=True)
        is_controlled[named] = [each in opened for each in ids]
    return is_controlled


def teasers(elements: Elements, runs: Runs, hidden: Bools, articles: Ints) -> Bools:
    """The elements of visible paragraphs that an unfolded article repeats, whole or cut short."""
    is_article = np.zeros(len(elements), bool)
    if not len(articles):
        return is_article
    is_article[articles] = True
    in_article, block = elements.within(is_article), elements.nearest(BLOCK[elements.tag] | is_article)
    found = []
    for first, end in zip(*runs.bounds(elements.page_bounds[np.unique(elements.page[articles])]), strict=True):
        shown = first + ((runs.ink[first:end] > 0) & ~hidden[runs.element[first:end]]).nonzero()[0]
        parts: dict[int, list[str]] = defaultdict(list)
        for holder, text in zip(block[runs.element[shown]].tolist(), runs.trimmed.take(shown).to_pylist(), strict=True):
            parts[holder].append(text)
        letters = {holder: "".join("".join(texts).split()) for holder, texts in parts.items()}
        article = [text for holder, text in letters.items() if in_article[holder]]
        others = {each: text for each, text in letters.items() if not (in_article[each] or HEADING[elements.tag[each]])}
        found += _repeated(others, article)
    return np.isin(block, found)


def _repeated(paragraphs: dict[int, str], article: list[str]) -> list[int]:
    """Those that start like a paragraph of the article, and go on like it. Their end may be a "Read more"."""
    whole = "".join(article)
    starts = accumulate(map(len, article), initial=0)
    start_of = {text[:_OPENING_LETTERS]: start for text, start in reversed(list(zip(article, starts, strict=False)))}
    return [
        holder
        for holder, text in paragraphs.items()
        if len(text.encode()) >= _SHORTEST_SENTENCE
        and whole.startswith(text[: len(text) * 3 // 4], start_of.get(text[:_OPENING_LETTERS], len(whole)))
    ]
