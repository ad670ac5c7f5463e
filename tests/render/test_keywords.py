import pytest

from denoise.render.keywords import keywords_of
from denoise.site.keywords import Segmenter


@pytest.mark.parametrize(
    ("text", "language", "keywords"),
    [
        ("The ferry isn't the problem of the War Office.", "en", ["ferry", "problem", "war", "office"]),
        ("Die Fähre war nicht im Hafen.", "de", ["fähre", "hafen"]),
        ("我们在上海的码头和 the Docker 渡轮", "zh", ["上海", "码头", "docker", "渡轮"]),
        ("The ferry", "xx", ["ferry"]),
        ("", None, []),
    ],
)
def test_keywords_hold_no_stop_words_of_the_texts_language(text, language, keywords):
    assert keywords_of(text, Segmenter(), language) == keywords
