"""XML text to a tree, going on after damage and saying what could not be read."""

import re
from collections import Counter

from lxml import etree

Element = etree._Element

MAX_DEPTH = 200
# libxml2 and lxml take time that grows with the square of an element's attributes.
MAX_ATTRIBUTES = 1000

_CDATA = r"<!\[CDATA\[.*?(?:\]\]>|\Z)"
_UNDEFINED_REFERENCE = re.compile(rf"({_CDATA})|&(?!(?:#[0-9]++|#x[0-9a-fA-F]++|amp|lt|gt|quot|apos);)", re.DOTALL)
# Some programs write an emoji as references to its two halves in UTF-16, which libxml2 turns into invalid UTF-8.
_SURROGATE_REFERENCES = re.compile(rf"({_CDATA})|(?:&#(?:x0*+[dD][0-9a-fA-F]{{3}}|0*+5[5-7][0-9]{{3}});)++", re.DOTALL)
_TOKEN = re.compile(
    rf"""{_CDATA} | <!--.*?(?:-->|\Z) | <[?!][^<>]*+
    | <(?P<closes>/?)(?P<name>[^\W\d][\w.:-]*+)(?P<attributes>(?:\s*+[\w.:-]++\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'))*+)
      \s*+(?P<empty>/?)>
    | (?P<stray><)""",
    re.DOTALL | re.VERBOSE,
)
_CROWDED_TAG = re.compile(rf"""<[^<=]*+(?:=\s*+["'][^<=]*+(?:=(?!\s*+["'])[^<=]*+)*+){{{MAX_ATTRIBUTES + 1}}}""")
_TOO_DEEP = etree.XPath("boolean(" + "/*" * (MAX_DEPTH + 1) + ")")


def parse_xml(text: str) -> tuple[Element | None, str | None]:
    """The root, and a sentence if a part of the document was left out.

    Entity references stay text, because libxml2 would expand those in attributes.
    """
    text = _UNDEFINED_REFERENCE.sub(lambda match: match[1] or "&amp;", text.lstrip())
    text = _SURROGATE_REFERENCES.sub(lambda match: match[1] or _characters(match[0]), text)
    if not _CROWDED_TAG.search(text):
        root = _parse(text, recover=False)
        if root is not None and not _TOO_DEEP(root):
            return root, None
    balanced, losses = _balanced(text)
    return _parse(balanced, recover=True), "; ".join(losses) or None


def _characters(references: str) -> str:
    units = (int(code[1:], 16) if code[0] == "x" else int(code.lstrip("0")) for code in references[2:-1].split(";&#"))
    return b"".join(unit.to_bytes(2) for unit in units).decode("utf-16-be", "replace")


def _parse(text: str, recover: bool) -> Element | None:
    parser = etree.XMLParser(
        encoding="utf-8", recover=recover, huge_tree=True, resolve_entities=False, remove_comments=True, remove_pis=True
    )
    try:
        return etree.fromstring(text.encode(errors="replace"), parser)
    except etree.XMLSyntaxError:
        return None


def _balanced(text: str) -> tuple[str, list[str]]:
    """The text with every end tag matching a start tag, and what was left out to make it so.

    libxml2's own recovery closes an element at any end tag, so a few stray ones end the document.
    """
    stack: list[str] = []
    is_open: Counter[str] = Counter()
    losses: dict[str, None] = {}

    def close() -> str:
        is_open[name := stack.pop()] -= 1
        return f"</{name}>" if len(stack) < MAX_DEPTH else ""

    def mend(token: re.Match[str]) -> str:
        name = token["name"]
        if not name:
            return "&lt;" if token["stray"] else token[0]
        if token["closes"]:
            # The root stays open, for whatever follows.
            if not is_open[name] - (stack[:1] == [name]):
                return ""
            closed = []
            while stack[-1] != name:
                closed.append(close())
            return "".join(closed) + close()
        is_too_deep = len(stack) >= MAX_DEPTH
        if not token["empty"]:
            stack.append(name)
            is_open[name] += 1
        if is_too_deep:
            losses[f"tags more than {MAX_DEPTH} levels deep were left out"] = None
            return ""
        if _CROWDED_TAG.match(token[0]):
            losses[f"the attributes of an element with more than {MAX_ATTRIBUTES:,} were left out"] = None
            return f"<{name}{token['empty']}>"
        return token[0]

    mended = _TOKEN.sub(mend, text)
    return mended + "".join(close() for _ in range(len(stack))), list(losses)
