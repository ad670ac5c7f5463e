"""Puts right what libxml2 reads otherwise than a browser, and what a browser moves into place as a page loads."""

import re
from collections import Counter
from collections.abc import Sequence

from lxml import etree
from lxml.etree import _Element

from denoise.page.tags import BLOCK

_CDATA = re.compile(rb"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)

# In libxml2, the end tags of these do not close a <div> that was left open inside them.
_NEVER_SHOWN = b"template|noscript|dialog"
_CLOSE_DIVS = _NEVER_SHOWN + b"|nav|section|article|aside|header|footer|main|figure|details|form|button|li|ul|ol|dd|dl"
_IGNORED_END_TAG = re.compile(f"mismatch: ({_CLOSE_DIVS.decode()}) and ")
_NESTING_TAG = re.compile(
    rb"<(?:!--.*?(?:-->|\Z)|script\b.*?(?:</script|\Z)|(/?)(div|%b)(?=[\s>])[^<>]*>)" % _CLOSE_DIVS, re.DOTALL | re.I
)
_HIDING_TAG = re.compile(rb"^<(?:%b)|(?<![-\w])hidden|display\s*:\s*none" % _NEVER_SHOWN, re.I)

_CELL_AFTER_ROW = re.compile(rb"(</tr>(?:\s|<!--[^<>]*>)*+)(?=<t[dh][\s>])", re.I)

_ENDS_DRAWING = frozenset([*BLOCK, "b", "br", "code", "em", "i", "img", "span", "strong"])
_DRAWING_DEPTH = 6
_MOST_PARTS = 5000
_PLACEHOLDER = re.compile(r"(.*)[BP](:[0-9a-f]+)")


def with_cdata_as_text(xhtml: bytes) -> bytes:
    return _CDATA.sub(lambda section: section[1].replace(b"&", b"&amp;").replace(b"<", b"&lt;"), xhtml)


def may_have_open_hider(root: _Element, errors: etree._ListErrorLog) -> bool:
    """An element whose end tag was ignored is the last in its parent, since it takes in all that follows."""
    names = {ignored[1] for error in errors if (ignored := _IGNORED_END_TAG.search(error.message))}
    last = (each for each in root.iter(*names) if each.getnext() is None and len(each)) if names else ()
    return any(_HIDING_TAG.search(f"<{each.tag!s} {each.attrib}".encode()) for each in last)


def with_hiders_closed(data: bytes) -> bytes:
    """Close the <div>s left open in an element that hides its content, or it would hide the rest of the page too."""
    stack: list[tuple[bytes, bytes]] = []
    open_now: Counter[bytes] = Counter()

    def repaired(tag: re.Match[bytes]) -> bytes:
        name = (tag[2] or b"").lower()
        if name and not tag[1]:
            stack.append((name, tag[0]))
            open_now[name] += 1
        elif open_now[name]:
            divs, closed = open_now[b"div"], b""
            while closed != name:
                closed, start_tag = stack.pop()
                open_now[closed] -= 1
            if name != b"div" and _HIDING_TAG.search(start_tag):
                return b"</div>" * (divs - open_now[b"div"]) + tag[0]
        return tag[0]

    return _NESTING_TAG.sub(repaired, data)


def may_lack_rows(errors: etree._ListErrorLog) -> bool:
    return any(error.message.startswith("Unexpected end tag : tr") for error in errors)


def with_rows_opened(data: bytes) -> bytes:
    """A browser starts a row for a cell that has none. libxml2 does not, and then ignores the row's end tag."""
    return _CELL_AFTER_ROW.sub(rb"\1<tr>", data)


def rescue_from_drawing(svg: _Element) -> None:
    """Drawings are removed, but one may have a name, like an image, and an unclosed one holds what follows it."""
    last = svg
    for _ in range(_DRAWING_DEPTH):
        if not len(last) or (last := last[-1]).tag == "foreignobject":
            break
        if last.tag in _ENDS_DRAWING:
            svg.tag = "span"
            for drawn in svg.iterchildren("title", "desc", "text", "defs"):
                drawn.clear(keep_tail=True)
            return
    name = svg.get("aria-label") or (len(svg) and svg[0].tag == "title" and svg[0].text)
    if name and next(svg.iterancestors("td"), None) is not None:
        svg.clear(keep_tail=True)
        svg.tag = "img"
        svg.set("alt", " ".join(re.findall(r"[^\x00-\x20\ufffe\uffff]+", name)))


def fill_templates(root: _Element, templates: Sequence[_Element]) -> None:
    """Show declarative shadow roots, and move each part that React streamed late to its placeholder."""
    for template in templates:
        if template.get("shadowrootmode") or template.get("shadowroot"):
            _show_shadow_root(template)
    if any(_PLACEHOLDER.fullmatch(template.get("id", "")) for template in templates):
        _place_streamed_parts(root)


def _place_streamed_parts(root: _Element) -> None:
    placeholders, placed = {}, 0
    for element in list(root.iter("template", "div", "table")):
        name = element.get("id", "")
        if element.tag == "template" and (match := _PLACEHOLDER.fullmatch(name)):
            placeholders[f"{match[1]}S{match[2]}"] = element
        elif name in placeholders and (placed := placed + 1) <= _MOST_PARTS:
            # As a span, it leaves its content the paths that it has when it is not streamed.
            element.tag, element.tail = "span", None
            element.attrib.clear()
            placeholders.pop(name).addprevious(element)


def _show_shadow_root(template: _Element) -> None:
    """The host's other children are shown in the slots that they name."""
    template.tag = "span"
    slots = {slot.get("name", ""): slot for slot in reversed(list(template.iter("slot")))}
    filled = set()
    for child in list(template.itersiblings()) if slots else ():
        if (slot := slots.get(name := child.get("slot", ""))) is not None:
            if name not in filled:
                slot.clear(keep_tail=True)
                filled.add(name)
            slot.append(child)
    for slot in template.iter("slot"):
        slot.tag = "span"
