import gzip
from pathlib import Path

import pytest

from denoise.crawl.records import Reject
from tests.crawl.files import CONTAINERS, page_records, read_all, saved, urls, write_pages

PAGES = 200


def losses(path: Path) -> tuple[int, float]:
    """The records lost, and the share of the file's bytes."""
    rejects = [record for record in read_all(path) if isinstance(record, Reject)]
    assert rejects
    return sum(r.records for r in rejects), sum(r.lost_bytes for r in rejects) / path.stat().st_size


@pytest.mark.parametrize("container", ["plain", "gzip per record", "gzip whole", "gzip in blocks", "zstd per record"])
def test_file_cut_in_its_last_record_loses_next_to_nothing(container: str, tmp_path: Path) -> None:
    path = saved(tmp_path, CONTAINERS[container](page_records(PAGES, size=4000))[:-1000])
    records, share = losses(path)
    assert len(urls(read_all(path))) + records == PAGES
    assert share < 0.01


@pytest.mark.parametrize("container", ["plain", "gzip per record", "gzip whole", "zstd whole", "wacz deflated"])
def test_lost_bytes_match_the_share_of_lost_pages(container: str, tmp_path: Path) -> None:
    data = CONTAINERS[container](page_records(PAGES, size=20_000))
    third = len(data) // 3
    path = saved(tmp_path, data[:third] + bytes(third) + data[2 * third :])
    assert losses(path)[1] == pytest.approx(1 - len(urls(read_all(path))) / PAGES, abs=0.05)


def test_records_that_a_wrong_length_hides_in_one_gzip_member_count_as_lost(tmp_path: Path) -> None:
    records = page_records(PAGES, size=30_000)
    records[0] = records[0].replace(b"Content-Length: ", b"Content-Length: 9999")
    path = saved(tmp_path, CONTAINERS["gzip whole"](records))
    reject, *pages = read_all(path, page_bytes=100_000)
    assert reject.lost_bytes / path.stat().st_size == pytest.approx(1 - len(pages) / PAGES, abs=0.05)


def test_cut_off_parquet_file_is_lost_whole(tmp_path: Path) -> None:
    assert losses(saved(tmp_path, write_pages(tmp_path / "pages", 30, 10).read_bytes()[:-99])) == (1, 1)


@pytest.mark.parametrize(
    ("name", "data", "lost"),
    [
        ("README", b"Some notes.", 0),
        ("crawl.warc.cdx.gz", gzip.compress(b" CDX N b a"), 0),
        ("crawl.warc.gz", b"<Error>Access denied</Error>", 1),
        ("part-0", bytes(999), 1),
    ],
)
def test_file_that_is_no_archive_is_a_loss_unless_it_is_plainly_something_else(
    name: str, data: bytes, lost: int, tmp_path: Path
) -> None:
    assert losses(saved(tmp_path, data, name)) == (lost, lost)
