import pytest
from hypothesis import given
from hypothesis import strategies as st

from denoise.evaluation.measures import Characters, Score, characters, content_score, removed_terms, without_headlines

texts = st.lists(st.sampled_from(["rain", "snow", "Wind", "河", "水", ",", "\n"]), max_size=12).map(" ".join)


def test_f_beta_weighs_recall_beta_times_as_much():
    assert Score.of(3, 4, 6) == (0.75, 0.5, 0.6)
    assert Score.of(3, 4, 6, beta=2).f == pytest.approx(5 * 0.75 * 0.5 / (4 * 0.75 + 0.5))


def test_content_is_scored_in_runs_of_four_words():
    # Two of the text's four runs are among the gold's three.
    assert content_score("Home a b c d e Contact", "a b c d e f") == pytest.approx((2 / 4, 2 / 3, 4 / 7))


def test_chinese_characters_are_words():
    assert content_score("首页 河水上涨了", "河水，上涨了。") == pytest.approx((2 / 4, 1, 2 / 3))


def test_content_that_is_output_twice_counts_once():
    assert content_score("a b c d a b c d", "a b c d").precision == 1 / 5


def test_empty_text_scores_zero():
    assert content_score("", "a b") == (0, 0, 0)


@given(texts, texts)
def test_precision_and_recall_mirror_each_other(text, gold):
    precision, recall, f = content_score(text, gold)
    assert content_score(gold, text) == (recall, precision, f)
    assert 0 <= min(precision, recall) <= f <= max(precision, recall) <= 1
    assert content_score(text, text) == (1, 1, 1)


def test_characters_outside_the_gold_text_are_noise():
    assert characters("首页 | the river rose today | café", "The river rose today.") == Characters(17, 6)


def test_words_of_the_gold_text_are_noise_elsewhere():
    assert characters("today the menu rose", "the river rose today") == Characters(0, 16)
    assert characters("a b c d a b c d", "a b c d") == Characters(4, 4)


@given(texts, texts)
def test_every_letter_is_content_or_noise(text, gold):
    letters = sum(map(str.isalnum, text))
    assert sum(characters(text, gold)) == letters
    assert characters(text, text) == (letters, 0)


def test_term_of_both_template_and_content_is_a_template_term():
    assert removed_terms([1, 2, 2, 3], [2, 3]) == {1, 2}


def test_headline_is_left_out_however_it_is_punctuated():
    assert without_headlines("RIVER rises!\nThe river rises.", ["River rises"]) == "The river rises."
