"""format-1/ is what version 0.1.1 wrote for FIRST_NIGHT."""

import json
import shutil
from dataclasses import asdict, replace
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest

from denoise import Cleaner
from denoise.cli import main
from tests.spark.crawls import FOOTER, page, rows, site, snapshot, write_warc

STORED = Path(__file__).with_name("format-1")
# Of old.example, page 6 has noindex and page 7 is empty. lone.example/copy is a later copy of its page 0.
FIRST_NIGHT = [*site("old.example", 8), *site("pair.example", 2), page("lone.example", 0)]


@pytest.mark.spark
def test_the_next_night_forgets_no_site_and_no_url(denoise, tmp_path):
    before = snapshot(STORED)
    pages = [page("old.example", 1, day=2), page("old.example", 50, day=2), page("pair.example", 0, day=2)]
    outcome = denoise("run", write_warc(tmp_path / "2.warc.gz", pages), "-o", tmp_path / "out", "--previous", STORED)
    assert outcome.code == 0, outcome.err
    index = {row["url"]: row for row in rows(tmp_path / "out", "index")}
    assert index.keys() == {row["url"] for row in rows(STORED, "index")} | {pages[1].url}
    assert {url for url, row in index.items() if not row["searchable"]} == {each.url for each in FIRST_NIGHT[6:8]}
    assert index["https://lone.example/copy"]["duplicate_of"] == "https://old.example/0"
    assert [(row["change"], row["site_pages"]) for row in rows(tmp_path / "out")] == [
        ("unchanged", 9),
        ("new", 9),
        ("unchanged", 2),
    ]
    assert {row["url"] for row in rows(tmp_path / "out", "changes")} == {each.url for each in pages}
    for name in ("profiles/sites", "profiles/samples"):
        assert {row["site"] for row in rows(tmp_path / "out", name)} == {row["site"] for row in rows(STORED, name)}
    assert snapshot(STORED) == before


@pytest.mark.spark
def test_a_cut_file_is_refused(denoise, tmp_path):
    [part] = (shutil.copytree(STORED, tmp_path / "cut") / "index").iterdir()
    part.write_bytes(part.read_bytes()[:-9])
    crawl = write_warc(tmp_path / "2.warc.gz", FIRST_NIGHT)
    outcome = denoise("run", crawl, "-o", tmp_path / "out", "--previous", tmp_path / "cut")
    assert (outcome.code, "is cut off" in outcome.err) == (2, True)


def test_a_site_in_unicode_is_found_under_its_punycode(tmp_path):
    stored = shutil.copytree(STORED, tmp_path / "run")
    for file in stored.glob("profiles/*/*.parquet"):
        table = pq.read_table(file)
        pq.write_table(table.set_column(0, "site", pc.replace_substring(table["site"], "old", "渡轮")), file)
    assert Cleaner(stored).clean(page("渡轮.example", 50)).site_pages == 8


def test_a_cleaner_uses_its_sample():
    document = Cleaner(STORED).clean(page("old.example", 50))
    assert document.site_pages == 8
    assert len(document.text) > 500
    assert FOOTER not in document.text


def test_show_explain_and_evaluate_open_it(tmp_path, capsys):
    first, html, why, gold = FIRST_NIGHT[0], tmp_path / "page.html", tmp_path / "why.html", tmp_path / "gold.parquet"
    html.write_text(first.html)
    text = next(row["text"] for row in rows(STORED) if row["url"] == first.url)
    pq.write_table(pa.Table.from_pylist([asdict(replace(first, fetched_at=None)) | {"gold": text}]), gold)
    assert main(["show", str(STORED), "--match", first.url]) == main(["show", str(STORED), "--tables"]) == 0
    assert text[:30] in capsys.readouterr().out
    assert main(["explain", str(STORED), first.url, "--html", str(html), "-o", str(why)]) == 0
    assert 'class="alert"' not in why.read_text("utf-8")
    capsys.readouterr()
    assert main(["evaluate", str(STORED), "--gold", str(gold), "--no-downstream", "--json", "-"]) == 0
    assert json.loads(capsys.readouterr().out)["overall"]["content"]["f"] == 1
