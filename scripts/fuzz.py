"""Feed damaged archives, Parquet files and pages to denoise, and list the seeds that break it.

    python scripts/fuzz.py --cases 2000
    python scripts/fuzz.py --only parquet --first 417 --cases 1
    python scripts/fuzz.py --only walk --pages crawl.parquet --cases 50000

A case fails if it raises, crashes, passes a cap on CPU time or memory, leaks objects, or loses a record in splits or
when read again.
"""

import argparse
import gc
import gzip
import io
import multiprocessing
import re
import resource
import signal
import sys
import tempfile
import warnings
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from random import Random

import brotli
import pyarrow as pa
import pyarrow.parquet as pq
import zstandard
from lxml import etree

import denoise
from denoise.config import Config, Limits
from denoise.crawl.planning import Split
from denoise.crawl.reading import read_captures, read_split
from denoise.crawl.records import Capture, Reject
from denoise.demo import SamplePage, sample_pages
from denoise.demo.warc import response_record, warc_record
from denoise.page.page import read_page
from denoise.page.tree import PageError

CPU_SECONDS = 5
MEMORY_BYTES = 4 << 30
# Python keeps some freed objects for reuse.
_KEPT_BLOCKS = 50
_CONFIG = Config(limits=Limits(page_mb=1))
_COMPRESSORS: dict[str, Callable[[bytes], bytes]] = {
    "identity": bytes,
    "gzip": partial(gzip.compress, compresslevel=1, mtime=0),
    "zstd": zstandard.ZstdCompressor(write_checksum=True).compress,
    "deflate": zlib.compress,
    "br": partial(brotli.compress, quality=1),
}
# What means something to one of the parsers.
_TOKENS = (
    *(b"\0", b"\xff", b"\n", b"\r\n\r\n", b" ", b"\t", b",", b'"', b"|", b"-", b"0", b"9" * 19, "\u2028雨".encode()),
    *(b"WARC/1.1\r\nA:", b"HTTP/1.1 100 \r\n\r\n", b"\x1f\x8b\x08", b"\x28\xb5\x2f\xfd", b"PK\x03\x04", b"PAR1"),
    *(b"<", b"<!--", b"<![CDATA[", b"&#xD800;", b"</html>", b"<div>", b"</div>", b"<a href=//[>", b"<li>", b"<pre>"),
    *(b"<table>", b"<tr>", b"<td rowspan=0 colspan=99>x", b"<h1>", b"<svg>", b"<br>", b" hidden ", b"<row a='1'/>"),
    *(b"<meta charset=utf-16>", b'<script type="application/ld+json">{"@graph":[', b"<time datetime=0000-13-99>"),
    *(b"<sup>", b"<q>", b"<del>", b"<code>", b"<math>", b"<img alt=x^2 class=tex>", b"<template>", b"<select>", b"$$"),
    *(b"<p class=pre-line>", b"<div class=tab-pane hidden>", b"<a href=#fn1>", b"<b class=sr-only>", b"&#1;", b"\xc2"),
    *(b"<ol>", b"<td>", b"<b class=tooltip>", b"<div class=cm-content>", b"<img data-a=b.jpg>", b"<li data-checked>"),
)
# The bodies and content types of `--pages`.
_real_pages: list[tuple[bytes, str]] = []


def damaged(data: bytes, chance: Random) -> bytes:
    """Up to eight edits. Many fall near the ends, where formats keep their headers and directories."""
    for _ in range(chance.choice([1, 1, 2, 8])):
        at = int(len(data) * chance.betavariate(0.4, 0.4))
        length, elsewhere = 1 << chance.randrange(13), chance.randrange(len(data) + 1)
        removed, added = chance.choice(
            [
                (1, chance.randbytes(1)),
                (1, chance.randbytes(1)),
                (length, b""),
                (length, bytes(length)),
                (0, data[elsewhere : elsewhere + length]),
                (0, chance.choice(_TOKENS)),
                (0, chance.choice(_TOKENS) * length),
                (len(data), b"") if chance.random() < 0.3 else (0, b""),
            ]
        )
        data = data[:at] + added + data[at + removed :]
    return data


@cache
def _pages() -> list[SamplePage]:
    return sample_pages()


def _sometimes_damaged(data: bytes, chance: Random) -> bytes:
    return damaged(data, chance) if chance.random() < 0.3 else data


def _records(page: SamplePage, chance: Random, *, arc: bool) -> list[bytes]:
    encoding = chance.choice(list(_COMPRESSORS))
    body, headers = _sometimes_damaged(_COMPRESSORS[encoding](page.html), chance), {"Content-Encoding": encoding}
    if chance.random() < 0.3:
        body, headers["Transfer-Encoding"] = b"%x\r\n%s\r\n0\r\n\r\n" % (len(body), body), "chunked"
    status = chance.choice(["200 OK"] * 5 + ["206 Part", "301 Moved\r\nLocation: /new"])
    record = response_record(page.url, body, page.content_type, status=status, headers=headers)
    block = record.partition(b"\r\n\r\n")[2][:-4]
    if arc:
        return [b"%s 192.0.2.1 20270101020000 text/html %d\n%s\n" % (page.url.encode(), len(block), block)]
    if chance.random() < 0.9:
        return [record]
    first = {"WARC-Record-ID": page.url, "WARC-Segment-Number": "1"}
    last = {
        "WARC-Segment-Origin-ID": page.url,
        "WARC-Segment-Number": "2",
        "WARC-Segment-Total-Length": str(len(block)),
    }
    return [warc_record("response", page.url, block[:99], first), warc_record("continuation", "", block[99:], last)]


def archive_file(chance: Random) -> bytes:
    """Damaged at any layer: the body, the record, the compression or the ZIP."""
    arc = chance.random() < 0.2
    records = [record for page in chance.sample(_pages(), 6) for record in _records(page, chance, arc=arc)]
    pieces = [_sometimes_damaged(record, chance) for record in records]
    if block := chance.choice([None, None, 3000, 1 << 30]):
        whole = b"".join(pieces)
        pieces = [whole[start : start + block] for start in range(0, len(whole), block)]
    data = b"".join(map(_COMPRESSORS[chance.choice(["identity", "gzip", "zstd"])], pieces))
    if chance.random() < 0.2:
        with zipfile.ZipFile(file := io.BytesIO(), "w") as package:
            for name in ("archive/a.warc", "archive/b.warc"):
                method = chance.choice([zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
                package.writestr(zipfile.ZipInfo(name), data, method)
        data = file.getvalue()
    return damaged(data, chance)


def parquet_file(chance: Random) -> bytes:
    pages = chance.sample(_pages(), 12)
    columns = {name: [getattr(page, name) for page in pages] for name in ("url", "html", "content_type", "fetched_at")}
    pq.write_table(
        pa.table({**columns, "status": chance.choices([200, 200, 404, None], k=len(pages))}),
        file := io.BytesIO(),
        row_group_size=chance.choice([2, 5, 99]),
        compression=chance.choice(["none", "snappy", "zstd"]),
        use_dictionary=chance.random() < 0.5,
        write_statistics=False,
    )
    return damaged(file.getvalue(), chance)


def check_file(make: Callable[[Random], bytes], chance: Random) -> None:
    data = make(chance)
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "crawl")).write_bytes(data)
        records = list(read_split(Split(str(path), 0, len(data)), _CONFIG))
        assert records, "the file gives neither a record nor a reject"
        lost = sum(record.lost_bytes for record in records if isinstance(record, Reject))
        assert 0 <= lost <= len(data), f"{lost} of {len(data)} bytes are lost"
        step = len(data) // chance.randint(2, 6) + 1
        splits = [Split(str(path), start, start + step) for start in range(0, max(len(data), 1), step)]
        in_splits = [record for split in splits for record in read_split(split, _CONFIG)]
        # In an uncompressed archive, a cut can uncover sound records that a wrong length spans.
        kept = list(filter(set(records).__contains__, in_splits))
        assert kept == records, "records are lost or repeated when the file is cut"
        captures = [record for record in records if isinstance(record, Capture) and chance.random() < 0.7]
        again = read_captures(str(path), sorted(capture.offset for capture in captures), _CONFIG)
        assert not captures or list(again) == captures, "captures differ when read again"


def html_page(chance: Random) -> tuple[bytes, str]:
    if _real_pages:
        return chance.choice(_real_pages)
    page = chance.choice(_pages())
    return page.html, page.content_type


def _readings(chance: Random) -> list[list[str]]:
    rows = [[f"2027-01-02T{hour:02}:00", f"{chance.random():.2f}", str(chance.randrange(99))] for hour in range(20)]
    return [["time", "level", "flow"], *rows]


def xml_page(chance: Random) -> tuple[bytes, str]:
    rows = "".join("<row at='{}'><level>{}</level><flow>{}</flow></row>".format(*row) for row in _readings(chance))
    return f"<?xml version='1.0'?><rows>{rows}</rows>".encode(), "application/xml"


def text_page(chance: Random) -> tuple[bytes, str]:
    line = chance.choice(["{},{},{}", '"{}";"{}";"{}"', "{}\t{}\t{}", "| {} | {} | {} |", "{:20}{:>8}{:>8}"])
    return "\n".join(line.format(*row) for row in _readings(chance)).encode(), "text/plain"


def check_pages(make: Callable[[Random], tuple[bytes, str]], chance: Random) -> None:
    made = [make(chance) for _ in range(3)]
    pages = [denoise.Page(f"https://a.example/{n}", damaged(body, chance), kind) for n, (body, kind) in enumerate(made)]
    with warnings.catch_warnings(record=True) as losses:
        warnings.simplefilter("always")
        denoise.clean_pages(pages)
    # A page past a stated limit may be rejected. One that raises an exception inside denoise may not.
    for loss in losses:
        assert not re.search(r"\w+(?:Error|Exception|Iteration|Invalid)\(", str(loss.message)), loss.message


def check_walk(chance: Random) -> None:
    """Only the compiled reading of a page, which is quick. Once it has filled its caches, it must keep nothing."""
    body, content_type = html_page(chance)
    capture = Capture("https://a.example/", damaged(damaged(body, chance), chance), content_type)
    _read_through(capture)
    if chance.random() < 0.02:
        before = _blocks_in_use()
        for _ in range(2 * _KEPT_BLOCKS):
            _read_through(capture)
        assert (leaked := _blocks_in_use() - before) <= _KEPT_BLOCKS, f"{leaked} blocks of memory were not freed"


def _read_through(capture: Capture) -> None:
    with suppress(PageError):
        page = read_page(capture)
        assert sum(leaf.size for leaf in page.leaves) == page.nodes[0].size
        for leaf in page.leaves[::20]:
            assert leaf.text and leaf.node.get("id") == leaf.node.element.get("id", "")


def _blocks_in_use() -> int:
    """Without the last hundred errors of the parser, and the last few thousand names that Python looked up."""
    etree.clear_error_log()
    gc.collect()
    sys._clear_type_cache()
    return sys.getallocatedblocks()


CHECKS: dict[str, Callable[[Random], None]] = {
    "archive": partial(check_file, archive_file),
    "parquet": partial(check_file, parquet_file),
    "walk": check_walk,
    "html": partial(check_pages, html_page),
    "xml": partial(check_pages, xml_page),
    "text": partial(check_pages, text_page),
}


def _start_worker(pages: Sequence[Path]) -> None:
    for path in pages:
        table = pq.read_table(path, columns=["html", "content_type"])
        _real_pages.extend(zip(table["html"].to_pylist(), table["content_type"].to_pylist(), strict=True))
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))


def _run_capped(kind: str, seed: int) -> None:
    # Unhandled, this signal ends the process, also in the middle of a C library.
    signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
    CHECKS[kind](Random(seed))


def failures(kinds: list[str], seeds: range, pages: Sequence[Path] = ()) -> Iterator[str]:
    """Cases run in a process of their own, which is replaced when one kills it."""
    start = partial(ProcessPoolExecutor, 1, multiprocessing.get_context("spawn"), _start_worker, (pages,))
    worker = start()
    for kind, seed in ((kind, seed) for kind in kinds for seed in seeds):
        error = worker.submit(_run_capped, kind, seed).exception()
        if isinstance(error, BrokenProcessPool):
            yield f"{kind} {seed}: crashed, or took more than {CPU_SECONDS} s of CPU"
            worker = start()
        elif error:
            yield f"{kind} {seed}: {error!r:.300}"
    worker.shutdown()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", nargs="+", choices=CHECKS, default=list(CHECKS))
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--cases", type=int, default=1000, help="of each kind")
    parser.add_argument("--pages", nargs="+", type=Path, default=[], help="Parquet with html and content_type")
    arguments = parser.parse_args()
    failed = 0
    for failure in failures(arguments.only, range(arguments.first, arguments.first + arguments.cases), arguments.pages):
        print(failure, flush=True)
        failed += 1
    print(f"{failed} of {len(arguments.only) * arguments.cases:,} cases failed")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
