"""Writes crawled text so that Markdown reads it as text: prose, addresses, code and formulas each in their own way."""

import re
import string
import unicodedata
from collections.abc import Sequence

from denoise.page.leaves import LINK_END, LINK_START

# Like those of links, these marks cannot occur in a page. One stands for each string that is written already.
WRITTEN, STYLE_END, NOTE_END = "\x03", "\x04", "\x10"
# By style: none, italic, bold, both, struck out.
STYLE_STARTS = ("", "\x05", "\x06", "\x07", "\x08")
_STAR, _TILDE, _AUTOLINK = "\x0e", "\x0f", "\x11"
_SIGNS = dict(zip(STYLE_STARTS[1:], (_STAR, _STAR * 2, _STAR * 3, _TILDE * 2), strict=True))
_STYLE_MARKS = "".join(STYLE_STARTS) + STYLE_END
_STYLED = re.compile(f"([{STYLE_STARTS[1]}-{STYLE_STARTS[-1]}])([^{STYLE_END}]*){STYLE_END}")
_BECOME_SIGNS = f" \0{WRITTEN}{LINK_START}{LINK_END}{NOTE_END}{string.punctuation}"

_ALWAYS_ESCAPED = "\\`*[]<|~"
_ENTITY = re.compile(r"&(?=#?\w{1,32};)")
# An underscore inside a word is no emphasis, and a hash opens or closes a heading only between spaces.
_UNDERSCORE = re.compile(r"_(?:(?![^\W_])|(?<![^\W_]_))")
_HASH = re.compile(r"#(?<=[ \0]#)(?=#*[ \0])")
_OPENS_BLOCK = re.compile(r"[0-9]{1,9}(?=[.)](?: |$))|(?=>|-(?:[- :]|$)|\+(?: |$)|=+$|:-)")
# Beside something that starts or ends with a bracket, these would make an image, a link or a note of it.
_BEFORE_BRACKET = re.compile(f"!(?=[{LINK_START}{WRITTEN}{_AUTOLINK}])")
_AFTER_NOTE = re.compile(f"{NOTE_END}(?=[(:])")
_OPENS_NOTE = re.compile(rf"{LINK_START}\^")
_SIGN_OF_MARK = {NOTE_END: "]", LINK_START: "[", _STAR: "*", _TILDE: "~"}
_ENDS_A_DESTINATION = " ()<>\\|`"
_BACKTICKS = re.compile("`+")
_OPENS_MARKUP_IN_TEX = re.compile(r"<(?=[A-Za-z/!?])|\](?=[(:])|\[(?=\^)|&(?=#?\w{1,32};)")

# Single dollar signs also stand in prices and shell commands, so what lies between them must be plainly TeX.
_TEX_COMMAND = re.compile(r"\\[A-Za-z]|[_^]\{|\^[\w*]")
_OPERATION = re.compile(r"\w ?[=*<_] ?[\w\[(-]|^\w$")
MAY_HAVE_TEX = r"\$.*\$|\\[(\[b]"
_TEX = re.compile(
    r"""\$\$(?P<display>[^$]++)\$\$ | \\\[(?P<bracketed>(?:[^\\]|\\[^][])++)\\\]
    | \$(?:(?=[^$]*\\[A-Za-z])|(?=[^\s$](?:[^$]*[^\s$])?\$)) (?P<inline>[^$]++)\$(?!\d)
    | \\\((?P<parenthesised>(?:[^\\]|\\[^()])++)\\\)
    | (?P<environment>\\begin\{(?P<name>(?:equation|eqnarray|align|alignat|gather|multline|displaymath)\*?)\}
        (?:[^\\]|\\(?!(?:begin|end)\{(?P=name)\}))*+ \\end\{(?P=name)\})""",
    re.VERBOSE,
)

_LONGEST_REST = 200
# A link, which is passed over; or an address, and what follows it up to a space.
_BARE_ADDRESS = re.compile(
    rf"{LINK_START}[^{LINK_END}]*|((?:(?i:https?|ftp)://|(?<![A-Za-z0-9/.])www\.)"
    rf"(?:(?!&#?\w+;)[!-;=?-{{}}~]|[^\W\u2e80-\uffff])*+)"
    rf"(?=([^ ]{{0,{_LONGEST_REST}}}))"
)
_NOT_PLAIN = re.compile(rf"[\0-\x1f{re.escape(_ALWAYS_ESCAPED)}]|{_UNDERSCORE.pattern}|{_ENTITY.pattern}")
# Each of these may take a step of its own to write.
SLOW_SIGNS = ("$", "_", "#", "&", "`", "\\", "://", "www.")
_ENDS_SENTENCE = ".,:;!?*'\""


def escaped_lines(marked: str, written: Sequence[str], addresses: Sequence[str]) -> list[str]:
    """A NUL stands before and after each line. There is a string for each WRITTEN, and an address for each link."""
    text, autolinks = _without_bare_addresses(_STYLED.sub(_with_signs, marked))
    text = _HASH.sub(r"\\#", _escaped(text))
    text = _AFTER_NOTE.sub(r"]\\", _BEFORE_BRACKET.sub(r"\\!", text))
    text = _OPENS_NOTE.sub(r"[\\^", text)
    for mark, sign in _SIGN_OF_MARK.items():
        text = text.replace(mark, sign)
    text = _filled(text, LINK_END, [f"]({each})" for each in _destinations(addresses)])
    return _filled(_filled(text, _AUTOLINK, autolinks), WRITTEN, written).split("\0")[1:-1]


def as_paragraph(line: str) -> str:
    """A line that starts like a list, a quote or a rule gets one more escape."""
    return f"{start[0]}\\{line[start.end() :]}" if (start := _OPENS_BLOCK.match(line)) else line


def _escaped(text: str) -> str:
    for character in _ALWAYS_ESCAPED:
        text = text.replace(character, "\\" + character)
    return _ENTITY.sub(r"\\&", _UNDERSCORE.sub(r"\\_", text))


def _destinations(addresses: Sequence[str]) -> list[str]:
    text = "\0".join([*addresses, ""])
    for character in _ENDS_A_DESTINATION:
        text = text.replace(character, f"%{ord(character):02X}")
    return _ENTITY.sub(r"\\&", text).split("\0")[:-1]


def image_markdown(alts: Sequence[str], addresses: Sequence[str]) -> list[str]:
    names = _escaped("\0".join([*alts, ""])).split("\0")[:-1]
    return [f"![{name}]({address})" for name, address in zip(names, _destinations(addresses), strict=True)]


def fence_for(code: str, shortest: int) -> str:
    """More backticks than the code has in a row."""
    return "`" * max(shortest, 1 + max(map(len, _BACKTICKS.findall(code))) if "`" in code else 0)


def code_span(code: str) -> str:
    code = " ".join(code.split())
    return f"{(fence := fence_for(code, 1))} {code} {fence}" if "`" in code else f"`{code}`"


def formula(tex: str, *, is_displayed: bool) -> str:
    """TeX cannot be escaped, but it ignores spaces. One keeps it from being read as a tag or a link."""
    dollars = "$$" if is_displayed else "$"
    return dollars + _OPENS_MARKUP_IN_TEX.sub(r"\g<0> ", tex).replace("`", "‘") + dollars


def without_tex(text: str) -> tuple[str, list[str]]:
    """Takes out the formulas that a page leaves for MathJax or KaTeX to find, and writes them."""
    written = []

    def taken_out(match: re.Match[str]) -> str:
        displayed = match["display"] or match["bracketed"] or match["environment"]
        tex = displayed or match["inline"] or match["parenthesised"]
        if not (_TEX_COMMAND.search(tex) or (not match["inline"] and _OPERATION.search(tex))):
            return match[0]
        written.append(formula(tex.strip(), is_displayed=bool(displayed)))
        return WRITTEN

    return _TEX.sub(taken_out, text), written


def _without_bare_addresses(text: str) -> tuple[str, list[str]]:
    """GitHub links a bare address up to the next space, escapes and all. One that has any is written as a link."""
    written = []

    def taken_out(match: re.Match[str]) -> str:
        address, rest = match.groups()
        if not address or not (_NOT_PLAIN.search(address + rest) or len(rest) == _LONGEST_REST):
            return match[0]
        bare = address.rstrip(_ENDS_SENTENCE + ")" * ("(" not in address) + "]" * ("[" not in address))
        is_whole = not bare.startswith("www")
        written.append(f"<{bare}>" if is_whole else f"[{_escaped(bare)}](http://{_destinations([bare])[0]})")
        return _AUTOLINK + address[len(bare) :]

    lines = (_BARE_ADDRESS.sub(taken_out, line) if _has_address(line) else line for line in text.split("\0"))
    return "\0".join(lines), written


def _has_address(text: str) -> bool:
    return "://" in text or "www." in text


def _filled(text: str, mark: str, values: Sequence[str]) -> str:
    parts = [""] * (2 * len(values) + 1)
    parts[::2], parts[1::2] = text.split(mark), values
    return "".join(parts)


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


def _is_gap(character: str) -> bool:
    return character in _BECOME_SIGNS or unicodedata.category(character)[0] == "P"
