"""Small made-up sites, and ways to write them as input and to read a run back."""

import gzip
import json
import random
from collections.abc import Sequence
from dataclasses import asdict, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.dataset as ds
import pyarrow.parquet as pq

from denoise import Page
from denoise.demo.warc import response_record

FIRST_DAY = datetime(2026, 3, 1, 2, tzinfo=UTC)
FOOTER = "Every story is checked by two editors before it appears, and corrections are listed each Friday."
# Where a capture lies in the input is all that may differ between two ways of storing one crawl.
PLACE = ("capture_id", "source_file", "offset")

_WORDS = """river harbour council winter bridge market school garden railway museum farmers engineers opened closed
repaired measured planned delayed visited counted slowly yesterday northern ancient crowded narrow after before beside
under without the a of and in with budget festival library orchard ferry tunnel weather meeting village""".split()  # noqa: SIM905
_DESIGNS = {
    "old": '<div class="menu">{menu}</div><div class="story"><h1>{title}</h1>{body}</div><div id="foot">{foot}</div>',
    "new": "<nav>{menu}</nav><main><article><h1>{title}</h1>{body}</article></main><footer>{foot}</footer>",
    "forum": '<div class="menu">{menu}</div><h1>{title}</h1><section class="posts">{body}</section>{foot}',
}


def page(site: str, number: int, day: int = 0, design: str = "old", edition: int = 0) -> Page:
    words = random.Random(f"{site} {number} {edition}")

    def sentence(length: int) -> str:
        # Compounds give each page words of its own, as real stories have.
        return " ".join("".join(words.choices(_WORDS, k=1 + n % 2)) for n in range(length)).capitalize()

    title = sentence(5)
    body = "".join(f"<p>{sentence(14)}, {sentence(12).lower()}. {sentence(15)}.</p>" for _ in range(3))
    menu = "".join(f'<li><a href="/{name}">{name}</a></li>' for name in ("Home", "News", "Sport", "Contact"))
    content = _DESIGNS[design].format(menu=f"<ul>{menu}</ul>", title=title, body=body, foot=f"<p>{FOOTER}</p>")
    html = f"<html><head><title>{title}</title></head><body>{content}</body></html>"
    return Page(f"https://{site}/{number}", html, "text/html", FIRST_DAY + timedelta(days=day))


def site(name: str, pages: int, first: int = 0, **traits: Any) -> list[Page]:
    return [page(name, number, **traits) for number in range(first, first + pages)]


def blank(pages: Sequence[Page]) -> list[Page]:
    return [replace(page, html="<html><body></body></html>") for page in pages]


def write_parquet(file: Path, pages: Sequence[Page]) -> Path:
    pq.write_table(pa.Table.from_pylist([asdict(page) for page in pages]), file)
    return file


def write_warc(file: Path, pages: Sequence[Page]) -> Path:
    with file.open("wb") as archive:
        for page in pages:
            body = page.html.encode() if isinstance(page.html, str) else page.html
            record = response_record(page.url, body, page.content_type, date=f"{page.fetched_at:%Y-%m-%dT%H:%M:%SZ}")
            archive.write(gzip.compress(record))
    return file


def rows(run: Path, name: str = "documents", without: Sequence[str] = ()) -> list[dict[str, Any]]:
    table = ds.dataset(run / name).to_table()
    kept = table.drop_columns([column for column in without if column in table.column_names])
    return sorted(kept.to_pylist(), key=repr)


def report(run: Path) -> dict[str, Any]:
    return json.loads((run / "report.json").read_text("utf-8"))


def snapshot(folder: Path) -> dict[Path, bytes]:
    return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def replay(*feeds: Path, index: dict | None = None) -> dict[str, tuple[str, str | None]]:
    """The Markdown and the original of each URL, in a search index that has applied these runs or exports."""
    index = dict(index or {})
    for feed in feeds:
        documents = {row["capture_id"]: row for row in rows(feed)}
        for change in rows(feed, "changes"):
            url, before = change["url"], index.pop(change["url"], None)
            if change["action"] != "delete":
                markdown = documents[change["capture_id"]]["markdown"] if change["action"] == "upsert" else before[0]
                index[url] = markdown, change["duplicate_of"]
    return index
