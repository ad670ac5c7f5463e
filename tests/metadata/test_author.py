import pytest

from tests.metadata.pages import PROSE, article, habits_of, json_ld, metadata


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
        ("作者：张 三 稿源：江城日报", "张三"),
        ("記者張三／台北報導", "張三"),
        ("By Anna Example Political Reporter", "Anna Example"),
        ("By Ada Example of the Coast News", "Ada Example"),
        ('<span class="byline">Sat, 20 Dec, 2025</span>', None),
        ('Reviewed by <a class="author-link">Bo Sample</a>', None),
        ("作者：欧阳 小明", "欧阳 小明"),
        ("记者 张三 李四 责编 王五", "张三; 李四"),
        ("Monday August 27, 2018 10:05 am PDT by Ada Example", "Ada Example"),
        ("<div>作者：</div><form><label>口令</label><input></form>", None),
        ("作者： 用户名", None),
        ("<table><tr><td>作者：<td>张三</table>", "张三"),
        ("文/张三", "张三"),
        ("【江城晚報╱記者張三／即時報導】", "張三"),
        ("By Ada Example and Bo van Sample, Staff Writers", "Ada Example; Bo van Sample"),
        ("<p>By</p><p>Ada Example</p><p>and</p><p>Bo Sample</p>", "Ada Example; Bo Sample"),
        ("Von Ada Example, Berlin", "Ada Example"),
        ("von Ada Example | 12.03.2020 | Allgemein", "Ada Example"),
        ("Veröffentlicht am 3. März 2020 von ada", "ada"),
        ("Publiziert am 3. März 2020 von Ada Example", "Ada Example"),
        ("03.03.2020, 12:30 Uhr von Ada Example", "Ada Example"),
        ("Gespeichert von Ada Example am Di, 03.03.2020 - 12:30", "Ada Example"),
        ("Geschrieben von: Ada Example", "Ada Example"),
        ("Ein Gastbeitrag von Prof. Dr. Ada Example", "Prof. Dr. Ada Example"),
        ("Eine Kolumne von Ada Example", "Ada Example"),
        ("Von Ada Example (Text) und Bo Sample (Fotos)", "Ada Example"),
        ("Autor/in: Ada Example", "Ada Example"),
        ("Text: Ada Example, Fotos: Bo Sample", "Ada Example"),
        ("Text und Fotos: Ada Example", "Ada Example"),
        ("Publié le 3 mars 2020 par Ada Example", "Ada Example"),
        ("Beitrag von otter1234 » 10 Apr 2020, 09:06", "otter1234"),
        ("<p>Anna Example</p><p>3 March 2020</p>", "Anna Example"),
        ("3. März 2020 | Anna Example", "Anna Example"),
        ('<span class="author vcard"><a class="url fn n" href="/author/ada/">ada</a></span>', "ada"),
        ('<span class="autor">Ada Example</span>', "Ada Example"),
        ('<span class="author">dpa</span>', "dpa"),
        ("<p>Remote Work</p><p>3 March 2020</p>", None),
        ("Von der Quelle bis zur Mündung", None),
        ("Seite 1 von 3", None),
        ("Foto von Ada Example", None),
        ("Anna Example / Getty Images", None),
        ("A step-by-step guide", None),
        ("Par thème", None),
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


def test_name_marked_as_the_author_is_found_above_the_headline():
    above = '<p class="post-author-name"><a href="/author/ada/" rel="author">Ada Example</a></p>'
    assert metadata(body=article(above=above)).author == "Ada Example"


@pytest.mark.parametrize(
    ("closing", "author"),
    [
        ('<span class="post-author vcard">Eingestellt von <span class="fn">Ada Example</span></span>', "Ada Example"),
        (
            "Dieser Beitrag wurde am 3. März 2020 von Ada Example in Wetter, Flüsse und Fähren veröffentlicht. "
            "Setze ein Lesezeichen auf den Permalink.",
            "Ada Example",
        ),
        ("This entry was posted in Rivers, Weather by Ada Example. Bookmark the permalink.", "Ada Example"),
        ("<h3>Über die Autorin</h3><h4>Ada Example</h4>", "Ada Example"),
        ("Alle Beiträge von Ada Example anzeigen →", "Ada Example"),
        ("Anna Example", "Anna Example"),
        ("(Anna Example, 3.3.2020)", "Anna Example"),
        ("<li>Kontakt:</li><li>Anna Example</li>", None),
        ('<span class="author">Design: <a rel="author" href="/d">Ada Example</a></span>', None),
        ('Theme by <a class="author" href="/d">Ada Example</a>', None),
        ("© 2020 by Ada Example", None),
        ('<ol class="comment-list"><li><b class="comment-author">Bo Sample</b> Posted by Bo Sample</li></ol>', None),
        ('<div class="related-posts"><a href="/ferry">Ferry stops</a><div>By Bo Sample</div></div>', None),
    ],
)
def test_author_is_found_after_the_text_but_not_in_comments_or_teasers(closing, author):
    assert metadata(body=article(closing=closing)).author == author


@pytest.mark.parametrize(
    "head",
    [
        json_ld({"@type": "Article", "author": {"givenName": "Ada", "familyName": "Example"}}),
        '<meta name="byl" content="By Ada Example">',
        '<meta name="twitter:label1" content="Verfasst von"><meta name="twitter:data1" content="Ada Example">',
        json_ld({"@type": "WebPage", "mainEntity": {"@type": "Article", "author": "Ada Example"}}),
        '<script type="application/ld+json">//<![CDATA[\n[{"@type":"Article","author":"Ada Example"}];//]]></script>',
    ],
)
def test_author_is_found_where_only_the_head_names_one(head):
    assert metadata(head, article()).author == "Ada Example"


@pytest.mark.parametrize("summary", [f"{PROSE} {PROSE} Von Anna Example", f"Von Anna Example. {PROSE}"])
def test_author_is_found_at_either_end_of_the_summary(summary):
    assert metadata(body=f"<h1>River rises</h1><p>{summary}</p><p>{PROSE}</p>").author == "Anna Example"


def test_class_of_the_whole_post_marks_no_name():
    assert metadata(body=f'<div class="post author-ada"><h1>River Rises</h1><p>{PROSE}</p></div>').author is None


def test_writer_in_the_byline_comes_before_a_declared_desk():
    head = json_ld({"@type": "Article", "author": "Coast News Desk"})
    assert metadata(head, article("By Ada Example")).author == "Ada Example"
    assert metadata(head, article()).author == "Coast News Desk"


def test_site_named_after_a_person_has_that_author():
    assert metadata(body=article("By Ada Example"), url="https://ada-example.net/flood").author == "Ada Example"


def test_site_shows_where_its_bylines_stand():
    def page(name, habits=None):
        return metadata(body=article(f'<div class="who">{name}</div>'), habits=habits)

    assert page("Quill Marrow").author is None
    assert page("Quill Marrow", habits_of(page("Anna Example"), page("Paul Sample"))).author == "Quill Marrow"


def test_byline_under_the_headline_is_found_on_a_site_whose_sample_had_none():
    habits = habits_of(metadata(body=article()), metadata(body=article()))
    page = metadata(body=article("By Ada Example, 25 March 2024"), habits=habits)
    assert (page.author, str(page.published)) == ("Ada Example", "2024-03-25")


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


def test_a_space_parts_no_japanese_name():
    body = f"<h1>朝市</h1><div>著者：森川 千尋、林 真理子</div><p>{'町の商店街では、朝市が先月から始まった。' * 3}</p>"
    assert metadata(body=body).author == "森川 千尋; 林 真理子"


def test_a_catalogues_comma_parts_no_name():
    head = '<meta name="citation_author" content="Example Olmo, Ada Elise">'
    assert metadata(head).author == "Example Olmo, Ada Elise"
    assert (
        metadata('<meta name="dc.creator" content="Anna Example, Paul Sample">').author == "Anna Example; Paul Sample"
    )


@pytest.mark.parametrize(
    ("byline", "author"),
    [
        ("<span>By</span><span>Ada Example</span>", "Ada Example"),
        ("by Ada Example—10 min read", "Ada Example"),
        ("Von unserer Redakteurin Ada Example", "Ada Example"),
        ("Das Gespräch führte Ada Example.", "Ada Example"),
        ("25. März 2024 in Wetter von Ada Example", "Ada Example"),
        ("来源江城网| 作者张三、李四", "张三; 李四"),
        ("供稿：张三值班编辑：李四", "张三"),
        ("（记者/张三 通讯员/李四）", "张三"),
        ("2 Door Garden Shed", None),
        ("作者：系统管理员", None),
        ('<form><label class="username">学号</label><input></form>', None),
        ('<form><label class="author">Ihr Name</label><input type="text"></form>', None),
        ("<form>作者：<select><option>全部</select> 开始时间</form>", None),
        ('<form>作者：张三<input type="hidden"></form>', "张三"),
    ],
)
def test_credit_is_told_from_labels_of_forms_and_products(byline, author):
    assert metadata(body=article(byline)).author == author


def test_headline_that_is_shown_again_is_no_credit():
    assert metadata(body=f"<div>Par Luz Placa</div><h1>Par Luz Placa</h1><p>{PROSE}</p>").author is None


@pytest.mark.parametrize(
    ("note", "author"),
    [
        ("Anna Example is a freelance writer in Leeds.", "Anna Example"),
        ("Anna Example ist Sportredakteurin der Hafenpost.", "Anna Example"),
        ("Anna Example is the ferry's captain.", None),
    ],
)
def test_note_about_the_writer_names_the_author(note, author):
    assert metadata(body=article(closing=f"{note} She has lived by the river for over twenty years.")).author == author
