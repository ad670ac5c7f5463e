"""The four stages of a run. Each reads what the earlier ones wrote, so any of them can be the first of a process."""

import math
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from datetime import UTC, date, datetime
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql.pandas.types import to_arrow_schema

from denoise.crawl.listing import InputFile
from denoise.crawl.planning import plan_tasks
from denoise.pipeline.toolkit import Toolkit
from denoise.report.progress import Progress
from denoise.spark.clean import clean_pages, plan_delivery
from denoise.spark.learn import SAMPLE, SITE, changed_most, choose_samples, learn_profiles
from denoise.spark.mark import INDEX, mark
from denoise.spark.night import Previous, night_of
from denoise.spark.parse import parse_tasks
from denoise.spark.results import documents_of, leaves_of, rejects_of, tables_of
from denoise.spark.runtime.counter import Tally
from denoise.spark.runtime.output import Output
from denoise.spark.runtime.session import MB, SMALL_INPUT, fit_to_size
from denoise.spark.summary import summarise
from denoise.store.layout import FORMAT_FILE, SAMPLES, SITES, format_record
from denoise.store.schemas import CLEANED, PARSED

# Work files are read once or twice and then deleted, so speed counts for more than size.
_WORK_CODEC = "snappy"
# The keys of this many pages are small enough to broadcast. A carried page takes at least _CARRIED_PAGE_BYTES.
_FEW_PAGES = 500_000
_CARRIED_PAGE_BYTES = 500

Facts = dict[str, Any]


class Pipeline:
    """A stage is given the facts that the earlier ones returned, and returns its own. They are kept as JSON."""

    def __init__(
        self, files: list[InputFile], toolkit: Toolkit, output: Output, previous: Previous | None, progress: Progress
    ) -> None:
        self._files = files
        self._config = toolkit.config
        self._work, self._results = output.work, output.results
        self._previous = previous
        self._progress = progress
        self._spark = output.work.spark
        self._format = format_record(toolkit.profile_settings)
        self._toolkit = self._spark.sparkContext.broadcast(toolkit)
        self._carried_bytes = previous.folder.size(SAMPLES) + previous.folder.size("index") if previous else 0
        self.stages = {"parse": self._parse, "learn": self._learn, "clean": self._clean, "mark": self._mark}

    def take(self, stage: str, facts: Facts) -> Facts:
        # Parsed pages are the better measure: input may be mostly images, or compressed a hundredfold.
        tonight = sum(file.size for file in self._files) if stage == "parse" else self._work.size("pages")
        fit_to_size(self._spark, tonight + self._carried_bytes)
        return self.stages[stage](facts)

    def _parse(self, facts: Facts) -> Facts:
        tasks = plan_tasks(self._files, self._config, self._spark.sparkContext.defaultParallelism)
        tally = Tally[date | None](self._spark.sparkContext)
        self._progress.follow(lambda: (tally.counts().total(), tally.finished_tasks() / max(1, len(tasks))))
        self._work.write(parse_tasks(self._spark, tasks, self._toolkit, tally), "pages", compression=_WORK_CODEC)
        captures = tally.counts()
        dated = Counter({day: count for day, count in captures.items() if day})
        last_written = datetime.fromtimestamp(max(file.mtime for file in self._files) / 1e9, UTC).date()
        night = night_of(dated, last_written, self._previous.night if self._previous else None)
        return {"night": night.isoformat(), "captures": captures.total()}

    def _learn(self, facts: Facts) -> Facts:
        night = datetime.fromisoformat(facts["night"])
        parsed, earlier = self._work.read("pages", PARSED), self._earlier(SAMPLES, SAMPLE)
        few_pages = facts["captures"] + self._carried_bytes / _CARRIED_PAGE_BYTES <= _FEW_PAGES
        self._results.write(choose_samples(parsed, earlier, self._config.profiles, night, few_pages), SAMPLES)
        sites = learn_profiles(self._results.read(SAMPLES, SAMPLE), self._earlier(SITES, SITE), night)
        self._publish(sites, SITES, "site")
        self._results.write_json(FORMAT_FILE, self._format)
        return {}

    def _clean(self, facts: Facts) -> Facts:
        sites = self._results.read(SITES, SITE)
        delivery = plan_delivery(sites, self._config.profiles.broadcast_mb)
        tally = Tally[None](self._spark.sparkContext)
        self._progress.follow(lambda: (done := tally.counts().total(), done / max(1, facts["captures"])))
        cleaned = clean_pages(self._work.read("pages", PARSED), sites, delivery, self._toolkit, tally)
        self._work.write(cleaned, "cleaned", compression=_WORK_CODEC)
        profiles = asdict(delivery) | {"changed": changed_most(sites) if self._previous else []}
        del profiles["broadcast_from"]
        return {"profiles": profiles}

    def _mark(self, facts: Facts) -> Facts:
        parsed, cleaned = self._work.read("pages", PARSED), self._work.read("cleaned", CLEANED)
        night = datetime.fromisoformat(facts["night"])
        unmarked = {"tables": tables_of(cleaned), "rejects": rejects_of(parsed)}
        if self._config.output.leaves:
            unmarked["leaves"] = leaves_of(cleaned)
        # Side by side, because each of these spends much of its time planning, or in a single task.
        with ThreadPoolExecutor() as pool:
            writes = [pool.submit(self._publish, rows, name) for name, rows in unmarked.items()]
            marked = mark(cleaned, self._earlier("index", INDEX), self._config, night, self._checkpoint)
            writes.append(pool.submit(self._publish_documents, documents_of(cleaned, marked.marks), facts["captures"]))
            writes.append(pool.submit(self._publish, marked.index, "index"))
            summary = summarise(parsed, cleaned, marked.marks)
            for write in writes:
                write.result()
        return summary

    def _earlier(self, name: str, schema: pa.Schema) -> DataFrame | None:
        return self._previous.folder.read(name, schema) if self._previous else None

    def _checkpoint(self, rows: DataFrame, name: str) -> DataFrame:
        self._work.write(rows, name, compression=_WORK_CODEC)
        return self._work.read(name, to_arrow_schema(rows.schema, timezone="UTC"))

    def _publish(self, rows: DataFrame, name: str, key: str = "url") -> None:
        """Rebalancing gives files of about `output.file_mb`, however the rows lay before."""
        self._results.write(rows.hint("rebalance", key), name)

    def _publish_documents(self, documents: DataFrame, count: int) -> None:
        """Their size is known from the last stage, so their files can be sized without shuffling the text."""
        size = self._work.size("cleaned")
        files = math.ceil(size / (self._config.output.file_mb * MB))
        busy_cores = min(self._spark.sparkContext.defaultParallelism, math.ceil(size / SMALL_INPUT))
        most_rows = math.ceil(1.5 * count / files)
        self._results.write(documents.coalesce(max(files, busy_cores)), "documents", maxRecordsPerFile=str(most_rows))
