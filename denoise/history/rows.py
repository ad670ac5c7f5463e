"""`advance` over Arrow batches: from the rows that Spark has gathered for each URL to rows of HISTORIES."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import groupby, islice
from operator import itemgetter
from typing import Any

import pyarrow as pa

from denoise.history.advance import advance
from denoise.history.sightings import Event, Sighting, event_of
from denoise.history.site_night import Evidence, SiteNight, evidence_of, is_wall
from denoise.history.state import FORGOTTEN, Answers, Change, UrlState, Version
from denoise.store.schemas import EXTRACTED, GONE, STRINGS

Row = dict[str, Any]

# The `pass` of a document that tonight takes from the corpus, or from another URL.
RECALLED = 0

_BATCH_ROWS = 2048
_FLAGS = pa.list_(pa.bool_())
# What the report counts of a page that is written.
COUNTED = pa.struct(
    [*((name, STRINGS) for name in ("warnings", "dropped_tables", "forms")), ("sensors", _FLAGS), ("contents", _FLAGS)]
)
_EVIDENCE = pa.struct(zip(Evidence._fields, ["bool", "bool", "string", "int64", "double", "string"], strict=True))
# A row for each record of a URL, for each document that is recalled, and one with the URL's new `state`.
HISTORIES = pa.schema(
    [
        *map(EXTRACTED.field, ("doc_id", "url", "site", "capture_id", "outcome", "status", "page_type")),
        *map(EXTRACTED.field, ("confidence", "fit", "language", "page_chars", "text_chars")),
        ("pass", pa.int32()),
        *((name, pa.string()) for name in ("event", "change", "text_key")),
        *((name, pa.bool_()) for name in ("is_cut", "superseded", "is_barred", "is_written", "is_stored")),
        ("counted", COUNTED),
        ("state", pa.struct(GONE)),
        *((name, pa.string()) for name in ("action", "reason")),
        # Whether it was searchable, is held, and may have become a copy or ceased to be one.
        *((name, pa.bool_()) for name in ("was_known", "was_searchable", "is_held", "has_news")),
        ("evidence", _EVIDENCE),
    ]
)

_version_of = itemgetter(*Version._fields)
_OWN = [name for name in UrlState._fields if name not in ("page", "answers")]
_OF_A_CAPTURE = ("capture_id", "fetched_at", "source_file", "offset", "digest")
_OF_FIELDS = ("product_hash", "comments_hash", "fields_hash")
_MARKED = ("page_type", "confidence", "fit", "language", "page_chars", "text_chars", "is_cut")


def advance_batches(batches: Iterable[pa.RecordBatch], site: SiteNight, seen: Counter[str]) -> Iterator[pa.RecordBatch]:
    """The rows of one URL follow each other. Each has its `past`, a `record`, or says that its feed is `undone`.

    `seen` counts what later steps would look for, so that they can be left out on a night that has none.
    """
    given = (row for batch in batches for row in batch.to_pylist())
    rows = (row for _, of_url in groupby(given, itemgetter("doc_id")) for row in _history(list(of_url), site, seen))
    while some := list(islice(rows, _BATCH_ROWS)):
        yield pa.RecordBatch.from_struct_array(pa.array(some, pa.struct(HISTORIES)))


def _history(rows: list[Row], site: SiteNight, seen: Counter[str]) -> Iterator[Row]:
    first = rows[0]
    if trouble := first["trouble"]:
        walls, targets = frozenset(trouble["walls"]), frozenset(trouble["shared_targets"])
        site = site._replace(walls=walls, shared_targets=targets, is_collapsing=trouble["is_collapsing"])
    past = next((_state_of(row["past"]) for row in rows if row["past"]), None)
    records = [row for row in rows if row["record"]]
    sightings = [_sighting_of(row, past, site.night) for row in records]
    unknown = None if sightings else UrlState(first["url"], first["doc_id"], first["site"])
    state, change = advance(past or unknown, sightings, site)
    if change is None and any(row["is_undone"] for row in rows):
        change = _restated(state)

    owner = {"doc_id": state.doc_id, "url": state.url, "site": state.site}
    is_upsert, is_stored = bool(change and change.action == "upsert"), state.stored == site.night
    has_own_text = False
    for row, sighting in zip(records, sightings, strict=True):
        # A file counts only at a URL that has had a page.
        if sighting.event != Event.OTHER_FILE or (past and past.page):
            mark = owner | _mark(row["record"], sighting, past, state, site)
            if mark["outcome"] == "page" and state.page and state.page.text_key == row["record"]["text_key"]:
                mark |= {"is_written": mark["is_written"] or is_upsert, "is_stored": is_stored}
                has_own_text = True
            yield mark
    if (is_upsert or is_stored) and state.page and not has_own_text:
        seen["recalled"] += 1
        yield owner | _recalled(state.page, past) | {"is_written": is_upsert, "is_stored": is_stored}

    evidence, has_news = evidence_of(past, sightings, site), _has_news(past, state)
    seen["troubled"] += evidence.is_lost or evidence.target is not None or evidence.stranger_gist is not None
    seen["moved"] += state.gone == "moved"
    seen["expired"] += bool(change and change.reason == "expired")
    seen["stirred"] += has_news or bool(change and change.action == "delete")
    if change or past or state.gone != FORGOTTEN:
        yield owner | {
            "state": _row_of(state),
            "action": change and change.action,
            "reason": change and change.reason,
            "was_known": bool(past and sightings),
            "was_searchable": bool(past and past.searchable and sightings),
            "is_held": bool(sightings and state.answers.held and state.searchable),
            "has_news": has_news,
            "evidence": evidence._asdict(),
        }


def _sighting_of(row: Row, past: UrlState | None, night: datetime) -> Sighting:
    """A revisit's record comes with the page that it refers to, as its `source`."""
    record, page = row["record"], None
    body = row["source"] or record
    if record["outcome"] == "unchanged" and past and past.page:
        page, event = past.page._replace(**{name: record[name] for name in _OF_A_CAPTURE}), Event.PAGE
    elif body["content_hash"] is not None:
        event = event_of(row["url"], None, body["page_type"] or "article", body["moved_to"], body["is_cut"])
        page = Version._make(_version_of(body)) if event == Event.PAGE or record["is_recleaned"] else None
    else:
        event = event_of(row["url"], record["status"], None, record["moved_to"], False)
    if row["source"] and page:
        own = {"capture_id": record["capture_id"], "fetched_at": record["fetched_at"], "digest": record["digest"]}
        page, event = page._replace(**own, fingerprint=None), Event.SAME
    time = record["fetched_at"]
    return Sighting(
        url=row["url"],
        doc_id=row["doc_id"],
        site=row["site"],
        event=Event.RECLEANED if record["is_recleaned"] else event,
        time=time if time and time <= night else None,
        place=(record["source_file"] or "", record["offset"] or 0),
        page=page,
        moved_to=body["moved_to"],
        # A page's own response has all its headers.
        robots=(record["robots"] or "") if event == Event.PAGE else record["robots"],
        digest=record["digest"],
        refers_to=record["refers_to"],
    )


def _mark(record: Row, sighting: Sighting, past: UrlState | None, state: UrlState, site: SiteNight) -> Row:
    """What documents/ and the report say of one record."""
    mark = {name: record[name] for name in ("capture_id", "outcome", "status", "pass")} | {"event": sighting.event}
    if record["outcome"] not in ("page", "unchanged"):
        return mark
    page = sighting.page or Version._make(_version_of(record))
    mark |= {name: getattr(page, name) for name in _MARKED}
    if is_wall(past, sighting, site):
        mark |= {"page_type": "blocked", "event": Event.UNAVAILABLE}
    is_current = not state.gone and state.page is page
    change = _change_of(page, past, state.noindex if is_current else None)
    is_repeated = change == "unchanged" and past and past.page and page.is_same_document(past.page)
    is_written = record["outcome"] == "page" and (site.config.output.unchanged or not is_repeated)
    return mark | {
        "superseded": not is_current,
        "is_barred": is_current and state.noindex,
        "change": change,
        "is_written": is_written,
        "counted": record["counted"],
    }


def _recalled(page: Version, past: UrlState | None) -> Row:
    marks = {"superseded": False, "is_barred": False, "change": _change_of(page, past, noindex=False)}
    return marks | {
        "capture_id": page.capture_id,
        "page_type": page.page_type,
        "text_key": page.text_key,
        "pass": RECALLED,
    }


def _change_of(page: Version, past: UrlState | None, noindex: bool | None) -> str:
    """What an earlier format did not store cannot have changed."""
    if past is None or past.gone or past.page is None:
        return "new"
    earlier = past.page
    compared = ("content_hash", "metadata_hash", "page_type", "markdown_hash")
    differs = any(getattr(earlier, name) not in (None, getattr(page, name)) for name in compared)
    differs |= any(getattr(earlier, name) != getattr(page, name) for name in _OF_FIELDS)
    return "changed" if differs or noindex not in (None, past.noindex) else "unchanged"


def _restated(state: UrlState) -> Change:
    """The row that is right whatever the overwritten run has told the index."""
    if not (state.searchable and state.page):
        return Change("delete", "overwritten")
    return Change("upsert" if state.page.text_key else "relink", "overwritten")


def _has_news(past: UrlState | None, state: UrlState) -> bool:
    page, served = state.page, past.page if past and past.searchable else None
    if not (state.searchable and page):
        return False
    compared = ("content_hash", "title_hash", "canonical_hash")
    return served is None or any(getattr(page, name) != getattr(served, name) for name in compared)


def _state_of(row: Row) -> UrlState:
    page = Version._make(_version_of(row)) if row["content_hash"] is not None else None
    return UrlState(page=page, answers=Answers(**row["answers"]), **{name: row[name] for name in _OWN})


def _row_of(state: UrlState) -> Row:
    """Arrow passes over the keys that the schema lacks."""
    moved_to = state.answers.moved_to if state.gone == "moved" else None
    page = state.page._asdict() if state.page else {}
    return state._asdict() | page | {"answers": state.answers._asdict(), "moved_to": moved_to}
