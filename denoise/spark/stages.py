"""The four stages of a run. Each reads what the earlier ones wrote, so any of them can be the first of a process."""

from collections import Counter
from datetime import UTC, datetime
from typing import Any

from pyspark.sql import DataFrame

from denoise.crawl.listing import InputFile
from denoise.crawl.planning import plan_tasks
from denoise.history import profiles, sites
from denoise.pipeline.resources import Resources
from denoise.report.progress import Progress
from denoise.spark import learn, requests
from denoise.spark.delivery import Delivery
from denoise.spark.mark import IS_SIGHTING, mark
from denoise.spark.night import Memory, Previous, memory_files, night_of
from denoise.spark.passes import RECORDS, Counted, first_pass, later_pass
from denoise.spark.publishing import Publisher
from denoise.spark.results import changes_of, documents_of, parts_of, rejects_of
from denoise.spark.runtime.counter import Tally
from denoise.spark.runtime.output import Claim
from denoise.spark.runtime.session import MB, SMALL_INPUT, broadcast_if_few, fit_to_size, in_one_task_if_few
from denoise.spark.summary import summarise
from denoise.spark.work import UNCHANGED, Work
from denoise.store import schemas
from denoise.store.layout import FORMAT_FILE, PROFILES, SAMPLES, format_record

# Up to here, one task sorts the slim rows sooner than Spark plans how to spread them.
FEW_RECORDS, _LITTLE_STATE = 250_000, 512 * MB
_SMALL_PAGE_BYTES, _SLIM_ROW_BYTES = 5000, 1000
_PAGES_WORTH_A_TASK = 400
_OPTIONAL_PARTS = ("readings", "sections", "leaves")

Facts = dict[str, Any]


class Stages:
    """A stage is given the facts that the earlier ones returned, and returns its own. They are kept as JSON."""

    def __init__(
        self, files: list[InputFile], resources: Resources, output: Claim, previous: Previous | None, progress: Progress
    ) -> None:
        self._files, self._input_bytes = files, sum(file.size for file in files)
        self._resources, self._config = resources, resources.config
        self._work, self._results = Work(output.work), output.results
        self._previous, self._progress = previous, progress
        self._carried_bytes = previous.size if previous else 0
        self._spark = output.work.spark
        self._context = self._spark.sparkContext
        self._memory = Memory(self._spark, previous)
        self._shared_resources = self._context.broadcast(resources)
        self._tasks = plan_tasks(files, self._config, self._context.defaultParallelism)
        self._room = self._config.profiles.broadcast_mb * MB
        self.steps = {"parse": self._parse, "learn": self._learn, "clean": self._clean, "mark": self._mark}

    def take(self, stage: str, facts: Facts) -> Facts:
        # Until the records are counted, each is taken to be a small page.
        records = facts["records"]["read"] if facts else self._input_bytes // _SMALL_PAGE_BYTES
        has_few_rows = records <= FEW_RECORDS and self._carried_bytes <= _LITTLE_STATE
        size = max(self._input_bytes, records * _SLIM_ROW_BYTES) + self._carried_bytes
        fit_to_size(self._spark, size, has_few_rows=has_few_rows)
        return self.steps[stage](facts)

    def _parse(self, facts: Facts) -> Facts:
        """Read every record, and clean the pages of the sites that are known."""
        known, work = self._current(self._memory.profiles), self._work
        # A small night reads its pages twice rather than wait for the profiles of every site.
        delivery = Delivery.plan(known, min(self._room, max(self._input_bytes, SMALL_INPUT)))
        tally = Tally[Counted](self._context)
        self._progress.follow(lambda: (tally.counts()[RECORDS], tally.finished_tasks() / max(1, len(self._tasks))))
        work.add_pass(1, first_pass(self._spark, self._tasks, delivery, self._shared_resources, tally))
        counts = tally.counts()

        if self._previous and (delivery.joined or not self._config.output.unchanged):
            held = work.hold(requests.held_back(work.latest(1), known, self._index_to_skip_by()), "held")
            work.save(requests.as_unchanged(held), UNCHANGED)
            due = held.where("NOT is_unchanged")
            self._later_pass(2, due, due.count(), self._delivery_for(due, known) if delivery.joined else delivery)

        days = Counter({day: count for day, count in counts.items() if not isinstance(day, str)})
        last_written = datetime.fromtimestamp(max(file.mtime for file in self._files) / 1e9, UTC).date()
        night = night_of(days, last_written, self._previous.night if self._previous else None, datetime.now(UTC))
        return {"night": night.isoformat(), "records": {"read": counts[RECORDS]}, "captures": days.total()}

    def _learn(self, facts: Facts) -> Facts:
        """Learn the sites that are new, have grown, or no longer fit their profiles."""
        night, memory, work = datetime.fromisoformat(facts["night"]), self._memory, self._work
        sightings, query = work.latest(2).where(IS_SIGHTING), profiles.plan(self._config, self._resources.model_id)
        plan = work.save(
            self._sql(query, sightings=sightings, profiles=memory.profiles, samples=memory.samples), "plan"
        )
        studied = broadcast_if_few(plan.where("is_studied").select("site", "voters"))
        if sites_studied := studied.count():
            partitions = min(self._partitions_for(sites_studied * self._config.profiles.sample_pages), len(self._tasks))
            teachers = sightings.where(profiles.MAY_TEACH).join(studied, "site", "semi")
            captures = learn.read_sample(learn.choose_pointers(teachers, self._config), partitions, self._config)
            stored = memory.samples.join(studied, "site", "inner") if self._previous else None
            rows = learn.learn_profiles(captures, stored, night, self._shared_resources)
            work.save(learn.as_frame(self._spark, rows), "learned")
        query = profiles.profiles(night, self._config)
        with self._publisher() as publisher:
            merged = self._sql(query, learned=self._learned(), plan=broadcast_if_few(plan), profiles=memory.profiles)
            publisher.write_in_place(merged, PROFILES, self._state_bytes())
        return {}

    def _clean(self, facts: Facts) -> Facts:
        """Clean the pages that have waited, and again those whose site has a new profile."""
        work, index = self._work, self._index_to_skip_by()
        remaining = work.hold(
            requests.remaining(work.latest(2), work.read("plan"), self._learned(), index), "remaining"
        )
        if not (pages := remaining.count()):
            return {"profiles": {"broadcast": 0, "joined": 0}}
        delivery = self._delivery_for(remaining, self._current(self._profiles()))
        self._later_pass(3, remaining, pages, delivery)
        return {"profiles": {"broadcast": delivery.broadcast, "joined": delivery.joined}}

    def _mark(self, facts: Facts) -> Facts:
        """Compare tonight with what is remembered, and write the results."""
        night, config, work = datetime.fromisoformat(facts["night"]), self._config, self._work
        rows, latest, memory = work.rows(), work.latest(3), self._memory
        with self._publisher() as publisher:
            query = profiles.samples(night, config, self._resources.model_id, self._resources.segmentation)
            samples = self._sql(
                query,
                learned=self._learned(),
                plan=broadcast_if_few(work.read("plan")),
                samples=memory.samples,
                cleaned=rows,
            )
            publisher.write_in_place(samples, SAMPLES, self._state_bytes())
            publisher.write(rejects_of(latest), "rejects")

            marked = mark(latest, memory.known(night), config, night, work.hold, compares_all=self._compares_all())
            marks = broadcast_if_few(marked.marks)
            publisher.write_in_place(documents_of(rows, marks), "documents", work.size(), facts["captures"])
            publisher.write(parts_of(rows, marks, "tables"), "tables")
            for name in (name for name in _OPTIONAL_PARTS if getattr(config.output, name)):
                publisher.write_in_place(parts_of(rows, marks, name), name, work.size())
            publisher.write(changes_of(marked.urls), "changes")
            publisher.write(marked.urls.where("gone IS NULL").select(schemas.INDEX.names), "index")
            publisher.write(marked.urls.where("gone != 'expired'").select(schemas.GONE.names), "gone")
            by_site = work.hold(self._sql(sites.sites(), histories=marked.histories, changes=marked.urls), "sites")
            publisher.write(by_site.select(schemas.SITES.names), "sites")
            summary = summarise(latest, marked, by_site, self._profiles(), night)
        self._results.write_json(
            FORMAT_FILE, format_record(self._resources.keyword_settings, memory_files(self._results))
        )
        return summary | {name: facts[name] | summary[name] for name in ("records", "profiles")}

    def _later_pass(self, number: int, asked: DataFrame, pages: int, delivery: Delivery) -> None:
        """Before learning, a page may still have to wait."""
        tally, partitions, is_last = Tally[None](self._context), self._partitions_for(pages), number == 3
        if is_last:
            self._progress.follow(lambda: (tally.counts().total(), min(tally.counts().total() / pages, 1)))
        rows = later_pass(asked, partitions, delivery, self._shared_resources, tally, may_wait=not is_last)
        self._work.add_pass(number, rows)

    def _partitions_for(self, pages: int) -> int:
        """For pages that are read again. There are more ranges than tasks, so that the small last tasks stay apart."""
        worthwhile = max(pages // _PAGES_WORTH_A_TASK, self._context.defaultParallelism)
        return min(worthwhile, 4 * len(self._tasks)) if len(self._tasks) > 1 else 1

    def _delivery_for(self, asked: DataFrame, known: DataFrame) -> Delivery:
        needed = known.drop("pages_tonight").join(asked.groupBy("site").count(), "site", "inner")
        return Delivery.plan(needed.withColumnRenamed("count", "pages_tonight"), self._room)

    def _compares_all(self) -> bool:
        """Whether the marks that are remembered were made by other rules."""
        previous, settings = self._previous, self._config.duplicates.model_dump()
        return not previous or previous.is_migrated or previous.report["config"]["duplicates"] != settings

    def _current(self, stored: DataFrame) -> DataFrame:
        return stored.where(f"model = '{self._resources.model_id}'")

    def _profiles(self) -> DataFrame:
        return in_one_task_if_few(self._results.read(PROFILES, schemas.PROFILES))

    def _learned(self) -> DataFrame:
        return self._work.read("learned", learn.LEARNED)

    def _index_to_skip_by(self) -> DataFrame:
        return self._memory.index.where(f"{not self._config.output.unchanged}")

    def _state_bytes(self) -> int:
        """A guess at the size of the profiles, or of the samples."""
        return (self._input_bytes // 2 + self._carried_bytes) // 2

    def _publisher(self) -> Publisher:
        return Publisher(self._results, self._config.output.file_mb)

    def _sql(self, query: str, **tables: DataFrame) -> DataFrame:
        return self._spark.sql(query, args=None, **tables)
