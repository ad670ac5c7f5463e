import html

import lxml.html
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tests.pages import capture, documents, extracted, news_page, tag_soup, whole

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
TABLE = (
    "<table><tr><th>Boat<th>Seats<th>Built<tr><td rowspan=2>Tern<td>120<td>1998<tr><td>90 | 30<td>2011"
    "<tr><td><a href=/gull>Gull</a><td><td>2020</table>"
)
_MARKUP = (
    "* ** _ __ ` ``` # > - + = === --- 1. 2) [ ] ( ) ! <b> </b> <!-- &amp; &#35; \\ | ~~ : %s a 中 http://a.example"
)
hostile_text = st.lists(st.sampled_from([*_MARKUP.split(), " ", " "]), min_size=1, max_size=8).map("".join)


def rendered(markdown):
    return lxml.html.fragment_fromstring(PARSER.render(markdown), create_parent="div")


def test_text_keeps_paragraphs_items_rows_and_indentation():
    page = f"<h1>Boats</h1><p>One<br>two</p><ul><li>a<li>b</ul><pre>\nif a:\n    b\n</pre>{TABLE}"
    assert whole(page)["text"] == (
        "Boats\n\nOne\ntwo\n\na\nb\n\nif a:\n    b\n\n"
        "Boat\tSeats\tBuilt\nTern\t120\t1998\n\t90 | 30\t2011\nGull\t\t2020"
    )


@pytest.mark.parametrize(
    ("page", "markdown"),
    [
        ("<h2>Two<br>lines</h2><p>a<br>b</p>", "## Two lines\n\na  \nb"),
        ("<ol start=4><li>a<ul><li>b<li>c</ul><li><p>d</p><p>e</p></ol>", "4. a\n   - b\n   - c\n5. d\n\n   e"),
        ("<blockquote><p>a</p><ul><li>b</ul></blockquote><p>c</p>", "> a\n>\n> - b\n\nc"),
        ("<ul><li><pre>a\n```\n  b</pre></ul>", "- ````\n  a\n  ```\n    b\n  ````"),
        (
            "<p>See <a href='../a (b)'>this <b>page</b></a>.",
            "See [this **page**](https://harbour.example/a%20%28b%29).",
        ),
        ("<p><a href='javascript:go()'>- go</a> <a href='#top'>up</a>", "\\- go up"),
        ("<p>snake_case, C# and 3.5 stay plain", "snake_case, C# and 3.5 stay plain"),
        (
            TABLE,
            "| Boat | Seats | Built |\n| --- | --- | --- |\n| Tern | 120 | 1998 |\n|  | 90 \\| 30 | 2011 |\n"
            "| [Gull](https://harbour.example/gull) |  | 2020 |",
        ),
    ],
)
def test_markdown_keeps_structure(page, markdown):
    assert whole(page)["markdown"] == markdown


@settings(max_examples=250)
@given(
    st.sampled_from(
        [
            "<p>{}<br>{}</p>",
            "<h2>{}</h2><blockquote>{}</blockquote>",
            "<ul><li>{}<a href='/a?b=&amp;copy;'>{}</a></ul>",
            "<div><span class=date>{}</span><span class=price>{}</span></div>",
            "<table><tr><td>{}<td>{}</table>",
            TABLE.replace("Tern", "{}").replace("Gull<", "{}<"),
            "<pre>{}\n{}</pre>",
        ]
    ),
    hostile_text,
    hostile_text,
)
def test_crawled_text_never_becomes_markup(layout, first, second):
    document = whole(layout.format(html.escape(first), html.escape(second)))
    tree = rendered(document["markdown"])
    assert tree.text_content().split() == document["text"].split()
    # A bare address may link to itself, as GitHub would have it anyway.
    links = [link.get("href") for link in tree.iter("a") if not link.get("href").startswith("http://a.example")]
    assert links == [link["url"] for link in document["links"]]
    assert not list(tree.iter("b", "em", "strong", "s", "img", "hr", "ol", "h1"))


@settings(max_examples=250)
@given(tag_soup)
def test_markdown_renders_back_to_the_words_of_the_text(page):
    document = whole(page)
    assert rendered(document["markdown"]).text_content().split() == document["text"].split()


def test_lists_nested_past_a_parsers_limit_keep_their_words():
    document = whole("<ul><li>step" * 40)
    assert rendered(document["markdown"]).text_content().split() == ["step"] * 40


def test_links_images_and_headings_are_those_of_the_content():
    page = (
        "<base href=/docs/><nav><a href=/>Home</a><img src=logo.png></nav><main><h2>Routes</h2>"
        "<p>See the <a href='map?a=1&amp;b=2'>map</a>.</p><img src=blank.gif data-src=pier.jpg alt='Pier &amp; boat'>"
        "<img src=pixel.gif width=1></main>"
    )
    (document,) = documents([capture(page)], sites={"harbour.example": {"keep": ["main"], "drop": ["nav"]}})
    assert document["headings"] == [{"level": 2, "text": "Routes"}]
    assert document["links"] == [{"url": "https://harbour.example/docs/map?a=1&b=2", "text": "map"}]
    assert document["images"] == [{"url": "https://harbour.example/docs/pier.jpg", "alt": "Pier & boat"}]


def test_the_innermost_selector_wins_and_dropping_a_word_glues_nothing():
    sites = {"harbour.example": {"keep": ["p"], "drop": ["body", ".ad"]}}
    (document,) = documents([capture("<div>menu</div><p>one<b class=ad>buy</b>two</p>")], sites=sites)
    assert document["text"] == "one two"


@pytest.mark.parametrize(
    ("page", "text"),
    [
        ("<header><h1>Ferries</h1></header><p>a<p>b<p>c<p>d<p>e<h1><a href=/>Ferries</a></h1>", "Ferries a b c d e"),
        ("<div>Ferries</div><h2>Ferries</h2><p>a", "Ferries a"),
        ("<h1>Ferries</h1><p>a<p>b<p>c<p>d<p>e<h2>Ferries</h2>", "Ferries a b c d e Ferries"),
        ("<h1>Ferries</h1><h1>Fairies</h1>", "Ferries Fairies"),
    ],
)
def test_the_headline_stands_once(page, text):
    assert whole(page)["text"].split() == text.split()


@pytest.mark.parametrize(
    "page",
    [
        f"<base href=/{'b' * 55_000}/>" + "<p><a href=a>link</a>" * 1000,
        f"<a href=/{'b' * 55_000}>" + "<div>link</div>" * 1000,
        "<ol start=100000><li>" * 8 + "<pre>a" + "\n" * 100_000 + "b",
    ],
    ids=["base", "one link round many blocks", "margins"],
)
def test_a_page_that_would_grow_many_times_is_rejected_and_its_neighbour_is_kept(page):
    sites = {"harbour.example": {"keep": ["body"]}}
    rows = extracted([capture(page), capture(news_page())], sites=sites)
    assert {(row["outcome"], row["reason"]) for row in rows} == {("rejected", "too_much_output"), ("page", None)}


@pytest.mark.parametrize(
    ("page", "numbers"),
    [
        ("<ol reversed><li>a<li>b<li>c</ol>", [3, 2, 1]),
        ("<ol reversed start=9><li>a<li>b</ol>", [9, 8]),
        ("<ol><li value=4>a<li>b<li value=9>c<li>d</ol>", [4, 5, 9, 10]),
        ("<ol><li>a<li>b</ol><ol><li>c<li>d</ol><ol><li>e</ol>", [1, 2, 1, 2, 1]),
        ("<ol start=3><div><li>a</li></div><div><li>b</li></div></ol>", [3, 4]),
        ("<ol><li>a<li hidden>b<li>c</ol><ol start=3><li>d</ol>", [1, 2, 3]),
    ],
)
def test_a_renderer_numbers_items_as_a_browser_does(page, numbers):
    lists = rendered(whole(page)["markdown"]).iter("ol")
    assert [int(each.get("start", 1)) + place for each in lists for place in range(len(each))] == numbers


@pytest.mark.parametrize(
    ("page", "markdown"),
    [
        ("<ol><li>a</li><ul><li>b<li>c</ul><li>d</ol>", "1. a\n   - b\n   - c\n2. d"),
        ("<ul><li data-checked=true>a<li><i role=checkbox aria-checked=false></i>b</ul>", "- [x] a\n- [ ] b"),
        ("<ul><li><input type=checkbox checked> a<li><p><input type=checkbox> b<li>c</ul>", "- [x] a\n- [ ] b\n- c"),
    ],
)
def test_a_list_keeps_its_level_and_its_ticks(page, markdown):
    assert whole(page)["markdown"] == markdown
