"""Two nights of real wget, and the search index that `denoise sync` keeps from them."""

import re
import shutil
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import quote, unquote

import pytest

from tests.search.targets import SQLiteFile
from tests.spark.crawls import page, report, rows

pytestmark = [pytest.mark.spark, pytest.mark.skipif(not shutil.which("wget"), reason="wget is not on PATH")]

# Only its data has the price.
PRODUCT = re.sub(
    "<title>(.*?)</title>",
    r'\g<0><script type="application/ld+json">{"@context": "https://schema.org", "@type": "Product", "name": "\1",'
    '"offers": {"@type": "Offer", "price": "19.90", "priceCurrency": "EUR"}}</script>',
    page("a", 9).html,
)
FIRST = {f"/{number}": (200, page("a", number).html) for number in range(8)} | {"/渡轮": (200, page("a", 8).html)}
FIRST["/kettle"] = (200, PRODUCT)
SECOND = FIRST | {
    "/kettle": (200, PRODUCT.replace("19.90", "24.50")),
    "/0": (404, "Not found"),
    "/1": (301, "/moved"),
    "/moved": FIRST["/1"],
    "/2": (200, page("a", 2, edition=1).html),
    "/3": (200, FIRST["/3"][1].replace("<head>", '<head><meta name="robots" content="noindex">')),
    "/4": (503, "Back soon"),
    "/5": (200, "<title>Just a moment...</title><p>Checking your browser. Please enable JavaScript and cookies."),
}


class Site(BaseHTTPRequestHandler):
    def do_GET(self):
        status, text = self.server.pages[unquote(self.path)]
        self.send_response(status)
        self.send_header(*(("Location", text) if status == 301 else ("Content-Type", "text/html; charset=utf-8")))
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Site) as listening:
        threading.Thread(target=listening.serve_forever, daemon=True).start()
        yield listening
        listening.shutdown()


def test_a_synced_index_stays_right_over_two_crawls(denoise, server, tmp_path):
    host = f"http://127.0.0.1:{server.server_port}"
    index = SQLiteFile(tmp_path / "search.db")
    for night, pages, wget, options in (
        ("1", FIRST, [], []),
        ("2", SECOND, ["--warc-dedup=1.cdx"], ["--previous", tmp_path / "1", "--set", "output.unchanged=false"]),
    ):
        server.pages = pages
        command = ["wget", "--no-proxy", "--no-config", "-q", "--tries=1", "-O", "pages", "--warc-cdx", *wget]
        subprocess.run([*command, f"--warc-file={night}", *(host + quote(path) for path in FIRST)], cwd=tmp_path)
        outcome = denoise("run", tmp_path / f"{night}.warc.gz", "--output", tmp_path / night, *options)
        assert outcome.code == 0, outcome.err
        index.sync(tmp_path / night)

    assert report(tmp_path / "2")["records"]["skipped_by_reason"]["revisit"] == 3
    changes = {
        row["url"].removeprefix(host): (row["reason"], row["moved_to"]) for row in rows(tmp_path / "2", "changes")
    }
    assert changes == {
        "/0": ("gone", None),
        "/1": ("moved", f"{host}/moved"),
        "/moved": ("new", None),
        "/2": ("text", None),
        "/3": ("noindex", None),
        "/kettle": ("product", None),
    }
    titles = {unquote(url.removeprefix(host)): title for url, title in index.query("SELECT url, title FROM documents")}
    expected = {
        path: (FIRST if path in ("/4", "/5") else SECOND)[path][1] for path in SECOND.keys() - {"/0", "/1", "/3"}
    }
    assert titles == {path: re.search("<title>(.*?)<", html)[1] for path, html in expected.items()}
    assert index.found(titles["/moved"]) == [f"{host}/moved"]
    assert index.query("SELECT url, price FROM documents WHERE currency = 'EUR'") == [(f"{host}/kettle", 24.5)]
    assert denoise("explain", tmp_path / "2", f"{host}/渡轮#top", "--output", tmp_path / "why.html").code == 0
