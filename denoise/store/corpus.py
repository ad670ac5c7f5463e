"""The current document of every searchable URL, read without a JVM. spark/corpus.py gives the same rows."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds

from denoise.errors import UsageError
from denoise.store import schemas
from denoise.store.layout import CORPUS
from denoise.store.manifest import Manifest
from denoise.store.migration import migrated_site
from denoise.store.run import StoredRun

EXPORTED = {"documents": schemas.DOCUMENTS, **schemas.PARTS}
# What the index says of a document that the corpus holds, and what is the same for all.
FROM_THE_INDEX = [*schemas.CAPTURE_NAMES, "duplicate_of", "similarity"]
CONSTANT = {"noindex": False, "superseded": False, "change": "new"}

# The index is searched once for so many rows of the corpus, which bounds the memory whatever their number.
_ROWS_AT_ONCE = 200_000
_BATCH_ROWS = 256
_SPARINGLY = {"batch_size": _BATCH_ROWS, "batch_readahead": 2, "fragment_readahead": 1}


def require_corpus(manifest: Manifest, title: str) -> None:
    if not manifest.has_corpus:
        raise UsageError(f"{title} has no corpus/, because it was run with output.corpus=false")


def require_table(name: str) -> None:
    if name not in EXPORTED:
        raise UsageError(f"the corpus has no table {name!r}, only {', '.join(EXPORTED)}")


def read_table(run: StoredRun, name: str = "documents", doc_ids: pa.Array | None = None) -> pa.RecordBatchReader:
    """One of EXPORTED, for all searchable URLs or for those among `doc_ids`. Files without any are not decoded."""
    require_table(name)
    require_corpus(run.manifest, run.location)
    run.manifest.sound_files(run, run.location, ["index", CORPUS])
    wanted = pc.scalar(True) if doc_ids is None else ds.field("doc_id").isin(doc_ids)
    batches = _of_the_corpus if run.manifest.format >= 3 else _of_one_night
    return pa.RecordBatchReader.from_batches(EXPORTED[name], batches(run, name, wanted))


def _of_the_corpus(run: StoredRun, name: str, wanted: ds.Expression) -> Iterator[pa.RecordBatch]:
    columns = [column for column in schemas.CORPUS.names if column == name or column in EXPORTED[name].names]
    for files in _in_groups(run.dataset(CORPUS)):
        keys = [file.to_table(schemas.CORPUS, ["doc_id", "stored"], use_threads=False) for file in files]
        of_these = ds.field("doc_id").isin(pa.concat_tables(keys)["doc_id"].combine_chunks())
        index = run.dataset("index").to_table([*FROM_THE_INDEX, "stored"], ds.field("searchable") & wanted & of_these)
        index = index.combine_chunks()
        for file, its_keys in zip(files, keys, strict=True):
            places = pc.index_in(_key_of(its_keys), _key_of(index)).combine_chunks()
            if places.null_count == len(places):
                continue
            done = 0
            for batch in file.to_batches(schemas.CORPUS, columns, **_SPARINGLY):
                own, done = places.slice(done, len(batch)), done + len(batch)
                if own.null_count < len(own):
                    yield _exported(name, batch.filter(own.is_valid()), index.take(own.drop_null()))


def _in_groups(corpus: ds.Dataset) -> Iterator[list[ds.ParquetFileFragment]]:
    """Row groups, so many at a time that they have about _ROWS_AT_ONCE rows."""
    group, rows = [], 0
    for part in (part for file in corpus.get_fragments() for part in file.split_by_row_group()):
        group.append(part)
        if (rows := rows + part.row_groups[0].num_rows) >= _ROWS_AT_ONCE:
            yield group
            group, rows = [], 0
    if group:
        yield group


def _key_of(rows: pa.Table) -> pa.Array:
    night = rows["stored"].cast(pa.int64()).cast(pa.string())
    return pc.binary_join_element_wise(rows["doc_id"], night, "/")


def _of_one_night(run: StoredRun, name: str, wanted: ds.Expression) -> Iterator[pa.RecordBatch]:
    """Formats 1 and 2 hold only the texts of their own night."""
    if not (run.has(name) and run.has("documents")):
        return
    is_served = (ds.field("text") != "") & ~ds.field("noindex") & wanted
    captures = run.dataset("documents").to_table(["capture_id"], is_served)["capture_id"].combine_chunks()
    index = run.dataset("index").to_table(FROM_THE_INDEX, ds.field("capture_id").isin(captures)).combine_chunks()
    sites = pa.array(map(migrated_site, index["site"].to_pylist()), pa.string())
    index = index.set_column(FROM_THE_INDEX.index("site"), "site", sites)
    for batch in run.dataset(name).to_batches(filter=ds.field("capture_id").isin(index["capture_id"].combine_chunks())):
        yield _batch(name, batch, index.take(pc.index_in(batch["capture_id"], index["capture_id"])))


def _exported(name: str, stored: pa.RecordBatch, owners: pa.Table) -> pa.RecordBatch:
    if name == "documents":
        return _batch(name, stored, owners)
    items = pa.RecordBatch.from_struct_array(stored[name].flatten())
    return _batch(name, items, owners.take(pc.list_parent_indices(stored[name])))


def _batch(name: str, rows: pa.RecordBatch, owners: pa.Table) -> pa.RecordBatch:
    columns = dict(zip(rows.schema.names, rows.columns, strict=True))
    columns |= {column: owners[column].combine_chunks() for column in FROM_THE_INDEX}
    columns |= {column: pa.repeat(value, len(rows)) for column, value in CONSTANT.items()}
    return pa.record_batch([columns[column] for column in EXPORTED[name].names], schema=EXPORTED[name])
