import pytest

from denoise.tables.meaning.units import unit_of_label
from denoise.tables.meaning.values import read_value


@pytest.mark.parametrize(
    ("cell", "kind", "unit"),
    [
        ("-3,5 °C", "number", "°C"),
        ("1.320,00", "number", None),
        ("12 500", "number", None),
        ("１２．５％", "number", "%"),
        ("$1,200", "number", "$"),
        ("21.5米", "number", "米"),
        ("01.05.2024", "date", None),
        ("2024年5月1日", "date", None),
        ("May 1, 2024", "date", None),
        ("4:00 pm", "time", None),
        ("2024-05-01T10:00:00Z", "datetime", None),
        ("----", "empty", None),
        ("N/A", "empty", None),
        ("3 men", "text", None),
        ("10.0.0.1", "text", None),
    ],
)
def test_value_is_recognised_as_it_is_usually_written(cell: str, kind: str, unit: str | None) -> None:
    assert read_value(cell) == (kind, unit)


@pytest.mark.parametrize(
    ("label", "unit"),
    [("Depth (m)", "m"), ("流量（立方米/秒）", "立方米/秒"), ("Wind km/h", "km/h"), ("flow_cfs", "cfs")],
)
def test_unit_is_read_from_a_column_name(label: str, unit: str | None) -> None:
    assert unit_of_label(label) == unit


@pytest.mark.parametrize("label", ["res_f", "temp_min", "Group C", "Package(s)", "Past 24 hours", "logged_in"])
def test_end_of_a_name_that_only_looks_like_a_unit_is_none(label: str) -> None:
    assert unit_of_label(label) is None
