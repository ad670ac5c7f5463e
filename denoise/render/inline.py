"""The Markdown of one line: its pieces of text and its images, with their links, emphasis, code and formulas."""

from __future__ import annotations

import cython

from denoise.render.escaping import (
    LINK_END,
    LINK_START,
    NOTE_END,
    STYLE_END,
    STYLE_STARTS,
    WRITTEN,
    code_span,
    destination,
    escaped,
    unmarked,
    with_emphasis,
)
from denoise.render.lines import Line, Part
from denoise.render.tex import formula, without_tex


@cython.ccall
def inline_markdown(line: Line, labels: dict[int, str]) -> str:
    """`labels` are those of footnote marks. The line is first written with marks, which escaping turns into signs."""
    parts: list[Part] = line.parts
    _fit_images(parts)
    marked: list[str] = []
    written: list[str] = []
    urls: list[str] = []
    # The style that is open round links. One that covers only some of a link lies inside it.
    style: cython.int = 0
    has_emphasis: cython.bint = False
    start: cython.int = 0
    while start < len(parts):
        part: Part = parts[start]
        end: cython.int = _end_of_span(parts, start, labels) if part.link is None else _end_of_link(parts, start)
        is_mixed: cython.bint = _has_several_styles(parts, start, end) and part.link is not None
        style = _go_on(marked, style, 0 if is_mixed else part.style, part.is_spaced and start > 0)
        has_emphasis = has_emphasis or is_mixed or style > 0
        if part.link is None:
            marked.append(_span(parts, start, end, labels, written))
        else:
            marked += (LINK_START, _link_text(parts, start, end, is_mixed, labels, written), LINK_END)
            urls.append(part.link.url)
        start = end
    _go_on(marked, style, 0, False)
    if line.table:
        written = [each.replace("|", "\\|") for each in written]
    text: str = "".join(marked)
    return unmarked(with_emphasis(text) if has_emphasis else text, written, urls)


@cython.cfunc
def _link_text(
    parts: list[Part],
    start: cython.int,
    end: cython.int,
    is_mixed: cython.bint,
    labels: dict[int, str],
    written: list[str],
) -> str:
    marked: list[str] = []
    style: cython.int = 0
    at: cython.int = start
    while at < end:
        style = _go_on(marked, style, parts[at].style if is_mixed else 0, parts[at].is_spaced and at > start)
        span_end: cython.int = min(_end_of_span(parts, at, labels), end)
        marked.append(_span(parts, at, span_end, labels, written))
        at = span_end
    _go_on(marked, style, 0, False)
    return "".join(marked)


@cython.cfunc
def _go_on(marked: list[str], style: cython.int, new_style: cython.int, is_spaced: cython.bint) -> cython.int:
    """Write what stands between text in one style and text in the next."""
    if style and style != new_style:
        marked.append(STYLE_END)
    if is_spaced:
        marked.append(" ")
    if new_style and style != new_style:
        marked.append(STYLE_STARTS[new_style])
    return new_style


@cython.cfunc
def _span(parts: list[Part], start: cython.int, end: cython.int, labels: dict[int, str], written: list[str]) -> str:
    """What must not be escaped as prose is added to `written`, and leaves a mark in its place."""
    part: Part = parts[start]
    if part.image is not None:
        written.append(f"![{escaped(part.image.alt)}]({destination(part.image.url)})")
        return WRITTEN
    assert part.piece is not None
    if _is_note_mark(part, labels):
        written.append(f"[^{labels[part.piece.footnote_mark]}")
        return WRITTEN + NOTE_END
    text: str = part.text
    if end > start + 1:
        text += "".join([f" {part.text}" if part.is_spaced else part.text for part in parts[start + 1 : end]])
    if part.piece.is_formula:
        written.append(formula(text, part.piece.is_displayed))
    # At the start of a line, a link with "]:" in its code would be read as a link's definition.
    elif part.code and (part.link is None or "]:" not in text):
        written.append(code_span(text))
    else:
        return without_tex(text, written) if "$" in text or "\\" in text else text
    return WRITTEN


@cython.cfunc
def _end_of_span(parts: list[Part], start: cython.int, labels: dict[int, str]) -> cython.int:
    """A span is a piece of code, a footnote's mark, a formula, an image, or a stretch of prose in one style."""
    end: cython.int = start + 1
    while end < len(parts) and _goes_on(parts[end - 1], parts[end], labels):
        end += 1
    return end


@cython.cfunc
def _goes_on(last: Part, part: Part, labels: dict[int, str]) -> cython.bint:
    if last.piece is None or part.piece is None or last.piece.is_formula or part.piece.is_formula:
        return False
    if _is_note_mark(last, labels) or _is_note_mark(part, labels):
        return last.piece.footnote_mark == part.piece.footnote_mark
    if last.link is not part.link:
        return False
    if last.code and part.code:
        return last.code == part.code or not part.is_spaced
    return last.code == part.code and last.style == part.style


@cython.cfunc
def _is_note_mark(part: Part, labels: dict[int, str]) -> cython.bint:
    return part.piece is not None and part.piece.footnote_mark > 0 and part.piece.footnote_mark in labels


@cython.cfunc
def _end_of_link(parts: list[Part], start: cython.int) -> cython.int:
    end: cython.int = start + 1
    while end < len(parts) and parts[end].link is parts[start].link:
        end += 1
    return end


@cython.cfunc
def _has_several_styles(parts: list[Part], start: cython.int, end: cython.int) -> cython.bint:
    at: cython.int = start + 1
    while at < end and parts[at].style == parts[start].style:
        at += 1
    return at < end


@cython.cfunc
def _fit_images(parts: list[Part]) -> cython.void:
    """An image between two parts of a link or a style belongs to it, and leaves the space between them as it is."""
    last_text: cython.int = -1
    for at in range(len(parts)):
        after: Part = parts[at]
        if after.image is not None:
            continue
        if last_text < 0:
            after.is_spaced = True
        else:
            before: Part = parts[last_text]
            for between in range(last_text + 1, at):
                parts[between].link = before.link if before.link is after.link else None
                parts[between].style = before.style if before.style == after.style else 0
                parts[between].is_spaced = after.is_spaced
        last_text = at
