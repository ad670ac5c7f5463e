"""Units of measure, by what they say about the table that has them."""

import re
from functools import lru_cache


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# What hardly anything but an instrument reports.
INSTRUMENT_UNITS = word_set(
    """°c °f ℃ ℉ °с degc degf degt celsius hpa kpa mbar mb inhg mmhg m/s kt kts kn knot knots bft mm/h mm/hr in/h
    in/hr l/m² l/m2 w/m² w/m2 µg/m³ µg/m3 ug/m3 ug/m³ mg/m³ mg/m3 mg/l g/kg ppm ppb ntu µs/cm us/cm ms/cm psu cfs
    cumecs m³/s m3/s m³/h m3/h l/s ft3/s ft³/s hm³ hm3 dbm dbmv dbuv dbµv lux lx µsv/h nsv/h ngy/h %rh mw gw mwh gwh
    mvar kvar 摄氏度 百帕 米/秒 立方米/秒 微克/立方米 毫克/升 分贝 兆瓦 万千瓦 м/с гпа м³/с м3/с мвт
    m/sec km/hr mbars millibars hpa/h cusecs kcfs l/min gpm mgd mcm af acre-ft masl m.ü.m. maod mald µg/l ug/l fnu
    umol/m2/s µsv usv/h µr/h μgy/h cpm db(a) dbfs mva kwh/m² kwh/m2 mj/m² mj/m2 万kw 亿立方米 万立方米 мкзв/ч"""
)
# What instruments report, and specifications too.
PHYSICAL_UNITS = word_set(
    """mm cm m in inches " ” ″ '' ft feet c f k ° deg v volt volts vac vdc mv kv a ma w kw kva va wh kwh hz pa bar psi
    mph km/h kmh kph db dba bpm rpm 米 度 级 毫米 厘米 мм см м км/ч квт"""
)
CURRENCIES = word_set("$ € £ ¥ ￥ ₹ ₩ ₽ us$ usd eur gbp cny rmb jpy chf zł kč kr руб 元 万元 亿元 美元 亿美元 港元 円")
_OTHER_UNITS = word_set(
    """% ‰ km nm µm yd mi miles nmi meters metres m² m2 km² km2 ha m³ m3 g kg mg mcg µg t lb lbs oz l ml cl dl gal
    s sec ms µs ns min mins mn h hr hrs hours minutes seconds day days dy mo yr years ah mah khz mhz ghz hp j kj cal
    kcal b kb gb tb kib mib gib tib bytes kbps mbps gbps px кг г км
    公里 千米 克 千克 公斤 吨 万吨 升 毫升 秒 分钟 小时 天 万 亿 个 人 次 辆 股 万股 手"""
)
_OF_QUANTITIES = INSTRUMENT_UNITS | PHYSICAL_UNITS
_UNITS = _OF_QUANTITIES | CURRENCIES | _OTHER_UNITS
# Units that are neither words nor likely initials, and so can be told at the end of a name.
_UNMISTAKABLE = (INSTRUMENT_UNITS | word_set("% mm cm km kg mph km/h kmh kph kw kwh hz khz mhz psi rpm")) - {"kn", "lx"}
_SIZES = {"MB": "mib", "Mb": "mib", "M": "mib", "K": "kib", "G": "gib"}
# "Package(s)" is a plural.
_BRACKETED = re.compile(r"(?!(?<=\w)\(s\))[(\[（]([^()\[\]（）]{1,12})[)\]）]")


def is_unit(text: str) -> bool:
    return unit_key(text) in _UNITS


def is_of_quantity(text: str) -> bool:
    """Whether the text is a unit that an instrument may report."""
    return text == "%" or unit_key(text) in _OF_QUANTITIES


@lru_cache(maxsize=1024)
def unit_key(unit: str) -> str:
    """The spelling under which a unit is listed. Sizes of files are kept apart from millibars and metres."""
    return _SIZES.get(unit) or unit.lower().replace("º", "°").replace("μ", "µ").replace(" ", "")


@lru_cache(maxsize=1024)
def unit_of_label(label: str) -> str | None:
    """The unit that a name states, as in "Depth (m)", "Wind km/h" or "flow_cfs". "res_f" and "Group C" state none."""
    for inside in _BRACKETED.findall(label):
        if is_unit(inside):
            return str(inside).strip()
    name, _, last = label.replace("_", " ").rpartition(" ")
    return last if name and unit_key(last) in _UNMISTAKABLE else None
