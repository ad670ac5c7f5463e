"""Measure how a run on local[2] grows with its crawl, in three shapes.

    .venv/bin/python scripts/benchmark_scale.py --pages 20000 200000 --sites sites/*.parquet

  one-site     every page on one site
  lone-pages   every page on a site of its own
  mix          a third on one site, a third on sites of a hundred pages, a third alone

Pages come from labelled Parquet files, or from the sample crawl, whose pages are far smaller than real ones. Each
use of a page shuffles the words of its long texts, so that it is no copy of another; text without spaces stays.
CPU time is that of all processes. It and the bytes are per page. The last column is the time of a later night of a
hundred pages, which carries all of the run's URLs and profiles on.
"""

import argparse
import json
import os
import random
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from timed_runs import MB, Page, bytes_in, count_rows, denoise_command, measure, read_pages, write_warc

from denoise.demo import sample_pages

SHAPES = ("one-site", "lone-pages", "mix")
MIDDLING_SITE = SMALL_NIGHT = 100
LONG_TEXT = re.compile(rb"(?<=>)[^<>{]{80,}+(?=<)")
LINE = "{:<12}{:>9}{:>9}{:>8}{:>11}{:>9}{:>8}{:>9}{:>11}{:>11}{:>9}{:>10}{:>13}"
HEADER = "shape|pages|seconds|growth|worker MB|peak MB|CPU ms|input B|shuffle B|profile B|index B|output B|small night"


def crawl_of(shape: str, count: int, pages: list[Page]) -> Iterator[Page]:
    chance = random.Random(0)
    by_site = defaultdict(list)
    for page in pages:
        by_site[page.site].append(page)
    sites = sorted(by_site.values(), key=len, reverse=True)
    # A middling site borrows the template of one that has pages enough to tell it.
    templates = [site for site in sites if len(site) >= 8] or sites

    def shuffled(text: re.Match[bytes]) -> bytes:
        words = text[0].split(b" ")
        chance.shuffle(words)
        return b" ".join(words)

    for number in range(count):
        size = chance.choice(("one-site", "middling", "lone-pages")) if shape == "mix" else shape
        if size == "one-site":
            host, source = "large", sites[0]
        elif size == "middling":
            site = chance.randrange(count // (3 * MIDDLING_SITE) + 1)
            host, source = f"site{site}", templates[site % len(templates)]
        else:
            host, source = f"lone{number}", pages
        page = chance.choice(source)
        yield page._replace(url=f"https://{host}.example/page/{number}", html=LONG_TEXT.sub(shuffled, page.html))


def shuffled_bytes(event_log: Path) -> int:
    with event_log.open(encoding="utf-8") as lines:
        tasks = (json.loads(line) for line in lines if '"SparkListenerTaskEnd"' in line[:50])
        return sum(task["Task Metrics"]["Shuffle Write Metrics"]["Shuffle Bytes Written"] for task in tasks)


def run_shape(shape: str, count: int, pages: list[Page], work: Path, first_seconds: float | None) -> float:
    crawl, output = write_warc(work / "crawl", crawl_of(shape, count, pages)), work / "output"
    events = {"enabled": "true", "dir": work.as_uri(), "compress": "false", "rolling.enabled": "false"}
    (work / "spark-defaults.conf").write_text("".join(f"spark.eventLog.{k} {v}\n" for k, v in events.items()))
    usage = measure(denoise_command(crawl, output), os.environ | {"SPARK_CONF_DIR": str(work)})
    small_crawl = write_warc(work / "small-crawl", crawl_of(shape, SMALL_NIGHT, pages), "2027-01-02")
    small_night = measure(denoise_command(small_crawl, work / "next", "--previous", str(output)))
    sizes = (
        bytes_in(crawl),
        shuffled_bytes(next(work.glob("local-*"))),
        bytes_in(output / "profiles"),
        bytes_in(output / "index"),
        bytes_in(output / "documents", output / "tables"),
    )
    figures = (
        count_rows(output / "documents"),
        f"{usage.seconds:.1f}",
        f"{usage.seconds / first_seconds:.1f}x" if first_seconds else "",
        usage.peak_worker_memory // MB,
        usage.peak_memory // MB,
        f"{1000 * usage.cpu_seconds / count:.2f}",
        *(size // count for size in sizes),
        f"{small_night.seconds:.1f}",
    )
    print(LINE.format(shape, *figures), flush=True)
    return usage.seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--pages", type=int, nargs="+", default=[20_000, 200_000], help="growth is against the first")
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=SHAPES)
    parser.add_argument("--sites", type=Path, nargs="+", default=[], help="labelled pages; default: the sample")
    arguments = parser.parse_args()
    pages = read_pages(arguments.sites) or [
        Page(page.url, page.html, page.content_type, page.site, page.gold) for page in sample_pages()
    ]
    print(LINE.format(*HEADER.split("|")), flush=True)
    for shape in arguments.shapes:
        first_seconds = None
        for count in arguments.pages:
            with tempfile.TemporaryDirectory() as work:
                seconds = run_shape(shape, count, pages, Path(work), first_seconds)
            first_seconds = first_seconds or seconds


if __name__ == "__main__":
    main()
