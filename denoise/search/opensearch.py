"""The search index on an OpenSearch server: its address, its mapping, its failures, and searching it."""

import os
import random
import re
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import TypeVar
from urllib.parse import unquote, urlsplit

from opensearchpy import ConnectionError as NoAnswer
from opensearchpy import OpenSearch, SerializationError, SSLError, TransportError

from denoise.errors import (
    DenoiseError,
    TargetFullError,
    TargetLockedError,
    TargetNotOursError,
    TargetUnreachableError,
    UsageError,
)
from denoise.search.query import SNIPPET_CHARS, Hit, words_of
from denoise.search.target import LAYOUT, Row, require_layout

T = TypeVar("T")

# Seconds between attempts. Together they outlast a server's restart.
RETRY_WAITS = (0.5, 1, 2, 4, 8, 15, 30, 30, 30)
PASSING_STATUSES = (408, 429, 502, 503, 504)

# One index: no list, pattern or name of the server's own, such as _all.
_INDEX_NAME = re.compile(r'[^-_+.A-Z\s\\/*?"<>|,#:][^A-Z\s\\/*?"<>|,#:]*')
_LONGEST_HIGHLIGHT = 999_999


def _analyzer(cjk: str) -> Row:
    filters = ["cjk_width", "lowercase", cjk, "possessive", "asciifolding", "porter_stem"]
    return {"tokenizer": "standard", "filter": filters}


# Chinese is indexed as characters and pairs of them, so that any word is found inside a longer one.
_ANALYSIS = {
    "filter": {
        "characters_and_pairs": {"type": "cjk_bigram", "output_unigrams": True},
        "possessive": {"type": "stemmer", "language": "possessive_english"},
    },
    "analyzer": {"prose": _analyzer("characters_and_pairs"), "prose_query": _analyzer("cjk_bigram")},
}
_PROSE = {"type": "text", "analyzer": "prose", "search_analyzer": "prose_query"}
_FIELDS = {
    **dict.fromkeys(("title", "headings", "text"), _PROSE),
    **{name: {"type": "keyword"} for name in ("doc_id", "version", "duplicate_of")},
    **{name: {"type": "keyword"} for name in ("site", "language", "page_type", "currency")},
    # Lucene refuses a term of 32 KB. A longer value is only stored.
    **{name: {"type": "keyword", "ignore_above": 8000} for name in ("url", "author")},
    **{name: {"type": "date", "format": "strict_date"} for name in ("published", "modified")},
    **{name: {"type": "integer"} for name in ("section_index", "items")},
    "price": {"type": "double"},
}
DEFINITION: Row = {
    "settings": {"analysis": _ANALYSIS},
    "mappings": {"dynamic": False, "properties": _FIELDS},
}


class RequestTooLargeError(DenoiseError):
    """The server, or a proxy before it, takes no request of this size."""


@dataclass(frozen=True)
class Index:
    """It holds no credentials, so it can be sent to executors and shown in messages."""

    server: str
    name: str
    waits: tuple[float, ...] = RETRY_WAITS
    timeout: float = 120

    @classmethod
    def at(cls, url: str) -> "Index":
        """The messages do not repeat the URL, which may hold a secret."""
        if any(mark in url for mark in "@?#"):
            raise UsageError(
                "the target's URL must not have a password, a query or a fragment; "
                "set OPENSEARCH_USERNAME and OPENSEARCH_PASSWORD"
            )
        server, _, name = url.rstrip("/").rpartition("/")
        try:
            parts = urlsplit(server)
            # The client would take 9200 for http, where a URL means 80.
            port = parts.port or (443 if parts.scheme == "https" else 80)
        except ValueError:
            raise UsageError("the target's URL has a malformed host or port") from None
        if not (parts.hostname and _INDEX_NAME.fullmatch(unquote(name))):
            raise UsageError("the target's URL must end in one index's name, in lower case: https://host:9200/pages")
        host = parts.netloc if parts.port else f"{parts.netloc.rstrip(':')}:{port}"
        return cls(parts._replace(netloc=host).geturl(), unquote(name), RETRY_WAITS)

    def __str__(self) -> str:
        return f"{self.server}/{self.name}"

    def client(self) -> OpenSearch:
        """Each process takes the credentials from its own environment."""
        user, password = os.environ.get("OPENSEARCH_USERNAME"), os.environ.get("OPENSEARCH_PASSWORD", "")
        authorities = os.environ.get("OPENSEARCH_CA_CERTS") or None
        login = (user, password) if user else None
        return OpenSearch(self.server, http_auth=login, ca_certs=authorities, timeout=self.timeout, max_retries=0)

    def attempts(self) -> Iterator[bool]:
        """Wait before each attempt but the first, and say whether it is the last. Tasks should not retry in step."""
        for wait in self.waits:
            yield False
            time.sleep(wait * random.uniform(0.75, 1.25))
        yield True

    def patiently(self, call: Callable[[], T]) -> T:
        """Repeat a request while its failure may pass. It must do no harm if it arrives twice."""
        for is_last in self.attempts():
            try:
                return call()
            except SerializationError as error:
                raise self.not_ours() from error
            except TransportError as error:
                self.raise_if_blocked(str(error))
                has_no_answer = isinstance(error, NoAnswer) and "CERTIFICATE_VERIFY_FAILED" not in str(error)
                if is_last or not (has_no_answer or error.status_code in PASSING_STATUSES):
                    raise self._explained(error) from error
        raise AssertionError("the last attempt returns or raises")

    def raise_if_blocked(self, reason: str) -> None:
        """A full disk has the status of a busy server, so only the words tell."""
        if re.search("disk usage exceeded|No space left on device|maximum shards open|create-index blocked", reason):
            raise TargetFullError(f"{self} has no room; make some, and sync again. It says: {reason}")
        if re.search("index_closed_exception|blocked by: \\[FORBIDDEN", reason):
            raise TargetLockedError(f"{self} is closed or blocked; lift that, and try again. It says: {reason}")

    def not_ours(self) -> TargetNotOursError:
        return TargetNotOursError(f"{self} is not an index that `denoise sync` made; it was left as it is")

    def _explained(self, error: TransportError) -> DenoiseError:
        if isinstance(error, SSLError):
            advice = "if its certificate is of your own authority, name that in OPENSEARCH_CA_CERTS"
            return TargetUnreachableError(f"no secure connection to {self} ({error.error}); {advice}")
        if isinstance(error, NoAnswer):
            return TargetUnreachableError(f"{self} does not answer ({error.info})")
        if error.status_code in (401, 403):
            advice = "check OPENSEARCH_USERNAME and OPENSEARCH_PASSWORD, and that user's rights"
            return TargetUnreachableError(f"{self} denies access ({error.status_code}); {advice}")
        if error.status_code == 413:
            return RequestTooLargeError(f"{self} takes no request of this size")
        kind = TargetUnreachableError if error.status_code in PASSING_STATUSES else DenoiseError
        return kind(f"{self} answers {' '.join(str(error).split())[:500]}")


def read_origin(index: Index) -> Row | None:
    """What the index remembers of its last run; None if there is no such index. It must be one of ours."""
    answer = index.patiently(lambda: index.client().indices.get_mapping(index=index.name, ignore=404))
    try:
        if "status" in answer and answer["error"]["type"] == "index_not_found_exception":
            return None
        # An alias is answered for under the names of its indexes.
        [found] = answer.values()
        origin: Row = found["mappings"]["_meta"]["denoise"]
    except (AttributeError, KeyError, TypeError, ValueError):
        raise index.not_ours() from None
    require_layout(origin.get("layout"), str(index))
    return origin


def meta_of(origin: Row) -> Row:
    return {"_meta": {"denoise": origin | {"layout": LAYOUT}}}


def search(target: str, query: str, limit: int) -> list[Hit]:
    index, words = replace(Index.at(target), waits=(), timeout=30), words_of(query)
    if read_origin(index) is None:
        raise TargetUnreachableError(f"{index} does not exist; make it with `denoise sync`")
    if not words:
        return []
    fields = ["title^3", "headings^2", "text"]
    phrases = [{"multi_match": {"query": word, "type": "phrase", "fields": fields, "tie_breaker": 1}} for word in words]
    fragment = {"number_of_fragments": 1, "fragment_size": SNIPPET_CHARS, "no_match_size": SNIPPET_CHARS}
    body = {
        "query": {"bool": {"must": phrases, "must_not": {"exists": {"field": "duplicate_of"}}}},
        "size": limit,
        "_source": ["url", "title", "anchor"],
        "highlight": {
            "fields": {"text": fragment},
            "pre_tags": [""],
            "post_tags": [""],
            "max_analyzer_offset": _LONGEST_HIGHLIGHT,
        },
    }
    client = index.client()
    answer = index.patiently(lambda: client.search(index=index.name, body=body, allow_partial_search_results=False))
    return [_hit(found) for found in answer["hits"]["hits"]]


def _hit(found: Row) -> Hit:
    item, snippets = found["_source"], found.get("highlight", {}).get("text", [""])
    return Hit(item["url"], item["title"], snippets[0][: 2 * SNIPPET_CHARS], item.get("anchor"))
