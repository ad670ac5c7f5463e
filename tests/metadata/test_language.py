import pytest

from tests.metadata.pages import PROSE, metadata

TEXTS = {
    "en": PROSE,
    "de": "Der Fluss ist über Nacht um zwei Meter gestiegen, und die Fähre blieb liegen, bis das Wasser wieder fiel. "
    "Die Schulen auf der anderen Seite sind geschlossen, weil auch die Straße nicht mehr zu befahren ist.",
    "ru": "За ночь река поднялась на два метра, и паром оставался у причала, пока вода не начала спадать.",
    "zh": "运行 docker run --rm -it tide/gauge:latest --station north 即可读取水位。",
    "ja": "川の水位は一晩で二メートル上がり、フェリーは水が引くまで港に残った。",
    "ko": "강물이 밤사이 2미터 불어나 여객선은 부두에 머물렀다.",
}


@pytest.mark.parametrize("declared", ["", "en-US", "zh-CN"])
@pytest.mark.parametrize("language", TEXTS)
def test_text_overrules_a_wrong_or_missing_declaration(language: str, declared: str) -> None:
    assert metadata(body=f"<p>{TEXTS[language]}</p>", lang=declared).language == language


def test_language_is_that_of_the_content_and_not_of_the_menus() -> None:
    assert metadata(body=f"<nav>{PROSE * 3}</nav><p>{TEXTS['de']}</p>").language == "de"


@pytest.mark.parametrize(("declared", "language"), [("pt_BR", "pt"), ("EN", "en"), ("iw", "he"), ("{{lang}}", None)])
def test_declaration_decides_when_there_is_little_text(declared: str, language: str | None) -> None:
    assert metadata(body="<p>404</p>", lang=declared).language == language


def test_content_language_header_is_a_declaration() -> None:
    assert metadata(language="fr-CA").language == "fr"


def test_numbers_have_no_language() -> None:
    assert metadata(body=f"<p>{'12.5 13.1 ' * 20}</p>").language is None


def test_a_few_chinese_labels_do_not_make_english_text_chinese() -> None:
    assert metadata(body=f"<p>{PROSE}</p><p>字号：大 中 小 打印本页 关闭窗口</p>", lang="zh-CN").language == "en"
