from pathlib import Path

import lxml.html
import pyarrow.parquet as pq

from denoise.crawl.records import Capture
from denoise.demo import sample_pages, write_sample
from tests.crawl.files import read_all


def test_archives_and_labelled_file_hold_the_same_pages(tmp_path: Path) -> None:
    count = write_sample(tmp_path)
    captured = {record.url: record.body for record in read_all(tmp_path / "crawl") if isinstance(record, Capture)}
    labelled = pq.read_table(tmp_path / "labelled.parquet").to_pylist()
    assert captured == {row["url"]: row["html"] for row in labelled}
    assert len(captured) == count


def test_every_labelled_line_is_on_its_page() -> None:
    for page in sample_pages():
        root = lxml.html.fromstring(page.html.decode(page.content_type.partition("charset=")[2]))
        text = root.find("body").text_content()
        assert [line for line in page.gold.splitlines() if line.replace("\t", "") not in text] == []
