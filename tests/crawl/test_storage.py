import gzip
import io
from collections.abc import Iterator
from itertools import chain, repeat
from pathlib import Path
from unittest.mock import Mock

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from denoise.config import Config
from denoise.crawl import listing, storage
from denoise.crawl.listing import list_inputs
from denoise.crawl.planning import Split
from denoise.crawl.reading import read_split
from denoise.crawl.storage import StorageError
from denoise.errors import UsageError
from tests.crawl.files import CONTAINERS, body_of, gzipped, page_records, read_all, url_of, urls
from tests.crawl.s3 import Fault, FaultyS3, faulty_s3

URLS = [url_of(number) for number in range(40)]


@pytest.fixture(scope="module")
def server() -> Iterator[FaultyS3]:
    records, parquet = page_records(40, size=20_000), io.BytesIO()
    pq.write_table(pa.table({"url": URLS, "html": [body_of(number, 20_000) for number in range(40)]}), parquet)
    files = {
        "night/a b.warc.gz": gzipped(records),
        "night/pages.parquet": parquet.getvalue(),
        "night/pages.wacz": CONTAINERS["wacz deflated"](records),
        "lists/warc.paths.gz": gzip.compress(b"night/a b.warc.gz\n"),
    }
    with faulty_s3() as proxy, pytest.MonkeyPatch.context() as patch:
        for name, value in proxy.environment.items():
            patch.setenv(name, value)
        patch.setattr(storage, "RETRY_WAITS", (0, 0))
        proxy.put("crawl", files)
        yield proxy


@pytest.fixture
def s3(server: FaultyS3) -> FaultyS3:
    server.fault, server.faults_served = lambda method, byte_range: None, 0
    return server


@pytest.mark.parametrize(
    ("uri", "files"),
    [
        ("s3://crawl/night/", 3),
        ("s3://crawl/nigh?/[a-c] b.*", 1),
        ("s3a://crawl/*/*.warc.gz", 1),
        ("s3://crawl/lists/warc.paths.gz", 1),
    ],
)
def test_folders_globs_and_lists_are_read_from_s3(s3: FaultyS3, uri: str, files: int) -> None:
    assert urls(read_all(uri, split_bytes=200_000)) == URLS * files


def test_long_list_takes_few_requests(s3: FaultyS3, monkeypatch: pytest.MonkeyPatch) -> None:
    names = [f"segment-{number % 2}/{number}.parquet" for number in range(60)]
    s3.put("many", {**dict.fromkeys([*names, "segment-0/unlisted"], b"data"), "night.paths": "\n".join(names).encode()})
    monkeypatch.setattr(listing, "_MOST_CHECKED", 2)
    requests: list[str] = []
    s3.fault = lambda method, byte_range: requests.append(method)
    files = list_inputs(["s3://many/night.paths"], Config())
    assert [(file.uri, file.size) for file in files] == [(f"s3://many/{name}", 4) for name in sorted(names)]
    assert len(requests) < 15


def test_bucket_is_read_in_its_own_region_where_that_can_be_asked(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(storage.fs, "resolve_s3_region", Mock(side_effect=["eu-west-1", OSError("no route")]))
    assert [storage.bucket_region("crawl", "us-east-2") for _ in range(2)] == ["eu-west-1", "us-east-2"]


def test_uri_without_a_host_is_on_the_default_hdfs(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    (tmp_path / "my crawl 1.warc").write_bytes(page_records(1)[0])
    monkeypatch.setattr(storage.fs, "HadoopFileSystem", hdfs := Mock(return_value=storage.fs.LocalFileSystem()))
    monkeypatch.setattr(storage, "_filesystem_at", storage._filesystem_at.__wrapped__)
    (capture,) = read_all(f"hdfs:{tmp_path}/my crawl ?.warc")
    assert capture.source_file == f"hdfs:{tmp_path}/my crawl 1.warc"
    hdfs.assert_called_with("default", port=0)


def test_missing_object_is_a_usage_error(s3: FaultyS3) -> None:
    with pytest.raises(UsageError, match="does not exist"):
        list_inputs(["s3://crawl/gone.warc.gz"], Config())


@pytest.mark.parametrize("fault", ["throttle", "hang up", "stop halfway"])
def test_passing_fault_loses_no_record(s3: FaultyS3, fault: Fault) -> None:
    undisturbed = read_all("s3://crawl/night/a b.warc.gz")
    # More in a row than the S3 client puts up with by itself.
    faults = chain([None], repeat(fault, 4))
    s3.fault = lambda method, byte_range: next(faults, None) if byte_range else None
    assert read_all("s3://crawl/night/a b.warc.gz") == undisturbed
    assert s3.faults_served == 4


@pytest.mark.parametrize("name", ["a b.warc.gz", "pages.parquet", "pages.wacz"])
@pytest.mark.parametrize("good_requests", [1, 2])
def test_failure_in_mid_file_is_raised_not_rejected(s3: FaultyS3, name: str, good_requests: int) -> None:
    answers = repeat(None, good_requests)
    s3.fault = lambda method, byte_range: next(answers, "deny") if byte_range else None
    with pytest.raises(StorageError, match=name):
        list(read_split(Split(f"s3://crawl/night/{name}", 0, 10**9), Config()))


def test_lasting_outage_is_not_taken_for_a_missing_input(s3: FaultyS3) -> None:
    s3.fault = lambda method, byte_range: "hang up"
    with pytest.raises(StorageError, match="cannot read s3://crawl/night"):
        list_inputs(["s3://crawl/night"], Config())


def test_file_that_vanishes_after_listing_fails_the_task(tmp_path: Path) -> None:
    with pytest.raises(StorageError, match="gone"):
        list(read_split(Split(str(tmp_path / "gone"), 0, 100), Config()))
