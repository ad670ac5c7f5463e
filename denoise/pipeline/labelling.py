"""The pages to train on: those that come with a gold text, and those that their site's selectors label."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from heapq import nsmallest
from itertools import compress

from denoise.config import Config
from denoise.crawl.labelled import read_labelled
from denoise.crawl.listing import list_inputs
from denoise.crawl.planning import Split
from denoise.crawl.reading import read_split
from denoise.crawl.records import Capture
from denoise.errors import UsageError
from denoise.model.training.examples import Example
from denoise.page.page import read_page
from denoise.page.tree import PageError
from denoise.page.urls import doc_id_of, host_of, site_settings
from denoise.page_types import CONTENT_TYPES
from denoise.pipeline.examine import examine
from denoise.pipeline.pending import PendingPage
from denoise.pipeline.resources import Resources

# More pages of one template teach nothing new.
_PAGES_OF_A_SITE = 100


@dataclass(frozen=True)
class Labelling:
    examples: list[Example]
    # Sentences about what the user may have meant otherwise.
    warnings: list[str]


def label_pages(labelled: Sequence[str], crawls: Sequence[str], resources: Resources) -> Labelling:
    """A gold text comes before selectors. Pages with neither still show their site's template."""
    config = resources.config
    examples = {capture.url: Example(capture, None) for capture in _of_selected_sites(crawls, config)}
    examples |= {example.capture.url: example for file in labelled for example in read_examples(file, config)}
    readable = {url: example for url, example in examples.items() if _is_readable(example.capture)}
    warnings = [f"{len(examples) - len(readable):,} pages cannot be parsed"] * (len(readable) < len(examples))

    selected = [
        e.capture for e in readable.values() if not e.gold and site_settings(e.host, config.sites).has_selectors
    ]
    tried, missed = Counter(host_of(capture.url) for capture in selected), Counter[tuple[str, str]]()
    for capture in selected:
        found = examine(PendingPage(capture, None, resources))
        if any(leaf.verdict for leaf in found.page.leaves):
            gold = "\n".join(leaf.text for leaf in compress(found.page.leaves, found.kept))
            readable[capture.url] = replace(readable[capture.url], gold=gold)
        missed.update((host_of(capture.url), warning) for warning in found.page.unmatched)
    warnings += [f"{host}: {warning}, on {pages} of {tried[host]} pages" for (host, warning), pages in missed.items()]
    if not any(example.gold for example in readable.values()):
        advice = (
            "no page is labelled: give Parquet with 'url', 'html' and 'gold', or --crawl and selectors for its sites"
        )
        raise UsageError("; ".join([advice, *warnings]))
    return Labelling(list(readable.values()), warnings)


def read_examples(file: str, config: Config) -> Iterator[Example]:
    for page in read_labelled(file, config):
        if page.page_type not in (None, *CONTENT_TYPES):
            raise UsageError(f"{file} calls {page.url} {page.page_type!r}; the types are: {', '.join(CONTENT_TYPES)}")
        if page.capture and page.capture.kind == "html":
            yield Example(page.capture, page.gold, page.page_type)


def _of_selected_sites(crawls: Sequence[str], config: Config) -> list[Capture]:
    by_host: dict[str, list[Capture]] = defaultdict(list)
    for file in list_inputs(crawls, config) if crawls else ():
        for record in read_split(Split(file.uri, 0, file.size), config):
            if isinstance(record, Capture) and record.kind == "html":
                host = host_of(record.url)
                if site_settings(host, config.sites).has_selectors:
                    by_host[host] = nsmallest(
                        _PAGES_OF_A_SITE, [*by_host[host], record], key=lambda c: doc_id_of(c.url)
                    )
    return [capture for captures in by_host.values() for capture in captures]


def _is_readable(capture: Capture) -> bool:
    try:
        read_page(capture)
    except PageError:
        return False
    return True


def with_types(examples: list[Example], resources: Resources) -> list[Example]:
    """A new model must learn page types too. If the labels have none, it learns the present model's."""
    if any(example.page_type for example in examples):
        return examples
    types = (examine(PendingPage(example.capture, None, resources)).outcome.page_type for example in examples)
    return [
        replace(e, page_type=kind if kind in CONTENT_TYPES else None) for e, kind in zip(examples, types, strict=True)
    ]
