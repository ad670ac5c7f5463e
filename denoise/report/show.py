"""`denoise show`: a few documents or tables of a run, in the terminal."""

from collections.abc import Sequence
from itertools import islice
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from denoise.report.fields import described_fields
from denoise.report.terminal import printable
from denoise.store.corpus import read_table
from denoise.store.run import StoredRun
from denoise.store.schemas import FIELDS

_MOST_SEARCHED = 100_000
_PREVIEW_CHARS, _PREVIEW_POSTS = 800, 3
_PREVIEW_ROWS, _PREVIEW_COLUMNS, _PREVIEW_CELL = 8, 10, 60


def show_documents(
    run_dir: str, *, limit: int = 3, match: str | None = None, markdown: bool = False, full: bool = False
) -> None:
    """Print the first documents whose URL contains `match`."""
    body = "markdown" if markdown else "text"
    columns = ["url", "title", "author", "published", "language", "duplicate_of", "warnings", body, *dict(FIELDS)]
    console = Console()
    for document in _first_rows(console, run_dir, "documents", columns, limit, match):
        facts = [document["author"], document["published"], document["language"], *document["warnings"]]
        if document["duplicate_of"]:
            facts.append(f"duplicate of {document['duplicate_of']}")
        _print_heading(console, document["title"] or "(no title)", document["url"], facts)
        _print_fields(console, described_fields(document, None if full else _PREVIEW_POSTS))
        text = document[body]
        shown = text if full else text[:_PREVIEW_CHARS]
        console.print(_plain(shown or "(no text)"), soft_wrap=True)
        _print_rest(console, characters=len(text) - len(shown))


def show_tables(run_dir: str, *, limit: int = 3, match: str | None = None, full: bool = False) -> None:
    """Print the first tables whose URL contains `match`."""
    columns = ["url", "caption", "form", "rows", "header_rows", "regularity_index", "is_sensor", "in_content"]
    console = Console()
    for table in _first_rows(console, run_dir, "tables", columns, limit, match):
        rows = table["rows"]
        facts = [
            table["form"],
            f"{len(rows):,} × {len(rows[0]):,}",
            f"regularity index {table['regularity_index']:.2f}",
            table["is_sensor"] and "sensor data",
            not table["in_content"] and "outside the content",
        ]
        _print_heading(console, table["caption"] or "(no caption)", table["url"], facts)
        shown = rows if full else [[*map(_shortened, row[:_PREVIEW_COLUMNS])] for row in rows[:_PREVIEW_ROWS]]
        console.print(_grid(shown, table["header_rows"]))
        _print_rest(console, rows=len(rows) - len(shown), columns=len(rows[0]) - len(shown[0]))


def _first_rows(
    console: Console, run_dir: str, name: str, columns: list[str], limit: int, match: str | None
) -> list[dict[str, Any]]:
    """Tonight's rows, and then those of the unchanged pages that tonight has left to the corpus."""
    run = StoredRun(run_dir)
    wanted = pc.match_substring(ds.field("url"), match, ignore_case=True) if match else pc.scalar(True)
    rows: list[dict[str, Any]] = run.dataset(name).head(limit, columns, wanted).to_pylist()
    unwritten = run.report["records"]["skipped_by_reason"].get("unchanged", 0)
    if len(rows) < limit and unwritten and run.manifest.format >= 3 and run.manifest.has_corpus:
        shown = pa.array({row["url"] for row in rows}, pa.string())
        is_tonights = (ds.field("last_seen") == run.manifest.night) & ~ds.field("url").isin(shown)
        doc_ids = run.dataset("index").head(_MOST_SEARCHED, ["doc_id"], wanted & is_tonights)["doc_id"]
        stored = read_table(run, name, doc_ids.combine_chunks())
        rows += islice((row for batch in stored for row in batch.select(columns).to_pylist()), limit - len(rows))
    if not rows:
        found = f"No {name} with {match!r} in the URL." if match else f"The run has no {name}."
        console.print(_plain(found + f" {unwritten:,} unchanged pages were not written." * bool(unwritten)))
    return rows


def _print_heading(console: Console, title: str, url: str, facts: Sequence[object]) -> None:
    console.rule(style="dim")
    for line, style in (title, "bold"), (url, "cyan"), (" · ".join(str(fact) for fact in facts if fact), "dim"):
        console.print(_plain(" ".join(line.split()), style), soft_wrap=True)
    console.print()


def _print_fields(console: Console, fields: list[tuple[str, str]]) -> None:
    for name, value in fields:
        console.print(_plain(f"{name}: ", "dim") + _plain(value), soft_wrap=True)
    if fields:
        console.print()


def _print_rest(console: Console, **left_out: int) -> None:
    if parts := [f"{unit}: {count:,} more" for unit, count in left_out.items() if count]:
        console.print(_plain(f"… {', '.join(parts)} (--full shows all)", "dim"))


def _grid(rows: list[list[str]], header_rows: int) -> Table:
    grid = Table(box=box.SQUARE, show_header=False, border_style="dim")
    for _ in rows[0]:
        grid.add_column(overflow="fold")
    for number, row in enumerate(rows, 1):
        grid.add_row(
            *map(_plain, row), style="bold" if number <= header_rows else "", end_section=number == header_rows
        )
    return grid


def _shortened(cell: str) -> str:
    return cell if len(cell) <= _PREVIEW_CELL else cell[: _PREVIEW_CELL - 1] + "…"


def _plain(text: str, style: str = "") -> Text:
    """Rich reads markup and emoji codes in a str, but not in a Text."""
    return Text(printable(text), style)
