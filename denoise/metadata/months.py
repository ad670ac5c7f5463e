"""The names of the months, from Unicode's CLDR."""

from collections import defaultdict
from functools import cache

from babel.dates import get_month_names
from babel.localedata import exists

# These are understood on any page, since a site's software may speak another language than its writers.
_COMMON = ("en", "de", "nl", "sv", "da", "fr", "es", "pt", "it", "pl", "ro", "ru", "uk", "el", "tr", "id")
_REGIONS = {"de": ("de_AT",), "ar": ("ar_SY", "ar_MA", "ar_DZ", "ar_MR"), "sr": ("sr_Latn",), "fa": ("fa_AF",)}
_UNLISTED = {"feber": 2, "mrz": 3, "maerz": 3, "jaenner": 1}
_SHORTEST = 3
# Arabic and Persian writers choose freely among the forms of these letters.
_PLAIN_LETTERS = str.maketrans("أإآيىكة", "اااییکه", ". \u200c׳'॰")


def month_of(word: str, language: str | None) -> int:
    """The number of a month's name or its abbreviation; 0 for any other word.

    The page's language comes first: "listopada" is October in Croatian and November in Polish.
    """
    key = plain_spelling(word)
    return _months((language or "en",)).get(key) or _months(_COMMON).get(key, 0)


def plain_spelling(name: str) -> str:
    return name.lower().translate(_PLAIN_LETTERS)


@cache
def _months(languages: tuple[str, ...]) -> dict[str, int]:
    """Every start of a name that only one month has."""
    meanings = defaultdict(set)
    for locale in (name for language in filter(exists, languages) for name in (language, *_REGIONS.get(language, ()))):
        for context in ("format", "stand-alone"):
            for width in ("wide", "abbreviated"):
                for month, name in get_month_names(width, context, locale).items():
                    key = plain_spelling(name)
                    for size in range(min(_SHORTEST, len(key)), len(key) + 1):
                        meanings[key[:size]].add(month)
    return {key: months.pop() for key, months in meanings.items() if len(months) == 1} | _UNLISTED
