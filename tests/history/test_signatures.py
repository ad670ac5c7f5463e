import random

import pytest

from denoise.config import Duplicates
from denoise.history.signatures import SHINGLE_WORDS, SIGNATURE_BYTES, signature

WORDS = [f"word{number}" for number in range(5000)]
HAN = [chr(code) for code in range(0x4E00, 0x5E00)]


def sketch(*texts: str, min_words: int = 3) -> list[bytes | None]:
    return [signature(text, Duplicates(min_words=min_words)) for text in texts]


def jaccard(left: list[str], right: list[str]) -> float:
    ours, theirs = (
        {tuple(words[i : i + SHINGLE_WORDS]) for i in range(len(words) - SHINGLE_WORDS + 1)} for words in (left, right)
    )
    return len(ours & theirs) / len(ours | theirs)


@pytest.mark.parametrize(("vocabulary", "space"), [(WORDS, " "), (HAN, "")], ids=["English", "Chinese"])
@pytest.mark.parametrize("length", [30, 200, 3000])
@pytest.mark.parametrize("kept", [0, 0.5, 0.9])
def test_share_of_equal_bytes_estimates_the_jaccard_index(vocabulary, space, length, kept):
    rng = random.Random(0)
    errors = []
    for _ in range(20):
        left = rng.choices(vocabulary, k=length)
        right = left[: int(kept * length)] + rng.choices(vocabulary, k=length - int(kept * length))
        ours, theirs = sketch(space.join(left), space.join(right))
        errors.append(sum(a == b for a, b in zip(ours, theirs, strict=True)) / SIGNATURE_BYTES - jaccard(left, right))
    assert abs(sum(errors) / len(errors)) < 0.03
    assert max(map(abs, errors)) < 0.15


def test_case_punctuation_and_line_breaks_do_not_count():
    plain, dressed = sketch("the river rose by two metres 河水上涨", "The RIVER rose,\nby two metres! 河水，上涨。")
    assert plain == dressed


def test_short_texts_have_no_signature():
    found = sketch("", "... !!!", "one two three", "one two three four", "河水上涨", min_words=4)
    assert [each is not None for each in found] == [False, False, False, True, True]


def test_text_shorter_than_a_shingle_has_no_signature():
    assert sketch("one two", min_words=1) == [None]


def test_signatures_stay_comparable_with_stored_indexes():
    """If this changes, raise `layout.FORMAT`."""
    assert sketch("the river rose by two metres 河水上涨")[0][:8].hex() == "1f09dbc30f5d2786"


def test_line_breaks_do_not_matter_in_a_long_text():
    words = [f"word{number}" for number in range(60_000)]
    assert signature("\n".join(words), Duplicates()) == signature(" ".join(words), Duplicates())
