"""The records of an input file, whose format is recognised by its content."""

from collections.abc import Iterator

from denoise.config import Config
from denoise.crawl import parquet, wacz
from denoise.crawl.archive import Archive, Entry
from denoise.crawl.captures import LONGEST_HTTP_HEAD, page_limit, record_of_frame, url_text
from denoise.crawl.planning import Split
from denoise.crawl.records import Capture, Record, Reject
from denoise.crawl.storage import Source, open_source
from denoise.errors import DenoiseError


def read_split(split: Split, config: Config) -> Iterator[Record]:
    """The split's records. The splits of a file give the same records between them wherever it is cut."""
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
                yield Reject("file", split.uri, part.start, None, "corrupt_compression", f"damaged ZIP: {error}")


def read_capture(source_file: str, offset: int, config: Config) -> Capture:
    """Read one capture again."""
    record: Record | None = None
    with open_source(source_file) as source:
        if source.read(0, 4) == parquet.PARQUET_MAGIC:
            try:
                file = parquet.open_parquet(source)
            except parquet.DAMAGE as error:
                raise DenoiseError(f"cannot read {source_file}: {error}") from error
            record = next(parquet.read_rows(file, source_file, range(offset, offset + 1), config), None)
        else:
            parts = wacz.parts_of(source)
            inner_offset, index = divmod(offset, len(parts))
            archive = _archive(parts[index].source, config)
            if archive and (entry := archive.at(inner_offset)):
                record = record_of_frame(entry.frame, source_file, offset, config)
    if not isinstance(record, Capture):
        raise DenoiseError(f"{source_file} has no page at offset {offset}; has the file changed?")
    return record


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
            opening = part.source.read(0, 16)
            cause = f"it begins with {opening!r}" if opening else "it is empty"
            yield Reject("file", split.uri, None, None, "not_an_archive", f"no WARC, ARC, WACZ or Parquet: {cause}")
        return
    for item in archive.between(start, end if part.splittable else part.source.size):
        offset = item.offset * parts + index
        if isinstance(item, Entry):
            yield record_of_frame(item.frame, split.uri, offset, config)
        else:
            is_file_end = item.reason == "truncated_file"
            yield Reject(
                "file" if is_file_end else "record", split.uri, offset, url_text(item.url), item.reason, item.message
            )
