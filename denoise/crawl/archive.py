"""One WARC or ARC stream: its records from any offset on, and the way past damage.

A record's offset is that of its first byte or, in a compressed file, of the member that it opens. The n-th
further record of a run has that offset plus n times the file's size, so divmod leads back to every record.
"""

from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass

from denoise.crawl.compression import GZIP, Codec, Member, Run, zstd_of
from denoise.crawl.framing import ARC, WARC, Damage, Entry, Frame, Garbage, Syntax, frames, occurrences
from denoise.crawl.segments import with_segments_joined
from denoise.crawl.storage import Source

# How far a file that does not open with a record is searched for one.
_FIRST_RECORD_WITHIN = 1 << 24
# A downloaded archive can lie verbatim inside a record. Deflate interrupts it every 64 kB at the latest, so
# only the file's own records go on for this long without a flaw.
_PROOF_BYTES = 1 << 18
_PROOF_RECORDS = 1000
_CUT_OFF = "the file ends in the middle of a record"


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
        for item in with_segments_joined(self._items(first), self.cap):
            if end <= item.offset < self.source.size and isinstance(item, Entry) and self._is_boundary(item.offset):
                return
            yield item

    def at(self, offsets: Iterable[int]) -> Iterator[Entry]:
        """Those of these records that exist, in the file's order. Each run is inflated once."""
        by_run = defaultdict(set)
        for offset in offsets:
            by_run[offset % self.source.size].add(offset)
        for first, wanted in sorted(by_run.items()):
            items = with_segments_joined(self._items(first), self.cap)
            for entry in (item for item in items if isinstance(item, Entry)):
                if entry.offset in wanted:
                    wanted.remove(entry.offset)
                    yield entry
                if not wanted or entry.offset % self.source.size != first:
                    break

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
        if offset not in self._openings(offset, offset + 1):
            return False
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
                if isinstance(frame, Garbage):
                    yield _garbage(frame.position, frame, frame.end - frame.position)
                    continue
                yield Entry(frame.position, frame)
                if frame.cut:
                    yield Damage(frame.position, _url(frame), "truncated_file", _CUT_OFF, 0, 0)
            return
        member: Member | None = Member(self.source, offset, self.codec)
        while member:
            if sole := self._sole_frame(member):
                yield Entry(member.offset, sole)
                member = Member(self.source, member.end, self.codec) if member.end < self.source.size else None
            else:
                member = yield from self._run_items(member, self.codec)

    def _sole_frame(self, member: Member) -> Frame | None:
        """The record of a sound member that holds exactly one. Most do, and need no look at the next member."""
        head = self.syntax.head(member.opening)
        if head is None or head.block_length > self.cap:
            return None
        end = head.size + head.block_length
        data = member.read_up_to(end + len(self.syntax.trailer))
        if not member.complete or data[end:] != self.syntax.trailer:
            return None
        return Frame(0, head.fields, data[head.size : end], head.block_length, end)

    def _run_items(self, first: Member, codec: Codec) -> Generator[Entry | Damage, None, Member | None]:
        """The items of one run. Returns the member with which the next run opens."""
        run = Run(self.source, first, codec, self.syntax.opens, keep=self.cap + (1 << 20))
        url, cut, read_to = None, False, 0
        for count, frame in enumerate(frames(run, 0, self.syntax, self.cap)):
            is_record = isinstance(frame, Frame)
            is_last = frame.end > run.member_position and not (isinstance(frame, Frame) and frame.followed)
            url = _url(frame) if is_last else None
            # The checksum comes after the record, which is why a record is judged only when its end was read.
            if is_last and (run.member.error or (run.member.cut and not is_record)):
                break
            offset, read_to = first.offset + count * self.source.size, first.offset + run.stored_size(frame.end)
            if isinstance(frame, Frame):
                cut = frame.cut
                yield Entry(offset, frame)
            else:
                yield _garbage(
                    run.offsets.get(frame.position, offset), frame, run.stored_size(frame.end - frame.position)
                )
        last = run.member
        if not (last.error or last.cut):
            if cut and run.following is None:
                yield Damage(last.offset, url, "truncated_file", _CUT_OFF, 0, 0)
            return run.following
        resume = next(self._openings(last.offset + 1, self.source.size), self.source.size)
        lost_bytes = max(resume - max(last.offset, read_to), 0)
        if last.error:
            yield Damage(last.offset, url, "corrupt_compression", f"damaged data: {last.error}", 1, lost_bytes)
        else:
            yield Damage(last.offset, url, "truncated_file", _CUT_OFF, 0 if cut else 1, lost_bytes)
        return Member(self.source, resume, codec) if resume < self.source.size else None


def _url(frame: Frame | Garbage) -> bytes | None:
    return frame.fields.get(b"warc-target-uri") if isinstance(frame, Frame) else frame.url


def _garbage(offset: int, garbage: Garbage, lost_bytes: int) -> Damage:
    message = f"{garbage.end - garbage.position} bytes have no valid header"
    return Damage(offset, garbage.url, "corrupt_record", message, 1, lost_bytes)
