"""What can be told from a page's bytes without parsing them, at a tenth of the cost."""

import re
from bisect import bisect_right

import numpy as np

from denoise.arrays import Ints
from denoise.page.embedded import may_hold_content


def _raw_text_element(name: bytes) -> bytes:
    return rb"(?i:%b)(?=[\s>])(?![^<>]*/>)[^<]*+(?:<(?!/(?i:%b))[^<]*+)*+(?:<[^>]*+>?)?" % (name, name)


_ATTRIBUTES = rb"""(?=[\s/>])(?:[^>=]++|=\s*+(?:"[^"]*+"|'[^']*+')?+)*+>?"""
# The parts that show no text, and in which a tag is no tag. The look-ahead turns most tags away at their first letter.
_UNSHOWN = re.compile(
    rb"<(?=[!bBhHiIlLmMsStT])(?:!--(?:-?>|[^-]*+(?:-(?!-!?>)[^-]*+)*+(?:--!?>)?)|(?P<script>%b)|%b|(?P<title>%b)"
    rb"|(?P<tag>(?i:meta|link|base|html|body|input(?=[^<>]*\stype=.?hidden))%b))"
    % (*map(_raw_text_element, (b"script", b"style", b"title")), _ATTRIBUTES)
)
# Tags that say nothing of the page: other links than the canonical one, hidden inputs, and tokens.
_IDLE = re.compile(
    rb"""<(?:link(?!.*canonical)|input|meta[^>]*\sname=["']?[\w:-]{0,40}(?:csrf|xsrf|nonce|token))""",
    re.IGNORECASE | re.DOTALL,
)
_JSON_LD = re.compile(rb"<[^>]*ld\+json", re.IGNORECASE)
_WHITE_SPACE = b" \t\r\n"
# Keeps <a> apart from <aside> once white space is gone.
_LINK_MARK = 1


class Skim:
    """A page's bytes, and where its comments, scripts, styles and the tags of its head lie."""

    def __init__(self, body: bytes) -> None:
        self.body = body
        self._unshown = list(_UNSHOWN.finditer(body))
        self._ends = [part.end() for part in self._unshown]

    def find_once(self, tag: bytes) -> int | None:
        """Where this start tag stands, if it does so exactly once outside scripts and comments."""
        found, place = list[int](), self.body.find(tag)
        while place >= 0 and len(found) < 2:
            following = bisect_right(self._ends, place)
            if following == len(self._ends) or place < self._unshown[following].start():
                found.append(place)
            place = self.body.find(tag, place + 1)
        return found[0] if len(found) == 1 else None

    def shown(self, start: int, end: int) -> bytes:
        """The markup between two places, without the parts that show nothing."""
        pieces = []
        for part in self._between(start, end):
            pieces.append(self.body[start : part.start()])
            start = part.end()
        return b"".join([*pieces, self.body[start:end]])

    def declarations(self, start: int, end: int) -> list[bytes]:
        """What describes the page between two places: title, metas, canonical link and JSON-LD, but no tokens."""
        return [
            part[0]
            for part in self._between(start, end)
            if part.lastgroup and (_JSON_LD.match(part[0]) if part.lastgroup == "script" else not _IDLE.match(part[0]))
        ]

    def data(self, start: int, end: int) -> list[bytes]:
        """The other scripts between two places that may hold text, such as the state of a page that draws itself."""
        scripts = (part[0] for part in self._between(start, end) if part.lastgroup == "script")
        return [script for script in scripts if may_hold_content(script) and not _JSON_LD.match(script)]

    def _between(self, start: int, end: int) -> list[re.Match[bytes]]:
        return self._unshown[bisect_right(self._ends, start) : bisect_right(self._ends, end)]


def amounts_by_tag(shown: bytes) -> Ints:
    """Three rows, with a column for each `<`: the bytes of plain text after its tag, of link text, and its tables."""
    squeezed = shown.replace(b"<a ", b"<%c" % _LINK_MARK).translate(None, _WHITE_SPACE)
    chars = np.frombuffer(squeezed + b"><    ", np.uint8)
    opens, closes = (chars == ord("<")).nonzero()[0], (chars == ord(">")).nonzero()[0]
    tag = opens[:-1]
    text = np.maximum(opens[1:] - closes.take(closes.searchsorted(tag)) - 1, 0)
    first, second, third = (chars.take(tag + step) | ord(" ") for step in (1, 2, 3))
    starts_link = chars.take(tag + 1) == _LINK_MARK
    ends_link = (first == ord("/")) & (second == ord("a")) & (third == ord(">"))
    in_link = starts_link.take(np.maximum.accumulate(np.arange(len(tag)) * (starts_link | ends_link)))
    is_table = (first == ord("t")) & (second == ord("a")) & (third == ord("b"))
    return np.array([text * ~in_link, text * in_link, is_table])
