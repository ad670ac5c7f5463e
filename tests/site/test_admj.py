import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from denoise.model.features.blocks import Blocks
from denoise.page.page import read_page
from denoise.pipeline.learn import learn_site
from denoise.pipeline.sample import read_sample
from denoise.site.profile import Profile
from tests.pages import capture, documents, resources

ADMJ = {"method": "admj", "output": {"leaves": True}}
WEATHER = [("share this", "rain rain"), ("share this", "snow wind"), ("share this", "wind sun")]

sentences = st.lists(st.sampled_from(["rain", "snow", "wind", "sun", "天气", "—"]), min_size=1, max_size=5).map(
    " ".join
)
sites = st.lists(st.lists(sentences, max_size=4), min_size=3, max_size=6)


def site_pages(pages, footer=""):
    return [
        capture(
            f"<title>{number}</title><body>{''.join(f'<p>{leaf}</p>' for leaf in leaves)}{footer}",
            f"http://a.example/{number}",
        )
        for number, leaves in enumerate(pages)
    ]


def scores(document):
    return {leaf["text"]: leaf["admj"] for leaf in document["leaves"]}


def test_worked_example():
    first, second, _ = documents(site_pages(WEATHER), **ADMJ)
    assert scores(first) == {"share this": 0, "rain rain": 1}
    leaf = second["leaves"][1]
    assert leaf["joint_entropy"] == pytest.approx(math.log(3), abs=1e-5)
    assert leaf["mean_entropy"] == pytest.approx(math.log(2) / 2, abs=1e-5)
    assert leaf["admj"] == pytest.approx(0.685, abs=1e-3)
    assert second["text"] == "snow wind"


def test_a_page_outside_the_sample_adds_its_own_counts():
    outside = documents(site_pages([*WEATHER[:2], ("share this", "sun fog")]), sampled=2, **ADMJ)[2]
    assert scores(outside) == {"share this": 0, "sun fog": 1}
    assert outside["leaves"][0]["joint_entropy"] == pytest.approx(math.log(3), abs=1e-5)


def test_a_lone_page_scores_one_and_is_kept_whole():
    (document,) = documents(site_pages(WEATHER[:1]), sampled=0, **ADMJ)
    assert scores(document) == {"share this": 1, "rain rain": 1}
    assert document["text"] == "share this\n\nrain rain"


def test_words_at_another_path_do_not_count_against_a_leaf():
    pages = [*site_pages([("ferry news",)]), capture("<ul><li>ferry news</ul><p>other words", "http://a.example/index")]
    assert scores(documents(pages, **ADMJ)[0]) == {"ferry news": 1}


def test_a_block_is_the_mean_of_its_children():
    page = read_page(capture("<p>a</p><div><ul><li>b<li>c<li>d</ul></div>"))
    assert Blocks(page).body_value(np.array([1, 0, 0, 0.6]).data) == pytest.approx(0.6)


@given(sites)
def test_scores_lie_between_zero_and_one_and_a_shared_footer_scores_zero(pages):
    for document in documents(site_pages(pages, "<footer>all rights reserved</footer>"), **ADMJ):
        # Pages of nothing but the footer are empty, and make no profile.
        assert scores(document)["all rights reserved"] == 0 or document["site_pages"] == 1
        assert all(0 <= score <= 1 for score in scores(document).values())


@given(sites, st.randoms(use_true_random=False))
def test_any_order_of_pages_gives_the_same_profile(pages, random):
    captures = site_pages(pages, "<footer>all rights reserved</footer>")
    sample = list(read_sample(captures, None, resources()))
    expected = learn_site(sample, 0, resources()).profile
    shuffled = learn_site(random.sample(sample, len(sample)), 0, resources()).profile
    assert (shuffled and shuffled.to_bytes()) == (expected and Profile.from_bytes(expected.to_bytes()).to_bytes())
