import re

from hypothesis import given
from hypothesis import strategies as st

from denoise.page.words import find_words
from tests.pages import page_of


@given(st.text("abZ09 ,._-éÉжЖ中文の한，。“\0𐐷", max_size=60))
def test_words_are_runs_of_letters_and_single_cjk_characters(text):
    words = find_words(text)
    found = [text[start:end] for start, end in zip(words.starts, words.ends, strict=True)]
    assert found == re.findall(r"[中文の한]|[^\W_中文の한]+", text)
    assert list(words.sizes) == [min(len(word.encode()), 255) for word in found]
    pairs = set(zip(map(str.lower, found), words.hashes, strict=True))
    assert len(pairs) == len(dict(pairs)) == len(set(words.hashes))


def test_every_letter_of_a_long_word_counts():
    word = "а" * 20
    changed = [f"{word[:at]}{letter}{word[at + 1 :]}" for at in range(20) for letter in "бвя"]
    words = [word, *changed, "перемещение", "переселение"]
    assert len({value >> 32 for value in find_words(" ".join(words)).hashes}) == len(words)


def test_rough_hashes_keep_the_values_that_stored_models_have():
    words = find_words("Ferry 港 перемещение")
    assert list(words.rough_hashes) == [16427120786979885566, 12450309040969006161, 9703504715497278160]
    assert list(words.hashes)[:2] == list(words.rough_hashes)[:2]


@given(st.lists(st.sampled_from(["a", "中", " ", "é", "<a href=/>", "</a>", "<b>", "<p>"]), max_size=40).map("".join))
def test_each_letter_of_a_leaf_is_in_one_of_its_words(html):
    page = page_of(html)
    for leaf in page.leaves:
        spans = ((page.words.starts[word], page.words.ends[word]) for word in range(leaf.first_word, leaf.end_word))
        assert "".join(leaf.text[start:end] for start, end in spans) == leaf.text.replace(" ", "")
