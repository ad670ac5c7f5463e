import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from denoise.config import Config, Input
from denoise.crawl.labelled import read_labelled
from denoise.errors import UsageError
from denoise.page.page import read_page

URL, HTML, GOLD = "https://a.example/1", "<p>河水上涨</p>", "河水\n上涨"
CLEAN = {"url": [URL], "html": [HTML.encode()], "gold": [GOLD], "topic": ["rivers"]}


def read(path, config=None):
    return [
        (page.url, page.capture and [leaf.text for leaf in read_page(page.capture).leaves], page.gold, page.topic)
        for page in read_labelled(str(path), config or Config())
    ]


def saved(tmp_path, columns):
    pq.write_table(pa.table(columns), tmp_path / "labels.parquet")
    return tmp_path / "labels.parquet"


FORMS = {
    "clean": CLEAN,
    "names in another case": {f" {name.upper()}": values for name, values in CLEAN.items()},
    "page as a string": CLEAN | {"html": [f"<meta charset=gbk>{HTML}"]},
    "page in another charset": CLEAN | {"html": [HTML.encode("gbk")], "content_type": ["text/html; charset=gbk"]},
    "large strings": CLEAN | {name: pa.array(CLEAN[name], pa.large_string()) for name in ("url", "gold")},
    "categories": {name: pa.array(values).dictionary_encode() for name, values in CLEAN.items()},
    "gold as bytes": CLEAN | {"gold": [GOLD.encode("utf-8-sig")]},
    "gold as paragraphs": CLEAN | {"gold": [GOLD.split()]},
    "stray spaces and capitals": CLEAN | {"url": [f" {URL}\n"], "topic": ["Rivers "]},
    "other columns": CLEAN | {"__index_level_0__": [7], "fetched_at": [[1]]},
    "repeated row": {name: values * 2 for name, values in CLEAN.items()},
    "empty row": {name: [None, *values] for name, values in CLEAN.items()},
}


@pytest.mark.parametrize("form", FORMS)
def test_labels_read_the_same_however_they_were_saved(tmp_path, form):
    assert read(saved(tmp_path, FORMS[form])) == [(URL, ["河水上涨"], GOLD, "rivers")]


def test_folder_partitioned_by_topic_is_read(tmp_path):
    pq.write_to_dataset(pa.table(CLEAN), tmp_path, partition_cols=["topic"])
    (tmp_path / "_SUCCESS").touch()
    assert read(tmp_path) == [(URL, ["河水上涨"], GOLD, "rivers")]


def test_page_columns_may_be_named_as_in_the_crawl(tmp_path):
    path = saved(tmp_path, {"uri": [URL], "body": [HTML], "gold": [GOLD]})
    assert read(path, Config(input=Input(url_column="uri", html_column="body"))) == [(URL, ["河水上涨"], GOLD, None)]


def test_blank_gold_is_no_label_and_numbers_are_topics(tmp_path):
    path = saved(tmp_path, {"url": ["a", "b"], "gold": [" ", None], "topic": [0.0, float("nan")]})
    assert read(path) == [("a", None, None, "0.0"), ("b", None, None, None)]


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"url": [URL], "text": [GOLD]}, "has no column 'gold'; its columns are: 'url', 'text'"),
        ({"url": [URL], "gold": [1]}, "column 'gold' of .* must hold text"),
        ({"url": [URL], "gold": [GOLD.encode("gbk")]}, "column 'gold' of .* is not UTF-8"),
        ({"url": [URL, URL], "gold": ["one", "two"]}, "twice, with different gold texts"),
        ({"url": [None], "gold": [GOLD]}, "a gold text without a URL"),
    ],
)
def test_unusable_labels_are_refused_with_the_cause(tmp_path, columns, message):
    with pytest.raises(UsageError, match=message):
        read(saved(tmp_path, columns))


def test_missing_file_and_other_formats_are_refused(tmp_path):
    with pytest.raises(UsageError, match="does not exist"):
        read(tmp_path / "labels.csv")
    (tmp_path / "labels.csv").write_text("url,gold\n")
    with pytest.raises(UsageError, match=r"cannot read .* as Parquet"):
        read(tmp_path / "labels.csv")
