"""Undo an HTTP body's transfer and content encodings.

Many crawlers store a body decoded and leave its headers as they were, so the bytes decide, not the headers.
"""

import gzip
import re
from typing import NamedTuple

import brotli

from denoise.crawl.compression import DEFLATE, GZIP, GZIP_MAGIC, ZLIB, ZSTD, ZSTD_MAGIC, Codec, Member
from denoise.crawl.media import is_binary
from denoise.crawl.storage import Source

_CHUNK_LINE = re.compile(rb"(?:\r?\n)?([0-9A-Fa-f]{1,16})[ \t]{0,16}(?:;[^\n]{0,500})?\r?\n")
_MOST_ENCODINGS = 3
_LONGEST_BLANK_TAIL = 64


class CorruptBodyError(Exception):
    pass


class Decoded(NamedTuple):
    data: bytes
    warning: str | None = None
    error: str | None = None


def dechunk(body: bytes) -> tuple[bytes, bool]:
    """The body without chunk framing, and whether it is cut off."""
    joined, position = bytearray(), 0
    while line := _CHUNK_LINE.match(body, position):
        size = int(line[1], 16)
        if size == 0:
            return bytes(joined), False
        position = min(line.end() + size, len(body))
        joined += body[line.end() : position]
    if position == 0:
        return body, False
    # More than a piece of a size line is left: the framing is broken, and the rest is still the page's.
    rest = body[position:]
    return bytes(joined + rest if len(rest) > 20 else joined), True


def decompress(body: bytes, content_encoding: bytes, limit: int) -> tuple[bytes, tuple[str, ...]]:
    """The decoded body, and its warnings. Decoding stops soon after `limit` bytes."""
    warnings: tuple[str, ...] = ()
    for encoding in reversed(content_encoding.lower().split(b",")[:_MOST_ENCODINGS]):
        if len(body) > limit:
            break
        body, warning, error = _undo(body, encoding.strip(), limit)
        if error:
            raise CorruptBodyError(error)
        if warning:
            warnings += (warning,)
    return body, warnings


def _undo(body: bytes, encoding: bytes, limit: int) -> Decoded:
    if body.startswith(GZIP_MAGIC):
        return _gunzip(body, limit)
    if body.startswith(ZSTD_MAGIC):
        return _inflate(body, ZSTD, limit)
    if not encoding or not body:
        return Decoded(body)
    if encoding == b"br":
        decoded = _unbrotli(body, limit)
    elif encoding == b"deflate":
        has_zlib_header = body[0] & 0x0F == 8 and int.from_bytes(body[:2]) % 31 == 0
        decoded = _inflate(body, ZLIB if has_zlib_header else DEFLATE, limit)
    elif encoding in (b"gzip", b"x-gzip", b"zstd", b"compress", b"x-compress", b"dcb", b"dcz"):
        decoded = Decoded(b"", error=f"the body is not readable as {encoding.decode()}")
    else:  # Servers put charsets, "none" and the like here.
        return Decoded(body)
    # Text can pass for a short deflate stream, but no encoder doubles the size of its input.
    failed = decoded.warning or decoded.error or len(body) > 2 * len(decoded.data) + 8
    return Decoded(body) if failed and not is_binary(body) else decoded


def _inflate(body: bytes, codec: Codec, limit: int) -> Decoded:
    source = Source.of(body)
    member = Member(source, 0, codec)
    data = bytearray(member.read_up_to(limit))
    while len(data) <= limit and member.complete and codec.magic.match(body, member.end):
        member = Member(source, member.end, codec)
        data += member.read_up_to(limit - len(data))
    return Decoded(bytes(data), "truncated" if member.cut else None, member.error)


def _gunzip(body: bytes, limit: int) -> Decoded:
    """Browsers do not look at the checksum, so servers with a wrong one go unnoticed."""
    checked = _inflate(body, GZIP, limit)
    if checked.error is None:
        return checked
    unchecked = _inflate(body[_gzip_header_length(body) :], DEFLATE, limit)
    return checked if unchecked.warning or unchecked.error else Decoded(unchecked.data, "bad_checksum")


def _gzip_header_length(body: bytes) -> int:
    flags, length = int.from_bytes(body[3:4]), 10
    if flags & gzip.FEXTRA:
        length += 2 + int.from_bytes(body[length : length + 2], "little")
    for text_field in (gzip.FNAME, gzip.FCOMMENT):
        if flags & text_field:
            length = body.find(b"\0", length) + 1
    return length + 2 if flags & gzip.FHCRC else length


def _unbrotli(body: bytes, limit: int) -> Decoded:
    # The library refuses bytes after the stream's end, and a blank last byte may be the stream's or the server's.
    certain = max(len(body.rstrip(b" \t\r\n\0")), len(body) - _LONGEST_BLANK_TAIL)
    decompressor, data = brotli.Decompressor(), bytearray()
    try:
        for given in (body[:certain], *(bytes([byte]) for byte in body[certain:])):
            data += decompressor.process(given, output_buffer_limit=limit + 1)
            while (
                len(data) <= limit
                and not decompressor.is_finished()
                and (piece := decompressor.process(b"", output_buffer_limit=limit + 1))
            ):
                data += piece
            if len(data) > limit or decompressor.is_finished():
                return Decoded(bytes(data))
    except brotli.error as error:
        return Decoded(b"", error=str(error))
    return Decoded(bytes(data), "truncated")
