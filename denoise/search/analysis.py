"""Texts and queries as SQLite's FTS5 is given them, and the passage of a text that answers a query best."""

import re
import sqlite3
from contextlib import closing
from unicodedata import normalize

# Scripts whose words are not parted by spaces, or carry particles: kana, Han and Hangul.
_CJK = "\u3005\u3007\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7a3\uf900-\ufaff\U00020000-\U000323af"
# FTS5 does not split Chinese. With a mark between the characters, each is a token, and a word is a phrase of them.
_GAP = "\x1f"
# These are tokens too, so that 上海 is not found in 会上，海外.
_STOPS = "，。、；：！？"
_UNSPACED = re.compile(f"[{_CJK}{_STOPS}]+")
# Full-width letters and digits, half-width kana, and ligatures.
_OTHER_FORMS = re.compile("[０-９Ａ-Ｚａ-ｚｦ-ﾟﬀ-ﬆ]+")
TOKENIZER = f"""tokenize = "porter unicode61 remove_diacritics 2 tokenchars '{_STOPS}'" """
_PASSAGE_CHARS = 160
# A passage ends where a sentence does, or else a clause or a word. With its mark, a Chinese character counts twice.
_PASSAGE = re.compile(
    "|".join(f".{{1,{_PASSAGE_CHARS}}}{end}" for end in (r"(?:[.!?]\s|[。！？\n]|\Z)", "[，、；： ]", "")), re.DOTALL
)


def analysed(text: str) -> str:
    if text.isascii():
        return text
    text = _OTHER_FORMS.sub(lambda run: normalize("NFKC", run[0]), text)
    return _UNSPACED.sub(lambda run: f"{_GAP}{_GAP.join(run[0])}{_GAP}", text)


def phrases_of(words: list[str]) -> list[str]:
    """In quotes, no word is read as an operator."""
    return ['"{}"'.format(analysed(word).replace('"', '""')) for word in words]


def best_passage(text: str, phrases: list[str]) -> str:
    """Of an analysed text. FTS5's and OpenSearch's own highlighters take seconds on a text with very many matches."""
    passages = _PASSAGE.findall(text) or [""]
    with closing(sqlite3.connect(":memory:")) as scratch:
        scratch.execute(f"CREATE VIRTUAL TABLE passages USING fts5(text, {TOKENIZER})")
        scratch.executemany("INSERT INTO passages(rowid, text) VALUES (?, ?)", enumerate(passages))
        best = scratch.execute("SELECT rowid FROM passages(?) ORDER BY rank LIMIT 1", [" OR ".join(phrases)]).fetchone()
    first: int = best[0] if best else 0
    # A headline alone says no more than the title.
    end = first + (2 if len(passages[first]) < _PASSAGE_CHARS // 2 else 1)
    return "… " * (first > 0) + "".join(passages[first:end]).replace(_GAP, "").strip() + " …" * (end < len(passages))
