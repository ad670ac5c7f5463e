"""Rewrites dates in other digits, scripts and calendars as `2024-03-25`."""

import re
import unicodedata
from functools import partial

from hijridate import Hijri
from persiantools.jdatetime import MONTH_NAMES_FA, JalaliDate

from denoise.metadata.months import month_of, plain_spelling

# The year before each era's first.
_ERAS = {"令和": 2018, "平成": 1988, "昭和": 1925, "民國": 1911, "民国": 1911, "R": 2018, "H": 1988}
_BUDDHIST_ERA = 543
_HAN = "〇○零一二三四五六七八九十百"
_HAN_DIGITS = str.maketrans("〇○零一二三四五六七八九元", "0001234567891")
_ERA_YEAR = re.compile(
    rf"(令和|平成|昭和|民[國国]) ?(\d{{1,3}}|[{_HAN}元]{{1,5}}) ?(?:[(（]\d{{4}}年?[)）] ?)?(?=[年./-])"
)
_YEAR_GLOSS = re.compile(r"(?<=\d{4})年? ?\((?:\d{4}|令和.{1,2}|平成.{1,2})年?\) ?年?")
_JAPANESE_INITIAL = re.compile(r"(?<![A-Za-z])([RH])(\d\d?)(?=[./]\d\d?[./]\d)")
_TAIWANESE_YEAR = re.compile(r"(?<![\d./-])1[0-2]\d(?=([-./])\d\d?\1\d\d?(?![\d./-])| ?年 ?\d\d? ?月)")
_HAN_DATE = re.compile(rf"([\d{_HAN}]{{4}})年([{_HAN}]{{1,2}})月([{_HAN}]{{1,3}})[日号號]")
_THAI_YEAR = re.compile(r"(?:(?:พ\.ศ\.|ปี) ?)?(?<!\d)(25[3-9]\d)(?!\d)")
_THAI_SHORT_YEAR = re.compile(r"(?<=[ก-ฮ]\.) ?([4-9]\d)(?![\d:.])")
_VIETNAMESE = re.compile(r"(\d\d?) (?:tháng|thg) (\d\d?)(?:,| năm)? (\d{4})", re.IGNORECASE)

# In these scripts a month's name may be two words, or have dots and vowel signs in it.
_LETTER = "\u0590-\u065f\u066e-\u06ef\u06fa-\u0e7f"
_MONTH = rf"(?P<month>[{_LETTER}][{_LETTER}\u200c ./']{{1,24}}?)"
_DAY_MONTH_YEAR = re.compile(rf"(?<!\d)(?P<day>\d\d?)[ /-]?{_MONTH}[,،]?[ /-]?(?P<year>\d{{4}})(?!\d)")
_MONTH_DAY_YEAR = re.compile(rf"{_MONTH} (?P<day>\d\d?)[,،] ?(?P<year>\d{{4}})(?!\d)")
_HIJRI_NUMBERS = (
    re.compile(r"(?<!\d)(?P<year>1[34]\d\d)[/.-](?P<month>\d\d?)[/.-](?P<day>\d\d?)(?!\d)"),
    re.compile(r"(?<!\d)(?P<day>\d\d?)[/.-](?P<month>\d\d?)[/.-](?P<year>1[34]\d\d)(?!\d)"),
)
_SOLAR_MONTHS = {plain_spelling(name): month for month, name in enumerate(MONTH_NAMES_FA) if name}
_LUNAR_MONTHS = {plain_spelling(Hijri(1445, month, 1).month_name("ar")): month for month in range(1, 13)} | {
    plain_spelling(name): month
    for name, month in (("ربيع الآخر", 4), ("جمادى الثانية", 6), ("ذي القعدة", 11), ("ذي الحجة", 12))
}
_LAST_HIJRI_YEAR = 1500

_FOREIGN_DIGIT = re.compile(r"[^\D0-9]")
_OTHER_SCRIPT = re.compile(f"[{_LETTER}]")
_TYPESET_HYPHEN = re.compile(r"[\u2010-\u2013](?<=\d.)(?=\d)")
_NARROW_SPACE = re.compile("[\u2000-\u200a\u202f]")
_DIRECTION_MARKS = re.compile("[\u200e\u200f\u061c]")


def in_gregorian(text: str, language: str | None) -> str:
    """The text with its lines as they are, and its dates in a form that `find_dates` reads."""
    if not text.isascii():
        text = _NARROW_SPACE.sub(" ", _TYPESET_HYPHEN.sub("-", text))
    if language == "zh":
        text = _TAIWANESE_YEAR.sub(lambda year: str(int(year[0]) + _ERAS["民國"]), text)
    elif language == "ja":
        text = _JAPANESE_INITIAL.sub(_year_of_era, text)
    elif language == "vi":
        text = _VIETNAMESE.sub(r"\3-\2-\1", text)
    if "年" in text or "令和" in text or "民國" in text:
        text = _YEAR_GLOSS.sub("年", _ERA_YEAR.sub(_year_of_era, unicodedata.normalize("NFKC", text)))
        text = _HAN_DATE.sub(lambda match: "-".join(map(_han_number, match.groups())), text)
    if language in ("th", "fa", "ar") or (not text.isascii() and _OTHER_SCRIPT.search(text)):
        text = _FOREIGN_DIGIT.sub(lambda digit: str(int(digit[0])), _DIRECTION_MARKS.sub("", text))
        if language == "th":
            text = _THAI_SHORT_YEAR.sub(r" 25\1", text)
            text = _THAI_YEAR.sub(lambda year: str(int(year[1]) - _BUDDHIST_ERA), text)
        for pattern in (_DAY_MONTH_YEAR, _MONTH_DAY_YEAR, *_HIJRI_NUMBERS):
            text = pattern.sub(partial(_in_numbers, language), text)
    return text


def _in_numbers(language: str | None, match: re.Match[str]) -> str:
    """Iran counts solar years from the Hijra, and Arab countries lunar ones."""
    year, name, day = int(match["year"]), match["month"], int(match["day"])
    # A weekday, "of" or a second name may stand beside the month's. Hebrew joins "in" to it.
    words = name.replace("/", " ").split()
    names = [name, " ".join(words[:2]), " ".join(words[-2:]), *words, name.removeprefix("ב")]
    if year > _LAST_HIJRI_YEAR:
        month = next(filter(None, (month_of(each, language) for each in names)), 0)
        return f" {year}-{month}-{day}" if month else match[0]
    keys = [plain_spelling(each).removesuffix("ماه") for each in names]
    solar = next((_SOLAR_MONTHS[key] for key in keys if key in _SOLAR_MONTHS), 0)
    lunar = next((_LUNAR_MONTHS[key] for key in keys if key in _LUNAR_MONTHS), 0)
    if name.isdigit():
        solar, lunar = (int(name), 0) if language == "fa" else (0, int(name))
    try:
        return f" {(JalaliDate(year, solar, day) if solar else Hijri(year, lunar, day)).to_gregorian().isoformat()}"
    except (ValueError, OverflowError):
        return match[0]


def _year_of_era(match: re.Match[str]) -> str:
    return str(_ERAS[match[1]] + int(_han_number(match[2])))


def _han_number(numeral: str) -> str:
    """二十五 is 25, and 二〇二四 is 2024."""
    digits = numeral.translate(_HAN_DIGITS)
    if digits.isdecimal():
        return digits
    total = count = 0
    for sign in digits:
        if sign in "十百":
            total, count = total + (count or 1) * (10 if sign == "十" else 100), 0
        else:
            count = int(sign)
    return str(total + count)
