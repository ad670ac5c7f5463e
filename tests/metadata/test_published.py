from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from denoise.metadata.dates import Locale, parse_date
from tests.metadata.pages import MENU, PROSE, article, habits_of, json_ld, metadata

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
        "25.03.24",
        "3/25/24",
        "25-Mar-24",
        "25 Mar '24",
        "25. Mrz. 2024",
        "2024 Mar 25",
        "Ada ExampleMarch 25, 2024",
    ],
)
def test_every_spelling_gives_the_same_day(spelling: str) -> None:
    assert parse_date(spelling, Locale()) == DAY


@pytest.mark.parametrize(
    ("language", "spelling"),
    [
        ("ar", "٢٥ مارس ٢٠٢٤"),
        ("ar", "الاثنين 25 آذار/مارس 2024"),
        ("ar", "مارس 25, 2024"),
        ("ar", "٢٠٢٤/٠٣/٢٥"),
        ("ar", "15 رمضان 1445 هـ"),
        ("fa", "۶ فروردین ۱۴۰۳"),
        ("fa", "1403/01/06"),
        ("he", "25 במרץ 2024"),
        ("hi", "२५ मार्च २०२४"),
        ("bn", "২৫ মার্চ, ২০২৪"),
        ("th", "25 มีนาคม พ.ศ. 2567"),
        ("th", "๒๕ มี.ค. ๖๗"),
        ("th", "25/03/2567"),
        ("ja", "令和6年3月25日"),
        ("ja", "令和六年三月二十五日"),
        ("ja", "令和6年（2024年）3月25日"),
        ("ja", "R6.3.25"),
        ("zh", "113-03-25"),
        ("zh", "113年3月25日"),
        ("zh", "中華民國一百一十三年三月二十五日"),
        ("vi", "ngày 25 tháng 3 năm 2024"),
        ("fi", "25. maaliskuuta 2024"),
        ("cs", "25. března 2024"),
        ("hr", "25. ožujka 2024."),
        ("hu", "2024. március 25."),
    ],
)
def test_other_calendars_digits_and_languages_give_the_same_day(language: str, spelling: str) -> None:
    assert parse_date(spelling, Locale(language)) == DAY


@given(
    st.sampled_from(["ar", "fa", "th", "ja", "zh", "vi", "xx", None]),
    st.lists(st.sampled_from([*"0/-. 年月日十百元〇٣๒", "13", "1445", "2567", "令和", "民國", "رمضان", "دی"])).map(
        "".join
    ),
)
def test_a_garbled_date_is_no_error(language, text):
    assert (parse_date(text, Locale(language)) or DAY).year >= 1700


def test_a_reading_may_be_older_than_the_web_and_a_page_may_not():
    assert parse_date("4 Mar 1887", Locale()) == date(1887, 3, 4)
    assert metadata('<meta name="pubdate" content="1970-01-01">', article("4 Mar 1887")).published is None


@pytest.mark.parametrize(
    "text",
    [
        "2024",
        "March 2024",
        "3月25日",
        "24-03-25",
        "2024-02-30",
        "0001-01-01",
        "12 Markets 2024",
        "v1.2.3.2024",
        "3.2.10",
        "10.12.10.12",
    ],
)
def test_partial_or_impossible_date_is_unknown(text: str) -> None:
    assert parse_date(text, Locale()) is None


@pytest.mark.parametrize(
    ("text", "locale", "day"),
    [
        ("03/04/2024", Locale("en"), None),
        ("03/04/2024", Locale("fr"), date(2024, 4, 3)),
        ("03/04/2024", Locale("en", "uk"), date(2024, 4, 3)),
        ("03/04/24", Locale("en", "us"), date(2024, 3, 4)),
        ("Wed, 03/04/2024", Locale("en", "us"), date(2024, 4, 3)),
        ("24-03-04", Locale("zh"), date(2024, 3, 4)),
    ],
)
def test_ambiguous_order_is_settled_by_language_country_and_weekday_or_not_at_all(text, locale, day):
    assert parse_date(text, locale) == day


@given(st.dates(date(1990, 1, 1), date(2099, 12, 31)), st.sampled_from(["%F", "%d %B %Y", "%b %d, %Y", "%Y年%m月%d日"]))
def test_any_day_survives_being_written_out(day: date, pattern: str) -> None:
    assert parse_date(f"Posted {day.strftime(pattern)} 10:42", Locale()) == day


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
        ('<meta name="dc.date" content="2024-03-25">', article("Accepted: 16 December 2023")),
        ("", article('<span class="post-created">25.03.24</span>')),
        ("", article("<li>25</li><li>Mär</li><li>2024</li>")),
        ("", article("Stand: 25.03.2024 12:30 Uhr")),
        ("", article("25.03.2024, 12:30 Uhr | Aktualisiert: 27.03.2024")),
        ("", article('<abbr class="published" title="2024-03-25T08:00:00+01:00">08:00</abbr>')),
        ("", article(above='<h2 class="date-header">Montag, 25. März 2024</h2>')),
        ("", article(above="<table><tr><td>成文日期：<td>2024-03-02<td>发布日期：<td>2024-03-25</table>")),
        ("", article(opening="25.03.2024 – ")),
        ("", article(opening="Berlin, 25. März 2024. ")),
        ("", article(opening="Auental (25.03.2024) ")),
        ("", article(opening="LEEDS, England, March 25, 2024 /Wire/ -- ")),
        ("", article(closing="(Anna Example, 25.3.2024)")),
        ("", article(closing=f"Dieser Eintrag wurde in {'Wetter, ' * 9}Flüsse am 25. März 2024 veröffentlicht.")),
        ("", article('<em id="publish_time"></em>') + "<script>var createTime = '2024-03-25 12:30';</script>"),
        ("", article() + MENU * 3 + '<time class="entry-date published" datetime="2024-03-25">Monday</time>'),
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
        article("Anmeldungsdatum:<br>25. März 2024"),
        article("更新时间：2024-03-25"),
        article(closing="© 2024"),
        article("<pre>INSERT INTO log VALUES (7, '2024-03-25');</pre>"),
        article("<code>2024-03-25</code>"),
        article("Try <code>2024-03-25</code>"),
        article(closing="<pre>Published: 2024-03-25</pre>"),
        article("<figure><figcaption>The quay, 25 March 2024</figcaption></figure>"),
        article("<blockquote>Ada (@ada) March 25, 2024</blockquote>"),
        article(opening="On 25 March 2024, it rained. "),
        article(opening="Am 25.03.2024 Regen: "),
        article(closing="<li>25.03.2024 Ferry stops</li><li>12.03.2024 Bridge opens</li>"),
        article(closing='<div id="comments">Posted on 25 March 2024</div>'),
        article() + "<script>var createTime = '2024-03-25 12:30';</script>",
        f"<h1>River rises</h1><p>On 25 March 2024 it rained. {PROSE}</p>",
        f"<nav>Monday 25 March 2024</nav>{article()}",
    ],
)
def test_date_of_something_else_is_not_taken(body: str) -> None:
    assert metadata(body=body).published is None


def test_date_after_the_fetch_is_not_taken_for_now():
    ahead = metadata(body=article("25 March 2024"), fetched_at=datetime(2024, 3, 24, tzinfo=UTC))
    future = metadata(body=article("25 March 2024"), fetched_at=datetime(2024, 3, 1, tzinfo=UTC))
    assert (ahead.published, ahead.is_provisional) == (DAY, False)
    assert (future.published, future.is_provisional) == (None, True)


@pytest.mark.parametrize(
    ("head", "byline", "path"),
    [
        ("", "March 25, 2024", "flood"),
        (json_ld({"@type": "Article", "datePublished": "2024-03-25T19:05:00-08:00"}), "", "flood"),
        ("", "Updated March 26, 2024", "2024/03/25/flood"),
    ],
)
def test_stamp_in_utc_gives_way_to_the_day_that_the_page_states(head, byline, path):
    stamp = '<meta property="article:published_time" content="2024-03-26T03:05:00Z">'
    assert metadata(stamp + head, article(byline), url=f"https://a.example/{path}").published == DAY


@pytest.mark.parametrize(
    ("head", "body", "modified"),
    [
        ('<meta property="article:modified_time" content="2024-04-01T08:00Z">', article("25 March 2024"), "2024-04-01"),
        (
            json_ld({"@type": "Article", "dateModified": "2024-04-02T02:00Z"}),
            article("Updated 1 Apr 2024"),
            "2024-04-01",
        ),
        ("", article("25.03.2024 | zuletzt geändert am 01.04.2024"), "2024-04-01"),
        ("", article(closing="This page was last edited on 1 April 2024, at 12:30."), "2024-04-01"),
        ("", article('<time class="updated" datetime="2024-04-01">Monday</time>'), "2024-04-01"),
        ("", article("25 March 2024"), "None"),
        ('<meta property="article:modified_time" content="2020-01-01">', article("25 March 2024"), "None"),
    ],
)
def test_modified_is_the_stated_day_of_a_change_and_never_before_publication(head, body, modified):
    assert str(metadata(head, body).modified) == modified


def test_site_shows_where_its_dates_stand():
    def page(closing, habits=None):
        return metadata(body=article(closing=f'{closing}<div class="when">25.03.2024</div>'), habits=habits)

    tags = "<li>Tag</li>" * 20 + "<li>Flood of 01.02.2020</li>"
    assert page(tags).published is None
    assert page(tags, habits_of(page(""), page(""))).published == DAY


@pytest.mark.parametrize(("other", "day"), [("25/03/2024", "2024-04-03"), ("03/25/2024", "2024-03-04"), ("", "None")])
def test_another_date_of_the_page_shows_the_order_of_numbers(other, day):
    assert str(metadata(body=article("03/04/2024") + f"{MENU * 2}<aside>{other}</aside>").published) == day


def test_a_date_from_a_script_is_reported_as_such():
    script = "<script>var createTime = '2024-03-25 12:30';</script>"
    assert metadata(body=article('<em id="publish_time"></em>') + script).rests_on_scripts
    assert not metadata(body=article("25 March 2024") + script).rests_on_scripts
