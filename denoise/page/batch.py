"""A batch of parsed pages: their elements as columns, and their leaves."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

import numpy as np

from denoise.arrays import Bools, Ints, running_total
from denoise.config import Site
from denoise.crawl.records import Capture
from denoise.page.declared import Declared, read_declared
from denoise.page.elements import Elements
from denoise.page.embedded import EMBEDDED
from denoise.page.leaves import cut_leaves
from denoise.page.markup import Markup, serialise
from denoise.page.reading import Reading
from denoise.page.runs import Runs
from denoise.page.selectors import KEEP, Selection, select
from denoise.page.tags import BLOCK, CODES
from denoise.page.tree import Element, PageError, parse_tree
from denoise.page.urls import host_of, site_settings
from denoise.page.visibility import find_hidden

# A leaf takes about 3 kB of memory while it is measured.
MAX_LEAVES = 300_000
_WITHOUT_DIGITS = dict.fromkeys(b"0123456789")


class PageBatch:
    """Array operations have a fixed cost, so pages are handled a few dozen at a time. None affects another."""

    def __init__(self, captures: Sequence[Capture], roots: Iterable[Element], sites: Mapping[str, Site]) -> None:
        self.captures = captures
        serialised, self.declared, selections = _read_trees(captures, roots, sites)
        self._paths: dict[int, str] = {}
        self.elements = elements = Elements(Markup(serialised))
        self.hrefs = elements.markup.attribute("href")

        is_link = np.zeros(len(elements), bool)
        is_link[self.hrefs.element] = elements.tag[self.hrefs.element] == CODES["a"]
        # The closest <a> round each element, or -1.
        self.link = link = elements.nearest(is_link)
        link[~is_link[link]] = -1
        # For each page, a warning about each of its site's selectors that it has no match for.
        self.unmatched = [selection.unmatched for selection in selections]
        selected = np.zeros(len(elements), np.int8)
        for first, selection in zip(elements.page_bounds.tolist(), selections, strict=False):
            for element, verdict in selection.verdicts.items():
                selected[first + element] = verdict
        self.runs = runs = Runs.of(elements)
        self.hidden = find_hidden(elements, runs, link, shown=selected == KEEP)
        self.reading = Reading(elements, runs, self.hidden, link)
        self.leaves = cut_leaves(elements, runs, self.reading, link, overridden=selected != 0)
        if len(self.leaves) > MAX_LEAVES:
            raise PageError("too_many_leaves", f"the page has more than {MAX_LEAVES:,} separate pieces of text")
        # KEEP or DROP for each leaf that a site's selectors decide, else 0. The innermost selector wins.
        self.verdict: Ints = selected[elements.nearest(selected != 0)[self.leaves.element]]

    @classmethod
    def of(cls, captures: Sequence[Capture]) -> "PageBatch":
        return cls(captures, map(parse_tree, captures), {})

    @cached_property
    def leaves_before_tag(self) -> Ints:
        starts_leaf = np.zeros(len(self.elements.markup.start), bool)
        starts_leaf[self.leaves.first_tag] = True
        return running_total(starts_leaf)

    @cached_property
    def first_leaf(self) -> Ints:
        """The leaves that start in element `e` are `first_leaf[e]` to `end_leaf[e] - 1`, counted in the batch."""
        return self.leaves_before_tag[self.elements.open_tag]

    @cached_property
    def end_leaf(self) -> Ints:
        return self.leaves_before_tag[self.elements.close_tag]

    @cached_property
    def has_embedded_text(self) -> Bools:
        """For each page, whether some of its leaves come from scripts' data, or from elsewhere in its bytes."""
        articles = self.elements.markup.having(EMBEDDED)
        articles = articles[self.end_leaf[articles] > self.first_leaf[articles]]
        return np.bincount(self.elements.page[articles], minlength=len(self.captures)) > 0

    def path_of(self, element: int) -> str:
        """An element's path for people to read, such as `body > div.story > p`."""
        steps = []
        at = element
        while not self.elements.is_root[at] and at not in self._paths:
            if at == element or BLOCK[self.elements.tag[at]]:
                steps.append(at)
            at = int(self.elements.parent[at])
        path = self._paths.get(at, "")
        for step in reversed(steps):
            label = _label(self.elements.start_tag(step).decode())
            path = f"{path[-1000:]} > {label}" if path else label
            if BLOCK[self.elements.tag[step]]:
                self._paths[step] = path
        return path


def _read_trees(
    captures: Sequence[Capture], roots: Iterable[Element], sites: Mapping[str, Site]
) -> tuple[list[bytes], list[Declared], list[Selection]]:
    """A tree is read a third faster right after it is parsed. They are freed together, which is faster too."""
    trees, serialised, declared, selections = [], [], [], []
    for capture, root in zip(captures, roots, strict=True):
        trees.append(root)
        serialised.append(serialise(root))
        declared.append(read_declared(root, capture.url))
        selections.append(select(root, site_settings(host_of(capture.url), sites)))
    return serialised, declared, selections


def _label(start_tag: str) -> str:
    tag = start_tag[1:-1].removesuffix("/").partition(" ")[0]
    for attribute, sign in ((' class="', "."), (' id="', "#")):
        value = start_tag.partition(attribute)[2].partition('"')[0]
        if tag != "body" and (name := value.lstrip().partition(" ")[0][:60].translate(_WITHOUT_DIGITS)):
            return f"{tag}{sign}{name}"
    return tag
