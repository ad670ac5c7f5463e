import pytest

from tests.metadata.pages import article, json_ld, metadata


@pytest.mark.parametrize(
    ("byline", "author"),
    [
        ("By Ada Example", "Ada Example"),
        ("BY ADA EXAMPLE | March 9, 2023", "ADA EXAMPLE"),
        ("May 18, 2023 by Ada Example in Weather", "Ada Example"),
        ("By Ada Example, Science Editor", "Ada Example"),
        ("Posted by otter42 on Friday", "otter42"),
        ("Von Ada Example", "Ada Example"),
        ("Автор: Ада Пример", "Ада Пример"),
        ('<span class="byline"><a class="author-name">Ada Example</a> 5 min</span>', "Ada Example"),
        ("来源：江城网 作者：张三 2024-03-05", "张三"),
        ("作者：张三来源：江城网", "张三"),
        ("本报记者 张三 李四 通讯员 王五", "张三; 李四"),
        ("文/张三", "张三"),
        ("【江城晚報╱記者張三／即時報導】", "張三"),
        ("作者： 来源：江城网", None),
        ("作者：佚名", None),
        ("责任编辑：张三", None),
        ("Photo by Ada Example", None),
        ("By using this site you accept cookies", None),
        ("By Harbour Post", None),
    ],
)
def test_byline_names_the_author(byline: str, author: str | None) -> None:
    assert metadata(body=article(byline)).author == author


def test_chinese_reporter_is_found_after_the_last_paragraph() -> None:
    assert metadata(body=article(closing="（记者 张三）")).author == "张三"


def test_chinese_reporter_is_found_in_the_first_paragraph() -> None:
    body = (
        "<h1>河水上涨</h1><p>本报讯（记者张三）昨夜河水上涨两米，渡轮停靠在码头，直到今天上午水位回落后才恢复通航。</p>"
    )
    assert metadata(body=body).author == "张三"


def test_json_ld_authors_are_joined_and_references_followed() -> None:
    graph = [
        {"@type": ["Article"], "author": [{"@id": "#ada"}, "Bo Sample"]},
        {"@type": "Person", "@id": "#ada", "name": "Ada Example"},
    ]
    assert metadata(json_ld({"@graph": graph})).author == "Ada Example; Bo Sample"


def test_reviewer_of_a_product_is_not_its_author() -> None:
    assert metadata(json_ld({"@type": "Review", "author": "Ada Example"})).author is None


@pytest.mark.parametrize(
    ("name", "author"),
    [
        ("Ada Example", "Ada Example"),
        ("L_1039", None),
        ("admin", None),
        ("https://a.example/ada", None),
        ("张三", None),
    ],
)
def test_meta_author_counts_unless_it_is_a_login_or_the_desk_editor(name: str, author: str | None) -> None:
    assert metadata(f'<meta name="Author" content="{name}">', article(closing="责任编辑：张三")).author == author
