from pathlib import Path

import pytest

from tests.tables.reading import findings_in, found_in, grid, only_table, repeated

BODY = "Weir|1.5 // Ford|0.7 // Mill|2.0"


@pytest.mark.parametrize(
    "record",
    [
        '<r site="{}" level="{}"/>',
        "<r><site>{}</site><level>{}</level></r>",
        '<level site="{}">{}</level>',
        '<r><f name="site">{}</f><f name="level">{}</f></r>',
        "<r><at><site>{}</site></at><now><level><![CDATA[{}]]></level></now></r>",
    ],
)
def test_records_by_attribute_or_by_child_give_the_same_table(record: str) -> None:
    table = only_table(f'<all xmlns="urn:rivers">{repeated(record, BODY)}</all>', "xml")
    assert (table.form, table.rows, table.header_rows) == ("xml", grid(f"site|level // {BODY}"), 1)


def test_field_that_a_record_lacks_is_an_empty_cell() -> None:
    table = only_table('<all><r a="1" b="2"/><r b="3" c="4"/></all>', "xml")
    assert (table.rows, table.path) == (grid("a|b|c // 1|2| // |3|4"), "all/r")


def test_single_record_is_names_and_values() -> None:
    fields = "site|Weir // level|1.5 // flow|12 // trend|rising // at|10:30"
    table = only_table(f"<now>{repeated('<{0}>{1}</{0}>', fields)}</now>", "xml")
    assert (table.rows, table.header_rows) == (grid(fields), 0)


def test_entities_are_neither_expanded_nor_fetched(tmp_path: Path) -> None:
    (file := tmp_path / "note.txt").write_text("fetched")
    doctype = f'<!DOCTYPE all [<!ENTITY in "expanded"><!ENTITY out SYSTEM "{file.as_uri()}">]>'
    record = '<r a="&in;"><b>&out; &amp; &in;</b><c>1</c></r>'
    assert only_table(f"{doctype}<all>{record * 3}</all>", "xml").rows[1] == ["&in;", "&out; & &in;", "1"]


@pytest.mark.parametrize(
    ("references", "text"),
    [
        ("&#55356;&#57098;", "🌊"),
        ("&#xD83C;&#xdf0a;&#xD55C;", "🌊한"),
        ("&#xD800;", "\ufffd"),
        ("&#12a;", "&#12a;"),
        ("<![CDATA[&#xD800;]]>", "&#xD800;"),
    ],
)
def test_faulty_character_references_lose_no_record(references: str, text: str) -> None:
    records = repeated("<r><site>{}</site><level>{}</level></r>", f"{BODY} // {references}|0.4")
    assert only_table(f"<all>{records}</all>", "xml").rows[1:] == grid(f"{BODY} // {text}|0.4")


def test_declared_charset_is_followed_and_a_cut_off_document_keeps_its_records() -> None:
    records = repeated('<r 站="{}" 水位="{}"/>', "汉口|21.5 // 九江|15.2 // 大通|10.1")
    table = only_table(f'<?xml version="1.0" encoding="GBK"?><all>{records}<'.encode("gbk"), "xml")
    assert table.rows[:2] == grid("站|水位 // 汉口|21.5") and len(table.rows) == 4


@pytest.mark.parametrize(
    "text", ["", "no markup", "<a>" * 100, f"<urlset>{'<url><loc>/a</loc><priority>1</priority></url>' * 5}</urlset>"]
)
def test_sitemaps_and_broken_documents_hold_no_tables(text: str) -> None:
    assert found_in(text, "xml") == []


@pytest.mark.parametrize(
    "feed",
    ["<rss><channel>{}</channel></rss>", '<feed xmlns="http://www.w3.org/2005/Atom">{}</feed>'],
)
def test_feeds_are_no_tables(feed: str) -> None:
    assert found_in(feed.format(repeated("<item><title>{}</title><id>{}</id></item>", BODY)), "xml") == []


def test_numbers_nested_in_records_become_columns_named_by_their_path() -> None:
    record = '<r site="{}" river="Wend"><now unit="m"><level>{}</level></now></r>'
    assert only_table(f"<all>{repeated(record, BODY)}</all>", "xml").rows[:2] == grid(
        "site|river|now/unit|now/level // Weir|Wend|m|1.5"
    )


@pytest.mark.parametrize(
    ("damage", "is_reported"),
    [
        ("</x></y></z>", False),
        ("</all>", False),
        ("<open><never>", False),
        ("a < b <c d=e> \x01 &#0; &#x110000; &#xFFFF; &#99999999999;", False),
        ("<t>" + "x" * 11_000_000 + "</t>", False),
        ("<d>" * 5000 + "</d>" * 5000, True),
        ("<e " + " ".join(f'a{i}="1"' for i in range(100_000)) + "/>", True),
    ],
    ids=["stray end tags", "early end", "unclosed", "no markup", "huge text", "deep", "100,000 attributes"],
)
def test_records_after_a_damaged_one_are_kept(damage: str, is_reported: bool) -> None:
    records = "".join(f"<r><id>{i}</id><level>1.5</level>{damage * (i == 10)}</r>" for i in range(100))
    findings = findings_in(f"<all>{records}</all>", "xml")
    (table,) = findings.tables
    assert [row[:2] for row in table.rows[1:]] == [[str(i), "1.5"] for i in range(100)]
    assert [lost.reason for lost in findings.lost] == ["damaged_xml"] * is_reported
