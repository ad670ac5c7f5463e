"""The client's side, against scripted answers. server/ has the tests with a real OpenSearch."""

import base64
import json
import logging
import socket
import ssl
import subprocess
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from denoise.errors import TargetFullError, TargetLockedError, TargetUnreachableError
from denoise.search import opensearch
from denoise.search.opensearch import Index
from denoise.search.opensearch_sync import ID_PREFIXES, id_range, send
from tests.search.listener import listening
from tests.search.targets import call

DELETES = [{"action": "delete", "doc_id": name, "place": [name]} for name in "abcd"]
NO_WAITS = (0,) * 4


def ids_in(body):
    return "".join(json.loads(line)["delete"]["_id"] for line in body.splitlines())


def items(*outcomes):
    """Each is a status, or a status with an error's type and reason."""
    full = [outcome if isinstance(outcome, tuple) else (outcome,) for outcome in outcomes]
    errors = [{"error": {"type": each[1], "reason": each[2]}} if each[1:] else {} for each in full]
    return 200, {"items": [{"delete": {"status": each[0]} | error} for each, error in zip(full, errors, strict=True)]}


def test_only_the_items_that_met_a_busy_server_are_sent_again():
    busy, bad = (429, "rejected_execution_exception", "queue is full"), (400, "mapper_parsing_exception", "no")
    replies, received = [(429, {}), None, items(404, busy, bad, busy), (503, {}), items(200, busy), items(200)], []

    def answer(_, body):
        received.append(ids_in(body))
        return replies.pop(0)

    with listening(answer) as url:
        refusals = send(Index(url, "pages", NO_WAITS), DELETES)
    assert received == ["abcd", "abcd", "abcd", "bd", "bd", "d"]
    assert (refusals.documents, refusals.examples) == (1, ["c: mapper_parsing_exception: no"])


def test_a_request_that_times_out_is_repeated():
    repeated, received = threading.Event(), []

    def answer(_, body):
        received.append(ids_in(body))
        if len(received) == 1:
            repeated.wait(30)
        repeated.set()
        return items(200, 200, 200, 200)

    with listening(answer) as url:
        assert send(Index(url, "pages", NO_WAITS, timeout=0.3), DELETES).documents == 0
    assert received[:2] == ["abcd", "abcd"]


def test_a_request_that_is_too_large_is_halved_down_to_the_item_at_fault():
    taken = []

    def answer(_, body):
        if "c" in ids_in(body):
            return 413, {}
        taken.extend(ids_in(body))
        return items(*[200] * len(ids_in(body)))

    with listening(answer) as url:
        assert send(Index(url, "pages", NO_WAITS), DELETES).documents == 1
    assert taken == ["a", "b", "d"]


@pytest.mark.parametrize(
    ("outcome", "error"),
    [
        ((429, "rejected_execution_exception", "queue is full"), TargetUnreachableError),
        ((429, "cluster_block_exception", "blocked by: [TOO_MANY_REQUESTS/12/disk usage exceeded"), TargetFullError),
        ((403, "cluster_block_exception", "blocked by: [FORBIDDEN/8/index write (api)];"), TargetLockedError),
    ],
)
def test_a_fault_of_the_whole_index_ends_the_sync(outcome, error):
    with listening(lambda *_: items(*[outcome] * 4)) as url, pytest.raises(error):
        send(Index(url, "pages", NO_WAITS), DELETES)


def test_a_server_that_does_not_answer_is_reported_before_spark_starts(tmp_path, monkeypatch):
    monkeypatch.setattr(opensearch, "RETRY_WAITS", NO_WAITS)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}/pages"
        for outcome in (call("sync", tmp_path, url), call("search", url, "ferry")):
            assert (outcome.code, "does not answer" in outcome.err, "start" in outcome.err) == (4, True, False)


@pytest.mark.parametrize("reply", [(200, {"pages": {"mappings": {}}}), (200, []), (404, {}), (200, None)])
def test_what_is_not_our_index_is_only_looked_at(tmp_path, reply):
    methods = []
    with listening(lambda request, _: methods.append(request.command) or reply) as url:
        assert call("sync", tmp_path, f"{url}/pages").code == call("search", f"{url}/pages", "ferry").code == 7
    assert methods == ["GET", "GET"]


@pytest.mark.parametrize("verb", ["sync", "search"])
def test_tls_is_verified_and_the_password_is_sent_but_never_shown(tmp_path, monkeypatch, caplog, verb):
    key, certificate, logins = tmp_path / "key.pem", tmp_path / "certificate.pem", []
    command = "openssl req -x509 -nodes -newkey ed25519 -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*command.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    monkeypatch.setenv("OPENSEARCH_USERNAME", "reader")
    monkeypatch.setenv("OPENSEARCH_PASSWORD", "hunter2")
    caplog.set_level(logging.DEBUG)
    with listening(lambda request, _: logins.append(request.headers["Authorization"]) or (401, {}), tls) as url:
        arguments = (verb, tmp_path, f"{url}/pages") if verb == "sync" else (verb, f"{url}/pages", "ferry")
        untrusted = call(*arguments)
        assert (untrusted.code, "OPENSEARCH_CA_CERTS" in untrusted.err, logins) == (4, True, [])
        monkeypatch.setenv("OPENSEARCH_CA_CERTS", str(certificate))
        denied = call(*arguments)
        monkeypatch.setenv("OPENSEARCH_CA_CERTS", str(tmp_path / "missing.pem"))
        assert call(*arguments).code == 2
    login = base64.b64encode(b"reader:hunter2").decode()
    assert (denied.code, "denies access" in denied.err, logins) == (4, True, [f"Basic {login}"])
    assert not any(secret in untrusted.err + denied.err + caplog.text for secret in ("hunter2", login))


@pytest.mark.parametrize(
    "form",
    ["me:hunter2@{}/pages", "{}/pages?key=hunter2", "{}", "{}/", "{}/_all", "{}/a,b", "{}/a%2A", "{}/..", "{}x/a"],
)
def test_a_url_that_is_not_one_plain_index_is_refused_unseen(tmp_path, form):
    requests = []
    with listening(lambda request, _: requests.append(request)) as url:
        outcome = call("sync", tmp_path, "http://" + form.format(url.removeprefix("http://")))
    assert (outcome.code, "hunter2" in outcome.err, requests) == (2, False, [])


def test_a_url_keeps_its_prefix_and_its_schemes_port():
    assert str(Index.at("http://search.example/proxy/pages/")) == "http://search.example:80/proxy/pages"
    assert Index.at("https://[::1]:9200/%E7%BD%91%E9%A1%B5") == Index("https://[::1]:9200", "网页")


@given(st.integers(1, 5000), st.sampled_from([0, 2**127, 2**128 - 1]) | st.integers(0, 2**128 - 1))
def test_each_id_is_in_the_range_that_its_digits_give_and_not_in_the_next(count, number):
    own = (number >> 96) * count // ID_PREFIXES
    ranges = {each: id_range(each, count) for each in (own - 1, own, own + 1) if 0 <= each < count}
    assert [each for each, (first, end) in ranges.items() if first <= f"{number:032x}" < end] == [own]
