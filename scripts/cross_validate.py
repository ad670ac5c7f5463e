"""Measure accuracy on sites that the model was not trained on, beside other extractors.

    python scripts/cross_validate.py LABELLED.parquet... --output build/accuracy [--systems model admj ...]

Hosts are dealt into folds by a hash, across all the files. Each fold is cleaned by `denoise run`, with a model trained
on the others. `site-of-N` deals each site's pages into separate sites of N pages; `site-of-1` has page measures only.
Each system's texts are left in OUTPUT/SYSTEM/documents.
"""

import argparse
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import chain
from multiprocessing import get_context
from pathlib import Path
from statistics import fmean

import pyarrow as pa
import pyarrow.parquet as pq

from denoise.api import Page, clean_pages
from denoise.config import Config, Model
from denoise.crawl.labelled import read_labelled
from denoise.evaluation.measures import Score, content_score, without_headlines
from denoise.model.training.examples import Example, fold_of, read_examples, training_batches
from denoise.model.training.fitting import train
from denoise.page.tree import parse_tree
from denoise.page.urls import doc_id_of, host_of

PEERS = ["trafilatura", "resiliparse"]
SYSTEMS = ["model", "admj", *(f"site-of-{pages}" for pages in (1, 2, 5, 20)), *PEERS]
# Sites with this many labelled pages weigh the same, if they hold a third of a file's pages.
PAGES_OF_A_SITE = 8

Texts = dict[str, str]


def train_folds(folds: list[list[Example]], output: Path) -> None:
    batches = [list(training_batches(examples)) for examples in folds]
    for fold in range(len(folds)):
        others = [batch for other, own in enumerate(batches) if other != fold for batch in own]
        (output / f"model-{fold}.json.gz").write_bytes(train(others).to_bytes())


def run_job(system: str, examples: list[Example], model: Path, work: Path) -> list[str]:
    """Each page's text, from a Spark job."""
    crawl, run = work / "crawl", work / "run"
    crawl.mkdir(parents=True)
    pages = [{"url": c.url, "html": c.body, "content_type": c.content_type} for c in (e.capture for e in examples)]
    pq.write_table(pa.Table.from_pylist(pages), crawl / "pages.parquet", row_group_size=100)
    if system in PEERS:
        command, result = [Path(__file__).with_name("peer_job.py"), system, crawl, run], run
    else:
        command = ["-m", "denoise", "run", crawl, "--output", run, "--set", f"model.path={model}"]
        result = run / "documents"
    subprocess.run([sys.executable, *map(str, command)], check=True, stdout=subprocess.DEVNULL)
    found = dict(zip(*pq.read_table(result, columns=["url", "text"]).to_pydict().values(), strict=True))
    return [found.get(example.capture.url) or "" for example in examples]


def run_here(system: str, examples: list[Example], model: Path) -> list[str]:
    """Each page's text, from the Python API, which gives the job's results sooner."""
    urls = [example.capture.url for example in examples]
    if system.startswith("site-of-"):
        urls = in_sites_of(int(system.removeprefix("site-of-")), urls)
    config = Config(method="admj" if system == "admj" else "model", model=Model(path=str(model)))
    pages = (Page(url, e.capture.body, e.capture.content_type) for url, e in zip(urls, examples, strict=True))
    found = {document.url: document.text for document in clean_pages(pages, config)}
    return [found.get(url, "") for url in urls]


def in_sites_of(pages: int, urls: list[str]) -> list[str]:
    seen: Counter[str] = Counter()
    renamed = {}
    for url in sorted(urls, key=doc_id_of):
        renamed[url] = url.replace("://", f"://part{seen[host_of(url)] // pages}.", 1)
        seen[host_of(url)] += 1
    return [renamed[url] for url in urls]


def run_system(system: str, folds: list[list[Example]], output: Path) -> Texts:
    models = [output / f"model-{fold}.json.gz" for fold in range(len(folds))]
    if system == "model" or system in PEERS:
        works = [output / system / f"fold-{fold}" for fold in range(len(folds))]
        found = list(map(partial(run_job, system), folds, models, works))
    else:
        with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
            found = list(pool.map(partial(run_here, system), folds, models))
    texts = {example.capture.url: text for example, text in zip(chain(*folds), chain(*found), strict=True)}
    (output / system / "documents").mkdir(parents=True)
    table = pa.table({"url": list(texts), "text": list(texts.values())})
    pq.write_table(table, output / system / "documents" / "texts.parquet")
    return texts


def figures(file: str, by_system: dict[str, Texts]) -> Iterator[str]:
    """For each system: F1, and the share of pages that lose half their content."""
    sites: defaultdict[str, list[list[Score]]] = defaultdict(list)
    for page in read_labelled(file, Config()):
        if page.gold and page.capture:
            headlines = ["".join(map(str, h1.itertext())) for h1 in parse_tree(page.capture).iter("h1")]
            gold = without_headlines(page.gold, headlines)
            found = (without_headlines(texts.get(page.url, ""), headlines) for texts in by_system.values())
            sites[page.site or host_of(page.url)].append([content_score(text, gold) for text in found])
    groups = [pages for pages in sites.values() if len(pages) >= PAGES_OF_A_SITE]
    if 3 * sum(map(len, groups)) < sum(map(len, sites.values())):
        groups = [[page] for pages in sites.values() for page in pages]
    for system in range(len(by_system)):
        f1 = fmean(fmean(page[system].f for page in pages) for pages in groups)
        yield f"{f1:.3f} ({fmean(page[system].recall < 0.5 for pages in groups for page in pages):.1%})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("labelled", nargs="+")
    parser.add_argument("--output", type=Path, required=True, help="a new folder")
    parser.add_argument("--systems", nargs="+", choices=SYSTEMS, default=SYSTEMS)
    parser.add_argument("--folds", type=int, default=5)
    arguments = parser.parse_args()
    arguments.output.mkdir(parents=True)

    examples = read_examples(arguments.labelled)
    folds = [
        [example for example in examples if fold_of(host_of(example.capture.url), arguments.folds) == fold]
        for fold in range(arguments.folds)
    ]
    if not all(folds):
        parser.error(f"there are too few sites for {arguments.folds} folds")
    if set(arguments.systems) - set(PEERS):
        train_folds(folds, arguments.output)
    by_system = {
        system: run_system(system, [examples] if system in PEERS else folds, arguments.output)
        for system in arguments.systems
    }
    print(f"| F1 (lost half) | {' | '.join(by_system)} |\n|---|{'--:|' * len(by_system)}")
    for file in arguments.labelled:
        print(f"| {Path(file).stem} | {' | '.join(figures(file, by_system))} |")


if __name__ == "__main__":
    main()
