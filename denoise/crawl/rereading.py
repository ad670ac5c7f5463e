"""Read captures again by their pointers: rows with `url`, `source_file`, `offset`, `fetched_at` and `digest`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from operator import itemgetter
from typing import Any, TypeVar

from denoise.config import Config
from denoise.crawl.reading import read_captures
from denoise.crawl.records import Capture, Reject
from denoise.errors import DenoiseError

Pointer = TypeVar("Pointer", bound=Mapping[str, Any])


def reread(pointers: Iterable[Pointer], config: Config) -> Iterator[tuple[Pointer, Capture | Reject]]:
    """Each pointer with its record, in the order of the files."""
    for source_file, of_file in _by_file(pointers):
        by_offset = defaultdict[int | None, list[Pointer]](list)
        for pointer in of_file:
            by_offset[pointer["offset"]].append(pointer)
        for record in read_captures(source_file, [offset or 0 for offset in by_offset], config):
            for pointer in by_offset[record.offset]:
                yield pointer, _as_revisited(record, pointer) if isinstance(record, Capture) else record


def still_archived(pointers: Iterable[Pointer], config: Config) -> Iterator[tuple[Pointer, Capture]]:
    """For pointers of earlier nights. Those are left out whose files are gone, or now hold other pages."""
    for _, of_file in _by_file(pointers):
        with suppress(DenoiseError):
            for pointer, record in reread(of_file, config):
                if isinstance(record, Capture) and record.url == pointer["url"]:
                    yield pointer, record


def _by_file(pointers: Iterable[Pointer]) -> Iterator[tuple[str, Iterable[Pointer]]]:
    return groupby(sorted(pointers, key=itemgetter("source_file", "offset")), itemgetter("source_file"))


def _as_revisited(capture: Capture, pointer: Mapping[str, Any]) -> Capture:
    """A URL whose page came as a revisit record points to the capture of another URL, which has the same digest."""
    if capture.url == pointer["url"] or not capture.digest or capture.digest != pointer["digest"]:
        return capture
    return replace(capture, url=pointer["url"], fetched_at=pointer["fetched_at"])
