"""The four stages of a run. Each reads what the earlier ones wrote, so any of them can be the first of a process."""

import math
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from typing import Any

from pyspark.sql import DataFrame
from pyspark.sql.pandas.types import from_arrow_schema

from denoise.crawl.listing import InputFile
from denoise.crawl.planning import plan_tasks
from denoise.history import profiles, sites
from denoise.pipeline.toolkit import Toolkit
from denoise.report.progress import Progress
from denoise.spark import learn, requests
from denoise.spark.delivery import Delivery
from denoise.spark.mark import mark
from denoise.spark.night import Memory, Previous, memory_files, night_of
from denoise.spark.passes import RECORDS, Counted, first_pass, later_pass
from denoise.spark.results import changes_of, documents_of, parts_of, rejects_of
from denoise.spark.runtime.counter import Tally
from denoise.spark.runtime.output import Output
from denoise.spark.runtime.session import MB, SMALL_INPUT, fit_to_size
from denoise.spark.summary import summarise
from denoise.spark.work import Work
from denoise.store import schemas
from denoise.store.layout import FORMAT_FILE, PROFILES, SAMPLES, format_record

Facts = dict[str, Any]


class Stages:
    """A stage is given the facts that the earlier ones returned, and returns its own. They are kept as JSON."""

    def __init__(
        self, files: list[InputFile], toolkit: Toolkit, output: Output, previous: Previous | None, progress: Progress
    ) -> None:
        self._files, self._input_bytes = files, sum(file.size for file in files)
        self._toolkit, self._config = toolkit, toolkit.config
        self._work, self._results = Work(output.work), output.results
        self._previous, self._progress = previous, progress
        self._spark = output.work.spark
        self._context = self._spark.sparkContext
        self._memory = Memory(self._spark, previous)
        self._shared_toolkit = self._context.broadcast(toolkit)
        self._tasks = plan_tasks(files, self._config, self._context.defaultParallelism)
        self._room = self._config.profiles.broadcast_mb * MB
        self.steps = {"parse": self._parse, "learn": self._learn, "clean": self._clean, "mark": self._mark}

    def take(self, stage: str, facts: Facts) -> Facts:
        # Input may be compressed a hundredfold, so its records count too.
        tonight = max(self._input_bytes, facts.get("records", {}).get("read", 0) << 10)
        fit_to_size(self._spark, tonight + (self._previous.size if self._previous else 0))
        return self.steps[stage](facts)

    def _parse(self, facts: Facts) -> Facts:
        """Read every record, and clean the pages of the sites that are known."""
        known = self._current(self._memory.profiles)
        # A small night reads its pages twice rather than wait for the profiles of every site.
        delivery = Delivery.plan(known, min(self._room, max(self._input_bytes, SMALL_INPUT)))
        tally = Tally[Counted](self._context)
        self._progress.follow(lambda: (tally.counts()[RECORDS], tally.finished_tasks() / max(1, len(self._tasks))))
        first = self._work.add_pass(1, first_pass(self._spark, self._tasks, delivery, self._shared_toolkit, tally))
        counts = tally.counts()
        days = Counter({day: count for day, count in counts.items() if not isinstance(day, str)})

        if self._previous and (delivery.joined or not self._config.output.unchanged):
            held = self._work.checkpoint(requests.held_back(first, known, self._index_to_skip_by()), "held")
            rows, _ = self._later_pass(held.where("NOT is_unchanged"), known, may_wait=True, delivery=delivery)
            self._work.add_pass(2, rows.unionByName(requests.as_unchanged(held), allowMissingColumns=True))

        last_written = datetime.fromtimestamp(max(file.mtime for file in self._files) / 1e9, UTC).date()
        night = night_of(days, last_written, self._previous.night if self._previous else None, datetime.now(UTC))
        return {"night": night.isoformat(), "records": {"read": counts[RECORDS]}, "captures": days.total()}

    def _learn(self, facts: Facts) -> Facts:
        """Learn the sites that are new, have grown, or no longer fit their profiles."""
        night, memory, sightings = datetime.fromisoformat(facts["night"]), self._memory, self._work.sightings(2)
        query = profiles.plan(self._config, self._toolkit.model_id)
        plan = self._spark.sql(query, sightings=sightings, profiles=memory.profiles, samples=memory.samples)
        studied = self._work.checkpoint(plan, "plan").where("is_studied").select("site", "voters")
        if not studied.isEmpty():
            chosen = learn.choose_pointers(
                sightings.where(profiles.MAY_TEACH).join(studied, "site", "semi"), self._config
            )
            stored = memory.samples.join(studied, "site", "inner") if self._previous else None
            captures = learn.read_sample(chosen, len(self._tasks), self._config)
            rows = learn.learn_profiles(captures, stored, night, self._shared_toolkit)
            self._work.checkpoint(
                self._spark.createDataFrame(rows, from_arrow_schema(learn.LEARNED), verifySchema=False), "learned"
            )
        tables = {"learned": self._learned(), "plan": self._work.read("plan"), "profiles": memory.profiles}
        self._carry(self._spark.sql(profiles.profiles(night, self._config), args=None, **tables), PROFILES)
        return {}

    def _clean(self, facts: Facts) -> Facts:
        """Clean the pages that have waited, and again those whose site has a new profile."""
        query = requests.remaining(
            self._work.sightings(2), self._work.read("plan"), self._learned(), self._index_to_skip_by()
        )
        remaining = self._work.checkpoint(query, "remaining")
        current = self._current(self._results.read(PROFILES, schemas.PROFILES))
        rows, delivery = self._later_pass(remaining, current, may_wait=False)
        self._work.add_pass(3, rows)
        return {"profiles": {"broadcast": delivery.broadcast, "joined": delivery.joined}}

    def _mark(self, facts: Facts) -> Facts:
        """Compare tonight with what is remembered, and write the results."""
        night, config, work = datetime.fromisoformat(facts["night"]), self._config, self._work
        previous, rows = self._previous, work.rows()
        compares_all = (
            not previous
            or previous.is_migrated
            or previous.report["config"]["duplicates"] != config.duplicates.model_dump()
        )
        query = profiles.samples(night, config, self._toolkit.model_id, self._toolkit.segmentation)
        samples = self._spark.sql(
            query, learned=self._learned(), plan=work.read("plan"), samples=self._memory.samples, cleaned=rows
        )
        # Side by side, because each of these spends much of its time planning, or in a single task.
        with ThreadPoolExecutor(4) as pool:
            writes = [
                pool.submit(self._carry, samples, SAMPLES),
                pool.submit(self._publish, rejects_of(rows), "rejects"),
            ]
            marked = mark(
                work.sightings(3), self._memory.known(night), config, night, work.checkpoint, compares_all=compares_all
            )
            urls, marks = marked.urls, marked.marks
            writes.append(pool.submit(self._publish_documents, documents_of(rows, marks), facts["captures"]))
            parts = ["tables", *(name for name in ("readings", "sections", "leaves") if getattr(config.output, name))]
            results = {name: parts_of(rows, marks, name) for name in parts} | {"changes": changes_of(urls)}
            results["index"] = urls.where("gone IS NULL").select(schemas.INDEX.names)
            results["gone"] = urls.where("gone != 'expired'").select(schemas.GONE.names)
            writes += [pool.submit(self._publish, table, name) for name, table in results.items()]
            by_site = work.checkpoint(self._spark.sql(sites.sites(), histories=marked.histories, changes=urls), "sites")
            writes.append(pool.submit(self._publish, by_site.select(schemas.SITES.names), "sites", "site"))
            summary = summarise(
                rows, rejects_of(rows), marked, by_site, self._results.read(PROFILES, schemas.PROFILES), night
            )
            for write in writes:
                write.result()
        record = format_record(self._toolkit.keyword_settings, memory_files(self._results))
        self._results.write_json(FORMAT_FILE, record)
        summary["records"] = facts["records"] | summary["records"]
        return summary | {"profiles": facts["profiles"] | summary["profiles"]}

    def _later_pass(
        self, asked: DataFrame, known: DataFrame, *, may_wait: bool, delivery: Delivery | None = None
    ) -> tuple[DataFrame, Delivery]:
        if delivery is None or delivery.joined:
            needed = known.drop("pages_tonight").join(asked.groupBy("site").count(), "site", "inner")
            delivery = Delivery.plan(needed.withColumnRenamed("count", "pages_tonight"), self._room)
        tally, tasks = Tally[None](self._context), len(self._tasks)
        if not may_wait:
            self._progress.follow(lambda: (tally.counts().total(), tally.finished_tasks() / max(1, tasks)))
        return later_pass(asked, tasks, delivery, self._shared_toolkit, tally, may_wait=may_wait), delivery

    def _current(self, stored: DataFrame) -> DataFrame:
        return stored.where(f"model = '{self._toolkit.model_id}'")

    def _learned(self) -> DataFrame:
        return self._work.read_if_any("learned", learn.LEARNED)

    def _index_to_skip_by(self) -> DataFrame:
        return self._memory.index.where(f"{not self._config.output.unchanged}")

    def _publish(self, rows: DataFrame, name: str, key: str = "url") -> None:
        """Rebalancing gives files of about `output.file_mb`, however the rows lay before."""
        self._results.write(rows.hint("rebalance", key), name)

    def _carry(self, rows: DataFrame, name: str) -> None:
        """Large rows that are mostly copied are not shuffled. Their files are merged as far as the cores allow."""
        self._results.write(
            rows.coalesce(self._file_count(self._input_bytes + (self._previous.size if self._previous else 0))), name
        )

    def _publish_documents(self, documents: DataFrame, count: int) -> None:
        """Their size is known from the passes, so their files can be sized without shuffling the text."""
        size = self._work.size()
        most_rows = math.ceil(1.5 * max(count, 1) / math.ceil(size / (self._config.output.file_mb * MB)))
        self._results.write(documents.coalesce(self._file_count(size)), "documents", maxRecordsPerFile=str(most_rows))

    def _file_count(self, size: int) -> int:
        busy_cores = min(self._context.defaultParallelism, math.ceil(size / SMALL_INPUT))
        return max(math.ceil(size / (self._config.output.file_mb * MB)), busy_cores, 1)
