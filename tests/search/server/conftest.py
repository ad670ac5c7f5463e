"""A real OpenSearch on loopback, and a proxy before it that can fail on cue."""

import json
import subprocess
import tempfile
import time
import uuid
from http.client import HTTPConnection
from pathlib import Path

import pytest

from tests.cluster.standalone import PROJECT, free_port
from tests.search.listener import listening
from tests.search.targets import FIELDS, Target, call


class Server:
    def __init__(self, folder):
        self._folder, self.port = folder, free_port()

    def start(self):
        with (self._folder / "log").open("a") as log:
            command = [PROJECT / "scripts/opensearch.sh", self._folder, str(self.port)]
            self._process = subprocess.Popen(command, stdout=log, stderr=log)

    def wait(self):
        deadline = time.monotonic() + 300
        while (self.ask("GET", "/_cluster/health?wait_for_status=yellow") or [None])[0] != 200:
            assert self._process.poll() is None and time.monotonic() < deadline, (self._folder / "log").read_text()
            time.sleep(0.5)

    def kill(self):
        self._process.kill()
        self._process.wait()

    def ask(self, method, path, body=None):
        """The status and the answer; None if the server is down."""
        connection = HTTPConnection("127.0.0.1", self.port)
        try:
            content = json.dumps(body) if isinstance(body, dict) else body
            connection.request(method, path, content, {"Content-Type": "application/json"})
            response = connection.getresponse()
            return response.status, json.loads(response.read() or "{}")
        except ConnectionError:
            return None
        finally:
            connection.close()


class ServerIndex(Target):
    def __init__(self, server):
        self.server, self.name = server, uuid.uuid4().hex
        # Given a bulk request's path and body, it answers in the server's place.
        self.on_bulk = None
        self.logins = set()

    def relay(self, request, body):
        self.logins.add(request.headers["Authorization"])
        if self.on_bulk and "/_bulk" in request.path:
            return self.on_bulk(request.path, body)
        return self.server.ask(request.command, request.path, body)

    def ask(self, method, path="", body=None):
        status, answer = self.server.ask(method, f"/{self.name}{path}", body)
        assert status < 300, answer
        return answer

    def items(self, query=None):
        answer = self.ask("POST", "/_search", {"size": 10_000, "query": query or {"match_all": {}}})
        return [hit["_source"] for hit in answer["hits"]["hits"]]

    def documents(self):
        return sorted(tuple(item[name] for name in FIELDS) for item in self.items())

    def sections(self):
        found = self.items({"exists": {"field": "section_index"}})
        return sorted((item["url"], item["section_index"], item["headings"], item["markdown"]) for item in found)

    def sync_and_die(self, chance, run, *options):
        """The server gets some of the operations of each request, and the sync gets no further."""

        def deliver_some(path, body):
            lines, operations = iter(body.splitlines(keepends=True)), []
            for line in lines:
                operations.append(line if line.startswith(b'{"delete"') else line + next(lines))
            self.server.ask("POST", path, b"".join(each for each in operations if chance.random() < 0.6))
            return 500, {}

        self.on_bulk = deliver_some
        outcome = call("sync", run, self.location, *options)
        self.on_bulk = None
        return outcome.code == 1


@pytest.fixture(scope="session")
def server():
    # The server's user cannot enter pytest's folders.
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        Path(folder).chmod(0o755)
        patch.setenv("OPENSEARCH_JAVA_OPTS", "-XX:TieredStopAtLevel=1")
        server = Server(Path(folder))
        server.start()
        try:
            server.wait()
            yield server
        finally:
            server.kill()


@pytest.fixture
def target(server, spark):
    index = ServerIndex(server)
    with listening(index.relay) as url:
        index.location = f"{url}/{index.name}"
        yield index
