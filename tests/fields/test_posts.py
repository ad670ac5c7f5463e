from datetime import date

import pytest
from hypothesis import given

from denoise.fields.times import Calendar
from denoise.metadata.dates import Locale
from tests.fields.pages import FORUM, NOW, REMARKS, commented_page, document, thread_page
from tests.pages import CLOSING, MIDDLE, OPENING, news_page, tag_soup

NEWS = "https://harbour.example/news/ferry"
COMMENTS = [("Ada", "9 March 2026 at 8:10 am", "About time too."), ("Ben Okri", "2 hours ago", "Who pays the crew?")]


def values(posts):
    return [tuple(post.values()) for post in posts]


def test_a_post_has_its_author_day_text_and_anchor_but_no_card_or_signature():
    assert values(document(thread_page(), FORUM)["posts"]) == [
        ("marta", date(2026, 3, 3), OPENING, "post-101"),
        ("old_salt", date(2026, 3, 4), MIDDLE, "post-102"),
        ("Jun Wei", date(2026, 3, 6), CLOSING, "post-103"),
    ]


@pytest.mark.parametrize(
    ("text", "day"),
    [
        *(("3 hours ago", "2026-03-10"), ("13 hours ago", "2026-03-09"), ("Yesterday, 22:10", "2026-03-09")),
        *(
            ("昨天 08:15", "2026-03-09"),
            ("前天 23:00", "2026-03-08"),
            ("3 天前", "2026-03-07"),
            ("半小时前", "2026-03-10"),
        ),
        *(("vor 2 Tagen", "2026-03-08"), ("il y a une semaine", "2026-03-03"), ("2d", "2026-03-08")),
        *(("Sunday at 9:15", "2026-03-08"), ("Dec 24", "2025-12-24"), ("3月2日 10:00", "2026-03-02")),
    ],
)
def test_relative_times_count_from_the_fetch(text, day):
    assert Calendar(Locale("en"), NOW).read(text).counted == date.fromisoformat(day)


def test_without_a_time_of_fetch_a_relative_time_gives_no_day():
    posts = document(thread_page([*REMARKS, ("pilot", "3 hours ago", "We haul out.")]), FORUM, at=None)["posts"]
    assert (posts[-1]["author"], posts[-1]["published"]) == ("pilot", None)


def test_a_time_that_a_script_would_write_is_read_from_its_element():
    remarks = [
        (author, f'<time datetime="2026-02-0{n}T10:00Z"></time>', text)
        for n, (author, _, text) in enumerate(REMARKS, 1)
    ]
    assert [post["published"].day for post in document(thread_page(remarks), FORUM)["posts"]] == [1, 2, 3]


def test_an_opening_post_with_markup_of_its_own_and_names_without_any():
    replies = "".join(f"<li><h4>{author} · {time}</h4><div>{text}</div></li>" for author, time, text in REMARKS[1:])
    opening = f'<section><p>Posted by marta on 3 March 2026, 09:15</p><div class="topic-text">{OPENING}</div></section>'
    posts = document(f"<h1>Mooring in winter</h1>{opening}<ol>{replies}</ol>", FORUM)["posts"]
    assert [(post["author"], post["text"]) for post in posts] == [(author, text) for author, _, text in REMARKS]


def discuz_post(number, author, time, text):
    return (
        f'<div id="post_{number}"><table id="pid{number}" class="plhin"><tr><td class="pls"><div class="authi">'
        f'<a href="home.php?mod=space&uid={number}">{author}</a></div><p><a href="home.php?mod=spacecp&ac=usergroup">'
        f'新手上路</a></p><dl><dt>注册时间</dt><dd>2019-5-1</dd></dl></td><td class="plc"><div class="authi">'
        f'<em>发表于 {time}</em> <a href="forum.php?authorid={number}">只看该作者</a></div><div class="pcb"><table><tr>'
        f'<td class="t_f" id="postmessage_{number}">{text}</td></tr></table></div></td></tr>'
        f'<tr><td class="plc"><div class="sign">一帆风顺，第{number}号泊位</div></td></tr></table></div>'
    )


def test_a_discuz_thread():
    question, answer = (
        "冬天船停在哪个码头比较安全？听说东港的浮桥去年被冰挤坏了。",
        "我一直停在西港，三年都没有出过问题，费用也不高。",
    )
    edited = '<i class="pstatus">本帖最后由 海风 于 2026-3-5 11:00 编辑</i><br>'
    posts = (
        discuz_post(71, "海风", "2026-3-2 09:15:00", edited + question)
        + discuz_post(72, "13900123", '<span title="2026-3-7 20:01">3 天前</span>', answer)
        + discuz_post(73, "老船长", "昨天 08:15", "同意楼上。")
    )
    trail = (
        '<div id="pt"><a href="./">首页</a><em>›</em><a href="forum.php">论坛</a><em>›</em><a href="f-2">帆船</a></div>'
    )
    pager = '<div class="pg"><strong>1</strong><a href="thread-8-2-1.html">2</a><a href="thread-8-2-1.html">下一页</a>'
    row = document(f"{trail}<h1>冬季停泊</h1>{posts}{pager}", "https://bbs.fanchuan.example/thread-8-1-1.html")
    assert values(row["posts"]) == [
        ("海风", date(2026, 3, 2), question, "post_71"),
        ("13900123", date(2026, 3, 7), answer, "post_72"),
        ("老船长", date(2026, 3, 9), "同意楼上。", "post_73"),
    ]
    assert row["breadcrumbs"] == ["首页", "论坛", "帆船"]
    assert row["next_url"] == "https://bbs.fanchuan.example/thread-8-2-1.html"


def test_the_sections_of_a_thread_follow_its_posts():
    sections = document(thread_page(), FORUM, output={"sections": True})["sections"]
    assert [section["anchor"] for section in sections] == ["post-101", "post-102", "post-103"]
    assert all(text in section["text"] for section, (_, _, text) in zip(sections, REMARKS, strict=True))
    assert sections[-1]["headings"] == ["Mooring in winter"]


@pytest.mark.parametrize("method", ["model", "admj"])
def test_comments_are_read_and_stay_out_of_the_text(method):
    row = document(commented_page(*COMMENTS), NEWS, method=method)
    assert values(row["comments"]) == [
        ("Ada", date(2026, 3, 9), "About time too.", "comment-1"),
        ("Ben Okri", date(2026, 3, 10), "Who pays the crew?", "comment-2"),
    ]
    assert row["posts"] is None
    assert "crew" not in row["text"]


def test_a_sites_selector_can_keep_comments_in_the_text():
    row = document(commented_page(*COMMENTS), NEWS, sites={"harbour.example": {"keep": ["#comments"]}})
    assert "Who pays the crew?" in row["text"]


@pytest.mark.parametrize("heading", ["h1", "h2"])
def test_a_wrapper_that_is_named_after_comments_keeps_its_article(heading):
    page = news_page('<p><a href="/author/ada">Ada</a> <time>3 March 2026</time></p>').replace("h1", heading)
    row = document(page.replace("<article>", f'<p>Notice: {CLOSING}</p><article class="has-comments">'), NEWS)
    assert row["comments"] is None
    assert OPENING in row["text"]


@given(tag_soup, tag_soup)
def test_no_markup_in_a_post_costs_the_page(time, text):
    remarks = [REMARKS[0], ("pilot", f"{time} 2 hours ago", text), REMARKS[1]]
    for html, url in (thread_page(remarks), FORUM), (commented_page(*remarks), NEWS):
        assert document(html, url, output={"sections": True})["outcome"] == "page"


def test_a_byline_that_is_named_after_comments_takes_no_text_round_it():
    byline = (
        '<div class="meta-comments"><p>By</p><a class="fn" href="/author/ada">Ada</a><time>3 March 2026</time></div>'
    )
    row = document(news_page(byline), NEWS)
    assert row["comments"] is None
    assert MIDDLE in row["text"]
