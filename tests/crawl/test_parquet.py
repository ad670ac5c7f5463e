from datetime import UTC, datetime
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from denoise.config import Config, Input
from denoise.crawl.listing import list_inputs
from denoise.crawl.planning import Split
from denoise.crawl.reading import read_captures, read_split
from denoise.errors import UsageError
from tests.crawl.files import body_of, read_all, reasons, records_of, saved, url_of, urls, write_pages


@pytest.mark.parametrize("group_rows", [5, 70, 1000])
def test_rows_and_offsets_do_not_depend_on_the_split_size(group_rows: int, tmp_path: Path) -> None:
    path = write_pages(tmp_path / "pages", 200, group_rows)
    records = read_all(path)
    assert [(r.offset, r.url, r.body) for r in records] == [(n, url_of(n), body_of(n)) for n in range(200)]
    assert read_all(path, split_bytes=7001) == records
    assert list(read_captures(str(path), [3, 5, 141, 199], Config())) == [records[n] for n in (3, 5, 141, 199)]


def test_single_row_group_is_decoded_by_four_tasks_however_many_there_are(tmp_path: Path) -> None:
    path = write_pages(tmp_path / "pages", 200, 1000)
    splits = (Split(str(path), start, start + 1000) for start in range(0, path.stat().st_size, 1000))
    assert [rows for split in splits if (rows := len(list(read_split(split, Config()))))] == [50] * 4


def test_folder_names_give_the_columns_that_a_file_lacks(tmp_path: Path) -> None:
    table = {
        "url": [url_of(0), url_of(1)],
        "html": [b"<p>", b"a,b"],
        "fetched_at": [None, datetime(2027, 1, 2, 3, 4, 5)],
        "content_type": ["text/html; charset=gbk", "text/csv"],
    }
    pq.write_to_dataset(pa.table(table), tmp_path / "url=other", partition_cols=["fetched_at", "content_type"])
    captures = sorted(read_all(tmp_path), key=lambda capture: capture.url)
    assert [(capture.url, capture.content_type, capture.fetched_at, capture.warnings) for capture in captures] == [
        (url_of(0), "text/html; charset=gbk", None, ()),
        (url_of(1), "text/csv", datetime(2027, 1, 2, 3, 4, 5, tzinfo=UTC), ()),
    ]
    assert list(read_captures(captures[1].source_file, [0], Config())) == captures[1:]


def test_time_that_pandas_made_a_float_beside_a_null_is_read() -> None:
    records = records_of(url=[url_of(0)] * 2, html=[b"<p>"] * 2, fetched_at=[20270103020000.0, float("nan")])
    assert [(r.fetched_at, r.warnings) for r in records] == [(datetime(2027, 1, 3, 2, tzinfo=UTC), ()), (None, ())]


def test_file_with_wrong_columns_that_reaches_a_task_is_rejected_whole(tmp_path: Path) -> None:
    pq.write_table(pa.table({"url": ["u"]}), path := tmp_path / "part-0")
    (reject,) = read_split(Split(str(path), 0, 9999), Config())
    assert (reject.reason, reject.lost_bytes) == ("wrong_columns", path.stat().st_size)


def test_columns_are_configurable_in_any_letter_case() -> None:
    config = Config(input=Input(url_column="target_uri", html_column="body", time_column="date"))
    stored = b"HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=gbk\r\n\r\n<p>"
    (capture,) = records_of(config, Target_URI=[url_of(0)], BODY=[stored], date=["20270102030405"])
    assert (capture.offset, capture.body, capture.content_type) == (10, b"<p>", "text/html; charset=gbk")
    assert capture.fetched_at == datetime(2027, 1, 2, 3, 4, 5, tzinfo=UTC)


@pytest.mark.parametrize("text_type", [pa.string(), pa.large_string(), pa.dictionary(pa.int8(), pa.string())])
def test_string_page_is_utf_8_whatever_charset_it_was_served_in(text_type: pa.DataType) -> None:
    (capture,) = records_of(url=[url_of(0)], html=pa.array(["雨"], text_type), content_type=["text/html; charset=gbk"])
    assert (capture.body, capture.content_type) == ("雨".encode(), "text/html; charset=utf-8")


def test_row_without_a_content_type_is_a_page() -> None:
    assert records_of(url=[url_of(0)], html=[b"only words"])[0].kind == "html"


def test_null_url_or_page_rejects_only_that_row() -> None:
    records = records_of(url=[None, url_of(1), url_of(2)], html=[b"<p>", None, b"<p>"])
    assert (reasons(records), urls(records)) == (["no_url", "no_body"], [url_of(2)])


@pytest.mark.parametrize("zone", [None, "Asia/Shanghai"])
def test_impossible_timestamp_spoils_only_its_own_time(zone: str | None) -> None:
    times = pa.array([1798848000000, 10**15], pa.timestamp("ms", zone))
    records = records_of(url=[url_of(0), url_of(1)], html=[b"<p>", b"<p>"], fetched_at=times)
    assert [record.fetched_at for record in records] == [datetime(2027, 1, 2, tzinfo=UTC), None]


@pytest.mark.parametrize(
    ("columns", "config", "message"),
    [
        ({"url": ["u"], "raw": ["p"]}, Config(), "no column 'html'; set input.html_column to one of 'url', 'raw'"),
        ({"url": [1], "html": ["p"]}, Config(), "column 'url' of .* holds int64"),
        ({"url": ["u"], "html": ["p"]}, Config(input=Input(time_column="when")), "no column 'when'"),
    ],
)
def test_wrong_columns_are_named_before_any_work(columns: dict, config: Config, message: str, tmp_path: Path) -> None:
    pq.write_table(pa.table(columns), tmp_path / "part-0")
    with pytest.raises(UsageError, match=message):
        list_inputs([str(tmp_path)], config)


def test_damaged_row_group_loses_only_its_rows(tmp_path: Path) -> None:
    path = write_pages(tmp_path / "pages", 30, 10)
    start = pq.read_metadata(path).row_group(1).column(1).dictionary_page_offset
    data = path.read_bytes()
    records = read_all(saved(tmp_path, data[:start] + b"\xff" * 50 + data[start + 50 :]))
    assert urls(records) == [url_of(n) for n in (*range(10), *range(20, 30))]
    assert reasons(records) == ["corrupt_parquet"] * 10


def test_cut_off_file_is_one_reject(tmp_path: Path) -> None:
    path = saved(tmp_path, write_pages(tmp_path / "pages", 30, 10).read_bytes()[:-99])
    assert reasons(read_all(path, split_bytes=999)) == ["corrupt_parquet"]


def test_footer_that_miscounts_a_row_group_is_a_reject(tmp_path: Path) -> None:
    data = write_pages(tmp_path / "pages", 50, 29).read_bytes()
    # The last group's count of 21 rows, in Thrift's compact form.
    before, _, after = data.rpartition(b"\x16\x2a")
    records = read_all(saved(tmp_path, before + b"\x16\x02" + after))
    assert (len(urls(records)), reasons(records)) == (30, ["corrupt_parquet"])
