"""What a later night makes of a change to a page's fields."""

from datetime import timedelta

import pytest

from denoise.history.state import Version
from denoise.pipeline.extract import rows_of
from denoise.pipeline.pending import PendingPage
from tests.fields.pages import (
    BUY,
    FORUM,
    NOW,
    REMARKS,
    SHOP,
    commented_page,
    document,
    fetched,
    linked,
    shop_page,
    thread_page,
)
from tests.pages import news_page, resources

NEWS = "https://harbour.example/news/ferry"
PRAISE = ("Ada", "2 hours ago", "About time too, we waited all of last August.")
DOUBT = ("Ben", "1 hour ago", "And who is going to pay for the second crew?")


def declared(price):
    return shop_page(BUY, linked({"@type": "Product", "name": "Brass storm lantern", "offers": {"price": price}}))


def microdata(state):
    marks = f'<meta itemprop="price" content="24.50"><link itemprop="availability" href="https://schema.org/{state}">'
    return shop_page(f'<div itemscope itemtype="https://schema.org/Product">{marks}<p class="price">$24.50</p></div>')


def pager(target):
    return thread_page(after=f'<div class="pagination"><b>1</b> <a href="{target}">2</a></div>')


def trail(step):
    steps = [{"position": 1, "name": "News"}, {"position": 2, "name": step}]
    return news_page(linked({"@type": "BreadcrumbList", "itemListElement": steps}))


def difference(earlier, later):
    first, second = (Version(**{name: row.get(name) for name in Version._fields}) for row in (earlier, later))
    return second.difference(first)


CHANGES = {
    "a shown price": (SHOP, shop_page(), shop_page().replace("24.50", "19.90"), "product"),
    "a price in JSON-LD": (SHOP, declared("24.50"), declared("19.90"), "product"),
    "stock in an attribute": (SHOP, microdata("InStock"), microdata("OutOfStock"), "product"),
    "a disabled button": (SHOP, shop_page(), shop_page().replace("<button>", "<button disabled>"), "product"),
    "a first comment": (NEWS, commented_page(), commented_page(PRAISE), "comments"),
    "another comment": (NEWS, commented_page(PRAISE), commented_page(PRAISE, DOUBT), "comments"),
    "a pager's target": (FORUM, pager("?page=2"), pager("page-2"), "fields"),
    "a declared trail": (NEWS, trail("Ferries"), trail("Harbour"), "fields"),
}


@pytest.mark.parametrize(("url", "before", "after", "reason"), CHANGES.values(), ids=CHANGES)
def test_a_changed_field_is_never_skipped_and_has_its_own_reason(url, before, after, reason):
    earlier = document(before, url)
    (later,) = rows_of(
        PendingPage(fetched(after, url), None, resources(), known={earlier["fingerprint"]: {"fit": None}})
    )
    assert later["outcome"] == "page"
    assert difference(earlier, later) == reason


@pytest.mark.parametrize("aged", ["5 hours ago", "Yesterday, 10:00", "2 weeks ago", "10 March 2026, 10:00"])
def test_a_time_that_ages_is_no_change(aged):
    later = NOW + timedelta(days=1)
    for url, make in (NEWS, commented_page), (FORUM, lambda last: thread_page([*REMARKS, last])):
        before, after = make(PRAISE), make((PRAISE[0], aged, PRAISE[2]))
        assert difference(document(before, url), document(after, url, later)) is None


def test_a_page_whose_days_count_from_its_fetch_is_read_each_time():
    assert document(commented_page(PRAISE), NEWS)["fingerprint"] is None
    assert document(thread_page(), FORUM)["fingerprint"] is not None
