"""Measure accuracy, page types and confidence on sites that the model was not trained on, beside other extractors.

    python scripts/cross_validate.py SET.parquet... --train LABELLED.parquet... --output build/accuracy

Hosts are dealt into folds by a hash, across all the files. Each fold of the sets is cleaned with a model trained on the
other folds of the labelled files. `site-of-N` deals each site's pages into separate sites of N pages. Each system's
documents are left in OUTPUT/SYSTEM/documents.
"""

import argparse
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from denoise.api import Page, clean_pages
from denoise.config import Config, Model
from denoise.crawl.labelled import read_labelled
from denoise.crawl.records import Capture
from denoise.evaluation.measures import Score, content_score
from denoise.metadata.site_names import letters
from denoise.model.training.examples import Example, fold_of, training_pages
from denoise.model.training.fitting import train
from denoise.page.tree import parse_tree
from denoise.page.urls import doc_id_of, host_of
from denoise.pipeline.labelling import read_examples

PEERS = ["trafilatura", "resiliparse"]
SYSTEMS = ["model", "admj", *(f"site-of-{pages}" for pages in (1, 5)), *PEERS]
COLUMNS = ("url", "text", "page_type", "confidence")
# Sites with this many labelled pages weigh the same, if they hold a third of a file's pages.
PAGES_OF_A_SITE = 8
POOR_F1 = 0.7
LONGEST_HEADLINE = 300

Documents = dict[str, dict[str, Any]]


def train_folds(folds: list[list[Example]], models: list[Path], seed: int) -> None:
    measured = [list(training_pages(examples, seed)) for examples in folds]
    for fold, model in enumerate(models):
        others = [page for other, own in enumerate(measured) if other != fold for page in own]
        model.write_bytes(train(others, seed).to_bytes())


def run_peer(peer: str, captures: list[Capture], work: Path) -> Documents:
    (work / "crawl").mkdir(parents=True)
    pages = [{"url": c.url, "html": c.body, "content_type": c.content_type} for c in captures]
    pq.write_table(pa.Table.from_pylist(pages), work / "crawl" / "pages.parquet", row_group_size=100)
    command = [sys.executable, Path(__file__).with_name("peer_job.py"), peer, work / "crawl", work / "run"]
    subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL)
    return {row["url"]: row for row in pq.read_table(work / "run", columns=["url", "text"]).to_pylist()}


def run_here(system: str, captures: list[Capture], model: Path) -> Documents:
    """The Python API gives the job's results sooner."""
    urls = [capture.url for capture in captures]
    aliases = in_sites_of(int(system.removeprefix("site-of-")), urls) if system.startswith("site-of-") else urls
    config = Config(method="admj" if system == "admj" else "model", model=Model(path=str(model)))
    pages = (Page(alias, c.body, c.content_type) for alias, c in zip(aliases, captures, strict=True))
    url_of = dict(zip(aliases, urls, strict=True))
    return {
        url_of[document.url]: {name: getattr(document, name) for name in COLUMNS} | {"url": url_of[document.url]}
        for document in clean_pages(pages, config)
    }


def in_sites_of(pages: int, urls: list[str]) -> list[str]:
    seen: Counter[str] = Counter()
    renamed = {}
    for url in sorted(urls, key=doc_id_of):
        renamed[url] = url.replace("://", f"://part{seen[host_of(url)] // pages}.", 1)
        seen[host_of(url)] += 1
    return [renamed[url] for url in urls]


def bodies_of(capture: Capture, texts: list[str]) -> list[str]:
    """The sets disagree on whether headlines count. One is a line that is an <h1>, or much of the <title>."""
    root = parse_tree(capture)
    title, h1s = (
        letters(root.findtext(".//title") or ""),
        {letters("".join(map(str, h.itertext()))) for h in root.iter("h1")},
    )
    keys = {line: letters(line) for text in texts for line in text.splitlines() if len(line) <= LONGEST_HEADLINE}
    headlines = {
        line for line, key in keys.items() if key in h1s or (len(key) > max(6, 0.4 * len(title)) and key in title)
    }
    return ["\n".join(line for line in text.splitlines() if line not in headlines) for text in texts]


def scores_of(file: str, by_system: dict[str, Documents]) -> list[dict[str, list[Score]]]:
    """The groups of pages that weigh the same. Each has every system's score by URL."""
    sites: defaultdict[str, dict[str, list[Score]]] = defaultdict(dict)
    for page in read_labelled(file, Config()):
        if page.gold and page.capture:
            texts = [documents.get(page.url, {}).get("text") or "" for documents in by_system.values()]
            gold, *bodies = bodies_of(page.capture, [page.gold, *texts])
            scores = [content_score(body, gold) for body in bodies]
            sites[page.site or host_of(page.url)][page.url] = scores
    groups = [pages for pages in sites.values() if len(pages) >= PAGES_OF_A_SITE]
    if 3 * sum(map(len, groups)) < sum(map(len, sites.values())):
        return [{url: scores} for pages in sites.values() for url, scores in pages.items()]
    return groups


def figures(file: str, by_system: dict[str, Documents], types: dict[str, str]) -> Iterator[str]:
    """Each system's F1 and share of pages that lose half their content; then the first system's other columns."""
    groups = scores_of(file, by_system)
    scores = {url: of_systems for group in groups for url, of_systems in group.items()}
    for system in range(len(by_system)):
        f1 = fmean(fmean(page[system].f for page in group.values()) for group in groups)
        yield f"{f1:.3f} ({fmean(page[system].recall < 0.5 for page in scores.values()):.1%})"

    documents, urls = next(iter(by_system.values())), pq.read_table(file, columns=["url"])["url"].to_pylist()
    pairs = [(types[url], documents.get(url, {}).get("page_type")) for url in urls if url in types]
    yield f"{fmean(wanted == given for wanted, given in pairs):.3f}" if pairs else ""
    listings = sum(pair.count("listing") for pair in pairs)
    yield f"{2 * pairs.count(('listing', 'listing')) / listings:.3f}" if "listing" in dict(pairs) else ""
    gap = fmean(documents.get(url, {}).get("confidence", 0) - of_systems[0].f for url, of_systems in scores.items())
    yield f"{gap:+.3f}"
    is_poor = [
        scores[url][0].f < POOR_F1 for url in sorted(scores, key=lambda u: documents.get(u, {}).get("confidence", 0))
    ]
    yield f"{sum(is_poor[: len(is_poor) // 10])} of {sum(is_poor)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", nargs="+")
    parser.add_argument("--train", nargs="+", help="the files to train on (default: the sets)")
    parser.add_argument("--output", type=Path, required=True, help="a new folder")
    parser.add_argument("--models", type=Path, help="an earlier output, whose models are used again")
    parser.add_argument("--systems", nargs="+", choices=SYSTEMS, default=["model"])
    parser.add_argument("--folds", type=int, default=5)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    arguments.output.mkdir(parents=True)

    def in_folds(files: list[str]) -> list[list[Example]]:
        examples = {e.capture.url: e for file in files for e in read_examples(file, Config())}.values()
        return [[e for e in examples if fold_of(e.host, arguments.folds) == fold] for fold in range(arguments.folds)]

    training = in_folds(arguments.train or arguments.sets)
    if not all(training):
        parser.error(f"there are too few sites for {arguments.folds} folds")
    models = [(arguments.models or arguments.output) / f"model-{fold}.json.gz" for fold in range(arguments.folds)]
    if not arguments.models and set(arguments.systems) - set(PEERS):
        train_folds(training, models, arguments.seed)
    types = {e.capture.url: e.page_type for examples in training for e in examples if e.page_type}
    folds = [[example.capture for example in examples] for examples in in_folds(arguments.sets)]
    by_system: dict[str, Documents] = {}
    for system in arguments.systems:
        if system in PEERS:
            found = [run_peer(system, [capture for fold in folds for capture in fold], arguments.output / system)]
        else:
            found = [run_here(system, captures, model) for captures, model in zip(folds, models, strict=True)]
        by_system[system] = {url: document for documents in found for url, document in documents.items()}
        (arguments.output / system / "documents").mkdir(parents=True)
        pq.write_table(
            pa.Table.from_pylist(list(by_system[system].values())),
            arguments.output / system / "documents" / "all.parquet",
        )

    heads = ["F1 (lost half)", *by_system, "Right type", "Listing F1", "Confidence less F1", "Poor pages found"]
    print(f"| {' | '.join(heads)} |\n|---|{'--:|' * (len(heads) - 1)}")
    for file in arguments.sets:
        print(f"| {Path(file).stem} | {' | '.join(figures(file, by_system, types))} |")


if __name__ == "__main__":
    main()
