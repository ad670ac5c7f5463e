"""HTML from the forms that an article takes in JSON: markup, Markdown, lines, an editor's blocks, React's tree."""

import html
import re
from typing import Any

from markdown_it import MarkdownIt

DEEPEST = 100

_MARKUP = re.compile(r"</\w+>|<br\b")
# A heading, a fence, strong emphasis or a link. A dash or a number that opens a line may be plain text.
_MARKDOWN = re.compile(r"^(?:#{1,6} |```)|\*\*\S[^*\n]{0,200}\*\*|\]\((?:https?:|/)", re.MULTILINE)
_BLOCK_MARKUP = re.compile(r"</(?:p|div)>")
_LONGEST_MARKDOWN = 200_000
_MARKDOWN_READER = MarkdownIt().enable(["table", "strikethrough"])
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
    **dict.fromkeys(("text", "span", "link", "hyperlink", "a", "strong", "em", "b", "i"), "span"),
    **dict.fromkeys(("list", "ul", "unorderedlist", "bulletlist"), "ul"),
    **dict.fromkeys(("ol", "orderedlist"), "ol"),
    **dict.fromkeys(("li", "listitem", "unorderedlistitem", "orderedlistitem"), "li"),
    **dict.fromkeys(("quote", "blockquote"), "blockquote"),
    **dict.fromkeys(("code", "codeblock", "pre"), "pre"),
    **dict.fromkeys(("p", "paragraph", "normal", "unstyled"), "p"),
    **dict.fromkeys(("linebreak", "hardbreak"), "br"),
    **dict.fromkeys(("tablecell", "tableheader", "tableheadercell"), "td"),
    "tablerow": "tr",
    "table": "table",
}
_TAG_NAME = re.compile(r"[a-z][a-z0-9]*")
_NOT_CONTENT = frozenset({"script", "style", "title", "meta", "link", "head"})
_ATTRIBUTE_OF_PROP = {"className": "class", "href": "href", "src": "src", "alt": "alt", "id": "id", "role": "role"}


def is_react_element(value: list[Any]) -> bool:
    """As a flight writes it: a dollar sign, the tag or component, a key, and the props."""
    return len(value) >= 4 and value[0] == "$" and isinstance(value[3], dict)


def is_document(value: Any) -> bool:
    """The top of an editor's tree, as Lexical, ProseMirror and Contentful write it."""
    return isinstance(value, dict) and _kind_of(value) in ("root", "doc", "document", "richtext")


def html_of(value: Any, depth: int = DEEPEST, *, is_inline: bool = False) -> str:
    """Empty for data that is not text. Among the children of a paragraph, `is_inline`, text starts no new one."""
    if not depth:
        return ""
    if isinstance(value, str):
        if not is_inline and _is_markdown(value):
            return str(_MARKDOWN_READER.render(value))
        if _MARKUP.search(value):
            return value
        if is_inline:
            return html.escape(html.unescape(value))
        return "".join(f"<p>{html.escape(html.unescape(line))}</p>" for line in value.splitlines() if line.strip())
    if isinstance(value, list):
        if is_react_element(value):
            return _react(value, depth)
        return "".join(html_of(item, depth - 1, is_inline=is_inline) for item in value)
    return _node(value, depth, is_inline) if isinstance(value, dict) else ""


def _is_markdown(text: str) -> bool:
    return len(text) <= _LONGEST_MARKDOWN and not _BLOCK_MARKUP.search(text) and bool(_MARKDOWN.search(text))


def _kind_of(node: dict[str, Any]) -> str:
    return next((kind.lower() for key in _KIND_KEYS if isinstance(kind := node.get(key), str) and kind), "")


def _tag_of(node: dict[str, Any]) -> str | None:
    kind = _kind_of(node)
    if heading := _HEADING.fullmatch(kind):
        attributes = node["attrs"] if isinstance(node.get("attrs"), dict) else node
        level = heading[1] or str(attributes.get("level") or attributes.get("tag")).removeprefix("h")
        return f"h{level}" if level in ("1", "3", "4", "5", "6") else "h2"
    if kind == "list" and (node.get("tag") == "ol" or node.get("format") == "ordered"):
        return "ol"
    return _TAG_OF_KIND.get(kind.replace("-", "").replace("_", ""))


def _node(node: dict[str, Any], depth: int, is_inline: bool) -> str:
    tag = _tag_of(node)
    if tag == "br":
        return "<br>"
    if tag in ("span", None) and is_inline:
        tag = "span"
    elif tag in ("span", None):
        tag = "div"
    for key in _CONTENT_KEYS:
        content = node.get(key)
        if tag in ("ul", "ol") and isinstance(content, list) and all(isinstance(item, str) for item in content):
            content = [{"type": "li", "text": item} for item in content]
        if inner := html_of(content, depth - 1, is_inline=tag not in ("div", "ul", "ol", "table", "tr")):
            title = f"<h2>{html.escape(name)}</h2>" if isinstance(name := node.get("heading"), str) else ""
            return f"{title}<{tag}>{inner}</{tag}>"
    return ""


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
