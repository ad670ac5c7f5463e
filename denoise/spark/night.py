"""What "tonight" is, and what earlier nights hand on."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from functools import cached_property
from itertools import accumulate
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema

from denoise.errors import UsageError
from denoise.spark.runtime.folder import Folder
from denoise.spark.runtime.session import in_one_task_if_few
from denoise.store import migration, schemas
from denoise.store.layout import FORMAT, FORMAT_FILE, MEMORY, PROFILES, REPORT, SAMPLES, SUCCESS, require_format
from denoise.store.sql import listed, timestamp

# A capture dated this long after the middle of its crawl comes from a wrong clock.
LONGEST_CRAWL = timedelta(days=31)
# A crawler that writes its local time as UTC can be this far ahead.
_TIME_ZONES = timedelta(days=1)


@dataclass(frozen=True)
class Previous:
    """The complete run that --previous names."""

    folder: Folder
    stored: dict[str, Any]
    report: dict[str, Any]
    size: int

    @classmethod
    def open(cls, folder: Folder) -> "Previous":
        if not folder.has(""):
            raise UsageError(f"--previous {folder.location} does not exist")
        stored, report = folder.read_json(FORMAT_FILE), folder.read_json(REPORT)
        if not (folder.has(SUCCESS) and stored and report):
            raise UsageError(
                f"--previous {folder.location} is not a complete run: it lacks {SUCCESS}, {REPORT} or {FORMAT_FILE}"
            )
        require_format(folder.location, stored)
        files = memory_files(folder)
        if damage := _damage(folder, files, stored):
            raise UsageError(f"--previous {folder.location} is damaged: {damage}. Restore it, or name an earlier run.")
        return cls(folder, stored, migration.migrated_report(report), sum(files.values()))

    @property
    def night(self) -> datetime:
        return datetime.fromisoformat(self.report["night"])

    @property
    def is_migrated(self) -> bool:
        return bool(self.stored["format"] < FORMAT)


def memory_files(folder: Folder) -> dict[str, int]:
    files = (item for name in MEMORY for item in folder.files(name).items())
    return {name: size for name, size in files if name.endswith(".parquet") and "/." not in name}


def _damage(folder: Folder, files: Mapping[str, int], stored: Mapping[str, Any]) -> str | None:
    """Format 1 lists no files, so only a folder without any, or a file that is cut, can be told."""
    if "files" not in stored:
        for name in (name for name in MEMORY if name != "gone"):
            if not any(file.startswith(f"{name}/") for file in files):
                return f"{name}/ is missing"
        return next((f"{name} is cut off" for name in files if not folder.ends_with(name, b"PAR1")), None)
    for name in sorted(files.keys() | stored["files"].keys()):
        found, written = files.get(name), stored["files"].get(name)
        if found != written:
            if found is None or written is None:
                return f"{name} is missing" if found is None else f"{name} is not one of its files"
            return f"{name} has {found:,} bytes, and was written with {written:,}"
    return None


class Memory:
    """The tables that tonight starts from, which are empty on a first night."""

    def __init__(self, spark: SparkSession, previous: Previous | None) -> None:
        self._spark, self._previous = spark, previous

    @cached_property
    def profiles(self) -> DataFrame:
        profiles = self._read(PROFILES, schemas.PROFILES)
        # Two spellings of one host have become one site.
        return profiles.dropDuplicates(["site"]) if self._previous and self._previous.is_migrated else profiles

    @cached_property
    def samples(self) -> DataFrame:
        samples = self._read(SAMPLES, schemas.SAMPLES)
        if self._previous and self._previous.is_migrated:
            return self._spark.sql(migration.samples_query(self._previous.stored), samples=samples)
        return samples

    @cached_property
    def index(self) -> DataFrame:
        """With the columns of gone/."""
        index = self._read("index", schemas.GONE)
        if self._previous and self._previous.is_migrated:
            return self._spark.sql(
                migration.index_query(), index=index, documents=self._read("documents", schemas.DOCUMENTS)
            )
        return index

    def known(self, night: datetime) -> DataFrame:
        """Every URL of index/ and gone/. An earlier version could date a night in the future, which must not last."""
        capped = listed(schemas.GONE.names, last_seen=f"least(last_seen, {timestamp(night)})")
        query = f"SELECT {capped} FROM (SELECT * FROM {{index}} UNION ALL SELECT * FROM {{gone}})"
        return in_one_task_if_few(self._spark.sql(query, index=self.index, gone=self._read("gone", schemas.GONE)))

    def _read(self, name: str, schema: pa.Schema) -> DataFrame:
        if self._previous and self._previous.folder.has(name):
            rows = self._previous.folder.read(name, schema)
            if self._previous.is_migrated:
                rows = rows.withColumn("site", F.udf(migration.migrated_site, useArrow=False)("site"))
            return in_one_task_if_few(rows)
        return no_rows(self._spark, schema)


def no_rows(spark: SparkSession, schema: pa.Schema) -> DataFrame:
    """An empty table that the optimiser knows to be empty."""
    columns = (
        f"CAST(NULL AS {field.dataType.simpleString()}) AS `{field.name}`" for field in from_arrow_schema(schema)
    )
    return spark.sql(f"SELECT {', '.join(columns)} WHERE false")


def night_of(
    captures_by_day: Counter[date | None], undated: date, previous: datetime | None, now: datetime
) -> datetime:
    """The midnight that ends the crawl, and in any case a time after the previous night.

    It comes from the input and not from the clock, so that running a night again, even months later, gives the same
    result. The clock only rules out days that have not come yet. `undated` is the day to take if no capture has one.
    """
    latest = (now + _TIME_ZONES).date()
    stated = sorted(day for day in captures_by_day if day) or [undated]
    days = [day for day in stated if day <= latest]
    if previous and previous > now + 2 * _TIME_ZONES:
        previous = None
    if not days:
        return previous + timedelta(seconds=1) if previous else _midnight_after(now.date())
    so_far = list(accumulate(captures_by_day[day] for day in days))
    middle = next(day for day, count in zip(days, so_far, strict=True) if 2 * count >= so_far[-1])
    # Placeholder dates, such as the year 1, must leave room for date arithmetic.
    night = _midnight_after(max(*(day for day in days if day - middle <= LONGEST_CRAWL), date(1970, 1, 1)))
    return max(night, previous + timedelta(seconds=1)) if previous else night


def _midnight_after(day: date) -> datetime:
    return datetime.combine(day + timedelta(days=1), time(), UTC)
