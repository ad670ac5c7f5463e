"""The search index in a SQLite file: its tables, its failures, and searching it."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from denoise.errors import (
    DenoiseError,
    TargetFullError,
    TargetLockedError,
    TargetUnreachableError,
)
from denoise.search.analysis import TOKENIZER, best_passage, phrases_of
from denoise.search.query import Hit, words_of
from denoise.search.target import LAYOUT, not_ours, require_layout

APPLICATION_ID = int.from_bytes(b"dnse")
LOCK_SECONDS = 5.0
_LOGS = ("wal", "journal")

# A row of `words` has the `id` of a section, or of a document that is indexed whole. The two never share an id.
TABLES = (
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {LAYOUT}",
    """CREATE TABLE documents(
        id INTEGER PRIMARY KEY, doc_id TEXT NOT NULL, version TEXT NOT NULL, url TEXT NOT NULL, duplicate_of TEXT,
        site TEXT, language TEXT, page_type TEXT, published TEXT, modified TEXT, price REAL, currency TEXT,
        availability TEXT, title TEXT, author TEXT, description TEXT, markdown TEXT
    )""",
    "CREATE INDEX versions ON documents(doc_id, version, duplicate_of)",
    """CREATE TABLE sections(
        id INTEGER PRIMARY KEY, document INTEGER NOT NULL REFERENCES documents, section_index INTEGER NOT NULL,
        headings TEXT, anchor TEXT, markdown TEXT
    )""",
    "CREATE INDEX sections_of_documents ON sections(document)",
    f"CREATE VIRTUAL TABLE words USING fts5(title, text, {TOKENIZER})",
    "INSERT INTO words(words, rank) VALUES ('rank', 'bm25(3, 1)')",
    "CREATE TABLE state(name TEXT PRIMARY KEY, value)",
)
_SEARCH = """
    SELECT url, documents.title, words.text, anchor
    FROM words(?) LEFT JOIN sections ON sections.id = words.rowid
    CROSS JOIN documents ON documents.id = coalesce(sections.document, words.rowid)
    WHERE duplicate_of IS NULL ORDER BY rank
"""


@contextmanager
def connect(target: str, mode: str) -> Iterator[sqlite3.Connection]:
    """`mode` is that of SQLite's URIs."""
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
        return not_ours(target)
    if kind == sqlite3.SQLITE_CORRUPT:
        return DenoiseError(f"{target} is damaged ({error}); delete it, and sync again")
    return DenoiseError(f"SQLite failed on {target}: {error}")


def is_blank(database: sqlite3.Connection, target: str) -> bool:
    """Whether nothing has been stored yet. Otherwise it must be an index of ours."""
    marks = "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
    owner, layout, tables = database.execute(marks).fetchone()
    if not (owner or layout or tables):
        return True
    if owner != APPLICATION_ID:
        raise not_ours(target)
    require_layout(layout, target)
    return False


def search(target: str, query: str, limit: int) -> list[Hit]:
    phrases = phrases_of(words_of(query))
    file = Path(target).expanduser().resolve()
    if not file.exists():
        raise TargetUnreachableError(f"{target} does not exist; make it with `denoise sync`")
    if os.access(file.parent, os.W_OK, effective_ids=True) or any(Path(f"{file}-{log}").exists() for log in _LOGS):
        # Even a reader asks to write, to recover what a killed writer left.
        return _hits(target, "rw", phrases, limit)
    # In a folder where it cannot make its log, SQLite reads only without locks. So check that no sync came between.
    written = file.stat().st_mtime_ns
    hits = _hits(target, "ro&immutable=1", phrases, limit)
    return hits if written == file.stat().st_mtime_ns else search(target, query, limit)


def _hits(target: str, mode: str, phrases: list[str], limit: int) -> list[Hit]:
    """Of a document's sections, only the best is a hit."""
    hits: dict[str, Hit] = {}
    with connect(target, mode) as database:
        if is_blank(database, target):
            raise TargetUnreachableError(f"{target} is empty; fill it with `denoise sync`")
        for url, title, text, anchor in database.execute(_SEARCH, [" ".join(phrases)]) if phrases else ():
            if url not in hits:
                hits[url] = Hit(url, title, best_passage(text, phrases), anchor)
            if len(hits) == limit:
                break
    return list(hits.values())
