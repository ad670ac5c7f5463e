"""Writes crawled text so that Markdown reads it as text: prose, addresses and code each in their own way."""

from __future__ import annotations

import re
import string
import unicodedata

import cython

# Marks for what is no crawled text. A page's text holds no control characters, so they cannot be forged.
LINK_START, LINK_END, STYLE_END, NOTE_END = "\x01", "\x02", "\x04", "\x10"
# Stands for a string that is written already.
WRITTEN = "\x03"
# By style: none, italic, bold, both, struck out.
STYLE_STARTS = ("", "\x05", "\x06", "\x07", "\x08")
_STAR, _TILDE, _AUTOLINK = "\x0e", "\x0f", "\x11"
_SIGNS = dict(zip(STYLE_STARTS[1:], (_STAR, _STAR * 2, _STAR * 3, _TILDE * 2), strict=True))
_STYLE_MARKS = "".join(STYLE_STARTS) + STYLE_END
_STYLED = re.compile(f"([{STYLE_STARTS[1]}-{STYLE_STARTS[-1]}])([^{STYLE_END}]*){STYLE_END}")
_BECOME_SIGNS = f" {WRITTEN}{LINK_START}{LINK_END}{NOTE_END}{string.punctuation}"

_ENTITY = re.compile(r"&(?=#?\w{1,32};)")
_HASHES = re.compile(r"#+(?: |$)")
_OPENS_BLOCK = re.compile(r"[0-9]{1,9}(?=[.)](?: |$))|(?=>|-(?:[- :]|$)|\+(?: |$)|=+$|:-)")
_IN_DESTINATION = {ord(sign): f"%{ord(sign):02X}" for sign in " ()<>\\|`"}
_BACKTICKS = re.compile("`+")

_LONGEST_REST = 200
# A link, which is passed over; or an address, and what follows it up to a space.
_BARE_ADDRESS = re.compile(
    rf"{LINK_START}[^{LINK_END}]*|((?:(?i:https?|ftp)://|(?<![A-Za-z0-9/.])www\.)"
    rf"(?:(?!&#?\w+;)[!-;=?-{{}}~]|[^\W\u2e80-\uffff])*+)"
    rf"(?=([^ ]{{0,{_LONGEST_REST}}}))"
)
_NOT_PLAIN = re.compile(rf"[\0-\x1f\\`*\[\]<|~]|_(?:(?![^\W_])|(?<![^\W_]_))|{_ENTITY.pattern}")
_ENDS_SENTENCE = ".,:;!?*'\""


@cython.ccall
def unmarked(text: str, written: list[str], urls: list[str]) -> str:
    """Escape a line, and put signs in place of its marks. Each WRITTEN has a string, and each link a URL."""
    autolinks: list[str] = []
    if _has_address(text):
        text = _without_bare_addresses(text, autolinks)
    at: cython.Py_ssize_t = _next_sign(text, 0)
    if at == len(text):
        return text
    fillings = {WRITTEN: iter(written), LINK_END: iter(urls), _AUTOLINK: iter(autolinks)}
    result: list[str] = [text[:at]]
    while at < len(text):
        sign: str = text[at : at + 1]
        if sign == LINK_END:
            result.append(f"]({destination(next(fillings[sign]))})")
        else:
            result.append(next(fillings[sign]) if sign in fillings else _spelled(text, at))
        end: cython.Py_ssize_t = _next_sign(text, at + 1)
        result.append(text[at + 1 : end])
        at = end
    return "".join(result)


@cython.ccall
def escaped(text: str) -> str:
    """For text without marks that stands in brackets."""
    result: list[str] = []
    start: cython.Py_ssize_t = 0
    while (at := _next_sign(text, start)) < len(text):
        result += (text[start:at], _spelled(text, at))
        start = at + 1
    return "".join([*result, text[start:]])


@cython.cfunc
def _next_sign(text: str, at: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """The place of the next mark, or character that may need an escape; else the end."""
    while at < len(text):
        character: cython.Py_UCS4 = text[at]
        if character < " " or character in "\\`*[]<|~_&#!":
            break
        at += 1
    return at


@cython.cfunc
def _spelled(text: str, at: cython.Py_ssize_t) -> str:
    sign: str = text[at : at + 1]
    before: str = text[at - 1 : at] if at else " "
    after: str = text[at + 1 : at + 2]
    if sign == LINK_START:
        return "[\\" if after == "^" else "["
    if sign == NOTE_END:
        return "]\\" if after in ("(", ":") else "]"
    if sign in (_STAR, _TILDE):
        return "*" if sign == _STAR else "~"
    if sign == "_":
        # Inside a word it is no emphasis.
        is_markup = not (before.isalnum() and after.isalnum())
    elif sign == "#":
        is_markup = before == " " and bool(_HASHES.match(text, at))
    elif sign == "&":
        is_markup = after != " " and bool(_ENTITY.match(text, at))
    elif sign == "!":
        is_markup = after in (LINK_START, WRITTEN, _AUTOLINK)
    else:
        is_markup = sign >= " "
    return f"\\{sign}" if is_markup else sign


@cython.ccall
def as_paragraph(line: str) -> str:
    """A line that starts like a list, a quote or a rule gets one more escape."""
    if line[:1].isalpha():
        return line
    return f"{start[0]}\\{line[start.end() :]}" if (start := _OPENS_BLOCK.match(line)) else line


@cython.ccall
def destination(url: str) -> str:
    for character in url:
        if character in " ()<>\\|`;":
            return _ENTITY.sub(r"\\&", url.translate(_IN_DESTINATION))
    return url


@cython.ccall
def fence_for(code: str, shortest: cython.int) -> str:
    """More backticks than the code has in a row."""
    return "`" * max(shortest, 1 + max(map(len, _BACKTICKS.findall(code))) if "`" in code else 0)


@cython.ccall
def code_span(code: str) -> str:
    code = " ".join(code.split())
    fence: str = fence_for(code, 1)
    return f"{fence} {code} {fence}" if "`" in code else f"`{code}`"


def _without_bare_addresses(text: str, written: list[str]) -> str:
    """GitHub links a bare address up to the next space, escapes and all. One that has any is written as a link."""

    def taken_out(match: re.Match[str]) -> str:
        address, rest = match.groups()
        if not address or not (_NOT_PLAIN.search(address + rest) or len(rest) == _LONGEST_REST):
            return match[0]
        bare = address.rstrip(_ENDS_SENTENCE + ")" * ("(" not in address) + "]" * ("[" not in address))
        is_whole = not bare.startswith("www")
        written.append(f"<{bare}>" if is_whole else f"[{escaped(bare)}](http://{destination(bare)})")
        return _AUTOLINK + address[len(bare) :]

    return _BARE_ADDRESS.sub(taken_out, text)


@cython.cfunc
def _has_address(text: str) -> cython.bint:
    return "://" in text or "www." in text


def with_emphasis(marked: str) -> str:
    """Replace the marks of styles with those of the signs that Markdown will read as emphasis."""
    return _STYLED.sub(_with_signs, f" {marked} ")[1:-1]


def _with_signs(styled: re.Match[str]) -> str:
    """Stars count only if punctuation on their inside has no letter on their outside, as it has in `**注意：**请`.

    Such punctuation is moved out. If that does not help, or other stars would touch these, the emphasis is left out.
    """
    sign, text, whole = _SIGNS[styled[1]], styled[2], styled.string
    before, after = whole[styled.start() - 1], whole[styled.end() : styled.end() + 2].lstrip(_STYLE_MARKS)[0]
    if sign[0] == _TILDE:
        return sign + text + sign
    if not (_is_gap(before) and _is_gap(after)) and _has_address(text):
        return text
    start = 0 if _is_gap(before) else _first_letter(text)
    end = len(text) if _is_gap(after) else len(text) - _first_letter(text[::-1])
    moved = text[:start] + text[end:]
    if before == STYLE_END or LINK_START in moved or LINK_END in moved or start >= end:
        return text
    return f"{text[:start]}{sign}{text[start:end]}{sign}{text[end:]}"


def _first_letter(text: str) -> int:
    return next((place for place, character in enumerate(text) if character.isalnum()), len(text))


@cython.cfunc
def _is_gap(character: str) -> cython.bint:
    return character in _BECOME_SIGNS or unicodedata.category(character)[0] == "P"
