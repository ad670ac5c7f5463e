"""A cluster's ANSI mode changes what SQL does with nulls, overflows and divisions by zero, but no result."""

import pytest

from denoise.spark.runtime import session
from tests.spark.crawls import blank, report, rows, site, write_warc
from tests.spark.frames import ANSI

pytestmark = pytest.mark.spark


def test_a_later_night_is_the_same_with_ansi_mode_on_and_off(denoise, sample_folder, sample_run, tmp_path, monkeypatch):
    pages = [*site("new.example", 6), *site("lone.example", 1), *blank(site("blank.example", 4))]
    crawls = [write_warc(tmp_path / "more.warc.gz", pages), min((sample_folder / "crawl").iterdir())]
    on, off = tmp_path / "true", tmp_path / "false"
    for run in (on, off):
        monkeypatch.setitem(session._SQL, ANSI, run.name)
        outcome = denoise(
            "run", *crawls, "--output", run, "--previous", sample_run, "--set", "limits.empty_share_rise=1"
        )
        assert outcome.code == 0, outcome.err
    for name in ("documents", "changes", "index", "sites", "profiles/sites", "profiles/samples"):
        assert rows(on, name) == rows(off, name) != [], name
    timeless = report(on).keys() - {"run_id", "corpus", "output", "started", "finished", "seconds", "stages"}
    assert [key for key in timeless if report(on)[key] != report(off)[key]] == []
