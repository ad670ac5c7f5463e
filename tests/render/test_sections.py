from hypothesis import given
from hypothesis import strategies as st

from tests.pages import CLOSING, MIDDLE, OPENING, tag_soup, whole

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
        [each["section_hash"] for each in sections(page)] for page in (PAGE, PAGE.replace("Two", "Three<h2>New</h2>"))
    )
    assert [each in after for each in before] == [True, True, False, True, True]


def test_a_long_section_is_split_between_blocks_and_a_table_stays_whole():
    rows = "".join(f"<tr><td>Boat number {number}<td>{number}0" for number in range(30))
    page = f"<h2 id=all>All</h2><p>{OPENING}<p>{MIDDLE}<p>{CLOSING}<table><tr><th>Boat<th>Seats{rows}</table>"
    first, second, table = found = sections(page, section_chars=250)
    assert (first["text"], second["text"]) == (f"All\n\n{OPENING}\n\n{MIDDLE}", CLOSING)
    assert table["text"].count("\n") == 30
    assert {(*each["headings"], each["anchor"]) for each in found} == {("All", "all")}


@given(tag_soup, st.integers(1, 30))
def test_sections_hold_all_of_the_text_once(page, size):
    document = whole(page, output={"sections": True, "section_chars": size})
    assert [word for each in document["sections"] for word in each["text"].split()] == document["text"].split()
