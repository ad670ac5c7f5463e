"""Archives in every container, and ways to read them."""

import gzip
import io
import random
import zipfile
from collections.abc import Callable
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import zstandard

from denoise.config import Config, Input, Limits
from denoise.crawl.listing import list_inputs
from denoise.crawl.parquet import captures_of_batch
from denoise.crawl.planning import plan_tasks
from denoise.crawl.reading import read_split
from denoise.crawl.records import Capture, Record, Reject
from denoise.demo.warc import response_record

MB = 1 << 20


def read_all(path: Path | str, *, split_bytes: int = 128 * MB, page_bytes: int = 32 * MB) -> list[Record]:
    config = Config(input=Input(split_mb=split_bytes / MB), limits=Limits(page_mb=page_bytes / MB))
    tasks = plan_tasks(list_inputs([str(path)], config), config, cores=2)
    return [record for task in tasks for split in task for record in read_split(split, config)]


def saved(folder: Path, data: bytes, name: str = "crawl") -> Path:
    (folder / name).write_bytes(data)
    return folder / name


def urls(records: list[Record]) -> list[str]:
    return [record.url for record in records if isinstance(record, Capture)]


def reasons(records: list[Record]) -> list[str]:
    return [record.reason for record in records if isinstance(record, Reject)]


def url_of(number: int) -> str:
    return f"https://site.example/{number}"


def body_of(number: int, size: int = 600) -> bytes:
    return b"<html><p>%s</p></html>" % random.Random(number).randbytes(size // 2).hex().encode()


def page_records(count: int, size: int = 600) -> list[bytes]:
    return [response_record(url_of(number), body_of(number, size)) for number in range(count)]


def write_pages(path: Path, count: int, group_rows: int) -> Path:
    pages = {"url": [url_of(n) for n in range(count)], "html": [body_of(n) for n in range(count)]}
    pq.write_table(pa.table(pages), path, row_group_size=group_rows)
    return path


def records_of(config: Config | None = None, **columns: object) -> list[Record]:
    return list(captures_of_batch(pa.record_batch(columns), config or Config(), "pages", 10))


def gzipped(records: list[bytes]) -> bytes:
    return b"".join(gzip.compress(record, 1, mtime=0) for record in records)


def _in_blocks(records: list[bytes]) -> bytes:
    data = b"".join(records)
    return gzipped([data[start : start + 1500] for start in range(0, len(data), 1500)])


def _zstd(records: list[bytes], dictionary: zstandard.ZstdCompressionDict | None = None) -> bytes:
    return b"".join(map(zstandard.ZstdCompressor(dict_data=dictionary, write_checksum=True).compress, records))


def _zstd_with_dictionary(records: list[bytes]) -> bytes:
    dictionary = zstandard.train_dictionary(2000, list(page_records(100)))
    stored = zstandard.compress(dictionary.as_bytes())
    return b"\x5d\x2a\x4d\x18" + len(stored).to_bytes(4, "little") + stored + _zstd(records, dictionary)


def _wacz(records: list[bytes], compression: int) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", compression) as package:
        package.writestr("datapackage.json", "{}")
        package.writestr("archive/first.warc.gz", gzipped(records[: len(records) // 2]))
        package.writestr("archive/second.warc.gz", gzipped(records[len(records) // 2 :]))
    return file.getvalue()


CONTAINERS: dict[str, Callable[[list[bytes]], bytes]] = {
    "plain": b"".join,
    "gzip per record": gzipped,
    "gzip whole": lambda records: gzipped([b"".join(records)]),
    "gzip in threes": lambda records: gzipped([b"".join(records[i : i + 3]) for i in range(0, len(records), 3)]),
    "gzip in blocks": _in_blocks,
    "zstd per record": _zstd,
    "zstd whole": lambda records: _zstd([b"".join(records)]),
    "zstd with dictionary": _zstd_with_dictionary,
    "wacz": lambda records: _wacz(records, zipfile.ZIP_STORED),
    "wacz deflated": lambda records: _wacz(records, zipfile.ZIP_DEFLATED),
}
