import pytest

from tests.metadata.pages import MENU, PROSE, article, habits_of, json_ld, metadata


@pytest.mark.parametrize(
    ("declared", "title"),
    [
        ("River rises | Harbour Post", "River rises"),
        ("Harbour Post - River rises", "River rises"),
        ("The Harbour Post :: River rises", "River rises"),
        ("River rises overnight - Weather - Coast News", "River rises overnight"),
        ("Well-known ferry stops", "Well-known ferry stops"),
        ("snake_case names", "snake_case names"),
        ("河水一夜上涨两米_本地新闻_江城网", "河水一夜上涨两米"),
        ("整型 - 潮汐编程语言入门教程", "整型"),
        ("河水一夜上涨两米--社会--江城网", "河水一夜上涨两米"),
        ("守望长江——一位水文员的四十年", "守望长江——一位水文员的四十年"),
        ("Fish &amp;amp; chips\n   return", "Fish & chips return"),
    ],
)
def test_title_loses_the_names_of_site_and_section(declared: str, title: str) -> None:
    assert metadata(f"<title>{declared}</title>").title == title


def test_separator_stays_in_a_headline_that_the_page_shows() -> None:
    page = metadata("<title>Flood - what we know - Coast News</title>", "<h1>Flood - what we know</h1>")
    assert page.title == "Flood - what we know"


def test_site_name_in_a_heading_is_not_the_title() -> None:
    body = "<nav><h1>Tidelib 3.2 documentation</h1></nav><h1>Gauges<a>¶</a></h1>"
    assert metadata("<title>Gauges — Tidelib 3.2 documentation</title>", body).title == "Gauges"


def test_headline_is_found_after_an_unknown_site_name() -> None:
    assert metadata("<title>Coast News | Ferry stops</title>", "<h2>Ferry stops</h2>").title == "Ferry stops"


@pytest.mark.parametrize("head", ["", "<title>Harbour Post</title>", "<title>News</title>"])
def test_heading_stands_in_for_a_missing_or_general_title(head: str) -> None:
    assert metadata(head, f"<h1>River<br>rises</h1><p>{PROSE}</p>".replace("<br>", " <br>")).title == "River rises"


def test_words_added_after_the_headline_are_dropped() -> None:
    assert metadata("<title>The ferry stops: Coast News</title>", "<h1>The ferry stops</h1>").title == "The ferry stops"


@pytest.mark.parametrize(
    ("declared", "headline"),
    [
        ("Coast News: River rises overnight", "<h1>River rises overnight</h1>"),
        ("Flood 2024: all you need to know", "<h1>River rises overnight</h1>"),
        ("River rises overnight", "<h1><span>Weather</span> <span>River rises overnight</span></h1>"),
        ("Notes from the Back Room", '<h2 class="entry-title">River rises overnight</h2>'),
        ("Harbour Post", "<h2>River rises overnight</h2>"),
    ],
)
def test_headline_above_the_text_wins_over_the_declared_title(declared, headline):
    body = f'<nav><h1><a href="/">Notes from the Back Room</a></h1></nav>{headline}<p>{PROSE}</p>'
    assert metadata(f"<title>{declared}</title>", body).title == "River rises overnight"


def test_heading_of_a_section_is_not_the_title():
    body = f"<h2>What happened</h2><p>{PROSE}</p>"
    assert metadata("<title>River rises overnight</title>", body).title == "River rises overnight"


@pytest.mark.parametrize("pattern", ["News from the coast and its islands - {}", "Coast News: {}"])
def test_part_that_the_sites_titles_share_is_dropped(pattern):
    def page(title, habits=None):
        return metadata(f"<title>{pattern.format(title)}</title>", habits=habits)

    assert page("Flood").title != "Flood"
    assert page("Flood", habits_of(page("Ferry"), page("Bridge"))).title == "Flood"


def test_pages_of_one_article_keep_the_title_that_they_share():
    first = metadata("<title>River rises</title>", article())
    assert metadata("<title>River rises</title>", article(), habits=habits_of(first, first)).title == "River rises"


def test_listing_takes_neither_title_nor_byline_from_its_first_item():
    item = f'<h2 class="entry-title">River rises</h2><div>By Ada Example, 25 March 2024</div><p>{PROSE}</p>'
    head = '<title>Weather - Harbour Post</title><meta property="article:published_time" content="2024-03-25">'
    page = metadata(head, MENU + item * 3, page_type="listing")
    assert (page.title, page.author, page.published) == ("Weather", None, None)


def test_home_page_keeps_the_name_of_its_site() -> None:
    assert metadata("<title>Harbour Post</title>", f"<p>{PROSE}</p>").title == "Harbour Post"


def test_json_ld_headline_is_a_title() -> None:
    assert metadata(json_ld({"@type": "NewsArticle", "headline": "River rises"})).title == "River rises"


NOTICE = "关于开展城区供水管网检修工作的通知"


def notice(headline=NOTICE, byline="发布时间：2024-03-06 来源：县水务局", **options):
    menu = "<div><h1>政务公开</h1><ul><li><a href=/a>机构职能</a><li><a href=/b>政策文件</a></ul></div>"
    text = "为保障城区居民用水安全，县供水部门决定从下月起对老旧管网进行分段检修，部分街道将临时停水。"
    body = f"{menu}<div class=a>{headline}</div><div class=b>{byline}</div><p>{text}</p>"
    return metadata("<title>政务公开 | 云溪县人民政府</title>", body, **options)


def test_line_above_the_byline_wins_over_the_heading_of_a_menu():
    assert notice().title == NOTICE


def test_site_shows_where_its_headlines_stand():
    habits = habits_of(notice("县图书馆暑期延长开放时间"), notice("城东老石桥修缮后重新开放"))
    assert notice(byline="").title != NOTICE
    assert notice(byline="", habits=habits).title == NOTICE


def test_notice_that_is_typed_as_a_listing_keeps_its_title_and_date():
    page = notice(page_type="listing")
    assert (page.title, str(page.published)) == (NOTICE, "2024-03-06")


@pytest.mark.parametrize(
    "header",
    [
        "<div>停水检修通知</div><div>2024-03-06 阅读105次</div>",
        "<h2>停水检修通知</h2>",
        "<table><tr><td>分类：<td>城乡建设、环境保护<tr><td>标 题：<td>停水检修通知</table>",
    ],
)
def test_institutions_name_gives_way_to_a_shorter_headline(header):
    text = "为保障城区居民用水安全，县供水部门决定从下月起对老旧管网进行分段检修，部分街道将临时停水。"
    assert metadata("<title>云溪大学信息与通信工程学院</title>", f"{MENU}{header}<p>{text}</p>").title == "停水检修通知"


@pytest.mark.parametrize("page_type", ["listing", "product"])
@pytest.mark.parametrize(("h1", "title"), [("Garden cans", "Garden cans"), ("Welcome", "Buy cheap cans online")])
def test_shops_page_has_the_name_that_it_shows(page_type, h1, title):
    page = metadata("<title>Buy cheap cans online</title>", f"<nav><h1>{h1}</h1></nav>", page_type=page_type)
    assert page.title == title


@pytest.mark.parametrize("declared", ["River rises - Page 2 of 3 - Harbour Post", "River rises: 第 1 页"])
def test_title_loses_its_page_number(declared):
    assert metadata(f"<title>{declared}</title>").title == "River rises"
