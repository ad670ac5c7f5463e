"""Text as a browser shows it: without invisible characters, and with its white space collapsed."""

from __future__ import annotations

import cython


@cython.ccall
def size_of(text: str, start: cython.Py_ssize_t, stop: cython.Py_ssize_t) -> cython.int:
    """The bytes of `text[start:stop]` in UTF-8."""
    size: cython.Py_ssize_t = stop - start
    if not text.isascii():
        at: cython.Py_ssize_t
        for at in range(start, stop):
            code: cython.int = ord(text[at])
            size += (code >= 0x80) + (code >= 0x800) + (code >= 0x10000)
    return size


@cython.ccall
def as_prose(text: str) -> str:
    """A stretch of white space is one space, or none if it wraps a line of Chinese."""
    parts: list[str] = []
    # What comes before `copied` is in the parts.
    copied: cython.Py_ssize_t = 0
    at: cython.Py_ssize_t = 0
    end: cython.Py_ssize_t = len(text)
    while at < end:
        character: cython.Py_UCS4 = text[at]
        if not _is_blank(character) and not _is_invisible(character):
            at += 1
            continue
        start: cython.Py_ssize_t = at
        is_spaced: cython.bint = False
        is_wrapped: cython.bint = False
        while at < end and (_is_blank(text[at]) or _is_invisible(text[at])):
            is_spaced |= _is_blank(text[at])
            is_wrapped |= text[at] == "\n"
            at += 1
        if at == start + 1 and text[start] == " ":
            continue
        parts.append(text[copied:start])
        copied = at
        if is_spaced and not (is_wrapped and start > 0 and at < end and need_no_space(text[start - 1], text[at])):
            parts.append(" ")
    if not copied:
        return text
    parts.append(text[copied:])
    return "".join(parts)


@cython.ccall
def as_code(text: str) -> str:
    """Code keeps its white space."""
    character: cython.Py_UCS4
    for character in text:
        if character == "\u00a0" or _is_invisible(character):
            return text.translate(_IN_CODE)
    return text


@cython.ccall
def need_no_space(before: cython.Py_UCS4, after: cython.Py_UCS4) -> cython.bint:
    """Whether two characters meet in a script that has no spaces."""
    if _is_unspaced(before):
        return _is_unspaced(after) or _is_quote_or_sign(after)
    return _is_unspaced(after) and _is_quote_or_sign(before)


@cython.cfunc
@cython.inline
def _is_blank(character: cython.Py_UCS4) -> cython.bint:
    return character in " \n\t\u00a0"


@cython.cfunc
@cython.inline
def _is_invisible(character: cython.Py_UCS4) -> cython.bint:
    if ord(character) < 0x20:
        return character not in "\n\t"
    return character in "\u00ad\u200b\u200e\u200f\ufeff\ufffe\uffff"


@cython.cfunc
def _is_unspaced(character: cython.Py_UCS4) -> cython.bint:
    """Chinese and Japanese characters and their punctuation. Korean puts spaces between words."""
    return 0x3000 <= ord(character) <= 0x9FFF or 0xF000 <= ord(character) <= 0xFFFF


@cython.cfunc
def _is_quote_or_sign(character: cython.Py_UCS4) -> cython.bint:
    return 0x2000 <= ord(character) <= 0x2FFF


_IN_CODE = {code: "" for code in range(0x10000) if _is_invisible(chr(code))} | {0xA0: " "}
