import lxml.html
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tests.pages import CLOSING, MIDDLE, OPENING, tag_soup, whole

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
PAGE = (
    f"<p>Notice</p><h1>Ferries</h1><p>{OPENING}</p><section id=boats><h2>Boats</h2><p><b>Two</b></p>"
    f"<h3><a name=tern></a>Tern</h3><p>{MIDDLE}</p></section><h2 id=fares>Fares</h2><p>{CLOSING}</p>"
)


def sections(page, **settings):
    return whole(page, output={"sections": True, **settings})["sections"]


def test_a_document_is_cut_at_its_headings():
    found = sections(PAGE)
    assert [(each["section_index"], each["headings"], each["anchor"]) for each in found] == [
        (0, [], None),
        (1, ["Ferries"], None),
        (2, ["Ferries", "Boats"], "boats"),
        (3, ["Ferries", "Boats", "Tern"], "tern"),
        (4, ["Ferries", "Fares"], "fares"),
    ]
    assert (found[2]["text"], found[2]["markdown"]) == ("Boats\n\nTwo", "## Boats\n\n**Two**")


def test_a_hash_stays_when_other_sections_change():
    before, after = (
        [each["section_hash"] for each in sections(page)]
        for page in (PAGE, PAGE.replace("Two", "Three<h2>New</h2>Four"))
    )
    assert [each in after for each in before] == [True, True, False, True, True]


def test_a_long_section_is_split_between_blocks():
    first, second = found = sections(f"<h2 id=all>All</h2><p>{OPENING}<p>{MIDDLE}<p>{CLOSING}", section_chars=250)
    assert (first["text"], second["text"]) == (f"All\n\n{OPENING}\n\n{MIDDLE}", CLOSING)
    assert {(*each["headings"], each["anchor"]) for each in found} == {("All", "all")}


def test_no_section_is_only_a_heading():
    found = sections(f"<h1>Ferries</h1><h2 id=boats>Boats</h2><p>{OPENING}<h2>Fares</h2><p>{CLOSING}<h2>Notes</h2>")
    assert [(each["headings"], each["anchor"], each["text"]) for each in found] == [
        (["Ferries", "Boats"], "boats", f"Ferries\n\nBoats\n\n{OPENING}"),
        (["Ferries", "Fares"], None, f"Fares\n\n{CLOSING}\n\nNotes"),
    ]


def test_each_part_of_a_long_table_has_its_header():
    rows = "".join(f"<tr><td>Boat number {number}<td>{number}0" for number in range(60))
    found = sections(f"<table><tr><th>Boat<th>Seats{rows}</table>", section_chars=250)
    assert len(found) > 4
    assert all(each["markdown"].startswith("| Boat | Seats |\n| --- | --- |\n| Boat number") for each in found)
    body = [line for each in found for line in each["text"].removeprefix("Boat\tSeats\n").split("\n")]
    assert body == [f"Boat number {number}\t{number}0" for number in range(60)]


def test_each_part_of_long_code_has_its_fence_and_whole_lines():
    lines = [f"    sail(boat_{number})" for number in range(60)]
    found = sections("<pre class=language-python>" + "\n".join(lines), section_chars=250)
    assert len(found) > 4
    assert all(each["markdown"] == f"```python\n{each['text']}\n```" for each in found)
    assert [line for each in found for line in each["text"].split("\n")] == lines


def test_a_long_paragraph_is_split_between_sentences_and_keeps_its_links():
    found = sections("<p>" + f"{OPENING} See <a href=/map><b>the map</b></a>. " * 9, section_chars=300)
    assert len(found) > 3
    assert all(each["text"].endswith(".") for each in found)
    link = "**[the map](https://harbour.example/map)**"
    assert [each["markdown"].replace(link, "the map") for each in found] == [each["text"] for each in found]
    assert sum(each["markdown"].count(link) for each in found) == 9


@pytest.mark.parametrize(
    "page",
    [
        "<p>" + "渡" * 5000,
        "<h2>A boat for sale</h2>" * 300,
        f"<h1>{OPENING * 30}</h1>",
        f"<pre>{'x' * 5000}",
        f"<table><tr><th>Boat<th>Notes<tr><td>Tern<td>{OPENING * 30}<tr><td>Gull<td>None<tr><td>Auk<td>Few</table>",
    ],
    ids=["paragraph", "headings", "heading", "code", "cell"],
)
def test_no_section_is_far_over_the_limit(page):
    assert 200 < max(len(each["text"]) for each in sections(page, section_chars=400)) <= 600


@given(tag_soup, st.integers(1, 30))
def test_sections_hold_all_of_the_text_once(page, size):
    document = whole(page, output={"sections": True, "section_chars": size})
    assert [word for each in document["sections"] for word in each["text"].split()] == document["text"].split()


@given(tag_soup)
def test_a_split_sections_markdown_has_the_words_of_its_text(page):
    for each in sections(page.replace("two words", f"{OPENING} {MIDDLE} "), section_chars=200):
        tree = lxml.html.fragment_fromstring(PARSER.render(each["markdown"]), create_parent="div")
        assert tree.text_content().split() == each["text"].split()
