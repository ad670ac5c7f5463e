"""The elements of a page that its site's CSS selectors keep or drop."""

from functools import lru_cache
from typing import NamedTuple

from lxml.cssselect import CSSSelector

from denoise.config import Site
from denoise.page.tree import Element

KEEP, DROP = 1, -1
_ROOT = 0


class Selection(NamedTuple):
    # KEEP or DROP, by an element's number in its page.
    verdicts: dict[int, int]
    # A warning about each selector without a match.
    unmatched: list[str]


def select(root: Element, site: Site) -> Selection:
    selection = Selection({}, [])
    if not site.has_selectors:
        return selection
    number = {element: place for place, element in enumerate(root.iter())}
    for key, verdict in (("only", KEEP), ("keep", KEEP), ("drop", DROP)):
        for selector in getattr(site, key):
            matches = [number[element] for element in _compiled(selector)(root)]
            if not matches:
                selection.unmatched.append(f"{key} matched nothing: {selector}")
            elif key == "only":
                selection.verdicts.setdefault(_ROOT, DROP)
            selection.verdicts.update(dict.fromkeys(matches, verdict))
    return selection


@lru_cache(maxsize=1024)
def _compiled(selector: str) -> CSSSelector:
    return CSSSelector(selector, translator="html")
