"""Measure what remembering costs, on made-up pages.

  .venv/bin/python scripts/benchmark_history.py small-night --known 10000 1000000
  .venv/bin/python scripts/benchmark_history.py corpus --nights 30

small-night   1,000 pages, half of them edits and half new, on local[2], after a run that knows so many URLs. That
              run is a real one of 10,000 pages, whose index and corpus are filled up with further URLs and texts.
corpus        the size of corpus/ against that of an export, over nights that each rewrite a tenth of the pages
"""

import argparse
import io
import json
import random
import shutil
import string
import tempfile
from collections.abc import Iterable
from contextlib import redirect_stderr, redirect_stdout
from datetime import date, timedelta
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from timed_runs import MB, Page, bytes_in, denoise_command, measure, write_warc

from denoise import cli
from denoise.history.signatures import SIGNATURE_BYTES
from denoise.page.urls import doc_id_of
from denoise.store.layout import CORPUS, FORMAT_FILE

REAL_PAGES, NIGHT_PAGES, CORPUS_PAGES, SITES = 10_000, 1000, 3000, 50
PAGE = "<title>{0}</title><nav><a href=/>Home</a> <a href=/news>News</a></nav><h1>{0}</h1>{1}<footer>Imprint</footer>"
WORDS = ["".join(random.Random(number).choices(string.ascii_lowercase, k=3 + number % 7)) for number in range(5000)]


def page(number: int, edition: int = 0) -> Page:
    words, site = random.Random(f"{number} {edition}"), f"site{number % SITES}.example"
    title, *sentences = (" ".join(words.choices(WORDS, k=length)).capitalize() for length in (6, *[40] * 5))
    html = PAGE.format(title, "".join(f"<p>{sentence}.</p>" for sentence in sentences))
    return Page(f"https://{site}/{number}", html.encode(), "text/html", site, None)


def filled_up(run: Path, folder: Path, urls: int) -> Path:
    """A copy of the run with so many URLs. The further ones have hosts and signatures of their own."""
    shutil.copytree(run, folder)
    chance = random.Random(0)
    tables = {name: pq.read_table(run / name) for name in ("index", CORPUS)}
    for name, table in tables.items():
        with pq.ParquetWriter(folder / name / "more.parquet", table.schema, compression="zstd") as writer:
            for copy in range(1, urls // REAL_PAGES):
                own = [url.replace("://", f"://{copy}.") for url in table["url"].to_pylist()]
                columns: dict[str, Iterable[object]] = {
                    "url": own,
                    "doc_id": map(doc_id_of, own),
                    "site": (url.split("/")[2] for url in own),
                    "capture_id": (doc_id_of(f"capture {url}") for url in own),
                    "content_hash": (doc_id_of(f"text {url}") for url in own),
                    "signature": (chance.randbytes(SIGNATURE_BYTES) for _ in own),
                    "title_hash": (chance.getrandbits(63) for _ in own),
                }
                made = {key: list(columns[key]) if key in columns else table[key] for key in table.column_names}
                writer.write_table(pa.table(made, table.schema))
    stored = json.loads((folder / FORMAT_FILE).read_bytes())
    stored["files"] |= {f"{name}/more.parquet": (folder / name / "more.parquet").stat().st_size for name in tables}
    (folder / FORMAT_FILE).write_text(json.dumps(stored))
    return folder


def time_small_night(known: list[int], work: Path) -> None:
    measure(denoise_command(write_warc(work / "first", map(page, range(REAL_PAGES))), work / "real"))
    numbers = range(REAL_PAGES - NIGHT_PAGES // 2, REAL_PAGES + NIGHT_PAGES // 2)
    crawl, seconds = write_warc(work / "crawl", (page(number, 1) for number in numbers), "2027-01-02"), []
    for urls in known:
        previous, output = filled_up(work / "real", work / f"known-{urls}", urls), work / f"out-{urls}"
        usage = measure(denoise_command(crawl, output, "--previous", str(previous)))
        seconds.append(usage.seconds)
        report = json.loads((output / "report.json").read_bytes())
        print(
            f"{report['corpus']['documents']:>9,} URLs with texts after it: {usage.seconds:.1f} s, "
            f"{usage.seconds / seconds[0]:.2f}x the first; largest worker {usage.peak_worker_memory // MB} MB",
            flush=True,
        )


def weigh_corpus(nights: int, work: Path) -> None:
    def call(*arguments: object) -> None:
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()) as log:
            if cli.main([*map(str, arguments), "--master", "local[2]"]):
                raise SystemExit(log.getvalue())

    chance, ratios = random.Random(0), []
    for night in range(nights + 1):
        numbers = chance.sample(range(CORPUS_PAGES), CORPUS_PAGES // 10 if night else CORPUS_PAGES)
        day, run = date(2026, 1, 1) + timedelta(night), work / f"run-{night}"
        crawl = write_warc(work / f"crawl-{night}", (page(number, night) for number in numbers), str(day))
        call("run", crawl, "--output", run, *(["--previous", work / f"run-{night - 1}"] if night else []))
        # Texts are replaced by others as long, so every export is as large as the first.
        if night in (0, nights):
            call("export", run, "--output", work / "export", "--overwrite")
        ratios.append(bytes_in(run / CORPUS) / bytes_in(work / "export"))
        print(f"night {night}: {len(list((run / CORPUS).iterdir()))} files, {ratios[-1]:.2f}x an export", flush=True)
    print(f"at most {max(ratios):.2f}x")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("case", choices=("small-night", "corpus"))
    parser.add_argument("--known", type=int, nargs="+", default=[10_000, 1_000_000], help="multiples of 10,000")
    parser.add_argument("--nights", type=int, default=30)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        if arguments.case == "corpus":
            weigh_corpus(arguments.nights, Path(work))
        else:
            time_small_night(arguments.known, Path(work))


if __name__ == "__main__":
    main()
