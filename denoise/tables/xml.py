"""Tables in XML: lists of like records, and single records of names and values."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from lxml import etree

from denoise.config import Tables
from denoise.tables.regularity import Grid, Interpretation, most_regular
from denoise.tables.table import Found, OversizedTable, Place, TooManyCellsError, check_size, make_table
from denoise.tables.values import is_typed, squeeze

Element = etree._Element
# A field's name, and how many of that name came before it in its record.
Fields = dict[tuple[str, int], str]

# Sitemaps are link lists; the others are drawings, programs and descriptions of formats.
_NOT_DATA = frozenset(["urlset", "sitemapindex", "svg", "schema", "stylesheet", "definitions", "html", "opml"])
_UNDEFINED_REFERENCE = re.compile(
    r"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!#\d|#x[\da-fA-F]|(?:amp|lt|gt|quot|apos);)", re.DOTALL
)
_MIN_FIELDS = 5
_MIN_NESTED_RECORDS = 5
_CONTEXT_ELEMENTS = 40


def xml_tables(text: str, settings: Tables) -> list[Found]:
    root = _parse(text)
    if root is None or _name(root.tag) in _NOT_DATA:
        return []
    opening = islice(root.iter(etree.Element), _CONTEXT_ELEMENTS)
    context = " ".join([str(root.tag), *(f"{_name(element.tag)} {_text(element)[:80]}" for element in opening)])
    return list(_search(root, _name(root.tag), context, settings, in_record=False))


def _parse(text: str) -> Element | None:
    """Parse what is readable. Entity references stay text, because libxml2 would expand those in attributes."""
    inert = _UNDEFINED_REFERENCE.sub(lambda match: match[1] or "&amp;", text.lstrip())
    parser = etree.XMLParser(
        encoding="utf-8", recover=True, resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True
    )
    try:
        return etree.fromstring(inert.encode(errors="replace"), parser)
    except etree.XMLSyntaxError:
        return None


def _search(parent: Element, path: str, context: str, settings: Tables, in_record: bool) -> Iterator[Found]:
    """The parser stops at a depth of 256, which bounds this recursion."""
    groups: dict[str, list[Element]] = {}
    for child in parent.iterchildren(etree.Element):
        groups.setdefault(_name(child.tag), []).append(child)
    if not in_record and (pairs := _pairs(groups)):
        yield from _read([Interpretation("names and values", pairs)], 0, Place(path, None, context), settings)
    for name, group in groups.items():
        found = []
        # Short lists inside the records of a table, such as an item's categories, are no tables of their own.
        if len(group) >= (_MIN_NESTED_RECORDS if in_record else 2):
            found = _list_of_records(group, Place(f"{path}/{name}", None, context), settings)
        yield from found
        for child in group:
            if len(child):
                yield from _search(child, f"{path}/{name}", context, settings, in_record or bool(found))


def _pairs(groups: dict[str, list[Element]]) -> Grid:
    lone = [(name, group[0]) for name, group in groups.items() if len(group) == 1 and not len(group[0])]
    pairs = [[name, value] for name, element in lone if (value := _value(element))]
    is_data = len(pairs) >= _MIN_FIELDS and sum(is_typed(value) for _, value in pairs) >= 0.3 * len(pairs)
    return pairs if is_data else []


def _list_of_records(records: list[Element], place: Place, settings: Tables) -> list[Found]:
    try:
        rows = _grid([_fields(record) for record in records], settings)
        interpretations = [Interpretation("attributes and children", rows)]
        if len(rows[0]) < 2:
            flat = _grid([_nested_fields(record) for record in records], settings)
            interpretations.append(Interpretation("nested elements", flat))
    except TooManyCellsError:
        return [OversizedTable.at(place.path, settings)]
    return _read([candidate for candidate in interpretations if _is_filled(candidate.rows)], 1, place, settings)


def _read(interpretations: list[Interpretation], header_rows: int, place: Place, settings: Tables) -> list[Found]:
    choice = most_regular(interpretations, settings)
    if choice is None:
        return []
    if len(choice.rows) * len(choice.rows[0]) > settings.max_cells:
        return [OversizedTable.at(place.path, settings)]
    return [make_table("xml", choice.rows, header_rows, choice, place)]


def _is_filled(rows: Grid) -> bool:
    """Whether the records share their fields. Two records are a table only if they hold a number or a date."""
    cells = [cell for row in rows[1:] for cell in row if cell]
    return len(cells) >= max(1.5, 0.3 * len(rows[0])) * (len(rows) - 1) and (len(rows) > 3 or any(map(is_typed, cells)))


def _grid(records: list[Fields], settings: Tables) -> Grid:
    """A header of attribute names, then child names, and a row for each record."""
    keys = sorted(dict.fromkeys(key for record in records for key in record), key=lambda key: key[0][0] != "@")
    check_size(len(records) + 1, len(keys), settings)
    return [[name.lstrip("@") for name, _ in keys], *([record.get(key, "") for key in keys] for record in records)]


def _fields(record: Element) -> Fields:
    fields = [(f"@{_name(name)}", squeeze(value)) for name, value in record.items()]
    if not len(record) and _text(record):
        fields.append((_name(record.tag), _text(record)))
    for child in record.iterchildren(etree.Element):
        if not len(child) and (_value(child) or not child.attrib):
            fields.append((child.get("name") or _name(child.tag), _value(child)))
    return _numbered(fields)


def _nested_fields(record: Element) -> Fields:
    """Fields at any depth, for records that wrap theirs. One that holds a whole list has none."""
    elements = list(islice(record.iter(etree.Element), _CONTEXT_ELEMENTS + 1))
    if len(elements) > _CONTEXT_ELEMENTS or max(Counter(element.tag for element in elements).values()) > 2:
        return {}
    fields = []
    for element in elements:
        fields += [(f"{_name(element.tag)} {_name(name)}", squeeze(value)) for name, value in element.items()]
        if _text(element):
            fields.append((_name(element.tag), _text(element)))
    return _numbered(fields)


def _numbered(fields: list[tuple[str, str]]) -> Fields:
    seen: dict[str, int] = {}
    numbered = {}
    for name, value in fields:
        seen[name] = seen.get(name, -1) + 1
        numbered[name, seen[name]] = value
    return numbered


def _name(qualified: object) -> str:
    return str(qualified).rpartition("}")[2]


def _value(element: Element) -> str:
    return _text(element) or squeeze(element.get("value", ""))


def _text(element: Element) -> str:
    return squeeze(element.text or "")
