"""Hidden content that a reader does get to see: an article that a script shows, and the panels that a click opens.

`hiders` are the nodes that hide themselves, in order. So far, `is_hidden` is set only where nothing is ever shown.
"""

from __future__ import annotations

from collections import defaultdict
from itertools import accumulate

import cython

from denoise import views
from denoise.page.conventions import NAMES_A_PANEL, Convention
from denoise.page.hints import Hint
from denoise.page.nodes import Node, Run, closest_of
from denoise.page.tags import BLOCK, HEADING, tag_set

_SHORTEST_SENTENCE = cython.declare(cython.int, 30)
# Hidden text is an article if it has this many bytes of sentences, and this many times those of the visible page.
_ARTICLE_BYTES = 150
_ARTICLE_LEAD = 1.5
# Links and labels count a little, for the sake of a listing on a page that shows next to nothing.
_OTHER_TEXT_WEIGHT = cython.declare(cython.double, 1 / 32)
_NOT_AN_ARTICLE = cython.declare(cython.int, Hint.POPUP | Hint.MENU | Hint.FOOTER | Hint.FORM)
_NOT_A_PANEL = cython.declare(cython.int, Hint.POPUP | Hint.FORM | Hint.SHARING)
_POPUP = cython.declare(cython.int, Hint.POPUP)
_PANEL = cython.declare(cython.int, Convention.PANEL)
_OPENS_A_PANEL = cython.declare(cython.int, Convention.OPENS_A_PANEL)
_HOLDS_NO_PANELS = tag_set("nav header footer aside dialog noscript")
# A panel is a copy, made for another size of screen, if less than this share of it is new.
_LEAST_NEW = 0.1
_OPENING_LETTERS = 10


def hidden_articles(nodes: list[Node], runs: list[Run], hiders: list[Node]) -> list[Node]:
    """Hidden elements that hold most of their page's sentences: a script would have shown them.

    Those with the same tag and name count as one, since a page may arrive in parts, or hide each paragraph by itself.
    """
    closest: views.Ints = closest_of(nodes, hiders)
    prose: views.Doubles = views.zero_doubles(len(nodes))
    for run in runs:
        holder: Node = nodes[run.holder]
        if not holder.is_hidden:
            is_sentence: cython.bint = run.ink >= _SHORTEST_SENTENCE and not holder.link
            prose[closest[run.holder]] += run.ink * (1 if is_sentence else _OTHER_TEXT_WEIGHT)

    visible: cython.double = prose[0]
    alike: dict[tuple[int, int], list[Node]] = {}
    sizes: dict[tuple[int, int], float] = {}
    for node in hiders:
        if prose[node.index] and (not node.hints & _NOT_AN_ARTICLE or visible < _SHORTEST_SENTENCE):
            kind = (node.name, node.code if node.name else node.index)
            alike.setdefault(kind, []).append(node)
            sizes[kind] = sizes.get(kind, 0) + prose[node.index]
    if not sizes:
        return []
    largest = max(sizes, key=sizes.__getitem__)
    return alike[largest] if sizes[largest] >= max(_ARTICLE_BYTES, _ARTICLE_LEAD * visible) else []


def panels(nodes: list[Node], runs: list[Run], hiders: list[Node]) -> list[Node]:
    """Hidden tabs and answers that are mostly text, and that say something new."""
    opened: set[str] = {_panel_opened_by(node) for node in nodes if node.conventions & _OPENS_A_PANEL} - {""}
    found: list[Node] = [
        node
        for node in hiders
        if node.ink and not node.hints & _NOT_A_PANEL and (node.conventions & _PANEL or node.id.text in opened)
    ]
    if not found:
        return found
    aside: views.Ints = closest_of(
        nodes, [node for node in nodes if node.hints & _POPUP or node.tag in _HOLDS_NO_PANELS]
    )
    linked = _totals([run.ink if nodes[run.holder].link else 0 for run in runs])
    found = [node for node in found if not aside[node.index] and 2 * _total_in(node, linked) < node.ink]
    return _saying_something_new(nodes, runs, found, list(set(hiders).difference(found))) if found else found


def _panel_opened_by(button: Node) -> str:
    for attribute in NAMES_A_PANEL:
        if target := button.get(attribute):
            return target.lstrip("#")
    return ""


def _saying_something_new(nodes: list[Node], runs: list[Run], found: list[Node], folded: list[Node]) -> list[Node]:
    """Text belongs to the visible page if it stands there, and else to the first panel that has it."""
    panel: views.Ints = closest_of(nodes, found)
    lost: views.Ints = closest_of(nodes, folded)
    texts: list[str] = ["" if nodes[run.holder].is_hidden or lost[run.holder] else run.trimmed() for run in runs]
    owners: dict[str, int] = {}
    for at, run in enumerate(runs):
        if not panel[run.holder] or texts[at] not in owners:
            owners[texts[at]] = panel[run.holder]
    shown = _totals([run.ink if texts[at] else 0 for at, run in enumerate(runs)])
    new = _totals(
        [run.ink if texts[at] and owners[texts[at]] == panel[run.holder] else 0 for at, run in enumerate(runs)]
    )
    return [node for node in found if _total_in(node, new) > _LEAST_NEW * _total_in(node, shown)]


def _totals(of_runs: list[int]) -> list[int]:
    return list(accumulate(of_runs, initial=0))


def _total_in(node: Node, totals: list[int]) -> int:
    return totals[node.end_run] - totals[node.first_run]


def hide_teasers(nodes: list[Node], runs: list[Run], articles: list[Node]) -> None:
    """Hide the visible paragraphs that an unfolded article repeats, whole or cut short."""
    article: views.Ints = closest_of(nodes, articles)
    block: views.Ints = closest_of(nodes, [node for node in nodes if node.tag in BLOCK] + articles)
    parts: defaultdict[int, list[str]] = defaultdict(list)
    for run in runs:
        if not nodes[run.holder].is_hidden:
            parts[block[run.holder]] += run.source.split()
    letters = {holder: "".join(words) for holder, words in parts.items()}
    own = [text for holder, text in letters.items() if article[holder]]
    others = {holder: text for holder, text in letters.items() if not (article[holder] or nodes[holder].tag in HEADING)}
    teasers = _repeated(others, own)
    for node in nodes:
        node.is_hidden |= block[node.index] in teasers


def _repeated(paragraphs: dict[int, str], article: list[str]) -> set[int]:
    """Those that start like a paragraph of the article, and go on like it. Their end may be a "Read more"."""
    whole = "".join(article)
    starts = accumulate(map(len, article), initial=0)
    start_of = {text[:_OPENING_LETTERS]: start for text, start in reversed(list(zip(article, starts, strict=False)))}
    return {
        holder
        for holder, text in paragraphs.items()
        if len(text.encode()) >= _SHORTEST_SENTENCE
        and whole.startswith(text[: len(text) * 3 // 4], start_of.get(text[:_OPENING_LETTERS], len(whole)))
    }
