"""What widely used software means by a tag, a class, an inline style or an attribute. Unlike hints, these are rules."""

import re
from enum import IntFlag, auto
from functools import lru_cache


class Convention(IntFlag):
    HIDDEN = auto()
    # Hidden by most style sheets, but scripts often take the class away.
    OFTEN_HIDDEN = auto()
    # Hides an element's own text. Its children set a size of their own.
    TINY = auto()
    FOR_SCREEN_READERS = auto()
    # If it holds only digits.
    LINE_NUMBER = auto()
    CODE_LINE = auto()
    # A highlighter's stand-in for <pre>.
    CODE_BLOCK = auto()
    # Its line breaks are shown; and, inside such an element, they are not.
    KEEPS_LINES = auto()
    JOINS_LINES = auto()
    # Shown by a click: a tab's panel, an accordion's answer, the rest of a shortened text.
    PANEL = auto()
    FOOTNOTE_MARK = auto()
    FORMULA = auto()
    RAISED = auto()
    NUMERATOR = auto()
    LOWERED = auto()
    STRUCK = auto()
    QUOTED = auto()
    # Written in the middle of a sentence, and shown in the margin.
    SIDENOTE = auto()
    TICK = auto()
    CROSS = auto()
    HOLDS_TEX = auto()
    OPENS_A_PANEL = auto()
    # Either a term, or the explanation that appears when the pointer rests on one.
    TOOLTIP = auto()


class Rules:
    """Finds conventions in lower-case text. Few texts have any, so one search rules most out."""

    def __init__(self, before: str, patterns: dict[Convention, str], after: str) -> None:
        self._any = re.compile(f"{before}(?:{'|'.join(patterns.values())}){after}")
        self._each = [(flag.value, re.compile(f"{before}(?:{each}){after}")) for flag, each in patterns.items()]
        self.find = lru_cache(1 << 15)(self._find)

    def _find(self, text: str) -> int:
        return sum(flag for flag, pattern in self._each if pattern.search(text)) if self._any.search(text) else 0


# Each pattern is a whole class, id or role.
LABELS = Rules(
    "^",
    {
        Convention.HIDDEN: r"sort[-_]?(?:key|value)|jammer|(?:mw-)?editsection|headerlink|hash-link|mw-cite-backlink"
        r"|footnote-back(?:ref|link)?|reversefootnote|mathjax_preview|backword|backsohu\w*"
        r"|tt(?:name|deci|doc|def)",
        Convention.OFTEN_HIDDEN: r"hidden|d-none|(?:[a-z]+[-_]+)?tooltip[-_]*(?:text|content|body|inner)",
        Convention.FOR_SCREEN_READERS: r"(?:[a-z]+[-_]+)?(?:sr[-_]?only|visually[-_]?hidden|assistive-text)"
        r"|screen-?reader(?:-?(?:text|only))?|show-for-sr|element-invisible|a11y-(?:hidden|text)|hidden-?visually",
        Convention.LINE_NUMBER: r"(?:[a-z-]+-)?line-?(?:nos?|num(?:ber)?s?)|linenodiv|gutter|(?:pre-)?numbering|lnt?"
        r"|hljs-ln-numbers|blob-num|crayon-nums",
        Convention.CODE_LINE: r"(?:code-?|token-)?line",
        Convention.CODE_BLOCK: r"syntaxhighlighter|js-file-line-container|crayon-pre|cm-content",
        Convention.KEEPS_LINES: r"(?:[a-z_:-]*[-_:])?pre-?(?:wrap|line)|(?:ws|white-?space)-+(?:pre|break-spaces)"
        r"|preserve-?(?:white-?space|(?:new-?)?lines|(?:line-?)?breaks)",
        Convention.JOINS_LINES: r"whitespace-(?:normal|nowrap)",
        Convention.SIDENOTE: r"(?:side|margin|inline)[-_]?(?:foot)?note(?:[-_]+(?:content|text|body))?",
        Convention.TOOLTIP: r"[a-z_-]*(?:tooltip|popover|hovercard)[a-z_-]*",
        Convention.PANEL: r"tab[-_]*(?:panel?|content|item)|tabs?[-_]+panel|collapse|[a-z_-]*accordion[a-z_-]*"
        r"|[a-z_-]*faq[-_]*(?:answer|content|body)|spoiler[a-z_-]*|(?:elementor-)?(?:toggle|tab)[-_]content",
        Convention.FOOTNOTE_MARK: r"footnote[-_]?(?:ref(?:erence)?|anchor)|doc-noteref|fnref\S*",
        Convention.FORMULA: r"(?:la)?tex|math|ztext-math|mwe-math-fallback-image-[a-z]+|ql-img-[a-z-]+|equation",
        Convention.RAISED: r"superscript",
        Convention.NUMERATOR: r"num|numerator",
        Convention.LOWERED: r"den|denominator",
        Convention.STRUCK: r"line-through|strike(?:-?through)?|text-decoration-line-through"
        r"|(?:old|was|compare-at)[-_]?price|price[-_]+old",
        Convention.TICK: r"(?:fa|bi|glyphicon|icon|mdi)-(?:check|ok|tick|checkmark)(?:-circle|-lg)?",
        Convention.CROSS: r"(?:fa|bi|glyphicon|icon|mdi)-(?:times|xmark|x|cross)(?:-circle|-lg)?",
    },
    "$",
)
# Most labels that a page is the first to have hold a digit. Of those above, only these can.
MAY_HAVE_DIGITS = ("a11y", "fnref", "backsohu")
STYLES = Rules(
    r"[;\s]",
    {
        Convention.HIDDEN: r"display\s*:\s*none|visibility\s*:\s*hidden",
        Convention.TINY: r"font-size\s*:\s*(?:0[a-z%]*|(?:1|0?\.[0-9]+)p[xt])\s*(?:[;!]|$)",
        Convention.FOR_SCREEN_READERS: r"(?:left|top|text-indent)\s*:\s*-[0-9]{4,}px"
        r"|clip\s*:\s*rect\(\s*[01](?:px)?[ ,]+[01](?:px|\b)|width\s*:\s*[01](?:px)?\s*;.*overflow\s*:\s*hidden",
        Convention.RAISED: r"vertical-align\s*:\s*super",
        Convention.CODE_LINE: r"display\s*:\s*(?:block|flex)",
        Convention.KEEPS_LINES: r"white-space\s*:\s*(?:pre|break-spaces)",
        Convention.JOINS_LINES: r"white-space\s*:\s*(?:normal|nowrap)",
        Convention.LINE_NUMBER: r"(?:-webkit-)?user-select\s*:\s*none",
        Convention.STRUCK: r"text-decoration(?:-line)?\s*:\s*line-through",
    },
    "",
)

# The first that an element has counts.
NAMES_A_PANEL = ("aria-controls", "data-bs-target", "data-target")
CONVENTION_OF_ATTRIBUTE = {
    **dict.fromkeys(("data-tex", "data-formula"), Convention.HOLDS_TEX.value),
    **dict.fromkeys(NAMES_A_PANEL, Convention.OPENS_A_PANEL.value),
}

CONVENTION_OF_TAG = {
    "q": Convention.QUOTED.value,
    "sup": Convention.RAISED.value,
    "sub": Convention.LOWERED.value,
    **dict.fromkeys(("del", "s", "strike"), Convention.STRUCK.value),
}
