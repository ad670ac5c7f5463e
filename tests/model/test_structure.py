from itertools import compress

import numpy as np
import pytest

from denoise.model.features.page import PageFeatures
from denoise.model.structure import drop_other_articles, keep_gaps, keep_headings, keep_whole_tables
from denoise.page.page import read_page
from tests.pages import CLOSING, MIDDLE, OPENING, capture, documents, news_page

FARES = "<table><tr><td>Adults<td>4.50<tr><td>Children<td>2.00<tr><td>Bicycles<td>1.00<tr><td>Dogs<td>free</table>"


def completed(html, kept_at_first):
    """The leaves that are kept in the end."""
    page = read_page(capture(html))
    features, texts = PageFeatures(page), [leaf.text for leaf in page.leaves]
    kept, cells = [text in kept_at_first for text in texts], [n for n, text in enumerate(texts) if f">{text}<" in FARES]
    features.measures.put_for_page("page_worded_as_forum", 0)
    keep_whole_tables(features, kept, [(cells[0], cells[-1] + 1)] if cells else [])
    keep_headings(features, kept)
    return list(compress(texts, kept))


def test_a_table_between_kept_paragraphs_is_kept_whole():
    assert len(completed(f"<p>{OPENING}</p>{FARES}<p>{CLOSING}</p>", [OPENING, CLOSING])) == 10


def test_a_table_with_one_likely_cell_is_dropped_whole():
    page = f"<article><p>{OPENING}</p><p>{MIDDLE}</p></article><aside><p>Fares</p>{FARES}</aside>"
    assert completed(page, [OPENING, MIDDLE, "Bicycles"]) == [OPENING, MIDDLE]


def test_only_headings_between_kept_paragraphs_are_added():
    page = (
        f"<p>{OPENING}<h2>Boats</h2><h3>Tern</h3><p>{MIDDLE}<h2><a href=/x>Oars</a></h2><p>{CLOSING}<h2>More</h2><p>Ads"
    )
    assert completed(page, [OPENING, MIDDLE, CLOSING]) == [OPENING, "Boats", "Tern", MIDDLE, CLOSING]


def test_a_doubtful_caption_is_added_only_between_kept_paragraphs():
    figure = "<figure><img src=a.jpg><figcaption>The pier</figcaption></figure>"
    page = read_page(capture(f"<p>{OPENING}</p>{figure}<p>{MIDDLE}</p><div>Share</div><p>{CLOSING}</p>{figure}"))
    kept = [True, False] * 3
    features = PageFeatures(page)
    features.measures.put_for_page("repeat_share", 0)
    keep_gaps(features, kept, np.array([1, 0.4, 1, 0.01, 1, 0.4]).data)
    assert kept == [True, True, True, False, True, False]


@pytest.mark.parametrize(("as_forum", "is_kept"), [(0.0, False), (0.9, True)])
def test_a_doubtful_comment_below_an_article_is_dropped_unless_the_page_is_a_forum(as_forum, is_kept):
    article = f"<article><h1>Ferries</h1><p>{OPENING}</p><p>{MIDDLE}</p></article>"
    features = PageFeatures(read_page(capture(f"{article}<p class=comment>{CLOSING}</p><p>Timetable</p>")))
    features.measures.put_for_page("page_worded_as_forum", as_forum)
    kept = [True] * 5
    drop_other_articles(features, kept, np.array([1, 1, 1, 0.5, 0.5]).data)
    assert kept[3:] == [is_kept, True]


def selected(**selectors):
    page = news_page(after="<aside><p>Half-price oars <small>while stocks last</small></p></aside>")
    return documents([capture(page)], sampled=0, sites={"harbour.example": selectors})[0]


def test_only_takes_just_its_matches_less_what_is_dropped():
    document = selected(only=["h1", "aside"], drop="small")
    assert (document["text"], document["warnings"]) == ("More ferries this summer\n\nHalf-price oars", [])


def test_a_selector_that_matches_nothing_is_named_and_leaves_the_page_to_the_model():
    document = selected(only=".storey")
    assert document["text"] == selected()["text"]
    assert document["warnings"] == ["only matched nothing: .storey"]
