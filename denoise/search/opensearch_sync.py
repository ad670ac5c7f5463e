"""The steps of `denoise sync` to OpenSearch, as plain functions. spark/sync.py spreads them over the executors.

A document is one item of the index, or an item for each of its sections. A killed sync can leave it with only some.
"""

import random
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from typing import NamedTuple, TypeVar

import orjson
from opensearchpy import ConnectionError as NoAnswer
from opensearchpy import OpenSearch, SerializationError, TransportError

from denoise.errors import TargetUnreachableError, UsageError
from denoise.search.difference import Held
from denoise.search.opensearch import (
    DEFINITION,
    PASSING_STATUSES,
    TOO_LARGE,
    Index,
    RequestTooLargeError,
    is_untrusted,
    login_headers,
)
from denoise.search.target import LAYOUT, Row, fields_of, not_ours

T = TypeVar("T")

# The most that a server returns by default.
PAGE_ITEMS = 10_000
BULK_BYTES, BULK_ITEMS = 4 << 20, 2000
EXAMPLES_OF_REFUSALS = 10
# The number of the range that a `doc_id` is in is its first eight digits * count // ID_PREFIXES.
ID_PREFIXES = 16**8

# The `version` or `duplicate_of` of a document whose items disagree. It equals none of a run's.
_MIXED = "?"
_WHOLE = -1
# Sort values come with a hit at no cost, so the fields that are only read are sorted by too.
_ORDER = [{"doc_id": "asc"}, {"section_index": {"missing": _WHOLE}}, "items", "version", "duplicate_of"]
_CONFLICT = 409


class Operation(NamedTuple):
    doc_id: str
    # What a message calls it.
    name: str
    lines: bytes


@dataclass
class Refusals:
    documents: int = 0
    examples: list[str] = field(default_factory=list)
    _last: str | None = None

    def add(self, operation: Operation, reason: str) -> None:
        if operation.doc_id != self._last:
            self.documents, self._last = self.documents + 1, operation.doc_id
            self.examples = [*self.examples, f"{operation.name[:200]}: {reason[:300]}"][:EXAMPLES_OF_REFUSALS]


def client_of(index: Index) -> OpenSearch:
    login, tls = login_headers(), index.tls()
    return OpenSearch(index.server, headers=login, ssl_context=tls, timeout=index.timeout, max_retries=0)


def _attempts(index: Index) -> Iterator[bool]:
    """Wait before each attempt but the first, and say whether it is the last. Tasks should not retry in step."""
    for wait in index.waits:
        yield False
        time.sleep(wait * random.uniform(0.75, 1.25))
    yield True


def _patiently(index: Index, call: Callable[[], T]) -> T:
    """Repeat a request while its failure may pass. It must do no harm if it arrives twice."""
    for is_last in _attempts(index):
        try:
            return call()
        except SerializationError as error:
            raise not_ours(str(index)) from error
        except NoAnswer as error:
            if is_last or is_untrusted(error.info):
                raise index.unreachable(error.info) from error
        except TransportError as error:
            index.raise_if_blocked(str(error))
            if is_last or error.status_code not in PASSING_STATUSES:
                raise index.failure(int(error.status_code), str(error)) from error
    raise AssertionError("the last attempt returns or raises")


def read_origin(index: Index) -> Row | None:
    indices = client_of(index).indices
    return index.origin_in(_patiently(index, lambda: indices.get_mapping(index=index.name, ignore=404)))


def count_items(index: Index) -> int:
    """Also make visible what a killed sync has sent."""
    refresh(index)
    return int(_patiently(index, lambda: client_of(index).count(index=index.name))["count"])


def refresh(index: Index) -> None:
    _patiently(index, lambda: client_of(index).indices.refresh(index=index.name))


def claim(index: Index, origin: Row, *, is_new: bool) -> None:
    """Make the index if need be, and record its chain before any document of that chain is sent."""
    indices, meta = client_of(index).indices, {"_meta": {"denoise": origin | {"layout": LAYOUT}}}
    if is_new:
        body = DEFINITION | {"mappings": DEFINITION["mappings"] | meta}
        # If the first attempt's answer is lost, the second finds the index there.
        answer = _patiently(index, lambda: indices.create(index=index.name, body=body, ignore=400))
        if "error" in answer and read_origin(index) is None:
            reason = answer["error"]["reason"]
            index.raise_if_blocked(reason)
            raise UsageError(f"{index} cannot be made: {reason}")
    else:
        _patiently(index, lambda: indices.put_mapping(index=index.name, body=meta))


def id_range(number: int, count: int) -> tuple[str, str]:
    """The first `doc_id` and the end of one of `count` equal ranges. A `doc_id` is a hash in hexadecimal."""
    first, end = (-(-each * ID_PREFIXES // count) for each in (number, number + 1))
    return f"{first:08x}", f"{end:08x}" if end < ID_PREFIXES else "g"


def held_between(index: Index, first: str, end: str) -> Iterator[Held]:
    """In the order of `doc_id`."""
    for doc_id, hits in groupby(_items_between(index, first, end), lambda hit: hit["sort"][0]):
        _, sections, totals, versions, originals = zip(*(hit["sort"] for hit in hits), strict=True)
        is_whole = len(set(versions)) == 1 and set(totals) == {len(sections)}
        version, original = versions[0] if is_whole else _MIXED, originals[0] if len(set(originals)) == 1 else _MIXED
        yield Held(doc_id, version, original, [_item_id(doc_id, section) for section in sections])


def _items_between(index: Index, first: str, end: str) -> Iterator[Row]:
    """Each page begins after the last one's end. A scroll would be lost when the server restarts."""
    query = {"range": {"doc_id": {"gte": first, "lt": end}}}
    body = {"query": query, "sort": _ORDER, "size": PAGE_ITEMS, "stored_fields": "_none_", "track_total_hits": False}
    options = {"allow_partial_search_results": False, "filter_path": "hits.hits.sort"}
    search = partial(client_of(index).search, index=index.name, body=body, **options)
    while hits := _patiently(index, search).get("hits", {}).get("hits", []):
        yield from hits
        if len(hits) < PAGE_ITEMS:
            return
        body["search_after"] = hits[-1]["sort"]


def _item_id(doc_id: str, section_index: int) -> str:
    return doc_id if section_index == _WHOLE else f"{doc_id}-{section_index}"


def operations_for(row: Row) -> Iterator[Operation]:
    """For a Change, with its document if it is an upsert."""

    def operation(verb: str, item_id: str, *body: Row) -> Operation:
        lines = b"".join(orjson.dumps(line) + b"\n" for line in ({verb: {"_id": item_id}}, *body))
        return Operation(row["doc_id"], row.get("url") or row["doc_id"], lines)

    items = _items_of(row) if row["action"] == "upsert" else {}
    for item_id, item in items.items():
        yield operation("index", item_id, item)
    for item_id in row["place"] or ():
        if row["action"] == "relink":
            yield operation("update", item_id, {"doc": {"duplicate_of": row["duplicate_of"]}})
        elif item_id not in items:
            yield operation("delete", item_id)


def _items_of(document: Row) -> dict[str, Row]:
    """By their ids. A document without sections is indexed whole."""
    doc_id, sections = document["doc_id"], document.get("sections")
    if not sections:
        return {doc_id: fields_of(document) | {"items": 1, "text": document["text"], "markdown": document["markdown"]}}
    common = fields_of(document) | {"items": len(sections)}
    return {_item_id(doc_id, section["section_index"]): common | section for section in sections}


def send(index: Index, rows: Iterable[Row]) -> Refusals:
    """Apply rows of the plan. A failure of the whole index raises; a document that it refuses is passed over."""
    bulk = _Bulk(index)
    batch, size = [], 0
    for row in rows:
        for operation in operations_for(row):
            batch.append(operation)
            size += len(operation.lines)
            if size >= BULK_BYTES or len(batch) >= BULK_ITEMS:
                bulk.send(batch)
                batch, size = [], 0
    if batch:
        bulk.send(batch)
    return bulk.refusals


class _Bulk:
    def __init__(self, index: Index) -> None:
        self._index, self._client = index, client_of(index)
        self.refusals = Refusals()

    def send(self, batch: list[Operation]) -> None:
        """The items that the server was too busy for are sent again, after a wait."""
        for _ in _attempts(self._index):
            answers = self._answers(batch)
            batch = [each for each, answer in zip(batch, answers, strict=True) if not self._is_settled(each, answer)]
            if not batch:
                return
        raise TargetUnreachableError(f"{self._index} stays too busy to take documents; sync again later")

    def _answers(self, batch: list[Operation]) -> list[Row]:
        body = b"".join(operation.lines for operation in batch)
        options = {"index": self._index.name, "filter_path": "items.*.status,items.*.error"}
        try:
            answer = _patiently(self._index, lambda: self._client.bulk(body=body, **options))
        except RequestTooLargeError:
            if len(batch) == 1:
                return [{"status": TOO_LARGE, "error": {"type": "too_large", "reason": f"{len(body):,} bytes"}}]
            return self._answers(batch[: len(batch) // 2]) + self._answers(batch[len(batch) // 2 :])
        return [outcome for item in answer["items"] for outcome in item.values()]

    def _is_settled(self, operation: Operation, answer: Row) -> bool:
        """Deleting an item that is gone has the status 404, but no error."""
        if not (error := answer.get("error")):
            return True
        reason = f"{error.get('type')}: {error.get('reason')}"
        self._index.raise_if_blocked(reason)
        if answer["status"] in (*PASSING_STATUSES, _CONFLICT) or error.get("type") == "node_closed_exception":
            return False
        self.refusals.add(operation, reason)
        return True
