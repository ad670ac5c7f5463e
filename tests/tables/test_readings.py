import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from denoise.tables.meaning.numbers import read_numbers
from denoise.tables.meaning.readings import readings_of
from denoise.tables.meaning.times import read_times
from tests.tables.reading import html_table, only_table


def long_form(rows, header=True):
    """Each reading's time, label, quantity, value and unit."""
    return [reading[2:7] for reading in readings_of(only_table(html_table(rows, header)))]


@pytest.mark.parametrize(
    ("column", "values"),
    [
        ("1,5|1,234|-0,25", [1.5, 1.234, -0.25]),
        ("1.5|1,234|12", [1.5, 1234, 12]),
        ("1.234,5|2.000", [1234.5, 2000]),
        ("0.125|1.250", [0.125, 1.25]),
        ("1,234|12|1 500", [None, 12, 1500]),
        ("1,234,567|1,234", [1234567, 1234]),
        ("1,5|2.5|1,234", [1.5, 2.5, None]),
        ("−3|1e3|1e999", [-3, 1000, None]),
        ("4.2|99.0|-9999|999", [4.2, None, None, None]),
        ("97|99|100", [97, 99, 100]),
        ("99|99|99|99", [99] * 4),
        ("99.0|99.0|99.9", [99, 99, 99.9]),
        ("999|999|999", [None] * 3),
        ("998.5|999.0|1001.2", [998.5, 999, 1001.2]),
    ],
)
def test_numbers_are_read_by_their_column_and_null_when_ambiguous_or_missing(column, values):
    assert read_numbers(column.split("|"), None) == values


def test_nines_are_readings_where_they_are_usual_for_their_unit():
    series = "Time|Load (%)|Pressure (hPa)|Wind (kt) // 10:00|3|999|4 // 10:10|99|999|99 // 10:20|5|999|6"
    assert [reading[3] for reading in long_form(series)] == [3, 999, 4, 99, 999, None, 5, 999, 6]
    record = "Pressure|999 hPa // Humidity|99 % // Temperature|-9999 °C // Wind|12 kt"
    assert [reading[3] for reading in long_form(record, header=False)] == [999, 99, None, 12]


@settings(max_examples=100, derandomize=True)
@given(st.lists(st.integers(-(10**8), 10**8).map(lambda n: n / 100 + 0.01), min_size=1, max_size=5), st.booleans())
def test_numbers_written_either_way_are_read_back(numbers, with_commas):
    written = [f"{number:,.2f}".translate(str.maketrans(",.", ".,") if with_commas else {}) for number in numbers]
    read = read_numbers(written, None)
    assert all(
        value == pytest.approx(n) or set(text) <= set("-09.,")
        for value, n, text in zip(read, numbers, written, strict=True)
    )


@pytest.mark.parametrize(
    ("column", "times"),
    [
        ("03/04/2024|13/04/2024", ["2024-04-03", "2024-04-13"]),
        ("03/04/2024|03/14/2024", ["2024-03-04", "2024-03-14"]),
        ("03/04/2024|05/05/2024", [None, "2024-05-05"]),
        ("03.04.2024 08:15|4 May 2024|May 4, 2024", ["2024-04-03T08:15:00", "2024-05-04", "2024-05-04"]),
        ("2024-05-01T10:00:00Z|2024-05-01 10:00 +0200", ["2024-05-01T10:00:00Z", "2024-05-01T10:00:00+02:00"]),
        ("2024年5月1日 8时|12:30 am|4 pm", ["2024-05-01T08:00:00", "00:30:00", "16:00:00"]),
        ("1961-03-04|4 Mar 1887|2024/5/1|01-May-2024", ["1961-03-04", "1887-03-04", "2024-05-01", "2024-05-01"]),
        ("2024-02-30|16-May 17:25|25:00|soon", [None] * 4),
    ],
)
def test_times_have_only_what_their_column_states(column, times):
    assert read_times(column.split("|")) == times


def test_each_cell_of_a_series_is_a_reading_with_its_rows_time_and_label():
    rows = (
        "ID|Site|Time|Level (m)|Flow // 7|Weir|2024-05-01 10:00|1,250|4,5 m³/s // 8|Ford|2024-05-01 10:15|N/A|<0,1 m³/s"
    )
    assert long_form(rows) == [
        ("2024-05-01T10:00:00", "Weir", "Level (m)", 1.25, "m"),
        ("2024-05-01T10:00:00", "Weir", "Flow", 4.5, "m³/s"),
        ("2024-05-01T10:15:00", "Ford", "Level (m)", None, "m"),
        ("2024-05-01T10:15:00", "Ford", "Flow", None, "m³/s"),
    ]


def test_record_names_its_quantities_down_the_side_and_may_state_its_time():
    rows = 'Taken:|2024-05-01 10:00 // Temperature:|21.5 °C // Snow:|4" // Sky:|Clear // Wind (kt):|12'
    assert [reading[2:] for reading in long_form(rows, header=False)] == [
        ("Temperature", 21.5, "°C"),
        ("Snow", 4, "in"),
        ("Wind (kt)", 12, "kt"),
    ]
    assert {reading[0] for reading in long_form(rows, header=False)} == {"2024-05-01T10:00:00"}


def test_transposed_table_takes_its_times_and_labels_from_the_header():
    assert long_form("Quantity|09:00|Mean // Humidity (%)|64|70 // Wind (kt)|12|9")[:2] == [
        ("09:00:00", None, "Humidity (%)", 64, "%"),
        (None, "Mean", "Humidity (%)", 70, "%"),
    ]


def test_time_is_put_together_from_columns_of_its_parts():
    text = "#YY  MM DD hh mm WSPD\n" + "".join(f"2024 05 01 0{hour} 30  {hour}.5\n" for hour in range(4))
    assert readings_of(only_table(text, "text"))[1] == (2, 5, "2024-05-01T01:30:00", None, "WSPD", 1.5, None, "1.5")


def test_zone_in_the_name_of_a_column_is_that_of_its_times():
    assert (
        long_form("Time (UTC)|Level (m) // 2024-05-01 10:00|1.5 // 2024-05-01 11:00|1.6")[0][0]
        == "2024-05-01T10:00:00Z"
    )
