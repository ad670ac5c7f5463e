"""What a record or row holds: a capture, something to skip, or something to reject."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from string import punctuation
from typing import NamedTuple
from urllib.parse import quote_from_bytes

import ada_url

from denoise.config import Config
from denoise.crawl.bodies import CorruptBodyError, dechunk, decompress
from denoise.crawl.framing import Frame, header_fields
from denoise.crawl.media import declared_kind, is_asset_address, kind_of, last_content_type, media_type_of
from denoise.crawl.records import NOT_MODIFIED, OTHER_FILE, REFUSED, Answer, Capture, Record, Reject, Skip
from denoise.crawl.times import read_time
from denoise.crawl.walls import is_refusal

LONGEST_HTTP_HEAD = 1 << 18
_STATUS_LINE = re.compile(rb"\s{0,8}HTTP/[\d.]{1,3} +(\d{3})(?!\d)", re.IGNORECASE)
# 203 is a page that a proxy has handled, and 206 one that was asked for as a range of bytes.
PAGE_STATUSES = (200, 203, 206)
_RANGE_FROM_START = re.compile(rb"bytes[ =]*0-(\d{1,18})/(\d{1,18})", re.IGNORECASE)
_CANONICAL_LINK = re.compile(
    rb"""<([^<>]*)>[^<,]*?;\s*rel\s*=\s*(?:["'][^"'<]*?)?(?<![^\s="'])canonical(?![^\s"',;])""", re.IGNORECASE
)
_HEAD_END = re.compile(rb"\n\r?\n")
# Crawlers store their logs, screenshots and DNS look-ups under these schemes.
_CRAWLER_SCHEMES = (b"dns:", b"whois:", b"metadata:", b"urn:")
_SKIPPED_TYPES = {
    b"request": "request",
    b"continuation": "continuation",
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
    # From Parquet's columns. They overrule an HTTP header in `stored`.
    status: int | None = None
    location: bytes | None = None
    digest: str | None = None

    def reject(self, reason: str, message: str) -> Reject:
        return Reject("record", self.source_file, self.offset, self.url, reason, message)

    def answer(self, reason: str, status: int, headers: dict[bytes, bytes]) -> Skip:
        if self.url is None:
            return Skip(reason)
        location, robots = self.resolve(self.location or headers.get(b"location")), _text(headers.get(b"x-robots-tag"))
        return Answer(reason, self.url, status, location, read_time(self.time), self.source_file, self.offset, robots)

    def other_media(self, body: bytes) -> Skip:
        if is_asset_address(self.url or ""):
            return Skip("other_media_type")
        return self.answer("other_media_type", REFUSED if is_refusal(body) else OTHER_FILE, {})

    def resolve(self, address: bytes | None) -> str | None:
        if self.url and (target := url_text(address)):
            with suppress(ValueError):
                return ada_url.join_url(self.url, target)
        return None


class HttpHead(NamedTuple):
    status: int | None
    fields: dict[bytes, bytes]
    # Where the body begins; None if the header has no end.
    end: int | None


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
    if record_type not in (b"response", b"resource", b"revisit"):
        return Skip(_SKIPPED_TYPES.get(record_type, "other_record_type"))
    if url.lstrip(b"<").startswith(_CRAWLER_SCHEMES):
        return Skip("crawler_note")
    warnings: tuple[str, ...] = ("wrong_record_length",) if frame.wrong_length else ()
    if frame.cut or b"warc-truncated" in fields or b"warc-segment-number" in fields:
        warnings += ("truncated",)
    time = fields.get(b"warc-date")
    fetch = Fetch(source_file, offset, url_text(url), time, content_type, frame.block, frame.block_length, warnings)
    fetch.digest = _text(fields.get(b"warc-payload-digest", b"").lower())
    if record_type == b"revisit":
        return _revisit(fetch, fields)
    if media_type_of(content_type) == "application/http" and not _STATUS_LINE.match(frame.block):
        # An HTTP/0.9 server answers with the bare page.
        if kind_of(None, frame.block, presume_html=False) != "html":
            return fetch.reject("corrupt_http", "the response has no HTTP status line")
        fetch.content_type = None
    return record_of_fetch(fetch, config)


def _revisit(fetch: Fetch, fields: dict[bytes, bytes]) -> Skip:
    status, headers, _ = _http_head(fetch.stored)
    answer = fetch.answer("revisit", NOT_MODIFIED if status is None or status in PAGE_STATUSES else status, headers)
    # The digest of a 304's record is that of no body.
    is_of_a_body = status in (None, *PAGE_STATUSES) and b"not-modified" not in fields.get(b"warc-profile", b"")
    if not (isinstance(answer, Answer) and is_of_a_body):
        return answer
    robots = answer.robots or ("" if headers else None)
    refers_to = url_text(fields.get(b"warc-refers-to-target-uri"))
    return replace(answer, robots=robots, digest=fetch.digest, refers_to=refers_to)


def record_of_fetch(fetch: Fetch, config: Config) -> Record:
    status, headers, start = _http_head(fetch.stored)
    if fetch.status and fetch.status not in PAGE_STATUSES:
        status = fetch.status
    if status is None:
        return _record_of_body(fetch, 0, headers, fetch.content_type, config)
    if status not in PAGE_STATUSES or (status == 206 and not _is_whole_range(headers)):
        return fetch.answer(f"status_{status}", status, headers)
    if start is None:
        return fetch.reject("corrupt_http", "the HTTP header has no end")
    return _record_of_body(fetch, start, headers, _text(headers.get(b"content-type")), config)


def _http_head(stored: bytes) -> HttpHead:
    """The final header, after any interim ones such as 100 Continue."""
    head = HttpHead(None, {}, 0)
    while head.end is not None and (line := _STATUS_LINE.match(stored, head.end)):
        blank = _HEAD_END.search(stored, line.end(), LONGEST_HTTP_HEAD)
        fields = header_fields(stored[line.end() : blank.start() if blank else LONGEST_HTTP_HEAD])
        head = HttpHead(int(line[1]), fields, blank.end() if blank else None)
        if not line[1].startswith(b"1"):
            break
    return head


def _is_whole_range(headers: dict[bytes, bytes]) -> bool:
    span = _RANGE_FROM_START.fullmatch(headers.get(b"content-range", b""))
    return span is not None and int(span[1]) + 1 == int(span[2])


def _record_of_body(
    fetch: Fetch, start: int, headers: dict[bytes, bytes], content_type: str | None, config: Config
) -> Record:
    content_type = content_type and last_content_type(content_type)
    media_type = media_type_of(content_type)
    declared = declared_kind(media_type) if media_type else None
    if media_type and not declared:
        return fetch.other_media(fetch.stored[start : start + 1024])
    limit, size = page_limit(config), fetch.stored_length - start
    body, announced = fetch.stored[start:], headers.get(b"content-length", b"")
    if b"chunked" in headers.get(b"transfer-encoding", b"").lower():
        body, cut = dechunk(body)
    else:
        cut = announced.isdigit() and len(announced) < 19 and size < int(announced)
    try:
        body, encoding_warnings = decompress(body, headers.get(b"content-encoding", b""), limit)
    except CorruptBodyError as error:
        return fetch.reject("corrupt_body", str(error)) if declared else Skip("other_media_type")
    kind = kind_of(declared, body, presume_html=fetch.presume_html)
    if kind is None:
        return fetch.other_media(body)
    if max(size, len(body)) > limit:
        when = "" if size > limit else " once decompressed"
        return fetch.reject("too_large", f"the body exceeds limits.page_mb = {config.limits.page_mb:g}{when}")
    if fetch.url is None:
        return fetch.reject("no_url", "the page has no URL")
    warnings = fetch.warnings + encoding_warnings + (("truncated",) if cut else ())
    fetched_at = read_time(fetch.time) if fetch.time else None
    if fetch.time and fetched_at is None:
        warnings += ("unreadable_time",)
    canonical = _CANONICAL_LINK.search(headers.get(b"link", b""))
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
        warnings=tuple(dict.fromkeys(warnings)),
        refresh=url_text(headers.get(b"refresh")),
        canonical=fetch.resolve(canonical[1]) if canonical else None,
        digest=fetch.digest,
    )


def _text(value: bytes | None) -> str | None:
    return value.decode("latin-1") if value else None
