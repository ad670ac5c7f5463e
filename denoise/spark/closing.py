"""Write what a night has found: its documents, the URLs and their changes, the corpus, and the sites."""

from collections.abc import Collection, Mapping
from datetime import datetime

from pyspark.sql import DataFrame

from denoise.config import Config
from denoise.history import sites
from denoise.history.differences import changes_of
from denoise.spark import corpus
from denoise.spark.mark import Marked
from denoise.spark.memory import Memory
from denoise.spark.publishing import Publisher
from denoise.spark.results import documents_of, parts_of
from denoise.spark.runtime.session import MB, broadcast_if_few, query
from denoise.spark.work import Work
from denoise.store import schemas
from denoise.store.layout import CORPUS

_OPTIONAL_PARTS = ("readings", "sections", "leaves")


class Closing:
    def __init__(self, marked: Marked, memory: Memory, work: Work, publisher: Publisher, config: Config) -> None:
        self._marked, self._memory, self._work = marked, memory, work
        self._publisher, self._output = publisher, config.output
        self._rows, self._marks = work.rows(), broadcast_if_few(marked.marks.where("is_written OR is_stored"))
        if marked.seen["recalled"]:
            recalled = work.hold(corpus.recalled(memory, self._rows, marked.marks, marked.changes), "recalled")
            self._rows = self._rows.unionByName(recalled, allowMissingColumns=True)

    def write_documents(self, pages: int) -> None:
        rows, marks, size = self._rows, self._marks, self._work.size()
        self._publisher.write_in_place(documents_of(rows, marks), "documents", size, pages)
        self._publisher.write(parts_of(rows, marks, "tables"), "tables")
        for name in (name for name in _OPTIONAL_PARTS if getattr(self._output, name)):
            self._publisher.write_in_place(parts_of(rows, marks, name), name, size)

    def write_urls(self, size: int) -> None:
        urls = self._marked.urls
        self._publisher.write(query(changes_of("{changes}"), changes=self._marked.changes), "changes")
        self._publisher.write_in_place(urls.where("gone IS NULL").select(schemas.INDEX.names), "index", size)
        self._publisher.write(urls.where("gone IS NOT NULL"), "gone")

    def write_corpus(self, night: datetime, is_taken_down: str) -> set[str]:
        """Write tonight's documents and what is left of the files that are mostly dead. Return the files that stay."""
        if not self._output.corpus:
            return set()
        urls, run = self._marked.urls, self._memory.run
        uses = corpus.use_of_files(self._memory, urls, is_taken_down)
        rewritten = corpus.files_to_rewrite(uses, self._output.file_mb * MB / 8)
        rows = corpus.added(self._rows, self._marks, night)
        size = self._work.size() // 2 + sum(int(uses[name].size * (1 - uses[name].dead)) for name in rewritten)
        if rewritten or (run and run.files_of("documents")):
            earlier = corpus.rows_of_files(self._memory, {name for name in rewritten if uses[name].dead < 1})
            rows = rows.union(corpus.still_current(earlier, urls))
            size += sum(run.files_of("documents").values()) if run else 0
        self._publisher.write_in_place(rows, CORPUS, size)
        return uses.keys() - rewritten

    def write_sites(self) -> DataFrame:
        """With some more columns, for the report."""
        sizes = f"SELECT site, count(*) AS urls FROM {{known}} WHERE searchable AND {self._marked.seen['expired'] > 0}"
        by_site = query(
            sites.sites(),
            histories=self._marked.histories,
            changes=self._marked.changes,
            sizes=query(f"{sizes} GROUP BY site", known=self._memory.urls),
        )
        by_site = self._work.hold(by_site, "sites")
        self._publisher.write(by_site.select(schemas.SITES.names), "sites")
        return by_site


def corpus_files(files: Mapping[str, int], kept: Collection[str]) -> dict[str, int]:
    """For the report."""
    sizes = {name: size for name, size in files.items() if name.startswith(f"{CORPUS}/")}
    written = sum(size for name, size in sizes.items() if name not in kept)
    return {"files": len(sizes), "bytes": sum(sizes.values()), "bytes_written": written}
