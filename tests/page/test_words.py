import re

from hypothesis import given
from hypothesis import strategies as st

from denoise.page.words import find_words


@given(st.text("abZ09 ,._-éÉжЖ中文の한，。“\0", max_size=60))
def test_words_are_runs_of_letters_and_single_cjk_characters(text):
    utf8 = text.encode()
    words = find_words(utf8)
    found = [utf8[start:end].decode() for start, end in zip(words.start, words.end, strict=True)]
    assert found == re.findall(r"[中文の한]|[^\W_中文の한]+", text)
    pairs = set(zip(map(str.lower, found), words.hash.tolist(), strict=True))
    assert len(pairs) == len(dict(pairs)) == len(set(words.hash.tolist()))
