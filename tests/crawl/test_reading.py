import gzip
import random
import tracemalloc
from datetime import UTC, datetime
from pathlib import Path

import pytest
import zstandard
from hypothesis import given, settings
from hypothesis import strategies as st

from denoise.config import Config
from denoise.crawl.reading import read_captures
from denoise.crawl.records import Capture, Reject, Skip
from denoise.demo.warc import response_record, warc_record
from denoise.errors import DenoiseError
from tests.crawl.files import CONTAINERS, MB, body_of, gzipped, page_records, read_all, reasons, saved, url_of, urls

every_container = pytest.mark.parametrize("container", CONTAINERS)
ALL_BUT_THIRD = [url_of(number) for number in (0, 1, 3, 4)]


def arc_records(count: int, more_fields: bytes = b"") -> list[bytes]:
    records = [b"filedesc://crawl.arc 0.0.0.0 20270101020000 text/plain%s 9\n1 0 Test\n\n" % more_fields]
    for number in range(count):
        block = b"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n" + body_of(number)
        line = f"{url_of(number)} 192.0.2.1 20270101020000 text/html".encode() + more_fields
        records.append(b"%s %d\n%s\n" % (line, len(block), block))
    return records


@every_container
def test_format_is_recognised_by_content(container: str, tmp_path: Path) -> None:
    records = read_all(saved(tmp_path, CONTAINERS[container](page_records(7))))
    assert [(record.url, record.body) for record in records] == [(url_of(n), body_of(n)) for n in range(7)]


@every_container
def test_source_file_and_offset_lead_back_to_the_capture(container: str, tmp_path: Path) -> None:
    path = saved(tmp_path, CONTAINERS[container](page_records(7)))
    captures = read_all(path)
    for wanted in (captures, captures[1::2], *([capture] for capture in captures)):
        assert list(read_captures(str(path), sorted(capture.offset for capture in wanted), Config())) == wanted


def test_offset_without_a_page_is_an_error(tmp_path: Path) -> None:
    with pytest.raises(DenoiseError, match="no page at offset 5"):
        list(read_captures(str(saved(tmp_path, gzipped(page_records(3)))), [5], Config()))


@every_container
def test_records_and_offsets_do_not_depend_on_the_split_size(container: str, tmp_path: Path) -> None:
    path = saved(tmp_path, CONTAINERS[container](page_records(60, size=20_000)))
    whole = read_all(path)
    assert len({record.offset for record in whole}) == 60
    for split_bytes in (9_000, 100_001, 400_000):
        assert read_all(path, split_bytes=split_bytes) == whole


@pytest.mark.parametrize("container", ["plain", "gzip per record"])
def test_cut_inside_a_downloaded_archive_does_not_invent_records(container: str, tmp_path: Path) -> None:
    download = response_record(
        "https://site.example/a.warc", CONTAINERS[container](page_records(50)), "application/warc"
    )
    records = [*page_records(2), download, *page_records(2)]
    data = b"".join(records if container == "plain" else (gzip.compress(record, 0) for record in records))
    path = saved(tmp_path, data)
    assert len(read_all(path)) == 5
    assert read_all(path, split_bytes=3000) == read_all(path)


@pytest.mark.parametrize("more_fields", [b"", b" 200 - - 0 crawl.arc"], ids=["version 1", "version 2"])
@pytest.mark.parametrize("container", ["plain", "gzip per record"])
def test_arc_is_read_like_warc(container: str, more_fields: bytes, tmp_path: Path) -> None:
    path = saved(tmp_path, CONTAINERS[container](arc_records(9, more_fields)))
    records = read_all(path)
    assert [(record.url, record.body) for record in records[1:]] == [(url_of(n), body_of(n)) for n in range(9)]
    assert records[1].fetched_at == datetime(2027, 1, 1, 2, tzinfo=UTC)
    assert read_all(path, split_bytes=500) == records


def test_arc_record_that_no_line_end_precedes_is_not_lost_at_a_cut(tmp_path: Path) -> None:
    path = saved(tmp_path, b"".join(record[:-1] for record in arc_records(9)))
    assert urls(read_all(path, split_bytes=500)) == [url_of(number) for number in range(9)]


def segments_of(number: int) -> list[bytes]:
    block, name = b"HTTP/1.1 200 OK\r\n\r\n" + body_of(number), f"<urn:page:{number}>"
    later = {"WARC-Segment-Origin-ID": name}
    last = {**later, "WARC-Segment-Number": "3", "WARC-Segment-Total-Length": str(len(block))}
    return [
        warc_record("response", url_of(number), block[:200], {"WARC-Record-ID": name, "WARC-Segment-Number": "1"}),
        warc_record("continuation", url_of(number), block[200:400], {**later, "WARC-Segment-Number": "2"}),
        warc_record("continuation", url_of(number), block[400:], last),
    ]


@pytest.mark.parametrize("container", ["plain", "gzip per record", "gzip whole"])
def test_interleaved_segments_are_joined_wherever_the_file_is_cut(container: str, tmp_path: Path) -> None:
    records = [record for pair in zip(segments_of(0), segments_of(1), strict=True) for record in pair]
    path = saved(tmp_path, CONTAINERS[container](records))
    read = read_all(path, split_bytes=300)
    assert [(page.body, page.warnings) for page in read[:2]] == [(body_of(0), ()), (body_of(1), ())]
    assert read[2:] == [Skip("continuation")] * 4
    assert list(read_captures(str(path), [page.offset for page in read[:2]], Config())) == read[:2]


def test_page_whose_last_segment_is_in_another_file_is_truncated(tmp_path: Path) -> None:
    page, _ = read_all(saved(tmp_path, b"".join(segments_of(0)[:2])))
    assert (page.body, page.warnings) == (body_of(0)[:381], ("truncated",))


def test_warc_field_name_may_be_any_token(tmp_path: Path) -> None:
    records = [record.replace(b"WARC-Type", b"x.crawler+id: 7\r\nWARC-Type") for record in page_records(3)]
    assert urls(read_all(saved(tmp_path, gzipped(records)), split_bytes=300)) == [url_of(n) for n in range(3)]


def test_warc_0_17_with_bare_line_feeds_and_lower_case_names_is_read(tmp_path: Path) -> None:
    record = b"WARC/0.17\nwarc-type: resource\nwarc-target-uri:\n <https://a.example/>\ncontent-length: 6\n\n<html>\n\n"
    assert urls(read_all(saved(tmp_path, record * 2))) == ["https://a.example/"] * 2


@pytest.mark.parametrize("container", ["plain", "gzip per record", "gzip whole", "zstd per record"])
@pytest.mark.parametrize("fault", [(b"WARC/1.1", b"W#RC/1.1"), (b"Content-Length: ", b"Content-Length: x")])
def test_corrupt_record_is_rejected_alone(container: str, fault: tuple[bytes, bytes], tmp_path: Path) -> None:
    records = page_records(5)
    records[2] = records[2].replace(*fault)
    read = read_all(saved(tmp_path, CONTAINERS[container](records)))
    assert urls(read) == ALL_BUT_THIRD
    assert [(r.reason, r.url) for r in read if isinstance(r, Reject)] == [("corrupt_record", url_of(2))]


@pytest.mark.parametrize("container", ["plain", "gzip whole"])
@pytest.mark.parametrize("length", [b"10", b"700", b"2000", b"99999999999"])
def test_wrong_record_length_loses_nothing(container: str, length: bytes, tmp_path: Path) -> None:
    records = page_records(5)
    records[2] = records[2].replace(b"Content-Length: 664", b"Content-Length: " + length)
    read = read_all(saved(tmp_path, CONTAINERS[container](records)))
    assert [record.body for record in read] == [body_of(number) for number in range(5)]
    assert read[2].warnings == ("wrong_record_length",)


@pytest.mark.parametrize("container", ["gzip per record", "zstd per record"])
@pytest.mark.parametrize("where", [0, 12, 200, -2])
def test_corrupt_member_in_mid_file_is_rejected_alone(container: str, where: int, tmp_path: Path) -> None:
    members = [bytearray(CONTAINERS[container]([record])) for record in page_records(5)]
    members[2][where] ^= 0x55
    read = read_all(saved(tmp_path, b"".join(members)))
    assert urls(read) == ALL_BUT_THIRD
    offset = len(members[0] + members[1])
    assert [(r.reason, r.offset) for r in read if isinstance(r, Reject)] == [("corrupt_compression", offset)]


@pytest.mark.parametrize("container", ["plain", "gzip per record"])
def test_file_with_a_destroyed_beginning_keeps_the_rest(container: str, tmp_path: Path) -> None:
    read = read_all(saved(tmp_path, bytes(100) + CONTAINERS[container](page_records(3))[100:]))
    assert urls(read) == [url_of(1), url_of(2)]
    assert len(reasons(read)) == 1


@pytest.mark.parametrize("container", ["plain", "gzip per record", "gzip whole", "gzip in blocks"])
def test_cut_off_file_keeps_its_last_page_with_a_warning_and_is_reported(container: str, tmp_path: Path) -> None:
    *_, page, reject = read = read_all(saved(tmp_path, CONTAINERS[container](page_records(3, size=9000))[:-1000]))
    assert len(urls(read)) == 3
    assert page.warnings == ("truncated",)
    assert body_of(2, size=9000).startswith(page.body[:-4]) and len(page.body) > 6000
    assert (reject.scope, reject.reason, reject.url) == ("file", "truncated_file", url_of(2))


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-100], lambda data: b"second.#".join(data.rsplit(b"second.w", 1))]
)
def test_wacz_with_a_damaged_directory_still_gives_its_pages(damage, tmp_path: Path) -> None:
    read = read_all(saved(tmp_path, damage(CONTAINERS["wacz"](page_records(6)))))
    assert urls(read) == [url_of(number) for number in range(6)]
    assert reasons(read)


@pytest.mark.parametrize(
    "data",
    [b"", b"Some notes.\n", b"<html><p>A page</p>", gzip.compress(b"Some notes."), random.Random(0).randbytes(9999)],
)
def test_file_that_is_no_archive_is_one_reject(data: bytes, tmp_path: Path) -> None:
    (reject,) = read_all(saved(tmp_path, data), split_bytes=1000)
    assert (reject.scope, reject.reason) == ("file", "not_an_archive")


@pytest.mark.parametrize("compress", [gzip.compress, zstandard.compress])
def test_bomb_in_the_archive_is_rejected_in_bounded_memory(compress, tmp_path: Path) -> None:
    records = page_records(5)
    records[2] = response_record(url_of(2), b" " * (200 * MB))
    path = saved(tmp_path, b"".join(map(compress, records)))
    tracemalloc.start()
    read = read_all(path, page_bytes=MB)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (urls(read), reasons(read)) == (ALL_BUT_THIRD, ["too_large"])
    assert peak < 150 * MB


@settings(max_examples=200, deadline=None, derandomize=True)
@given(
    st.sampled_from(list(CONTAINERS)),
    st.floats(0, 1),
    st.integers(0, 60),
    st.binary(max_size=20),
    st.integers(300, 5000),
)
def test_any_damage_gives_the_same_records_at_any_split_size(
    tmp_path_factory: pytest.TempPathFactory, container: str, where: float, removed: int, added: bytes, split_bytes: int
) -> None:
    data = CONTAINERS[container](page_records(8))
    position = int(where * len(data))
    path = saved(tmp_path_factory.getbasetemp(), data[:position] + added + data[position + removed :])
    read = read_all(path)
    assert read_all(path, split_bytes=split_bytes) == read
    captures = [record for record in read if isinstance(record, Capture)]
    assert len({capture.offset for capture in captures}) == len(captures)
    if container in ("plain", "gzip per record", "zstd per record"):
        assert len({capture.body for capture in captures} & {body_of(number) for number in range(8)}) >= 6
