"""The records of an input file, whose format is recognised by its content."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from denoise.config import Config
from denoise.crawl import parquet, wacz
from denoise.crawl.archive import Archive
from denoise.crawl.captures import LONGEST_HTTP_HEAD, page_limit, record_of_frame, url_text
from denoise.crawl.compression import beginning_of
from denoise.crawl.framing import Entry
from denoise.crawl.media import is_known_file
from denoise.crawl.planning import Split
from denoise.crawl.records import Capture, Record, Reject, Scope, Skip
from denoise.crawl.storage import Source, open_source
from denoise.errors import DenoiseError

# What crawl files are called, also those in a compression that is not read.
_CRAWL_NAME = re.compile(r"\.(?:w?arc|wacz|parquet|zip)(?:\.(?:gz|zst|bz2|xz|lz4|br))?(?:\.open)?$", re.IGNORECASE)


def read_split(split: Split, config: Config) -> Iterator[Record]:
    """One item for each of the split's records, and a Reject of scope "file" for damage to the file as a whole.

    The splits of a file give the same items between them wherever it is cut.
    """
    with open_source(split.uri) as source:
        if source.read(0, 4) == parquet.PARQUET_MAGIC:
            yield from parquet.read_parquet(source, split.uri, split.start, split.end, config)
            return
        parts = wacz.parts_of(source)
        for index, part in enumerate(parts):
            try:
                yield from _read_part(part, index, len(parts), split, config)
            except wacz.DAMAGE as error:
                if part.splittable:
                    raise
                message = f"damaged ZIP: {error}"
                yield Reject(
                    "file", split.uri, part.start, None, "corrupt_compression", message, 1, part.unread_bytes()
                )


def read_captures(source_file: str, offsets: Sequence[int], config: Config) -> Iterator[Capture | Reject]:
    """Read captures again, given their offsets.

    They come in the order of `read_split`. Where a gzip member holds several records, or a WACZ several archives, that
    is not the order of their offsets.
    """
    missing = set(offsets)
    with open_source(source_file) as source:
        try:
            for record in _records_at(source, source_file, sorted(missing), config):
                if not isinstance(record, Skip):
                    missing.difference_update([record.offset])
                    yield record
        except (*parquet.DAMAGE, *wacz.DAMAGE) as error:
            raise DenoiseError(f"cannot read {source_file}: {error}; has the file changed?") from error
    if missing:
        raise DenoiseError(f"{source_file} has no page at offset {min(missing)}; has the file changed?")


def _records_at(source: Source, source_file: str, offsets: Sequence[int], config: Config) -> Iterator[Record]:
    if source.read(0, 4) == parquet.PARQUET_MAGIC:
        yield from parquet.PagesFile(source, source_file, config).read(offsets)
        return
    parts = wacz.parts_of(source)
    by_part = defaultdict(list)
    for offset in offsets:
        by_part[offset % len(parts)].append(offset // len(parts))
    for index, inner_offsets in sorted(by_part.items()):
        archive = _archive(parts[index].source, config)
        for entry in archive.at(inner_offsets) if archive else ():
            yield record_of_frame(entry.frame, source_file, entry.offset * len(parts) + index, config)


def _archive(source: Source, config: Config) -> Archive | None:
    return Archive.recognise(source, page_limit(config) + LONGEST_HTTP_HEAD)


def _read_part(part: wacz.Part, index: int, parts: int, split: Split, config: Config) -> Iterator[Record]:
    start, end = max(split.start - part.start, 0), split.end - part.start
    owns_start = split.start <= part.start and (end > 0 or split.end == 0)
    if not owns_start and not (part.splittable and 0 < start < part.source.size):
        return
    archive = _archive(part.source, config)
    if archive is None:
        if owns_start:
            yield _no_archive(part, split.uri)
        return
    for item in archive.between(start, end if part.splittable else part.source.size):
        offset = item.offset * parts + index
        if isinstance(item, Entry):
            yield record_of_frame(item.frame, split.uri, offset, config)
        else:
            scope: Scope = "file" if item.reason == "truncated_file" else "record"
            lost_bytes = part.in_file(item.lost_bytes)
            yield Reject(
                scope, split.uri, offset, url_text(item.url), item.reason, item.message, item.records, lost_bytes
            )


def _no_archive(part: wacz.Part, uri: str) -> Reject:
    opening = part.source.read(0, 16)
    message = "no WARC, ARC, WACZ or Parquet: " + (f"it begins with {opening!r}" if opening else "it is empty")
    # Notes, logs and indexes lie beside many crawls, and no page is lost with them.
    is_stray = not _CRAWL_NAME.search(uri) and is_known_file(beginning_of(part.source, 512))
    records, lost_bytes = (0, 0) if is_stray else (1, part.stored_size)
    return Reject("file", uri, None, None, "not_an_archive", message, records, lost_bytes)
