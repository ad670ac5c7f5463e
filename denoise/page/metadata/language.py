"""The language of a page's content. Many pages declare none, or that of their site's software."""

import re

from resiliparse.parse.lang import detect_fast, supported_langs

from denoise.page.metadata.byline import Text

_SAMPLE_LINES = 40
_SAMPLE_CHARS = 1000
_MIN_CHARS = 40
# The detector's distance to the declared language may exceed that to the nearest one by this factor.
_BENEFIT_OF_DOUBT = 1.2
_DETECTABLE = frozenset(supported_langs())
_PRIMARY_SUBTAG = re.compile(r"\s*([a-z]{2,3})(?![a-z])")
# Withdrawn codes, and countries that pages give for languages.
_ALIASES = {"iw": "he", "in": "id", "ji": "yi", "cn": "zh", "jp": "ja", "gr": "el", "cz": "cs", "ua": "uk", "und": None}
_EAST_ASIAN = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7a3]+")
_KANA = re.compile(r"[\u3040-\u30ff]+")
_HANGUL = re.compile(r"[\uac00-\ud7a3]+")


def language_of(text: Text, declared_tag: str | None) -> str | None:
    """A BCP 47 primary subtag: the declared one, unless the text clearly says otherwise."""
    subtag = _PRIMARY_SUBTAG.match((declared_tag or "")[:20].lower())
    declared = _ALIASES.get(subtag[1], subtag[1]) if subtag else None
    sample = _sample(text)
    if east_asian := _east_asian_language(sample):
        return east_asian
    if len(sample) < _MIN_CHARS:
        return declared
    nearest, distance = detect_fast(sample)
    if nearest in ("unknown", declared):
        return declared
    if declared in _DETECTABLE:
        found, declared_distance = detect_fast(sample, langs=[declared])
        return declared if found == declared and declared_distance <= distance * _BENEFIT_OF_DOUBT else nearest
    # A language that the detector lacks can only be taken on trust, unless the text is plainly English.
    return declared if declared and nearest != "en" else nearest


def _sample(text: Text) -> str:
    """The starts of the longest lines from all over the content, which are more often prose than code or labels."""
    places = text.content or range(len(text.lines))
    lines = [text.lines[i] for i in places[:: len(places) // _SAMPLE_LINES + 1]]
    lines.sort(key=len, reverse=True)
    return " ".join([line[:200] for line in lines[:12]])[:_SAMPLE_CHARS]


def _east_asian_language(sample: str) -> str | None:
    """These scripts tell their language, also amid Latin terms and code, which mislead the detector."""
    if sample.isascii():
        return None
    script = "".join(_EAST_ASIAN.findall(sample))
    if len(script) * 12 < len(sample):
        return None
    if len("".join(_HANGUL.findall(script))) * 3 > len(script):
        return "ko"
    return "ja" if len("".join(_KANA.findall(script))) * 10 > len(script) else "zh"
