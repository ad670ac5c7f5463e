"""The four stages of a run. Each reads what the earlier ones wrote, so any of them can be the first of a process."""

from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import reduce
from typing import Any

from pyspark.sql import DataFrame

from denoise.config import Config
from denoise.crawl.listing import InputFile
from denoise.crawl.planning import plan_tasks
from denoise.history import profiles
from denoise.history.site_night import SiteNight
from denoise.history.takedowns import Takedowns
from denoise.pipeline.pending import Wait
from denoise.pipeline.resources import Resources
from denoise.report.progress import Progress
from denoise.spark import learn, reclean, requests, takedowns
from denoise.spark.chain import Chain
from denoise.spark.closing import Closing, corpus_files
from denoise.spark.delivery import Delivery
from denoise.spark.fingerprints import KnownFingerprints
from denoise.spark.mark import IS_SIGHTING, Past, mark
from denoise.spark.memory import Memory
from denoise.spark.night import night_of
from denoise.spark.passes import MATCHED, RECORDS, REVISITS, Counted, first_pass, later_pass
from denoise.spark.publishing import Publisher
from denoise.spark.results import rejects_of
from denoise.spark.runtime.counter import Tally
from denoise.spark.runtime.output import Claim
from denoise.spark.runtime.session import MB, SMALL_INPUT, broadcast_if_few, fit_to_size, in_one_task_if_few, query
from denoise.spark.summary import summarise
from denoise.spark.work import HELD, IS_DUE, Work
from denoise.store import schemas
from denoise.store.layout import FORMAT, FORMAT_FILE, MEMORY, PROFILES, SAMPLES, format_record
from denoise.store.manifest import data_files

# Up to here, one task sorts the slim rows sooner than Spark plans how to spread them.
FEW_RECORDS, _SMALL_INDEX, _LITTLE_STATE = 100_000, 32 * MB, 512 * MB
_SMALL_PAGE_BYTES, _SLIM_ROW_BYTES, _INDEX_ROW_BYTES = 5000, 1000, 250
# So many URLs are advanced sooner than Spark plans how to pick among them.
_FEW_URLS = 5000
_PAGES_WORTH_A_TASK = 400
# So few pages can stay parsed until their sites are learned. But a shuffle has a block for each reader and learner.
_SAMPLED_PAGES_OF_A_TASK, _MOST_LEARNERS = 200, 16

Facts = dict[str, Any]


class Stages:
    """A stage is given the facts that the earlier ones returned, and returns its own. They are kept as JSON."""

    def __init__(
        self,
        files: list[InputFile],
        resources: Resources,
        reclean_sites: Sequence[str],
        listed: Takedowns,
        output: Claim,
        chain: Chain,
        progress: Progress,
    ) -> None:
        self._files, self._input_bytes = files, sum(file.size for file in files)
        self._resources, self._config = resources, resources.config
        self._work, self._results = Work(output.work), output.results
        self._chain, self._run_id, self._progress = chain, output.run_id, progress
        self._previous = previous = chain.previous
        self._index_bytes = sum(previous.files_of("index", "gone").values()) if previous else 0
        self._profile_bytes = sum(previous.files_of(PROFILES, SAMPLES).values()) if previous else 0
        self._takedowns, self._reclean = listed, list(reclean_sites)
        self._taken_down: DataFrame | None = None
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
        has_little_state = self._index_bytes <= _SMALL_INDEX and self._profile_bytes <= _LITTLE_STATE
        size = max(self._input_bytes, records * _SLIM_ROW_BYTES) + 4 * self._index_bytes + self._profile_bytes
        fit_to_size(self._spark, size, has_few_rows=records <= FEW_RECORDS and has_little_state)
        if self._taken_down is None and self._has_new_takedowns():
            self._taken_down = takedowns.erase(self._memory, self._takedowns, self._work.hold)
        return self.steps[stage](facts)

    def _parse(self, facts: Facts) -> Facts:
        """Read every record, and clean the pages of the sites that are known."""
        known, work, previous = self._current(self._memory.profiles), self._work, self._previous
        old_pages = self._pages_to_reclean()
        # A small night reads its pages twice rather than wait for the profiles of every site.
        room = min(self._room, max(self._input_bytes, SMALL_INPUT))
        delivery = Delivery.plan(known, room) if previous else Delivery.empty(self._context)
        skips = previous is not None and not self._config.output.unchanged
        # Without its site's profile, a page's fingerprint says nothing.
        if skips and not delivery.joined and self._index_bytes <= room:
            wait, fingerprints = Wait.FOR_PROFILE, KnownFingerprints.of(self._index_to_skip_by())
        else:
            wait, fingerprints = Wait.FOR_INDEX if skips else Wait.FOR_PROFILE, None
        counts = self._first_pass(delivery, wait, fingerprints)
        recleaned = self._add_old_pages(old_pages) if old_pages else Counter[str]()

        if delivery.joined or wait == Wait.FOR_INDEX:
            due = work.save(requests.held_back(work.latest(1), known, self._index_to_skip_by()), HELD).where(IS_DUE)
            delivery = self._delivery_for(due, known) if delivery.joined else delivery
            work.add_pass(2, self._later_pass(due, due.count(), delivery, Wait.FOR_PROFILE))
        return self._facts_of_input(counts, recleaned)

    def _first_pass(self, delivery: Delivery, wait: Wait, known: KnownFingerprints | None) -> Counter[Counted]:
        tally = Tally[Counted](self._context)
        self._progress.follow(lambda: (tally.counts()[RECORDS], tally.finished_tasks() / max(1, len(self._tasks))))
        resources = self._shared_resources
        rows = first_pass(self._spark, self._tasks, delivery, resources, self._takedowns, tally, wait, known)
        self._work.add_pass(1, rows)
        return tally.counts()

    def _facts_of_input(self, counts: Counter[Counted], recleaned: Counter[str]) -> Facts:
        days = Counter({day: count for day, count in counts.items() if not isinstance(day, str)})
        last_written = datetime.fromtimestamp(max((file.mtime for file in self._files), default=0) / 1e9, UTC).date()
        last_night = self._previous.manifest.night if self._previous else None
        night = night_of(days, last_written, last_night, datetime.now(UTC))
        return {
            "night": night.isoformat(),
            "records": {"read": counts[RECORDS] + recleaned[reclean.FOUND], "revisits": counts[REVISITS]},
            "captures": days.total() + recleaned[reclean.FOUND],
            "recleaned": {"sites": self._reclean} | {key: recleaned[key] for key in (reclean.FOUND, reclean.MISSING)},
            "unmatched_sites": [name for name in self._config.sites if self._files and not counts[MATCHED + name]],
        }

    def _pages_to_reclean(self) -> DataFrame | None:
        if not (self._reclean and self._previous):
            return None
        earlier = Config.model_validate(self._previous.manifest.report["config"])
        urls = self._memory.urls.join(self._taken_down, "doc_id", "anti") if self._taken_down else self._memory.urls
        return reclean.known_pointers(urls, self._reclean, earlier)

    def _add_old_pages(self, pointers: DataFrame) -> Counter[str]:
        """A capture that is in tonight's input too is cleaned anyway."""
        tally, places = Tally[str](self._context), ["url", "source_file", "offset"]
        old = self._work.hold(pointers.join(self._work.rows().select(places), places, "anti"), "old-pages")
        self._work.add_to_first_pass(reclean.waiting_pages(old, self._shared_resources, tally))
        return tally.counts()

    def _learn(self, facts: Facts) -> Facts:
        """Learn the sites that are new, have grown, or no longer fit their profiles."""
        night, memory, work = datetime.fromisoformat(facts["night"]), self._memory, self._work
        sightings, planned = work.latest(2).where(IS_SIGHTING), profiles.plan(self._config, self._resources.model_id)
        plan = work.save(query(planned, sightings=sightings, profiles=memory.profiles, samples=memory.samples), "plan")
        resampled = broadcast_if_few(plan.where("is_resampled").select("site", "voters"))
        if sites := resampled.count():
            pages = min(sites * self._config.profiles.sample_pages, facts["captures"])
            partitions = min(self._partitions_for(pages), max(len(self._tasks), 1))
            teachers = sightings.where(profiles.MAY_TEACH).join(resampled, "site", "semi")
            captures = learn.read_chosen(learn.choose_pointers(teachers, self._config), partitions, self._config)
            stored = memory.samples.join(resampled, "site", "inner") if self._previous else None
            learners = min(max(pages // _SAMPLED_PAGES_OF_A_TASK, partitions), _MOST_LEARNERS * partitions, sites)
            # Only the next stage keeps the mark of a page that comes from an earlier night's archive.
            cleans = not self._reclean
            rows = learn.learn_profiles(captures, stored, night, self._shared_resources, learners, cleans=cleans)
            work.save(learn.as_frame(self._spark, rows), "learned")
        tables = {"learned": self._learned(), "plan": broadcast_if_few(plan), "profiles": memory.profiles}
        with self._publisher() as publisher:
            merged = query(profiles.profiles(night, self._config), **tables)
            publisher.write_in_place(merged, PROFILES, self._state_bytes())
        return {}

    def _clean(self, facts: Facts) -> Facts:
        """Clean the pages that have waited, and again those whose site has a new profile."""
        work, index = self._work, self._index_to_skip_by()
        remaining = work.hold(
            requests.remaining(work.latest(2), work.read("plan"), self._learned(), index), "remaining"
        )
        rows, delivery = [], Delivery.empty(self._context)
        if work.has("learned"):
            rows.append(learn.cleaned_rows(self._learned()))
        if pages := remaining.count():
            delivery = self._delivery_for(remaining, self._current(self._profiles()))
            rows.append(self._later_pass(remaining, pages, delivery, Wait.NEVER))
        if rows:
            work.add_pass(3, reduce(DataFrame.union, rows))
        return {"profiles": {"broadcast": delivery.broadcast, "joined": delivery.joined}}

    def _mark(self, facts: Facts) -> Facts:
        """Compare tonight with what is remembered, and write the results."""
        night, config, work = datetime.fromisoformat(facts["night"]), self._config, self._work
        latest, memory = work.latest(3), self._memory
        with self._publisher() as publisher:
            samples = query(
                profiles.samples(night, config, self._resources.model_id, self._resources.segmentation),
                learned=self._learned(),
                plan=broadcast_if_few(work.read("plan")),
                samples=memory.samples,
                cleaned=work.rows(),
            )
            publisher.write_in_place(samples, SAMPLES, self._state_bytes())
            publisher.write(rejects_of(latest), "rejects")

            counts = Counter(records=facts["captures"], revisits=facts["records"]["revisits"])
            past, site = self._past(night, facts["captures"]), SiteNight(night, config, self._takedowns)
            marked = mark(latest, past, site, work.hold, counts)
            closing = Closing(marked, memory, work, publisher, config)
            closing.write_documents(facts["captures"])
            closing.write_urls(self._index_bytes + facts["captures"] * _INDEX_ROW_BYTES)
            kept = closing.write_corpus(night, takedowns.IS_TAKEN_DOWN if self._taken_down else "false")
            summary = summarise(latest, marked, closing.write_sites(), self._profiles(), night)
        if self._previous:
            self._results.take_over(self._previous.folder, kept)
        files = data_files(self._results, MEMORY)
        self._results.write_json(FORMAT_FILE, format_record(self._run_id, self._resources.keyword_settings, files))
        summary["corpus"] |= corpus_files(files, kept)
        summary |= {name: facts[name] | summary[name] for name in ("records", "profiles")}
        return self._chain.ids(self._run_id) | summary | {"takedowns": self._takedowns.digest}

    def _later_pass(self, asked: DataFrame, pages: int, delivery: Delivery, wait: Wait) -> DataFrame:
        tally = Tally[None](self._context)
        if wait == Wait.NEVER:
            self._progress.follow(lambda: (tally.counts().total(), min(tally.counts().total() / pages, 1)))
        return later_pass(asked, self._partitions_for(pages), delivery, self._shared_resources, tally, wait)

    def _partitions_for(self, pages: int) -> int:
        """For pages that are read again. There are more ranges than tasks, so that the small last tasks stay apart."""
        worthwhile = max(pages // _PAGES_WORTH_A_TASK, self._context.defaultParallelism)
        if self._reclean:
            return worthwhile
        return min(worthwhile, 4 * len(self._tasks)) if len(self._tasks) > 1 else 1

    def _delivery_for(self, asked: DataFrame, known: DataFrame) -> Delivery:
        needed = known.drop("pages_tonight").join(asked.groupBy("site").count(), "site", "inner")
        return Delivery.plan(needed.withColumnRenamed("count", "pages_tonight"), self._room)

    def _past(self, night: datetime, captures: int) -> Past:
        """The last run's deadlines and marks hold only under its settings."""
        manifest, urls, now = self._previous and self._previous.manifest, self._memory.urls, self._config.model_dump()
        is_current = manifest and manifest.format == FORMAT and manifest.night < night
        before = manifest.report["config"] if manifest and is_current else None
        is_mostly_seen = self._index_bytes // _INDEX_ROW_BYTES <= 2 * captures + _FEW_URLS
        return Past(
            urls,
            is_all_due=is_mostly_seen or before is None or _deadline_settings(before) != _deadline_settings(now),
            has_old_marks=before is None or before["duplicates"] != now["duplicates"],
            taken_down=self._work.hold(self._taken_down, "taken-down") if self._taken_down else None,
            undone=self._chain.undone(urls, night),
        )

    def _has_new_takedowns(self) -> bool:
        """What an unchanged list names has been taken out before, and has not come in since."""
        digest = self._takedowns.digest
        return bool(self._previous and digest and digest != self._previous.manifest.report.get("takedowns"))

    def _current(self, stored: DataFrame) -> DataFrame:
        return stored.where(f"model = '{self._resources.model_id}'")

    def _profiles(self) -> DataFrame:
        return in_one_task_if_few(self._results.read(PROFILES, schemas.PROFILES))

    def _learned(self) -> DataFrame:
        return self._work.read("learned", learn.LEARNED)

    def _index_to_skip_by(self) -> DataFrame:
        """A page can be skipped only if no night could need its text again, or the corpus has that."""
        can_do_without = f"stored IS NOT NULL OR searchable AND {not self._config.output.corpus} OR page_type = 'empty'"
        return self._memory.urls.where(f"{not self._config.output.unchanged} AND gone IS NULL AND ({can_do_without})")

    def _state_bytes(self) -> int:
        """A guess at the size of the profiles, or of the samples."""
        return (self._input_bytes // 2 + self._profile_bytes) // 2

    def _publisher(self) -> Publisher:
        return Publisher(self._results, self._config.output.file_mb)


def _deadline_settings(config: Facts) -> list[object]:
    return [config["feed"] | {"takedowns": None}, config["duplicates"]["expire_days"], config["output"]["corpus"]]
