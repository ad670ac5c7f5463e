"""What a page declares in its markup, gathered in one pass over a few kinds of element."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import orjson
from lxml.etree import _Element

from denoise.page.urls import absolute_url

MAX_TEXT = 1000
_MAX_NODES = 50
_MAX_VALUES = 20
_NAMING_ATTRIBUTES = frozenset({"name", "property", "itemprop", "http-equiv"})
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ud800-\uf8ff\ufeff\ufffe\uffff]")
# schema.org types that describe the page itself, unlike a review of a product or a video in a sidebar.
_WORK = re.compile(r"Article|Posting|Recipe|Report|HowTo|CreativeWork$|Episode")
_PAGE = re.compile(r"Page\b")
_JSON_START = re.compile(r"(?<!CDATA)\[\s*\{|\{")

Node = dict[str, Any]


@dataclass(slots=True)
class Declared:
    # What the page's relative links start from.
    base_url: str
    language: str | None = None
    title: str = ""
    body_class: str = ""
    canonical: str | None = None
    # The contents of <meta> elements by lower-cased name, property or itemprop.
    metas: dict[str, list[str]] = field(default_factory=dict)
    # Every top-level JSON-LD object, and those that describe this page, the most specific first.
    nodes: list[Node] = field(default_factory=list)
    works: list[Node] = field(default_factory=list)

    def values(self, *names: str) -> list[str]:
        """The non-empty contents of these <meta> names, in the order of the names."""
        return [
            text
            for name in names
            if name in self.metas
            for value in self.metas[name][:_MAX_VALUES]
            if (text := tidy(value))
        ]

    def first(self, *names: str) -> str:
        for name in names:
            for value in self.metas.get(name, ()):
                if text := tidy(value):
                    return text
        return ""

    def linked(self, key: str) -> Iterator[str]:
        """The text that the page's JSON-LD gives for `key`."""
        return (text for work in self.works for text in self.names(work.get(key)))

    def names(self, value: object) -> list[str]:
        """The names in a JSON-LD value, which is text, an object, a reference to one, or a list of these."""
        names = []
        for item in _listed(value)[:_MAX_VALUES]:
            if isinstance(item, dict):
                if "name" not in item and "@id" in item:
                    item = next((node for node in self.nodes if node.get("@id") == item["@id"]), item)
                parts = (item.get(key) for key in ("givenName", "additionalName", "familyName"))
                item = item.get("name") or " ".join(part for part in parts if isinstance(part, str))
            if isinstance(item, str) and (name := tidy(item)):
                names.append(name)
        return names


def read_declared(root: _Element, url: str) -> Declared:
    """`root` is from `parse_tree`, so a script that still has text is JSON-LD."""
    declared, base = Declared(url, language=root.get("lang") or root.get("xml:lang")), None
    for element in root.iter("meta", "link", "script", "title", "base", "body"):
        tag = element.tag
        if tag == "meta":
            if content := element.get("content"):
                for key, name in element.items():
                    if key in _NAMING_ATTRIBUTES:
                        declared.metas.setdefault(name.lower(), []).append(content)
        elif tag == "script":
            if (script := element.text) and len(declared.nodes) < _MAX_NODES:
                declared.nodes += linked_nodes(script)
        elif tag == "link":
            if not declared.canonical and "canonical" in element.get("rel", "").lower():
                declared.canonical = element.get("href")
        elif tag == "base":
            base = element.get("href") if base is None else base
        elif tag == "body":
            declared.body_class = declared.body_class or element.get("class", "")
        elif not declared.title:
            declared.title = tidy(element.text or "")
    declared.base_url = (base and absolute_url(url, base)) or url
    declared.language = declared.language or declared.first("content-language", "og:locale")
    declared.works = [node for kind in (_WORK, _PAGE) for node in declared.nodes if kind.search(type_of(node))]
    return declared


def tidy(text: str) -> str:
    """One bounded line that Arrow accepts. Entities are undone, because publishers often escape twice."""
    text = text[: 4 * MAX_TEXT]
    if "&" in text and ";" in text:
        text = re.sub(r"&#?\w{1,10};", lambda entity: html.unescape(entity[0]), text)
    text = " ".join(text.split())
    if not text.isprintable():
        text = " ".join(_UNPRINTABLE.sub("", text).split())
    return text[:MAX_TEXT].rstrip()


def type_of(node: Node) -> str:
    return " ".join(kind for kind in _listed(node.get("@type")) if isinstance(kind, str))


def linked_nodes(script: str) -> list[Node]:
    """The top-level objects of a JSON-LD script."""
    # Hand-made JSON-LD has raw line breaks inside strings, and a comment or semicolon round the data.
    start = _JSON_START.search(script)
    source = script[start.start() if start else 0 : _json_end(script)]
    try:
        data = orjson.loads(source.replace("\n", " ").replace("\r", " ").replace("\t", " "))
    except orjson.JSONDecodeError:
        return []
    tops = [top for top in _listed(data) if isinstance(top, dict)]
    nodes = (node for top in tops for node in (top, *_listed(top.get("@graph")), top.get("mainEntity")))
    return [node for node in nodes if isinstance(node, dict)][:_MAX_NODES]


def _json_end(script: str) -> int:
    """After the last brace, and after the bracket that follows it if the data is a list."""
    end = script.rfind("}") + 1
    return script.index("]", end) + 1 if script[end:].lstrip().startswith("]") else end


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]
