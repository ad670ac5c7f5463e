"""The shipped model, on pages of the kinds where methods that learn a site usually fail."""

from collections import defaultdict

import pytest

from denoise.demo import sample_pages
from denoise.errors import UsageError
from denoise.pipeline.study import study
from tests.pages import CLOSING, FOOTER, MENU, MIDDLE, OPENING, capture, documents, news_page, toolkit

PLACES = ["Alder", "Birch", "Cedar", "Damson", "Elder", "Fennel", "Gorse", "Hazel"]
TIMETABLE = "<table><tr><th>Boat<th>Leaves<th>Seats<tr><td>Tern<td>07:15<td>120<tr><td>Gull<td>53,2<td>NA</table>"


def story(number, **parts):
    """Each page has the sentences of other articles of the sample, so no two are alike."""
    prose = [line for page in sample_pages() for line in (page.gold or "").splitlines() if line.isascii()]
    prose = list(dict.fromkeys(line for line in prose if len(line) > 100))
    paragraphs = prose[3 * number : 3 * number + 3]
    page = news_page(headline=f"News from {PLACES[number]} Quay", paragraphs=paragraphs, **parts)
    return capture(page, f"https://harbour.example/news/{number}"), paragraphs


def assert_clean(document, paragraphs=(OPENING, MIDDLE, CLOSING)):
    assert all(paragraph in document["text"] for paragraph in paragraphs)
    assert not any(noise in document["text"].splitlines() for noise in (*MENU, FOOTER))


@pytest.mark.parametrize(
    "page",
    [
        news_page(),
        news_page().replace("<article>", '<article class="with-sidebar sharing-enabled">'),
        news_page("<font>" * 300),
        news_page("</div><aside class=advert><a href=/sale>Half-price oars</a></aside><div>"),
        news_page().replace("</nav>", "</nav></body></html>"),
    ],
)
def test_a_lone_page_keeps_its_article_and_loses_its_frame(page):
    (document,) = documents([capture(page)], sampled=0)
    assert_clean(document)
    assert "Half-price" not in document["text"]


def test_a_data_table_within_the_article_is_kept_whole():
    (document,) = documents([capture(news_page(TIMETABLE))], sampled=0)
    assert "Boat\tLeaves\tSeats\nTern\t07:15\t120\nGull\t53,2\tNA" in document["text"]
    assert [table["in_content"] for table in document["tables"]] == [True]


@pytest.mark.parametrize("pages", [1, 2, 5, 8])
def test_a_site_of_any_size_is_cleaned(pages):
    stories = [story(number) for number in range(pages)]
    for document, (_, paragraphs) in zip(documents([page for page, _ in stories]), stories, strict=True):
        assert_clean(document, paragraphs)


def test_one_article_under_several_urls_is_sampled_once():
    adverts = (f"<aside><a href=/{place}>Offers in {place}</a></aside>" for place in PLACES)
    copies = [capture(news_page(after=advert), f"https://harbour.example/{n}") for n, advert in enumerate(adverts)]
    articles = [page.row["article"] for page in study(((c, False) for c in [*copies, story(0)[0]]), None, toolkit())]
    assert len(set(articles[:-1])) == 1
    assert articles[-1] != articles[0]


def test_an_article_that_every_sidebar_quotes_is_kept_on_its_own_page():
    featured = story(0)[1]
    sidebar = f"<aside class=featured>{''.join(f'<div>{paragraph}</div>' for paragraph in featured)}</aside>"
    first, *others = documents([story(0)[0], *(story(number, after=sidebar)[0] for number in range(1, 8))])
    assert_clean(first, featured)
    assert not any(featured[0] in document["text"] for document in others)


def test_labels_and_code_that_every_article_repeats_are_content():
    repeated = "<h2>Parameters</h2><pre>import tides\ntides.load()</pre>"
    for document in documents([story(number, body=repeated)[0] for number in range(8)]):
        assert "Parameters\n\nimport tides" in document["text"]


def test_a_page_that_fits_no_template_of_its_site_is_cleaned_as_if_alone():
    stranger = capture(f"<div id=frame><div class=box><h1>Fares</h1><p>{OPENING}</p><p>{CLOSING}</p></div></div>")
    among = documents([*(story(number)[0] for number in range(6)), stranger], sampled=6)[-1]
    assert among["text"] == documents([stranger], sampled=0)[0]["text"] == f"Fares\n\n{OPENING}\n\n{CLOSING}"


def test_a_table_is_template_only_if_its_values_repeat_too():
    fixed = f"<aside>{TIMETABLE}</aside>"
    changing = [TIMETABLE.replace("120", str(300 + number)) for number in range(5)]
    pages = [story(number, body=table, after=fixed)[0] for number, table in enumerate(changing)]
    assert [[table["rows"][1][2] for table in d["tables"]] for d in documents(pages)] == [
        [str(300 + n)] for n in range(5)
    ]


def test_every_page_of_the_sample_keeps_most_of_its_content():
    by_site = defaultdict(list)
    for page in sample_pages():
        if page.gold:
            by_site[page.site].append(page)
    for pages in by_site.values():
        cleaned = documents([capture(page.html, page.url, page.content_type) for page in pages])
        for page, document in zip(pages, cleaned, strict=True):
            text = "".join(document["text"].split())
            kept = sum(len(line) for line in page.gold.splitlines() if "".join(line.split()) in text)
            assert kept > len(page.gold) / 2, page.url


def test_a_file_that_is_no_model_is_named_as_such(tmp_path):
    (tmp_path / "model").write_text("tree")
    with pytest.raises(UsageError, match="not a model"):
        toolkit(model={"path": str(tmp_path / "model")})
