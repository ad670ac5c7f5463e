"""scripts/test_opensearch.sh runs these."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from denoise.search import opensearch_sync
from denoise.search.opensearch import Index
from scripts.made_up_runs import Entry, write_run
from tests.cluster.standalone import PROJECT
from tests.search.promises import CITY, FERRY, PAGES, TEA, Promises
from tests.search.targets import call, exported

pytestmark = pytest.mark.spark


class TestOpenSearch(Promises):
    pass


def test_a_sync_outlasts_a_crash_and_restart_of_the_server(target, server, tmp_path):
    run = write_run(tmp_path / "1", [Entry(f"https://a.example/{number}", f"Page {number}") for number in range(7000)])
    requests = []

    def crash_once(path, body):
        requests.append(path)
        if len(requests) == 2:
            server.kill()
            server.start()
        return server.ask("POST", path, body)

    target.on_bulk = crash_once
    assert target.sync(run) == (7000, 0, 0)
    assert len(requests) > 4
    assert target.documents() == exported(run)


def test_what_the_index_holds_is_read_across_pages(target, tmp_path, monkeypatch):
    target.sync(write_run(tmp_path / "1", PAGES), "--sections")
    monkeypatch.setattr(opensearch_sync, "PAGE_ITEMS", 1)
    held = list(opensearch_sync.held_between(Index.at(target.location), "0", "g"))
    assert sorted(len(document.place) for document in held) == [1, 1, 2, 2, 2]
    assert {document.version for document in held} == {item["version"] for item in target.items()}


def test_many_tasks_share_the_comparison(target, tmp_path, monkeypatch):
    monkeypatch.setattr("denoise.spark.sync._ITEMS_PER_TASK", 100)
    pages = [Entry(f"https://a.example/{number}", f"Page {number}") for number in range(300)]
    target.sync(write_run(tmp_path / "1", pages))
    later = write_run(tmp_path / "2", [*pages[:5], pages[5]._replace(text="New", night=1)], outdated=pages[5:])
    assert target.sync(later) == (1, 294, 0)
    assert target.documents() == exported(later)


def test_a_refused_document_is_reported_and_the_rest_go_on(target, tmp_path):
    # Lucene takes no term of this length.
    outcome = call(
        "sync", write_run(tmp_path / "1", [FERRY, TEA._replace(language="x" * 40_000), CITY]), target.location
    )
    assert (outcome.code, "refused 1 documents" in outcome.err, TEA.url in outcome.out) == (8, True, True)
    assert [document[0] for document in target.documents()] == [FERRY.url, CITY.url]
    assert target.sync(write_run(tmp_path / "2", [FERRY, TEA, CITY])) == (1, 0, 0)


@pytest.mark.parametrize(("block", "code"), [("write", 5), ("read_only", 5), ("closed", 5), ("full", 6)])
def test_a_blocked_index_has_its_exit_code_and_a_rerun_completes_it(target, server, tmp_path, block, code):
    def set_block(is_on):
        if block == "closed":
            target.ask("POST", "/_close" if is_on else "/_open")
        elif block == "full":
            # The server sets this block when its disk fills. Watching the disk, it would lift it at once.
            watch = {"cluster.routing.allocation.disk.threshold_enabled": not is_on}
            server.ask("PUT", "/_cluster/settings", {"transient": watch})
            target.ask("PUT", "/_settings", {"index.blocks.read_only_allow_delete": is_on})
        else:
            target.ask("PUT", "/_settings", {f"index.blocks.{block}": is_on})

    target.sync(write_run(tmp_path / "1", [FERRY]))
    set_block(True)
    outcome = call("sync", run := write_run(tmp_path / "2", PAGES), target.location)
    set_block(False)
    assert outcome.code == code, outcome.err
    target.sync(run)
    assert target.documents() == exported(run)


def test_an_index_that_is_not_ours_is_left_as_it_is(target, tmp_path):
    target.ask("PUT", "/_doc/1?refresh", {"doc_id": "1", "text": "mine"})
    before = target.ask("GET"), target.items()
    assert call("sync", write_run(tmp_path / "1", PAGES), target.location, "--switch-chain").code == 7
    assert (target.ask("GET"), target.items()) == before


def test_an_alias_stands_for_its_index_and_the_fields_filter(target, tmp_path):
    target.sync(write_run(tmp_path / "1", [FERRY]))
    target.ask("PUT", f"/_alias/{target.name}-alias")
    target.location += "-alias"
    assert target.sync(write_run(tmp_path / "2", [FERRY, TEA._replace(language="zh", price="19.90"), CITY])) == (
        2,
        0,
        0,
    )
    terms = [{"term": pair} for pair in ({"site": "c.example"}, {"language": "zh"}, {"page_type": "article"})]
    terms += [{"term": {"currency": "EUR"}}, {"term": {"availability": "InStock"}}, {"range": {"price": {"lt": 20}}}]
    found = target.items({"bool": {"filter": [*terms, {"range": {"published": {"gte": "2026-01-01"}}}]}})
    assert [item["url"] for item in found] == [TEA.url]


def test_spark_submit_syncs_with_the_credentials_of_its_environment(target, tmp_path):
    environment = {name: value for name, value in os.environ.items() if "SPARK" not in name}
    environment |= {"PYSPARK_PYTHON": sys.executable, "SPARK_LOCAL_IP": "127.0.0.1"}
    environment |= {"OPENSEARCH_USERNAME": "writer", "OPENSEARCH_PASSWORD": "hunter2"}
    run = write_run(tmp_path / "1", PAGES)
    submit = [Path(sys.executable).with_name("spark-submit"), "--master", "local[2]", PROJECT / "jobs/sync.py"]
    done = subprocess.run([*submit, run, target.location], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert target.documents() == exported(run)
    assert (target.logins, "hunter2" in done.stdout + done.stderr) == ({"Basic d3JpdGVyOmh1bnRlcjI="}, False)
