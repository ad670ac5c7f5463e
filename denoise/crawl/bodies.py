"""Undo an HTTP body's transfer and content encodings.

Many crawlers store a body decoded and leave its headers as they were, so the bytes decide, not the headers.
"""

import re

import brotli

from denoise.crawl.compression import DEFLATE, GZIP, GZIP_MAGIC, ZLIB, ZSTD, ZSTD_MAGIC, Codec, Member
from denoise.crawl.media import is_binary
from denoise.crawl.storage import Source

_CHUNK_LINE = re.compile(rb"(?:\r?\n)?([0-9A-Fa-f]{1,16})[ \t]{0,16}(?:;[^\n]{0,500})?\r?\n")
_MOST_ENCODINGS = 3


class CorruptBodyError(Exception):
    pass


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


def decompress(body: bytes, content_encoding: bytes, limit: int) -> tuple[bytes, bool]:
    """The decoded body, and whether it is cut off. Decoding stops soon after `limit` bytes."""
    cut = False
    for encoding in reversed(content_encoding.lower().split(b",")[:_MOST_ENCODINGS]):
        if len(body) > limit:
            break
        body, layer_cut = _undo(body, encoding.strip(), limit)
        cut |= layer_cut
    return body, cut


def _undo(body: bytes, encoding: bytes, limit: int) -> tuple[bytes, bool]:
    by_magic = GZIP if body.startswith(GZIP_MAGIC) else ZSTD if body.startswith(ZSTD_MAGIC) else None
    if by_magic:
        data, cut, error = _inflate(body, by_magic, limit)
    elif not encoding or not body:
        return body, False
    elif encoding == b"br":
        data, cut, error = _unbrotli(body, limit)
    elif encoding == b"deflate":
        has_zlib_header = body[0] & 0x0F == 8 and int.from_bytes(body[:2]) % 31 == 0
        data, cut, error = _inflate(body, ZLIB if has_zlib_header else DEFLATE, limit)
    elif encoding in (b"gzip", b"x-gzip", b"zstd", b"compress", b"x-compress", b"dcb", b"dcz"):
        data, cut, error = b"", False, f"the body is not readable as {encoding.decode()}"
    else:  # Servers put charsets, "none" and the like here.
        return body, False
    # Text can pass for a short deflate stream, but no encoder doubles the size of its input.
    failed = cut or error or len(body) > 2 * len(data) + 8
    if failed and not by_magic and not is_binary(body):
        return body, False
    if error:
        raise CorruptBodyError(error)
    return data, cut


def _inflate(body: bytes, codec: Codec, limit: int) -> tuple[bytes, bool, str | None]:
    source = Source.of(body)
    member = Member(source, 0, codec)
    data = bytearray(member.read_up_to(limit))
    while len(data) <= limit and not member.error and codec.magic.match(body, member.end):
        member = Member(source, member.end, codec)
        data += member.read_up_to(limit - len(data))
    return bytes(data), member.cut, member.error


def _unbrotli(body: bytes, limit: int) -> tuple[bytes, bool, str | None]:
    decompressor = brotli.Decompressor()
    try:
        data = bytearray(decompressor.process(body, output_buffer_limit=limit + 1))
        while len(data) <= limit and not decompressor.is_finished():
            piece = decompressor.process(b"", output_buffer_limit=limit + 1)
            if not piece:
                return bytes(data), True, None
            data += piece
    except brotli.error as error:
        return b"", False, str(error)
    return bytes(data), False, None
