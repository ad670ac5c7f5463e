"""Where WARC and ARC records begin and end in uncompressed bytes."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from denoise.crawl.media import is_binary

_LONGEST_HEAD = 1 << 16
_LONGEST_LINE = 1 << 13
_SEARCH_STEP = 1 << 16
# Far more than any crawler or server writes. They bound the work on a header that is made of short lines.
_MOST_WARC_LINES, _MOST_FIELDS = 128, 1000
_LONGEST_OVERRUN = 1 << 16

_IN_FIELD_NAME = rb"[\w!#$%&'*+.^`|~-]"
_WARC_OPENING = rb"WARC/\d\.\d{1,2}\r?\n%b{1,80}:" % _IN_FIELD_NAME
_WARC_HEAD = re.compile(
    rb"WARC/\d\.\d{1,2}\r?\n(?:(?:%b++:|[ \t])[^\n]*+\n){1,%d}+\r?\n" % (_IN_FIELD_NAME, _MOST_WARC_LINES)
)
# URL, IP address, time, media type, the further fields of version 2, length.
_ARC_LINE = rb"([a-z]{2,16}:[^\n]{0,7000}?) \S{1,45} (\d{12,17}) (\S{0,200})[^\n]{0,900}? (\d{1,15})\r?\n"
_ARC_HEAD = re.compile(_ARC_LINE)
_FOLD = re.compile(rb"\r?\n[ \t]+")
_TARGET = re.compile(rb"\nWARC-Target-URI:([^\n]*)\n", re.IGNORECASE)


class Readable(Protocol):
    def read(self, position: int, length: int) -> bytes: ...


class Head(NamedTuple):
    size: int
    block_length: int
    # By lower-case WARC name, for ARC records too.
    fields: dict[bytes, bytes]


class Frame(NamedTuple):
    """One record. `block` is only the beginning of a block that is longer than the reader's cap."""

    position: int
    fields: dict[bytes, bytes]
    block: bytes
    block_length: int
    end: int
    # The data ended inside the block.
    cut: bool = False
    # The block does not end where its header says, so it was taken to end at the next record.
    wrong_length: bool = False
    # Another record begins right after it.
    followed: bool = True
    # Nothing but the usual line ends lies between it and the next record or the end of the data.
    regular: bool = True


class Garbage(NamedTuple):
    """Bytes where a record should begin."""

    position: int
    end: int
    url: bytes | None


class Entry(NamedTuple):
    offset: int
    frame: Frame


class Damage(NamedTuple):
    offset: int
    url: bytes | None
    reason: str
    message: str
    records: int
    lost_bytes: int


def header_fields(head: bytes) -> dict[bytes, bytes]:
    """The fields below the first line of a WARC or HTTP header. Repeated ones are joined."""
    if b"\n " in head or b"\n\t" in head:
        head = _FOLD.sub(b" ", head)
    fields: dict[bytes, bytes] = {}
    for line in head.split(b"\n")[1 : _MOST_FIELDS + 1]:
        name, _, value = line.partition(b":")
        name, value = name.strip().lower(), value.strip()
        # The name of a crawler in one X-Robots-Tag does not reach into the next.
        separator = b"\n" if name == b"x-robots-tag" else b", "
        fields[name] = value if fields.get(name, value) == value else fields[name] + separator + value
    return fields


def _warc_head(text: bytes) -> Head | None:
    match = _WARC_HEAD.match(text, 0, _LONGEST_HEAD)
    if match is None:
        return None
    fields = header_fields(match[0])
    length = fields.get(b"content-length", b"")
    if not (length.isdigit() and len(length) < 19 and b"warc-type" in fields):
        return None
    return Head(match.end(), int(length), fields)


def _arc_head(text: bytes) -> Head | None:
    match = _ARC_HEAD.match(text)
    if match is None:
        return None
    url, time, media_type, length = match.groups()
    record_type = b"warcinfo" if url.startswith(b"filedesc:") else b"response"
    fields = {b"warc-type": record_type, b"warc-target-uri": url, b"warc-date": time, b"content-type": media_type}
    return Head(match.end(), int(length), fields)


@dataclass(frozen=True)
class Syntax:
    head: Callable[[bytes], Head | None]
    opening: re.Pattern[bytes]
    # Finds an opening among other bytes.
    search: re.Pattern[bytes]
    trailer: bytes

    def opens(self, text: bytes) -> bool:
        return self.opening.match(text.lstrip(b"\r\n")) is not None


WARC = Syntax(_warc_head, re.compile(_WARC_OPENING), re.compile(_WARC_OPENING), b"\r\n\r\n")
ARC = Syntax(_arc_head, _ARC_HEAD, re.compile(rb"(?<=\n)" + _ARC_LINE), b"\n")


def occurrences(data: Readable, pattern: re.Pattern[bytes], start: int, stop: int) -> Iterator[int]:
    """The positions in [start, stop) where `pattern` matches. It may look one byte behind."""
    for position in range(start, stop, _SEARCH_STEP):
        behind = min(position, 1)
        text = data.read(position - behind, _SEARCH_STEP + _LONGEST_LINE)
        for match in pattern.finditer(text, behind):
            if match.start() - behind < min(_SEARCH_STEP, stop - position):
                yield position + match.start() - behind


def _next_record(data: Readable, syntax: Syntax, position: int) -> int:
    """The position of the next record, or of the end of the data."""
    while length := len(data.read(position, _SEARCH_STEP)):
        for found in occurrences(data, syntax.search, position, position + length):
            return found
        position += length
    return position


def frames(data: Readable, position: int, syntax: Syntax, cap: int) -> Iterator[Frame | Garbage]:
    """Every record from `position` on, holding at most `cap` bytes of each."""
    while text := data.read(position, _LONGEST_HEAD):
        if text[0] in b"\r\n":
            position += len(text) - len(text.lstrip(b"\r\n"))
            continue
        item: Frame | Garbage
        if head := syntax.head(text):
            item = _frame(data, position, head, syntax, cap)
        else:
            end = _next_record(data, syntax, position + 1)
            target = _TARGET.search(text, 0, end - position)
            item = Garbage(position, end, target[1] if target else None)
        yield item
        position = item.end


def _frame(data: Readable, position: int, head: Head, syntax: Syntax, cap: int) -> Frame | Garbage:
    start = position + head.size
    end = start + head.block_length
    block = data.read(start, min(head.block_length, cap))
    tail = data.read(end - 1, _LONGEST_LINE)
    after = tail[1:].lstrip(b"\r\n")
    followed = syntax.opens(after)
    if tail and (followed or not after or tail.startswith(syntax.trailer, 1)):
        regular = (followed or not after) and len(tail) - 1 - len(after) <= len(syntax.trailer)
        return Frame(position, head.fields, block, head.block_length, end, followed=followed, regular=regular)

    stated_end, end = end, _next_record(data, syntax, start)
    if end - stated_end > _LONGEST_OVERRUN and is_binary(tail):  # A hole in the file has swallowed the next records.
        return Frame(
            position,
            head.fields,
            block,
            head.block_length,
            stated_end,
            wrong_length=True,
            followed=False,
            regular=False,
        )
    followed = bool(data.read(end, 1))
    cut = not (tail or followed)
    if end - start > cap and not cut:  # So much without a length that fits may have been any number of records.
        return Garbage(position, end, head.fields.get(b"warc-target-uri"))
    if end - start <= cap:
        block = (block + data.read(start + len(block), max(end - start - len(block), 0)))[: end - start]
        block = block.removesuffix(syntax.trailer)
    return Frame(
        position, head.fields, block, end - start, end, cut, wrong_length=not cut, followed=followed, regular=False
    )
