"""Measure titles, authors and dates against scripts/labels/metadata.jsonl, beside trafilatura.

    python scripts/measure_metadata.py PAGES.parquet... [--part held-out] [--misses]

The files have the columns `url`, `html` and `content_type`, and hold the labelled pages; the other pages of their hosts
are cleaned with them. The labels are model-labelled. Each lists a column's right values, where null means that the
page need not give one, and leaves out a column that could not be decided. The rules were written on the part "tuning",
and the part "held-out" has other hosts; docs/metadata.md says how far it is still unseen.
"""

import argparse
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import pyarrow.parquet as pq
import trafilatura
from w3lib.encoding import html_to_unicode

from denoise import Page, clean_pages

LABELS = Path(__file__).parent / "labels" / "metadata.jsonl"
COLUMNS = ("title", "author", "published")

Row = dict[str, Any]


def read_pages(files: list[Path], hosts: set[str]) -> Iterator[Page]:
    for file in files:
        for batch in pq.ParquetFile(file).iter_batches(64, columns=["url", "html", "content_type"]):
            yield from (Page(**row) for row in batch.to_pylist() if urlsplit(row["url"]).netloc in hosts)


def by_trafilatura(page: Page) -> Row:
    assert isinstance(page.html, bytes)
    found = trafilatura.extract_metadata(html_to_unicode(page.content_type, page.html)[1], page.url)
    return {"title": found.title, "author": found.author, "published": found.date}


def is_right(value: object, right: list[str | None]) -> bool:
    """Case, spacing and punctuation do not count."""
    return _letters(value) in map(_letters, right)


def _letters(value: object) -> str:
    return re.sub(r"\band\b|[\W_]", "", str(value or "").lower())


def share_right(found: dict[str, Row], labels: list[Row], column: str) -> str:
    right = sum(is_right(found.get(label["url"], {}).get(column), label[column]) for label in labels)
    return f"{right / len(labels):.1%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--part", choices=["held-out", "tuning"], default="held-out")
    parser.add_argument("--misses", action="store_true", help="list denoise's wrong values")
    options = parser.parse_args()

    labels = [row for row in map(json.loads, LABELS.read_text("utf-8").splitlines()) if row["part"] == options.part]
    hosts = {urlsplit(label["url"]).netloc for label in labels}
    pages = {page.url: page for page in read_pages(options.files, hosts)}
    if missing := [label["url"] for label in labels if label["url"] not in pages]:
        parser.error(f"the files lack {len(missing)} labelled pages, such as {missing[0]}")
    ours = {one.url: {column: getattr(one, column) for column in COLUMNS} for one in clean_pages(pages.values())}
    peer = {label["url"]: by_trafilatura(pages[label["url"]]) for label in labels}

    print("| Column | Pages | denoise | trafilatura | Pages that state it | denoise | trafilatura |")
    for column in COLUMNS:
        decided = [label for label in labels if column in label]
        stated = [label for label in decided if None not in label[column]]
        cells = [
            cell
            for chosen in (decided, stated)
            for cell in (str(len(chosen)), share_right(ours, chosen, column), share_right(peer, chosen, column))
        ]
        print(f"| `{column}` | {' | '.join(cells)} |")
        for label in decided if options.misses else ():
            if not is_right(value := ours.get(label["url"], {}).get(column), label[column]):
                print(f"    {label['url']}: {value}, not {label[column][0]}")


if __name__ == "__main__":
    main()
