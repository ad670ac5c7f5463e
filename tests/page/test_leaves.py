import json

import pytest
from hypothesis import given

from denoise.page.tree import parse_tree
from tests.pages import CLOSING, MIDDLE, OPENING, capture, leaves_of, tag_soup

ARTICLE = f"<p>{OPENING}</p><p>{MIDDLE}</p>"


def linked_article(text):
    return f"<script type='application/ld+json'>{json.dumps({'articleBody': text})}</script>"


@pytest.mark.parametrize(
    ("html", "leaves"),
    [
        ("<p><b>W</b>alk<i>ers</i> <i>came</i>\n  early</p>", ["Walkers came early"]),
        ("<p><span>渡轮</span><span>今夏</span>加开</p>", ["渡轮今夏加开"]),
        ("<div>before<p>inside</p>after<br>below</div>", ["before", "inside", "after", "below"]),
        ("<div><span class=byline>Desk</span> <time>1 May</time></div>", ["Desk", "1 May"]),
        ("<div>A sentence with a <span class=term>term</span> in it</div>", ["A sentence with a term in it"]),
        ("<p>\u3000\u3000a&nbsp;&nbsp;b\u00adc \u200b</p>", ["a bc"]),
        ("<p>&amp;lt; &lt;b&gt;</p>", ["&lt; <b>"]),
        ("<pre>if a:\n\t<b>b</b>  <i>c</i><br>  d<div>e</div></pre>", ["if a:\n\tb  c\n  d\ne"]),
        ("<p>10<sup>6</sup>, 10<sup><i>-3</i></sup>, 1<sup>st</sup>", ["10^6, 10^-3, 1st"]),
        ("<p><ruby>港<rp>(</rp><rt>みなと</rt><rp>)</rp></ruby>へ</p>", ["港へ"]),
        ("<p>x = <math><mn>2.5</mn><annotation>2.5</annotation></math> m</p>", ["x = 2.5 m"]),
        ("<p>cut\0 a\x07t&#1; ten</p>", ["cut at ten"]),
        ("<p>one</p></BODY></html><p>two</p>", ["one", "two"]),
        ("<title>t</title><main>no body tag</main>", ["no body tag"]),
        ("<font>" * 300 + "deep", ["deep"]),
        ("<p>a<wbr>b<embed>c</p>", ["abc"]),
        ("", []),
    ],
)
def test_leaves_read_as_a_browser_shows_them(html, leaves):
    assert leaves_of(html) == leaves


@pytest.mark.parametrize(
    "hidden",
    [
        "<script>x</script><style>x</style><!-- x --><svg><text>x</text></svg>",
        "<b hidden>x</b><b style='color: red; DISPLAY : none'>x</b><b style='visibility:hidden'>x</b>",
        "<template>x</template><noscript>x</noscript><select><option>x</select><dialog>x</dialog>",
        "<span hidden><div>x</div><br></span>",
    ],
)
def test_hidden_information_is_removed(hidden):
    assert leaves_of(f"<div>sh{hidden}own</div>") == ["shown"]


def test_line_numbers_beside_code_are_removed_but_numbers_in_code_are_not():
    html = "<table><tr><td class=gutter><pre>1<br>2</pre><td><pre class=linenums>x = <b>1</b></pre></table>"
    assert leaves_of(html) == ["x = 1"]


@pytest.mark.parametrize(
    "article",
    [
        f'<div style="visibility:hidden">{ARTICLE}<p hidden>draft</p></div>',
        f"<div hidden><div hidden>{ARTICLE}</div></div>",
        f"<noscript>{ARTICLE}</noscript>",
        f'<div hidden id="S:1">{OPENING}</div><div hidden id="S:2">{MIDDLE}</div><div hidden id=note>draft</div>',
        f'<p class=rest style="display:none">{OPENING}<p class=rest style="display:none">{MIDDLE}',
        linked_article(f"{OPENING}\n{MIDDLE}"),
        f"<script type='application/ld+json'>{json.dumps({'@graph': [{'articleBody': ARTICLE}]})}</script>",
    ],
)
def test_an_article_that_a_script_would_show_is_revealed(article):
    assert leaves_of(f"<h1>Ferries</h1>{article}") == ["Ferries", OPENING, MIDDLE]


def test_a_hidden_listing_on_a_page_that_shows_next_to_nothing_is_revealed():
    items = [f"Brass lantern for a small boat, lot {number}" for number in range(200)]
    lots = "".join(f"<li><a href=/lot>{item}</a>" for item in items)
    assert leaves_of(f"<h1>Lanterns</h1><ul hidden>{lots}</ul>") == ["Lanterns", *items]
    assert leaves_of(f"{ARTICLE}<ul hidden>{lots}</ul>") == [OPENING, MIDDLE]


def test_a_hidden_copy_of_a_visible_article_stays_hidden():
    assert leaves_of(linked_article(f"{OPENING} {MIDDLE}") + ARTICLE) == [OPENING, MIDDLE]
    assert leaves_of(f"<div hidden>{ARTICLE}</div>{ARTICLE}") == [OPENING, MIDDLE]


def test_a_visible_article_is_not_repeated_from_its_longer_source_in_json_ld():
    source = "".join(f"![](/media/photos/harbour/{'large-' * 12}.jpg) {text}\n" for text in (OPENING, MIDDLE, CLOSING))
    assert leaves_of(f"{linked_article(source)}{ARTICLE}<p>{CLOSING}") == [OPENING, MIDDLE, CLOSING]


@pytest.mark.parametrize("page", [f"<p>{OPENING}</p>", f"<template>{ARTICLE}<p>{CLOSING}</p></template>"])
def test_a_teaser_or_an_unseen_copy_does_not_keep_the_article_in_json_ld_hidden(page):
    whole = [OPENING, MIDDLE, CLOSING]
    assert leaves_of(f"<body>{page}" + linked_article("\n".join(whole)))[-3:] == whole


def test_a_long_hidden_dialog_is_not_taken_for_the_article():
    assert leaves_of(f"<p>{CLOSING}</p><div class=cookie-modal hidden>{ARTICLE * 3}</div>") == [CLOSING]


@pytest.mark.parametrize(
    ("text", "encoding", "content_type", "head"),
    [
        ("镕和𠮷", "gb18030", "text/html; charset=gb2312", ""),
        ("Паром", "cp1251", "text/html; charset=windows-1251", "<meta charset=koi8-r>"),
        ("Паром", "utf-8-sig", "text/html; charset=windows-1251", ""),
        ("traversée", "utf-16", "text/html", ""),
        ("“12 €”", "cp1252", None, "<meta charset=iso-8859-1>"),
        ("traversée", "latin-1", "application/xhtml+xml", '<?xml version="1.0" encoding="ISO-8859-1"?>'),
    ],
)
def test_charsets_follow_the_rules_of_browsers(text, encoding, content_type, head):
    assert leaves_of(f"{head}<p>{text}</p>".encode(encoding), content_type) == [text]


@given(tag_soup.filter(lambda page: not any(word in page for word in ("hidden", "noscript", "sup"))))
def test_no_visible_character_is_lost_or_added(page):
    in_tree = "".join(parse_tree(capture(page)).itertext()).translate(dict.fromkeys([*range(9), 0x200B]))
    assert "".join("".join(leaves_of(page)).split()) == "".join(in_tree.split())
