"""Give the sets of docs/accuracy.md a `page_type` column, and their unlabelled listings a gold text.

    python scripts/label_corpus.py sites/*.parquet pages/*.parquet --output build/labelled

In the sets of whole sites `kind` is the site's, and the pages without a gold text are its listings, with the exceptions
below. All of this is model-labelled, from the pages' addresses and titles.
"""

import argparse
import re
from collections import defaultdict
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from denoise.crawl.records import Capture
from denoise.model.features.page import page_features
from denoise.model.training.labels import label_leaves
from denoise.page.batch import PageBatch

Row = dict[str, Any]

TYPE_OF_KIND = {kind: kind for kind in ("article", "forum", "product", "listing", "service")}
TYPE_OF_KIND |= {"collection": "listing", "docs": "documentation"} | dict.fromkeys(
    ("news", "blog", "gov", "wiki"), "article"
)
# Pages without a gold text that are no listings, or of which that is unclear. So are all those of manuals.
NO_LISTING = re.compile(
    r"antibiotic\.ru|bapuro\.net|/v/verify|/sf/z|17yy\.com/shtz|/minicardetail/|/young54/|nenoill\.com/product/1[56]/"
)
PAGES_OF_A_SITE = 8
SHORTEST_LIST = 30
# Of the measures of hints: the hinted element holds less than half of the page.
IN_A_SMALL_PART = 11


def label_site(pages: list[Row]) -> None:
    is_whole_site = len(pages) >= PAGES_OF_A_SITE and any(page["gold"] for page in pages)
    for page in pages:
        kind = page["kind"]
        if page["gold"]:
            # A site of the kind "listing" is a directory. Its labelled pages each show one house, event or recipe.
            page["page_type"] = None if is_whole_site and kind == "listing" else TYPE_OF_KIND.get(kind or "article")
        else:
            page["page_type"] = (
                "listing" if is_whole_site and kind != "docs" and not NO_LISTING.search(page["url"]) else None
            )
    if any(page["page_type"] and not page["gold"] for page in pages):
        label_lists(pages)


def label_lists(pages: list[Row]) -> None:
    """A listing's list is what it has beyond the noise of its site's labelled pages."""
    batch = PageBatch.of([Capture(page["url"], page["html"], page["content_type"]) for page in pages])
    features, leaves = page_features(batch), batch.leaves
    labels = label_leaves([page["gold"] for page in pages], features)
    is_noise = (labels.cost > 0) & ~labels.is_content
    is_content_path = np.isin(leaves.path, leaves.path[(labels.cost > 0) & labels.is_content])
    is_frame = np.isin(leaves.path, leaves.path[is_noise]) & ~is_content_path
    is_frame |= np.isin(features.text + features.ending, (features.text + features.ending)[is_noise])
    # The list is made of records, or is long. Pagers and filters are words or numbers that are links.
    is_item = (features.measures["path_leaves"] > 1) | (leaves.size > SHORTEST_LIST)
    is_item &= (features.measures["path_mean_size"] > 12) | (features.measures["path_link_share"] < 0.5)
    for hint in ("menu", "footer", "form", "popup"):
        is_item &= features.measures[f"in_{hint}_hint"] < IN_A_SMALL_PART
    is_listed = is_item & ~is_frame
    for page, (first, end) in zip(pages, pairwise(leaves.page_bounds.tolist()), strict=True):
        if page["page_type"] and not page["gold"]:
            text = "\n".join(leaves.texts[leaf] for leaf in range(first, end) if is_listed[leaf])
            page["gold"] = text if len(text.encode()) >= SHORTEST_LIST else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--output", type=Path, required=True)
    arguments = parser.parse_args()
    arguments.output.mkdir(parents=True, exist_ok=True)
    for file in arguments.sets:
        rows, sites = pq.read_table(file).to_pylist(), defaultdict(list)
        for row in rows:
            sites[row["site"]].append(row)
        for pages in sites.values():
            label_site(pages)
        pq.write_table(pa.Table.from_pylist(rows), arguments.output / file.name, compression="zstd")


if __name__ == "__main__":
    main()
