"""Join a record that was stored in segments, as WARC allows for large ones."""

from collections import deque
from collections.abc import Iterator
from itertools import chain, islice

from denoise.crawl.framing import Damage, Entry, Frame

# Other records may lie between the segments, and are held in memory meanwhile.
_WITHIN_RECORDS = 1000


def with_segments_joined(items: Iterator[Entry | Damage], cap: int) -> Iterator[Entry | Damage]:
    """The same items, each first segment having taken up the `continuation` records that follow it in this file."""
    waiting: deque[Entry | Damage] = deque()

    def further() -> Iterator[Entry | Damage]:
        for item in items:
            waiting.append(item)
            yield item

    while item := waiting.popleft() if waiting else next(items, None):
        if isinstance(item, Entry) and item.frame.fields.get(b"warc-segment-number") == b"1":
            ahead = islice(chain(list(waiting), further()), _WITHIN_RECORDS)
            item = Entry(item.offset, _joined(item.frame, (e.frame for e in ahead if isinstance(e, Entry)), cap))
        yield item


def _joined(first: Frame, later: Iterator[Frame], cap: int) -> Frame:
    """The result keeps its segment number only if it is still incomplete."""
    segments, passed = [first], len(first.block)
    while passed <= cap and b"warc-segment-total-length" not in segments[-1].fields and (frame := next(later, None)):
        passed += len(frame.block)
        place = frame.fields.get(b"warc-segment-origin-id"), frame.fields.get(b"warc-segment-number")
        if place == (first.fields.get(b"warc-record-id"), b"%d" % (len(segments) + 1)):
            segments.append(frame)
    last, fields = segments[-1], dict(first.fields)
    if b"warc-segment-total-length" in last.fields and b"warc-truncated" not in last.fields:
        del fields[b"warc-segment-number"]
    block = b"".join(segment.block for segment in segments)
    length = sum(segment.block_length for segment in segments)
    return first._replace(fields=fields, block=block, block_length=length, cut=last.cut)
