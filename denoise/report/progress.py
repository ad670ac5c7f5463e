"""What a run shows while it works: a bar on a terminal, plain lines elsewhere, and a closing summary."""

import threading
import time
from collections.abc import Callable, Mapping
from datetime import timedelta
from textwrap import shorten
from typing import Any, Self

from rich.console import Console
from rich.progress import BarColumn, SpinnerColumn, TextColumn, TimeElapsedColumn
from rich.progress import Progress as Bars

from denoise.report.terminal import printable
from denoise.store.layout import REPORT_PAGE

# The pages done so far, and their share of the stage.
Gauge = Callable[[], tuple[int, float]]

BAR_SECONDS = 0.5
LOG_SECONDS = 30


class Progress:
    def __init__(self, console: Console | None = None) -> None:
        self._console = console or Console(stderr=True)
        self._bars = Bars(
            SpinnerColumn(),
            TextColumn("{task.description:<11}"),
            BarColumn(),
            TimeElapsedColumn(),
            TextColumn("{task.fields[pace]}"),
            console=self._console,
            transient=True,
            auto_refresh=False,
            disable=not self._console.is_terminal,
        )
        self._bar = self._bars.add_task("", total=None, pace="")
        self._stage: str | None = None
        self._gauge: Gauge | None = None
        self._begun = time.monotonic()
        self._closed = threading.Event()
        self._watcher = threading.Thread(target=self._watch, daemon=True)

    def __enter__(self) -> Self:
        self._bars.start()
        self._watcher.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closed.set()
        self._watcher.join()
        self._bars.live.stop()

    def begin(self, stage: str) -> None:
        self.end()
        self._stage, self._begun = stage, time.monotonic()
        self._bars.reset(self._bar, description=stage, pace="")
        self._bars.tasks[0].total = None

    def follow(self, gauge: Gauge) -> None:
        """Measure the current stage with `gauge`, which another thread calls."""
        self._gauge = gauge

    def end(self) -> None:
        if self._stage:
            seconds = time.monotonic() - self._begun
            pace = f", {pace_of(self._gauge()[0], 1, seconds)}" if self._gauge else ""
            self._print(f"{self._stage}: done in {seconds:.1f} s{pace}")
        self._stage = self._gauge = None

    def note(self, line: str) -> None:
        self.end()
        self._print(line)

    def _print(self, line: str) -> None:
        clock = "" if self._console.is_terminal else time.strftime("%Y-%m-%d %H:%M:%S ")
        self._console.out(clock + line, highlight=False)

    def _watch(self) -> None:
        while not self._closed.wait(BAR_SECONDS if self._console.is_terminal else LOG_SECONDS):
            stage, gauge = self._stage, self._gauge
            pages, share = gauge() if gauge else (0, 0)
            pace = pace_of(pages, share, time.monotonic() - self._begun) if share else ""
            if self._console.is_terminal:
                self._bars.update(self._bar, total=1 if share else None, completed=share, pace=pace, refresh=True)
            elif stage:
                self._print(f"{stage}: {share:.0%}, {pace}" if share else f"{stage}: working")


def pace_of(pages: int, share: float, seconds: float) -> str:
    """Such as "1,200 pages, 600 pages/s, 0:00:06 left"."""
    left = f", {timedelta(seconds=round(seconds * (1 - share) / share))} left" if share < 1 else ""
    return f"{pages:,} pages, {pages / max(seconds, 1e-3):,.0f} pages/s{left}"


def closing_summary(report: Mapping[str, Any]) -> str:
    records, documents, tables, expiry = (report[name] for name in ("records", "documents", "tables", "expiry"))
    unwritten, missing = documents["total"] - documents["written"], report["corpus"]["missing"]
    again, unmatched = report["recleaned"], ", ".join(report["unmatched_sites"])
    return _aligned(
        Records=f"{records['read']:,} read, {records['skipped']:,} skipped, {records['rejected']:,} rejected",
        Documents=f"{documents['total']:,} ({documents['empty']:,} empty, {report['duplicates']['total']:,} copies)",
        Unchanged=unwritten and f"{unwritten:,} of them, which documents/ leaves out",
        Changes=", ".join(f"{sum(reasons.values()):,} {action}s" for action, reasons in report["feed"].items()),
        Expired=expiry["urls"] and f"{expiry['urls']:,} URLs, {expiry['share']:.0%} of the index",
        Searchable=f"{report['urls']['searchable']:,} URLs"
        + f", {missing:,} of them without a text in corpus/" * bool(missing and report["config"]["output"]["corpus"]),
        Recleaned=again["sites"] and f"{again['urls']:,} URLs; the archives of {again['missing']:,} are gone",
        Unmatched=unmatched and f"no URL matches the settings for {shorten(unmatched, 100)}",
        Sites=f"{documents['sites']:,}",
        Attention=", ".join(f"{count:,} {problem}" for problem, count in report["attention"]["by_problem"].items()),
        Redesigned=", ".join(site["site"] for site in report["profiles"]["changed"] if site["redesigned"]),
        Tables=f"{tables['total']:,} ({tables['sensor']:,} of sensor data)",
        Time=f"{report['seconds']:,.1f} s",
        Output=report["output"],
        Report=f"{report['output']}/{REPORT_PAGE}",
    )


def export_summary(export: Mapping[str, Any]) -> str:
    missing = export["missing"]
    return _aligned(
        Documents=f"{export['documents']:,}",
        Changes=", ".join(f"{count:,} {action}s" for action, count in export["changes"].items()),
        Missing=missing and f"{missing:,} searchable URLs have no stored text until they are next fetched whole",
        Output=export["output"],
    )


def _aligned(**lines: object) -> str:
    return "\n".join(f"{name:<11}{printable(str(value))}" for name, value in lines.items() if value)
