"""`denoise explain`: one page that shows why each leaf of a document was kept or dropped."""

from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from denoise.config import Config
from denoise.errors import UsageError
from denoise.page.urls import site_of
from denoise.pipeline.explain import explain
from denoise.pipeline.learn import stored_profile
from denoise.pipeline.pending import PendingPage
from denoise.pipeline.resources import Resources
from denoise.report.fields import described_fields
from denoise.report.lookup import capture_of, find_entry
from denoise.report.pages import render_page
from denoise.store.run import StoredRun


class Band(NamedTuple):
    """Neighbouring leaves with the same fate. `start` and `size` are percentages of the page's text."""

    first_leaf: int
    kept: bool
    start: float
    size: float


def explain_url(run: StoredRun, url: str, config: Config, output: Path, html_file: Path | None = None) -> None:
    """Clean the page again with its site's stored profile, and write what was seen."""
    entry = find_entry(run, url)
    capture = capture_of(run, entry["url"] if entry else url, entry, html_file)
    resources = Resources.load(config)
    explanation = explain(
        PendingPage(capture, stored_profile(run, site_of(capture.url, run.config.sites), resources), resources)
    )
    page = render_page(
        "explain.html",
        **vars(explanation),
        bands=_bands(explanation.document["leaves"]),
        fields=described_fields(explanation.document),
        method=config.method,
        has_other_settings=config != run.config,
        entry=entry,
        source=html_file or f"{capture.source_file} at {capture.offset}",
    )
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
        output.write_text(page, encoding="utf-8")
    except OSError as error:
        raise UsageError(f"--output: cannot write {output}: {error.strerror}") from error


def _bands(leaves: list[dict[str, Any]]) -> list[Band]:
    whole = sum(len(leaf["text"]) for leaf in leaves) or 1
    bands, start = [], 0.0
    for kept, group in groupby(leaves, key=lambda leaf: leaf["kept"]):
        members = list(group)
        size = 100 * sum(len(leaf["text"]) for leaf in members) / whole
        bands.append(Band(members[0]["leaf_index"], kept, start, size))
        start += size
    return bands
