import numpy as np

from denoise.model.features.page import page_features
from denoise.model.structure import with_headings, with_whole_tables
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
