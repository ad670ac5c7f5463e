import html
import json

import pytest

from denoise.page.embedded import may_hold_content
from tests.pages import CLOSING, MIDDLE, OPENING, leaves_of, page_of, whole

PARAGRAPHS = [OPENING, MIDDLE, CLOSING]
ARTICLE = "".join(f"<p>{paragraph}</p>" for paragraph in PARAGRAPHS)
OTHER = "<p>Volunteers picked nine tonnes of apples this autumn, the first full crop in ten years.</p>" * 9


def as_json(value):
    return json.dumps(value).replace("<", "\\u003c")


def next_data(**post):
    return f"<script type=application/json>{as_json({'props': {'post': {'title': 'Ferries', **post}}})}</script>"


def flight(rows):
    halves = rows[: len(rows) // 2], rows[len(rows) // 2 :]
    return "".join(f"<script>self.__next_f.push({as_json([1, half])})</script>" for half in halves)


def element(tag, children):
    return ["$", tag, None, {"children": children}]


TOPIC = {"title": "Ferries", "post_stream": {"posts": [{"cooked": f"<p>{text}</p>"} for text in PARAGRAPHS]}}
POSTS = [{"title": "Ferries", "html": ARTICLE}, {"title": "Apples", "html": OTHER}]
SCRIPTS = [
    next_data(content=ARTICLE),
    next_data(body="\n\n".join(PARAGRAPHS), related=[{"title": "Ferries", "body": OTHER}]),
    next_data(blocks=[{"type": "paragraph", "data": {"text": text}} for text in PARAGRAPHS]),
    next_data(
        body=[{"_type": "block", "style": "normal", "children": [{"text": p[:9]}, {"text": p[9:]}]} for p in PARAGRAPHS]
    ),
    f"<script>a = 1; window.__INITIAL_STATE__ = {as_json(POSTS)};go()</script>",
    f"<script>window.__PRELOADED_STATE__=JSON.parse({as_json(json.dumps(POSTS))})</script>",
    f"<script type=application/ld+json>{as_json({'articleBody': ARTICLE})}</script>",
]
FLIGHTS = [
    flight(
        f"1:{json.dumps(element('div', [element('p', OPENING), '$L2']))}\n"
        f"3:T{len(CLOSING):x},{CLOSING}2:{json.dumps([element('p', MIDDLE), element('p', '$3')])}\n"
    ),
    f'<div hidden data-preloaded="{html.escape(json.dumps({"topic_1": json.dumps(TOPIC)}))}"></div>',
]


@pytest.mark.parametrize("data", SCRIPTS + FLIGHTS, ids=range(len(SCRIPTS + FLIGHTS)))
def test_an_article_in_embedded_data_is_read_once(data):
    teaser = f"<p>{OPENING[:80]}…</p>"
    pages = [f"<h1>Ferries</h1>{shown}{data}" for shown in (teaser, ARTICLE)]
    assert [leaves_of(page) for page in pages] == [["Ferries", *PARAGRAPHS]] * 2


def test_an_article_in_data_needs_no_teaser():
    assert leaves_of(f"<h1>Ferries</h1>{SCRIPTS[0]}") == ["Ferries", *PARAGRAPHS]


def test_another_pages_article_in_data_stays_out():
    assert leaves_of(f"<h1>Boats</h1>{ARTICLE}{next_data(content=OTHER)}") == ["Boats", *PARAGRAPHS]


def test_scripts_that_may_hold_content_are_known_by_their_bytes():
    def is_noticed(script):
        return "ld+json" in script or may_hold_content(script.encode().removeprefix(b"<script"))

    assert all(map(is_noticed, [*SCRIPTS, FLIGHTS[0], "<script type='math/tex'>x"]))
    assert not is_noticed("<script>var token = 'a1'</script>")


@pytest.mark.parametrize(
    "panel",
    [
        "<div role=tabpanel hidden>{}</div>",
        "<div class='tab-pane fade' style='display:none'>{}</div>",
        "<a data-bs-target=#answer></a><div id=answer hidden>{}</div>",
        "<button aria-controls=answer></button><div id=answer hidden>{}</div>",
    ],
)
def test_a_panel_is_unfolded_unless_it_is_a_copy_or_a_menu(panel):
    shown = f"<p>{OPENING}</p><p>{MIDDLE}</p>"
    assert leaves_of(shown + panel.format(CLOSING) * 2) == PARAGRAPHS
    assert leaves_of(shown + panel.format(MIDDLE)) == PARAGRAPHS[:2]
    assert leaves_of(shown + panel.format(f"<a href=/>{CLOSING}</a>")) == PARAGRAPHS[:2]
    assert leaves_of(f"{shown}<nav>{panel.format(CLOSING)}</nav>") == PARAGRAPHS[:2]


def test_streamed_parts_stand_in_their_places():
    page = (
        f"<template id=B:0></template><p>{CLOSING}</p><div hidden id=S:0><p>{OPENING}</p>"
        f"<template id=P:1></template></div><div hidden id=S:1><p>{MIDDLE}</p></div>"
    )
    assert leaves_of(f"<body>{page}") == PARAGRAPHS


def test_a_shadow_root_is_shown_with_its_slots_filled():
    shadow = f"<template shadowrootmode=open><slot name=lead>empty</slot><p>{MIDDLE}</p><slot></slot></template>"
    assert leaves_of(f"<x-story>{shadow}<p>{CLOSING}</p><p slot=lead>{OPENING}</p></x-story>") == PARAGRAPHS


def lexical(kind, *children, **fields):
    return {
        "type": kind,
        "children": [
            {"type": "text", "style": "", "text": each} if isinstance(each, str) else each for each in children
        ],
        **fields,
    }


def test_an_editors_tree_is_read_under_any_key():
    tree = lexical(
        "root",
        lexical("paragraph", OPENING[:9], lexical("link", OPENING[9:]), {"type": "linebreak"}, MIDDLE),
        lexical("heading", "Fares", tag="h3"),
        lexical("list", lexical("listitem", CLOSING), tag="ol"),
    )
    for data in (next_data(content={"root": tree}), next_data(lexical=json.dumps({"root": tree}))):
        page = page_of(f"<h1>Ferries</h1>{data}")
        assert [leaf.text for leaf in page.leaves] == ["Ferries", OPENING, MIDDLE, "Fares", CLOSING]
        assert page.leaves[3].block.tag == "h3"
        assert page.nodes[page.leaves[4].block.parent].tag == "ol"


def test_markdown_in_data_is_read_as_markdown():
    page = page_of("<h1>Ferries</h1>" + next_data(body=f"{OPENING}\n\n## Fares\n\n**{MIDDLE}** [More](/fares)"))
    assert [leaf.text for leaf in page.leaves] == ["Ferries", OPENING, "Fares", f"{MIDDLE} More"]
    assert page.leaves[2].block.tag == "h2"


@pytest.mark.parametrize("story", ["\n".join(PARAGRAPHS), " ".join(PARAGRAPHS), PARAGRAPHS])
def test_sentences_beside_the_title_are_the_article_under_any_key(story):
    assert " ".join(leaves_of("<h1>Ferries</h1>" + next_data(story=story))) == " ".join(["Ferries", *PARAGRAPHS])


LEAD, URL = f"{OPENING} {MIDDLE} ", "https://a.example/"


def text(words, **fields):
    return {"type": "text", "text": words, **fields}


@pytest.mark.parametrize(
    "content",
    [
        lexical("root", lexical("paragraph", LEAD, text("now ", format=1), lexical("link", "here", url=URL))),
        json.dumps(
            {
                "type": "doc",
                "content": [
                    {
                        "type": "paragraph",
                        "content": [
                            text(LEAD),
                            text("now ", marks=[{"type": "bold"}]),
                            text("here", marks=[{"type": "link", "attrs": {"href": URL}}]),
                        ],
                    }
                ],
            }
        ),
        [{"children": [{"text": LEAD}, {"text": "now ", "bold": True}, lexical("link", "here", url=URL)]}],
        {
            "ops": [
                {"insert": LEAD},
                {"insert": "now ", "attributes": {"bold": True}},
                {"insert": "here", "attributes": {"link": URL}},
                {"insert": "\n"},
            ]
        },
    ],
    ids=["Lexical", "ProseMirror", "Slate", "Quill"],
)
def test_an_editors_emphasis_and_links_are_kept(content):
    markdown = whole("<h1>Ferries</h1>" + next_data(content=content))["markdown"]
    assert markdown == f"# Ferries\n\n{LEAD}**now** [here]({URL})"


@pytest.mark.parametrize("name", [{"slug": "ferry"}, {"title": {"rendered": "Boats"}}])
def test_the_pages_article_is_known_by_its_slug_or_by_a_wrapped_title(name):
    data = as_json([{"slug": "apples", "body": OTHER}, {**name, "body": ARTICLE}])
    assert leaves_of(f"<title>Boats</title><body><script type=application/json>{data}</script>") == PARAGRAPHS


@pytest.mark.parametrize(
    ("head", "key"), [("<meta property=og:title content=Ferries>", "teasers"), ("<title>Post</title>", "morePosts")]
)
def test_a_longer_article_in_the_same_data_is_not_the_pages(head, key):
    data = next_data(content=ARTICLE * 2, **{key: [{"title": "Apples", "content": OTHER}]})
    assert leaves_of(f"{head}<body>{data}") == PARAGRAPHS * 2
