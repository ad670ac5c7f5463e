import gzip
import io
import zlib
from datetime import UTC, date, datetime
from pathlib import Path

import brotli
import pytest
import zstandard
from hypothesis import given, settings
from hypothesis import strategies as st

from denoise.crawl.bodies import dechunk
from denoise.crawl.records import OTHER_FILE, Answer, Record, skip_meaning
from denoise.crawl.times import read_time
from denoise.demo.warc import response_record, warc_record
from tests.crawl.files import MB, body_of, read_all, saved

URL = "https://site.example/"
PAGE = body_of(0, size=5000)
HTTP = {"Content-Type": "application/http; msgtype=response"}
ENCODERS = [
    ("gzip", gzip.compress),
    ("br", lambda data: brotli.compress(data, quality=1)),
    ("zstd", zstandard.compress),
    ("deflate", zlib.compress),
    ("deflate", lambda data: zlib.compress(data, wbits=-15)),
    ("gzip, BR", lambda data: brotli.compress(gzip.compress(data))),
]


def read_one(folder: Path, record: bytes) -> Record:
    (only,) = read_all(saved(folder, record), page_bytes=MB)
    return only


def chunked(chunks: list[bytes]) -> bytes:
    return b"".join(b"%X;note\r\n%s\r\n" % (len(chunk), chunk) for chunk in chunks) + b"0\r\n\r\n"


@pytest.mark.parametrize(("encoding", "encode"), ENCODERS)
def test_chunked_and_compressed_body_is_decoded(encoding: str, encode, tmp_path: Path) -> None:
    stored = chunked([encode(PAGE)[:99], encode(PAGE)[99:]])
    headers = {"Content-Encoding": encoding, "Transfer-Encoding": "chunked"}
    capture = read_one(tmp_path, response_record(URL, stored, headers=headers))
    assert (capture.body, capture.warnings) == (PAGE, ())


@pytest.mark.parametrize("encoding", ["gzip", "br", "deflate", "zstd", "utf-8"])
@pytest.mark.parametrize("page", [PAGE, b"\n" + PAGE, b"\xef\xbb\xbf" + PAGE, b"Hi"])
def test_stale_encoding_headers_over_a_decoded_body_are_ignored(encoding: str, page: bytes, tmp_path: Path) -> None:
    headers = {"Content-Encoding": encoding, "Transfer-Encoding": "chunked"}
    capture = read_one(tmp_path, response_record(URL, page, headers=headers))
    assert (capture.body, capture.warnings) == (page, ())


def test_gzip_body_without_its_header_is_decoded(tmp_path: Path) -> None:
    assert read_one(tmp_path, response_record(URL, gzip.compress(PAGE))).body == PAGE


@pytest.mark.parametrize(("encoding", "encode"), ENCODERS)
def test_bomb_in_a_body_is_rejected(encoding: str, encode, tmp_path: Path) -> None:
    reject = read_one(tmp_path, response_record(URL, encode(b" " * (20 * MB)), headers={"Content-Encoding": encoding}))
    assert (reject.reason, reject.url) == ("too_large", URL)
    assert "limits.page_mb = 1 once decompressed" in reject.message


def test_limit_admits_a_body_of_exactly_its_size(tmp_path: Path) -> None:
    assert len(read_one(tmp_path, response_record(URL, b"x" * MB)).body) == MB
    assert read_one(tmp_path, response_record(URL, b"x" * (MB + 1))).reason == "too_large"


def test_large_video_is_skipped_not_rejected(tmp_path: Path) -> None:
    record = read_one(tmp_path, response_record(URL, bytes(3 * MB), "video/mp4"))
    assert (type(record), record.reason, record.status) == (Answer, "other_media_type", OTHER_FILE)


@pytest.mark.parametrize("name", ["", "page.html"])
def test_gzip_body_with_a_wrong_checksum_is_kept_with_a_warning(name: str, tmp_path: Path) -> None:
    with gzip.GzipFile(name, "wb", fileobj=(stored := io.BytesIO())) as file:
        file.write(PAGE)
    capture = read_one(tmp_path, response_record(URL, stored.getvalue()[:-8] + bytes(8)))
    assert (capture.body, capture.warnings) == (PAGE, ("bad_checksum",))


@pytest.mark.parametrize(("encoding", "encode"), ENCODERS)
@pytest.mark.parametrize("tail", [b"\n", b"\r\n\r\n"])
def test_blank_bytes_after_a_compressed_body_are_ignored(encoding: str, encode, tail: bytes, tmp_path: Path) -> None:
    capture = read_one(tmp_path, response_record(URL, encode(PAGE) + tail, headers={"Content-Encoding": encoding}))
    assert (capture.body, capture.warnings) == (PAGE, ())


@pytest.mark.parametrize(
    ("first", "second", "taken"),
    [
        ("image/png", "text/html", "text/html"),
        ("text/html; charset=latin1", "text/html; charset=gbk", "text/html; charset=gbk"),
        ("text/html; charset=gbk", "text/html", "text/html; charset=gbk"),
        ("text/plain; charset=gbk", 'text/html; note="a, b/c"', 'text/html; note="a, b/c"'),
    ],
)
def test_last_of_two_content_types_counts(first: str, second: str, taken: str, tmp_path: Path) -> None:
    capture = read_one(tmp_path, response_record(URL, PAGE, first, headers={"content-type": second}))
    assert capture.content_type == taken


def test_corrupt_compressed_body_is_rejected(tmp_path: Path) -> None:
    stored = gzip.compress(PAGE)[:12] + bytes(50) + gzip.compress(PAGE)[100:]
    assert (
        read_one(tmp_path, response_record(URL, stored, headers={"Content-Encoding": "gzip"})).reason == "corrupt_body"
    )


@pytest.mark.parametrize(
    "record",
    [
        response_record(URL, PAGE[:4000], headers={"Content-Length": str(len(PAGE))}),
        response_record(URL, chunked([PAGE])[:4000], headers={"Transfer-Encoding": "chunked"}),
        response_record(URL, gzip.compress(PAGE)[:2000], headers={"Content-Encoding": "gzip"}),
        response_record(URL, brotli.compress(PAGE)[:2000], headers={"Content-Encoding": "br"}),
        warc_record("resource", URL, PAGE[:4000], {"Content-Type": "text/html", "WARC-Truncated": "length"}),
    ],
    ids=["short of Content-Length", "chunked", "gzip", "brotli", "WARC-Truncated"],
)
def test_cut_off_page_is_kept_with_a_warning(record: bytes, tmp_path: Path) -> None:
    capture = read_one(tmp_path, record)
    assert capture.warnings == ("truncated",)
    assert len(capture.body) > 3000 and PAGE.startswith(capture.body)


@pytest.mark.parametrize(
    ("content_type", "body", "kind"),
    [
        ("TEXT/HTML;charset=gbk", b"words", "html"),
        ("text/html", b"", "html"),
        ("application/xhtml+xml", b"<?xml version='1.0'?><html/>", "html"),
        ("text/html", b"%PDF-1.7", None),
        ("text/plain", b"<!-- x --><!DOCTYPE html><p>", "html"),
        ("text/plain", b"<p> opens a paragraph", "text"),
        ("text/csv", b"a,b", "text"),
        ("text/xml", b"<?xml version='1.0'?>\n<html xmlns='x'>", "html"),
        ("application/xml", b"<rows/>", "xml"),
        ("application/rss+xml", b"<rss/>", None),
        ("image/svg+xml", b"<svg/>", None),
        ("application/json", b"{}", None),
        (None, b"\xef\xbb\xbf <div>", "html"),
        (None, "<html><p>".encode("utf-16"), "html"),
        (None, b"<?xml version='1.0'?><rows/>", "xml"),
        (None, b"1 2 3", "text"),
        ("application/octet-stream", b"<html>", "html"),
        ("application/octet-stream", b"\x00\x01", None),
    ],
)
def test_kind_follows_the_header_unless_the_bytes_plainly_differ(
    content_type: str | None, body: bytes, kind: str | None, tmp_path: Path
) -> None:
    assert getattr(read_one(tmp_path, response_record(URL, body, content_type)), "kind", None) == kind


@pytest.mark.parametrize(
    ("record", "meaning"),
    [
        (warc_record("request", URL, b"GET / HTTP/1.1\r\n\r\n", {}), "requests"),
        (warc_record("revisit", URL, b"HTTP/1.1 200 OK\r\n\r\n", HTTP), "revisit"),
        (warc_record("conversion", URL, b"words", {"Content-Type": "text/plain"}), "WET"),
        (warc_record("metadata", URL, b"{}", {"Content-Type": "application/json"}), "WAT"),
        (warc_record("response", "dns:site.example", b"20270101", {"Content-Type": "text/dns"}), "crawler's own"),
        (warc_record("resource", "<metadata://wget/log>", b"log", {"Content-Type": "text/plain"}), "crawler's own"),
        (response_record(URL, PAGE, status="404 Not Found"), "status 404"),
    ],
)
def test_skip_says_what_the_record_was(record: bytes, meaning: str, tmp_path: Path) -> None:
    assert meaning in skip_meaning(read_one(tmp_path, record).reason)


@pytest.mark.parametrize(
    "head", [b"HTTP/1.1 103 Early Hints\r\n\r\nHTTP/2 200\r\n\r\n", b"HTTP/1.0 200 OK\nA: b\n\n", b""]
)
def test_unusual_http_heads_are_read(head: bytes, tmp_path: Path) -> None:
    assert read_one(tmp_path, warc_record("response", URL, head + PAGE, HTTP)).body == PAGE


@pytest.mark.parametrize(
    ("record", "reason"),
    [
        (warc_record("response", URL, b"\x00\x01 not HTTP", HTTP), "corrupt_http"),
        (warc_record("response", URL, b"HTTP/1.1 200 OK\r\nContent-Ty", HTTP), "corrupt_http"),
        (response_record("", PAGE), "no_url"),
    ],
)
def test_unusable_response_is_rejected(record: bytes, reason: str, tmp_path: Path) -> None:
    assert read_one(tmp_path, record).reason == reason


def test_capture_carries_its_headers_and_a_url_that_is_valid_text(tmp_path: Path) -> None:
    record = response_record(URL + "X", PAGE, headers={"x-robots-tag": "noindex", "Content-Language": "fr"})
    capture = read_one(tmp_path, record.replace(b"/X", b"/caf\xe9"))
    assert (capture.url, capture.robots, capture.language) == (URL + "caf%E9", "noindex", "fr")


@settings(derandomize=True, deadline=None)
@given(st.lists(st.binary(min_size=1)))
def test_dechunking_undoes_any_chunking(chunks: list[bytes]) -> None:
    assert dechunk(chunked(chunks)) == (b"".join(chunks), False)


@pytest.mark.parametrize(
    "value",
    [
        b"2027-01-02T00:00:00Z",
        "2027-01-02T08:00:00.000000000+08:00",
        " 2027/1/2 00:00 UTC",
        "20270102000000",
        20270102,
        "Sat, 02 Jan 2027 00:00:00 GMT",
        1798848000,
        1798848000000.0,
        1.798848e18,
        20270102.0,
        "2.0270102E13",
        date(2027, 1, 2),
    ],
)
def test_time_is_read_in_any_unambiguous_spelling(value: object) -> None:
    assert read_time(value) == datetime(2027, 1, 2, tzinfo=UTC)


@pytest.mark.parametrize("number", [0, 2027, 20279902000000, 20270102282240.0, float("inf")])
def test_number_that_is_no_time_is_not_read_as_1970(number: float) -> None:
    assert read_time(number) is None


def test_ambiguous_time_is_a_warning_not_a_guess(tmp_path: Path) -> None:
    capture = read_one(tmp_path, response_record(URL, PAGE, date="01/02/2027"))
    assert (capture.fetched_at, capture.warnings) == (None, ("unreadable_time",))
