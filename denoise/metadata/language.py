"""The language of a page's content. Many pages declare none, or that of their site's software."""

import re

from resiliparse.parse.lang import detect_fast, supported_langs

from denoise.metadata.lines import PageLines

_SAMPLE_LINES = 24
_SAMPLE_CHARS = 600
_MIN_CHARS = 40
_NEAREST = 16
# Names and code are this far from every language.
_FAR = 550
# The detector's distances are divided by these. Its mistakes are near misses: Galician for Portuguese, Latin for code.
_DECLARED_ODDS = 1.14
_ODDS = {"en": 1.06} | dict.fromkeys(("de", "es", "fr", "id", "it", "nl", "pt", "ru"), 1.03)
_SENTENCE_ENDS = (".", "!", "?", "。", "！", "？", "：")
_DETECTABLE = frozenset(supported_langs())
# Most three-letter codes on pages, such as "eng", are no valid subtags.
_PRIMARY_SUBTAG = re.compile(r"\s*([a-z]{2}|ast|ceb|ckb|fil|haw|hmn|nds|sco|war|yue)(?![a-z])")
# Withdrawn codes, and countries that pages give for languages.
_ALIASES = {"iw": "he", "in": "id", "ji": "yi", "cn": "zh", "jp": "ja", "gr": "el", "cz": "cs", "ua": "uk"}
_EAST_ASIAN_LANGUAGES = ("zh", "ja", "ko")
_WORD = re.compile(r"[^\W\d]{2}")
_EAST_ASIAN = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7a3]+")
_SPACED_SENTENCE = re.compile(r"(?: [a-zà-ÿа-я]+){3}[.,?!](?: |$)")
_KANA = re.compile(r"[\u3040-\u30ff]+")
_HANGUL = re.compile(r"[\uac00-\ud7a3]+")


def language_of(lines: PageLines, declared_tag: str | None) -> str | None:
    """A BCP 47 primary subtag: the declared one, unless the text clearly says otherwise."""
    subtag = _PRIMARY_SUBTAG.match((declared_tag or "")[:20].lower())
    declared = _ALIASES.get(subtag[1], subtag[1]) if subtag else None
    starts = _starts_of_sentences(lines)
    sample = " ".join(starts)[:_SAMPLE_CHARS]
    script = "" if sample.isascii() else "".join(_EAST_ASIAN.findall(sample))
    if script and len(script) >= (0.02 if declared in _EAST_ASIAN_LANGUAGES else 0.08) * len(sample):
        # These scripts tell their language, also amid Latin terms and code, which mislead the detector.
        # But a few labels or names in them stand beside the sentences of other languages too.
        if len(script) >= sum(start.count(" ") for start in starts[:3] if _SPACED_SENTENCE.search(start)):
            return _east_asian_language(script)
        sample, declared = _EAST_ASIAN.sub(" ", sample), None if declared in _EAST_ASIAN_LANGUAGES else declared
    if len(sample) < _MIN_CHARS or not _WORD.search(sample):
        return declared
    if detect_fast(sample)[0] == declared:
        return declared
    odds = _ODDS | {declared: _DECLARED_ODDS}
    distances = detect_fast(sample, n_results=_NEAREST)
    if not isinstance(distances, list) or not distances:
        return declared
    nearest, distance = min(distances, key=lambda found: found[1] / odds.get(found[0], 1))
    if distance > _FAR and declared in dict(distances) and sample.isascii():
        return declared
    # A language that the detector lacks can only be taken on trust, unless the text is plainly English.
    return declared if declared and declared not in _DETECTABLE and nearest != "en" else nearest


def _starts_of_sentences(lines: PageLines) -> list[str]:
    """The starts of the content's longest sentences. Code and labels come last, as they are in no language."""
    places = lines.content or range(len(lines))
    texts: list[str] = [lines.texts[i] for i in places[:: len(places) // _SAMPLE_LINES + 1]]
    texts.sort(key=_rank, reverse=True)
    return [text[:200] for text in texts[:12]]


def _rank(text: str) -> tuple[bool, int]:
    return text[-1:] in _SENTENCE_ENDS, len(text)


def _east_asian_language(script: str) -> str:
    if len("".join(_HANGUL.findall(script))) * 3 > len(script):
        return "ko"
    return "ja" if len("".join(_KANA.findall(script))) * 10 > len(script) else "zh"
