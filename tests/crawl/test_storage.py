import gzip
import io
from collections.abc import Iterator
from itertools import chain, repeat
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from denoise.config import Config
from denoise.crawl import storage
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
    ("uri", "files"), [("s3://crawl/night/", 3), ("s3a://crawl/*/*.warc.gz", 1), ("s3://crawl/lists/warc.paths.gz", 1)]
)
def test_folders_globs_and_lists_are_read_from_s3(s3: FaultyS3, uri: str, files: int) -> None:
    assert urls(read_all(uri, split_bytes=200_000)) == URLS * files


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
