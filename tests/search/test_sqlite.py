import os
import random
import re
import resource
import signal
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from denoise.search import sqlite, sqlite_sync
from scripts.made_up_runs import Entry, write_run
from tests.search.promises import FERRY, PAGES, TEA, Promises
from tests.search.targets import SQLiteFile, call, exported

# FTS5 stores a word without the beginning that it shares with the word before it, so only the end is looked for.
SECRET = Entry("https://a.example/secret", "The witness is called zzqxjkvwq. " * 300, "zzqxjkvwq")
TRACE = b"qxjkvwq"
NOBODY = 65534


@pytest.fixture
def target(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite, "LOCK_SECONDS", 0.05)
    return SQLiteFile(tmp_path / "search #1?.db")


def bulky(count, night=0):
    words = random.Random(night)
    texts = (" ".join(f"w{words.randrange(10**6)}" for _ in range(300)) for _ in range(count))
    return [Entry(f"https://bulk.example/{number}", text, night=night) for number, text in enumerate(texts)]


def has_trace(target):
    file = Path(target.location)
    return any(TRACE in each.read_bytes() for each in file.parent.iterdir() if each.name.startswith(file.name))


class TestSQLite(Promises):
    pass


def test_readers_see_the_last_night_until_the_next_is_whole(target, tmp_path, monkeypatch):
    target.sync(write_run(tmp_path / "1", [FERRY, *bulky(50)]))
    seen, insert = [], sqlite_sync._insert

    def insert_and_look(*arguments):
        seen.append((target.query("SELECT count(*) FROM documents"), target.found("ferry")))
        return insert(*arguments)

    monkeypatch.setattr(sqlite_sync, "_insert", insert_and_look)
    monkeypatch.setattr(sqlite_sync, "_CACHE_KB", 1)
    target.sync(write_run(tmp_path / "2", bulky(20, night=1)))
    assert seen == [([(51,)], [FERRY.url])] * 20
    assert target.found("ferry") == []


def test_a_killed_sync_leaves_the_last_night(target, tmp_path):
    first, second = write_run(tmp_path / "1", bulky(50)), write_run(tmp_path / "2", bulky(40, night=1))
    assert target.die_at("COMMIT", 1, first) == -signal.SIGKILL
    assert target.sync(first, "--dry-run") == target.sync(first) == (50, 0, 0)
    assert target.die_at("COMMIT", 1, second) == -signal.SIGKILL
    assert target.documents() == exported(first)


@pytest.mark.parametrize("options", [[], ["--sections"]])
@pytest.mark.parametrize("story", ["listed", "deleted before", "no longer listed", "listed again"])
def test_a_text_that_is_taken_down_leaves_no_trace(target, tmp_path, story, options):
    others = bulky(30)
    if story == "listed again":
        target.sync(write_run(tmp_path / "0", others, takedowns="list"), *options)
    target.sync(write_run(tmp_path / "1", [SECRET, *others]), *options)
    if story in ("deleted before", "listed again"):
        target.sync(write_run(tmp_path / "2", others), *options)
    assert has_trace(target)
    told = {"taken_down": [SECRET.url]} if story == "no longer listed" else {"takedowns": "list"}
    # While another program has the file open, closing it does not remove the log.
    with closing(sqlite3.connect(target.location)) as idle:
        idle.execute("SELECT count(*) FROM documents").fetchall()
        target.sync(last := write_run(tmp_path / "3", others, **told), *options)
        assert not has_trace(target)
    assert target.documents() == exported(last)
    assert "erase" not in call("sync", last, target.location, *options).err


@pytest.mark.parametrize("obstacle", ["kill", "reader"])
def test_an_erasure_that_is_cut_short_is_finished_by_the_next_sync(target, tmp_path, obstacle):
    target.sync(write_run(tmp_path / "1", [SECRET, FERRY]))
    run = write_run(tmp_path / "2", [FERRY], taken_down=[SECRET.url])
    if obstacle == "kill":
        assert target.die_at("INSERT INTO words(words)", 1, run) == -signal.SIGKILL
    else:
        with closing(sqlite3.connect(target.location)) as reader:
            reader.execute("BEGIN").execute("SELECT count(*) FROM documents").fetchall()
            assert call("sync", run, target.location).code == 5
    assert target.sync(run) == (0, 0, 0)
    assert not has_trace(target)


def test_a_locked_file_is_reported_and_can_still_be_read(target, tmp_path):
    target.sync(write_run(tmp_path / "1", [FERRY]))
    run = write_run(tmp_path / "2", [TEA])
    with closing(sqlite3.connect(target.location)) as writer:
        writer.execute("BEGIN IMMEDIATE")
        outcome = call("sync", run, target.location)
        assert (outcome.code, "locked" in outcome.err) == (5, True)
        assert (target.found("ferry"), target.sync(run, "--dry-run")) == ([FERRY.url], (1, 1, 0))
    assert target.sync(run) == (1, 1, 0)


def test_a_full_disk_is_reported_and_changes_nothing(target, tmp_path):
    first, second = write_run(tmp_path / "1", PAGES), write_run(tmp_path / "2", bulky(200))
    target.sync(first)
    done = subprocess.run(
        [sys.executable, "-B", "-m", "denoise", "sync", second, target.location],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000)),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, "no room" in done.stderr) == (6, True)
    assert target.documents() == exported(first)
    assert target.sync(second) == (200, 5, 0)


@pytest.mark.parametrize("content", ["CREATE TABLE documents(url)", "CREATE TABLE notes(text)", "text", "later"])
def test_a_file_that_is_not_ours_is_left_as_it_is(target, tmp_path, content):
    run, file = write_run(tmp_path / "1", PAGES), Path(target.location)
    if content == "text":
        file.write_text("A shopping list")
    elif content == "later":
        target.sync(run)
        target.query("PRAGMA user_version = 99")
    else:
        target.query(content)
    before = file.read_bytes()
    assert call("sync", run, file, "--switch-chain").code == call("search", file, "ferry").code == 7
    assert file.read_bytes() == before


def test_a_table_that_the_user_adds_stays(target, tmp_path):
    target.sync(write_run(tmp_path / "1", PAGES))
    for name in ("notes", "plan", "served"):
        target.query(f"CREATE TABLE {name} AS SELECT 'mine' AS text")
    target.sync(write_run(tmp_path / "2", [TEA], takedowns="list"))
    assert target.query("SELECT * FROM notes, plan, served") == [("mine",) * 3]


def test_a_place_that_cannot_hold_a_file_is_reported(tmp_path):
    run = write_run(tmp_path / "1", PAGES)
    places = (tmp_path, tmp_path / "no/folder.db", "s3://bucket/search.db")
    assert [call("sync", run, place).code for place in places] == [4, 4, 2]


def test_a_damaged_run_changes_nothing(target, tmp_path):
    target.sync(first := write_run(tmp_path / "1", PAGES))
    (write_run(tmp_path / "2", [TEA]) / "index/part.parquet").unlink()
    assert call("sync", tmp_path / "2", target.location).code == 2
    assert target.documents() == exported(first)


def test_neither_command_loads_spark_and_search_loads_nothing_heavy(target, tmp_path):
    def imports(*arguments):
        command = [sys.executable, "-Ximporttime", "-m", "denoise", *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=True).stderr

    assert "pyspark" not in imports("sync", write_run(tmp_path / "1", PAGES), target.location)
    assert not re.search("pyarrow|numpy|pydantic|rich|jieba|opensearchpy", imports("search", target.location, "ferry"))


def test_an_index_is_searched_in_a_folder_that_cannot_be_written(tmp_path):
    # Another user cannot enter pytest's folders, and root may write anywhere.
    with tempfile.TemporaryDirectory() as folder:
        target, user = SQLiteFile(Path(folder, "search.db")), os.geteuid()
        target.sync(write_run(tmp_path / "1", PAGES))
        expected = target.search("ferry")
        Path(folder).chmod(0o555)
        os.seteuid(user or NOBODY)
        try:
            assert target.search("ferry") == expected != []
        finally:
            os.seteuid(user)


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    folder = tmp_path_factory.mktemp("filled")
    target = SQLiteFile(folder / "search.db")
    target.sync(write_run(folder / "1", PAGES))
    return target


@given(st.text(st.one_of(st.characters(), st.sampled_from("\"'*^:(){}-+ 茶，")), max_size=30))
def test_no_query_is_an_error(filled, query):
    assert call("search", filled.location, f"ferry {query}").code == 0


@given(st.data())
def test_any_stretch_of_chinese_is_found(filled, data):
    sentence = TEA.text.partition("。")[0]
    start = data.draw(st.integers(0, len(sentence) - 1))
    assert TEA.url in filled.found(sentence[start : data.draw(st.integers(start + 1, len(sentence)))])
