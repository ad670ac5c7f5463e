# cython: infer_types=True, wraparound=False
"""A hash of a page's bytes that is blind to what changes with every fetch and cannot affect a document.

That is comments, hidden inputs, tokens, styles, and the scripts that are never read. Tags are told from text as the
parser does it, and whatever is in doubt is hashed.
"""

from __future__ import annotations

import re

import cython
import xxhash

from denoise.page.embedded import may_hold_content

# No tag begins inside these.
_RAW_TEXT = frozenset(b"script style title textarea xmp iframe noembed noframes".split())
_COMMENT = re.compile(rb"<!--(?:-?>|[^-]*+(?:-(?!-!?>)[^-]*+)*+(?:--!?>)?)")
_HIDDEN = re.compile(rb"""\stype=["']?hidden["'\s>]""", re.IGNORECASE)
_ASSET = re.compile(rb"""\srel=(["']?)(?:stylesheet|preload|modulepreload|prefetch)\1[\s/>]""")
_TOKEN = re.compile(rb"""<meta name="[\w:-]{0,40}(?:csrf|xsrf|nonce|token)[\w:-]{0,40}" content=(?="[^"]++" ?/?>)""")
_ASCII = bytes(range(128))
# Enough to tell whether a script is read.
_SCRIPT_OPENING = 1000


@cython.final
@cython.cclass
class _Hasher:
    body: bytes
    size: cython.Py_ssize_t
    # What is to be hashed of the bytes before `done`.
    parts: list[bytes]
    done: cython.Py_ssize_t
    is_in_body: cython.bint

    def __init__(self, body: bytes) -> None:
        self.body, self.size, self.parts, self.done, self.is_in_body = body, len(body), [], 0, False

    def digest(self) -> bytes:
        body, size = self.body, self.size
        # The parser drops NULs, and an escape may switch to a charset in which `<` is part of a character.
        at: cython.Py_ssize_t = size if b"\0" in body or b"\x1b" in body else 0
        while at + 1 < size:
            if body[at] != ord("<"):
                at += 1
            elif ord("a") <= body[at + 1] | 0x20 <= ord("z"):
                at = self._element(at)
            elif body[at + 1] == ord("/"):
                at = self._end_of_tag(at)
            elif body[at + 1] == ord("!") or body[at + 1] == ord("?"):
                at = self._comment(at)
            else:
                at += 1
        return xxhash.xxh3_128_digest(b"".join([*self.parts, body[self.done :]]))

    @cython.cfunc
    def _leave_out(self, start: cython.Py_ssize_t, end: cython.Py_ssize_t, stand_in: bytes) -> cython.void:
        """Bytes beyond ASCII stay, because a charset may be guessed from them."""
        part = self.body[start:end]
        self.parts += [self.body[self.done : start], stand_in, b"" if part.isascii() else part.translate(None, _ASCII)]
        self.done = end

    @cython.cfunc
    def _trace(self, start: cython.Py_ssize_t, tag: bytes) -> bytes:
        """An idle element leaves none, unless it may begin the head or the body, or part an entity or a tag."""
        return b"" if self.is_in_body and self.body[start - 1] in b"> \t\r\n" else tag

    @cython.cfunc
    def _comment(self, start: cython.Py_ssize_t) -> cython.Py_ssize_t:
        """This and `_element` return where to go on."""
        comment = _COMMENT.match(self.body, start)
        if not comment:
            return (
                self.size if self.body.startswith(b"<![CDATA[", start) else self.body.find(b">", start) + 1 or self.size
            )
        # Amid text it may part an entity or a tag.
        self._leave_out(start, comment.end(), b"" if start and self.body[start - 1] in b"> \t\r\n" else b"<!>")
        return comment.end()

    @cython.cfunc
    def _element(self, start: cython.Py_ssize_t) -> cython.Py_ssize_t:
        body, end, after_name = self.body, self._end_of_tag(start), start + 1
        while after_name < end and not _ends_name(body[after_name]):
            after_name += 1
        # Most tags are turned away without making a string of their names.
        initial, length = body[start + 1] | 0x20, after_name - start - 1
        if initial not in b"bilmnpstx" or (length < 4 and initial != ord("x")) or (length == 4 and initial == ord("s")):
            return end
        name = body[start + 1 : after_name].lower()
        if name in _RAW_TEXT:
            return self._raw_text(name, start, end)
        if name == b"input" and _HIDDEN.search(body, start, end):
            self._leave_out(start, end, self._trace(start, b"<input>"))
        elif name == b"link" and _ASSET.search(body, start, end):
            self._leave_out(start, end, b"<link>")
        elif name == b"meta" and (token := _TOKEN.match(body, start, end)):
            self._leave_out(token.end(), end, b">")
        self.is_in_body = self.is_in_body or name == b"body"
        return self.size if name == b"plaintext" else end

    @cython.cfunc
    def _raw_text(self, name: bytes, start: cython.Py_ssize_t, text_start: cython.Py_ssize_t) -> cython.Py_ssize_t:
        body = self.body
        if body[text_start - 2] == ord("/"):
            # The element is empty, unless the slash ends an unquoted value.
            return text_start if body[text_start - 3] in b"\"' " else self.size
        end = self._end_of_text(name, text_start)
        if end < 0:
            return self.size
        if name == b"style":
            self._leave_out(start, end, b"<style>")
        elif name == b"script":
            opening = body[start : min(text_start + _SCRIPT_OPENING, end)]
            if b"ld+json" not in body[start:text_start].lower() and not may_hold_content(opening):
                end = self._end_of_tag(end)
                self._leave_out(start, end, self._trace(start, b"<script>"))
        return end

    @cython.cfunc
    def _end_of_text(self, name: bytes, start: cython.Py_ssize_t) -> cython.Py_ssize_t:
        """Where the element's end tag starts; -1 if it has none, or if that may be part of a script."""
        body, is_in_comment = self.body, False
        at: cython.Py_ssize_t = body.find(b"<", start)
        while 0 <= at < self.size - len(name) - 2:
            if body[at + 1] == ord("/") and self._is_named(at + 2, name):
                return at
            if body[at + 1] == ord("!"):
                is_in_comment = True
            elif is_in_comment and self._is_named(at + 1, b"script"):
                break
            at = body.find(b"<", at + 1)
        return -1

    @cython.cfunc
    def _is_named(self, at: cython.Py_ssize_t, name: bytes) -> cython.bint:
        for place in range(len(name)):
            if at + place + 1 >= self.size or self.body[at + place] | 0x20 != name[place]:
                return False
        return _ends_name(self.body[at + len(name)])

    @cython.cfunc
    def _end_of_tag(self, start: cython.Py_ssize_t) -> cython.Py_ssize_t:
        """After its `>`, which may not stand in a quoted value."""
        body, size, at = self.body, self.size, start + 1
        while at < size and body[at] != ord(">"):
            at += 1
            if body[at - 1] == ord("="):
                while at < size and body[at] in b" \t\r\n\f":
                    at += 1
                if at < size and body[at] in b"\"'":
                    quote = body[at]
                    at += 1
                    while at < size and body[at] != quote:
                        at += 1
                else:
                    while at < size and body[at] not in b"> \t\r\n\f":
                        at += 1
        return min(at + 1, size)


@cython.cfunc
@cython.inline
def _ends_name(byte: cython.uchar) -> cython.bint:
    return byte in b"/> \t\r\n\f"


def digest_of_markup(body: bytes) -> bytes:
    return _Hasher(body).digest()
