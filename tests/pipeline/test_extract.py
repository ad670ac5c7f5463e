import pickle
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from denoise.crawl.records import Capture, Reject, Skip
from denoise.pipeline.explain import explain
from denoise.pipeline.extract import rows_of
from denoise.pipeline.learn import with_profiles
from denoise.pipeline.pending import PendingPage
from denoise.pipeline.sample import read_sample
from tests.pages import CLOSING, FOOTER, MIDDLE, OPENING, capture, documents, extracted, news_page, resources, tag_soup

STORIES = [news_page(headline=text[:30], paragraphs=[text]) for text in (OPENING, MIDDLE, CLOSING)]


@pytest.mark.parametrize(
    ("reason", "make"),
    [
        ("too_deep", lambda: "<div>" * 3000 + "lost"),
        ("too_many_tags", lambda: "<i></i>" * 600_000),
        ("too_many_leaves", lambda: "<p>a</p>b" * 150_001),
        ("too_many_attributes", lambda: f"<p {' '.join(f'a{number}' for number in range(200_000))}>"),
        ("too_many_attributes", lambda: "<p " + "".join(f'a{number}=">"' for number in range(200_000)) + ">"),
    ],
)
def test_a_page_past_a_limit_is_rejected_and_its_neighbours_are_kept(reason, make):
    rows = extracted([capture(news_page()), capture(make(), "https://bad.example/"), capture(news_page())])
    assert [(row["outcome"], row["reason"]) for row in rows] == [("page", None), ("rejected", reason), ("page", None)]
    assert rows[1]["url"] == "https://bad.example/"


def test_a_page_that_fails_in_the_last_step_is_a_reject_too(monkeypatch):
    def fail_on_one(document, _):
        return {"gist": 1 // ("bad" not in document["url"])}

    monkeypatch.setattr("denoise.pipeline.documents.hashes_of", fail_on_one)
    rows = extracted([capture(news_page(), f"https://{name}.example/") for name in ("good", "bad", "fine")])
    assert [row["reason"] for row in rows] == [None, "extraction_failed", None]


def test_pages_without_content_or_as_long_as_books_are_not_sampled():
    pages = [capture(html) for html in ("", news_page(f"<p>{'word ' * 200_000}"), news_page())]
    assert len(list(read_sample(pages, None, resources()))) == 1


def test_text_after_a_huge_script_is_kept():
    (document,) = documents([capture(f"<script>{'x' * 12_000_000}</script>{news_page()}")])
    assert OPENING in document["text"]


def test_every_record_is_counted_once():
    readings = Capture("https://a.example/t.csv", b"hour,level\n1,2.5\n2,2.7\n3,3.1\n", kind="text")
    notes = Capture("https://a.example/notes.txt", b"Nothing tabular.", kind="text")
    broken = Reject("record", "a.warc", 7, None, "corrupt", "bad header")
    rows = extracted([Skip("request"), capture(""), readings, notes, broken, Skip("request")])
    assert sorted((row["outcome"], row["records"]) for row in rows) == [
        ("answer", 1),
        ("data", 1),
        ("page", 1),
        ("rejected", 1),
        ("skipped", 2),
    ]


@given(st.one_of(tag_soup, tag_soup.map(news_page)), st.sampled_from(["model", "admj"]))
def test_a_page_that_was_read_for_the_sample_gives_the_same_document(html, method):
    tools = resources(method=method, output={"leaves": True})
    captures = [capture(page, f"https://harbour.example/{n}") for n, page in enumerate([html, *STORIES])]
    for pending in with_profiles(captures, tools):
        assert rows_of(pending) == rows_of(replace(pending, parsed=None))


@pytest.mark.parametrize("method", ["model", "admj"])
def test_explain_gives_the_jobs_document_and_reasons_for_each_leaf(method):
    page = capture(news_page())
    explanation = explain(PendingPage(page, None, resources(method=method)))
    (document,) = documents([page], sampled=0, method=method)
    assert all(explanation.document[name] == document[name] for name in ("text", "markdown", "title", "confidence"))
    assert len(explanation.reasons) == len(explanation.document["leaves"])
    assert all(explanation.reasons)


def test_reasons_point_the_way_of_the_decision():
    explanation = explain(PendingPage(capture(news_page()), None, resources()))
    strongest = {
        leaf["text"]: r[0] for leaf, r in zip(explanation.document["leaves"], explanation.reasons, strict=True)
    }
    assert strongest[OPENING].weight > 0 > strongest[FOOTER].weight


def test_listings_that_share_only_their_kept_text_are_not_one_notice():
    items = "".join(
        f'<article class="excerpt"><h2><a href=/{day}>Ferry news of June {day}</a></h2><time>2024-06-0{day}</time>'
        "<p>The quay has a new landing stage, and boats will call there from…</p></article>"
        for day in range(1, 7)
    )
    pages = {
        f"https://harbour.example/tag/{number}/": f"<title>Tags</title><main>{items}</main><footer><a href=/>{link}</a>"
        for number, link in enumerate(["Quays", "Quays", "Tides"])
    }
    first, same, other = (rows_of(PendingPage(capture(html, url), None, resources()))[0] for url, html in pages.items())
    assert (first["page_type"], first["text"]) == (other["page_type"], other["text"]) == ("listing", same["text"])
    assert first["gist"] == same["gist"] != other["gist"]


def test_sampled_pages_stay_parsed_while_there_is_room_and_can_be_pickled_without():
    captures = [capture(story, f"https://news.example/{number}") for number, story in enumerate(STORIES)]
    room = len(captures[0].body) + len(captures[1].body)
    sample = list(read_sample(captures, None, resources(), kept_bytes=room))
    assert [page.parsed is not None for page in sample] == [True, True, False]
    assert pickle.loads(pickle.dumps(sample)) == [replace(page, parsed=None) for page in sample]
