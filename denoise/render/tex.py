"""Writes formulas, also those that a page leaves in its text for MathJax or KaTeX to find."""

import re

from denoise.render.escaping import WRITTEN

_OPENS_MARKUP = re.compile(r"<(?=[A-Za-z/!?])|\](?=[(:])|\[(?=\^)|&(?=#?\w{1,32};)")
# Single dollar signs also stand in prices and shell commands, so what lies between them must be plainly TeX.
_COMMAND = re.compile(r"\\[A-Za-z]|[_^]\{|\^[\w*]")
_OPERATION = re.compile(r"\w ?[=*<_] ?[\w\[(-]|^\w$")
_TEXT_IN_TEX = re.compile(r"\\(?:text\w*|mbox|mathrm|operatorname) ?\{[^{}]*\}")
_PROSE = re.compile(r"(?<![\\\w])(?:[^\W\d_]{2,},? ){3}|\b[A-Z]:\\[A-Z]\w\w")
# In "$HOME\bin and $PATH", the second sign opens a word.
_ENDS_IN_WORD = re.compile(r" (?!d\w )[^\W\d_]{2,},? $")
_TEX = re.compile(
    r"""\$\$(?P<display>[^$]++)\$\$ | \\\[(?P<bracketed>(?:[^\\]|\\[^][])++)\\\]
    | \$(?!(?<=\d\$)[\s,.)])(?:(?=[^$]*\\[A-Za-z])|(?=[^\s$](?:[^$]*[^\s$])?\$)) (?P<inline>[^$]++)\$(?!\d)
    | \\\((?P<parenthesised>(?:[^\\]|\\[^()])++)\\\)
    | (?P<environment>\\begin\{(?P<name>(?:equation|eqnarray|align|alignat|gather|multline|displaymath)\*?)\}
        (?:[^\\]|\\(?!(?:begin|end)\{(?P=name)\}))*+ \\end\{(?P=name)\})""",
    re.VERBOSE,
)


def formula(tex: str, is_displayed: bool) -> str:
    """TeX cannot be escaped, but it ignores spaces. One keeps it from being read as a tag or a link."""
    dollars = "$$" if is_displayed else "$"
    return dollars + _OPENS_MARKUP.sub(r"\g<0> ", tex).replace("`", "‘") + dollars


def without_tex(text: str, written: list[str]) -> str:
    """Each formula is added to `written`, and leaves a mark in its place."""

    def taken_out(match: re.Match[str]) -> str:
        displayed = match["display"] or match["bracketed"] or match["environment"]
        tex = displayed or match["inline"] or match["parenthesised"]
        if match["inline"]:
            is_prose = _PROSE.search(_TEXT_IN_TEX.sub("", tex)) or _ENDS_IN_WORD.search(tex)
            is_formula = bool(_COMMAND.search(tex) and not is_prose)
        else:
            is_formula = bool(_COMMAND.search(tex) or _OPERATION.search(tex))
        if not is_formula:
            return match[0]
        written.append(formula(tex.strip(), bool(displayed)))
        return WRITTEN

    return _TEX.sub(taken_out, text)
