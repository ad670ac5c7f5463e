from datetime import UTC, datetime
from pathlib import Path

import pyarrow as pa
import pytest

from denoise.config import Config, Input
from denoise.crawl.records import OTHER_FILE, REFUSED, Answer, Capture, Skip
from denoise.demo.warc import response_record, warc_record
from denoise.errors import UsageError
from tests.crawl.files import read_all, records_of, saved

URL = "https://site.example/news/old"


@pytest.mark.parametrize("status", [204, 301, 304, 404, 503])
def test_response_without_a_page_says_what_the_server_answered(status: int, tmp_path: Path) -> None:
    headers = {"Location": "../new page"}
    record = response_record(URL, b"", status=f"{status} Any", headers=headers, date="2027-01-02T00:00:00Z")
    path, target, time = saved(tmp_path, record), "https://site.example/new%20page", datetime(2027, 1, 2, tzinfo=UTC)
    assert read_all(path) == [Answer(f"status_{status}", URL, status, target, time, str(path), 0)]


@pytest.mark.parametrize(
    ("content_type", "body"),
    [
        ("application/pdf", b""),
        ("text/html", b"%PDF-1.7"),
        ("application/force-download", b"%PDF-"),
        ("image/png", b""),
        ("application/json", b'{"id": 7}'),
    ],
)
def test_file_where_a_page_may_have_been_is_an_answer(content_type: str, body: bytes, tmp_path: Path) -> None:
    (answer,) = read_all(saved(tmp_path, response_record(URL, body, content_type)))
    assert (answer.reason, answer.url, answer.status) == ("other_media_type", URL, OTHER_FILE)


@pytest.mark.parametrize(("name", "content_type"), [("logo.PNG?v=2", "image/png"), ("app.js", "text/javascript")])
def test_assets_say_nothing_of_a_page(name: str, content_type: str, tmp_path: Path) -> None:
    assert read_all(saved(tmp_path, response_record(f"{URL}/{name}", b"", content_type))) == [Skip("other_media_type")]


def test_json_that_asks_to_come_back_later_is_a_refusal(tmp_path: Path) -> None:
    (answer,) = read_all(saved(tmp_path, response_record(URL, b'{"error": "Rate limit exceeded"}', "application/json")))
    assert answer.status == REFUSED


@pytest.mark.parametrize(
    ("profile", "block", "expected"),
    [
        ("identical-payload-digest", b"HTTP/1.1 200 OK\r\nServer: a\r\n\r\n", ("sha1:abc", f"{URL}/first", "")),
        ("identical-payload-digest", b"", ("sha1:abc", f"{URL}/first", None)),
        ("server-not-modified", b"HTTP/1.1 304 Same\r\nX-Robots-Tag: none\r\n\r\n", (None, None, "none")),
    ],
)
def test_revisit_names_the_body_that_it_stands_for(profile: str, block: bytes, expected: tuple, tmp_path: Path) -> None:
    fields = {"WARC-Profile": profile, "WARC-Payload-Digest": "sha1:ABC", "WARC-Refers-To-Target-URI": f"<{URL}/first>"}
    (answer,) = read_all(saved(tmp_path, warc_record("revisit", URL, block, fields)))
    assert (answer.digest, answer.refers_to, answer.robots) == expected


@pytest.mark.parametrize(
    ("link", "canonical"),
    [
        ('</a.css>; rel=preload; as=style, <new>; rel="canonical"', "https://site.example/news/new"),
        ("<https://b.example/a,b>; REL=Canonical", "https://b.example/a,b"),
        ('</a>; type="text/html"; rel="self canonical"', "https://site.example/a"),
        ('</canonical>; rel="not-canonical", </b>; rel=next', None),
    ],
)
def test_link_header_names_the_canonical_url(link: str, canonical: str | None, tmp_path: Path) -> None:
    (capture,) = read_all(saved(tmp_path, response_record(URL, b"<p>", headers={"Link": link})))
    assert capture.canonical == canonical


def test_malformed_location_is_none(tmp_path: Path) -> None:
    (answer,) = read_all(saved(tmp_path, response_record(URL, b"", status="301", headers={"Location": "http://["})))
    assert (answer.status, answer.location) == (301, None)


@pytest.mark.parametrize(
    ("block", "status"),
    [(b"", 304), (b"HTTP/1.1 200 OK\r\n\r\n", 304), (b"HTTP/1.1 304 Same\r\n\r\n", 304), (b"HTTP/1.0 404 No\r\n", 404)],
)
def test_revisit_is_not_modified_unless_its_header_says_otherwise(block: bytes, status: int, tmp_path: Path) -> None:
    (answer,) = read_all(saved(tmp_path, warc_record("revisit", URL, block, {"Content-Type": "application/http"})))
    assert (answer.reason, answer.url, answer.status) == ("revisit", URL, status)


@pytest.mark.parametrize(
    ("status", "content_range", "kind"),
    [("203", "", Capture), ("206", "bytes 0-2/3", Capture), ("206", "bytes 0-2/9", Answer), ("206", "", Answer)],
)
def test_whole_body_is_a_page_under_203_and_206(status: str, content_range: str, kind: type, tmp_path: Path) -> None:
    record = response_record(URL, b"<p>", status=status, headers={"Content-Range": content_range})
    assert type(read_all(saved(tmp_path, record))[0]) is kind


@pytest.mark.parametrize("statuses", [[301, 200, None], [301.0, 200.0, float("nan")], ["301 Moved", "200", ""]])
def test_parquet_row_with_a_status_needs_no_body(statuses: list) -> None:
    moved, *pages = records_of(url=[URL] * 3, html=[None, "<p>", "<p>"], status=statuses, location=["/", None, None])
    assert (moved.status, moved.location, moved.offset) == (301, "https://site.example/", 10)
    assert [type(page) for page in pages] == [Capture, Capture]


@pytest.mark.parametrize("other", [["ok"], [0], [1], [1404], [True], [{"code": 404}], pa.nulls(1)])
def test_other_data_in_columns_named_status_and_location_is_ignored(other: list) -> None:
    assert type(records_of(url=[URL], html=["<p>"], status=other, location=other)[0]) is Capture


def test_status_column_that_was_asked_for_must_hold_statuses() -> None:
    with pytest.raises(UsageError, match="holds bool"):
        records_of(Config(input=Input(status_column="code")), url=[URL], html=["<p>"], code=[True])
