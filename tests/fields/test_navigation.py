import pytest

from denoise import Page, clean_pages
from tests.fields.pages import document, linked
from tests.pages import CLOSING, MIDDLE, OPENING, news_page

SITE = "https://harbour.example"
STEPS = [{"position": 2, "item": {"@id": "/ferries", "name": "Ferries"}}, {"position": 1, "name": "News", "item": "/"}]
DECLARED = linked({"@type": "BreadcrumbList", "itemListElement": STEPS})


@pytest.mark.parametrize(
    ("markup", "trail"),
    [
        ('<ol class="breadcrumb"><li><a href="/">News</a><li>Ferries</ol>', ["News", "Ferries"]),
        ('<p><a href="/">News</a> › <a href="/f">Ferries</a> › Summer</p>', ["News", "Ferries", "Summer"]),
        ('<p>当前位置：<a href="/">首页</a> &gt; <a href="/n">新闻</a></p>', ["首页", "新闻"]),
        (DECLARED, ["News", "Ferries"]),
        (DECLARED + '<p class="crumbs"><a href="/">Home</a> / <a href="/s">Sea</a></p>', ["Home", "Sea"]),
        ('<p><a href="/a">Letters</a> | <a href="/b">Weather</a></p>', None),
    ],
)
def test_breadcrumbs(markup, trail):
    assert document(news_page().replace("<article>", f"{markup}<article>"), f"{SITE}/ferry")["breadcrumbs"] == trail


@pytest.mark.parametrize(
    ("here", "markup", "following"),
    [
        ("/ferry", '<a rel="next" href="?page=2">Weiter</a>', "/ferry?page=2"),
        ("/ferry?page=0", '<a href="?page=1">Next ›</a>', "/ferry?page=1"),
        ("/ferry?utm_source=mail", '<a href="?p=2">Next</a>', "/ferry?p=2"),
        ("/c_41.html", '<a href="c_41_2.html">下一页</a>', "/c_41_2.html"),
        ("/ferry/2", '<a href="1">1</a> <b>2</b> <a href="3">3</a> <a href="9">»</a>', "/ferry/3"),
        ("/news/page/3", '<a href="/news/page/4">Načíst příběhy</a>', "/news/page/4"),
        ("/ferry/3", '<a href="1">1</a> <a href="2">2</a> <b>3</b>', None),
        ("/ferry", '<a rel="next" href="/new-lifeboat">Next</a>', None),
        ("/c_41.html", '<a href="c_42.html">下一篇</a>', None),
        ("/?p=41", '<a rel="next" href="/?p=42">Next</a>', None),
        ("/ferry", '<a href="https://other.example/ferry?page=2">Next page</a>', None),
    ],
)
def test_the_next_page_is_never_the_next_article(here, markup, following):
    row = document(news_page(after=f"<div>{markup}</div>"), SITE + here)
    assert row["next_url"] == (following and SITE + following)


def test_a_trail_that_many_pages_share_is_no_box_of_headlines():
    steps = ["The Harbour Post and Courier", "News from the outer islands", "Ferries and other transport"]
    trail = "".join(f'<li><a href="/section/{number}">{step}</a></li>' for number, step in enumerate(steps))

    def story(number):
        paragraphs = [f"{text} {f'word{number}x{len(text)} ' * 9}" for text in (OPENING, MIDDLE, CLOSING)]
        page = news_page(headline=f"Story {number}", paragraphs=paragraphs[number % 3 :] + paragraphs[: number % 2])
        return page.replace("<article>", f'<ol class="breadcrumb">{trail}</ol><article>')

    documents = clean_pages(Page(f"{SITE}/{number}", story(number)) for number in range(12))
    assert [each.breadcrumbs for each in documents] == [steps] * 12
