import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from denoise.model.judgement import judge
from denoise.model.training.descent import Descent
from denoise.model.training.rows import Drawn, Rows
from denoise.page.batch import PageBatch
from tests.pages import capture, news_page, tag_soup, toolkit


def test_the_network_learns_what_no_one_measure_tells_and_names_the_measures_that_matter():
    random = np.random.default_rng(0)
    measures = {name: random.normal(size=40_000) for name in ("a", "b", "chaff")}
    label = measures["a"] * measures["b"] > 0
    network = Descent(Drawn.of([Rows(measures, label, np.ones(len(label)), np.zeros(len(label), int))], 0), 0).fit()
    assert np.mean((network.log_odds(measures) > 0) == label) > 0.9
    moved = {name: np.abs(shares).mean() for name, shares in network.contributions(measures).items()}
    assert moved["chaff"] < min(moved["a"], moved["b"]) / 5


@settings(max_examples=30, deadline=None, derandomize=True)
@given(tag_soup, st.lists(tag_soup, max_size=2), st.integers(0, 1))
def test_a_page_scores_exactly_the_same_in_any_batch(soup, others, place):
    def chances(pages, page):
        batch, tools = PageBatch.of([capture(html) for html in pages]), toolkit()
        first, end = batch.leaves.page_bounds[page : page + 2]
        return judge(batch, [None] * len(pages), tools.model, tools.segmenter, "model").chance[first:end].tolist()

    pages = [news_page("<li>Item" * 600), *others]
    pages.insert(place, news_page(soup))
    assert chances(pages, place) == chances([news_page(soup)], 0)
