import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.tables.reading import found_in, grid, only_table, repeated

SPECS = "Net weight|2 kg // Height|30 cm // Cable length|1.5 m // Power|900 W"
STOCK = "Oak beam|2|40 kg // Ash rail|8|12 kg // Elm post|4|25 kg"


@pytest.mark.parametrize(
    ("form", "holder", "row"),
    [
        ("div", "div", "<div><div>{}</div><div>{}</div></div>"),
        ("div", "div", "<div><p><b><span>{}</span></b></p><em><p>{}</p></em></div>"),
        ("div", "div", "<span class=name>{}</span><span class=value>{}</span>"),
        ("div", "div", "<div>{}</div><div>{}</div>"),
        ("div", "div", "<div><h4>{}</h4><span>{}</span></div>"),
        ("div", "div", "<p>{}<br>{}</p>"),
        ("div", "p", "{}: {}<br>"),
        ("list", "ul", "<li><span>{}</span> <span>{}</span></li>"),
        ("list", "ul", "<li><b>{}</b> {}</li>"),
        ("list", "ol", "<li>{} | {}</li>"),
        ("dl", "dl", "<dt>{}</dt><dd>{}</dd>"),
        ("dl", "dl", "<div><dt>{}</dt><dd>{}</dd></div>"),
    ],
)
def test_record_is_the_same_in_any_markup(form: str, holder: str, row: str) -> None:
    table = only_table(f"<{holder}>{repeated(row, SPECS)}</{holder}>")
    assert (table.form, table.rows, table.header_rows) == (form, grid(SPECS), 0)


@pytest.mark.parametrize(
    "rows",
    [
        '4"|Past 24 hours // 9"|Past week // 52"|Base depth',
        "Colour:|Green // Material:|Oak // Finish:|Oiled // Origin:|Wales",
        f"{SPECS} // Warranty| // Care|{'Wipe it with a damp cloth, and let it dry. ' * 10}Never soak it.",
    ],
    ids=["value before name", "words alone", "missing and long values"],
)
def test_small_block_of_names_and_values_is_a_table(rows: str) -> None:
    row = "<li><span>{}</span><span>{}</span></li>"
    assert only_table(f"<ul class=specs>{repeated(row, rows)}</ul>").rows == grid(rows)


def test_flat_run_of_like_cells_is_cut_where_its_pattern_repeats() -> None:
    rows = f"Part|Count|Mass // {STOCK}"
    table = only_table(f"<div class=grid>{repeated('<div>{}</div>' * 3, rows)}</div>")
    assert (table.rows, table.header_rows) == (grid(rows), 1)


@pytest.mark.parametrize(("name", "value"), [("col-4", "col-8"), ("cell key", "cell value")])
def test_names_and_values_may_differ_only_in_a_part_of_their_class(name: str, value: str) -> None:
    rows = "Brand:|Lumen // Shade|Linen // Base|Brass // Bulb|Not included"
    row = f"<div class='{name}'>{{}}</div><div class='{value}'>{{}}</div>"
    assert only_table(f"<div class=specs>{repeated(row, rows)}</div>").rows == grid(rows)


def test_boxes_with_a_title_and_a_record_each_are_tables_of_their_own() -> None:
    records = {
        "Air": "Temperature|11.2 °C // Humidity|83 % // Dew point|8.4 °C",
        "Wind": "Mean|14 km/h // Gust|27 km/h // Lull|6 km/h",
        "Rain": "This hour|0.6 mm // Today|3.2 mm // This month|48.8 mm",
    }
    row = "<div><span>{}</span><span>{}</span></div>"
    boxes = "".join(f"<section><h3>{title}</h3>{repeated(row, rows)}</section>" for title, rows in records.items())
    assert [(table.caption, table.rows) for table in found_in(boxes)] == [(t, grid(r)) for t, r in records.items()]


def test_unit_in_an_element_of_its_own_stays_with_its_number() -> None:
    row = "<li><span>{}</span><span>{}</span><span>{}</span></li>"
    table = only_table(f"<ul>{repeated(row, 'Pressure|1008.3|hPa // Humidity|71|% // Gust|19|km/h')}</ul>")
    assert table.rows == grid("Pressure|1008.3hPa // Humidity|71% // Gust|19km/h")


def test_colon_after_a_bold_name_stays_with_the_name() -> None:
    assert only_table(repeated("<p><b>{}</b>: {}</p>", SPECS)).rows[0] == ["Net weight:", "2 kg"]


def test_emphasis_inside_a_cell_is_decoration_and_the_other_readings_are_listed() -> None:
    row = "<li><span>{} yard</span><span><b>{}</b> free</span></li>"
    table = only_table(f"<ul>{repeated(row, 'North|12 // South|7 // East|31')}</ul>")
    assert table.rows[0] == ["North yard", "12 free"]
    assert [(trial.shape, trial.chosen) for trial in table.tried] == [((3, 2), True), ((3, 3), False)]
    assert table.regularity_index == table.tried[0].regularity_index < table.tried[1].regularity_index


@pytest.mark.parametrize(
    "short", ["<div class=a>Pin</div><div class=c>1 kg</div>", "<div>Pin</div><div></div><div>1 kg</div>"]
)
def test_missing_value_keeps_its_column(short: str) -> None:
    rows = repeated("<div><div class=a>{}</div><div class=b>{}</div><div class=c>{}</div></div>", STOCK)
    assert only_table(f"<div>{rows}<div>{short}</div></div>").rows[-1] == ["Pin", "", "1 kg"]


def test_header_in_an_element_of_its_own_is_joined_to_the_rows() -> None:
    row = "<div><div>{}</div><div>{}</div><div>{}</div></div>"
    table = only_table(
        f"<section>{repeated(row, 'Part|Count|Mass')}</section><section>{repeated(row, STOCK)}</section>"
    )
    assert (table.rows, table.header_rows) == (grid(f"Part|Count|Mass // {STOCK}"), 1)


def test_cells_under_hundreds_of_wrappers_take_few_interpretations() -> None:
    deep = "<span><b>" * 200 + "{}" + "</b></span>" * 200
    table = only_table(repeated(f"<div>{deep}{deep}</div>", SPECS))
    assert table.rows == grid(SPECS) and len(table.tried) <= 6


NOT_DATA = {
    "categories": repeated("<li><a href=x>{}</a> <span>{}</span></li>", "Garden|12 // Kitchen|7 // Travel|31"),
    "dated links": repeated(
        "<li><a href=x>{}</a><time>{}</time></li>", "Fair|2024-05-01 // Vote|2024-05-02 // Gale|2024-05-03"
    ),
    "menu": f"<nav>{repeated('<div><div>{}</div><div>{}</div></div>', SPECS)}</nav>",
    "contents": repeated("<li><a href=#x><i>{}</i></a><span>{}</span><span>{}</span></li>", STOCK),
    "styles": repeated("<p>{} {{ width: {} }}</p>", "html|100% // body|90% // main|80%"),
    "steps": repeated("<div><div>{}</div><div>{}</div></div>", "1|Wash the rice // 2|Boil water // 3|Serve hot"),
    "sentences": repeated("<p>We sold <b>{}</b> of them in {}.</p>", "12|May // 7|June // 31|July"),
    "form": repeated("<div><label>{}</label><input><span>{}</span></div>", SPECS),
    "member's card": "<div class=post-author>"
    + repeated("<dl><dt>{}</dt><dd>{}</dd></dl>", "Joined|May 2, 2019 // Posts|412 // Location|Leeds"),
    "questions": repeated("<div><div>{}</div><div>{}</div></div>", "Why|Because // When|Soon // Where|Here"),
}


@pytest.mark.parametrize("kind", NOT_DATA)
def test_repeated_markup_without_data_is_left_out(kind: str) -> None:
    assert found_in(f"<div>{NOT_DATA[kind]}</div>") == []


TAGS = [
    *("table", "tr", "td", "td rowspan=2", "th colspan=2"),
    *("div", "ul", "li", "dl", "dt", "dd", "b", "sup", "pre", "br"),
]
WORDS = ["1", "2.5 kg", "a: 3", "b | 4", ":", " ", "\n", "温度", "&nbsp;", "&#8203;", "[1]", "<i hidden>x</i>"]
SOUP = st.lists(st.sampled_from([*(f"<{tag}>" for tag in TAGS), *(f"</{tag.split()[0]}>" for tag in TAGS), *WORDS * 3]))


@settings(max_examples=300)
@given(SOUP, SOUP, st.sampled_from(["<table>", "<dl>", "<div>", "<pre>"]))
def test_any_repeated_tag_soup_gives_only_rectangular_tables(row: list[str], rest: list[str], opening: str) -> None:
    rows = "".join(
        "".join(row).replace("1", str(number)).replace("a:", f"{name}:") for number, name in enumerate("wxyz")
    )
    for table in found_in(opening + rows + "".join(rest)):
        assert {len(row) for row in table.rows} == {len(table.columns)}
        assert table.header_rows < len(table.rows) and table.first_leaf < table.end_leaf
