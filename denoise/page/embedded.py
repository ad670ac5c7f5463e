"""Finds an article that a page holds only as data for its scripts, and offers it as a hidden element.

From there on it is like any other hidden article: `unfolding` decides whether it is shown.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

from lxml import etree
from lxml.etree import _Element

from denoise.page.declared import linked_nodes
from denoise.page.rich_text import DEEPEST, html_of, is_document, is_react_element, loaded

_STATE = re.compile(
    r"""(?:__\w{2,40}|[iI]nitial(?:State|Data)|INITIAL_STATE)(?:["']\])?\s*=\s*(?:JSON\.parse\(|(?=[{\[(]))"""
)
_FLIGHT = re.compile(r"\s*self\.__next_f\.push\(")
_OPENING = 200
_TYPE_WITH_CONTENT = re.compile(rb"""type\s*=\s*["']?(?:application/json|math/tex)""")
_FLIGHT_ROW = re.compile(rb"\n*([0-9a-f]*):(?:T([0-9a-f]{1,8}),|([^\n]*))")
_FLIGHT_REFERENCE = re.compile(r"\$[L@]?([0-9a-f]+)")
_LONG_STRING = re.compile(r'"(?:[^"\\]|\\.)*+"?', re.DOTALL)

_BODY_KEY = re.compile(
    r"(?:contents?|body|text|html|markdown|blocks|para(?:graph)?s|sections|cooked|elements|rendered)$|^posts$", re.I
)
_NOT_THE_ARTICLE = re.compile(
    r"relat|recomm|comments|i18n|translat|locale|messages|cookie|consent|footer|menu"
    r"|^(?:more|next|prev|previous|other|latest|recent|popular|similar|trending)[-_]?(?:post|article|stor|news|entr)",
    re.I,
)
_SENTENCE_END = re.compile(r"[.!?][\"”]?(?:\s|$)|[。！？]")
_TITLE_KEYS = ("title", "headline", "name", "subject", "slug")
_DECLARES_TITLE = {"og:title", "twitter:title"}
_TAG = re.compile(r"<[^<>]*>")

# In bytes of sentences. A page that shows more than a teaser has its article, so its data is not even decoded.
_SHORTEST_SENTENCE, _SHORTEST_ARTICLE, _NEXT_TO_NOTHING, _LONGEST_TEASER = 60, 150, 300, 1500
_LONGER_THAN_A_NOTICE = 400
_LONGEST_DATA = 2 << 20
_TRIES = 4
_PROBES, _PROBE_CHARS = 32, 20


def may_hold_content(script: bytes) -> bool:
    """Whether a script other than JSON-LD, given with its attributes, can affect a page's text."""
    source = script.find(b">") + 1
    if source > len(b"<script>") and _TYPE_WITH_CONTENT.search(script[:source].lower()):
        return True
    opening = script[source : source + 4 * _OPENING].decode(errors="replace")[:_OPENING]
    return _may_name_state(opening) and bool(_STATE.search(opening) or _FLIGHT.match(opening))


def _may_name_state(opening: str) -> bool:
    """Most scripts need no slow search."""
    return "__" in opening or "nitial" in opening or "INITIAL" in opening


@dataclass(slots=True)
class Scripts:
    """The data in a page's scripts, not yet decoded."""

    linked: list[str] = field(default_factory=list)
    states: list[str] = field(default_factory=list)
    # Next.js sends a page's React elements in pieces that it calls a flight.
    flight: list[str] = field(default_factory=list)

    def add(self, kind: str, source: str) -> None:
        if "ld+json" in kind:
            if '"articleBody"' in source:
                self.linked.append(source)
        elif kind.startswith("application/json"):
            self.states.append(source)
        elif not _may_name_state(source[:_OPENING]):
            return
        elif start := _FLIGHT.match(source, 0, _OPENING):
            self.flight.append(source[start.end() :])
        elif len(source) > _SHORTEST_ARTICLE and (start := _STATE.search(source, 0, _OPENING)):
            self.states.append(source[start.end() :])


def preloaded_states(root: _Element) -> list[str]:
    """Discourse keeps its data in an attribute."""
    return [state for element in root.iter("div") if (state := element.get("data-preloaded"))]


def find_article(root: _Element, scripts: Scripts, url: str) -> str | None:
    """The HTML of the longest article in the page's data."""
    bodies = (node.get("articleBody") for source in _within_limit(scripts.linked) for node in linked_nodes(source))
    articles = [html_of(body) for body in bodies if isinstance(body, str)][:1]
    states = [state for state in scripts.states if len(state) > _SHORTEST_ARTICLE]
    if (states or scripts.flight) and (shown := _teaser(root)) is not None:
        data = [*map(_decoded, _within_limit(states)), _flight_rows(_within_limit(scripts.flight))]
        clues = f"{_titles_of(root)} {url.rstrip('/').rpartition('/')[2]}"
        is_bare = len(shown.encode()) < _NEXT_TO_NOTHING
        # Data also holds other pages' articles. This page's has its title, slug or teaser, unless it gives no clue.
        found = [
            (any(name in clues for name in names) or _TAG.sub("", body).strip()[:_PROBE_CHARS] in shown, size, body)
            for names, body in _bodies(data, [], DEEPEST, _TRIES)
            if (size := _sentence_bytes(body)) >= _SHORTEST_ARTICLE
        ]
        if found and ((best := max(found))[0] or (is_bare and best[1] >= _LONGER_THAN_A_NOTICE)):
            articles.append(best[2])
    return max(articles, key=_sentence_bytes, default=None)


def _titles_of(root: _Element) -> str:
    declared = [each.get("content", "") for each in root.iter("meta") if _DECLARES_TITLE & set(each.values())]
    return " ".join([*declared, *map(_text_of, root.iter("title", "h1"))])[:_LONGEST_TEASER]


def offer_article(root: _Element, article: _Element) -> None:
    """Put it where the page has its teaser, or else its headline, unless the page has its ending anyway."""
    text = _text_of(article).strip()
    if _has_ending(root, text):
        return
    article.tag, article.tail = "article", None
    article.attrib.clear()
    article.set("hidden", "")
    openings = (each for each in root.iter("p") if (each.text or "").strip().startswith(text[:_PROBE_CHARS]))
    teasers = (each for each in openings if next(each.iterancestors("template", "noscript"), None) is None)
    headlines = (each for each in root.iter("h1") if _text_of(each).strip())
    if (place := next(teasers, None)) is not None:
        place.addnext(article)
    elif (place := next(headlines, None)) is not None:
        next(place.iterancestors("header"), place).addnext(article)
    elif (place := next(root.iter("main"), None)) is not None:
        place.append(article)
    elif (place := next(root.iter("footer"), None)) is not None:
        place.addprevious(article)
    else:
        next(root.iter("body"), root).append(article)


def _teaser(root: _Element) -> str | None:
    """The page's sentences, or None if they are more than a teaser."""
    paragraphs = accumulate(len(each.text or "") for each in root.iter("p"))
    if any(size > 2 * _LONGEST_TEASER for size in paragraphs):
        return None
    sentences, size = [], 0
    for element in root.iter():
        for text in (element.text if element.tag != "script" else None, element.tail):
            if text and len(text) >= _PROBE_CHARS and (length := len(text.strip().encode())) >= _SHORTEST_SENTENCE:
                sentences.append(text)
                if (size := size + length) > _LONGEST_TEASER:
                    return None
    return " ".join(sentences)


def _within_limit(sources: list[str]) -> list[str]:
    total = 0
    return [source for source in sources if (total := total + len(source)) <= _LONGEST_DATA]


def _decoded(source: str) -> Any:
    """The JSON that a script starts with. Of a JavaScript literal that is not JSON, only the long strings."""
    try:
        return json.JSONDecoder(strict=False).raw_decode(source.lstrip())[0]
    except (ValueError, RecursionError):
        literals = (literal for literal in _LONG_STRING.findall(source) if len(literal) > _SHORTEST_ARTICLE)
        return [loaded(literal) for literal in literals]


def _flight_rows(pushes: list[str]) -> list[Any]:
    """The rows of a flight, each put in the place of the first reference to it."""
    chunks = (push[-1] for push in map(_decoded, pushes) if isinstance(push, list) and push)
    flight = "".join(chunk for chunk in chunks if isinstance(chunk, str)).encode(errors="replace")
    rows, at = {}, 0
    while row := _FLIGHT_ROW.match(flight, at):
        at = row.end() + int(row[2] or b"0", 16)
        rows[row[1].decode()] = flight[row.end() : at].decode(errors="replace") if row[2] else loaded(row[3])

    def resolved(value: Any, depth: int) -> Any:
        if not depth:
            return None
        if isinstance(value, list):
            return [resolved(item, depth - 1) for item in value]
        if isinstance(value, dict):
            return {key: resolved(item, depth - 1) for key, item in value.items()}
        if isinstance(value, str) and len(value) > 1 and value[0] == "$":
            if reference := _FLIGHT_REFERENCE.fullmatch(value):
                return resolved(rows.pop(reference[1], None), depth - 1)
            # Text that starts with the sign doubles it. Anything else is a symbol, such as `$undefined`.
            return value[1:] if value[1] == "$" else None
        return value

    for key in list(rows):
        if key in rows:
            rows[key] = resolved(rows.pop(key), DEEPEST)
    return list(rows.values())


def _bodies(
    value: Any, titles: list[str], depth: int, tries: int, *, is_read: bool = False
) -> Iterator[tuple[list[str], str]]:
    """Everything in the data that may be an article: the closest titles above it, and its HTML.

    What is named like a body but has no text is searched further, `tries` times on one path. React's elements are read
    once, from the outermost, and then only their props are searched.
    """
    if not depth or not tries:
        return
    if isinstance(value, str):
        if len(value) > _SHORTEST_ARTICLE and value[0] in "{[":
            yield from _bodies(loaded(value), titles, depth - 1, tries)
        elif "</p>" in value:
            yield titles, value
    elif isinstance(value, list):
        if is_react_element(value) and not is_read:
            yield titles, html_of(value)
            is_read = True
        for item in value:
            yield from _bodies(item, titles, depth - 1, tries, is_read=is_read)
    elif isinstance(value, dict):
        own_titles = _titles_in(value)
        titles = own_titles or titles
        for key, item in value.items():
            is_short = len(item) < _SHORTEST_SENTENCE if isinstance(item, str) else not isinstance(item, list | dict)
            if is_short or _NOT_THE_ARTICLE.search(key):
                continue
            is_body = bool(_BODY_KEY.search(key) or is_document(item) or (own_titles and _is_prose(item)))
            if is_body and (body := html_of(item)):
                yield titles, body
            else:
                yield from _bodies(item, titles, depth - 1, tries - is_body, is_read=is_read)


def _titles_in(record: dict[str, Any]) -> list[str]:
    """WordPress gives a title as an object."""
    given = [record[key] for key in _TITLE_KEYS if key in record]
    titles = [each.get("rendered") if isinstance(each, dict) else each for each in given]
    return [title for title in titles if title and isinstance(title, str)]


def _is_prose(value: Any) -> bool:
    """Several sentences, in a text or in a list of texts. Beside a title, they are its article, whatever their key."""
    texts = value if isinstance(value, list) else [value]
    if not all(isinstance(text, str) for text in texts):
        return False
    whole = "\n".join(texts).strip()
    return not whole.startswith(("{", "[")) and len(_SENTENCE_END.findall(whole)) > (1 if "\n" in whole else 2)


def _sentence_bytes(html: str) -> int:
    return sum(
        size for run in _TAG.split(html) if (size := len(run.encode(errors="replace"))) >= _SHORTEST_SENTENCE / 2
    )


def _text_of(element: _Element) -> str:
    return etree.tostring(element, method="text", encoding=str, with_tail=False)


def _has_ending(root: _Element, article: str) -> bool:
    """Whether the page has text from the article's second half, and so more than a teaser.

    Length alone does not tell, because publishers often put the article's source, with its markup, into JSON-LD.
    """
    text, unseen = _text_of(root), "".join(map(_text_of, root.iter("script", "template", "textarea")))
    starts = range(len(article) // 2, len(article) - _PROBE_CHARS, max(len(article) // (2 * _PROBES), _PROBE_CHARS))
    probes = [article[start : start + _PROBE_CHARS] for start in starts]
    return 4 * sum(text.count(probe) > unseen.count(probe) for probe in probes) > len(probes)
