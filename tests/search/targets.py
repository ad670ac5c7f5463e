"""Call the commands on a target, and read back what it holds."""

import io
import itertools
import json
import multiprocessing
import os
import signal
import sqlite3
from contextlib import closing, redirect_stderr, redirect_stdout

from denoise import read_corpus
from denoise.cli import main
from denoise.search import sqlite_sync
from tests.conftest import Outcome

OFFER = ("price", "currency", "availability")
FIELDS = ("url", "title", "site", "language", "page_type", "duplicate_of", *OFFER, "markdown")
# Its processes begin with their imports done.
_PROCESSES = multiprocessing.get_context("forkserver")
_PROCESSES.set_forkserver_preload([__name__])


def _sync_until_killed(statement, count, arguments):
    """The cache is so small that the sync has written to the disk by then."""
    connect, seen = sqlite3.connect, itertools.count(1)

    def trace(text):
        if text.startswith(statement) and next(seen) == count:
            os.kill(os.getpid(), signal.SIGKILL)

    def traced(*arguments, **options):
        database = connect(*arguments, **options)
        database.set_trace_callback(trace)
        return database

    sqlite3.connect, sqlite_sync._CACHE_KB = traced, 1
    call("sync", *arguments)


def call(*arguments):
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
        code = main([str(argument) for argument in arguments])
    return Outcome(code, out.getvalue(), err.getvalue())


def exported(run, table="documents"):
    rows = read_corpus(run, table=table).read_all().to_pylist()
    if table == "sections":
        return sorted((row["url"], row["section_index"], row["headings"], row["markdown"]) for row in rows)
    for row in rows:
        row |= dict.fromkeys(OFFER) | (row["product"] or {})
        row["price"] = row["price"] and float(row["price"])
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
        outcome = call("search", self.location, *options, query)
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
        """Whether it died, which it does not if there is too little to do."""
        return self.die_at("INSERT INTO words(rowid", chance.randint(1, 4), run, *options) == -signal.SIGKILL

    def die_at(self, statement, count, run, *options):
        arguments = (statement, count, [run, self.location, *options])
        process = _PROCESSES.Process(target=_sync_until_killed, args=arguments)
        process.start()
        process.join()
        return process.exitcode
