"""trafilatura or resiliparse as a Spark job on local[2]: WARC or Parquet in, Parquet of URL and text out.

    python scripts/peer_job.py trafilatura|resiliparse|empty CRAWL_FOLDER OUTPUT

Executors stream the archives with FastWARC, Python is entered once on Arrow batches, and nothing is shuffled.
`empty` is the same job with no input: it starts Spark and a Python worker on each core, and writes no row.
"""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path

import pyarrow as pa
from pyspark.sql import SparkSession

CORES = 2
BATCH_PAGES = 256
SCHEMA = pa.schema([("url", pa.string()), ("text", pa.string())])

# URL, body, Content-Type.
Page = tuple[str, bytes, str | None]


def extractor(peer: str) -> Callable[[bytes, str | None], str | None]:
    """The peer's main-text extraction with its default settings."""
    from resiliparse.parse.encoding import bytes_to_str, detect_encoding

    def decode(body: bytes, content_type: str | None) -> str:
        charset = (content_type or "").lower().partition("charset=")[2].strip("\"' ")
        return bytes_to_str(body, charset or detect_encoding(body, from_html_meta=True) or "utf-8")

    if peer == "trafilatura":
        from trafilatura import extract

        return lambda body, content_type: extract(decode(body, content_type))

    from resiliparse.extract.html2text import extract_plain_text

    return lambda body, content_type: extract_plain_text(decode(body, content_type), main_content=True)


def pages_of_warc(path: str) -> Iterator[Page]:
    from fastwarc.warc import ArchiveIterator, WarcRecordType

    with Path(path).open("rb") as file:
        for record in ArchiveIterator(file, record_types=WarcRecordType.response, auto_decode="all"):
            headers = record.http_headers
            if headers and headers.status_code == 200 and "html" in (content_type := headers.get("Content-Type") or ""):
                yield record.headers["WARC-Target-URI"], record.reader.read(), content_type


def texts_of(pages: Iterator[Page], peer: str) -> Iterator[pa.RecordBatch]:
    extract = extractor(peer)
    rows = ({"url": url, "text": extract(body, content_type)} for url, body, content_type in pages)
    while batch := list(islice(rows, BATCH_PAGES)):
        yield pa.RecordBatch.from_pylist(batch, SCHEMA)


def run(peer: str, crawl: Path, output: str) -> None:
    files = sorted(str(path) for path in crawl.iterdir() if not path.name.startswith((".", "_")))
    is_parquet = files[0].endswith(".parquet")

    def work(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        rows = (row for batch in batches for row in zip(*batch.to_pydict().values(), strict=True))
        if peer != "empty":
            yield from texts_of(
                rows if is_parquet else (page for (n,) in rows for page in pages_of_warc(files[n])), peer
            )

    os.environ["PYSPARK_PYTHON"] = sys.executable
    settings: dict[str, str | int | float | bool | None] = {
        "spark.ui.enabled": "false",
        "spark.driver.host": "127.0.0.1",
        "spark.executorEnv.OMP_NUM_THREADS": "1",
        "spark.sql.parquet.compression.codec": "zstd",
        "spark.sql.parquet.columnarReaderBatchSize": "64",
        "spark.sql.execution.arrow.maxRecordsPerBatch": "64",
        "spark.sql.files.minPartitionNum": len(files),
    }
    with SparkSession.builder.master(f"local[{CORES}]").config(map=settings).getOrCreate() as spark:
        if peer == "empty":
            tasks = spark.range(0, CORES, numPartitions=CORES)
        elif is_parquet:
            tasks = spark.read.parquet(*files).select("url", "html", "content_type")
        else:
            tasks = spark.range(0, len(files), numPartitions=len(files))
        tasks.mapInArrow(work, "url string, text string").write.parquet(output)


if __name__ == "__main__":
    run(sys.argv[1], Path(sys.argv[2]), sys.argv[3])
