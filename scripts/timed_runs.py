"""What the benchmarks share: writing crawls, and measuring a whole process with its JVM and workers."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

import psutil
import pyarrow.dataset
import pyarrow.parquet as pq
from zlib_ng import zlib_ng

from denoise.demo.warc import response_record

FILES = 16
MB = 1 << 20
_SAMPLING_SECONDS = 0.25


class Page(NamedTuple):
    url: str
    html: bytes
    content_type: str | None
    site: str
    gold: str | None


@dataclass
class Usage:
    seconds: float = 0
    cpu_seconds: float = 0
    # Resident bytes, sampled four times a second: of all processes together, and of the largest Python worker.
    peak_memory: int = 0
    peak_worker_memory: int = 0


def read_pages(files: Sequence[Path]) -> list[Page]:
    return [Page(**row) for file in files for row in pq.read_table(file, columns=list(Page._fields)).to_pylist()]


def write_warc(folder: Path, pages: Iterable[Page], day: str = "2027-01-01") -> Path:
    folder.mkdir()
    with ExitStack() as stack:
        files = [stack.enter_context((folder / f"crawl-{n:02}.warc.gz").open("wb")) for n in range(FILES)]
        for page, file in zip(pages, cycle(files)):
            record = response_record(page.url, page.html, page.content_type or "text/html", date=f"{day}T02:00:00Z")
            file.write(zlib_ng.compress(record, 6, wbits=31))
    for path in folder.iterdir():
        if path.stat().st_size == 0:
            path.unlink()
    return folder


def bytes_in(*folders: Path) -> int:
    return sum(path.stat().st_size for folder in folders for path in folder.rglob("*") if path.is_file())


def count_rows(folder: Path) -> int:
    return int(pyarrow.dataset.dataset(folder).count_rows())


def denoise_command(crawl: Path, output: Path, *options: str) -> list[str]:
    return [
        sys.executable,
        "-m",
        "denoise",
        "run",
        str(crawl),
        "--output",
        str(output),
        "--master",
        "local[2]",
        *options,
    ]


def measure(command: Sequence[str], environment: Mapping[str, str] | None = None) -> Usage:
    usage, cpu_by_process = Usage(), dict[psutil.Process, float]()
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        start = time.monotonic()
        process = subprocess.Popen(command, stdout=log, stderr=log, env=environment)
        root = psutil.Process(process.pid)
        while process.returncode is None:
            _sample(root, usage, cpu_by_process)
            with suppress(subprocess.TimeoutExpired):
                process.wait(_SAMPLING_SECONDS)
        usage.seconds = time.monotonic() - start
        usage.cpu_seconds = sum(cpu_by_process.values())
        # A JVM outlives its Python driver by a moment, and would disturb the next run.
        psutil.wait_procs(cpu_by_process, timeout=5)
        if process.returncode:
            log.seek(0)
            sys.exit(f"{' '.join(command)} failed:\n{log.read()[-3000:]}")
    return usage


def _sample(root: psutil.Process, usage: Usage, cpu_by_process: dict[psutil.Process, float]) -> None:
    memory = 0
    for process in [root, *root.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess), process.oneshot():
            resident, times = process.memory_info().rss, process.cpu_times()
            is_python = process.name().lower().startswith("python")
            # While the JVM starts a program, its child shares all its memory, under the name of a thread.
            memory += resident if is_python or process.name() == "java" else 0
            cpu_by_process[process] = times.user + times.system
            if process != root and is_python:
                usage.peak_worker_memory = max(usage.peak_worker_memory, resident)
    usage.peak_memory = max(usage.peak_memory, memory)
