"""Cuts a document at its headings and its posts, and a long section between its blocks."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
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

# The first leaf and the anchor of each post of a thread.
PostStarts = Sequence[tuple[int, str | None]]


@dataclass
class _Section:
    # The headings that it stands under, outermost first.
    headings: list[Line]
    post_anchor: str | None = None
    lines: list[Line] = field(default_factory=list)
    size: int = 0
    has_body: bool = False


def sections_of(
    page: Page, lines: list[Line], writer: Writer, most_chars: int, posts: PostStarts
) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = []
    anchor_of = cache(lambda heading: _anchor_of(page, page.nodes[heading]))
    sections: list[_Section] = []
    for post_anchor, own in _by_post(page, lines, posts):
        # A heading in one post is not over the next, but the thread's title is.
        title = [line for line in sections[0].headings[:1] if line is sections[0].lines[0]] if sections else []
        sections += _sections(own, most_chars, _Section(title, post_anchor))
    for section in sections:
        text = plain_text(section.lines)
        heading_anchor = anchor_of(section.headings[-1].setting.styled) if section.headings else None
        row = {
            "section_index": len(rows),
            "headings": [heading.text[:_LONGEST_HEADING] for heading in section.headings],
            "anchor": section.post_anchor or heading_anchor,
            "text": text,
            "markdown": writer.markdown(section.lines),
            "section_hash": xxhash.xxh3_128_hexdigest(text.encode()),
        }
        rows.append(row)
    return rows


def _by_post(page: Page, lines: list[Line], posts: PostStarts) -> list[tuple[str | None, list[Line]]]:
    """Each post's anchor and lines. What comes before the first post goes with it."""
    if not posts:
        return [(None, lines)]
    starts = [leaf for leaf, _ in posts[1:]]
    parts: list[tuple[str | None, list[Line]]] = [(anchor, []) for _, anchor in posts]
    for line in lines:
        parts[bisect_right(starts, _first_leaf(page, line))][1].append(line)
    return parts


def _first_leaf(page: Page, line: Line) -> int:
    for part in line.parts:
        if part.piece is not None:
            return part.piece.leaf
    image = line.parts[0].image if line.parts else None
    return page.nodes[line.setting.styled].first_leaf if image is None else image.leaf


def _sections(lines: list[Line], most_chars: int, first: _Section) -> list[_Section]:
    """Headings stay with the block after them, and images with the text round them."""
    most = max(most_chars, _SHORTEST_CUT)
    sections = [first]
    for block in _blocks(lines, most):
        section, size = sections[-1], size_of(block)
        level = 0 if block[0].row else block[0].setting.level
        is_full = size > 0 and section.size + size > most_chars + BETWEEN_LINES
        # A long run of headings is a list of titles, and so a text of its own.
        section.has_body |= section.size > most // 2
        if section.has_body and (level or is_full):
            sections.append(section := _Section(section.headings, section.post_anchor))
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
