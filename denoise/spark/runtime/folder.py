"""A folder on any file system that Hadoop can reach."""

import json
import posixpath
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import pyarrow as pa
from py4j.protocol import Py4JJavaError
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.pandas.types import from_arrow_schema

from denoise.errors import DenoiseError, UsageError


class Folder:
    """Names are relative to the folder, and "" is the folder itself."""

    def __init__(self, spark: SparkSession, location: str) -> None:
        self.spark = spark
        self.location = _absolute(location)
        context: Any = spark.sparkContext
        self._new_path = context._jvm.org.apache.hadoop.fs.Path
        self._uri = self.location if "://" in self.location else f"file:{self.location}"
        try:
            self._files = self._path("").getFileSystem(context._jsc.hadoopConfiguration())
        except Py4JJavaError as error:
            cause = error.java_exception.getMessage()
            raise UsageError(f"Hadoop cannot open {location}: {cause}; see docs/operations.md") from error
        # Parquet has checksums of its own, and Hadoop's would add a hidden file beside each local one.
        self._files.setWriteChecksum(False)

    def child(self, name: str) -> "Folder":
        return Folder(self.spark, f"{self.location}/{name}")

    def overlaps(self, other: "Folder") -> bool:
        """Whether the two are the same, or one is inside the other."""
        shorter, longer = sorted([f"{self._path('').toString()}/", f"{other._path('').toString()}/"], key=len)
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
        if not self._files.rename(self._path(name), self._path(new_name)):
            raise DenoiseError(f"could not move {name} to {new_name} in {self.location}")

    def read_json(self, name: str) -> Any:
        """None if the file is missing, or was cut off by the death of its writer."""
        if not self.has(name):
            return None
        stream = self._files.open(self._path(name))
        try:
            return json.loads(stream.readAllBytes())
        except ValueError:
            return None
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

    def read(self, name: str, schema: pa.Schema) -> DataFrame:
        # Without the option, Spark takes the path for a glob, and stumbles over brackets and colons.
        reader = self.spark.read.option("__globPaths__", "false").schema(from_arrow_schema(schema))
        return reader.parquet(f"{self._uri}/{name}")

    def write(self, rows: DataFrame, name: str, **options: str) -> None:
        rows.write.options(**options).parquet(f"{self._uri}/{name}", mode="overwrite")

    def _files_below(self, name: str) -> dict[str, int]:
        # Hadoop's own recursive listing would start a process for each local file, to learn its owner.
        sizes: dict[str, int] = {}
        for status in self._files.listStatus(self._path(name)):
            entry = posixpath.join(name, status.getPath().getName())
            sizes |= self._files_below(entry) if status.isDirectory() else {entry: status.getLen()}
        return sizes

    def _path(self, name: str) -> Any:
        return self._new_path(f"{self._uri}/{name}")


def _absolute(location: str) -> str:
    """A path without a scheme is local, as it is for inputs, whatever Hadoop's default file system is."""
    if location.startswith("file:"):
        location = unquote(urlsplit(location).path)
    return location.rstrip("/") if "://" in location else str(Path(location).expanduser().resolve())
