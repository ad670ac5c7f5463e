"""corpus/ on Spark: carry it from night to night, take texts back from it, and read its current rows."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from denoise.history.rows import RECALLED
from denoise.spark.memory import Memory
from denoise.spark.runtime.session import broadcast_if_few, in_one_task_if_few, no_rows, query
from denoise.store import schemas
from denoise.store.corpus import CONSTANT, FROM_THE_INDEX
from denoise.store.layout import CORPUS
from denoise.store.sql import KEY_IN_CORPUS, KEY_TONIGHT, listed, timestamp

# Files are rewritten, the deadest first, until no more than this share of the corpus is dead.
MOST_DEAD = 0.2
# Each night adds a file. When there are more small ones than this, the smaller half of them become one.
MOST_SMALL_FILES = 24

_FILE = f"concat('{CORPUS}/', _metadata.file_name)"
# What a row takes beside its Markdown.
_ROW_BYTES = 300
_CONTENT = [name for name in schemas.CORPUS.names if name not in ("url", "doc_id", "stored", "size")]


@dataclass(frozen=True)
class FileUse:
    size: int
    # The share of it that is no longer current, and whether any of that is taken down.
    dead: float = 0
    must_go: bool = False


def files_to_rewrite(files: Mapping[str, FileUse], small_bytes: float) -> set[str]:
    chosen = {name for name, use in files.items() if use.must_go or use.dead == 1}
    for name in sorted(files.keys() - chosen, key=lambda name: (-files[name].dead, name)):
        dead = sum(use.size * use.dead for other, use in files.items() if other not in chosen)
        if dead <= MOST_DEAD * (dead + sum(use.size * (1 - use.dead) for use in files.values())):
            break
        chosen.add(name)
    small = sorted((use.size, name) for name, use in files.items() if name not in chosen and use.size < small_bytes)
    return chosen | {name for _, name in small[: len(small) // 2] if len(small) > MOST_SMALL_FILES}


def use_of_files(memory: Memory, urls: DataFrame, is_taken_down: str) -> dict[str, FileUse]:
    """For each file of the earlier corpus, from its keys alone. `urls` are tonight's."""
    sizes = memory.run.files_of(CORPUS) if memory.run else {}
    if not sizes:
        return {}
    uses = f"""
        SELECT file, sum(if(is_live, 0, size + {_ROW_BYTES})) / sum(size + {_ROW_BYTES}) AS dead,
               bool_or(must_go) AS must_go
        FROM {{keys}} LEFT JOIN (SELECT doc_id, stored, true AS is_live FROM {{urls}}) USING (doc_id, stored)
        GROUP BY file
    """
    keys = _keys(memory, "doc_id", "stored", "size", f"{is_taken_down} AS must_go")
    found = {row.file: (row.dead, row.must_go) for row in query(uses, keys=keys, urls=urls).collect()}
    return {name: FileUse(size, *found.get(name, (1, False))) for name, size in sizes.items()}


def rows_of_files(memory: Memory, files: set[str]) -> DataFrame:
    """A run of an earlier format has no files, and gives all its rows."""
    if memory.run is None or memory.run.manifest.format < 3:
        return memory.corpus
    folder = memory.run.folder
    return in_one_task_if_few(folder.read(files, schemas.CORPUS)) if files else no_rows(folder.spark, schemas.CORPUS)


def still_current(rows: DataFrame, urls: DataFrame) -> DataFrame:
    keys = broadcast_if_few(urls.where("stored IS NOT NULL").select("doc_id", "stored"))
    return rows.join(keys, ["doc_id", "stored"], "semi").select(schemas.CORPUS.names)


def added(rows: DataFrame, marks: DataFrame, night: datetime) -> DataFrame:
    """The rows that tonight adds. `rows` are extracted or recalled."""
    columns = listed(schemas.CORPUS.names, stored=timestamp(night), size="octet_length(markdown)")
    text = f"SELECT {columns} FROM {{rows}} INNER JOIN {{marks}} USING (capture_id, pass) WHERE is_stored"
    return query(text, rows=rows, marks=marks)


def recalled(memory: Memory, rows: DataFrame, marks: DataFrame, changes: DataFrame) -> DataFrame:
    """Like extracted `rows`, for the URLs that need a document tonight and have brought no body."""
    wanted = query(
        f"""
        SELECT {listed(schemas.CAPTURE_NAMES)}, text_key
        FROM {{changes}} INNER JOIN (SELECT owner, text_key FROM {{marks}} WHERE pass = {RECALLED}) ON doc_id = owner
        """,
        changes=changes,
        marks=marks,
    )
    holders = set[str]()
    if memory.run and memory.run.files_of(CORPUS):
        keys = _keys(memory, f"{KEY_IN_CORPUS} AS text_key").join(wanted, "text_key", "semi")
        holders = {row.file for row in keys.select("file").distinct().collect()}
    texts = f"""
        SELECT {KEY_IN_CORPUS} AS text_key, {listed(_CONTENT)} FROM {{corpus}}
        UNION ALL SELECT {KEY_TONIGHT}, {listed(_CONTENT)} FROM {{rows}} WHERE outcome = 'page'
    """
    columns = f"{listed(schemas.CAPTURE_NAMES)}, {listed(_CONTENT, noindex='false')}, 'page' AS outcome"
    text = f"SELECT {columns}, {RECALLED} AS pass FROM ({texts}) INNER JOIN {{wanted}} USING (text_key)"
    return query(text, corpus=rows_of_files(memory, holders), rows=rows, wanted=broadcast_if_few(wanted))


def current(memory: Memory, urls: DataFrame, name: str, change: str = "'new'") -> DataFrame:
    """One of store.corpus.EXPORTED, for those of the run's `urls` that are searchable and have their text."""
    owners = urls.where("searchable").selectExpr(*map("`{}`".format, FROM_THE_INDEX), "stored", f"{change} AS change")
    rows = memory.corpus.drop("url").join(owners, ["doc_id", "stored"], "inner")
    if name != "documents":
        return rows.selectExpr("url", "doc_id", "capture_id", "site", f"inline({name})")
    constants = {column: F.lit(value) for column, value in CONSTANT.items() if column != "change"}
    return rows.withColumns(constants).select(schemas.DOCUMENTS.names)


def _keys(memory: Memory, *columns: str) -> DataFrame:
    assert memory.run, "only a run has files"
    return in_one_task_if_few(memory.run.folder.read(CORPUS, schemas.CORPUS).selectExpr(*columns, f"{_FILE} AS file"))
