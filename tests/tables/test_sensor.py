"""No row here is among those that the models were trained on."""

from pathlib import Path

import pytest

from tests.tables.reading import found_in, grid, html_table, only_table

READINGS = {
    "Parkering": "P-hus|Lediga|Totalt // Svea|120|400 // Domus|4|90 // Anna|301|650",
    "Kvalita ovzduší": "Stanice|SO2|NO2|PM10 // Libuš|2,1|14,9|21,0 // Smíchov|3,0|41,2|33,4 // Karlín|1,3|18,8|19,7",
    "水雨情": "河名|站名|时间|水位|流量 // 汉江|仙桃|05-01 08:00|25.41|812 // 黄河|花园口|05-01 08:00|89.92|1460",
    "ダム諸量": "時刻|貯水位|流入量 // 09:00|212.41|8.20 // 10:00|212.42|8.31 // 11:00|212.42|8.12",
    "Rainfall": "Year|Jan|Feb|Mar // 2021|112.4|60.2|41.0 // 2022|30.6|121.0|44.8 // 2023|98.2|7.4|130.6",
    "Harbour": "Name|Value // Tide|3.41 m // Surge|0.12 m // Sig. wave|0.8 m // Sea temp|11.9 °C",
    "Server room": "Probe|Value|State // Inlet|21.3 °C|Normal // Outlet|31.8 °C|Normal // Floor|44 %RH|Normal",
    "Gateway": "Slot|A|B|C // Carrier|591 MHz|597 MHz|603 MHz // Power level|2.1 dBmV|1.8 dBmV|1.9 dBmV",
}
OTHERS = {
    "Klimagerät": "Merkmal|Wert // Nennleistung|2,6 kW // Luftdurchsatz|320 m³/h // Gewicht|28 kg // Preis|349 €",
    "Outlook": "Day|Temperature|Wind // Thursday|4 to 9 °C|18 km/h // Friday|2 to 7 °C|26 km/h",
    "Fixings": "Time|Bid|Ask // 09:31|101.42|101.46 // 09:32|101.44|101.47 // 09:33|101.39|101.45",
    "Division two": "Team|Won|Lost|Points // Storm Athletic|8|1|25 // Snow Hill|6|3|19 // Tide Town|2|7|7",
    "River gauge": "Name|Value // Catchment|340 km² // Latitude|53.2 // Longitude|-1.7 // Opened|1964",
    "Benchmarks": "Case|Mean|Max // parse|12.1 ms|14.0 ms // load|3.4 ms|4.1 ms // dump|7.7 ms|9.9 ms",
    "Snow report": "Chair|First ride|Last ride // Raven|9:15|15:45 // Marmot|9:30|15:30 // Lynx|8:45|16:15",
    "菜价": "品名|最低价|最高价 // 白菜|0.8|1.1 // 土豆|1.4|1.9 // 黄瓜|2.2|3.6",
}
UNNAMED = "Place|Now // Oxbow|7.41 // Long Reach|6.93 // Heron Point|8.17"


def is_sensor(heading: str, rows: str, rest: str = "") -> bool:
    return only_table(f"<h1>{heading}</h1>{html_table(rows)}{rest}").is_sensor


@pytest.mark.parametrize("heading", [*READINGS, *OTHERS])
def test_readings_are_told_from_prices_standings_forecasts_and_specifications(heading: str) -> None:
    assert is_sensor(heading, (READINGS | OTHERS)[heading]) == (heading in READINGS)


def test_rows_of_these_tests_were_not_trained_on() -> None:
    written = (Path(__file__).parents[2] / "scripts/labels/written_tables.txt").read_text("utf-8")
    rows = ["|".join(row) for table in [*READINGS.values(), *OTHERS.values(), UNNAMED] for row in grid(table)[1:]]
    assert [row for row in rows if row in written] == []


def test_one_page_holds_both_kinds() -> None:
    tables = found_in(f"<title>Port weather</title>{html_table(READINGS['Harbour'])}{html_table(OTHERS['Fixings'])}")
    assert [table.is_sensor for table in tables] == [True, False]


def test_rest_of_the_page_decides_where_the_table_does_not_say_what_it_measures() -> None:
    def links(names: str) -> str:
        return "<nav>" + "".join(f"<p><a href=/x>{name}</a>" for name in names.split("|")) + "</nav>"

    assert is_sensor("Stations", UNNAMED, links("River levels|Rainfall|Flood map|Sensors"))
    assert not is_sensor("Stations", UNNAMED, links("Fuel prices|Shop|Reviews|Your basket"))


def test_table_without_amounts_scores_zero() -> None:
    rows = "Instrument|Measures // Vane|Wind direction // Hygrometer|Humidity // Barometer|Air pressure"
    assert only_table(f"<h1>Weather station</h1>{html_table(rows)}").sensor_score == 0
