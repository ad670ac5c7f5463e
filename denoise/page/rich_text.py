"""HTML from the forms that an article takes in JSON: markup, Markdown, lines, an editor's blocks, React's tree."""

import html
import re
from functools import cache
from typing import Any

import orjson

DEEPEST = 100

_MARKUP = re.compile(r"</\w+>|<br\b")
# A heading, a fence, a quote, items, strong emphasis or a link. One dash or number that opens a line may be plain text.
_MARKDOWN = re.compile(
    r"^(?:#{1,6} |```|> |[-=]{3,}$|[-*] .*\n[-*] )|\*\*\S[^*\n]{0,200}\*\*|\]\((?:https?:|/)", re.MULTILINE
)
_BLOCK_MARKUP = re.compile(r"</(?:p|div)>")
_LONGEST_MARKDOWN = 200_000
# Where editors and content systems keep a node's content, the likeliest first.
_CONTENT_KEYS = (
    "cooked",
    "html",
    "rendered",
    "root",
    "children",
    "content",
    "body",
    "markdown",
    "paragraphs",
    "blocks",
    "items",
    "text",
    "value",
    "data",
    "code",
)
_KIND_KEYS = ("style", "type", "_type", "nodeType", "tag")
_HEADING = re.compile(r"h(?:ead(?:ing|er)[-_]?)?([1-6])|(?:sub)?head(?:ing|er)(?:-\w+)?")
_TAG_OF_KIND = {
    **dict.fromkeys(("text", "span", "strong", "em", "b", "i"), "span"),
    **dict.fromkeys(("a", "link", "autolink", "hyperlink"), "a"),
    **dict.fromkeys(("list", "ul", "unordered", "unorderedlist", "bulletlist", "bulletedlist"), "ul"),
    **dict.fromkeys(("ol", "ordered", "orderedlist", "numberedlist"), "ol"),
    **dict.fromkeys(("li", "listitem", "unorderedlistitem", "orderedlistitem"), "li"),
    **dict.fromkeys(("quote", "blockquote"), "blockquote"),
    **dict.fromkeys(("code", "codeblock", "pre"), "pre"),
    **dict.fromkeys(("p", "paragraph", "normal", "unstyled"), "p"),
    **dict.fromkeys(("linebreak", "hardbreak"), "br"),
    **dict.fromkeys(("tablecell", "tableheader", "tableheadercell"), "td"),
    "tablerow": "tr",
    "table": "table",
}
# A text's marks, and Lexical's bits for the same.
_TAG_OF_MARK = {"bold": "b", "strong": "b", "italic": "i", "em": "i", "code": "code"}
_MARK_OF_BIT = {1: "bold", 2: "italic", 16: "code"}
# Where a node keeps its settings, if not in itself.
_SETTINGS_KEYS = ("attrs", "data", "fields", "attributes")
_TAG_NAME = re.compile(r"[a-z][a-z0-9]*")
_NOT_CONTENT = frozenset({"script", "style", "title", "meta", "link", "head"})
_ATTRIBUTE_OF_PROP = {"className": "class", "href": "href", "src": "src", "alt": "alt", "id": "id", "role": "role"}


def is_react_element(value: list[Any]) -> bool:
    """As a flight writes it: a dollar sign, the tag or component, a key, and the props."""
    return len(value) >= 4 and value[0] == "$" and isinstance(value[3], dict)


def is_document(value: Any) -> bool:
    """The top of an editor's tree, as Lexical, ProseMirror, Contentful and Quill write it."""
    return isinstance(value, dict) and (_kind_of(value) in ("root", "doc", "document", "richtext") or "ops" in value)


def html_of(value: Any, depth: int = DEEPEST, *, is_inline: bool = False) -> str:
    """Empty for data that is not text. Among the children of a paragraph, `is_inline`, text starts no new one."""
    if not depth:
        return ""
    if isinstance(value, str):
        if not is_inline and value.startswith(("{", "[")) and (tree := loaded(value)) is not None:
            return html_of(tree, depth - 1)
        if not is_inline and _is_markdown(value):
            return str(_markdown_reader().render(value))
        if _MARKUP.search(value):
            return value
        if is_inline:
            return html.escape(html.unescape(value))
        return "".join(f"<p>{html.escape(html.unescape(line))}</p>" for line in value.splitlines() if line.strip())
    if isinstance(value, list):
        if is_react_element(value):
            return _react(value, depth)
        return "".join(html_of(item, depth - 1, is_inline=is_inline) for item in value)
    if not isinstance(value, dict):
        return ""
    return _delta(value["ops"]) if isinstance(value.get("ops"), list) else _node(value, depth, is_inline)


def loaded(source: str | bytes) -> Any:
    """None if it is not JSON."""
    try:
        return orjson.loads(source)
    except orjson.JSONDecodeError:
        return None


@cache
def _markdown_reader() -> Any:
    """Few pages need it, and it is slow to import."""
    from markdown_it import MarkdownIt

    return MarkdownIt().enable(["table", "strikethrough"])


def _is_markdown(text: str) -> bool:
    return len(text) <= _LONGEST_MARKDOWN and not _BLOCK_MARKUP.search(text) and bool(_MARKDOWN.search(text))


def _kind_of(node: dict[str, Any]) -> str:
    return next((kind.lower() for key in _KIND_KEYS if isinstance(kind := node.get(key), str) and kind), "")


def _setting(node: dict[str, Any], *names: str) -> Any:
    places = [node, *(node[key] for key in _SETTINGS_KEYS if isinstance(node.get(key), dict))]
    return next((place[name] for place in places for name in names if place.get(name)), None)


def _tag_of(node: dict[str, Any], is_inline: bool) -> str:
    kind = _kind_of(node)
    if heading := _HEADING.fullmatch(kind):
        level = heading[1] or str(_setting(node, "level", "tag")).removeprefix("h")
        return f"h{level}" if level in ("1", "3", "4", "5", "6") else "h2"
    if kind == "list" and _setting(node, "tag", "format") in ("ol", "ordered"):
        return "ol"
    tag = "li" if node.get("listItem") else _TAG_OF_KIND.get(kind.replace("-", "").replace("_", ""))
    if tag not in ("span", None):
        return tag
    if is_inline:
        return "span"
    # Slate's paragraphs need no kind.
    children = node.get("children")
    first = children[0] if children and isinstance(children, list) else None
    return "p" if isinstance(first, dict) and "text" in first and _kind_of(first) in ("", "text") else "div"


def _node(node: dict[str, Any], depth: int, is_inline: bool) -> str:
    tag = _tag_of(node, is_inline)
    if tag == "br":
        return "<br>"
    for key in _CONTENT_KEYS:
        content = node.get(key)
        if tag in ("ul", "ol") and isinstance(content, list) and all(isinstance(item, str) for item in content):
            content = [{"type": "li", "text": item} for item in content]
        if inner := html_of(content, depth - 1, is_inline=tag not in ("div", "ul", "ol", "table", "tr")):
            if tag in ("span", "a"):
                return _marked(inner, node)
            title = f"<h2>{html.escape(name)}</h2>" if isinstance(name := node.get("heading"), str) else ""
            return f"{title}<{tag}>{inner}</{tag}>"
    return ""


def _marked(inner: str, node: dict[str, Any]) -> str:
    """With the emphasis and the link that a node gives it. A mark is a name, a node, a flag or a bit."""
    listed, bits = node.get("marks"), node.get("format")
    marks = [mark if isinstance(mark, dict) else {"type": mark} for mark in listed] if isinstance(listed, list) else []
    names = [*map(_kind_of, marks), *(name for name in _TAG_OF_MARK if _setting(node, name) is True)]
    names += [name for bit, name in _MARK_OF_BIT.items() if isinstance(bits, int) and bits & bit]
    for tag in sorted({_TAG_OF_MARK[name] for name in names if name in _TAG_OF_MARK}):
        inner = f"<{tag}>{inner}</{tag}>"
    for each in (node, *marks):
        if isinstance(address := _setting(each, "url", "href", "uri", "link"), str):
            return f'<a href="{html.escape(address)}">{inner}</a>'
    return inner


def _delta(operations: list[Any]) -> str:
    """Quill lists what was inserted. The newline that ends a line says what kind of line it is."""
    blocks: list[str] = []
    line: list[str] = []
    for operation in operations:
        text = operation.get("insert") if isinstance(operation, dict) else None
        for place, part in enumerate(text.split("\n") if isinstance(text, str) else ()):
            if place:
                tag = "h2" if _setting(operation, "header") else "li" if _setting(operation, "list") else "p"
                blocks.append(f"<{tag}>{''.join(line)}</{tag}>")
                line = []
            line.append(_marked(html.escape(part), operation))
    return "".join(blocks + line)


def _react(value: Any, depth: int) -> str:
    """React's children are text as they stand, and a component shows its children."""
    if isinstance(value, str):
        return html.escape(value)
    if not isinstance(value, list) or not depth:
        return str(value) if type(value) in (int, float) else ""
    if not is_react_element(value):
        return "".join(_react(child, depth - 1) for child in value)
    tag, props = value[1], value[3]
    raw = props.get("dangerouslySetInnerHTML")
    inner = str(raw.get("__html", "")) if isinstance(raw, dict) else _react(props.get("children"), depth - 1)
    if not isinstance(tag, str) or not _TAG_NAME.fullmatch(tag):
        tag = "a" if "href" in props else "span"
    attributes = "".join(
        f' {name}="{html.escape(text)}"'
        for prop, name in _ATTRIBUTE_OF_PROP.items()
        if isinstance(text := props.get(prop), str)
    )
    return "" if tag in _NOT_CONTENT else f"<{tag}{attributes}>{inner}" + f"</{tag}>" * (tag != "br")
