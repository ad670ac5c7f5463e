import gzip
from pathlib import Path

import pytest

from denoise.config import Config
from denoise.crawl.listing import list_inputs
from denoise.errors import UsageError
from tests.crawl.files import page_records, saved

NAMES = ["a/1.warc", "a/2.warc.gz", "a/deep/3.warc", "b [new]/é 4.warc"]


@pytest.fixture
def root(tmp_path: Path) -> Path:
    for name in [*NAMES, "a/_SUCCESS", "a/.1.warc.crc", "a/_temporary/5.warc"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        saved(tmp_path, page_records(1)[0], name)
    return tmp_path


def listed(root: Path, *inputs: object) -> list[str]:
    return [file.uri.removeprefix(f"{root}/") for file in list_inputs(list(map(str, inputs)), Config())]


def test_folder_is_read_to_any_depth_without_hidden_files(root: Path) -> None:
    assert listed(root, root) == NAMES


@pytest.mark.parametrize(
    ("pattern", "found"),
    [("a/*.warc", [0]), ("*/?.warc*", [0, 1]), ("**/*.warc", [0, 2, 3]), ("[a]/d*", [2]), ("b [new]", [3])],
)
def test_glob_matches_as_in_a_shell(root: Path, pattern: str, found: list[int]) -> None:
    assert listed(root, f"{root}/{pattern}") == [NAMES[index] for index in found]


def test_file_named_in_several_ways_is_read_once(root: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(root)
    (root / "link.warc").symlink_to(root / NAMES[0])
    assert listed(root, (root / NAMES[3]).as_uri(), "a/../a/", NAMES[0], "link.warc", NAMES[3]) == NAMES


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("compress", [bytes, gzip.compress])
def test_list_of_paths_is_read_as_people_save_it(root: Path, encoding: str, compress) -> None:
    text = f'# tonight\r\n\r\n  {NAMES[0]} \r\n"{root / NAMES[3]}"\r\na/deep'
    assert listed(root, saved(root, compress(text.encode(encoding)), "tonight")) == [NAMES[0], NAMES[2], NAMES[3]]


def test_listed_paths_may_start_above_the_list_as_common_crawls_do(root: Path) -> None:
    assert listed(root, saved(root, gzip.compress(b"a/1.warc\n"), "a/deep/warc.paths.gz")) == [NAMES[0]]


@pytest.mark.parametrize("line", ["plain/*", "dt=2027-01-02", "my crawl", "新闻", "file:{root}/plain"])
def test_list_is_followed_whatever_its_lines_look_like(tmp_path: Path, line: str) -> None:
    folder = tmp_path / line.removesuffix("/*").rpartition("/")[2]
    folder.mkdir()
    saved(folder, page_records(1)[0], "part-0")
    assert listed(tmp_path, saved(tmp_path, line.format(root=tmp_path).encode(), "night")) == [f"{folder.name}/part-0"]


def test_cut_off_list_is_an_error(root: Path) -> None:
    with pytest.raises(UsageError, match="cut off"):
        listed(root, saved(root, gzip.compress(b"a/1.warc\n")[:-4], "warc.paths.gz"))


@pytest.mark.parametrize("scheme", ["file:", "file://", "file://localhost"])
def test_uri_may_hold_wildcards_and_spaces(root: Path, scheme: str) -> None:
    assert listed(root, f"{scheme}{root}/a/[0-9].war?", f"{scheme}{root}/b [new]") == [NAMES[0], NAMES[3]]


def test_list_that_names_a_missing_file_is_an_error(root: Path) -> None:
    with pytest.raises(UsageError, match=r"a/9\.warc' does not exist"):
        listed(root, saved(root, b"a/1.warc\na/9.warc\n", "tonight"))


def test_other_text_is_no_list(root: Path) -> None:
    assert listed(root, saved(root, b"Notes\n***\n~me\nhttps://site.example/\n" + b"word " * 99, "notes.txt")) == [
        "notes.txt"
    ]


@pytest.mark.parametrize(
    ("name", "message"),
    [("gone", "does not exist"), ("", "does not exist"), ("*.arc", "no file matches"), ("empty", "holds no files")],
)
def test_missing_input_is_named(root: Path, name: str, message: str, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(root)
    (root / "empty").mkdir()
    with pytest.raises(UsageError, match=message):
        listed(root, NAMES[0], name)


@pytest.mark.parametrize("uri", ["tape://crawl.warc", "dbfs:/crawl"])
def test_unknown_scheme_names_the_known_ones(uri: str) -> None:
    with pytest.raises(UsageError, match="s3://"):
        list_inputs([uri], Config())


def test_an_output_folder_among_the_input_is_not_input(root: Path) -> None:
    before = list_inputs([str(root)], Config())
    (root / "out").mkdir()
    (root / "out" / "report.json").write_text("{}")
    assert list_inputs([str(root)], Config(), outside=[f"{root}/out/"]) == before
    with pytest.raises(UsageError, match="inside the output"):
        list_inputs([str(root / "out")], Config(), outside=[str(root / "out")])
