import numpy as np
import pytest

from denoise.model.contentless import Contentless, find_contentless
from denoise.page.batch import PageBatch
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
    batch = PageBatch.of([capture(in_template("Ferry", "", ""))])
    kept = np.array([text == FOOTER for text in batch.leaves.texts])
    assert find_contentless(batch, kept, np.zeros_like(kept)) == [Contentless("empty")]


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
        bare("Tides", "Tides", "High water is at seven."),
    ],
)
def test_a_page_that_only_resembles_a_notice_has_content(html):
    assert verdict(html) is None
