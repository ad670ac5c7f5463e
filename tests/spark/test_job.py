"""A first night, end to end."""

import gzip
import random
from dataclasses import replace
from pathlib import Path

import pyarrow as pa
import pyarrow.dataset as ds
import pytest

from denoise import clean_pages, load_config
from denoise.spark import stages
from denoise.spark.runtime import session
from denoise.store import schemas
from tests.conftest import Command
from tests.spark.crawls import FOOTER, PLACE, page, report, rows, site, write_parquet, write_warc

pytestmark = pytest.mark.spark

SCHEMAS = {
    "documents": schemas.DOCUMENTS,
    "tables": schemas.TABLES,
    "sections": schemas.SECTIONS,
    "leaves": schemas.LEAVES,
    "rejects": schemas.REJECTS,
    "changes": schemas.CHANGES,
    "sites": schemas.SITES,
    "index": schemas.INDEX,
    "gone": schemas.GONE,
    "corpus": schemas.CORPUS,
    "profiles/samples": schemas.SAMPLES,
    "profiles/sites": schemas.PROFILES,
}
SETTINGS = ["--set", "profiles.sample_pages=8", "--set", "output.leaves=true", "--set", "output.sections=true"]
PAGES = [
    *site("large.example", 30),
    *site("large.example", 4, first=30, design="forum"),
    *site("medium.example", 9, design="new"),
    *site("pair.example", 2),
    *(page(f"lone-{n}.example", 0) for n in range(5)),
    replace(page("large.example", 0), url="https://www.large.example/0?print"),
    page("large.example", 1, day=1, edition=1),
]


@pytest.fixture(scope="module")
def reference(denoise: Command, tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("reference")
    run = folder / "night [1] {a,b} 夜: 100%"
    outcome = denoise("run", write_warc(folder / "all.warc.gz", PAGES), "--output", run, *SETTINGS)
    assert outcome.code == 0, outcome.err
    assert f"Output     {run}\n" in outcome.out
    return run


def test_a_complete_folder_holds_the_results_and_no_work(reference: Path) -> None:
    names = {*(name.partition("/")[0] for name in SCHEMAS), "report.json", "report.html", "_SUCCESS"}
    assert {entry.name for entry in reference.iterdir()} == names
    last_change = max(file.stat().st_mtime_ns for file in reference.rglob("*") if file.is_file())
    assert (reference / "_SUCCESS").stat().st_mtime_ns == last_change


@pytest.mark.parametrize("name", SCHEMAS)
def test_each_table_has_its_declared_schema_with_or_without_rows(reference: Path, sample_run: Path, name: str) -> None:
    for run in (reference, sample_run):
        written = ds.dataset(run / name)
        assert pa.schema(field.with_nullable(True) for field in written.schema) == SCHEMAS[name]
        assert len(written.files) == 1


def test_sections_hold_the_text_of_their_documents(reference: Path) -> None:
    words: dict[str, list[str]] = {}
    for section in sorted(rows(reference, "sections"), key=lambda section: section["section_index"]):
        words.setdefault(section["capture_id"], []).extend(section["text"].split())
    assert words == {document["capture_id"]: document["text"].split() for document in rows(reference)}


def test_every_capture_becomes_a_document_without_the_template(reference: Path) -> None:
    documents = rows(reference)
    assert sorted(document["url"] for document in documents) == sorted(page.url for page in PAGES)
    assert len({document["capture_id"] for document in documents}) == len(PAGES)
    assert all(len(document["text"]) > 500 and FOOTER not in document["text"] for document in documents)
    sampled = {document["site"]: document["site_pages"] for document in documents}
    assert [sampled[f"{name}.example"] for name in ("large", "medium", "pair", "lone-0")] == [8, 8, 1, 1]


def test_the_counts_add_up_and_match_the_rows(sample_folder: Path, sample_run: Path) -> None:
    records = report(sample_run)["records"]
    archives = (gzip.decompress(file.read_bytes()) for file in (sample_folder / "crawl").iterdir())
    assert records["read"] == sum(archive.count(b"\r\nWARC-Type: ") for archive in archives)
    assert records["skipped"] == sum(records["skipped_by_reason"].values()) > 0
    assert report(sample_run)["documents"]["total"] == len(rows(sample_run))
    assert report(sample_run)["tables"]["total"] == len(rows(sample_run, "tables")) > 0


def test_format_order_partitions_and_joined_profiles_change_nothing(
    denoise: Command, reference: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    # As in a large run: many partitions, generated code, and a profile that is joined.
    monkeypatch.setattr(session, "SMALL_INPUT", 0)
    monkeypatch.setattr(session, "WORTH_COMPILING", 0)
    monkeypatch.setattr(stages, "FEW_RECORDS", -1)
    shuffled = random.Random(0).sample(PAGES, len(PAGES))
    files = [write_parquet(tmp_path / f"{n}.parquet", shuffled[n::3]) for n in (2, 0, 1)]
    largest = max(rows(reference, "profiles/sites"), key=lambda row: row["pages_tonight"])["profile_bytes"]
    settings = ["--set", "input.split_mb=0.04", "--set", f"profiles.broadcast_mb={largest / 2**20}"]
    settings += ["--set", "output.file_mb=0.01"]
    assert denoise("run", *files, "--output", tmp_path / "out", *SETTINGS, *settings).code == 0
    assert len(ds.dataset(tmp_path / "out/documents").files) > 3
    profiles = report(tmp_path / "out")["profiles"]
    assert (profiles["broadcast"], profiles["joined"]) == (1, 1)
    for name in ("documents", "leaves", "changes", "sites", "profiles/sites", "profiles/samples"):
        assert rows(tmp_path / "out", name, without=PLACE) == rows(reference, name, without=PLACE)


def test_pages_that_were_sampled_are_not_read_for_a_third_time(denoise: Command, tmp_path: Path) -> None:
    pages = [*site("small.example", 5), *site("other.example", 4, design="new")]
    outcome = denoise("run", write_warc(tmp_path / "crawl.warc.gz", pages), "--output", tmp_path / "out")
    assert outcome.code == 0, outcome.err
    assert report(tmp_path / "out")["profiles"]["broadcast"] == 0
    documents = rows(tmp_path / "out")
    assert sorted(document["site_pages"] for document in documents) == [4] * 4 + [5] * 5
    assert all(len(document["text"]) > 500 and FOOTER not in document["text"] for document in documents)


def test_the_report_counts_what_was_written(reference: Path) -> None:
    facts, documents = report(reference), rows(reference)
    assert facts["feed"] == {"upsert": {"new": len(PAGES) - 1}, "delete": {}, "relink": {}}
    assert facts["duplicates"] == {
        "total": 1,
        "superseded": 1,
        "most_copied": [{"url": "https://large.example/0", "copies": 1}],
    }
    assert sum(facts["kept_share"]) == sum(facts["page_types"].values()) == len(documents)
    assert (
        facts["documents"]["text_chars"] < facts["documents"]["page_chars"] == sum(d["page_chars"] for d in documents)
    )
    assert [site["site"] for site in facts["largest_sites"][:2]] == ["large.example", "medium.example"]
    assert facts["largest_sites"][0]["template_text"].count(FOOTER) == 1


def test_one_process_samples_as_the_job_does(reference: Path) -> None:
    documents = clean_pages(PAGES, load_config(settings=["profiles.sample_pages=8"]))
    assert sorted((document.url, document.markdown, document.site_pages) for document in documents) == sorted(
        (row["url"], row["markdown"], row["site_pages"]) for row in rows(reference)
    )
