"""The gzip members or zstd frames of an archive, inflated piece by piece."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import zstandard
from zlib_ng import zlib_ng

from denoise.crawl.storage import Source

GZIP_MAGIC = b"\x1f\x8b\x08"
ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_ZSTD_DICTIONARY_MAGIC = b"\x5d\x2a\x4d\x18"
_LARGEST_DICTIONARY = 1 << 24


class Inflater(Protocol):
    @property
    def eof(self) -> bool: ...
    @property
    def unused_data(self) -> bytes: ...
    def decompress(self, data: bytes, /) -> bytes: ...


@dataclass(frozen=True)
class Codec:
    magic: re.Pattern[bytes]
    inflater: Callable[[], Inflater]
    # Compressed bytes fed at a time. So few cannot inflate to more than 32 MB, even in a bomb.
    step: int
    # A sound member gives its first bytes within so many of its own.
    reach: int


def _deflate(window_bits: int) -> Codec:
    return Codec(re.compile(re.escape(GZIP_MAGIC)), lambda: zlib_ng.decompressobj(window_bits), step=8192, reach=8192)


def _zstd(dictionary: zstandard.ZstdCompressionDict | None) -> Codec:
    return Codec(
        re.compile(re.escape(ZSTD_MAGIC)),
        lambda: zstandard.ZstdDecompressor(dict_data=dictionary).decompressobj(),
        step=1024,
        reach=1 << 18,
    )


GZIP, ZLIB, DEFLATE, ZSTD = _deflate(31), _deflate(15), _deflate(-15), _zstd(None)


def zstd_of(source: Source) -> Codec:
    """Zstandard with the file's own dictionary, which a .warc.zst may keep in a first, skippable frame."""
    if source.read(0, 4) != _ZSTD_DICTIONARY_MAGIC:
        return ZSTD
    dictionary = source.read(8, min(int.from_bytes(source.read(4, 4), "little"), _LARGEST_DICTIONARY))
    if dictionary.startswith(ZSTD_MAGIC):
        dictionary = Member(source, 8, ZSTD).read_up_to(_LARGEST_DICTIONARY)
    codec = _zstd(zstandard.ZstdCompressionDict(dictionary))
    try:
        codec.inflater()
    except zstandard.ZstdError:
        return ZSTD  # The frames that need the damaged dictionary will be rejected.
    return codec


class Member:
    """One gzip member or zstd frame. Damage ends it early and is noted in `cut` or `error`."""

    def __init__(self, source: Source, offset: int, codec: Codec) -> None:
        self.offset = self.end = offset
        self.cut = False
        self.error: str | None = None
        self._source = source
        self._step = codec.step
        self._inflater = codec.inflater()
        self.opening = self.next_piece()

    @property
    def complete(self) -> bool:
        return self._inflater.eof

    def next_piece(self) -> bytes:
        while not (self._inflater.eof or self.cut or self.error):
            data = self._source.read(self.end, self._step)
            self.cut = not data
            try:
                piece = self._inflater.decompress(data)
            except (zlib_ng.error, zstandard.ZstdError) as error:  # type: ignore[misc]
                self.error = str(error)
                break
            self.end += len(data) - len(self._inflater.unused_data)
            if piece:
                return piece
        return b""

    def read_up_to(self, limit: int) -> bytes:
        """Extend `opening` to the whole member, or until it is longer than `limit`."""
        pieces, length = [self.opening], len(self.opening)
        while length <= limit and (piece := self.next_piece()):
            pieces.append(piece)
            length += len(piece)
        self.opening = b"".join(pieces)
        return self.opening


def beginning_of(source: Source, length: int) -> bytes:
    """The first bytes of a file, inflated if it is gzipped."""
    if source.read(0, 3) == GZIP_MAGIC:
        return Member(source, 0, GZIP).read_up_to(length)[:length]
    return source.read(0, length)


class Run:
    """The inflated bytes of a member, and of the later ones up to the next that opens with a record.

    Most archives have one member a record, and then so has a run. A file compressed as a whole, or in
    blocks, is one long run. It is read forwards, and only the last `keep` bytes can be read again.
    """

    def __init__(self, source: Source, first: Member, codec: Codec, opens: Callable[[bytes], bool], keep: int) -> None:
        self.member = first
        self.member_position = 0
        # The file offset of the member that begins at each inflated position.
        self.offsets = {0: first.offset}
        self.following: Member | None = None
        self._source, self._codec, self._opens, self._keep = source, codec, opens, keep
        self._held = bytearray(first.opening)
        self._held_at = 0
        self._ended = False

    def read(self, position: int, length: int) -> bytes:
        while not self._ended and self._held_at + len(self._held) < position + length:
            forgotten = min(position - self._held_at, len(self._held) - self._keep)
            if forgotten > 0:
                del self._held[:forgotten]
                self._held_at += forgotten
            piece = self.member.next_piece() or self._next_member()
            self._held += piece
        start = position - self._held_at
        if start < 0:
            return bytes(length)  # Only the search for a record after an oversized one comes back so far.
        return bytes(memoryview(self._held)[start : start + length])

    def stored_size(self, inflated: int) -> int:
        """About how many bytes of the file gave so many of the run's."""
        return inflated * (self.member.end - self.offsets[0]) // max(self._held_at + len(self._held), 1)

    def _next_member(self) -> bytes:
        if self.member.cut or self.member.error or self.member.end == self._source.size:
            self._ended = True
            return b""
        member = Member(self._source, self.member.end, self._codec)
        if member.error or self._opens(member.opening):
            self.following, self._ended = member, True
            return b""
        self.member, self.member_position = member, self._held_at + len(self._held)
        self.offsets[self.member_position] = member.offset
        return member.opening
