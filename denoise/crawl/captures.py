"""What a record or row holds: a capture, something to skip, or something to reject."""

import re
from dataclasses import dataclass
from string import punctuation
from urllib.parse import quote_from_bytes

from denoise.config import Config
from denoise.crawl.bodies import CorruptBodyError, dechunk, decompress
from denoise.crawl.framing import Frame, header_fields
from denoise.crawl.media import declared_kind, kind_of, media_type_of
from denoise.crawl.records import Capture, Record, Reject, Skip
from denoise.crawl.times import read_time

LONGEST_HTTP_HEAD = 1 << 18
_STATUS_LINE = re.compile(rb"\s{0,8}HTTP/[\d.]{1,3} +(\d{3})(?!\d)", re.IGNORECASE)
_HEAD_END = re.compile(rb"\n\r?\n")
# Crawlers store their logs, screenshots and DNS look-ups under these schemes.
_CRAWLER_SCHEMES = (b"dns:", b"whois:", b"metadata:", b"urn:")
_SKIPPED_TYPES = {
    b"request": "request",
    b"revisit": "revisit",
    b"conversion": "wet_text",
    b"warcinfo": "crawler_note",
    b"metadata": "crawler_note",
}


@dataclass(slots=True)
class Fetch:
    """A fetched resource as it was stored, with or without its HTTP header."""

    source_file: str
    offset: int
    url: str | None
    time: object
    content_type: str | None
    stored: bytes
    # More than len(stored) if only the beginning was kept.
    stored_length: int
    warnings: tuple[str, ...] = ()
    # A Parquet column of pages holds pages, also where their first bytes do not show it.
    presume_html: bool = False

    def reject(self, reason: str, message: str) -> Reject:
        return Reject("record", self.source_file, self.offset, self.url, reason, message)


def page_limit(config: Config) -> int:
    return int(config.limits.page_mb * (1 << 20))


def url_text(url: bytes | None) -> str | None:
    """The URL without wget's angle brackets. One that is not UTF-8 is percent-encoded, as a browser sends it."""
    url = (url or b"").strip()
    if url.startswith(b"<") and url.endswith(b">"):
        url = url[1:-1]
    try:
        return url.decode() or None
    except UnicodeDecodeError:
        return quote_from_bytes(url, safe=punctuation)


def record_of_frame(frame: Frame, source_file: str, offset: int, config: Config) -> Record:
    fields = frame.fields
    record_type, url = fields[b"warc-type"].lower(), fields.get(b"warc-target-uri", b"")
    content_type = _text(fields.get(b"content-type"))
    if record_type == b"metadata" and content_type == "application/json":
        return Skip("wat_metadata")
    if record_type not in (b"response", b"resource"):
        return Skip(_SKIPPED_TYPES.get(record_type, "other_record_type"))
    if url.lstrip(b"<").startswith(_CRAWLER_SCHEMES):
        return Skip("crawler_note")
    warnings: tuple[str, ...] = ("wrong_record_length",) if frame.wrong_length else ()
    if frame.cut or b"warc-truncated" in fields or b"warc-segment-number" in fields:
        warnings += ("truncated",)
    time = fields.get(b"warc-date")
    fetch = Fetch(source_file, offset, url_text(url), time, content_type, frame.block, frame.block_length, warnings)
    if media_type_of(content_type) == "application/http" and not _STATUS_LINE.match(frame.block):
        # An HTTP/0.9 server answers with the bare page.
        if kind_of(None, frame.block, presume_html=False) != "html":
            return fetch.reject("corrupt_http", "the response has no HTTP status line")
        fetch.content_type = None
    return record_of_fetch(fetch, config)


def record_of_fetch(fetch: Fetch, config: Config) -> Record:
    start, headers = 0, {}
    while status := _STATUS_LINE.match(fetch.stored, start):
        if status[1] != b"200" and not status[1].startswith(b"10"):
            return Skip(f"status_{status[1].decode()}")
        head_end = _HEAD_END.search(fetch.stored, status.end(), LONGEST_HTTP_HEAD)
        if head_end is None:
            return fetch.reject("corrupt_http", "the HTTP header has no end")
        start, headers = head_end.end(), header_fields(fetch.stored[status.end() : head_end.start()])
        if status[1] == b"200":
            return _record_of_body(fetch, start, headers, _text(headers.get(b"content-type")), config)
    if start:
        return Skip("status_100")
    return _record_of_body(fetch, 0, headers, fetch.content_type, config)


def _record_of_body(
    fetch: Fetch, start: int, headers: dict[bytes, bytes], content_type: str | None, config: Config
) -> Record:
    media_type = media_type_of(content_type)
    declared = declared_kind(media_type) if media_type else None
    if media_type and not declared:
        return Skip("other_media_type")
    limit, size = page_limit(config), fetch.stored_length - start
    body, announced = fetch.stored[start:], headers.get(b"content-length", b"")
    if b"chunked" in headers.get(b"transfer-encoding", b"").lower():
        body, cut = dechunk(body)
    else:
        cut = announced.isdigit() and len(announced) < 19 and size < int(announced)
    try:
        body, encoding_cut = decompress(body, headers.get(b"content-encoding", b""), limit)
    except CorruptBodyError as error:
        return fetch.reject("corrupt_body", str(error)) if declared else Skip("other_media_type")
    kind = kind_of(declared, body, presume_html=fetch.presume_html)
    if kind is None:
        return Skip("other_media_type")
    if max(size, len(body)) > limit:
        when = "" if size > limit else " once decompressed"
        return fetch.reject("too_large", f"the body exceeds limits.page_mb = {config.limits.page_mb:g}{when}")
    if fetch.url is None:
        return fetch.reject("no_url", "the page has no URL")
    warnings = fetch.warnings
    if (cut or encoding_cut) and "truncated" not in warnings:
        warnings += ("truncated",)
    fetched_at = read_time(fetch.time) if fetch.time else None
    if fetch.time and fetched_at is None:
        warnings += ("unreadable_time",)
    return Capture(
        url=fetch.url,
        body=body,
        content_type=content_type,
        kind=kind,
        fetched_at=fetched_at,
        source_file=fetch.source_file,
        offset=fetch.offset,
        robots=_text(headers.get(b"x-robots-tag")),
        language=_text(headers.get(b"content-language")),
        warnings=warnings,
    )


def _text(value: bytes | None) -> str | None:
    return value.decode("latin-1") if value else None
