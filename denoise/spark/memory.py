"""What an earlier run hands on, as DataFrames with the columns of the present format."""

from dataclasses import dataclass
from functools import cached_property

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from denoise.spark.runtime.folder import Folder
from denoise.spark.runtime.session import in_one_task_if_few, no_rows, query
from denoise.store import migration, schemas
from denoise.store.layout import CORPUS, MEMORY, PROFILES, SAMPLES
from denoise.store.manifest import Manifest


@dataclass(frozen=True)
class Run:
    """A complete run whose files are sound."""

    folder: Folder
    manifest: Manifest
    files: dict[str, int]

    @classmethod
    def open(cls, folder: Folder, title: str, tables: tuple[str, ...] = MEMORY) -> "Run":
        """Only these `tables` are checked, and only they may be read."""
        manifest = Manifest.read(folder, title)
        return cls(folder, manifest, manifest.sound_files(folder, title, tables))

    def files_of(self, *tables: str) -> dict[str, int]:
        return {name: size for name, size in self.files.items() if name.rpartition("/")[0] in tables}


class Memory:
    """The tables of a run. Without one, as on a first night, they are empty."""

    def __init__(self, spark: SparkSession, run: Run | None) -> None:
        self._spark, self.run = spark, run
        self._format = run.manifest.format if run else 3

    @cached_property
    def profiles(self) -> DataFrame:
        profiles = self._read(PROFILES, schemas.PROFILES)
        # Two spellings of one host have become one site.
        return profiles.dropDuplicates(["site"]) if self._format == 1 else profiles

    @cached_property
    def samples(self) -> DataFrame:
        samples = self._read(SAMPLES, schemas.SAMPLES)
        if self.run and self._format == 1:
            return query(migration.samples_query(self.run.manifest.stored), samples=samples)
        return samples

    @cached_property
    def urls(self) -> DataFrame:
        """The rows of index/ and gone/."""
        if self.run and self._format < 3:
            documents = self._read("documents", schemas.DOCUMENTS)
            return query(migration.urls_query(self.run.manifest.night), urls=self._stored_urls, documents=documents)
        return self._stored_urls

    @cached_property
    def corpus(self) -> DataFrame:
        """Its rows that are no longer current too."""
        if self.run and self._format < 3:
            parts = {"documents": schemas.DOCUMENTS, **schemas.PARTS}
            tables = {name: self._read(name, schema) for name, schema in parts.items()}
            return query(migration.corpus_query(self.run.manifest.night), urls=self._stored_urls, **tables)
        return self._read(CORPUS, schemas.CORPUS)

    @cached_property
    def _stored_urls(self) -> DataFrame:
        return self._read("index", schemas.GONE, "gone")

    def _read(self, name: str, schema: pa.Schema, *more: str) -> DataFrame:
        names = [each for each in (name, *more) if self.run and self.run.files_of(each)]
        if not (self.run and names):
            return no_rows(self._spark, schema)
        rows = self.run.folder.read(names, schema)
        if self._format == 1:
            rows = rows.withColumn("site", F.udf(migration.migrated_site, useArrow=False)("site"))
        return in_one_task_if_few(rows)
