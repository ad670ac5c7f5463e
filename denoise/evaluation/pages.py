"""Labelled pages beside what a run made of them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.dataset as ds

from denoise.crawl.labelled import Labelled, read_labelled
from denoise.crawl.reading import read_captures
from denoise.crawl.records import Capture
from denoise.errors import DenoiseError, UsageError
from denoise.page.page import read_page
from denoise.page.tree import PageError
from denoise.page.urls import doc_id_of, site_of
from denoise.page.words import find_words
from denoise.site.keywords import Segmenter, find_keywords
from denoise.store.corpus import read_table
from denoise.store.run import StoredRun


@dataclass(frozen=True)
class ScoredPage:
    url: str
    site: str
    topic: str | None
    gold: str | None
    # All its visible text; None if the page cannot be read.
    raw: str | None
    # The run's text and title; None if the run has no such page.
    cleaned: str | None
    title: str | None
    headlines: tuple[str, ...]


def read_pages(run: StoredRun, gold: str) -> list[ScoredPage]:
    """The labelled pages in order of URL, each with its newest capture in the run."""
    urls = [labelled.url for labelled in read_labelled(gold, run.config) if labelled.gold or labelled.topic]
    if not urls:
        raise UsageError(f"{gold} has no labelled page: its column 'gold' is empty")
    documents = run.dataset("documents")
    columns = ["url", "title", "text", "source_file", "offset"]
    found = [documents.to_table(columns=columns, filter=ds.field("url").isin(urls) & ~ds.field("superseded"))]
    if run.manifest.has_corpus:
        # A page that was skipped as unchanged is only there.
        found.insert(0, read_table(run, doc_ids=pa.array(map(doc_id_of, urls))).read_all().select(columns))
    if not (by_url := {row["url"]: row for table in found for row in table.to_pylist()}):
        examples = run.dataset("index").head(1, columns=["url"])["url"].to_pylist()
        raise UsageError(f"no URL of {gold}, such as {urls[:1]}, is among those of {run.location}, such as {examples}")
    return sorted(_pages(run, gold, by_url), key=lambda page: page.url)


def terms(text: str | None) -> list[int]:
    """A hash of each keyword, in order."""
    words = find_words(text or "")
    keywords = find_keywords(words, words.hashes, np.array([0, words.count], np.int32).data, Segmenter())
    return [keyword for keyword in np.asarray(keywords).view(np.int64).tolist() if keyword]


def _pages(run: StoredRun, gold: str, documents: dict[str, dict[str, Any]]) -> Iterator[ScoredPage]:
    # The file is read a second time so that only one batch of its HTML is ever in memory.
    for labelled in read_labelled(gold, run.config):
        if labelled.gold or labelled.topic:
            document = documents.get(labelled.url, {})
            raw, headings = _visible_text(_capture_of(labelled, document, run))
            title = document.get("title")
            site = labelled.site or site_of(labelled.url, run.config.sites)
            headlines = (*headings, title) if title else headings
            yield ScoredPage(
                labelled.url, site, labelled.topic, labelled.gold, raw, document.get("text"), title, headlines
            )


def _capture_of(labelled: Labelled, document: dict[str, Any], run: StoredRun) -> Capture | None:
    if labelled.capture or not document:
        return labelled.capture
    try:
        (capture,) = read_captures(document["source_file"], [document["offset"]], run.config)
    except DenoiseError as error:
        raise UsageError(f"the labels hold no 'html' for {labelled.url}, and its archive is needed: {error}") from error
    return capture if isinstance(capture, Capture) else None


def _visible_text(capture: Capture | None) -> tuple[str | None, tuple[str, ...]]:
    """The page's leaves, and the text of each <h1>."""
    if capture is None:
        return None, ()
    try:
        page = read_page(capture)
    except PageError:
        return None, ()
    headings = tuple("".join(map(str, heading.itertext())) for heading in page.nodes[0].element.iter("h1"))
    return "\n".join(leaf.text for leaf in page.leaves), headings
