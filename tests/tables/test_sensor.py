import pytest

from tests.tables.reading import found_in, html_table, only_table

READINGS = {
    "Harbour": "Time|Wind (kt)|Gust (kt) // 10:00|12|15 // 10:10|11|16 // 10:20|13|17",
    "Today": "Name|Value // Temperature|21.5 °C // Humidity|64 % // Pressure|1013 hPa",
    "Boiler room": "Time|T1|T2 // 10:00|61.5 °C|40.1 °C"
    " // 10:05|61.9 °C|40.3 °C // 10:10|62.0 °C|40.2 °C // 10:15|62.4 °C|40.6 °C",
    "River Wend": "Date|Stage (ft)|Flow (cfs) // 2024-05-01|3.1|410 // 2024-05-02|3.4|460 // 2024-05-03|3.2|425",
    "Car parks": "Car park|Capacity|Free spaces|Occupied // Market|300|41|259 // Station|120|7|113",
    "Grid": "Hour|Demand (MW)|Solar (MW) // 01:00|2100|0 // 02:00|2040|0 // 03:00|1990|0 // 04:00|2010|5",
    "Air": "City|AQI|PM2.5|NO2 // Northam|42|11|20 // Southam|88|31|35",
    "长江": "站名|时间|水位(米)|流量(立方米/秒) // 汉口|08:00|21.50|28000"
    " // 九江|08:00|15.20|30100 // 大通|08:00|10.10|33000",
    "整点数据": "时间|气温|相对湿度|风速 // 08:00|21.5|64|2.1 // 09:00|22.8|60|2.6",
}
OTHERS = {
    "Tomorrow": "Name|Value // Temperature|3 C to 8 C // Wind speed|22 mph // Wind direction|West",
    "Shares": "Time|Price|Volume // 10:00|12.5|300 // 10:10|12.6|280 // 10:20|12.4|310",
    "League": "Team|Played|Won|Points // Wind Rovers|10|7|22 // Rain United|10|5|17",
    "Index of /weather": "Name|Last modified|Size // a.csv|2024-05-01 10:00|12 KB"
    " // b.csv|2024-05-02 10:00|14 KB // c.csv|2024-05-03 10:00|9 KB",
    "Weather stations": "Station|Latitude|Longitude // Weir|51.5°|0.1°"
    " // Ford|52.1°|0.4° // Mill|52.6°|0.2° // Quay|53.0°|0.9°",
    "Fan": "Name|Value // Model|F-20 // Weight|2 kg // Noise|38 dB // Operating temperature|40 °C // Power|45 W",
    "Cars": "Car|Top speed (mph)|Power (kW) // Arrow|130|110 // Bolt|155|220 // Comet|112|80 // Dart|124|96",
    "行情": "日期|收盘价|涨跌幅|成交量 // 2024-05-06|12.5|1.2%|300 // 2024-05-07|12.6|0.8%|280"
    " // 2024-05-08|12.4|-1.6%|310",
    "积分榜": "排名|球队|胜|积分 // 1|海港|7|22 // 2|申花|5|17",
}


@pytest.mark.parametrize("heading", [*READINGS, *OTHERS])
def test_readings_are_told_from_prices_standings_listings_and_specifications(heading: str) -> None:
    table = only_table(f"<meta charset=utf-8><h1>{heading}</h1>{html_table((READINGS | OTHERS)[heading])}")
    assert table.is_sensor == (heading in READINGS), table.sensor_score


def test_one_page_holds_both_kinds() -> None:
    tables = found_in(f"<title>Harbour weather</title>{html_table(READINGS['Harbour'])}{html_table(OTHERS['Shares'])}")
    assert [table.is_sensor for table in tables] == [True, False]


def test_series_that_drifts_scores_above_one_that_jumps() -> None:
    def score(values: list[int]) -> float:
        return only_table(html_table("n|x // " + " // ".join(f"a|{value}" for value in values))).sensor_score

    assert score([1, 2, 4, 6, 8, 9, 11, 12, 11, 10]) > score([1, 12, 2, 11, 4, 10, 6, 11, 8, 9])
