import pytest

from denoise.evaluation.topics import classification_scores, clustering_scores, folds_of, held_out
from tests.evaluation.pages import page


def test_clusters_that_are_the_topics_score_one():
    assert clustering_scores([("a", 1), ("a", 1), ("b", 0)]) == pytest.approx({"nmi": 1, "purity": 1})


def test_clusters_that_ignore_the_topics_score_zero():
    assert clustering_scores([("a", 0), ("a", 1), ("b", 0), ("b", 1)]) == pytest.approx({"nmi": 0, "purity": 0.5})


def test_partly_right_clusters_score_as_worked_out_by_hand():
    # H(T) = 1, H(C) = 0.8113 and H(T, C) = 1.5 bits.
    scores = clustering_scores([("a", 0), ("a", 0), ("b", 0), ("b", 1)])
    assert scores == pytest.approx({"nmi": 2 * 0.3113 / 1.8113, "purity": 0.75}, abs=1e-4)


def test_macro_f1_weighs_topics_alike():
    scores = classification_scores([("a", "a"), ("a", "a"), ("a", "a"), ("b", "a")])
    assert scores == pytest.approx({"accuracy": 0.75, "macro_f1": 3 / 7})


def test_whole_sites_are_held_out_when_every_topic_has_several():
    pages = [page(f"{topic}{site}{n}", f"{topic}{site}", topic) for topic in "ab" for site in "xy" for n in range(2)]
    assert (held_out(pages), folds_of(pages)) == ("sites", [0, 0, 1, 1, 2, 2, 0, 0])


def test_pages_are_held_out_when_a_topic_has_one_site():
    pages = [page(f"{topic}{n}", topic, topic) for topic in "ab" for n in range(3)]
    assert (held_out(pages), folds_of(pages)) == ("pages", [0, 1, 2, 0, 1, 2])
