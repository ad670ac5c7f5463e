"""The search index in a SQLite file: its tables, its analysis, its failures, and searching it."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path

from denoise.errors import (
    DenoiseError,
    TargetFullError,
    TargetLockedError,
    TargetNotOursError,
    TargetUnreachableError,
)
from denoise.search.query import CJK, SNIPPET_CHARS, Hit, words_of
from denoise.search.target import LAYOUT, require_layout

APPLICATION_ID = int.from_bytes(b"dnse")
LOCK_SECONDS = 5.0

# FTS5 does not split Chinese. With a mark between the characters, each is a token, and a word is a phrase of them.
_GAP = "\x1f"
# These are tokens too, so that 上海 is not found in 会上，海外.
_STOPS = "，。、；：！？"
_UNSPACED = re.compile(f"[{CJK}{_STOPS}０-９Ａ-Ｚａ-ｚ]+")
_FULL_WIDTH = re.compile("([０-９Ａ-Ｚａ-ｚ]+)")
_TO_ASCII = {code: code - 0xFEE0 for code in range(ord("０"), ord("ｚ") + 1)}

# A row of `words` has the `id` of a section, or of a document that is indexed whole. The two never share an id.
TABLES = (
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {LAYOUT}",
    """CREATE TABLE documents(
        id INTEGER PRIMARY KEY, doc_id TEXT NOT NULL, version TEXT NOT NULL, url TEXT NOT NULL, duplicate_of TEXT,
        site TEXT, language TEXT, page_type TEXT, published TEXT, modified TEXT, price REAL, currency TEXT,
        title TEXT, author TEXT, description TEXT, markdown TEXT
    )""",
    "CREATE INDEX versions ON documents(doc_id, version, duplicate_of)",
    """CREATE TABLE sections(
        id INTEGER PRIMARY KEY, document INTEGER NOT NULL REFERENCES documents, section_index INTEGER NOT NULL,
        headings TEXT, anchor TEXT, markdown TEXT
    )""",
    "CREATE INDEX sections_of_documents ON sections(document)",
    f"""CREATE VIRTUAL TABLE words USING fts5(
        title, text, tokenize = "porter unicode61 remove_diacritics 2 tokenchars '{_STOPS}'"
    )""",
    "INSERT INTO words(words, rank) VALUES ('rank', 'bm25(3, 1)')",
    "CREATE TABLE state(name TEXT PRIMARY KEY, value)",
)
_MATCH = "\x02"
_SEARCH = f"""
    SELECT url, documents.title, highlight(words, 1, '{_MATCH}', ''), anchor
    FROM words(?) LEFT JOIN sections ON sections.id = words.rowid
    CROSS JOIN documents ON documents.id = coalesce(sections.document, words.rowid)
    WHERE duplicate_of IS NULL ORDER BY rank LIMIT ?
"""
_MATCHES_WEIGHED = 200


def analysed(text: str) -> str:
    """The text as FTS5 is given it."""
    return text if text.isascii() else _UNSPACED.sub(_spaced, text)


def _spaced(run: re.Match[str]) -> str:
    tokens = [""]
    for number, piece in enumerate(_FULL_WIDTH.split(run[0])):
        tokens += [piece.translate(_TO_ASCII)] if number % 2 else piece
    return _GAP.join(tokens) + _GAP


@contextmanager
def connect(target: str, mode: str) -> Iterator[sqlite3.Connection]:
    """`mode` is that of SQLite's URIs. Even a reader asks for "rw", to recover what a killed writer left."""
    uri = f"{Path(target).expanduser().absolute().as_uri()}?mode={mode}"
    try:
        with closing(sqlite3.connect(uri, LOCK_SECONDS, isolation_level=None, uri=True)) as database:
            yield database
    except sqlite3.ProgrammingError:
        raise
    except sqlite3.DatabaseError as error:
        raise _explained(error, target) from error


def _explained(error: sqlite3.DatabaseError, target: str) -> DenoiseError:
    kind = error.sqlite_errorcode & 0xFF
    if kind in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
        return TargetLockedError(f"{target} is locked by another program; try again when that has finished")
    # A quota or a limit on a file's size shows as a failed write.
    if kind == sqlite3.SQLITE_FULL or error.sqlite_errorname in ("SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE"):
        return TargetFullError(f"no room for {target} ({error}); free its disk or the temporary folder, and sync again")
    if kind in (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_PERM, sqlite3.SQLITE_IOERR):
        return TargetUnreachableError(f"cannot use {target} ({error}); check its path and its folder's permissions")
    if kind == sqlite3.SQLITE_NOTADB:
        return _not_ours(target)
    if kind == sqlite3.SQLITE_CORRUPT:
        return DenoiseError(f"{target} is damaged ({error}); delete it, and sync again")
    return DenoiseError(f"SQLite failed on {target}: {error}")


def _not_ours(target: str) -> TargetNotOursError:
    return TargetNotOursError(f"{target} is not an index that `denoise sync` made; it was left as it is")


def is_blank(database: sqlite3.Connection, target: str) -> bool:
    """Whether nothing has been stored yet. Otherwise it must be an index of ours."""
    marks = "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
    owner, layout, tables = database.execute(marks).fetchone()
    if not (owner or layout or tables):
        return True
    if owner != APPLICATION_ID:
        raise _not_ours(target)
    require_layout(layout, target)
    return False


def search(target: str, query: str, limit: int) -> list[Hit]:
    phrases = " ".join('"{}"'.format(analysed(word).replace('"', '""')) for word in words_of(query))
    with connect(target, "rw") as database:
        if is_blank(database, target):
            raise TargetUnreachableError(f"{target} is empty; fill it with `denoise sync`")
        rows = database.execute(_SEARCH, [phrases, limit]) if phrases else ()
        return [Hit(url, title, _snippet(marked), anchor) for url, title, marked, anchor in rows]


def _snippet(marked: str) -> str:
    """The stretch with the most matches. FTS5's own snippet() takes quadratic time in their number."""
    marked = marked.replace(_GAP, "")
    lead = SNIPPET_CHARS // 5
    places = (match.start() for match in islice(re.finditer(_MATCH, marked), _MATCHES_WEIGHED))
    best = max(places, key=lambda place: marked.count(_MATCH, place, place + SNIPPET_CHARS - lead), default=0)
    start = max(best - lead, 0)
    if start and (space := re.search(r"[\s。]", marked[start:best])):
        start += space.end()
    end = start + SNIPPET_CHARS
    return "…" * (start > 0) + marked[start:end].replace(_MATCH, "") + "…" * (end < len(marked))
