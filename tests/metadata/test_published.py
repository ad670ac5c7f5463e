from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from denoise.metadata.dates import parse_date
from tests.metadata.pages import PROSE, article, json_ld, metadata

DAY = date(2024, 3, 25)


@pytest.mark.parametrize(
    "spelling",
    [
        "2024-03-25T23:30:00-08:00",
        "20240325",
        "2024/3/25",
        "2024.03.25",
        "2024-03-2510:42",
        "2024年3月25日",
        "2024 年 03 月 25 日",
        "２０２４年３月２５日",
        "二〇二四年三月二十五日",
        "民國113年3月25日",
        "2024년 3월 25일",
        "25.03.2024",
        "25/03/2024",
        "3/25/2024",
        "MARCH 25, 2024",
        "Mar. 25th, 2024",
        "Mon, 25 Mar 2024 10:00:00 GMT",
        "Mon Mar 25 10:00:00 UTC 2024",
        "25. März 2024",
        "25 de marzo de 2024",
        "25 марта 2024",
        "25 Μαρτίου 2024",
    ],
)
def test_every_spelling_gives_the_same_day(spelling: str) -> None:
    assert parse_date(spelling) == DAY


@pytest.mark.parametrize(
    "text",
    [
        "2024",
        "March 2024",
        "3月25日",
        "24-03-25",
        "2024-02-30",
        "0001-01-01",
        "1970-01-01",
        "12 Markets 2024",
        "v1.2.3.2024",
    ],
)
def test_partial_or_impossible_date_is_unknown(text: str) -> None:
    assert parse_date(text) is None


def test_ambiguous_order_is_settled_by_language_or_not_at_all() -> None:
    assert parse_date("03/04/2024", "en") is None
    assert parse_date("03/04/2024", "fr") == date(2024, 4, 3)


@given(st.dates(date(1990, 1, 1), date(2099, 12, 31)), st.sampled_from(["%F", "%d %B %Y", "%b %d, %Y", "%Y年%m月%d日"]))
def test_any_day_survives_being_written_out(day: date, pattern: str) -> None:
    assert parse_date(f"Posted {day.strftime(pattern)} 10:42") == day


@pytest.mark.parametrize(
    ("head", "body"),
    [
        ('<meta property="article:published_time" content="2024-03-25T08:00:00Z">', article("1 April 2024")),
        ('<meta name="PubDate" content="2024-03-25 08:00">', ""),
        (json_ld({"@type": "BlogPosting", "datePublished": "2024-03-25", "dateModified": "2024-05-01"}), ""),
        ("", article("发布时间：2024年03月25日 08:00 来源：江城网")),
        ("", article("Updated 1 April 2024, first published 25 March 2024")),
        ("", article('<time datetime="2024-03-25T08:00">2 hours ago</time>')),
        ("", article(closing="Posted on 25 March 2024")),
    ],
)
def test_date_is_found_wherever_the_page_states_it(head: str, body: str) -> None:
    assert metadata(head, body).published == DAY


@pytest.mark.parametrize(
    "path", ["2024/03/25/flood", "2024/0325/c1.html", "2024-03/25/a.htm", "202403/t20240325_1.html"]
)
def test_date_in_the_url_is_the_last_resort(path: str) -> None:
    assert metadata(url=f"https://a.example/{path}").published == DAY


@pytest.mark.parametrize(
    "body",
    [
        article("Last updated: 25 March 2024"),
        article("Joined: 25 March 2024"),
        article("更新时间：2024-03-25"),
        article(closing="© 2024"),
        f"<h1>River rises</h1><p>On 25 March 2024 it rained. {PROSE}</p>",
        f"<nav>Monday 25 March 2024</nav>{'<nav>Menu</nav>' * 4}{article()}",
    ],
)
def test_date_of_something_else_is_not_taken(body: str) -> None:
    assert metadata(body=body).published is None


def test_date_after_the_fetch_is_not_taken() -> None:
    assert metadata(body=article("25 March 2024"), fetched_at=datetime(2024, 3, 24, tzinfo=UTC)).published == DAY
    assert metadata(body=article("25 March 2024"), fetched_at=datetime(2024, 3, 1, tzinfo=UTC)).published is None
