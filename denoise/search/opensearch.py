"""The search index on an OpenSearch server: its address, its mapping, and what its failures mean."""

import os
import re
import ssl
from base64 import b64encode
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote, urlsplit

from denoise.errors import (
    DenoiseError,
    TargetFullError,
    TargetLockedError,
    TargetUnreachableError,
    UsageError,
)
from denoise.search.target import Row, not_ours, require_layout

# Seconds between attempts. Together they outlast a server's restart.
RETRY_WAITS = (0.5, 1, 2, 4, 8, 15, 30, 30, 30)
PASSING_STATUSES = (408, 429, 502, 503, 504)
TOO_LARGE = 413

# One index: no list, pattern or name of the server's own, such as _all.
_INDEX_NAME = re.compile(r'[^-_+.A-Z\s\\/*?"<>|,#:][^A-Z\s\\/*?"<>|,#:]*')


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
    **{name: {"type": "keyword"} for name in ("site", "language", "page_type", "currency", "availability")},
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

    def tls(self) -> ssl.SSLContext | None:
        if not self.server.startswith("https:"):
            return None
        try:
            return ssl.create_default_context(cafile=os.environ.get("OPENSEARCH_CA_CERTS") or None)
        except OSError as error:
            raise UsageError(f"OPENSEARCH_CA_CERTS must name a PEM file of certificates ({error})") from error

    def origin_in(self, mapping: Any) -> Row | None:
        """What the index remembers of its last run; None if there is no such index. It must be one of ours."""
        try:
            if "status" in mapping and mapping["error"]["type"] == "index_not_found_exception":
                return None
            # An alias is answered for under the names of its indexes.
            [found] = mapping.values()
            origin: Row = found["mappings"]["_meta"]["denoise"]
            require_layout(origin["layout"], str(self))
        except (AttributeError, KeyError, TypeError, ValueError):
            raise not_ours(str(self)) from None
        return origin

    def raise_if_blocked(self, reason: str) -> None:
        """A full disk has the status of a busy server, so only the words tell."""
        if re.search("disk usage exceeded|No space left on device|maximum shards open|create-index blocked", reason):
            raise TargetFullError(f"{self} has no room; make some, and sync again. It says: {reason}")
        if re.search("index_closed_exception|blocked by: \\[FORBIDDEN", reason):
            raise TargetLockedError(f"{self} is closed or blocked; lift that, and try again. It says: {reason}")

    def unreachable(self, cause: object) -> TargetUnreachableError:
        if is_untrusted(cause):
            advice = "if its certificate is of your own authority, name that in OPENSEARCH_CA_CERTS"
            return TargetUnreachableError(f"no secure connection to {self} ({cause}); {advice}")
        return TargetUnreachableError(f"{self} does not answer ({cause})")

    def failure(self, status: int, reason: str) -> DenoiseError:
        if status in (401, 403):
            advice = "check that user's rights, and OPENSEARCH_USERNAME and OPENSEARCH_PASSWORD, on any executors too"
            return TargetUnreachableError(f"{self} denies access ({status}); {advice}")
        if status == TOO_LARGE:
            return RequestTooLargeError(f"{self} takes no request of this size")
        kind = TargetUnreachableError if status in PASSING_STATUSES else DenoiseError
        return kind(f"{self} answers {status}: {' '.join(reason.split())[:500]}")


def is_untrusted(cause: object) -> bool:
    return "CERTIFICATE_VERIFY_FAILED" in str(cause)


def login_headers() -> dict[str, str]:
    """Each process takes the credentials from its own environment, so they never pass through Spark."""
    user, password = os.environ.get("OPENSEARCH_USERNAME"), os.environ.get("OPENSEARCH_PASSWORD", "")
    return {"authorization": f"Basic {b64encode(os.fsencode(f'{user}:{password}')).decode()}"} if user else {}
