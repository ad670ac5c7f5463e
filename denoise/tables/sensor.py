"""Whether a table holds readings from instruments, judged by its labels, units, times and numbers."""

import re
from itertools import pairwise
from math import exp
from typing import NamedTuple

from denoise.tables.columns import Column, sample
from denoise.tables.regularity import Grid
from denoise.tables.values import CURRENCIES, INSTRUMENT_UNITS, Value, has_digit, unit_key, unit_of_label, word_set

SENSOR_THRESHOLD = 0.5
_LABELS_READ = 60
_SERIES_READ = 24


class Vocabulary:
    """Whole words, and stems that may stand inside a longer word, as in Chinese and German."""

    def __init__(self, words: str, stems: str) -> None:
        self._words = word_set(words)
        self._stems = re.compile("|".join(stems.split()))

    def found_in(self, text: str, words: list[str]) -> bool:
        return not self._words.isdisjoint(words) or self._stems.search(text) is not None


# What is rarely named but as a reading.
_MEASURED = Vocabulary(
    """wind winds gust gusts rain rainfall snow snw snowfall dew dewp dwpt rh relh hum baro wdir wspd gst wvht atmp wtmp
    precip prcp tmax tmin tavg slp tide tides swell wave waves gage gauge discharge streamflow inflow outflow runoff aqi
    pm ozone o3 no2 so2 co2 nox voc tvoc uv snr rssi rsrp rsrq sinr mer attenuation codewords correctables occupied
    occupancy vacant frei freie belegt sst swe rxmer""",
    r"""humid dewpoint windchill windspeed heat.?index baromet precipita visibility salinity turbidity radiation
    irradiance dissolved conductivity moisture water.level river.level noise.margin signal.(?:level|strength|to)
    pm2 pm10 uncorrect (?:free|available).(?:spaces|spots|bikes|docks) spaces.(?:free|available)
    (?:air|water|sea|soil|outside|outdoor).?temp snow.?depth reservoir.(?:level|storage)
    feuchte niederschlag luftdruck pegel
    气温 水温 湿度 气压 风速 风向 风力 降水 降雨 雨量 能见度 露点 水位 潮位 浪高 入库流 出库流
    溶解氧 浊度 氨氮 电导率 空气质量 污染物 臭氧 二氧化 辐射 震级 信噪比 信号强度
    剩余车位 空余车位 空闲车位 负荷 发电量""",
)
# What instruments measure, and specifications list too.
_PHYSICAL = Vocabulary(
    """temp pres level flow stage depth speed power pwr load demand generation voltage current freq frequency signal
    noise ph co magnitude reading readings hdd cdd solar trend tendency tendenz aktuell spaces currently generated""",
    "temperatur pressure 温度 压力 流量 流速 电压 电流 功率 频率 浓度 深度 噪声 读数",
)
_SETTING = Vocabulary(
    """weather river buoy sensor sensors station gauge gage observed conditions sounding parking downstream upstream
    grid inverter reservoir earthquake earthquakes seismic metar modem docsis thermometer photovoltaic""",
    r"""observation measurement monitoring readings climat meteo hydro telemetry air.quality water(?:ml|data|services)
    car.park parkh parkpl parkleit parken wetter generation.?load energy.production
    监测 观测 实况 气象 天气 水情 水文 水质 传感器 测站 停车 地震 水库 雨情 电网""",
)
_OTHER_SUBJECT = Vocabulary(
    """price prices cost fee fees salary revenue sales bid ask shares pts points won lost wins losses played goals team
    rank score votes calories protein fat filename modified model weight dimensions warranty material capacity rated
    operating nominal default forecast latitude longitude altitude sunrise sunset moon azimuth equinox twilight""",
    """价 金额 涨跌 涨幅 成交 收入 利润 积分 排名 球队 比分 文件 型号 规格 尺寸 重量 额定 工作温度 预报 preis""",
)
# Units of specifications too, which suggest an instrument once their values are timed.
_EVERYDAY_UNITS = word_set("mm cm m in ft c f k v a w kw mw gw kwh kv hz pa bar psi mph km/h kph ° bpm 米 度 毫米")
_RANGE = re.compile(r"\d ?[°℃%CF]{0,2}(?: to | ?[~～至] ?)[-+]?\d")
_WORD = re.compile(r"[a-z]+\d?")
_CAMEL_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
_CLOCK_LABELS = word_set("yy yyyy mm dd hh dy day hour time date timestamp month 时间 日期 时次")


class Evidence(NamedTuple):
    """Each sign lies between 0 and 1."""

    measured_labels: float
    physical_labels: float
    instrument_units: float
    unit_series: float
    timed: float
    smooth: float
    setting: float
    announced: float
    other_subject: float
    # Forecasts and specifications give ranges, where an instrument gives a value.
    ranges: float
    few_numbers: float


# Log-odds. No sign is enough alone, except several labels that name measured quantities.
_WEIGHTS = Evidence(
    measured_labels=4.5,
    physical_labels=1.5,
    instrument_units=1.5,
    unit_series=1.75,
    timed=1.25,
    smooth=1.0,
    setting=2.0,
    announced=1.75,
    other_subject=-4.0,
    ranges=-7.0,
    few_numbers=-5.0,
)
_PRIOR = -3.6


def sensor_score(body: Grid, columns: list[Column], values: list[list[Value]], context: str) -> float:
    """A score between 0 and 1, from the body's rows, a sample of their values by column, and the words around."""
    evidence = weigh(body, columns, values, context)
    return 1 / (1 + exp(-_PRIOR - sum(weight * sign for weight, sign in zip(_WEIGHTS, evidence, strict=True))))


def weigh(body: Grid, columns: list[Column], values: list[list[Value]], context: str) -> Evidence:
    cells = [cell for row in sample(body) for cell in row if cell]
    names = [column.name for column in columns if column.name]
    # Records and transposed tables name their quantities down the first column.
    side = [row[0] for row in body[:_LABELS_READ]] if columns[0].type == "text" else []
    labels = [_read(label) for label in dict.fromkeys([*names[:_LABELS_READ], *side])]
    if not names:
        labels += [_read(cell) for cell in body[0][1:_LABELS_READ]]
    written = [value.unit for column in values for value in column]
    units = {unit_key(unit) for unit in {*written, *(c.unit for c in columns), *map(unit_of_label, side)} if unit}
    column_units = {unit_key(column.unit) for column in columns if column.unit and len(body) > 2}
    # A transposed table has its series in rows.
    column_units |= {unit_key(unit) for unit in set(written) if unit and written.count(unit) > 3}
    around = _read(context)
    timed = len(body) > 2 and (any(map(_is_clock, columns)) or "time series" in around[0])

    def share(vocabulary: Vocabulary, enough: float) -> float:
        return min(1.0, sum(vocabulary.found_in(*label) for label in labels) / enough)

    # One label of forty means less than one of two.
    enough = min(4.0, 1.5 + len(labels) / 12)
    return Evidence(
        measured_labels=share(_MEASURED, enough),
        physical_labels=share(_PHYSICAL, enough),
        instrument_units=min(1.0, len(units & INSTRUMENT_UNITS) / min(2, len(units) or 1)),
        unit_series=bool(
            column_units & (INSTRUMENT_UNITS | _EVERYDAY_UNITS if timed else INSTRUMENT_UNITS - _EVERYDAY_UNITS)
        ),
        timed=timed,
        smooth=any(_drifts(body, x) for x, column in enumerate(columns) if column.type == "number"),
        setting=_SETTING.found_in(*around),
        announced=_MEASURED.found_in(*around),
        other_subject=bool(units & CURRENCIES) or share(_OTHER_SUBJECT, max(1.5, len(labels) / 5)),
        ranges=min(1.0, 3 * sum(bool(_RANGE.search(cell[:40])) for cell in cells) / len(sample(body))),
        few_numbers=max(0.0, 1 - sum(map(bool, map(has_digit, cells))) / (0.15 * len(cells) or 1)),
    )


def _read(label: str) -> tuple[str, list[str]]:
    text = _CAMEL_HUMP.sub(" ", label).lower()
    return text, _WORD.findall(text)


def _is_clock(column: Column) -> bool:
    return column.type in ("time", "datetime", "date") or (column.name or "").lower().lstrip("#") in _CLOCK_LABELS


def _drifts(body: Grid, x: int) -> bool:
    """Whether a column rises and falls in steps that are small beside its range, as a sampled signal does."""
    try:
        series = [
            float(row[x].partition(" ")[0].replace(",", ".")) for row in body[:_SERIES_READ] if row[x][-1:].isdigit()
        ]
    except ValueError:
        return False
    steps = [after - before for before, after in pairwise(series)]
    if len(steps) < 7 or not min(steps) < 0 < max(steps):
        return False
    return sum(map(abs, steps)) / len(steps) < 0.2 * (max(series) - min(series))
