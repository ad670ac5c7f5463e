"""Amounts of money as shops write them: `1.299,00 €`, `1 299 zł`, `¥1,299` and `1.2万元`.

The price-parser library reads one amount of a text and does not say where it stands, and it takes 1.2万 for 1.2.
"""

from __future__ import annotations

import re
from decimal import Decimal
from functools import cache
from typing import NamedTuple

import cython
from babel.numbers import get_territory_currencies, list_currencies

from denoise.metadata.dates import Locale

# As the column holds it.
_SMALLEST, _TOO_LARGE = Decimal("0.0001"), 10**14
# Each sign's currencies, the most likely first.
_SIGNS = {
    "$": "USD CAD AUD NZD MXN SGD HKD TWD ARS CLP COP",
    "¥": "CNY JPY",
    "￥": "CNY JPY",
    "元": "CNY TWD HKD",
    "kr": "SEK NOK DKK ISK",
    "Kr": "SEK NOK DKK ISK",
    "Rs": "INR PKR LKR NPR",
    "руб": "RUB BYN",
    "р.": "RUB BYN",
    "Fr.": "CHF",
    **{"€": "EUR", "£": "GBP", "₽": "RUB", "₹": "INR", "₩": "KRW", "원": "KRW", "円": "JPY", "₺": "TRY", "TL": "TRY"},
    **{"₴": "UAH", "грн": "UAH", "₪": "ILS", "₫": "VND", "฿": "THB", "₱": "PHP", "zł": "PLN", "Kč": "CZK", "Ft": "HUF"},
    **{"lei": "RON", "Lei": "RON", "лв": "BGN", "kn": "HRK", "Kn": "HRK", "Rp": "IDR", "RM": "MYR", "RMB": "CNY"},
    **{"US$": "USD", "US $": "USD", "C$": "CAD", "CA$": "CAD", "A$": "AUD", "AU$": "AUD", "NZ$": "NZD", "R$": "BRL"},
    **{"HK$": "HKD", "NT$": "TWD", "S$": "SGD", "MX$": "MXN", "б.р.": "BYN", "Euro": "EUR", "RUR": "RUB"},
    **{"₦": "NGN", "৳": "BDT", "Tk": "BDT", "KSh": "KES", "₸": "KZT", "₾": "GEL", "đ": "VND", "S/": "PEN"},
    **{"ر.س": "SAR", "د.إ": "AED", 'ש"ח': "ILS", "บาท": "THB", "дин": "RSD", "EURO": "EUR", "euro": "EUR"},
}
_CODES = (
    "USD EUR GBP CHF CAD AUD NZD JPY CNY HKD TWD SGD INR SEK NOK DKK PLN CZK HUF RON RUB UAH BRL MXN ZAR AED SAR TRY"
)
_CODES += " KRW ILS THB PHP MYR IDR VND PKR BDT NGN KES EGP QAR CLP COP ARS BGN BYN KZT RSD KWD BHD OMR JOD"
_OF_LANGUAGE = {"ja": "JPY", "no": "NOK", "nb": "NOK", "da": "DKK", "is": "ISK"}
_IN_THOUSANDTHS = ("KWD", "BHD", "OMR", "JOD")
_ALL_SIGNS = tuple(sorted([*_SIGNS, *_CODES.split()], key=len, reverse=True))
_SIGN = "|".join(map(re.escape, _ALL_SIGNS))
_WHOLE = r"(?:\d{1,3}(?:[ .,'’\xa0\u202f]\d{3}|,\d\d(?=,\d{3})){1,4}(?!\d)|\d{1,12})"
_NUMBER = rf"{_WHOLE}(?:(?:[.,] ?|[.,]?\^)\d\d(?!\d)|[.,]\d(?!\d))?"
_MONEY = re.compile(
    rf"(?<![A-Za-z])(?P<before>{_SIGN})(?:(?<=[^\W\d])\.)?[:：]? ?(?P<first>{_NUMBER}|\.\d\d)(?P<times>[万萬])?(?!\d)"
    rf"|(?<![\d.,])(?P<second>{_NUMBER})(?P<also_times>[万萬])?(?:[.,][-–])? ?(?P<after>{_SIGN})"
    rf"(?:(?<=\d€)(?P<cents>\d\d)(?![\d,.])|(?![A-Za-z\d]))"
)
_BARE = re.compile(rf"\D{{0,12}}?({_NUMBER})([万萬])?(?:[.,][-–]|\*)?")
_FOR_MACHINES = re.compile(r"\d{1,14}(?:\.\d{1,20})?")
_FRACTION = re.compile(r"[.,^] ?(\d\d?)$")
_NO_DIGIT = re.compile(r"\D")


class Money(NamedTuple):
    amount: Decimal
    sign: str
    start: int
    end: int


@cython.ccall
def may_be_money(text: str) -> cython.bint:
    """Whether the text has a digit with a currency's sign beside it, or 价. Most lines need no search."""
    at: cython.int
    for at in range(len(text)):
        if "0" <= text[at] <= "9":
            if at and not text[at - 1].isdigit() and text[max(at - 6, 0) : at].rstrip(" .:：").endswith(_ALL_SIGNS):
                return True
            is_last: cython.bint = at + 1 < len(text) and not text[at + 1].isdigit()
            if is_last and text[at + 1 : at + 9].lstrip(" .,-–万萬").startswith(_ALL_SIGNS):
                return True
    return "价" in text or "價" in text


def find_money(text: str) -> list[Money]:
    amounts = []
    for found in _MONEY.finditer(text):
        number = found["first"] or found["second"] + (f",{found['cents']}" if found["cents"] else "")
        sign, amount = found["before"] or found["after"], _amount(number, bool(found["times"] or found["also_times"]))
        if amount and sign in _IN_THOUSANDTHS and number[-4:-3] == ".":
            amount = _storable(amount / 1000)
        if amount:
            amounts.append(Money(amount, sign, *found.span()))
    return amounts


def is_only_money(text: str) -> bool:
    return _MONEY.fullmatch(text) is not None


def bare_amount(text: str) -> Decimal | None:
    """Of a text that is one number, perhaps after a label."""
    found = _BARE.fullmatch(text)
    return _amount(found[1], bool(found[2])) if found else None


def declared_amount(value: object) -> Decimal | None:
    """schema.org asks for `1299.00`, and often gets what the page shows. Nothing costs 0."""
    text = str(value).strip()[:40] if isinstance(value, str | int | float) else ""
    if _FOR_MACHINES.fullmatch(text):
        return _storable(Decimal(text))
    return next((money.amount for money in find_money(text)), None) or (None if "-" in text else bare_amount(text))


def currency_of(sign: str, declared: str | None, locale: Locale) -> str | None:
    """The ISO 4217 code. What the page declares, or its country, settles which dollar or crown it is."""
    stated = (declared or "").upper()
    stated = stated if stated in _all_codes() and stated != "RUR" else _SIGNS.get(declared or "", "")[:3]
    meanings = _SIGNS.get(sign, sign).split()
    if not meanings or stated in meanings or (stated and sign == "$"):
        return stated or None
    local = _currencies_in(locale.country or "") + _OF_LANGUAGE.get(locale.language or "", "").split()
    # A shop that writes Spanish may mean any of a dozen pesos.
    likeliest = None if sign == "$" and locale.language == "es" else meanings[0]
    return next((code for code in local if code in meanings), likeliest)


def _amount(number: str, in_ten_thousands: bool) -> Decimal | None:
    """A point or a comma is the decimal one if one or two digits follow it."""
    fraction = _FRACTION.search(number)
    whole = _NO_DIGIT.sub("", number[: fraction.start()] if fraction else number)
    amount = Decimal(f"{whole}.{fraction[1]}" if fraction else whole)
    return _storable(amount * 10_000 if in_ten_thousands else amount)


def _storable(amount: Decimal) -> Decimal | None:
    return amount.quantize(_SMALLEST) if _SMALLEST <= amount < _TOO_LARGE - 1 else None


@cache
def _all_codes() -> set[str]:
    return list_currencies()


@cache
def _currencies_in(country: str) -> list[str]:
    return get_territory_currencies(country.upper())
