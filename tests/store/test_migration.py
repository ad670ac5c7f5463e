"""format-1/ is what version 0.1.1 wrote for FIRST_NIGHT, and format-2/ what 0.2.0 wrote on the second of its nights."""

import json
import shutil
from dataclasses import asdict, replace
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest

from denoise import Cleaner, read_corpus
from denoise.cli import main
from denoise.demo.warc import response_record
from denoise.history.hashes import hashes_of
from denoise.store.schemas import METADATA
from tests.spark.crawls import FOOTER, page, replay, report, rows, site, snapshot, write_warc

STORED = Path(__file__).with_name("format-1")
# Of old.example, page 6 has noindex and page 7 is empty. lone.example/copy is a later copy of its page 0.
FIRST_NIGHT = [*site("old.example", 8), *site("pair.example", 2), page("lone.example", 0)]
SECOND_FORMAT = STORED.with_name("format-2")
# Its first night had pages 0 to 7 of old.example. The second, with sections and without unchanged pages, had page 0
# again, another edition of 1, a 404 for 2, a move from 3 to 30, and page 8 with a table.
WITH_TEXT = {f"https://old.example/{number}" for number in (1, 8, 30)}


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
    assert {row["url"] for row in read_corpus(tmp_path / "out").read_all().to_pylist()} == {
        url for url, row in index.items() if row["searchable"]
    }
    assert snapshot(STORED) == before


@pytest.mark.spark
@pytest.mark.parametrize("stored", [STORED, SECOND_FORMAT], ids=lambda path: path.name)
def test_the_texts_of_its_own_night_can_be_exported(denoise, stored, tmp_path):
    outcome = denoise("export", stored, "--output", tmp_path)
    assert outcome.code == 0, outcome.err
    assert ("5 searchable URLs have no stored text" in outcome.out) == (stored == SECOND_FORMAT)
    served = [row for row in rows(stored) if row["text"] and not row["noindex"]]
    assert [row["markdown"] for row in rows(tmp_path)] == [row["markdown"] for row in served]
    assert [row["rows"] for row in rows(tmp_path, "tables")] == [row["rows"] for row in rows(stored, "tables")]
    for table in ("documents", "tables"):
        assert sorted(read_corpus(stored, table=table).read_all().to_pylist(), key=repr) == rows(tmp_path, table)


@pytest.mark.spark
def test_the_night_after_format_2_keeps_every_url_and_text_and_fills_in_the_missing(denoise, tmp_path):
    crawl, out = write_warc(tmp_path / "3.warc.gz", [page("old.example", 4, day=2)]), tmp_path / "out"
    late = response_record("https://old.example/2", page("old.example", 2).html.encode(), date="2026-03-01T09:00:00Z")
    (tmp_path / "late.warc").write_bytes(late)
    settings = ["--set", "output.unchanged=false", "--set", "output.sections=true"]
    outcome = denoise("run", crawl, tmp_path / "late.warc", "-o", out, "--previous", SECOND_FORMAT, *settings)
    assert outcome.code == 0, outcome.err
    for name, columns in (("index", ("url", "searchable", "first_seen")), ("gone", ("url", "gone", "moved_to"))):
        before, after = ({tuple(map(row.get, columns)) for row in rows(run, name)} for run in (SECOND_FORMAT, out))
        assert before == after
    kept = {row["url"]: row for row in read_corpus(out).read_all().to_pylist()}
    assert kept.keys() == WITH_TEXT | {"https://old.example/4"}
    assert all(kept[row["url"]]["markdown"] == row["markdown"] for row in rows(SECOND_FORMAT))
    assert {row["url"] for row in read_corpus(out, table="sections").read_all().to_pylist()} == kept.keys()
    assert report(out)["corpus"]["missing"] == 4
    assert denoise("export", out, "--since", SECOND_FORMAT, "--output", tmp_path / "since").code == 0
    assert replay(tmp_path / "since") == replay(out)


@pytest.mark.spark
def test_markdown_is_hashed_as_the_migration_hashes_it(spark):
    document = dict.fromkeys(name for name, _ in METADATA) | {"url": "", "text": "", "tables": [], "markdown": "# 渡轮"}
    assert hashes_of(document)["markdown_hash"] == spark.sql("SELECT xxhash64('# 渡轮')").first()[0]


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


@pytest.mark.parametrize("stored", [STORED, SECOND_FORMAT], ids=lambda path: path.name)
def test_a_cleaner_uses_its_sample(stored):
    document = Cleaner(stored).clean(page("old.example", 50))
    assert document.site_pages == 8
    assert len(document.text) > 500
    assert FOOTER not in document.text


@pytest.mark.parametrize(
    ("stored", "first"), [(STORED, FIRST_NIGHT[0]), (SECOND_FORMAT, page("old.example", 1, edition=1))]
)
def test_show_explain_and_evaluate_open_it(stored, first, tmp_path, capsys):
    html, why, gold = tmp_path / "page.html", tmp_path / "why.html", tmp_path / "gold.parquet"
    html.write_text(first.html)
    text = next(row["text"] for row in rows(stored) if row["url"] == first.url)
    pq.write_table(pa.Table.from_pylist([asdict(replace(first, fetched_at=None)) | {"gold": text}]), gold)
    assert main(["show", str(stored), "--match", first.url]) == main(["show", str(stored), "--tables"]) == 0
    assert text[:30] in capsys.readouterr().out
    assert main(["explain", str(stored), first.url, "--html", str(html), "-o", str(why)]) == 0
    assert 'class="alert"' not in why.read_text("utf-8")
    capsys.readouterr()
    assert main(["evaluate", str(stored), "--gold", str(gold), "--no-downstream", "--json", "-"]) == 0
    assert json.loads(capsys.readouterr().out)["overall"]["content"]["f"] == 1
