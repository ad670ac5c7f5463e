"""Replaces each formula, however it is set, with a <math> element that holds its TeX as plain text."""

import re

from lxml import etree
from lxml.etree import _Element

# What KaTeX, MathJax and MediaWiki put round a formula's MathML, together with a drawn copy of it.
_WRAPPER = re.compile(r"(?:^| )(?:katex|MathJax(?:_[A-Za-z]+)?|mjx-chtml|mwe-math-element)(?: |$)")
_WRAPPER_DEPTH = 3
_COMMENT = re.compile(r"(?<!\\)%[^\n]*\n")
_STYLE_GROUP = re.compile(r"\{\\(?:display|text)style (.*)\}")
_UNWRITABLE = re.compile("[\x00-\x1f\u2061-\u2064\ufffe\uffff]")
_SPECIAL_IN_TEX = re.compile(r"[{}%#&_$]")
_DEEPEST = 50

_LAYOUTS = {
    "mfrac": r"\frac{{{0}}}{{{1}}}",
    "mroot": r"\sqrt[{1}]{{{0}}}",
    "msup": "{0}^{{{1}}}",
    "msub": "{0}_{{{1}}}",
    "msubsup": "{0}_{{{1}}}^{{{2}}}",
    "mover": r"\overset{{{1}}}{{{0}}}",
    "munder": r"\underset{{{1}}}{{{0}}}",
    "munderover": "{0}_{{{1}}}^{{{2}}}",
}
# What stands before, between and after the children.
_SEQUENCES = {
    "msqrt": (r"\sqrt{", "", "}"),
    "mtable": (r"\begin{matrix}", r" \\ ", r"\end{matrix}"),
    "mtr": ("", " & ", ""),
}


def replace_mathml(math: _Element) -> None:
    if not len(math):
        return
    annotations = (each.text for each in math.iter("annotation") if "tex" in each.get("encoding", "").lower())
    tex = next(annotations, None) or math.get("alttext") or _tex_of(math, _DEEPEST)
    outermost = math
    for wrapper, _ in zip(math.iterancestors(), range(_WRAPPER_DEPTH), strict=False):
        if wrapper.tag == "mjx-container" or _WRAPPER.search(wrapper.get("class", "")):
            outermost = wrapper
    is_displayed = math.get("display") == "block"
    # Emptied first, so that formulas nested in it are not read again.
    for inner in list(math.iter("math")):
        del inner[:]
    _replace(outermost, tex, is_displayed)


def replace_script(script: _Element) -> None:
    """MathJax 2 keeps the TeX in a script, after a preview and the drawn formula."""
    for drawn in script.itersiblings(preceding=True):
        if not drawn.get("class", "").startswith(("MathJax", "mjx-")) or (drawn.tail or "").strip():
            break
        drawn.clear(keep_tail=True)
    source = (script.text or "").replace("% <![CDATA[", "").replace("%]]>", "")
    _replace(script, source, "display" in script.get("type", ""))


def tidy_tex(source: str) -> str:
    """One line, without comments and without the group that only sets a formula's size."""
    tex = " ".join(_UNWRITABLE.sub(" ", _COMMENT.sub(" ", source)).split())
    return whole[1].strip() if (whole := _STYLE_GROUP.fullmatch(tex)) else tex


def _replace(element: _Element, source: str, is_displayed: bool) -> None:
    element.clear(keep_tail=True)
    element.tag, element.text = "math", tidy_tex(source)
    if is_displayed:
        element.set("display", "block")


def _tex_of(node: _Element, depth: int) -> str:
    """Presentation MathML as TeX. Symbols stay as they are written, which TeX renderers accept."""
    tag = str(node.tag)
    if tag in ("annotation", "annotation-xml", "mphantom"):
        return ""
    if not len(node) or not depth:
        text = _SPECIAL_IN_TEX.sub(r"\\\g<0>", etree.tostring(node, method="text", encoding=str, with_tail=False))
        return rf"\text{{{text}}}" if tag == "mtext" and text.strip() else text.strip()
    parts = [_tex_of(child, depth - 1) for child in node]
    if tag in _LAYOUTS:
        if tag.startswith(("msu", "munderover")) and len(node[0]) > 1:
            parts[0] = f"{{{parts[0]}}}"
        return _LAYOUTS[tag].format(*parts, "", "")
    if tag == "mfenced":
        return node.get("open", "(") + ",".join(parts) + node.get("close", ")")
    before, between, after = _SEQUENCES.get(tag, ("", "", ""))
    return before + between.join(parts) + after
