from dataclasses import replace

import pytest

from denoise.model.contentless import Contentless, find_contentless
from denoise.page.page import read_page
from denoise.page_types import CONTENT_TYPES
from tests.pages import CLOSING, FOOTER, MIDDLE, OPENING, capture, documents, news_page, profile_of

SECTIONS = "Home News Sport Weather Letters Travel Property Jobs Puzzles Subscribe Contact"
MENU = "".join(f'<li><a href="/{name}">{name}</a></li>' for name in SECTIONS.split())
WALLS = [
    ("Just a moment...", "Checking that you are a human", "The site has to check the security of your connection."),
    ("Harbour Post", "Hold tight", "We noticed unusual traffic from your network. Solve the puzzle to go on."),
    ("Access Denied", "Access Denied", "You don't have permission to access this address on this server."),
    ("Harbour Post", "Members only", "You must be logged in to view this story."),
    ("Sign in | Harbour Post", "Welcome back", "<form><label>Email</label><input type=password></form>"),
    ("Harbour Post", "We'll be back soon!", "The site is down for scheduled maintenance until six."),
    ("Before you continue", "Your data", "We and our 212 partners use cookies to measure our audience."),
    ("429", "Slow down", "Too many requests came from your address. Try again in a minute."),
    ("Harbour Post", "Sorry", "This page is not available in your country."),
    ("Sicherheitsprüfung", "Einen Moment bitte", "Bitte bestätigen Sie, dass Sie kein Roboter sind."),
    ("Le Port", "Site en maintenance", "Nous revenons très vite. Merci de réessayer plus tard."),
    ("El Puerto", "Acceso restringido", "Debes iniciar sesión para ver este contenido."),
    ("Порт", "Доступ ограничен", "Подтвердите, что вы не робот, и мы откроем страницу."),
    ("安全验证", "港口日报", "您的访问过于频繁，请拖动滑块完成验证。"),
    ("港新聞", "メンテナンス中", "ただいまメンテナンスを実施しております。"),
    ("항구 신문", "안내", "로그인이 필요한 서비스입니다."),
]
MISSING = [
    ("Page not found | Harbour Post", "Page not found", "Try the search."),
    ("Harbour Post", "404", "Looks like this boat has sailed."),
    ("Harbour Post", "Oops!", "We couldn't find the page you were after."),
    ("Harbour Post", "Oops! That page can’t be found.", "It looks like nothing was found at this location."),
    ("Oars - Harbour Shop", "Sorry", "This product is no longer available."),
    ("Fehler 404", "Hoppla", "Die gesuchte Seite wurde leider nicht gefunden."),
    ("Le Port", "Page introuvable", "La page que vous cherchez n’existe plus."),
    ("O Porto", "Ops", "A página que você procura não foi encontrada."),
    ("Порт", "Страница не найдена", "Возможно, она была удалена."),
    ("提示信息-港口日报", "很抱歉", "您访问的页面不存在或已被删除。"),
    ("港新聞", "お探しのページは見つかりませんでした", "トップページへお戻りください。"),
    ("404 - Höfnin", "Úps", "Síðan sem þú leitar að fannst ekki."),
]


def bare(title, heading, text):
    return f"<title>{title}</title><h1>{heading}</h1><p>{text}</p>"


def in_template(title, heading, text):
    return (
        f"<title>{title}</title><header><nav><ul>{MENU}</ul></nav></header><main><h1>{heading}</h1><p>{text}</p></main>"
        f"<aside><h3>Most read</h3><ul>{MENU}</ul></aside><footer><p>{FOOTER}</p></footer>"
    )


def verdict(html, **settings):
    article, page = documents([capture(news_page()), capture(html)], sampled=0, **settings)
    assert OPENING in article["text"]
    if page["page_type"] in CONTENT_TYPES:
        return None
    assert page["text"] == page["markdown"] == ""
    return Contentless(page["page_type"], page["moved_to"])


@pytest.mark.parametrize("layout", [bare, in_template])
@pytest.mark.parametrize("wall", WALLS)
def test_a_wall_is_blocked(layout, wall):
    assert verdict(layout(*wall)) == Contentless("blocked")


@pytest.mark.parametrize("layout", [bare, in_template])
@pytest.mark.parametrize("notice", MISSING)
def test_a_page_that_says_it_is_missing_is_not_found(layout, notice):
    assert verdict(layout(*notice)) == Contentless("not_found")


@pytest.mark.parametrize(
    "html",
    [
        bare("Höfnin", "Augnablik", "Staðfestu að þú sért manneskja.") + '<div class="h-captcha"></div>',
        bare("Bandari", "Subiri", "Washa JavaScript ili uendelee. Kumbukumbu: 7f3a9c0d51e2b846"),
        "<script>document.cookie = 'pass=' + 6 * 7; location.reload()</script>",
        '<meta http-equiv=refresh content="0; url=/login?next=/news/ferry">',
        '<meta http-equiv=refresh content="5; url=/?pass=1">' + bare("Wait", "Wait", "We are checking your browser."),
        "<div class=cookie-layer><p>Við notum vafrakökur.</p></div>",
        in_template("Ferry", "", "") + f"<div class=consent-modal><p>{'Við notum vafrakökur á vefnum. ' * 3}</p></div>",
        in_template("Ferry", "", "") + "<div class=consent><p>We use cookies to count our readers.</p></div>",
    ],
)
def test_a_wall_is_known_by_its_markup_too(html):
    assert verdict(html) == Contentless("blocked")


@pytest.mark.parametrize(
    "html",
    [
        '<meta http-equiv="Refresh" content="0;URL=\'../boats/\'">',
        '<title>Please wait</title><meta http-equiv=refresh content="3; /boats/"><p>See <a href=/boats/>boats</a>.</p>',
        '<script>window.location.replace("https://harbour.example/boats/");</script>',
        "<title>Redirecting...</title><p>Redirecting to <a href=/boats/>/boats/</a></p>",
        "<title>301 Moved Permanently</title><p>The document has moved <a href=/boats/>here</a>.</p>",
    ],
)
def test_a_redirect_gives_its_absolute_target(html):
    assert verdict(html) == Contentless("redirect", "https://harbour.example/boats/")


@pytest.mark.parametrize("html", ["", "<div id=root></div><script src=app.js></script>", in_template("Ferry", "", "")])
def test_a_page_with_nothing_of_its_own_is_empty(html):
    assert verdict(html) == Contentless("empty")


def test_a_footer_is_no_content_even_if_it_is_kept():
    page = read_page(capture(in_template("Ferry", "", "")))
    kept = [leaf.text == FOOTER for leaf in page.leaves]
    assert find_contentless(page, kept, [False] * len(kept))[0] == Contentless("empty")


def test_a_selector_makes_no_content_of_a_wall():
    assert verdict(in_template(*WALLS[1]), sites={"harbour.example": {"only": "main, article"}}) == Contentless(
        "blocked"
    )


def test_walls_never_enter_a_profile():
    walls = [capture(in_template(*wall), f"https://harbour.example/{n}") for n, wall in enumerate(WALLS)]
    assert profile_of([capture(news_page()), *walls]).pages == 1


@pytest.mark.parametrize(
    "html",
    [
        in_template("How to design a 404 page", "How to design a 404 page", f'Say "page not found" kindly. {OPENING}'),
        in_template("Why captchas fail", "Why captchas fail", f"{OPENING}</p><p>{MIDDLE}</p><p>Are you human?"),
        in_template("404 Not Found", "404 Not Found", f"</p><p>{OPENING} {MIDDLE} {CLOSING}" * 4),
        in_template("Ferry maintenance", "Ferry maintenance", OPENING),
        in_template("Ferry", "Ferry", f"{OPENING}</p><p>You must be logged in to reply.<input type=password>"),
        '<meta http-equiv=refresh content="300; url=/">' + news_page(),
        '<noscript><meta http-equiv=refresh content="0; url=/plain"></noscript>' + news_page(),
        '<meta http-equiv=refresh content="0; url=javascript:go()">' + news_page(),
        news_page().replace("<article>", '<article class="story enableFooterAds">'),
        news_page().replace("<article>", '<article class="has-cookie-consent">'),
        in_template("Oars", "Oars", "£18</p><p>A pair in ash.</p><p>Temporarily unavailable. Please check back soon."),
        bare("Tides", "Tides", "High water is at seven."),
    ],
)
def test_a_page_that_only_resembles_a_notice_has_content(html):
    assert verdict(html) is None


REMOVALS = [
    "This post was removed by its author.",
    "This article has been withdrawn at the request of the publisher. We apologise for any inconvenience.",
    "Editor’s note: This story has been retracted because it did not meet our standards.",
    "Sorry, the listing you are looking for has expired.",
    "Following a copyright complaint, this video has been taken down.",
    "This content is unavailable for legal reasons.",
    "The author has deleted this story.",
    "We have taken this article down while we look into a complaint.",
    "The thread was deleted by a moderator.",
    "Removed by a moderator",
    "[deleted]",
    "该文章已被删除。",
    "此内容因违规无法查看",
    "该文章已撤稿",
    "该内容已被发布者删除",
    "很抱歉，您查看的商品已下架！",
    "该信息已过期",
    "应版权方要求，本视频已下线。",
    "此内容被多人投诉，相关的内容无法查看。",
    "根据相关法律法规和政策，此内容不予显示。",
    "作者已删除该文章",
    "本文已被作者刪除",
]


@pytest.mark.parametrize("headline", ["", "More ferries this summer"])
@pytest.mark.parametrize("notice", REMOVALS)
def test_a_removal_notice_in_place_of_the_text_is_not_found(headline, notice):
    assert verdict(in_template("More ferries | Harbour Post", headline, notice)) == Contentless("not_found")


@pytest.mark.parametrize(
    "html",
    [
        in_template("Harbour Post", "404. We looked everywhere", "Check the address, or try again later."),
        in_template("Ferries", "Ferries", f"{OPENING}</p><p>{REMOVALS[1]}"),
        in_template("Harbour Post", "", "404. We looked everywhere"),
        in_template("Harbour Post", "Oh dear", "We searched high and low for that page."),
        in_template("Harbour Post", "Article withdrawn", "Write to the editor if you have questions."),
        in_template("Ferries", "Ferries", f"By Ada Example, 3 May 2024</p><p>{REMOVALS[0]}</p><p>Read our rules."),
    ],
)
def test_a_notice_may_be_a_heading_or_have_lines_round_it(html):
    assert verdict(html) == Contentless("not_found")


def thread(*posts):
    posts = "".join(f"<div class=post><b class=user>ada{n}</b><p>{text}</p></div>" for n, text in enumerate(posts))
    return in_template("Oars", "Oars", "").replace("<p></p>", posts)


@pytest.mark.parametrize(
    "html",
    [
        thread("Which oars suit a small dinghy?", REMOVALS[0], "Ash ones, seven feet long."),
        thread(REMOVALS[0], "Ash ones, seven feet long."),
        thread("小船用什么桨比较好？", "该帖已被管理员删除", "用白蜡木的就可以。"),
        in_template("Post removed", "Mayor's post removed", "The post was removed on Monday after complaints."),
        in_template("Retracted", "Retracted", f"{REMOVALS[2]}</p><p>{OPENING}</p><p>{MIDDLE}</p><p>{CLOSING}"),
        in_template("Notices", "Notices", "“This post was removed” is all that readers of the mayor's blog now see."),
        in_template("Ferry", "Ferry", f"{OPENING}</p><p>This video has been removed."),
        in_template("row()", "row()", "This function was removed in version 3. Use sail() instead."),
        in_template("多款应用下架", "多款应用下架", "记者获悉，多款应用因违规收集信息已被下架。"),
        in_template("404 boats", "404 boats join the regatta", "We looked everywhere, and every berth was taken."),
    ],
)
def test_a_page_that_speaks_of_a_removal_or_has_one_deleted_post_has_content(html):
    assert verdict(html) is None


def test_a_removal_for_a_while_deletes_nothing():
    assert verdict(in_template("Ferry", "Ferry", "This story has been temporarily removed.")) != Contentless(
        "not_found"
    )


@pytest.mark.parametrize("path", ["/author/jane", "/blog/designing-apis", "/catalog-index", "/30-day-challenge"])
def test_a_stub_to_an_ordinary_page_is_a_redirect(path):
    stub = f"<title>{path}</title><meta http-equiv=refresh content='0;url={path}'>"
    assert verdict(stub) == Contentless("redirect", f"https://harbour.example{path}")


def test_a_refresh_header_is_a_redirect():
    moving = replace(capture("<p>See you there"), refresh="0; url=https://harbour.example/new")
    verdict, _ = find_contentless(read_page(moving), [True], [False])
    assert verdict == Contentless("redirect", "https://harbour.example/new")
