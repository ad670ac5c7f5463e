"""`denoise run`: check the arguments, take the stages in turn, and write the report."""

import hashlib
import platform
import time
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Any

from denoise import __version__
from denoise.compiled import why_slow
from denoise.config import Config
from denoise.crawl.listing import list_inputs
from denoise.errors import CheckError, UsageError
from denoise.history.takedowns import Takedowns
from denoise.pipeline.resources import Resources
from denoise.report.progress import Progress
from denoise.report.run_page import render_report
from denoise.spark.chain import Chain
from denoise.spark.checks import failures_of
from denoise.spark.memory import Run
from denoise.spark.runtime.folder import Folder
from denoise.spark.runtime.output import Claim, claim_output
from denoise.spark.runtime.session import open_spark, start_if_submitted
from denoise.spark.stages import Stages
from denoise.store.layout import FORMAT, REPORT, REPORT_PAGE

_LIBRARIES = ("pyarrow", "lxml", "numpy")
# These only judge the result, so a run that failed a check can be accepted without doing its work again.
_CHECK_LIMITS = {"limits": {"rejected_share", "rejected_records", "empty_share_rise"}}


@dataclass(frozen=True)
class Job:
    inputs: Sequence[str]
    output: str
    config: Config
    previous: str | None = None
    master: str | None = None
    overwrite: bool = False
    reclean: Sequence[str] = ()


def run_job(job: Job, progress: Progress) -> dict[str, Any]:
    """Return the content of report.json. A run that fails a check writes it too, and then raises CheckError."""
    started = datetime.now(UTC)
    _require_work(job)
    start_if_submitted(job.master)
    files = list_inputs(job.inputs, job.config, outside=[job.output, *filter(None, [job.previous])])
    input_bytes = sum(file.size for file in files)
    resources, takedowns = Resources.load(job.config), Takedowns.load(job.config.feed.takedowns)
    if reason := why_slow():
        progress.note(reason)
    progress.begin("start Spark")
    with open_spark(job.config, job.master, input_bytes) as spark:
        root = Folder(spark, job.output)
        chain = Chain.open(root, job.previous, with_corpus=job.config.output.corpus)
        previous = chain.previous
        fingerprint = _fingerprint([*files, *job.reclean], resources, takedowns, previous)
        with claim_output(root, fingerprint, job.overwrite) as output:
            steps = Stages(files, resources, job.reclean, takedowns, output, chain, progress)
            stages, facts = _take_stages(steps, output, progress)
            last_report = previous.manifest.report if previous else None
            failures = failures_of(facts, input_bytes, last_report, job.config.limits)
            finished = datetime.now(UTC)
            report = {
                "format": FORMAT,
                "status": "failed" if failures else "complete",
                "failures": failures,
                "inputs": {"files": len(files), "bytes": input_bytes},
                "output": root.location,
                "previous": previous.folder.location if previous else None,
                "started": started.isoformat(timespec="seconds"),
                "finished": finished.isoformat(timespec="seconds"),
                "seconds": round((finished - started).total_seconds(), 2),
                "stages": stages,
                **facts,
                "config": job.config.model_dump(mode="json"),
                "versions": {"denoise": __version__, "python": platform.python_version(), "spark": spark.version}
                | {name: version(name) for name in _LIBRARIES},
            }
            output.results.write_json(REPORT, report)
            output.results.write_text(REPORT_PAGE, render_report(report))
            if failures:
                raise CheckError("\n".join([*failures, f"The report is {output.results.location}/{REPORT_PAGE}"]))
            output.publish()
    return report


def _require_work(job: Job) -> None:
    if job.reclean and not job.previous:
        raise UsageError("--reclean needs --previous, the run that knows the site's URLs")
    if not (job.inputs or job.reclean):
        raise UsageError("name the INPUT to clean")


def _fingerprint(inputs: list[object], resources: Resources, takedowns: Takedowns, previous: Run | None) -> str:
    """A digest of all that the stages' results depend on."""
    settings = resources.config.model_dump_json(exclude=_CHECK_LIMITS)
    digest, previous_id = hashlib.sha256(), previous and previous.manifest.run_id
    for part in (__version__, FORMAT, settings, resources.model_id, takedowns.digest, previous_id, *inputs):
        digest.update(ascii(part).encode())
    return digest.hexdigest()


def _take_stages(stages: Stages, output: Claim, progress: Progress) -> tuple[list[dict[str, Any]], dict[str, Any]]:
    """Run the stages that no earlier attempt finished. Return the timings and the facts of all of them."""
    timings, facts = [], dict[str, Any]()
    for name in stages.steps:
        record = output.finished(name)
        resumed = record is not None
        if record is None:
            progress.begin(name)
            start = time.monotonic()
            record = {"facts": stages.take(name, facts), "seconds": round(time.monotonic() - start, 2)}
            output.finish(name, record)
        else:
            progress.note(f"{name}: finished by an earlier attempt")
        timings.append({"name": name, "seconds": record["seconds"], "resumed": resumed})
        facts |= record["facts"]
    progress.end()
    return timings, facts
