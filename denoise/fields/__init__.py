"""A page's structured fields: its product, posts, comments, breadcrumbs and next page."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import chain
from types import MappingProxyType

from denoise import views
from denoise.fields.breadcrumbs import breadcrumbs_of
from denoise.fields.markup import declares_article
from denoise.fields.next_page import next_url_of
from denoise.fields.posts import Discussion, comments_of, posts_of, share_of_content
from denoise.fields.product import Product, product_of
from denoise.fields.stamps import clocks_amid_content
from denoise.metadata import Metadata, country_of
from denoise.metadata.dates import Locale
from denoise.page.declared import type_of
from denoise.page.page import Page
from denoise.page.selectors import DROP, KEEP
from denoise.page_types import CONTENT_TYPES

_ADDRESS_OF_THREAD = re.compile(r"(?:view|show)(?:topic|thread)|/thread-\d|/threads/|\b(?:topic=|tid[=-])\d")
_IN_A_FORUM = re.compile(r"/(?:bbs|forums?)[./]")
_TYPES_OF_THREAD = ("DiscussionForumPosting", "QAPage")
# So many people must have written on a page that is not announced as a thread.
_CROWD = 4


@dataclass
class Fields:
    product: Product | None = None
    leaves_of_product: list[int] = field(default_factory=list)
    thread: Discussion = field(default_factory=Discussion)
    comments: Discussion = field(default_factory=Discussion)
    breadcrumbs: list[str] = field(default_factory=list)
    next_url: str | None = None
    # Where they stand, which the page may have in common with others of its site.
    habits: list[str] = field(default_factory=list)

    @property
    def is_provisional(self) -> bool:
        """Whether the same page, captured at another time, could give other values."""
        return self.thread.is_provisional or self.comments.is_provisional

    def columns(self) -> dict[str, object]:
        """The values of schemas.FIELDS."""
        return {
            "product": self.product,
            "posts": self.thread.posts or None,
            "comments": self.comments.posts or None,
            "breadcrumbs": self.breadcrumbs or None,
            "next_url": self.next_url,
        }

    def narrow(self, page: Page, kept: list[bool]) -> list[bool]:
        """The kept leaves with a product's price, stock and code, and without comments and the times of posts."""
        kept = kept.copy()
        for leaf in self.leaves_of_product:
            kept[leaf] = page.leaves[leaf].verdict != DROP
        # The words of a time change as it ages, and would change the text.
        for leaf in chain(self.thread.times, *self.comments.stretches):
            kept[leaf] = kept[leaf] and page.leaves[leaf].verdict == KEEP
        return kept


def read_fields(
    page: Page,
    page_type: str,
    scores: views.Doubles,
    metadata: Metadata,
    habits: Mapping[str, float] = MappingProxyType({}),
) -> Fields:
    """`scores` and `habits` are as for `read_metadata`."""
    if page_type not in CONTENT_TYPES or not page.leaves:
        return Fields()
    locale = Locale(metadata.language, country_of(page.declared, page.capture))
    fields = Fields(breadcrumbs=breadcrumbs_of(page), next_url=next_url_of(page, page_type, scores))
    fields.thread = _thread(page, page_type, scores, locale, habits)
    if fields.thread.posts:
        fields.habits = [fields.thread.habit]
    elif page_type != "forum":
        if sale := product_of(page, page_type, metadata.title or "", scores, locale, habits):
            fields.product, fields.leaves_of_product, fields.habits = sale
        elif page_type != "listing":
            fields.comments = comments_of(page, scores, locale)
    return fields


def _thread(
    page: Page, page_type: str, scores: views.Doubles, locale: Locale, habits: Mapping[str, float]
) -> Discussion:
    """One long post reads like an article, and many short ones like a listing. So other types are tried too."""
    if page_type == "forum":
        return posts_of(page, scores, locale, habits)
    if _is_announced_as_thread(page, page_type):
        fewest_authors = 1
    elif page_type == "article" and _looks_like_a_thread(page, scores) and not comments_of(page, scores, locale).posts:
        fewest_authors = _CROWD
    else:
        return Discussion()
    thread = posts_of(page, scores, locale, habits)
    has_authors = len({post["author"] for post in thread.posts} - {None}) >= fewest_authors
    return thread if has_authors and share_of_content(page, chain(*thread.stretches), scores) > 0.7 else Discussion()


def _is_announced_as_thread(page: Page, page_type: str) -> bool:
    is_declared = any(type_of(work) in _TYPES_OF_THREAD for work in page.declared.works)
    url = page.capture.url
    return bool(is_declared or _ADDRESS_OF_THREAD.search(url) or (page_type != "listing" and _IN_A_FORUM.search(url)))


def _looks_like_a_thread(page: Page, scores: views.Doubles) -> bool:
    return not declares_article(page.declared) and clocks_amid_content(page, scores) >= _CROWD
