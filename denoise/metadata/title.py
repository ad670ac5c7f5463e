"""The page's own title: the part of its declared titles that it also shows as a headline."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from denoise.metadata.byline import Text
from denoise.page.declared import Declared, tidy, type_of

_MAX_PARTS = 6
_SHORT_TITLE = 12
_NOT_LETTERS = re.compile(r"[\W_]+")
_HOST = re.compile(r"//(?:www\.)?([^/:?#]+)")
# Chinese titles put no spaces round a separator.
_SEPARATOR = re.compile(
    r"( [-–—·•⋅»«›>/~:]{1,3} |::+ | ?[|｜丨]+ ?"
    r"| ?(?:_+|-+|—(?!—)(?<!——)|::) ?(?=[\u3040-\u9fff])|(?<=[\u3040-\u9fff？！”》）])(?:_+|-+) ?)"
)


def letters(text: str) -> str:
    """A form for comparing texts whatever their case, spacing and punctuation."""
    return _NOT_LETTERS.sub("", text).lower()


@dataclass(frozen=True, slots=True)
class SiteNames:
    """The ways in which a site names itself. Text without letters counts as one."""

    names: set[str]

    @classmethod
    def of(cls, declared: Declared, url: str) -> "SiteNames":
        names = declared.values("og:site_name", "application-name", "sitename")
        names += [name for node in declared.nodes if type_of(node) == "WebSite" for name in declared.names(node)]
        labels = host[1].split(".")[-5:] if (host := _HOST.search(url)) else []
        names += ["".join(labels[i:]) for i in range(len(labels) - 1)]
        names += labels[-3:-1] if len(labels) > 2 and len(labels[-2]) <= 3 else labels[-2:-1]
        return cls({"", *(letters(name).removeprefix("the") for name in names)})

    def __contains__(self, text: str) -> bool:
        return letters(text).removeprefix("the").removeprefix("www") in self.names


def title_of(declared: Declared, site: SiteNames, text: Text) -> str:
    """The title as the page shows it, which may be empty or end in the mark of a link to itself."""
    shared = declared.first("og:title", "twitter:title") or next(declared.linked("headline"), "")
    headings = [line for _, line in declared.headings if line]
    if shared in headings and shared not in site and not _SEPARATOR.search(shared):
        return shared
    by_letters = {letters(line): line for line in headings}
    best, best_weight, is_shown = None, 0.0, False
    for title in dict.fromkeys((shared, declared.title)):
        # A title for sharing that differs from <title> has usually lost the site's name already.
        for candidate, weight in _candidates(title, site, is_bare=title != declared.title):
            heading = by_letters.get(letters(candidate)) if headings else None
            place = text.find(heading or candidate)
            weight += (0.3 if heading else 0) + (0 if place is None else 1.3 * text.scores.item(place))
            if weight > best_weight:
                best, best_weight, is_shown = heading or candidate, weight, place is not None
    if best and not is_shown:
        best = next((line for line in headings if _is_better(line, best) and _is_content(line, text)), best)
    return best or _shown_title(headings, site, text) or declared.title or shared


def _candidates(title: str, site: SiteNames, *, is_bare: bool) -> Iterator[tuple[str, float]]:
    """Runs of a title's parts, each weighed by how likely it is the headline before the page is looked at."""
    pieces = _SEPARATOR.split(title, _MAX_PARTS)
    own = [i for i in range(0, len(pieces), 2) if pieces[i] not in site]
    if not own:
        return
    first, last = own[0], own[-1]
    whole = "".join(pieces[first : last + 1])
    if first < last and whole in site:
        return
    longest = max(len(pieces[i]) for i in own)
    for i in own:
        share = len(pieces[i]) / longest
        yield pieces[i].strip(), max(0.8 + share, 1.4) if i == first else share
        if first < i < last:
            yield "".join(pieces[first : i + 1]), 1.0
    if first < last:
        yield whole, 1.9 if is_bare and "|" not in whole else 1.0


def _is_better(heading: str, title: str) -> bool:
    """A short title names a section or the site. One that runs on after the heading has their names added."""
    if len(title) < _SHORT_TITLE:
        return len(heading) > len(title) and not heading.startswith(title)
    return len(heading) >= _SHORT_TITLE and title.startswith(heading)


def _is_content(line: str, text: Text) -> bool:
    return (place := text.find(line)) is not None and text.scores.item(place) >= 0.5


def _shown_title(headings: list[str], site: SiteNames, text: Text) -> str | None:
    """For a page whose declared titles are missing, or name only the site."""
    opening = [line for i in text.content[:1] if len(line := tidy(text.lines[i])) <= 120 and line[-1:] not in ".。"]
    return next((line for line in (*headings, *opening) if line not in site), None)
