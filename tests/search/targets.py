"""Call the commands on a target, and read back what it holds."""

import io
import json
import sqlite3
import subprocess
import sys
from contextlib import closing, redirect_stderr, redirect_stdout

from denoise import read_corpus
from denoise.cli import main
from tests.conftest import Outcome

FIELDS = ("url", "title", "site", "language", "page_type", "duplicate_of", "markdown")
# A sync that is killed at its nth SQL statement, with a cache so small that it has written to the disk by then.
_KILLED_SYNC = """
import itertools, os, signal, sqlite3, sys
from denoise.cli import main
from denoise.search import sqlite_sync

def connect(*arguments, connect=sqlite3.connect, **options):
    database = connect(*arguments, **options)
    database.set_trace_callback(trace)
    return database

def trace(statement, count=itertools.count(1)):
    if statement.startswith(sys.argv[1]) and next(count) == int(sys.argv[2]):
        os.kill(os.getpid(), signal.SIGKILL)

sqlite3.connect, sqlite_sync._CACHE_KB = connect, 1
main(["sync", *sys.argv[3:]])
"""


def call(*arguments):
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
        code = main([str(argument) for argument in arguments])
    return Outcome(code, out.getvalue(), err.getvalue())


def exported(run, table="documents"):
    rows = read_corpus(run, table=table).read_all().to_pylist()
    if table == "sections":
        return sorted((row["url"], row["section_index"], row["headings"], row["markdown"]) for row in rows)
    return sorted(tuple(row[name] for name in FIELDS) for row in rows)


class Target:
    def __init__(self, location):
        self.location = str(location)

    def sync(self, run, *options):
        """The counts of upserts, deletes and relinks."""
        outcome = call("sync", run, self.location, *options)
        assert outcome.code == 0, outcome.err
        return tuple(int(count.replace(",", "")) for count in outcome.out.split()[1:6:2])

    def search(self, query, *options):
        """Each hit's title, URL and snippet."""
        outcome = call("search", *options, "--", self.location, query)
        assert outcome.code == 0, outcome.err
        return [hit.split("\n") for hit in outcome.out.removesuffix("\n").split("\n\n") if hit]

    def found(self, query):
        return sorted(url for _, url, _ in self.search(query, "--limit=1000"))


class SQLiteFile(Target):
    def query(self, text):
        with closing(sqlite3.connect(self.location, isolation_level=None)) as database:
            return database.execute(text).fetchall()

    def documents(self):
        self.query("INSERT INTO words(words) VALUES ('integrity-check')")
        return sorted(self.query(f"SELECT {', '.join(FIELDS)} FROM documents"))

    def sections(self):
        columns = "url, section_index, headings, sections.markdown"
        rows = self.query(f"SELECT {columns} FROM sections LEFT JOIN documents ON documents.id = document")
        return sorted((url, number, json.loads(headings), markdown) for url, number, headings, markdown in rows)

    def sync_and_die(self, chance, run, *options):
        self.die_at("INSERT INTO words(rowid", chance.randint(1, 4), run, *options)

    def die_at(self, statement, count, run, *options):
        command = [sys.executable, "-c", _KILLED_SYNC, statement, str(count), run, self.location, *options]
        return subprocess.run(command, capture_output=True).returncode
