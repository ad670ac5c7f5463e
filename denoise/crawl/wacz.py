"""The archives inside a WACZ, or any other ZIP file."""

import lzma
import re
import struct
import zipfile
import zlib
from dataclasses import dataclass

from denoise.crawl.storage import Source, SourceFile

ZIP_MAGIC = b"PK\x03\x04"
# RuntimeError is zipfile's word for an encrypted entry or an unknown compression method.
DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, struct.error, EOFError, OSError, RuntimeError, ValueError)
_ARCHIVE_NAME = re.compile(r"(?:.*/)?[^./][^/]*\.w?arc(?:\.gz|\.zst)?", re.IGNORECASE)
_LOCAL_HEADER = struct.Struct("<26xHH")


@dataclass(frozen=True)
class Part:
    """One archive of a file. A file that is no ZIP is its own only part."""

    source: Source
    # Where its bytes begin in the file, and how many they are.
    start: int
    stored_size: int
    # A part that the ZIP itself compressed can only be read from its start, and so by one task.
    splittable: bool = True

    def in_file(self, length: int) -> int:
        """About how many of the file's bytes hold so many of the archive's."""
        return length * self.stored_size // max(self.source.size, 1)

    def unread_bytes(self) -> int:
        return self.in_file(self.source.size - self.source.fetched_to)


def parts_of(source: Source) -> list[Part]:
    whole = [Part(source, 0, source.size)]
    if source.read(0, 4) != ZIP_MAGIC:
        return whole
    try:
        package = zipfile.ZipFile(SourceFile(source))
        for entry in package.infolist():
            package.open(entry).close()  # This compares the directory with the entry's own header.
        entries = [entry for entry in package.infolist() if _ARCHIVE_NAME.fullmatch(entry.filename)]
        return [_part(source, package, entry) for entry in entries if entry.file_size] or whole
    except DAMAGE:
        # A WACZ stores its archives as they are, so they can be found without the ZIP's directory.
        return whole


def _part(source: Source, package: zipfile.ZipFile, entry: zipfile.ZipInfo) -> Part:
    if entry.compress_type == zipfile.ZIP_STORED:
        name_and_extra = sum(_LOCAL_HEADER.unpack(source.read(entry.header_offset, _LOCAL_HEADER.size)))
        start = entry.header_offset + _LOCAL_HEADER.size + name_and_extra
        size = max(min(entry.file_size, source.size - start), 1)
        return Part(Source(lambda position, length: source.read(start + position, length), size), start, size)
    file = package.open(entry)
    last, last_at = b"", 0

    def fetch(position: int, length: int) -> bytes:
        # Seeking back inflates from the start again, so the overlap with the last fetch is reused.
        nonlocal last, last_at
        known = last[position - last_at : position - last_at + length] if position >= last_at else b""
        file.seek(position + len(known))
        last, last_at = known + file.read(length - len(known)), position
        return last

    return Part(
        Source(fetch, entry.file_size), entry.header_offset, min(entry.compress_size, source.size), splittable=False
    )
