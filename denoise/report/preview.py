"""`denoise preview`: the lines that other settings would add to a site's pages, and remove from them."""

from collections import Counter
from collections.abc import Iterator
from functools import cache, partial
from heapq import nsmallest
from itertools import islice
from operator import itemgetter
from typing import NamedTuple

import pyarrow.compute as pc
import pyarrow.dataset as ds
from rich.console import Console
from rich.text import Text

from denoise.config import Config
from denoise.crawl.records import Capture
from denoise.crawl.rereading import still_archived
from denoise.errors import UsageError
from denoise.pipeline.extract import rows_of
from denoise.pipeline.learn import stored_profile
from denoise.pipeline.pending import PendingPage
from denoise.pipeline.resources import Resources
from denoise.report.lookup import POINTER
from denoise.report.terminal import printable
from denoise.site.names import SiteName
from denoise.store.run import StoredRun

_SHOWN_LINES, _SHOWN_CHARS = 10, 160
# Some archives may be gone, so more pages are tried than are wanted.
_TRIES_FOR_A_PAGE = 50
_FACTS = ("title", "author", "published", "page_type")


class Line(NamedTuple):
    sign: str
    text: str


def preview_site(run: StoredRun, site: str, config: Config, *, limit: int, full: bool) -> None:
    """Clean some of the site's pages with the run's settings and with `config`, and print the difference."""
    name, index = SiteName.of(site, run.config), run.dataset("index")
    distinct = (each for batch in index.to_batches(["site"]) for each in pc.unique(batch["site"]).to_pylist())
    sites = set(filter(name.covers, distinct))
    if not sites:
        raise UsageError(f"{run.location} knows no page of {site}; its report lists the largest sites")
    of_sites = ds.field("site").isin(sites)
    pages = list(islice(_archived_pages(run, of_sites, limit), limit))
    if not pages:
        raise UsageError(f"the archives of {site} are gone; `denoise explain --html FILE` takes a saved page")

    before, after = _Cleaner(run, run.config), _Cleaner(run, config)
    changes = {page.url: _difference(before.lines(page, of), after.lines(page, of)) for of, page in pages}
    changes = {url: lines for url, lines in changes.items() if lines}
    console, pages_with = Console(), Counter(line for lines in changes.values() for line in dict.fromkeys(lines))
    if shared := [Line(sign, f"[{n} pages] {text}") for (sign, text), n in pages_with.most_common() if n > 1]:
        _print(console, "On several pages", shared, full)
    for url, lines in changes.items():
        if own := [line for line in lines if pages_with[line] == 1]:
            _print(console, url, own, full)
    signs = Counter(line.sign for lines in changes.values() for line in lines)
    console.print(
        f"{len(changes):,} of {len(pages):,} pages would change: {signs['-']:,} lines removed, {signs['+']:,} added. "
        f"The site has {index.count_rows(of_sites):,} pages.",
        highlight=False,
        soft_wrap=True,
    )


class _Cleaner:
    def __init__(self, run: StoredRun, config: Config) -> None:
        self._resources = Resources.load(config)
        self._profile_of = cache(partial(stored_profile, run, resources=self._resources))

    def lines(self, page: Capture, site: str) -> list[str]:
        row = rows_of(PendingPage(page, self._profile_of(site), self._resources), for_history=False)[0]
        if row["outcome"] != "page":
            return [f"(rejected: {row['message']})"]
        facts = [f"({name}: {row[name]})" for name in _FACTS if row[name]]
        facts += [f"(warning: {warning})" for warning in row["warnings"]]
        return [*facts, *filter(str.strip, row["text"].split("\n"))]


def _archived_pages(run: StoredRun, of_sites: ds.Expression, limit: int) -> Iterator[tuple[str, Capture]]:
    """Each with its site. `doc_id` is a hash, so the choice is spread over the site, and is the same each time."""
    batches = run.dataset("index").to_batches([*POINTER, "doc_id", "site"], of_sites & ds.field("offset").is_valid())
    rows = (row for batch in batches for row in batch.to_pylist())
    pointers = nsmallest(limit * _TRIES_FOR_A_PAGE, rows, itemgetter("doc_id"))
    for first in range(0, len(pointers), limit):
        for pointer, page in still_archived(pointers[first : first + limit], run.config):
            yield pointer["site"], page


def _difference(before: list[str], after: list[str]) -> list[Line]:
    removed, added = Counter(before) - Counter(after), Counter(after) - Counter(before)
    return [*(Line("-", text) for text in removed.elements()), *(Line("+", text) for text in added.elements())]


def _print(console: Console, heading: str, lines: list[Line], full: bool) -> None:
    console.print(Text(printable(heading), "bold"), soft_wrap=True)
    for sign, colour in (("-", "red"), ("+", "green")):
        texts = [line.text for line in lines if line.sign == sign]
        for text in texts if full else texts[:_SHOWN_LINES]:
            shown = text if full or len(text) <= _SHOWN_CHARS else f"{text[:_SHOWN_CHARS]}…"
            console.print(Text(f"{sign} {printable(shown)}", colour), soft_wrap=True)
        if not full and len(texts) > _SHOWN_LINES:
            console.print(Text(f"{sign} … and {len(texts) - _SHOWN_LINES:,} more; --full shows them", "dim"))
    console.print()
