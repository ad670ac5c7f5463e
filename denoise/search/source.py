"""A run's searchable URLs and their documents, streamed without a JVM."""

from collections import defaultdict
from collections.abc import Callable, Iterator

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds

from denoise.search.difference import Served
from denoise.search.target import CONTENT, Row
from denoise.store import schemas
from denoise.store.corpus import read_table
from denoise.store.layout import CORPUS
from denoise.store.run import StoredRun

# Given some `doc_id`s, the plan's rows for those that are to be sent.
Upserts = Callable[[list[str]], dict[str, Row]]

_INDEX_ROWS, _DOCUMENT_ROWS = 8192, 256


def served_rows(run: StoredRun) -> Iterator[tuple[object, ...]]:
    """The fields of Served for each searchable URL."""
    columns = {name: ds.field(name) for name in Served._fields} | {"stored": ds.field("stored").cast(pa.int64())}
    is_searchable = ds.field("searchable")
    if run.manifest.format < 3:
        is_searchable, columns["stored"] = _served_by_one_night(run)
    for part in _row_groups(run.dataset("index")):
        for batch in part.to_batches(schemas.INDEX, columns, is_searchable, batch_size=_INDEX_ROWS):
            yield from zip(*(column.to_pylist() for column in batch.columns), strict=True)


def documents(run: StoredRun, upserts: Upserts, *, sections: bool) -> Iterator[Row]:
    """The wanted documents, each with its row of the plan. A row group that has none of them is not decoded."""
    if run.manifest.format < 3:
        yield from _documents_of_one_night(run, upserts, sections)
        return
    columns = [name for name in schemas.CORPUS.names if name in CONTENT or (sections and name == "sections")]
    for part in _row_groups(run.dataset(CORPUS)):
        keys = part.to_table(schemas.CORPUS, ["doc_id", "stored"])
        doc_ids, nights = keys["doc_id"].to_pylist(), keys["stored"].cast(pa.int64()).to_pylist()
        plan = upserts(doc_ids)
        is_wanted = [key in plan and plan[key]["stored"] == night for key, night in zip(doc_ids, nights, strict=True)]
        if not any(is_wanted):
            continue
        done = 0
        for batch in part.to_batches(schemas.CORPUS, columns, batch_size=_DOCUMENT_ROWS, batch_readahead=2):
            for row in batch.filter(is_wanted[done : done + len(batch)]).to_pylist():
                yield row | plan[row["doc_id"]]
            done += len(batch)


def taken_down(run: StoredRun) -> Iterator[str]:
    """The `doc_id`s that gone/ still remembers as such."""
    for part in _row_groups(run.dataset("gone")) if run.has("gone") else ():
        yield from part.to_table(schemas.GONE, ["doc_id"], ds.field("gone") == "taken_down")["doc_id"].to_pylist()


def _row_groups(table: ds.Dataset) -> Iterator[ds.ParquetFileFragment]:
    """A scan of a whole dataset would read ahead of a slow consumer without bound."""
    return (part for file in table.get_fragments() for part in file.split_by_row_group())


def _served_by_one_night(run: StoredRun) -> tuple[ds.Expression, ds.Expression]:
    """`searchable` and `stored` for formats 1 and 2, as store.migration.urls_query gives them."""
    keys = ["capture_id", "noindex"]
    night = run.dataset("documents").to_table(keys) if run.has("documents") else schemas.DOCUMENTS.empty_table()
    is_at_hand = ds.field("capture_id").isin(night["capture_id"].combine_chunks())
    is_barred = ds.field("capture_id").isin(night.filter(ds.field("noindex"))["capture_id"].combine_chunks())
    has_text = ds.field("content_hash") != schemas.HASH_OF_NO_TEXT
    stored = pc.if_else(is_at_hand, pa.scalar(0), pa.scalar(None, pa.int64()))
    return pc.coalesce(ds.field("searchable"), has_text & ~is_barred), stored


def _documents_of_one_night(run: StoredRun, upserts: Upserts, sections: bool) -> Iterator[Row]:
    for batch in read_table(run):
        plan = upserts(batch["doc_id"].to_pylist())
        parts = defaultdict(list)
        if sections and plan:
            for section in read_table(run, "sections", pa.array(plan.keys())).read_all().to_pylist():
                parts[section["doc_id"]].append(section)
        for row in batch.filter(pc.is_in(batch["doc_id"], pa.array(plan.keys(), pa.string()))).to_pylist():
            # read_table has the present spelling of the site.
            yield plan[row["doc_id"]] | row | {"sections": parts[row["doc_id"]]}
