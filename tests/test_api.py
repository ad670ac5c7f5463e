"""The Python API gives the job's results."""

import subprocess
import sys
from dataclasses import asdict, fields
from operator import itemgetter
from pathlib import Path
from typing import Any

import pyarrow as pa
import pytest
from pyspark.sql import SparkSession

import denoise
from denoise import Cleaner, DenoiseError, Document, Page, clean_dataframe, clean_pages
from denoise.api import Section, TableRow
from denoise.config import Profiles
from denoise.crawl.listing import list_inputs
from denoise.crawl.planning import Split
from denoise.crawl.reading import read_split
from denoise.crawl.records import Capture
from denoise.spark.runtime.session import fit_to_size
from denoise.store.run import StoredRun
from denoise.store.schemas import DOCUMENTS, SECTIONS, TABLES
from tests.spark.crawls import PLACE, page, rows
from tests.spark.frames import ANSI, OTHER_ANSI_MODE, collected, frame

IMAGE = Page("https://a.example/logo", b"\x89PNG\r\n\x1a\n", "image/png")


@pytest.fixture(scope="module")
def pages(sample_folder: Path) -> list[Page]:
    files = list_inputs([str(sample_folder / "crawl")], denoise.Config())
    records = (record for file in files for record in read_split(Split(file.uri, 0, file.size), denoise.Config()))
    captures = [record for record in records if isinstance(record, Capture) and record.kind == "html"]
    return [Page(capture.url, capture.body, capture.content_type, capture.fetched_at) for capture in captures]


def assert_same_as_run(documents: list[Document], run: Path) -> None:
    parts = {"tables": (TableRow, "table_index"), "sections": (Section, "section_index")}
    written = {name: sorted(rows(run, name), key=itemgetter(place)) for name, (_, place) in parts.items()}

    def as_document(row: dict[str, Any]) -> dict[str, Any]:
        for name, (kind, _) in parts.items():
            own = [part for part in written[name] if part["capture_id"] == row["capture_id"]]
            row[name] = [{column: part[column] for column in kind.__annotations__} for part in own]
        return {field.name: row[field.name] for field in fields(Document)}

    def order(document: dict[str, Any]) -> tuple[Any, ...]:
        return document["url"], document["fetched_at"]

    assert sorted(map(asdict, documents), key=order) == sorted(map(as_document, rows(run)), key=order)


@pytest.mark.spark
def test_a_list_of_pages_gives_the_jobs_documents(pages: list[Page], sample_run: Path) -> None:
    documents = clean_pages(pages, StoredRun(str(sample_run)).config)
    assert [document.url for document in documents] == [page.url for page in pages]
    assert_same_as_run(documents, sample_run)


@pytest.mark.spark
def test_a_stored_profile_gives_the_jobs_documents(pages: list[Page], sample_run: Path) -> None:
    cleaner = Cleaner(sample_run)
    assert_same_as_run([cleaner.clean(page) for page in pages], sample_run)
    assert_same_as_run(cleaner.clean_pages(pages), sample_run)
    assert cleaner.clean(page("unknown.example", 0)).site_pages == 1
    with pytest.raises(DenoiseError, match="other_media_type"):
        cleaner.clean(IMAGE)


@pytest.mark.spark
def test_a_dataframe_gives_the_jobs_documents_in_the_other_ansi_mode(
    spark: SparkSession, pages: list[Page], sample_run: Path
) -> None:
    spark = spark.newSession()
    spark.conf.set(ANSI, OTHER_ANSI_MODE)
    fit_to_size(spark, 0)
    table = pa.Table.from_pylist([*map(asdict, pages), {"url": "https://a.example/lost"}])
    crawl = frame(spark, table.to_pylist(), table.schema).repartition(3).selectExpr("*", "length(url) AS `my.own`")
    config = StoredRun(str(sample_run)).config
    frames = clean_dataframe(crawl, config.model_copy(update={"profiles": Profiles(broadcast_mb=0.03)}))
    assert frames.documents.where("`my.own` = length(url)").count() == len(pages)
    for name in ("documents", "leaves"):
        found = pa.Table.from_pylist(collected(getattr(frames, name)), pa.schema(_fields(sample_run, name)))
        assert sorted(found.to_pylist(), key=repr) == rows(sample_run, name, without=PLACE)
    assert (frames.tables.columns, frames.sections.columns) == (TABLES.names, SECTIONS.names)
    assert [reject.url for reject in frames.rejects.collect()] == ["https://a.example/lost"]


@pytest.mark.spark
def test_a_dataframe_on_a_cluster_survives_the_loss_of_every_stored_block(
    spark: SparkSession, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr("denoise.spark.frames.is_local", lambda _: False)
    table = pa.Table.from_pylist([asdict(page("a.example", number)) | {"number": number} for number in range(5)])
    stored_blocks = spark.sparkContext._jsc.getPersistentRDDs
    of_other_tests = set(stored_blocks())
    documents = clean_dataframe(frame(spark, table.to_pylist(), table.schema).repartition(2)).documents
    before = sorted(documents.select("url", "number", "text", "site_pages").collect())
    for number, blocks in stored_blocks().items():
        if number not in of_other_tests:
            blocks.unpersist(True)
    assert sorted(documents.select("url", "number", "text", "site_pages").collect()) == before
    assert [(row.url, row.site_pages) for row in before] == [(f"https://a.example/{row.number}", 5) for row in before]
    assert len(before) == 5
    spark.catalog.clearCache()


def _fields(run: Path, name: str) -> list[pa.Field]:
    return [field for field in StoredRun(str(run)).dataset(name).schema if field.name not in PLACE]


def test_what_is_no_page_is_left_out_with_a_warning() -> None:
    with pytest.warns(UserWarning, match="other_media_type"):
        documents = clean_pages([IMAGE, page("a.example", 0)])
    assert [document.url for document in documents] == ["https://a.example/0"]
    assert clean_pages([]) == []


def test_a_string_is_not_decoded_again_by_its_meta_tag() -> None:
    sentence = "长江中游的水位在连续三天的降雨之后终于开始回落，沿岸的渡口也陆续恢复了通航。"
    [document] = clean_pages([Page("https://a.example/", f'<meta charset="gbk"><p>{sentence}</p>')])
    assert document.text == sentence


def test_a_folder_that_is_no_run_is_refused(tmp_path: Path) -> None:
    with pytest.raises(DenoiseError, match="not a complete run"):
        Cleaner(tmp_path)


def test_the_typed_records_keep_up_with_the_schemas() -> None:
    marks = {"duplicate_of", "similarity", "superseded", "change"}
    assert {field.name for field in fields(Document)} == {*DOCUMENTS.names, "tables", "sections"} - {*PLACE, *marks}
    assert set(TableRow.__annotations__) == set(TABLES.names) - {"url", "doc_id", "capture_id", "site"}


def test_cleaning_in_process_does_not_load_pyspark() -> None:
    code = "import sys, denoise; denoise.clean_pages([denoise.Page('a', '<p>b')]); print('pyspark' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "False\n"


def test_documents_keep_the_order_of_pages_and_data() -> None:
    readings = Page("https://a.example/1", "day,level\n1,2.5\n2,2.7\n3,2.6\n", "text/csv")
    given = [Page("https://a.example/0", "<p>Tides"), readings, Page("https://a.example/2", "<p>Ferries")]
    assert [document.url for document in clean_pages(given)] == [each.url for each in given]
