"""Tables in XML: lists of like records, and single records of names and values."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from lxml import etree

from denoise.tables.allowance import Allowance, TooLargeError
from denoise.tables.choice.regularity import Grid, Interpretation, most_regular
from denoise.tables.forms.xml_tree import Element, parse_xml
from denoise.tables.meaning.values import is_typed, read_value, squeeze
from denoise.tables.table import Draft, LostTable, Place, Sighting

# A field's name, and how many of that name came before it in its record.
Fields = dict[tuple[str, int], str]

# Sitemaps and feeds are lists of links; the others are drawings, programs and descriptions of formats.
_NOT_DATA = frozenset(
    ["urlset", "sitemapindex", "rss", "feed", "opml", "svg", "schema", "stylesheet", "definitions", "html"]
)
_RSS_1_CHANNEL = "{http://purl.org/rss/1.0/}channel"
_MIN_FIELDS = 5
_MIN_NESTED_RECORDS = 5
_MAX_NESTED_FIELDS = 60
_CONTEXT_ELEMENTS = 40
_LONGEST_PATH = 1000


def xml_tables(text: str, place: Place, allowance: Allowance) -> list[Sighting]:
    root, damage = parse_xml(text)
    found: list[Sighting] = [LostTable("damaged_xml", damage)] if damage else []
    if root is None:
        return found
    if _name(root.tag) in _NOT_DATA or root.find(_RSS_1_CHANNEL) is not None:
        return []
    opening = islice(root.iter(etree.Element), _CONTEXT_ELEMENTS)
    lines = [" ".join([_name(each.tag), _text(each), *each.values()[:5]])[:100] for each in opening]
    context = " ".join([place.context[:100], str(root.tag)[:100], *lines])
    return [*_search(root, Place(_name(root.tag), None, context, (), lines), allowance, in_record=False), *found]


def _search(parent: Element, place: Place, allowance: Allowance, in_record: bool) -> Iterator[Sighting]:
    """`parse_xml` bounds the depth, and so this recursion."""
    groups: dict[str, list[Element]] = {}
    for child in parent.iterchildren(etree.Element):
        groups.setdefault(_name(child.tag), []).append(child)
    if not in_record and len(groups) >= _MIN_FIELDS:
        yield from _read([parent], place, allowance)
    for name, group in groups.items():
        inner, found = place._replace(path=f"{place.path[-_LONGEST_PATH:]}/{name}"), []
        # Short lists inside the records of a table, such as an item's categories, are no tables of their own.
        if len(group) >= (_MIN_NESTED_RECORDS if in_record else 2):
            found = _read(group, inner, allowance)
        yield from found
        for child in filter(len, group):
            yield from _search(child, inner, allowance, in_record or bool(found))


def _read(records: list[Element], place: Place, allowance: Allowance) -> list[Sighting]:
    if allowance.is_used_up:
        return []
    try:
        readings = _as_list(records, allowance) if len(records) > 1 else _as_pairs(records[0])
        if (choice := most_regular(readings, allowance.settings)) is None:
            return []
        allowance.spend(choice.rows)
    except TooLargeError as error:
        return [LostTable.too_large(place.path, error)]
    return [(Draft("xml", choice.rows, int(len(records) > 1), choice), place)]


def _as_pairs(record: Element) -> list[Interpretation]:
    children = list(record.iterchildren(etree.Element))
    counts = Counter(child.tag for child in children)
    lone = [child for child in children if counts[child.tag] == 1 and not len(child)]
    pairs = [[_name(child.tag), value] for child in lone if (value := _value(child))]
    is_data = len(pairs) >= _MIN_FIELDS and sum(is_typed(value) for _, value in pairs) >= 0.3 * len(pairs)
    return [Interpretation("names and values", pairs)] if is_data else []


def _as_list(records: list[Element], allowance: Allowance) -> list[Interpretation]:
    """Fields nested deeper are used if the records have hardly any of their own, or if they hold numbers."""
    own = [_fields(record) for record in records]
    rows = _grid(own, allowance)
    if len(rows[0]) < 2:
        flat = _grid([_nested_fields(record, prefixed=False) for record in records], allowance)
        readings = [Interpretation("nested elements", flat)]
    else:
        nested = [_nested_fields(record, prefixed=True) for record in records]
        if any(read_value(value).type == "number" for fields in nested for value in fields.values()):
            flat = _grid([fields | more for fields, more in zip(own, nested, strict=True)], allowance)
            rows = flat if _is_filled(flat) else rows
        readings = [Interpretation("attributes and children", rows)]
    return [reading for reading in readings if _is_filled(reading.rows)]


def _is_filled(rows: Grid) -> bool:
    """Whether the records share their fields. Two records are a table only if they hold a number or a date."""
    cells = [cell for row in rows[1:] for cell in row if cell]
    return len(cells) >= max(1.5, 0.3 * len(rows[0])) * (len(rows) - 1) and (len(rows) > 3 or any(map(is_typed, cells)))


def _grid(records: list[Fields], allowance: Allowance) -> Grid:
    """A header of attribute names, then child names, then nested ones, and a row for each record."""
    keys = list(dict.fromkeys(key for record in records for key in record))
    keys.sort(key=lambda key: (not key[0].startswith("@"), "/" in key[0]))
    allowance.check(len(records) + 1, len(keys))
    return [[name.lstrip("@") for name, _ in keys], *([record.get(key, "") for key in keys] for record in records)]


def _fields(record: Element) -> Fields:
    fields = [(f"@{_name(name)}", squeeze(value)) for name, value in record.items()]
    if not len(record) and _text(record):
        fields.append((_name(record.tag), _text(record)))
    for child in record.iterchildren(etree.Element):
        if not len(child) and (_value(child) or not child.attrib):
            fields.append((child.get("name") or _name(child.tag), _value(child)))
    return _numbered(fields)


def _nested_fields(record: Element, prefixed: bool) -> Fields:
    """Fields at any depth. With `prefixed`, only those that `_fields` leaves, as in "position/lat".

    A record that holds a whole list has none: the list is a table of its own.
    """
    elements = list(islice(record.iter(etree.Element), _MAX_NESTED_FIELDS + 1))
    siblings = Counter((element.getparent(), element.tag) for element in elements)
    if len(elements) > _MAX_NESTED_FIELDS or max(siblings.values()) > 2:
        return {}
    fields = []
    for element in elements[prefixed:]:
        name, parent = _name(element.tag), element.getparent()
        if prefixed and parent is record and not len(element) and _value(element):
            continue
        fields += [(f"{name}/{_name(key)}", squeeze(value)) for key, value in element.items()]
        if _text(element):
            fields.append((f"{_name(parent.tag)}/{name}" if prefixed and parent is not None else name, _text(element)))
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
