"""Dates in unusual forms and places, and those that only seem to be the page's."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from denoise.metadata.dates import Locale
from denoise.metadata.partial_dates import date_in_pieces
from tests.metadata.pages import MENU, article, habits_of, json_ld, metadata

DAY = date(2024, 3, 25)
LINKS = "<li><a href=/more>More</a></li>" * 30


@pytest.mark.parametrize(
    "byline",
    [
        "25.03.2024 - 10.12 Uhr",
        "25. März 2024 / 10.12",
        "25.03.2024 - 27.03.2024 aktualisiert",
        "25.03.2410:30",
        "25.&thinsp;03.&thinsp;2024",
        "2024&#8209;03&#8209;25",
        "<span>Mär</span><span>25</span><span>2024</span>",
        "<span>25</span><span>Mär</span><span>24</span>",
        "<div>25</div><div>03</div><div>2024</div>",
        "<div>2024</div><div>25</div><div>Mär</div>",
        "25 | 03 | 2024",
        '<time datetime="1711360800">gestern</time>',
        '<span class="date" data-time="1711360800000">gestern</span>',
        "Heute aktuell | 25.03.2024",
        "Von Anna Example, Anwältin bei Example und Partner in Hamburg, am 25. März 2024.",
        "Urteil vom 12.01.2024<br>25.03.2024",
    ],
)
def test_byline_gives_its_day_in_any_shape(byline):
    assert metadata(body=article(byline), lang="de").published == DAY


@given(st.lists(st.lists(st.sampled_from([*"012 .|²٣", "25", "2024", "Mar"]), max_size=6).map("".join), max_size=3))
def test_garbled_pieces_are_no_error(texts):
    assert (date_in_pieces(texts, Locale("de")) or DAY).year > 0


@pytest.mark.parametrize(
    "head",
    [
        '<link rel="canonical" href="/2024/03/25/flood">',
        '<meta property="og:url" content="https://a.example/2024/mar/25/flood">',
        '<meta property="article:published_time" content="1711360800">',
        json_ld({"@type": "Article", "dateCreated": "2024-03-25"}),
        json_ld({"@type": "Blog", "datePublished": "2024-03-25"}),
        '<script type="application/ld+json">{"headline": "A "wet" day", "datePublished": "2024-03-25",}</script>',
        r"""<script>self.__next_f.push([1,"{\"datePublished\":\"2024-03-25\"}"])</script>""",
    ],
)
def test_date_that_is_not_shown_is_found(head):
    assert metadata(head, article()).published == DAY


@pytest.mark.parametrize(
    "head",
    [
        json_ld({"@type": "Review", "reviewRating": 5, "datePublished": "2024-03-25"}),
        json_ld({"@type": "ItemList", "items": [{"datePublished": "2024-03-25"}, {"datePublished": "2024-03-01"}]}),
        '<script>track({"datePublished": "2024-03-25"})</script>',
        f"<!-- {json_ld({'datePublished': '2024-03-25'})} -->",
    ],
)
def test_data_of_other_works_and_idle_scripts_give_no_date(head):
    assert metadata(head, article()).published is None


@pytest.mark.parametrize(("byline", "day"), [("25. März", DAY), ("Mar 25", DAY), ("25. April", None)])
def test_address_gives_the_year_of_a_day_in_its_month(byline, day):
    assert metadata(body=article(byline), url="https://a.example/2024/03/flood/").published == day


def test_address_shows_the_order_of_numbers():
    page = metadata(body=article("11/01/2024"), lang="en-US", url="https://a.example/2024/01/11/flood")
    assert page.published == date(2024, 1, 11)


@pytest.mark.parametrize(
    ("body", "day"),
    [
        (article() + LINKS + "<dl><dt>Published<dd>25 March 2024</dl>", DAY),
        (article(closing=LINKS + "25.03.2024"), DAY),
        (article(above="25.03.2024" + LINKS), DAY),
        (article(opening="(WIRE.EXAMPLE, March 25, 2024 ) "), DAY),
        (article(closing=LINKS + "<li>25.03.2024</li><li>01.03.2024</li>"), None),
        (article() + LINKS + "25.03.2024", None),
    ],
)
def test_distant_date_counts_if_it_is_labelled_or_the_articles_only_one(body, day):
    assert metadata(body=body).published == day


def test_product_takes_neither_name_nor_date_from_a_review():
    page = metadata(body=article(closing="Posted by Anna Example on 25 March 2024"), page_type="product")
    assert (page.author, page.published) == (None, None)


@pytest.mark.parametrize(
    ("byline", "day"),
    [
        ("March 25, 2024", "2024-03-25"),
        ("Published 25 March 2024, updated 12 June 2025", "2024-03-25"),
        ("The flood of 25 March 2024 in pictures", "2025-06-12"),
        ("Updated 25 March 2024", "2025-06-12"),
    ],
)
def test_stamp_of_a_rebuild_gives_way_to_an_earlier_byline(byline, day):
    head = json_ld({"@type": "Article", "datePublished": "2025-06-12"})
    assert str(metadata(head, article(byline)).published) == day


def test_date_in_the_header_of_all_pages_is_not_the_pages():
    def page(closing, habits=None):
        return metadata(
            body=f"{MENU}<div>1 June 2025</div>{article(closing=closing).removeprefix(MENU)}", habits=habits
        )

    habits = habits_of(page("2 May 2024"), page("3 May 2024"))
    assert page("25 March 2024", habits).published == DAY
    assert page("", habits).published is None


@pytest.mark.parametrize("body", [article("25 March 2024"), article(above="25 March 2024")])
def test_one_days_news_keeps_the_date_that_it_shares(body):
    first = metadata(body=body)
    assert metadata(body=body, habits=habits_of(first, first)).published == DAY
