"""`denoise export`: a run's whole corpus, or what has changed since another run, as the tables of one night."""

from typing import Any

from pyspark.sql import DataFrame, SparkSession

from denoise.config import Config
from denoise.errors import UsageError
from denoise.history.differences import differences
from denoise.spark import corpus
from denoise.spark.memory import Memory, Run
from denoise.spark.publishing import Publisher
from denoise.spark.runtime.folder import Folder
from denoise.spark.runtime.session import fit_to_size, open_spark, query
from denoise.store.corpus import EXPORTED, require_corpus, require_table
from denoise.store.layout import CORPUS, SUCCESS
from denoise.store.schemas import ACTIONS

SUMMARY = "export.json"
_READ = ("index", "gone", CORPUS)


def read_frame(location: str, spark: SparkSession, table: str) -> DataFrame:
    require_table(table)
    memory = Memory(spark, open_with_corpus(spark, location))
    return corpus.current(memory, memory.urls, table)


def open_with_corpus(spark: SparkSession, location: str) -> Run:
    folder = Folder(spark, location)
    run = Run.open(folder, folder.location, _READ)
    require_corpus(run.manifest, folder.location)
    return run


def export(location: str, output: str, since: str | None, master: str | None, *, overwrite: bool) -> dict[str, Any]:
    """Return the content of SUMMARY."""
    with open_spark(Config(), master) as spark:
        run, target = open_with_corpus(spark, location), Folder(spark, output)
        fit_to_size(spark, sum(run.files.values()))
        memory = Memory(spark, run)
        old = _open_since(spark, since, memory) if since else None
        summary = {"run": run.folder.location, "run_id": run.manifest.run_id, "output": target.location}
        summary["since_run_id"] = old.manifest.run_id if old else None
        _claim(target, [each.folder for each in (run, old) if each], summary, overwrite)

        urls, change, counts = memory.urls, "'new'", {}
        if old:
            changes = query(differences(), old=Memory(spark, old).urls, new=urls)
            upserts = changes.where("action = 'upsert'").select("doc_id", "reason")
            urls, change = urls.join(upserts, "doc_id", "inner"), "if(reason IN ('new', 'restored'), 'new', 'changed')"
            # An upsert without its document could not be applied.
            changes = changes.join(urls.where("stored IS NULL"), "doc_id", "anti").select(changes.columns)
            counts = dict.fromkeys(ACTIONS, 0) | dict(changes.groupBy("action").count().collect())
        config = Config.model_validate(run.manifest.report["config"])
        with Publisher(target, config.output.file_mb) as publisher:
            for name in (name for name in EXPORTED if name != "sections" or config.output.sections):
                publisher.write(corpus.current(memory, urls, name, change), name)
            if old:
                publisher.write(changes, "changes")
            texts = (
                "SELECT count(stored) AS documents, count_if(stored IS NULL) AS missing FROM {urls} WHERE searchable"
            )
            totals = query(texts, urls=urls).collect()[0].asDict()
        result = summary | totals | {"changes": counts}
        target.write_json(SUMMARY, result)
        target.write_text(SUCCESS, "")
        return result


def _open_since(spark: SparkSession, location: str, memory: Memory) -> Run:
    folder = Folder(spark, location)
    old = Run.open(folder, f"--since {folder.location}", ("index", "gone", "documents"))
    assert memory.run
    if old.manifest.chain_id == memory.run.manifest.chain_id:
        return old
    # Formats 1 and 2 name no chain. Their nights belong together if they first saw some URL on the same night.
    may_be_related = min(old.manifest.format, memory.run.manifest.format) < 3
    if not may_be_related or Memory(spark, old).urls.join(memory.urls, ["doc_id", "first_seen"], "semi").isEmpty():
        raise UsageError(f"--since {folder.location} is of another chain of nights than {memory.run.folder.location}")
    return old


def _claim(target: Folder, sources: list[Folder], summary: dict[str, Any], overwrite: bool) -> None:
    """SUMMARY comes first, so that the folder of an export that was killed is known for one."""
    if any(map(target.overlaps, sources)):
        raise UsageError("--output must be a folder apart from the runs that are read")
    if target.is_file() or (target.entries() and not target.has(SUMMARY)):
        raise UsageError(f"{target.location} holds files that are not an export; choose a new or empty folder")
    if target.has(SUCCESS) and not overwrite:
        raise UsageError(f"{target.location} holds a complete export; choose another folder, or add --overwrite")
    for name in (SUCCESS, "changes", *EXPORTED):
        target.delete(name)
    target.write_json(SUMMARY, summary)
