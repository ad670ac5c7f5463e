"""Give the sets of docs/accuracy.md a `page_type` column, and their unlabelled listings a gold text.

    python scripts/label_corpus.py sites/*.parquet pages/*.parquet --output build/labelled

In the sets of whole sites `kind` is the site's, and the pages without a gold text are its listings, with the exceptions
below. All of this is model-labelled, from the pages' addresses and titles.
"""

import argparse
import json
import re
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from denoise.crawl.records import Capture
from denoise.model.features.measures import Measures
from denoise.model.features.page import PageFeatures
from denoise.model.training.labels import label_leaves
from denoise.page.page import read_page
from denoise.page.urls import doc_id_of
from denoise.site.outline import ending_of

Row = dict[str, Any]

TYPE_OF_KIND = {kind: kind for kind in ("article", "forum", "product", "listing", "service")}
TYPE_OF_KIND |= {"collection": "listing", "docs": "documentation"} | dict.fromkeys(
    ("news", "blog", "gov", "wiki"), "article"
)
# Pages without a gold text that are no listings, or of which that is unclear. So are all those of manuals.
NO_LISTING = re.compile(
    r"antibiotic\.ru|bapuro\.net|/v/verify|/sf/z|17yy\.com/shtz|/minicardetail/|/young54/|nenoill\.com/product/1[56]/"
)
# Here a site of the kind "listing" is a directory. Its labelled pages each show one house, event or recipe.
SETS_WITH_DIRECTORIES = ("portals", "varied")
PAGES_OF_A_SITE = 8
MOST_PAGES_OF_A_TYPE = 16
SHORTEST_LIST = 30
# Of the measures of hints: the hinted element holds less than half of the page.
IN_A_SMALL_PART = 11


def label_site(pages: list[Row], has_directories: bool) -> list[Row]:
    """Returns the pages to train on."""
    is_whole_site = len(pages) >= PAGES_OF_A_SITE and any(page["gold"] for page in pages)
    for page in pages:
        kind = page["kind"]
        if page["gold"]:
            page["page_type"] = None if has_directories and kind == "listing" else TYPE_OF_KIND.get(kind or "article")
        else:
            page["page_type"] = (
                "listing" if is_whole_site and kind != "docs" and not NO_LISTING.search(page["url"]) else None
            )
    sample = sample_of(pages)
    if any(page["page_type"] and not page["gold"] for page in sample):
        label_lists(sample)
    return sample


def label_lists(pages: list[Row]) -> None:
    """A listing's list is what it has beyond the noise of its site's labelled pages."""
    listings, noise_paths, content_paths, noise_texts = [], set[int](), set[int](), set[tuple[int, int]]()
    for row in pages:
        page = read_page(Capture(row["url"], row["html"], row["content_type"]))
        features = PageFeatures(page)
        labels = label_leaves(row["gold"], page, features)
        texts = [(features.texts.hashes[leaf.index], ending_of(page, leaf)) for leaf in page.leaves]
        for leaf in page.leaves if labels.cost.any() else ():
            if labels.is_content[leaf.index]:
                content_paths.add(leaf.path)
            else:
                noise_paths.add(leaf.path)
                noise_texts.add(texts[leaf.index])
        if row["page_type"] and not row["gold"]:
            items = [leaf for leaf in page.leaves if is_item(features.measures, leaf.index)]
            listings.append((row, [(leaf.path, texts[leaf.index], leaf.text) for leaf in items]))
    frame_paths = noise_paths - content_paths
    for row, found in listings:
        gold = "\n".join(text for path, key, text in found if path not in frame_paths and key not in noise_texts)
        row["gold"] = gold if len(gold.encode()) >= SHORTEST_LIST else None


def is_item(measures: Measures, leaf: int) -> bool:
    """The list is made of records, or is long. Pagers and filters are words or numbers that are links."""
    if any(measures.get(f"in_{hint}_hint", leaf) >= IN_A_SMALL_PART for hint in ("menu", "footer", "form", "popup")):
        return False
    is_pager = measures.get("path_mean_size", leaf) <= 12 and measures.get("path_link_share", leaf) >= 0.5
    return not is_pager and (measures.get("path_leaves", leaf) > 1 or measures.get("size", leaf) > SHORTEST_LIST)


def sample_of(pages: list[Row]) -> list[Row]:
    """More pages of one site and type teach nothing new."""
    seen: Counter[str | None] = Counter()
    chosen = []
    for page in sorted(pages, key=lambda page: doc_id_of(page["url"])):
        seen[page["page_type"]] += 1
        if seen[page["page_type"]] <= MOST_PAGES_OF_A_TYPE:
            chosen.append(page)
    return chosen


def sites_labelled_by(source: str | None, file: Path) -> set[str]:
    sources = file.with_suffix(".sources.json")
    if not (source and sources.exists()):
        return set()
    return {site for site, entry in json.loads(sources.read_bytes()).items() if source in entry.get("labelled_by", "")}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--output", type=Path, required=True)
    parser.add_argument("--without", metavar="SOURCE", help="leave out the sites that SET.sources.json credits to it")
    arguments = parser.parse_args()
    arguments.output.mkdir(parents=True, exist_ok=True)
    for file in arguments.sets:
        rows, sites = pq.read_table(file).to_pylist(), defaultdict(list)
        left_out = sites_labelled_by(arguments.without, file)
        for row in rows:
            if row["site"] not in left_out:
                sites[row["site"]].append(row)
        rows = [row for pages in sites.values() for row in label_site(pages, file.stem in SETS_WITH_DIRECTORIES)]
        pq.write_table(pa.Table.from_pylist(rows), arguments.output / file.name, compression="zstd")


if __name__ == "__main__":
    main()
