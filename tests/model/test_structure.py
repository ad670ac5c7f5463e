import numpy as np
import pytest

from denoise.model.features.page import page_features
from denoise.model.structure import with_captions, with_headings, with_whole_tables, without_other_articles
from denoise.page.batch import PageBatch
from tests.pages import CLOSING, MIDDLE, OPENING, capture, documents, news_page

FARES = "<table><tr><td>Adults<td>4.50<tr><td>Children<td>2.00<tr><td>Bicycles<td>1.00<tr><td>Dogs<td>free</table>"


def completed(html, kept_at_first):
    """The leaves that are kept in the end."""
    batch = PageBatch.of([capture(html)])
    features, texts = page_features(batch), np.array(batch.leaves.texts)
    table = np.array([f">{text}<" in FARES for text in texts], int)
    kept = with_whole_tables(features.blocks, np.isin(texts, kept_at_first), table, batch.leaves.size)
    return texts[with_headings(features.blocks, kept, features.measures)].tolist()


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
    batch = PageBatch.of([capture(f"<p>{OPENING}</p>{figure}<p>{MIDDLE}</p><div>Share</div><p>{CLOSING}</p>{figure}")])
    chance = np.array([1, 0.4, 1, 0.4, 1, 0.4])
    kept = with_captions(page_features(batch).blocks, chance > 0.5, batch.elements, batch.leaves, chance)
    assert kept.tolist() == [True, True, True, False, True, False]


@pytest.mark.parametrize(("as_forum", "is_kept"), [(0.0, False), (0.9, True)])
def test_a_doubtful_comment_below_an_article_is_dropped_unless_the_page_is_a_forum(as_forum, is_kept):
    article = f"<article><h1>Ferries</h1><p>{OPENING}</p><p>{MIDDLE}</p></article>"
    features = page_features(PageBatch.of([capture(f"{article}<p class=comment>{CLOSING}</p><p>Timetable</p>")]))
    chance, measures = np.array([1, 1, 1, 0.5, 0.5]), features.measures | {"page_worded_as_forum": np.full(5, as_forum)}
    assert without_other_articles(features.blocks, chance > 0, measures, chance).tolist()[3:] == [is_kept, True]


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
