"""What a page says about itself: title, author, dates, language, description, address and indexing."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from types import MappingProxyType

from denoise.crawl.records import Capture
from denoise.crawl.robots import ALWAYS, barred_from
from denoise.metadata.author import Credit, author_of
from denoise.metadata.byline import Byline, find_prose, has_own_date, place_habit
from denoise.metadata.dates import Locale, country_by_order, has_year_last
from denoise.metadata.language import language_of
from denoise.metadata.lines import PageLines
from denoise.metadata.published import Day, Days, day_habit
from denoise.metadata.site_names import SiteNames
from denoise.metadata.title import Titles
from denoise.page.declared import Declared
from denoise.page.page import Page
from denoise.page.urls import absolute_url, host_of

MAX_URL = 2048
_NO_MODIFIED = "no-modified"


@dataclass(frozen=True, slots=True)
class Metadata:
    """The fields of schemas.METADATA, where None is unknown, and then what the pipeline needs to know about them."""

    title: str | None
    author: str | None
    published: date | None
    modified: date | None
    language: str | None
    description: str | None
    canonical_url: str | None
    noindex: bool
    # When the page's own tags take it out of search results. Its headers can change without it.
    barred_from: datetime | None
    # What this page may have in common with others of its site, such as a part of its title.
    # Empty once the site's habits are known.
    habits: tuple[str, ...]
    # Whether the same page, captured at another time, could give other values.
    is_provisional: bool
    # Whether a date was looked for in its scripts.
    rests_on_scripts: bool


def read_metadata(
    page: Page,
    scores: Sequence[float],
    habits: Mapping[str, float] = MappingProxyType({}),
    *,
    page_type: str = "article",
) -> Metadata:
    """`scores` has the probability that each of the page's leaves is content.

    `habits` has the share of the site's sampled pages that gave each of `Metadata.habits`.
    """
    declared, capture, lines = page.declared, page.capture, PageLines(page, scores)
    site, prose = SiteNames.of(declared, capture.url), find_prose(lines)
    language = language_of(lines, declared.language or capture.language)
    titles = Titles(declared, lines, prose)
    title = titles.best(site, habits, page_type)
    # The bylines of a listing are those of its items. A notice that is a list of names or files has its own.
    is_listing = page_type == "listing" and not has_own_date(lines, title.line)
    byline = Byline(lines) if is_listing else Byline.of(lines, title.line, prose)
    if page_type == "product":
        # The names and dates after a product's description are its reviewers'.
        byline.closing = range(0)
    author = author_of(declared, site, byline, habits, language)
    days = Days(declared, capture, byline, Locale(language, _country(declared, capture, byline)))
    published = Day(None) if is_listing else days.published(habits, is_article=page_type == "article")
    modified = days.modified(published.day, is_rare=habits.get(_NO_MODIFIED) == 1)
    barred = barred_from("\n".join(declared.values("robots")))
    return Metadata(
        title=title.text or None,
        author="; ".join(author.names) or None,
        published=published.day,
        modified=modified.day,
        language=language,
        description=declared.first("description", "og:description", "twitter:description") or None,
        canonical_url=_canonical_url(page, lines.canonical_link()),
        noindex=ALWAYS in (barred, barred_from(capture.robots)),
        barred_from=barred,
        habits=() if habits else (*titles.habits(title), *_byline_habits(byline, author, published, modified)),
        is_provisional=days.has_refused,
        rests_on_scripts=days.has_read_scripts,
    )


def _byline_habits(byline: Byline, author: Credit, published: Day, modified: Day) -> Iterator[str]:
    if author.line is not None:
        yield place_habit(byline.lines, "author", author.line)
    if published.line is not None:
        yield place_habit(byline.lines, "published", published.line)
    if published.day:
        yield day_habit(published.day)
    if not modified.day:
        yield _NO_MODIFIED


def _country(declared: Declared, capture: Capture, byline: Byline) -> str | None:
    """What the page's dates show, or else the site's."""
    if has_year_last(byline.text(byline.below)) and (shown := country_by_order("\n".join(byline.lines.texts))):
        return shown
    return country_of(declared, capture)


def country_of(declared: Declared, capture: Capture) -> str | None:
    """The host's comes first, since much software declares "en-US" unless it is told otherwise."""
    ending = host_of(capture.url).rpartition(".")[2]
    if len(ending) == 2:
        return ending
    return "us" if ending in ("gov", "edu") else (declared.language or "")[3:5].lower() or None


def _canonical_url(page: Page, link: str) -> str | None:
    canonical = absolute_url(page.declared.base_url, link) if link else page.capture.canonical
    return canonical if canonical and canonical.startswith("http") and len(canonical) <= MAX_URL else None
