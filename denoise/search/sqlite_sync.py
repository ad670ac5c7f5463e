"""`denoise sync` to a SQLite file: one transaction, so that readers see one night or the next."""

import json
from collections import Counter
from collections.abc import Iterable
from functools import partial
from itertools import starmap
from pathlib import Path
from sqlite3 import Connection

from denoise.errors import TargetLockedError
from denoise.report.progress import Progress
from denoise.search import source
from denoise.search.analysis import analysed
from denoise.search.difference import (
    Change,
    Difference,
    Held,
    Planner,
    Served,
    origin_of,
    require_same_chain,
    require_texts,
)
from denoise.search.sqlite import TABLES, connect, is_blank
from denoise.search.target import Request, Row, fields_of
from denoise.store.layout import CORPUS
from denoise.store.run import StoredRun

_CACHE_KB = 32 << 10
# A row is a whole text, which pages of the default 4 KB hold with much waste.
_PAGE_BYTES = 16 << 10
# FTS5 sorts this much in memory before it writes a segment. Its default of 1 MB makes it merge far more.
_SEGMENT_BYTES = 16 << 20

_OUTDATED = "SELECT place FROM plan WHERE action IN ('upsert', 'delete')"
_REMOVE_AND_RELINK = (
    f"DELETE FROM words WHERE rowid IN ({_OUTDATED} UNION SELECT id FROM sections WHERE document IN ({_OUTDATED}))",
    f"DELETE FROM sections WHERE document IN ({_OUTDATED})",
    f"DELETE FROM documents WHERE id IN ({_OUTDATED})",
    """UPDATE documents SET duplicate_of = (
           SELECT duplicate_of FROM plan WHERE action = 'relink' AND plan.doc_id = documents.doc_id
       ) WHERE id IN (SELECT place FROM plan WHERE action = 'relink')""",
)
_INSERT_DOCUMENT = """
    INSERT INTO documents VALUES (
        :id, :doc_id, :version, :url, :duplicate_of, :site, :language, :page_type, :published, :modified, :price,
        :currency, :availability, :title, :author, :description, :markdown
    )
"""
_INSERT_WORDS = "INSERT INTO words(rowid, title, text) VALUES (?, ?, ?)"


def sync(request: Request, progress: Progress) -> Difference:
    run = StoredRun(request.run)
    require_texts(run.manifest, request)
    run.manifest.sound_files(run, run.location, ["index", "gone", CORPUS])
    leaves_no_file = request.dry_run and not Path(request.target).expanduser().exists()
    with connect(request.target, "memory" if leaves_no_file else "rwc") as database:
        progress.begin("compare")
        is_new = _begin(database, request)
        state = dict(database.execute("SELECT name, value FROM state"))
        difference = _plan(database, run, request)
        require_same_chain(state, run.manifest, request, difference)
        if request.dry_run:
            return difference

        progress.begin("write")
        for statement in _REMOVE_AND_RELINK:
            database.execute(statement)
        inserted = _insert_all(database, run, request, progress, difference.upserts) if difference.upserts else 0
        difference.require_all_found(inserted + difference.deletes + difference.relinks)
        must_erase = not is_new and (state["must_erase"] or _has_new_takedowns(database, run, state))
        takedowns = {"takedowns": run.report.get("takedowns"), "must_erase": must_erase}
        _remember(database, origin_of(run.manifest) | takedowns)
        database.execute("COMMIT")
        database.execute("PRAGMA journal_mode = WAL")

        if must_erase:
            progress.begin("erase")
            _erase_remnants(database, request.target)
            _remember(database, {"must_erase": False})
        return difference


def _begin(database: Connection, request: Request) -> bool:
    """Open the transaction, and say whether the tables had to be made.

    With a write-ahead log, readers go on during a sync. A new file has none, and the log would double its writing.
    """
    if not is_blank(database, request.target) and not request.dry_run:
        database.execute("PRAGMA journal_mode = WAL")
    database.execute(f"PRAGMA page_size = {_PAGE_BYTES}")
    database.execute(f"PRAGMA cache_size = -{_CACHE_KB}")
    # Zeroing freed pages would not be enough for a takedown, which _erase_remnants sees to.
    database.execute("PRAGMA secure_delete = OFF")
    database.execute("BEGIN" if request.dry_run else "BEGIN IMMEDIATE")
    is_new = is_blank(database, request.target)
    if is_new:
        for statement in (*TABLES, f"INSERT INTO words(words, rank) VALUES ('hashsize', {_SEGMENT_BYTES})"):
            database.execute(statement)
    return is_new


def _plan(database: Connection, run: StoredRun, request: Request) -> Difference:
    """Fill the table `plan` with each Change. Temporary tables are on disk, so memory does not grow with the index."""
    _fill(database, "served", Served._fields, source.served_rows(run))
    served = starmap(Served, database.execute("SELECT * FROM served ORDER BY doc_id"))
    held = starmap(Held, database.execute("SELECT doc_id, version, duplicate_of, id FROM documents ORDER BY doc_id"))
    planner, counts = Planner(run.manifest.chain_id, request.sections), Counter[str]()
    _fill(database, "plan", Change._fields, planner.changes(served, held, counts))
    database.execute("CREATE INDEX planned ON plan(action, doc_id)")
    return Difference.of(counts)


def _fill(database: Connection, table: str, columns: tuple[str, ...], rows: Iterable[tuple[object, ...]]) -> None:
    database.execute(f"CREATE TEMP TABLE {table}(doc_id TEXT, {', '.join(columns[1:])})")
    database.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(columns))})", rows)


def _upserts_among(database: Connection, doc_ids: list[str]) -> dict[str, Row]:
    names = ("doc_id", "site", "duplicate_of", "stored", "version")
    among = "doc_id IN (SELECT value FROM json_each(?))"
    rows = database.execute(
        f"SELECT {', '.join(names)} FROM plan WHERE action = 'upsert' AND {among}", [json.dumps(doc_ids)]
    )
    return {row[0]: dict(zip(names, row, strict=True)) for row in rows}


def _insert_all(database: Connection, run: StoredRun, request: Request, progress: Progress, total: int) -> int:
    last_ids = "SELECT max(id) AS id FROM documents UNION ALL SELECT max(id) FROM sections"
    [(next_id,)] = database.execute(f"SELECT coalesce(max(id), 0) + 1 FROM ({last_ids})")
    done = 0
    progress.follow(lambda: (done, done / total))
    for document in source.documents(run, partial(_upserts_among, database), sections=request.sections):
        next_id = _insert(database, document, next_id)
        done += 1
    return done


def _insert(database: Connection, document: Row, own_id: int) -> int:
    """Return the next free id. A document without sections is indexed whole."""
    database.execute(_INSERT_DOCUMENT, fields_of(document) | {"id": own_id, "markdown": document["markdown"]})
    title, sections = document["title"] or "", document.get("sections") or []
    if not sections:
        database.execute(_INSERT_WORDS, [own_id, analysed(title), analysed(document["text"])])
    for section_id, section in enumerate(sections, own_id + 1):
        headings = json.dumps(section["headings"], ensure_ascii=False)
        values = [section_id, own_id, section["section_index"], headings, section["anchor"], section["markdown"]]
        database.execute("INSERT INTO sections VALUES (?, ?, ?, ?, ?, ?)", values)
        titles = "\n".join(dict.fromkeys([title, *section["headings"]]))
        database.execute(_INSERT_WORDS, [section_id, analysed(titles), analysed(section["text"])])
    return own_id + len(sections) + 1


def _remember(database: Connection, state: Row) -> None:
    database.executemany("INSERT OR REPLACE INTO state VALUES (?, ?)", state.items())


def _has_new_takedowns(database: Connection, run: StoredRun, state: Row) -> bool:
    """A new line of the list may name a URL that was deleted long ago. A line may also be gone from it again."""
    if run.report.get("takedowns") not in (None, state["takedowns"]):
        return True
    is_deleted = "SELECT 1 FROM plan WHERE action = 'delete' AND doc_id = ?"
    return any(database.execute(is_deleted, [doc_id]).fetchall() for doc_id in source.taken_down(run))


def _erase_remnants(database: Connection, target: str) -> None:
    """A deleted text lingers in FTS5's segments, in free space and in the log, also from earlier nights.

    FTS5's 'optimize' would be quicker, but it can keep the markers of deleted words, which spell them out.
    """
    database.execute("INSERT INTO words(words) VALUES ('rebuild')")
    database.execute("VACUUM")
    is_held_up, _, _ = database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    if is_held_up:
        raise TargetLockedError(
            f"{target} is up to date, but a reader keeps texts that were taken down from being erased; "
            "sync again when it has finished"
        )
