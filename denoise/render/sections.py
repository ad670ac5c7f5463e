"""Cuts a document at its headings, and a long section between its blocks."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import xxhash

from denoise.page.nodes import Node
from denoise.page.page import Page
from denoise.render.lines import Line, plain_text
from denoise.render.markdown import Writer, end_of_block
from denoise.render.splitting import BETWEEN_LINES, size_of, split_block

_LONGEST_HEADING = 300
# Whatever the setting, no block this short is cut.
_SHORTEST_CUT = 200


@dataclass
class _Section:
    # The headings that it stands under, outermost first.
    headings: list[Line]
    lines: list[Line] = field(default_factory=list)
    size: int = 0
    has_body: bool = False


def sections_of(page: Page, lines: list[Line], writer: Writer, most_chars: int) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = []
    anchor_of = cache(lambda heading: _anchor_of(page, page.nodes[heading]))
    for section in _sections(lines, most_chars):
        text = plain_text(section.lines)
        row = {
            "section_index": len(rows),
            "headings": [heading.text[:_LONGEST_HEADING] for heading in section.headings],
            "anchor": anchor_of(section.headings[-1].setting.styled) if section.headings else None,
            "text": text,
            "markdown": writer.markdown(section.lines),
            "section_hash": xxhash.xxh3_128_hexdigest(text.encode()),
        }
        rows.append(row)
    return rows


def _sections(lines: list[Line], most_chars: int) -> list[_Section]:
    """Headings stay with the block after them, and images with the text round them."""
    most = max(most_chars, _SHORTEST_CUT)
    sections = [_Section([])]
    for block in _blocks(lines, most):
        section, size = sections[-1], size_of(block)
        level = 0 if block[0].row else block[0].setting.level
        is_full = size > 0 and section.size + size > most_chars + BETWEEN_LINES
        # A long run of headings is a list of titles, and so a text of its own.
        section.has_body |= section.size > most // 2
        if section.has_body and (level or is_full):
            sections.append(section := _Section(section.headings))
        if level:
            section.headings = [*(above for above in section.headings if above.setting.level < level), block[0]]
        section.lines += block
        section.size += size
        section.has_body |= size > 0 and not level
    if len(sections) > 1 and not sections[-1].has_body and sections[-1].size <= most // 2:
        closing = sections.pop()
        sections[-1].lines += closing.lines
    return [section for section in sections if section.size]


def _blocks(lines: list[Line], most: int) -> Iterator[list[Line]]:
    start = 0
    while start < len(lines):
        block = lines[start : end_of_block(lines, start)]
        yield from split_block(block, most) if size_of(block) > most + BETWEEN_LINES else [block]
        start += len(block)


def _anchor_of(page: Page, heading: Node) -> str | None:
    """The id of the heading; else the first inside it; else the last that opens after the text before it."""
    for node in page.nodes[heading.index : heading.end]:
        if name := _name_of(node):
            return name
    for index in range(heading.index - 1, 0, -1):
        node = page.nodes[index]
        if node.first_leaf != heading.first_leaf or node.depth <= 1:
            break
        if name := _name_of(node):
            return name
    return None


def _name_of(node: Node) -> str:
    name = node.id.text or (node.get("name") if node.tag == "a" else "")
    return name[:_LONGEST_HEADING]
