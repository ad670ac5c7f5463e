"""corpus/, export and takedowns, over nights in which things go wrong."""

import base64
import hashlib
import shutil
from datetime import timedelta

import pyarrow.parquet as pq
import pytest

from denoise import DenoiseError, read_corpus
from denoise.demo.warc import response_record, warc_record
from denoise.spark.corpus import MOST_SMALL_FILES, FileUse, files_to_rewrite
from denoise.store import corpus
from tests.spark.crawls import FIRST_DAY, page, replay, report, rows, snapshot
from tests.spark.frames import collected

pytestmark = pytest.mark.spark

SETTINGS = ["--set", "output.unchanged=false", "--set", "output.sections=true"]
DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday")


def url(number, site="a"):
    return f"https://{site}.example/{number}"


def html(number, site="a", edition=0):
    levels = "".join(f"<tr><td>{day} {number}<td>{number}.{len(day)}<td>{len(day) * number}" for day in DAYS)
    table = f"<table><tr><th>Day<th>Level (m)<th>Flow{levels}</table></div><div id"
    return page(f"{site}.example", number, edition=edition).html.replace("</div><div id", table).encode()


def date(day):
    return f"{FIRST_DAY + timedelta(days=day):%Y-%m-%dT%H:%M:%SZ}"


def digest(body):
    return {"WARC-Payload-Digest": f"sha1:{base64.b32encode(hashlib.sha1(body).digest()).decode()}"}


def whole(day, number, site="a", edition=0):
    body = html(number, site, edition)
    return warc_record("response", url(number, site), b"HTTP/1.1 200 OK\r\n\r\n" + body, digest(body), date(day))


def answer(day, number, status, site="a"):
    return response_record(url(number, site), b"", status=status, date=date(day))


def revisit(day, number, of):
    return warc_record(
        "revisit", url(number), b"", digest(html(of)) | {"WARC-Refers-To-Target-URI": url(of)}, date(day)
    )


NIGHTS = [
    [*(whole(0, number) for number in range(16)), *(whole(0, number, site) for number in range(4) for site in "bc")],
    [whole(1, 0), whole(1, 1, edition=1), answer(1, 2, "404"), revisit(1, 103, of=3), answer(1, 4, "410")]
    + [answer(1, number, "410", "c") for number in range(4)],
    [whole(2, 0), answer(2, 2, "304"), whole(2, 5), whole(2, 0, "b")],
]
TAKEN_DOWN = f"{url(1)}\n{url(4)}\n{url(5)}\nB.example\n"


@pytest.fixture(scope="module")
def nights(denoise, tmp_path_factory):
    """The last is first run with a mistaken selector, into a folder that is then copied to `mistaken`."""
    folder = tmp_path_factory.mktemp("corpus")
    (folder / "takedowns.txt").write_text(TAKEN_DOWN)

    def run(night, *more):
        (folder / f"{night}.warc").write_bytes(b"".join(NIGHTS[night]))
        previous = ["--previous", folder / str(night - 1)] * bool(night)
        outcome = denoise("run", folder / f"{night}.warc", "-o", folder / str(night), *previous, *SETTINGS, *more)
        assert outcome.code == 0, outcome.err

    run(0)
    run(1)
    run(2, "--set", "sites.a.example.drop=table")
    shutil.copytree(folder / "2", folder / "mistaken")
    run(2, "--overwrite", "--set", f"feed.takedowns={folder / 'takedowns.txt'}")
    return folder


@pytest.fixture(scope="module")
def exported(denoise, nights, tmp_path_factory):
    """From a copy of the last folder, with no other in reach."""
    folder = tmp_path_factory.mktemp("export")
    outcome = denoise("export", shutil.copytree(nights / "2", folder / "run"), "--output", folder / "all")
    assert outcome.code == 0, outcome.err
    return folder / "all"


def served(folder):
    return {row["url"]: (row["markdown"], row["duplicate_of"]) for row in rows(folder)}


def test_the_last_folder_alone_gives_what_the_feeds_gave(nights, exported):
    assert served(exported) == replay(nights / "0", nights / "1", nights / "2")
    assert served(exported).keys() == {url(number) for number in {*range(16), 103} - {1, 4, 5}}
    assert served(exported)[url(103)] == (served(exported)[url(3)][0], url(3))
    for part in ("tables", "sections"):
        assert {row["capture_id"] for row in rows(exported, part)} == {row["capture_id"] for row in rows(exported)}


def test_a_304_restores_a_document_with_its_parts(nights):
    [before] = [row for row in rows(nights / "0") if row["url"] == url(2)]
    [after] = [row for row in rows(nights / "2") if row["url"] == url(2)]
    assert after == before
    assert next(row for row in rows(nights / "0", "tables") if row["url"] == url(2)) in rows(nights / "2", "tables")


def test_an_overwriting_feed_is_right_whether_or_not_the_first_was_applied(nights, exported):
    assert replay(nights / "0", nights / "1", nights / "mistaken") != served(exported)
    assert replay(nights / "0", nights / "1", nights / "mistaken", nights / "2") == served(exported)
    first, second, mistaken, last = (report(nights / name) for name in ("0", "1", "mistaken", "2"))
    assert (last["previous_run_id"], last["overwritten_run_id"]) == (second["run_id"], mistaken["run_id"])
    assert last["chain_id"] == first["run_id"] != last["run_id"]


@pytest.mark.parametrize(("old", "new"), [("0", "2"), ("2", "1")])
def test_since_brings_an_index_forwards_or_back(denoise, nights, tmp_path, old, new):
    assert denoise("export", nights / new, "--since", nights / old, "--output", tmp_path).code == 0
    feeds = [nights / str(night) for night in range(3)]
    assert replay(*feeds[: int(old) + 1], tmp_path) == replay(*feeds[: int(new) + 1])
    assert len(rows(tmp_path)) == sum(row["action"] == "upsert" for row in rows(tmp_path, "changes")) < 10


@pytest.mark.parametrize("table", corpus.EXPORTED)
def test_read_corpus_gives_the_export(spark, nights, exported, table, monkeypatch):
    monkeypatch.setattr(corpus, "_ROWS_AT_ONCE", 1)
    assert sorted(read_corpus(nights / "2", table=table).read_all().to_pylist(), key=repr) == rows(exported, table)
    assert sorted(collected(read_corpus(nights / "2", spark, table=table)), key=repr) == rows(exported, table)


def test_a_night_shares_the_earlier_files_and_adds_only_what_changed(nights):
    [first] = (nights / "0/corpus").iterdir()
    assert first.samefile(nights / "1/corpus" / first.name)
    assert len(rows(nights / "1", "corpus")) == len(rows(nights / "0", "corpus")) + 2


def test_a_text_that_is_taken_down_is_nowhere_in_the_folder(nights):
    def decoded(run):
        tables = (repr(pq.read_table(file).to_pylist()) for file in run.rglob("*.parquet"))
        return " ".join([*tables, *(file.read_text("utf-8") for file in run.glob("report.*"))])

    pages = [html(1), html(1, edition=1), html(4), html(5), *(html(number, "b") for number in range(4))]
    sentences = [each.decode().split("<p>")[1].partition(",")[0] for each in pages]
    before, after = decoded(nights / "1"), decoded(nights / "2")
    assert [(sentence in before, sentence in after) for sentence in sentences] == [(True, False)] * len(pages)
    assert not {row["url"] for row in rows(nights / "2", "profiles/samples")} & {url(1), url(4), url(5), url(1, "b")}
    assert "b.example" not in {row["site"] for row in rows(nights / "2", "profiles/sites")}


def test_unchanged_pages_are_counted_and_shown(denoise, nights):
    facts = report(nights / "1")
    assert (facts["documents"]["total"], facts["documents"]["written"], facts["languages"]["en"]) == (2, 1, 2)
    assert url(0) in denoise("show", nights / "1", "--match", "/0").out


def test_the_reports_examples_of_a_deleted_site_can_be_explained(denoise, nights, tmp_path):
    [site] = report(nights / "1")["attention"]["sites"]
    assert (site["site"], site["problem"]) == ("c.example", "mostly deleted")
    for example in (site["examples"][0], url(103)):
        assert denoise("explain", nights / "1", example, "--output", tmp_path / "why.html").code == 0


def test_runs_that_do_not_belong_together_or_are_damaged_are_refused(denoise, nights, sample_run, tmp_path):
    def refusal(*arguments):
        outcome = denoise(*arguments)
        assert outcome.code == 2
        return outcome.err

    run, out = shutil.copytree(nights / "1", tmp_path / "run"), tmp_path / "out"
    before = snapshot(run)
    assert "another chain" in refusal("export", run, "--since", sample_run, "-o", out)
    assert "another chain" in refusal("run", nights / "1.warc", "-o", run, "--overwrite", "--previous", sample_run)
    assert "does not exist" in refusal("export", run, "--since", tmp_path / "none", "-o", out)
    assert "not an export" in refusal("export", nights / "0", "-o", run, "--overwrite")
    assert "no file" in refusal("run", nights / "1.warc", "-o", out, "--set", "feed.takedowns=none.txt")
    assert snapshot(run) == before
    part = max((run / "corpus").iterdir(), key=lambda file: file.stat().st_size)
    part.write_bytes(bytes(part.stat().st_size))
    assert "is cut off" in refusal("export", run, "-o", out)
    part.unlink()
    assert "is missing" in refusal("run", nights / "2.warc", "-o", out, "--previous", run)
    with pytest.raises(DenoiseError, match="is missing"):
        read_corpus(run)
    assert not out.exists()


def test_the_deadest_files_are_rewritten_until_little_is_dead():
    files = {"old": FileUse(100, 0.5), "older": FileUse(100, 0.6), "new": FileUse(300, 0.1), "void": FileUse(1, 1)}
    assert files_to_rewrite(files, small_bytes=0) == {"older", "void"}
    assert files_to_rewrite({"new": FileUse(300, 0.1), "listed": FileUse(9, 0.01, True)}, 0) == {"listed"}


def test_small_files_are_merged_when_they_are_many():
    files = {str(size): FileUse(size) for size in range(1, MOST_SMALL_FILES + 1)}
    assert files_to_rewrite(files, small_bytes=100) == set()
    assert files_to_rewrite(files | {"last": FileUse(99)}, 100) == {str(size) for size in range(1, 13)}
