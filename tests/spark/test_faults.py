"""Runs that are killed, lose their storage, or fail a check."""

import os
import shutil
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from denoise.spark import job
from tests.conftest import Command
from tests.spark.crawls import page, report, rows, site, snapshot, write_parquet, write_warc

pytestmark = pytest.mark.spark

STAGES = ["parse", "learn", "clean", "mark"]
CRASHING_PARSER = """
import ctypes, sys
if "denoise.spark.runtime.daemon" in sys.orig_argv:
    from denoise.pipeline import examine
    parse_tree = examine.parse_tree
    examine.parse_tree = lambda page: ctypes.string_at(0) if b"poison" in page.body else parse_tree(page)
"""


def test_a_driver_killed_in_each_stage_is_finished_by_the_same_command(
    denoise: Command, sample_folder: Path, sample_run: Path, tmp_path: Path
) -> None:
    before, killed, undisturbed = snapshot(sample_run), tmp_path / "killed", tmp_path / "undisturbed"
    command = ["run", sample_folder / "crawl", "--previous", sample_run, "--master", "local[2]", "--output"]
    for stage_before in ["start Spark", *STAGES[:-1]]:
        with subprocess.Popen([sys.executable, "-m", "denoise", *command, killed], stderr=subprocess.PIPE) as driver:
            assert driver.stderr
            try:
                assert any(f"{stage_before}: done".encode() in line for line in driver.stderr)
                driver.send_signal(signal.SIGSTOP)
                second = denoise(*command, killed, "--overwrite")
                jvm = psutil.Process(driver.pid).children()
            finally:
                driver.kill()
        psutil.wait_procs(jvm, timeout=3)
        assert second.code == 2
        assert f"another run (process {driver.pid}" in second.err
        assert not (killed / "_SUCCESS").exists()
    assert denoise(*command, killed).code == 0
    assert [stage["resumed"] for stage in report(killed)["stages"]] == [True, True, True, False]
    assert denoise(*command, undisturbed).code == 0
    for name in ("documents", "tables", "index", "profiles/sites"):
        assert rows(killed, name) == rows(undisturbed, name)
    assert report(killed)["records"] == report(undisturbed)["records"]
    assert snapshot(sample_run) == before


def test_a_failed_overwrite_leaves_the_old_output_and_new_input_starts_again(
    denoise: Command, sample_run: Path, tmp_path: Path
) -> None:
    run, crawl = shutil.copytree(sample_run, tmp_path / "run"), tmp_path / "crawl.warc.gz"
    crawl.write_text("<h1>502 Bad Gateway</h1>")
    outcome = denoise("run", crawl, "--output", run, "--overwrite")
    assert outcome.code == 3
    assert "no page was read" in outcome.err
    assert snapshot(sample_run).items() <= snapshot(run).items()
    assert [reject["scope"] for reject in rows(run, "_work/next/rejects")] == ["file"]

    write_warc(crawl, site("a.example", 3))
    assert denoise("run", crawl, "--output", run, "--overwrite").code == 0
    assert len(rows(run)) == 3
    assert not any(stage["resumed"] for stage in report(run)["stages"])
    assert not (run / "leaves").exists()


def test_storage_that_fails_stops_the_run_and_rejects_nothing(
    denoise: Command, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    files = [write_warc(tmp_path / f"{name}.warc.gz", site(f"{name}.example", 2)) for name in "ab"]
    list_inputs = job.list_inputs

    def list_and_unmount(*arguments, **options):
        listed = list_inputs(*arguments, **options)
        files[1].unlink()
        return listed

    monkeypatch.setattr(job, "list_inputs", list_and_unmount)
    outcome = denoise("run", *files, "--output", tmp_path / "out")
    assert outcome.code == 1
    assert f"cannot read {files[1]}" in outcome.err.splitlines()[-1]
    assert "Traceback" not in outcome.err
    assert [entry.name for entry in (tmp_path / "out").iterdir()] == ["_work"]


def test_cut_off_files_count_for_all_that_they_held(denoise: Command, tmp_path: Path) -> None:
    whole = write_parquet(tmp_path / "0.parquet", site("b.example", 100)).read_bytes()
    for number in range(10):
        (tmp_path / f"{number}.parquet").write_bytes(whole[:-1000])
    write_warc(tmp_path / "sound.warc.gz", site("a.example", 2))
    outcome = denoise("run", tmp_path, "--output", tmp_path / "out")
    assert (outcome.code, len(rows(tmp_path / "out"))) == (3, 2)
    assert f"{10 * (len(whole) - 1000):,} of" in outcome.err


def test_pathological_pages_cost_only_themselves_and_count_against_the_budget(denoise: Command, tmp_path: Path) -> None:
    monsters = ["<div>" * 100_000 + "deep", "<b><p>x" * 20_000, '<td colspan="999999999">x' * 5000, "\0" * 3_000_000]
    pages = [replace(page("a.example", 100 + n), html=f"<html><body>{html}") for n, html in enumerate(monsters)]
    crawl = write_warc(tmp_path / "crawl.warc.gz", [*pages, *site("a.example", 3)])
    command = ["run", crawl, "--output", tmp_path / "out", "--set", "limits.page_mb=2"]
    outcome = denoise(*command, "--set", "limits.rejected_records=0")
    assert outcome.code == 3
    assert "too_large 1" in outcome.err
    assert not (tmp_path / "out/_SUCCESS").exists()
    assert denoise(*command).code == 0
    documents, rejects = rows(tmp_path / "out"), rows(tmp_path / "out", "rejects")
    assert len({row["url"] for row in documents + rejects}) == report(tmp_path / "out")["records"]["read"] == 7
    assert {page.url for page in site("a.example", 3)} <= {row["url"] for row in documents if row["text"]}


def test_a_page_that_kills_its_worker_costs_only_itself(tmp_path: Path) -> None:
    (tmp_path / "sitecustomize.py").write_text(CRASHING_PARSER)
    pages = site("a.example", 6)
    crawl = write_warc(tmp_path / "crawl.warc.gz", [replace(pages[0], html="<p>poison"), *pages[1:]])
    command = [sys.executable, "-m", "denoise", "run", crawl, "--output", tmp_path / "out", "--master", "local[2]"]
    subprocess.run(command, env=os.environ | {"PYTHONPATH": str(tmp_path)}, check=True, capture_output=True)
    assert [(row["url"], row["reason"]) for row in rows(tmp_path / "out", "rejects")] == [(pages[0].url, "crashed")]
    assert [row["site_pages"] for row in rows(tmp_path / "out")] == [5] * 5
