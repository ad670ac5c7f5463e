from statistics import fmean, pstdev

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from denoise.config import Tables
from denoise.tables.choice.regularity import Interpretation, most_regular, regularity_index, variation
from tests.tables.reading import DEFAULTS, grid, only_table


def chosen(weights: Tables = DEFAULTS, **readings: str) -> str | None:
    choice = most_regular([Interpretation(name, grid(text)) for name, text in readings.items()], weights)
    return choice.name if choice else None


def test_index_agrees_with_a_worked_example() -> None:
    assert regularity_index(grid("Gust Rain // 12|3"), DEFAULTS) == pytest.approx(0.8 / 3 + 0.2 * 2**0.5)


@settings(max_examples=50)
@given(st.lists(st.integers(0, 50), min_size=1).filter(any))
def test_variation_is_standard_deviation_over_mean(counts: list[int]) -> None:
    assert variation(counts) == pytest.approx(pstdev(counts) / fmean(counts))


def test_cells_without_any_spaces_are_perfectly_regular() -> None:
    assert regularity_index(grid("a|b // c|d"), DEFAULTS) == 0


def test_missing_value_does_not_make_a_table_less_regular() -> None:
    assert regularity_index(grid("1 m|2 m // |4 m"), DEFAULTS) == 0


def test_two_even_columns_beat_one_column_and_a_mixture() -> None:
    assert chosen(one="Gust Rain // 12 3mm", mixed="Gust Rain // 12|3mm", two="Gust|Rain // 12|3mm") == "two"


def test_one_column_is_no_table() -> None:
    assert chosen(one="a // b // c") is None


def test_tie_goes_to_more_columns_and_then_to_fewer_rows() -> None:
    assert chosen(narrow="a|b // c|d // e|f", wide="a|b|c // d|e|f") == "wide"
    assert chosen(long="a|b // c|d // e|f", short="a|b // c|d") == "short"


def test_weights_decide_between_regular_columns_and_regular_spacing() -> None:
    readings = {"columns": "a b|c|d|e // f|g|h|i // j|k|l", "spacing": "a|b // c|d|e|f|g|h // i|j"}
    assert chosen(Tables(row_weight=1, cell_weight=0), **readings) == "columns"
    assert chosen(Tables(row_weight=0, cell_weight=1), **readings) == "spacing"


def test_one_name_with_a_space_is_not_cut_in_two() -> None:
    rest = " // Oslo|2 // Rome|3 // Bern|4 // Riga|5"
    assert chosen(cut="New|York|1" + rest, whole="New York|1" + rest) == "whole"


@pytest.mark.parametrize(
    "markup",
    [
        "<tr> <td> Wave Height </td> <td> Period </td> </tr> <tr> <td> 2 m </td> <td> 9 s </td> </tr>",
        "<tr><td><em>Wave</em> Height</td><td><b>Period</b></td></tr><tr><td><i>2</i> m</td><td>9 s</td></tr>",
        "<header> Wave Height: Period </header> <data> 2 m : 9 s </data>",
        "<tr><td>Wave Height | Period</td></tr><tr><td>2 m | 9 s</td></tr>",
        "<tr><td>Wave Height<br>Period</td></tr><tr><td>2 m<br>9 s</td></tr>",
    ],
)
def test_different_column_syntaxes_give_the_same_table(markup: str) -> None:
    table = only_table(f"<table>{markup}</table>")
    assert (table.form, table.rows, table.header_rows) == ("table", grid("Wave Height|Period // 2 m|9 s"), 1)
