"""`denoise search` on OpenSearch. Its two requests do without the client, which takes longer to import than they do."""

import json
from contextlib import closing
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from typing import Any
from urllib.parse import quote, urlsplit

from denoise.errors import TargetUnreachableError
from denoise.search.analysis import analysed, best_passage, phrases_of
from denoise.search.opensearch import Index, login_headers
from denoise.search.query import Hit, words_of
from denoise.search.target import Row, not_ours

_TIMEOUT = 30


def search(target: str, query: str, limit: int) -> list[Hit]:
    index, words = Index.at(target), words_of(query)
    server, tls = urlsplit(index.server), index.tls()
    host, path = server.netloc, f"{server.path}/{quote(index.name)}"
    connection = HTTPSConnection(host, timeout=_TIMEOUT, context=tls) if tls else HTTPConnection(host, None, _TIMEOUT)
    with closing(connection):
        if index.origin_in(_ask(index, connection, f"{path}/_mapping")) is None:
            raise TargetUnreachableError(f"{index} does not exist; make it with `denoise sync`")
        if not words:
            return []
        answer = _ask(index, connection, f"{path}/_search?allow_partial_search_results=false", _request(words, limit))
    phrases = phrases_of(words)
    return [
        Hit(item["url"], item["title"], best_passage(analysed(item["text"]), phrases), item.get("anchor"))
        for item in (found["_source"] for found in answer["hits"]["hits"])
    ]


def _request(words: list[str], limit: int) -> Row:
    fields = ["title^3", "headings^2", "text"]
    phrases = [{"multi_match": {"query": word, "type": "phrase", "fields": fields, "tie_breaker": 1}} for word in words]
    return {
        "query": {"bool": {"must": phrases, "must_not": {"exists": {"field": "duplicate_of"}}}},
        "collapse": {"field": "doc_id"},
        "size": limit,
        "_source": ["url", "title", "text", "anchor"],
    }


def _ask(index: Index, connection: HTTPConnection, path: str, body: Row | None = None) -> Any:
    headers = {"content-type": "application/json", **login_headers()}
    try:
        connection.request("POST" if body else "GET", path, json.dumps(body) if body else None, headers)
        response = connection.getresponse()
        text = response.read().decode(errors="replace")
    except (OSError, HTTPException) as error:
        raise index.unreachable(error) from error
    is_missing_index = response.status == 404 and not body
    if response.status != 200 and not is_missing_index:
        index.raise_if_blocked(text)
        raise index.failure(response.status, text)
    try:
        return json.loads(text)
    except ValueError:
        raise not_ours(str(index)) from None
