"""A folder on any file system that Hadoop can reach."""

import json
import os
import posixpath
import re
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import pyarrow as pa
from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.pandas.types import from_arrow_schema
from pyspark.sql.types import StructType

from denoise.errors import DenoiseError, UsageError
from denoise.spark.runtime.session import cause_of

_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]+:/")
_FILE_URI = re.compile(r"file:(?://|//localhost)?(/[^/].*)", re.DOTALL)
_COPIES_AT_ONCE = 32


class Folder:
    """Names are relative to the folder, and "" is the folder itself."""

    def __init__(self, spark: SparkSession, location: str) -> None:
        self.spark = spark
        # PySpark has no public way to Hadoop's file systems.
        context: Any = spark.sparkContext
        self._apache = context._jvm.org.apache
        self._new_path = self._apache.hadoop.fs.Path
        try:
            path = self._new_path(_uri_of(location))
            self._settings = context._jsc.hadoopConfiguration()
            self._files = path.getFileSystem(self._settings)
            self._uri: str = self._files.makeQualified(path).toString()
        except (Py4JJavaError, PySparkException) as error:
            raise UsageError(f"Hadoop cannot open {location}: {cause_of(error)}; see docs/cluster.md") from error
        self.location = self._uri.removeprefix("file:")
        # Parquet has checksums of its own, and Hadoop's would add a hidden file beside each local one.
        self._files.setWriteChecksum(False)

    def child(self, name: str) -> "Folder":
        return Folder(self.spark, f"{self.location}/{name}")

    def overlaps(self, other: "Folder") -> bool:
        """Whether the two are the same, or one is inside the other."""
        shorter, longer = sorted([f"{self._uri}/", f"{other._uri}/"], key=len)
        return longer.startswith(shorter)

    def has(self, name: str) -> bool:
        return bool(self._files.exists(self._path(name)))

    def is_file(self) -> bool:
        return bool(self._files.isFile(self._path("")))

    def entries(self) -> dict[str, float]:
        """The names in the folder, each with the time of its last change."""
        statuses = self._files.listStatus(self._path("")) if self.has("") else []
        return {status.getPath().getName(): status.getModificationTime() / 1000 for status in statuses}

    def files(self, name: str) -> dict[str, int]:
        """The size of the file `name`, or of every file below it, by its path in this folder. Empty if missing."""
        if not self.has(name):
            return {}
        status = self._files.getFileStatus(self._path(name))
        return self._files_below(name) if status.isDirectory() else {name: status.getLen()}

    def size(self, name: str) -> int:
        return int(self._files.getContentSummary(self._path(name)).getLength())

    def delete(self, name: str) -> None:
        if not self._files.delete(self._path(name), True) and self.has(name):
            raise DenoiseError(f"could not delete {self.location}/{name}")

    def move(self, name: str, new_name: str) -> None:
        """Also finishes a move that was interrupted, as one can be on S3, where each file is copied and deleted."""
        rest = [file.removeprefix(name) for file in self.files(name)] if self.has(new_name) else [""]
        for part in rest:
            target = self._path(new_name + part)
            self.delete(new_name + part)
            self._files.mkdirs(target.getParent())
            if not self._files.rename(self._path(name + part), target):
                raise DenoiseError(f"could not move {name} to {new_name} in {self.location}")

    def take_over(self, source: "Folder", names: Collection[str]) -> None:
        """Give this folder these files of another: as hard links where that is possible, and else as copies."""

        def take(name: str) -> None:
            if self._uri.startswith("file:") and source._uri.startswith("file:"):
                with suppress(OSError):
                    return os.link(f"{source.location}/{name}", f"{self.location}/{name}")
            copy = self._apache.hadoop.fs.FileUtil.copy
            copy(source._files, source._path(name), self._files, self._path(name), False, self._settings)
            return None

        with ThreadPoolExecutor(_COPIES_AT_ONCE) as pool:
            list(pool.map(take, names))

    def read_json(self, name: str) -> Any:
        """None if the file is missing, or was cut off by the death of its writer."""
        if not self.has(name):
            return None
        stream = self._files.open(self._path(name))
        try:
            return json.loads(self._apache.commons.io.IOUtils.toByteArray(stream))
        except ValueError:
            return None
        finally:
            stream.close()

    def ends_with(self, name: str, ending: bytes) -> bool:
        stream = self._files.open(self._path(name))
        try:
            stream.seek(max(self.size(name) - len(ending), 0))
            return bool(self._apache.commons.io.IOUtils.toByteArray(stream) == ending)
        finally:
            stream.close()

    def write_json(self, name: str, content: object) -> None:
        self.write_text(name, json.dumps(content, indent=2, ensure_ascii=False) + "\n")

    def write_text(self, name: str, text: str) -> None:
        stream = self._files.create(self._path(name), True)
        try:
            stream.write(bytearray(text.encode(errors="replace")))
        finally:
            stream.close()

    def read(self, names: str | Collection[str], schema: pa.Schema | StructType | None) -> DataFrame:
        """A table's folder, or some of its files."""
        # Without the option, Spark takes the path for a glob, and stumbles over brackets and colons.
        reader = self.spark.read.option("__globPaths__", "false")
        if schema is not None:
            reader = reader.schema(schema if isinstance(schema, StructType) else from_arrow_schema(schema))
        return reader.parquet(*(f"{self._uri}/{name}" for name in ([names] if isinstance(names, str) else names)))

    def write(self, rows: DataFrame, name: str, mode: str = "overwrite", **options: str) -> None:
        rows.write.options(**options).parquet(f"{self._uri}/{name}", mode=mode)

    def _files_below(self, name: str) -> dict[str, int]:
        # Hadoop's own recursive listing would start a process for each local file, to learn its owner.
        sizes: dict[str, int] = {}
        for status in self._files.listStatus(self._path(name)):
            entry = posixpath.join(name, status.getPath().getName())
            sizes |= self._files_below(entry) if status.isDirectory() else {entry: status.getLen()}
        return sizes

    def _path(self, name: str) -> Any:
        return self._new_path(f"{self._uri}/{name}")


def _uri_of(location: str) -> str:
    """A path without a scheme is local, as it is for inputs, whatever Hadoop's default file system is.

    Hadoop takes every character of a URI as it stands, so only those of a `file:` URI are unescaped.
    """
    if local := _FILE_URI.fullmatch(location):
        location = unquote(local[1])
    return location if _SCHEME.match(location) else f"file:{Path(location).expanduser().resolve()}"
