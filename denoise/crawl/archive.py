"""One WARC or ARC stream: its records from any offset on, and the way past damage.

A record's offset is that of its first byte or, in a compressed file, of the member that it opens. The n-th
further record of a run has that offset plus n times the file's size, so divmod leads back to every record.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

from denoise.crawl.compression import GZIP, Codec, Member, Run, zstd_of
from denoise.crawl.framing import ARC, WARC, Frame, Garbage, Syntax, frames, occurrences
from denoise.crawl.storage import Source

# How far a file that does not open with a record is searched for one.
_FIRST_RECORD_WITHIN = 1 << 24
# A downloaded archive can lie verbatim inside a record. Deflate interrupts it every 64 kB at the latest, so
# only the file's own records go on for this long without a flaw.
_PROOF_BYTES = 1 << 18
_PROOF_RECORDS = 1000


class Entry(NamedTuple):
    offset: int
    frame: Frame


class Damage(NamedTuple):
    offset: int
    url: bytes | None
    reason: str
    message: str


@dataclass(frozen=True)
class Archive:
    source: Source
    codec: Codec | None
    syntax: Syntax
    # The most bytes of one record that are held in memory.
    cap: int

    @staticmethod
    def recognise(source: Source, cap: int) -> "Archive | None":
        """Take the format in which a record begins earliest: at once, unless the start is damaged."""
        codecs = (GZIP, zstd_of(source), None)
        formats = [Archive(source, codec, syntax, cap) for codec in codecs for syntax in (WARC, ARC)]
        best = next((archive for archive in formats if archive._opens_at(0)), None)
        stop = 0 if best else min(source.size, _FIRST_RECORD_WITHIN)
        for archive in formats:
            found = next(archive._openings(0, stop), None)
            if found is not None:
                best, stop = archive, found
        return best

    def between(self, start: int, end: int) -> Iterator[Entry | Damage]:
        """What lies from the first boundary in [start, end) to the first boundary at or after `end`."""
        boundaries = filter(self._is_boundary, self._openings(start, min(end, self.source.size)))
        first = next(boundaries, None) if start else 0
        if first is None:
            return
        for item in self._items(first):
            if end <= item.offset < self.source.size and isinstance(item, Entry) and self._is_boundary(item.offset):
                return
            yield item

    def at(self, offset: int) -> Entry | None:
        first = offset % self.source.size
        entries = (item for item in self._items(first) if isinstance(item, Entry))
        in_run = takewhile(lambda entry: entry.offset % self.source.size == first, entries)
        return next((entry for entry in in_run if entry.offset == offset), None)

    def _opens_at(self, offset: int) -> bool:
        if self.codec is None:
            return self.syntax.opens(self.source.read(offset, 1 << 13))
        beginning = Source.of(self.source.read(offset, self.codec.reach))
        return self.syntax.opens(Member(beginning, 0, self.codec).opening)

    def _openings(self, start: int, stop: int) -> Iterator[int]:
        pattern = self.codec.magic if self.codec else self.syntax.search
        return filter(self._opens_at, occurrences(self.source, pattern, start, stop))

    def _is_boundary(self, offset: int) -> bool:
        """Whether the file may be cut here. The tasks on both sides of a cut ask this, so they agree."""
        for count, item in enumerate(self._items(offset)):
            if isinstance(item, Damage) or not item.frame.regular:
                return False
            further_in_run, run_offset = divmod(item.offset, self.source.size)
            if run_offset - offset >= _PROOF_BYTES or (further_in_run and count >= _PROOF_RECORDS):
                break
        return True

    def _items(self, offset: int) -> Iterator[Entry | Damage]:
        if self.codec is None:
            for frame in frames(self.source, offset, self.syntax, self.cap):
                yield _item(frame.position, frame)
                if isinstance(frame, Frame) and frame.cut:
                    yield _cut_off(frame.position, _url(frame))
            return
        member: Member | None = Member(self.source, offset, self.codec)
        while member:
            run = Run(self.source, member, self.codec, self.syntax.opens, keep=self.cap + (1 << 20))
            yield from self._run_items(run)
            member = run.following
            if run.member.error or run.member.cut:
                found = next(self._openings(run.member.offset + 1, self.source.size), None)
                member = None if found is None else Member(self.source, found, self.codec)

    def _run_items(self, run: Run) -> Iterator[Entry | Damage]:
        first, url, cut = run.member.offset, None, False
        for count, frame in enumerate(frames(run, 0, self.syntax, self.cap)):
            is_record = isinstance(frame, Frame)
            is_last = frame.end > run.member_position and not (isinstance(frame, Frame) and frame.followed)
            url = _url(frame) if is_last else None
            # The checksum comes after the record, which is why a record is judged only when its end was read.
            if is_last and (run.member.error or (run.member.cut and not is_record)):
                break
            cut = isinstance(frame, Frame) and frame.cut
            offset = first + count * self.source.size
            yield _item(offset if is_record else run.offsets.get(frame.position, offset), frame)
        if run.member.error:
            yield Damage(run.member.offset, url, "corrupt_compression", f"damaged data: {run.member.error}")
        elif run.member.cut or (cut and run.following is None):
            yield _cut_off(run.member.offset, url)


def _url(frame: Frame | Garbage) -> bytes | None:
    return frame.fields.get(b"warc-target-uri") if isinstance(frame, Frame) else frame.url


def _item(offset: int, frame: Frame | Garbage) -> Entry | Damage:
    if isinstance(frame, Frame):
        return Entry(offset, frame)
    return Damage(offset, frame.url, "corrupt_record", f"{frame.end - frame.position} bytes have no valid header")


def _cut_off(offset: int, url: bytes | None) -> Damage:
    return Damage(offset, url, "truncated_file", "the file ends in the middle of a record")
