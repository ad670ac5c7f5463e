"""What a site's other pages say about a table."""

from tests.pages import capture, documents, news_page
from tests.tables.reading import html_table

FARES = html_table("Ticket|Adult|Child // Single|£4|£2 // Return|£7|£3 // Season|£90|£45")
WORDS = ["amber", "birch", "cedar", "delta", "ember", "fjord"]


def site(body=lambda _: "", after=""):
    def paragraphs(word):
        return [
            f"The {word} boat takes {word} crates to pier {i}, where the {word} crew sorts them." * 2 for i in range(3)
        ]

    pages = [news_page(body(i), f"News of {word}", paragraphs(word), after) for i, word in enumerate(WORDS)]
    return documents([capture(page, f"https://harbour.example/news/{i}") for i, page in enumerate(pages)])


def test_table_that_every_page_has_in_its_content_is_kept():
    assert [[table["in_content"] for table in page["tables"]] for page in site(lambda _: FARES)] == [[True]] * 6


def test_table_that_every_page_has_beside_its_content_is_dropped_and_counted():
    pages = site(after=f"<aside><a href=/fares>Fares</a>{FARES}</aside>")
    assert [(page["tables"], page["dropped_tables"]) for page in pages] == [([], ["template"])] * 6


def test_record_whose_names_repeat_while_its_values_change_is_kept():
    def record(i):
        return f"<dl><dt>Boat<dd>{WORDS[i]}<dt>Crew<dd>{i + 2}<dt>Built<dd>{1990 + i}</dl>"

    assert [page["tables"][0]["rows"][1] for page in site(record)] == [["Crew", str(i + 2)] for i in range(6)]


def test_table_that_is_no_data_is_counted():
    menu = html_table("<a href=a>Home</a>|<a href=b>News</a> // <a href=c>Shop</a>|<a href=d>Help</a>", header=False)
    assert site(after=menu)[0]["dropped_tables"] == ["not_data"]
