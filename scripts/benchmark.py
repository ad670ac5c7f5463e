"""Time denoise beside trafilatura and resiliparse, each as a whole process on local[2], from a crawl to Parquet.

    scripts/install.sh benchmark
    .venv/bin/python scripts/benchmark.py --sites sites/*.parquet --lone pages/*.parquet --news news.parquet
    .venv/bin/python scripts/benchmark.py --sites sites/*.parquet --cases first-night --systems denoise resiliparse
    .venv/bin/python scripts/benchmark.py --crawl crawl/

The crawls are built from labelled Parquet files (url, html, content_type, site, gold). denoise runs with its
default settings, so with tables, Markdown, metadata and duplicates; the peers extract only text.

  first-night   --copies copies of the sites, each copy on hosts of its own
  later-night   twice the copies of every second page, with --previous naming a run over the other pages
  later-news    later-night, of the sites in --news
  recrawl       first-night fetched again, with other bytes on every page and other content on a tenth, and
                output.unchanged=false. Its first night is timed too, since the peers take as long over either.
  latest        recrawl, and on both nights every page ends with a box of that day's headlines
  large-sites   the four largest sites, their pages copied on the same host
  lone-pages    --copies copies of --lone
  chinese       the pages whose labelled text is mostly Han characters
  table-heavy   the twentieth of the pages that has the most table cells
  long-pages    the longest fiftieth of the pages
  parquet       first-night, read from Parquet
  submitted     first-night, by spark-submit
  100-pages     a hundred pages on a first and on a later night, against an empty Spark job
  api           one copy of the sites, in this process, without Spark
  one-page      the same, one page at a time, with the profiles of a run

A case that selects pages copies them until it has as many bytes as first-night.
"""

import argparse
import json
import os
import random
import re
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, cast

import pyarrow as pa
import pyarrow.parquet as pq
from peer_job import extractor
from timed_runs import FILES, MB, Page, count_rows, denoise_command, measure, read_pages, write_warc

import denoise

SYSTEMS = ("denoise", "trafilatura", "resiliparse")
CASES = tuple(re.findall(r"^  (\S+)  ", __doc__, re.MULTILINE))
HAN = re.compile("[\u4e00-\u9fff]")
SCRIPTS = Path(__file__).parent
LINE = "{:<13}{:<14}{:>8}{:>9}{:>9}{:>9}  {}"


def copied(pages: list[Page], copies: int, *, same_host: bool = False) -> Iterator[Page]:
    """In random order, as a crawler interleaves sites. Each further copy has another URL and two more words."""
    order = [(page, copy) for page in pages for copy in range(copies)]
    random.Random(0).shuffle(order)
    for page, copy in order:
        url = f"{page.url}?copy={copy}" if same_host else page.url.replace("://", f"://copy{copy}-", 1)
        yield page._replace(url=url, html=page.html.replace(b"</p>", b" Copy %d.</p>" % copy, 1)) if copy else page


def recrawled(pages: list[Page]) -> list[Page]:
    """Every page has other bytes before and after its content, and every tenth has its neighbour's content."""
    token, again = rb'\g<0><input type="hidden" name="token" value="2027-01-02">', []
    for number, page in enumerate(pages):
        source = pages[number - 1] if number % 10 == 9 else page
        html = re.sub(rb"(?i)<body\b[^>]*>", token, source.html, count=1) + b"<!-- served 2027-01-02 -->"
        again.append(source._replace(url=page.url, html=html))
    return again


def with_headlines(pages: list[Page], day: int) -> list[Page]:
    topics = ("ferry", "budget", "harvest", "election", "railway", "museum", "flood", "concert")
    chance = random.Random(day)
    headlines = (f"News of the {' and '.join(chance.sample(topics, 3))}" for _ in range(5))
    items = "".join(f'<li><a href="/{day}/{number}">{text}</a></li>' for number, text in enumerate(headlines))
    box = f'<div class="today"><h4>Today</h4><ul>{items}</ul></div>'.encode()
    return [page._replace(html=re.sub(rb"(?i)(?=</body\b)", box, page.html, count=1)) for page in pages]


def selected(case: str, pages: list[Page]) -> list[Page]:
    if case == "large-sites":
        largest = dict(Counter(page.site for page in pages).most_common(4))
        return [page for page in pages if page.site in largest]
    if case == "chinese":
        return [page for page in pages if page.gold and 2 * len(HAN.findall(page.gold)) > len(page.gold)]
    if case == "table-heavy":
        return sorted(pages, key=lambda page: -page.html.lower().count(b"<td"))[: len(pages) // 20 + 1]
    return sorted(pages, key=lambda page: -len(page.html))[: len(pages) // 50 + 1]


def write_parquet(folder: Path, pages: list[Page]) -> Path:
    folder.mkdir()
    for index in range(min(FILES, len(pages))):
        table = pa.Table.from_pylist([page._asdict() for page in pages[index::FILES]])
        table = table.select(["url", "html"]).append_column("content_type", table["content_type"].cast(pa.string()))
        pq.write_table(table, folder / f"crawl-{index:02}.parquet", row_group_size=1000, write_batch_size=32)
    return folder


def write_case(case: str, sites: list[Page], lone: list[Page], copies: int, folder: Path) -> Path:
    match case:
        case "first-night" | "submitted":
            return write_warc(folder, copied(sites, copies))
        case "recrawl":
            return write_warc(folder, copied(recrawled(sites), copies), "2027-01-02")
        case "latest":
            return write_warc(folder, copied(with_headlines(recrawled(sites), 2), copies), "2027-01-02")
        case "later-night" | "later-news":
            return write_warc(folder, copied(sites[1::2], 2 * copies), "2027-01-02")
        case "lone-pages":
            return write_warc(folder, copied(lone, copies))
        case "parquet":
            return write_parquet(folder, list(copied(sites, copies)))
        case "100-pages":
            return write_warc(folder, random.Random(0).sample(sites, min(100, len(sites))))
    pages = selected(case, sites if case == "large-sites" else sites + lone)
    if not pages:
        sys.exit(f"no page suits the case {case}")
    repeats = copies * sum(len(page.html) for page in sites) // sum(len(page.html) for page in pages)
    return write_warc(folder, copied(pages, max(repeats, 1), same_host=case == "large-sites"))


class Lines:
    """The lines of one case. Each peer's is compared with denoise's, which come first."""

    def __init__(self, case: str) -> None:
        self._case = case
        self._ours: dict[str, tuple[float, int]] = {}

    def add(self, system: str, pages: int, seconds: float, memory: int | None = None) -> None:
        ratios = []
        if system in ("denoise", "first night", "one at a time"):
            self._ours[system] = seconds, pages
        elif system not in SYSTEMS:
            ratios = [f"{seconds / ours:.2f}x as long" for ours, _ in self._ours.values()]
        else:
            ratios = [
                f"{name} is {seconds / ours:.2f}x as fast" + ", but on another number of pages" * (pages != our_pages)
                for name, (ours, our_pages) in self._ours.items()
            ]
        figures = (pages, f"{seconds:.1f}", f"{pages / seconds:.0f}", memory // MB if memory else "")
        print(LINE.format(self._case, system, *figures, "; ".join(ratios)), flush=True)


def time_jobs(lines: Lines, crawl: Path, systems: list[str], work: Path, *options: str) -> None:
    programs = Path(sys.executable).parent
    for system in systems:
        output = work / system
        command = [sys.executable, str(SCRIPTS / "peer_job.py"), system, str(crawl), str(output)]
        if system == "denoise":
            command = denoise_command(crawl, output, *options)
        elif system == "later night":
            command = denoise_command(crawl, output, "--previous", str(work / "denoise"))
        elif system == "spark-submit":
            job = SCRIPTS.parent / "jobs/run.py"
            command = [str(programs / system), "--master", "local[2]", str(job), str(crawl), "--output", str(output)]
        usage = measure(command, os.environ | {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"})
        report = output / "report.json"
        pages = sum(json.loads(report.read_bytes())["page_types"].values()) if report.exists() else count_rows(output)
        lines.add(system, pages, usage.seconds, usage.peak_memory)


def time_api(pages: list[Page], systems: list[str], work: Path) -> None:
    """A list is learned and cleaned. Single pages are cleaned with the profiles of a run over that list."""
    given = [denoise.Page(page.url, page.html, page.content_type) for page in pages]

    def cleaner_of(system: str) -> Callable[[list[denoise.Page]], list[Any]]:
        if system == "denoise":
            return denoise.clean_pages
        if system == "one at a time":
            measure(denoise_command(write_warc(work / "crawl", pages), work / "run"))
            cleaner = denoise.Cleaner(work / "run")
            return lambda some: list(map(cleaner.clean, some))
        extract = extractor(system)
        return lambda some: [extract(cast(bytes, page.html), page.content_type) for page in some]

    lines = Lines("api")
    for system in systems:
        clean = cleaner_of(system)
        clean(given[:: len(given) // 20 + 1])  # Imports are not timed.
        start = time.monotonic()
        count = len(clean(given))
        lines.add(system, count, time.monotonic() - start)


def time_case(case: str, sites: list[Page], lone: list[Page], copies: int, systems: list[str], work: Path) -> None:
    if case in ("api", "one-page"):
        time_api(sites, systems if case == "api" else ["one at a time", *systems[1:]], work)
        return
    lines = Lines(case)
    options: tuple[str, ...] = ()
    is_recrawl = case in ("recrawl", "latest")
    if (is_recrawl or case in ("later-night", "later-news")) and "denoise" in systems:
        first = with_headlines(sites, 1) if case == "latest" else sites
        earlier = copied(first, copies) if is_recrawl else copied(sites[::2], 2 * copies)
        usage = measure(denoise_command(write_warc(work / "earlier-crawl", earlier), work / "earlier"))
        if is_recrawl:
            lines.add("first night", count_rows(work / "earlier/documents"), usage.seconds, usage.peak_memory)
        options = ("--previous", str(work / "earlier"), "--set", f"output.unchanged={not is_recrawl}")
    ours_alone = {"100-pages": ["denoise", "later night", "empty"], "submitted": ["denoise", "spark-submit"]}
    time_jobs(
        lines, write_case(case, sites, lone, copies, work / "crawl"), ours_alone.get(case, systems), work, *options
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--sites", type=Path, nargs="+", help="labelled pages, many of each site")
    source.add_argument("--crawl", type=Path, help="time this folder of WARC or Parquet files, and no case")
    parser.add_argument("--lone", type=Path, nargs="+", default=[], help="labelled pages, few of each site")
    parser.add_argument("--news", type=Path, nargs="+", default=[], help="those of --sites that are news and portals")
    parser.add_argument("--previous", help="with --crawl: an earlier run for denoise to start from")
    parser.add_argument("--copies", type=int, default=10)
    parser.add_argument("--cases", nargs="+", choices=CASES, metavar="CASE", help="default: all")
    parser.add_argument("--systems", nargs="+", choices=SYSTEMS, default=SYSTEMS)
    arguments = parser.parse_args()
    systems = [system for system in SYSTEMS if system in arguments.systems]
    lacking = {
        case: name for case, name in (("lone-pages", "lone"), ("later-news", "news")) if not vars(arguments)[name]
    }
    cases = arguments.cases or [case for case in CASES if case not in lacking]
    for case in lacking.keys() & cases:
        parser.error(f"the case {case} needs --{lacking[case]}")

    print(LINE.format("case", "system", "pages", "seconds", "pages/s", "peak MB", ""), flush=True)
    sites, lone = read_pages(arguments.sites or []), read_pages(arguments.lone)
    for case in ["given"] if arguments.crawl else cases:
        with tempfile.TemporaryDirectory() as work:
            if arguments.crawl:
                previous = ("--previous", arguments.previous) if arguments.previous else ()
                time_jobs(Lines(case), arguments.crawl, systems, Path(work), *previous)
            else:
                pages = read_pages(arguments.news) if case == "later-news" else sites
                time_case(case, pages, lone, arguments.copies, systems, Path(work))


if __name__ == "__main__":
    main()
