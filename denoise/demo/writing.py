"""The sample as files."""

import gzip
from dataclasses import asdict
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from denoise.demo.pages import sample_pages
from denoise.demo.warc import response_record, warc_record

_FILES = 2


def write_sample(folder: Path) -> int:
    """Write crawl/*.warc.gz, and labelled.parquet with the same pages and their right text. Returns their number."""
    pages = sample_pages()
    (folder / "crawl").mkdir(parents=True, exist_ok=True)
    for index in range(_FILES):
        share = pages[index::_FILES]
        # As in a real crawl, not every record is a page.
        records = [
            warc_record("warcinfo", "", b"software: denoise sample\r\n", {"Content-Type": "application/warc-fields"}),
            *(
                response_record(page.url, page.html, page.content_type, date=f"{page.fetched_at:%Y-%m-%dT%H:%M:%SZ}")
                for page in share
            ),
            response_record(f"https://{share[0].site}/old-{index}", b"<h1>Not found</h1>", status="404 Not Found"),
            response_record(f"https://{share[0].site}/site-{index}.css", b"body { margin: 0 }", "text/css"),
        ]
        members = (gzip.compress(record, mtime=0) for record in records)
        (folder / "crawl" / f"sample-{index}.warc.gz").write_bytes(b"".join(members))
    pq.write_table(pa.Table.from_pylist([asdict(page) for page in pages]), folder / "labelled.parquet")
    return len(pages)
