"""The shipped model, on pages of the kinds where methods that learn a site usually fail."""

from statistics import fmean

import pytest

from denoise import Page, clean_pages
from denoise.demo import sample_pages
from denoise.evaluation.measures import content_score
from denoise.pipeline.sample import read_sample
from tests.pages import CLOSING, FOOTER, MENU, MIDDLE, OPENING, capture, documents, news_page, resources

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
    articles = [page.row["article"] for page in read_sample([*copies, story(0)[0]], None, resources())]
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


def test_a_notice_amid_every_article_of_one_layout_is_template_although_most_pages_have_another():
    notice = "The Harbour Post is written by volunteers who live on the island, and has appeared weekly since the war."
    pages = [story(number, body=f"<p class=about>{notice}</p>" * (number < 4))[0] for number in range(8)]
    assert not any(notice in document["text"] for document in documents(pages))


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


@pytest.fixture(scope="module")
def sample():
    """The sample's labelled pages, which no training has seen, each with its document."""
    pages = list(sample_pages())
    cleaned = {d.url: d for d in clean_pages(Page(page.url, page.html, page.content_type) for page in pages)}
    return [(page, cleaned[page.url]) for page in pages if page.gold]


def test_the_shipped_model_stays_above_its_floor(sample):
    scores = [content_score(document.text, page.gold) for page, document in sample]
    assert fmean(score.f for score in scores) > 0.95
    assert min(score.recall for score in scores) > 0.5


def test_confidence_is_near_the_real_f1_and_lower_where_the_page_is_unclear(sample):
    real = fmean(content_score(document.text, page.gold).f for page, document in sample)
    assert fmean(document.confidence for _, document in sample) == pytest.approx(real, abs=0.1)
    scraps = "".join(
        f"<div><a href=/{place}>{place} Quay</a><p>Boats for hire by the hour</p></div>" for place in PLACES
    )
    clear, unclear = documents([capture(news_page()), capture(scraps)], sampled=0)
    assert clear["confidence"] > unclear["confidence"]


ASIDES = [
    "We place cookies in your browser so that we can count visits and show advertising that suits your interests.",
    "I took that boat last year and the queue was far worse than this makes out, so I will believe it when I see it.",
    "The lifeboat crew were called out three times over the weekend, each time to walkers cut off by the rising tide.",
]
COMMENT = f"<div class=ReaderComment><b>gull77</b> <time>4 June 2024</time><p>{ASIDES[1]}</p></div>"


@pytest.mark.parametrize(
    ("parts", "noise"),
    [
        ({"after": f"<div class=cookie-bar><p>{ASIDES[0]}</p><button>Fine</button></div>"}, ASIDES[0]),
        ({"after": "".join(COMMENT.replace("last year", f"in {2010 + n}") for n in range(5))}, "the queue was"),
        (
            {"after": f"<article><h2>Busy days for the lifeboat</h2><p>{ASIDES[2]}</p><p>{ASIDES[1]}</p></article>"},
            ASIDES[2],
        ),
        (
            {"body": "<p><b>Read next: <a href=/lifeboat>Busy days for the island's lifeboat crew</a></b></p>"},
            "Busy days",
        ),
        (
            {"body": "<p class=note>Disclaimer: the views above are the writer's, and not the paper's.</p>"},
            "Disclaimer",
        ),
    ],
)
def test_noise_that_reads_like_prose_is_dropped(parts, noise):
    (document,) = documents([capture(news_page(**parts))], sampled=0)
    assert_clean(document)
    assert noise not in document["text"]


def test_a_quoted_post_is_content():
    post = '<blockquote class="twitter-tweet"><p>Second boat is in the water!</p>— Harbour Board (@board)</blockquote>'
    assert "Second boat is in the water!" in documents([capture(news_page(post))], sampled=0)[0]["text"]


def framed(title, main):
    return f"<title>{title}</title><nav><a href=/>Home</a> <a href=/about>About</a></nav><main>{main}</main>"


def test_pages_of_one_template_get_their_own_types():
    posts = "".join(
        f'<div class="post"><div class="postprofile"><a href=/u>{place}</a> Posts: 12</div>'
        f'<div class="postbody"><p>{text}</p><a href=#q>Quote</a> <a href=#r>Reply</a></div></div>'
        for place, text in zip(PLACES, [*ASIDES[1:], OPENING, MIDDLE], strict=False)
    )
    items = "".join(
        f'<article class="excerpt"><h2><a href=/{place}>News from {place} Quay</a></h2><time>2024-06-0{day}</time>'
        f"<p>{place} Quay has a new landing stage, and boats will call there from…</p></article>"
        for day, place in enumerate(PLACES, 1)
    )
    product = (
        '<div class="product"><h1 class="product-title">Ash oar</h1><p class="price">£45.00</p>'
        f'<button class="add-to-cart">Add to cart</button><div class="product-description"><p>{MIDDLE}</p></div></div>'
    )
    pages = {
        "news/2024/06/more-ferries": news_page(),
        "forum/viewtopic.php?t=41": framed("Queues - Harbour forum", f"<h1>Queues</h1>{posts}"),
        "tag/quays/page/2/": framed("Tag: quays", f"<h1>Tag: quays</h1>{items}<a class=next href=3>Next</a>"),
        "products/ash-oar": framed("Ash oar", product),
    }
    found = documents([capture(html, f"https://harbour.example/{path}") for path, html in pages.items()], sampled=0)
    assert [document["page_type"] for document in found] == ["article", "forum", "listing", "product"]
    assert (found[2]["title"], found[2]["published"]) == ("Tag: quays", None)
    assert "News from Hazel Quay" in found[2]["text"]
