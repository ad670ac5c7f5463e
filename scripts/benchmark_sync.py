"""Measure `denoise sync` and `denoise search` on made-up documents, beside a plain loop of bulk inserts.

    .venv/bin/python scripts/benchmark_sync.py
    .venv/bin/python scripts/benchmark_sync.py --opensearch http://127.0.0.1:9200

A document has about 3 KB of words that follow Zipf's law, and every fifth is Chinese. The later night edits 0.6% of
them, deletes 0.2% and adds 0.2%. Start-up is a sync of ten documents that changes nothing. The plain loop reads
`read_corpus` and fills the same tables, or the same mapping, with the same analysis.

Each step is a command of its own. Its CPU time and memory include the processes that it starts, but not a server's.
"""

import argparse
import subprocess
import sys
import tempfile
import time
import uuid
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
import psutil
from made_up_runs import Entry, write_run
from opensearchpy import helpers

from denoise import read_corpus
from denoise.search.analysis import analysed
from denoise.search.opensearch import DEFINITION, Index
from denoise.search.opensearch_sync import client_of
from denoise.search.sqlite import TABLES, connect

VOCABULARY, WORDS, PARAGRAPHS = 100_000, 480, 4
COLUMNS = ["doc_id", "url", "duplicate_of", "site", "language", "page_type", "title", "markdown"]
DENOISE = [sys.executable, "-m", "denoise"]


class Cost(NamedTuple):
    seconds: float
    cpu: float
    megabytes: float


class Writer:
    def __init__(self) -> None:
        self._chance = chance = np.random.default_rng(0)
        letters, characters = list("abcdefghijklmnopqrstuvwxyz"), [chr(0x4E00 + code) for code in range(3500)]
        lengths = 2 + np.log10(np.arange(VOCABULARY) + 1).astype(int) + chance.integers(0, 3, VOCABULARY)
        self.english = np.array(["".join(chance.choice(letters, length)) for length in lengths], object)
        self.chinese = np.array([characters[a] + characters[b] for a, b in self._ranks((VOCABULARY, 2), 3500)], object)

    def _ranks(self, shape: tuple[int, int], count: int) -> "np.typing.NDArray[np.int64]":
        return (count ** self._chance.random(shape)).astype(np.int64) - 1

    def entry(self, number: int, night: int = 0) -> Entry:
        words, gap, language = (self.english, " ", "en") if number % 5 else (self.chinese, "", "zh")
        paragraphs = words[self._ranks((PARAGRAPHS, WORDS // PARAGRAPHS), VOCABULARY)]
        text, title = "\n\n".join(map(gap.join, paragraphs)), gap.join(paragraphs[0][:6])
        return Entry(f"https://site{number % 500}.example/{number}", text, title, night=night, language=language)


def plain_sqlite(run: str, target: str) -> None:
    with connect(target, "rwc") as database:
        database.execute("BEGIN")
        for statement in TABLES:
            database.execute(statement)
        insert = f"INSERT INTO documents(version, {', '.join(COLUMNS)}) VALUES ('', :{', :'.join(COLUMNS)})"
        for batch in read_corpus(run):
            rows = batch.select([*COLUMNS, "text"]).to_pylist()
            database.executemany(insert, rows)
            texts = ((analysed(row["title"]), analysed(row["text"])) for row in rows)
            database.executemany("INSERT INTO words VALUES (?, ?)", texts)
        database.execute("COMMIT")


def plain_opensearch(run: str, target: str) -> None:
    index = Index.at(target)
    client = client_of(index)
    client.indices.create(index=index.name, body=DEFINITION)
    rows = (row for batch in read_corpus(run) for row in batch.select([*COLUMNS, "text"]).to_pylist())
    helpers.bulk(client, ({"_index": index.name, "_id": row["doc_id"], "_source": row} for row in rows))
    client.indices.refresh(index=index.name)


def measure(name: str, *command: object) -> Cost:
    begun, peak, cpu = time.monotonic(), 0, dict[int, float]()
    process = psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while True:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            cpu |= {member.pid: sum(member.cpu_times()[:2]) for member in family}
            peak = max(peak, sum(member.memory_info().rss for member in family))
        if process.poll() is not None:
            break
        time.sleep(min(0.2, 0.01 + (time.monotonic() - begun) / 100))
    if process.returncode:
        sys.exit(f"failed with code {process.returncode}: {' '.join(map(str, command))}")
    cost = Cost(time.monotonic() - begun, sum(cpu.values()), peak / 2**20)
    print(f"{name:<32}{cost.seconds:>9.2f}{cost.cpu:>9.2f}{cost.megabytes:>9.0f}", flush=True)
    return cost


def benchmark(folder: Path, count: int, targets: dict[str, str]) -> None:
    writer = Writer()
    first = [writer.entry(number) for number in range(count)]
    changed = {number: writer.entry(number, 1) for number in range(count) if number % 500 in (1, 2, 5)}
    later = [changed.get(number, entry) for number, entry in enumerate(first) if number % 500 != 3]
    later += [writer.entry(count + number, 1) for number in range(count // 500)]
    for name, entries in {"ten": first[:10], "quarter": first[: count // 4], "first": first}.items():
        write_run(folder / name, entries)
    write_run(folder / "later", later, outdated=[first[n] for n in range(count) if n % 500 in (1, 2, 3, 5)])

    def sync(name: str, run: str, target: str) -> Cost:
        return measure(name, *DENOISE, "sync", folder / run, targets[target])

    print(f"{'':<32}{'seconds':>9}{'CPU':>9}{'peak MB':>9}")
    sync("ten documents", "ten", "ten")
    start = sync("start-up", "ten", "ten")
    sync("first sync of a quarter", "quarter", "quarter")
    plain = measure("plain loop", sys.executable, __file__, "--plain", folder / "first", targets["plain"])
    whole = sync("first sync", "first", "whole")
    night = sync("sync after 1% changed", "later", "whole")
    for language, words in {"English": writer.english, "Chinese": writer.chinese}.items():
        measure(f"search, commonest {language}", *DENOISE, "search", targets["whole"], words[0])
        measure(f"search, two {language} words", *DENOISE, "search", targets["whole"], words[30], words[300])
    for place, unit in enumerate(("seconds", "CPU")):
        print(f"{unit}: first sync / plain loop {whole[place] / plain[place]:.2f}; ", end="")
        print(f"(later sync - start-up) / first sync {(night[place] - start[place]) / whole[place]:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--documents", type=int, default=100_000)
    parser.add_argument("--opensearch", metavar="URL", help="a server, on which indexes are made and deleted again")
    parser.add_argument("--plain", nargs=2, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.plain:
        (plain_opensearch if "://" in args.plain[1] else plain_sqlite)(*args.plain)
        return
    with tempfile.TemporaryDirectory() as folder:
        prefix = f"{(args.opensearch or folder).rstrip('/')}/benchmark-{uuid.uuid4().hex}"
        targets = {name: f"{prefix}-{name}" for name in ("ten", "quarter", "plain", "whole")}
        try:
            benchmark(Path(folder), args.documents, targets)
        finally:
            for index in map(Index.at, targets.values() if args.opensearch else ()):
                client_of(index).indices.delete(index=index.name, ignore=404)


if __name__ == "__main__":
    main()
