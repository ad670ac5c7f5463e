"""What a cell's text looks like: a number with its unit, a date, a time or a mark for a missing value."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

Type = Literal["number", "date", "time", "datetime", "text", "empty"]


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# Units that instruments report, and the rest.
INSTRUMENT_UNITS = word_set(
    """°c °f ℃ ℉ degc degf degt deg ° hpa kpa mbar mb inhg mmhg psi m/s km/h kmh kph mph kt kts knot knots mm/h mm/hr
    in/h in/hr w/m² w/m2 µg/m³ µg/m3 μg/m³ μg/m3 ug/m3 ug/m³ mg/m³ mg/m3 mg/l g/kg ppm ppb ntu µs/cm μs/cm us/cm psu cfs
    m³/s m3/s ft3/s ft³/s db dba dbm dbmv dbuv dbµv lux lx µsv/h μsv/h nsv/h ngy/h %rh bpm mw gw mwh gwh kwh kv mv
    摄氏度 百帕 米/秒 毫米 立方米/秒 微克/立方米 毫克/升 分贝 兆瓦"""
)
CURRENCIES = word_set("$ € £ ¥ ￥ ₹ ₩ us$ usd eur gbp cny rmb jpy chf 元 万元 亿元 美元 亿美元 港元")
UNITS = (
    INSTRUMENT_UNITS
    | CURRENCIES
    | word_set(
        """% ‰ c f k m km cm mm nm µm μm in ft feet yd mi miles nmi meters metres inches m² m2 km² km2 ha m³ m3
        g kg mg mcg µg μg t lb lbs oz l ml cl dl gal s sec ms µs μs ns min mins mn h hr hrs hours minutes seconds
        day days dy mo yr years w kw wh v volt volts a ma ah mah hz khz mhz ghz pa bar rpm hp j kj cal kcal
        b kb gb tb kib mib gib tib bytes kbps mbps gbps px
        米 公里 千米 厘米 克 千克 公斤 吨 万吨 升 毫升 秒 分钟 小时 天 度 级 万 亿 个 人 次 辆 股 万股 手"""
    )
)
_MISSING = word_set("n/a na nan null none mm m")
_BLANKS = "-–—−_.?/*"

COLONS = (":", "：")

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
DATE = (
    r"(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/]\d\d?[-/]\d\d(?:\d\d)?|\d\d?\.\d\d?\.\d{4}|(?:19|20)\d\d[-/][01]\d"
    r"|\d\d?[-/]\d\d?(?= \d\d?:)"
    rf"|(?:\d{{4}}年)?\d\d?月(?:\d\d?日)?|\d{{4}}年|\d\d?(?:st|nd|rd|th|\.)?[- ]{_MONTH}(?:,?[- ]\d{{2,4}})?"
    rf"|{_MONTH} \d\d?(?:st|nd|rd|th)?(?:,? \d{{4}})?|{_MONTH},? \d{{4}})"
)
TIME = r"(?:\d\d?:\d\d(?::\d\d)?(?:\.\d{1,9})?(?: ?[ap]\.?m\.?)?|\d\d? ?[ap]m|\d\d?时(?:\d\d?分)?)"
_ZONE = r"(?: ?(?:z|[a-z]{2,3}t|utc|[-+]\d\d:?\d\d))?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6},? )?"
_MOMENT = re.compile(rf"{_WEEKDAY}(?P<date>{DATE})?(?:,? |t)?(?P<time>{TIME}{_ZONE})?", re.IGNORECASE)
_QUANTITY = re.compile(
    r"[<>~≈±≤≥]? ?(?P<currency>(?:US)?[$€£¥￥₹₩])? ?"
    r"[-+−–]?(?:\d{1,3}(?:[ ']\d{3})+(?:[.,]\d+)?|\d+(?:(?:,\d\d)*(?:[.,]\d{3})+)?(?:[.,]\d+)?|\.\d+)"
    r"(?:[eE][-+]?\d+)?"
    r" ?(?P<unit>[^\d\s(][^\s(]{0,9}(?: [CF])?)?(?: ?\([^()]*\))?"
)
_BRACKETED = re.compile(r"[(\[（]([^()\[\]（）]{1,12})[)\]）]")
_FROM_FULL_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)}
_LONGEST_VALUE = 40


class Value(NamedTuple):
    type: Type
    unit: str | None = None


_EMPTY, _TEXT = Value("empty"), Value("text")
has_digit = re.compile(r"\d").search


def read_value(cell: str) -> Value:
    """Recognise a cell, without changing it: "21.5 °C" is a number in °C, and "N/A" is empty."""
    return _TEXT if len(cell) > _LONGEST_VALUE else _read_short(cell)


# Several steps read the same table's cells in turn.
@lru_cache(maxsize=1024)
def _read_short(cell: str) -> Value:
    if not has_digit(cell):
        return _EMPTY if not cell.strip(_BLANKS) or cell.lower() in _MISSING else _TEXT
    if not cell.isascii():
        cell = cell.translate(_FROM_FULL_WIDTH)
    quantity = _QUANTITY.fullmatch(cell)
    if quantity and (not quantity["unit"] or is_unit(quantity["unit"])):
        return Value("number", quantity["currency"] or quantity["unit"])
    if moment := _MOMENT.fullmatch(cell):
        return Value("time" if not moment["date"] else "datetime" if moment["time"] else "date")
    return _TEXT


def is_typed(cell: str) -> bool:
    """Whether the cell is a number, a date or a time."""
    return read_value(cell).type not in ("text", "empty")


def is_unit(text: str) -> bool:
    return unit_key(text) in UNITS


def unit_key(unit: str) -> str:
    """The spelling under which a unit is listed. Megabytes are kept apart from millibars."""
    return "mib" if unit in ("MB", "Mb") else unit.lower().replace("º", "°").replace(" ", "")


def unit_of_label(label: str) -> str | None:
    """The unit that a column's name gives, as in "Depth (m)", "Wind km/h" or "temp_c"."""
    for inside in _BRACKETED.findall(label):
        if is_unit(inside):
            return str(inside).strip()
    name, _, last = label.replace("_", " ").rpartition(" ")
    # "Group C" and "Moved in" end in no unit.
    is_word = (
        len(last) < 3 and last.isascii() and last.isalpha() and "_" not in label and last not in ("mm", "kg", "km")
    )
    return last if name and is_unit(last) and not is_word else None


def squeeze(text: str) -> str:
    """The text on one line, with single spaces."""
    return " ".join(text.split())
