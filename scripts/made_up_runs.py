"""Write a run's index/ and corpus/ straight from texts, for tests and benchmarks of what reads them."""

import json
import uuid
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq
import xxhash

from denoise.config import Config
from denoise.hosts import host_and_path
from denoise.store import schemas
from denoise.store.layout import CORPUS, FORMAT, FORMAT_FILE, REPORT, SUCCESS

FIRST_NIGHT = datetime(2026, 3, 1, tzinfo=UTC)
_ROW_GROUP = 5000


class Entry(NamedTuple):
    url: str
    text: str
    title: str | None = None
    duplicate_of: str | None = None
    # The number of the night that stored its text; None if the text is missing.
    night: int | None = 0
    # Each paragraph is then a section.
    has_sections: bool = True
    language: str = "en"
    # In euros. It is then a product that is in stock.
    price: str | None = None


def write_run(
    folder: Path,
    served: Sequence[Entry],
    *,
    outdated: Sequence[Entry] = (),
    taken_down: Sequence[str] = (),
    chain: str = "chain",
    takedowns: str | None = None,
) -> Path:
    """`outdated` texts are in the corpus only. `takedowns` stands for the digest of the list."""
    _write(folder / "index/part.parquet", map(_index_row, served), schemas.INDEX)
    gone = (_index_row(Entry(url, "", night=None)) | {"searchable": False, "gone": "taken_down"} for url in taken_down)
    _write(folder / "gone/part.parquet", gone, schemas.GONE)
    (folder / CORPUS).mkdir()
    stored = sorted((each for each in (*served, *outdated) if each.night is not None), key=lambda each: each.night or 0)
    for night, entries in groupby(stored, lambda each: each.night):
        _write(folder / f"{CORPUS}/{night}.parquet", map(_corpus_row, entries), schemas.CORPUS)

    run_id, config = uuid.uuid4().hex, Config().model_dump(mode="json")
    config["output"]["sections"] = True
    files = {str(file.relative_to(folder)): file.stat().st_size for file in folder.glob("*/*.parquet")}
    report = {"run_id": run_id, "chain_id": chain, "config": config, "takedowns": takedowns}
    report |= {"night": FIRST_NIGHT.isoformat(), "started": FIRST_NIGHT.isoformat()}
    (folder / FORMAT_FILE).parent.mkdir()
    (folder / FORMAT_FILE).write_text(json.dumps({"format": FORMAT, "run_id": run_id, "files": files}))
    (folder / REPORT).write_text(json.dumps(report | {"documents": {"total": len(served), "empty": 0}}))
    (folder / SUCCESS).touch()
    return folder


def _write(file: Path, rows: Iterable[dict[str, Any]], schema: pa.Schema) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    with pq.ParquetWriter(file, schema, compression="zstd", use_dictionary=False) as writer:
        for _, group in groupby(enumerate(rows), lambda numbered: numbered[0] // _ROW_GROUP):
            writer.write_table(pa.Table.from_pylist([row for _, row in group], schema))


def _common(entry: Entry) -> dict[str, Any]:
    return {
        "url": entry.url,
        "doc_id": xxhash.xxh3_128_hexdigest(entry.url.encode()),
        "stored": None if entry.night is None else FIRST_NIGHT + timedelta(entry.night),
        "content_hash": xxhash.xxh3_128_hexdigest(entry.text.encode()),
        "page_type": "article",
        "language": entry.language,
    }


def _index_row(entry: Entry) -> dict[str, Any]:
    return _common(entry) | {
        "site": host_and_path(entry.url)[0],
        "searchable": True,
        "duplicate_of": entry.duplicate_of,
        "metadata_hash": _hash(f"{entry.title} {entry.language}"),
        "markdown_hash": _hash(entry.text),
        "product_hash": entry.price and _hash(entry.price),
        "parts_hash": _hash(entry.text) if entry.has_sections else None,
    }


def _corpus_row(entry: Entry) -> dict[str, Any]:
    sections = [
        {
            "section_index": number,
            "headings": [f"Part {number}"],
            "anchor": f"p{number}",
            "text": text,
            "markdown": text,
        }
        for number, text in enumerate(entry.text.split("\n\n"))
    ]
    return _common(entry) | {
        "title": entry.title,
        "published": FIRST_NIGHT.date(),
        "text": entry.text,
        "markdown": entry.text,
        "product": entry.price and {"price": Decimal(entry.price), "currency": "EUR", "availability": "InStock"},
        "sections": sections if entry.has_sections else None,
    }


def _hash(text: str) -> int:
    return int.from_bytes(xxhash.xxh3_64_digest(text.encode()), signed=True)
