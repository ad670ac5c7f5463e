"""A page's structured fields: its product, posts, comments, breadcrumbs and next page."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from types import MappingProxyType

from denoise.fields.breadcrumbs import breadcrumbs_of
from denoise.fields.next_page import next_url_of
from denoise.fields.offers import declares_product
from denoise.fields.posts import Discussion, comments_of, posts_of
from denoise.fields.product import Product, offers_to_buy, product_of
from denoise.metadata import Metadata, country_of
from denoise.metadata.dates import Locale
from denoise.page.page import Page
from denoise.page.selectors import KEEP
from denoise.page_types import CONTENT_TYPES

_ADDRESS_OF_THREAD = re.compile(r"(?i)(?:view|show)(?:topic|thread)|/thread-\d+-\d|/threads/|[?&]topic=\d")


@dataclass(frozen=True)
class Fields:
    product: Product | None
    thread: Discussion
    comments: Discussion
    breadcrumbs: list[str]
    next_url: str | None
    # Where they stand, which the page may have in common with others of its site.
    habits: list[str]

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
        """The kept leaves without the comments, and without the posts' times, whose words change as they age."""
        kept = kept.copy()
        for leaf in chain(self.thread.times, *self.comments.stretches):
            kept[leaf] = kept[leaf] and page.leaves[leaf].verdict == KEEP
        return kept


def read_fields(
    page: Page,
    page_type: str,
    scores: Sequence[float],
    metadata: Metadata,
    habits: Mapping[str, float] = MappingProxyType({}),
) -> Fields:
    """`scores` and `habits` are as for `read_metadata`."""
    product, thread, comments, own_habits = None, Discussion(), Discussion(), []
    if page_type not in CONTENT_TYPES or not page.leaves:
        return Fields(product, thread, comments, [], None, own_habits)
    locale = Locale(metadata.language, country_of(page.declared, page.capture))
    if page_type == "forum" or _ADDRESS_OF_THREAD.search(page.capture.url):
        thread = posts_of(page, scores, locale, habits)
        own_habits = [thread.habit] if thread.posts else []
    elif page_type == "product" or (
        page_type != "listing" and (declares_product(page.declared) or offers_to_buy(page))
    ):
        product, own_habits = product_of(
            page, metadata.title or "", scores, locale, habits, is_sure=page_type == "product"
        )
    if page_type not in ("forum", "listing") and not product and not thread.posts:
        comments = comments_of(page, scores, locale)
    return Fields(product, thread, comments, breadcrumbs_of(page), next_url_of(page), own_habits)
