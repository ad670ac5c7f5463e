"""On a known site only a window is parsed, and nothing may be lost by that."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from denoise.pipeline.explain import explain
from denoise.pipeline.learn import learn_sites
from denoise.pipeline.orders import Order
from denoise.site.skimming import Skim
from tests.pages import CLOSING, FOOTER, OPENING, capture, extracted, toolkit
from tests.spark.crawls import page as made_up

OPENER, CLOSER = '<div class="story">', '<div class="share">'
BYLINE = '<p class="byline">By Mara Lindqvist, 3 March 2026</p>'
TABLE = "<table><tr><th>Boat<th>Seats<tr><td>Tern<td>120<tr><td>Gull<td>85<tr><td>Auk<td>40</table>"
MENU = "".join(f'<li><a href="/{number}">Section {number}</a></li>' for number in range(30))


def story(number, *, head="", before="", inside="", after="", byline=""):
    html = made_up("harbour.example", number).html
    title, content = html.partition("</head>")[0], html.partition(OPENER)[2].partition("</div>")[0]
    content = content.replace("</h1>", f"</h1>{byline}")
    return capture(
        f'{title}{head}</head><body><nav class="menu"><ul>{MENU}</ul></nav><div id="columns">{before}'
        f'{OPENER}{content}{inside}</div>{CLOSER}<a href="/share">Share</a></div>{after}</div>'
        f"<footer><p>{FOOTER}</p></footer>",
        f"https://harbour.example/{number}",
    )


def learned(**parts):
    return learn_sites([story(number, **parts) for number in range(12)], toolkit())["harbour.example"]


@pytest.fixture(scope="module")
def profile():
    return learned()


def cleaned(page, profile, **settings):
    [document] = extracted([page], profile, **settings)
    return document


def test_the_template_is_not_parsed_and_the_document_is_the_same(profile):
    page = story(100, head='<meta name="description" content="Token fares"><link rel="canonical" href="/ferry">')
    excerpt = Order(page, profile, toolkit()).excerpt.body
    assert b"Section" not in excerpt
    assert FOOTER.encode() not in excerpt
    windowed, alone = cleaned(page, profile), cleaned(page, None)
    for name in ("text", "markdown", "title", "description", "canonical_url", "page_chars"):
        assert windowed[name] == alone[name]


@pytest.mark.parametrize("side", ["before", "after"])
def test_text_that_has_moved_outside_is_parsed(profile, side):
    excerpt = Order(story(100, **{side: f"<p>{OPENING}</p>"}), profile, toolkit()).excerpt
    assert excerpt is None or OPENING.encode() in excerpt.body


@pytest.mark.parametrize("side", ["before", "after"])
def test_a_data_table_that_has_moved_outside_is_found(profile, side):
    assert [table["rows"][1] for table in cleaned(story(100, **{side: TABLE}), profile)["tables"]] == [["Tern", "120"]]


@pytest.mark.parametrize("sampled_with", ["", BYLINE])
def test_a_byline_that_has_moved_outside_is_read(sampled_with):
    assert cleaned(story(100, before=BYLINE), learned(byline=sampled_with))["author"] == "Mara Lindqvist"


def test_a_byline_that_the_sample_has_outside_the_text_is_inside_the_window():
    assert b"Lindqvist" in Order(story(100, before=BYLINE), learned(before=BYLINE), toolkit()).excerpt.body


@pytest.mark.parametrize("hiding", ["<!-- {} -->", "<script>write('{}')</script>", "<SCRIPT src=a>'{}'</SCRIPT >"])
def test_landmarks_inside_scripts_and_comments_are_none(profile, hiding):
    decoys = hiding.format("".join(mark.tag for mark in (*profile.window.before, *profile.window.after)))
    page = story(100, head=decoys, inside=f"{decoys}<p>{CLOSING}</p>")
    assert Order(page, profile, toolkit()).excerpt
    assert cleaned(page, profile)["text"] == cleaned(story(100, inside=f"<p>{CLOSING}</p>"), profile)["text"]
    assert CLOSING in cleaned(page, profile)["text"]


def test_a_landmark_in_the_middle_of_the_text_does_not_end_it(profile):
    assert CLOSING in cleaned(story(100, inside=f"{CLOSER}</div><p>{CLOSING}</p>"), profile)["text"]


def test_leaves_and_explain_see_the_whole_page_with_the_windows_decisions(profile):
    document = cleaned(story(100), profile, output={"leaves": True})
    assert "\n\n".join(leaf["text"] for leaf in document["leaves"] if leaf["kept"]) == document["text"]
    assert FOOTER in [leaf["text"] for leaf in document["leaves"]]
    explanation = explain(Order(story(100), profile, toolkit()))
    assert explanation.document["leaves"] == document["leaves"]
    assert "outside" in explanation.reasons[0][0].text


def test_selectors_reach_beyond_the_window(profile):
    assert FOOTER in cleaned(story(100), profile, sites={"harbour.example": {"keep": "footer"}})["text"]


@pytest.mark.parametrize("has_window", [True, False])
def test_the_fingerprint_ignores_tokens_and_nothing_that_counts(profile, has_window):
    def fingerprint(settings=None, **parts):
        return Order(story(100, **parts), profile if has_window else None, toolkit(**settings or {})).fingerprint

    noise = '<script>t = 17</script><!-- 4 ms --><input type="hidden" value="9">'
    assert fingerprint(head='<meta name="csrf-token" content="5">', before=noise, inside=noise) == fingerprint()
    changed = [
        fingerprint(inside="<p>More.</p>"),
        fingerprint(head='<meta name="robots" content="noindex">'),
        fingerprint(after='<script type="application/ld+json">{}</script>'),
        fingerprint({"tables": {"row_weight": 0.7}}),
    ]
    assert len({fingerprint(), *changed}) == 5


def test_tags_that_never_end_are_skimmed_as_one():
    page = Skim(b"<p>Before" + b"<meta a" * 200_000)
    assert page.shown == b"<p>Before"


@given(st.lists(st.sampled_from(["<!--", "-->", "<script>", "</script>", "<meta ", "='", "'", ">", "<p>", "a", "<"])))
def test_a_place_in_a_skim_leads_back_to_its_tag_in_the_page(pieces):
    page = Skim("".join([*pieces, "<main>", *pieces]).encode())
    if (middle := page.find_once(b"<main>")) is not None:
        assert page.body[page.in_body(middle) :].startswith(b"<main>")
        assert page.declarations(None, middle) + page.declarations(middle) == page.declarations()
    assert page.in_body(len(page.shown)) == len(page.body)
