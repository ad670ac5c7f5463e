"""Pages from Parquet files and Arrow batches. A row's offset is its number in the file."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate, repeat
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from denoise.config import Config, Input
from denoise.crawl.captures import PAGE_STATUSES, Fetch, record_of_fetch, url_text
from denoise.crawl.media import media_type_of
from denoise.crawl.records import Record, Reject
from denoise.crawl.storage import Source, SourceFile
from denoise.errors import UsageError

PARQUET_MAGIC = b"PAR1"
# What pyarrow raises for a damaged file. Failures of the storage below it are StorageErrors.
DAMAGE = (pa.ArrowException, OSError, UnicodeDecodeError)
_BATCH_ROWS = 32
# With this many row groups, whole groups share out the work well enough.
_MANY_GROUPS = 16
_SETTINGS = ("url_column", "html_column", "content_type_column", "time_column", "status_column", "location_column")
# Other data goes by these columns' default names too, such as a job's state or a place.
_COMMON_NAMES = ("status_column", "location_column")
_STATUS = re.compile(r"\s*(?:HTTP/[\d.]+ +)?([2-5]\d\d)(?:\.0+)?(?:\s.*)?", re.ASCII | re.DOTALL)
_STRINGS = (pa.string(), pa.large_string(), pa.string_view())
_BYTES = (pa.binary(), pa.large_binary(), pa.binary_view(), pa.null())


def open_parquet(source: Source) -> pq.ParquetFile:
    return pq.ParquetFile(SourceFile(source), buffer_size=1 << 20, pre_buffer=False)


def find_columns(schema: pa.Schema, config: Config, source_file: str) -> dict[str, str]:
    """The column that each `input` setting names, in any letter case. Optional ones may be absent."""
    by_lower_case = {name.strip().lower(): name for name in schema.names}
    found = {}
    for setting in _SETTINGS:
        wanted = getattr(config.input, setting)
        name = wanted if wanted in schema.names else by_lower_case.get(wanted.lower())
        if name is None:
            if setting in _SETTINGS[:2] or wanted not in ("", Input.model_fields[setting].default):
                names = ", ".join(map(repr, schema.names[:20]))
                raise UsageError(f"{source_file} has no column {wanted!r}; set input.{setting} to one of {names}")
            continue
        fault = _column_fault(schema, name, setting)
        if fault is None:
            found[setting] = name
        elif setting not in _COMMON_NAMES or wanted != Input.model_fields[setting].default:
            raise UsageError(f"column {name!r} of {source_file} {fault}")
    return found


def _column_fault(schema: pa.Schema, name: str, setting: str) -> str | None:
    if schema.names.count(name) > 1:
        return "occurs several times"
    column_type = _value_type(schema.field(name).type)
    if setting == "time_column" or column_type in _STRINGS + _BYTES:
        return None
    if setting != "status_column":
        return f"holds {column_type}, not strings or bytes"
    is_number = (
        pa.types.is_integer(column_type) or pa.types.is_floating(column_type) or pa.types.is_decimal(column_type)
    )
    return None if is_number else f"holds {column_type}, not numbers or strings"


def captures_of_batch(batch: pa.RecordBatch, config: Config, source_file: str, first_row: int) -> Iterator[Record]:
    columns = {setting: batch[name] for setting, name in find_columns(batch.schema, config, source_file).items()}
    is_decoded = _value_type(columns["html_column"].type) in _STRINGS
    values = [_values(columns[setting]) if setting in columns else repeat(None) for setting in _SETTINGS]
    for row, (url, page, header, time, code, location) in enumerate(zip(*values, strict=False), first_row):
        status = _status_of(code)
        if page is None and (status is None or status in PAGE_STATUSES):
            yield Reject("record", source_file, row, url_text(url), "no_body", "the page column is null")
            continue
        content_type = header.decode("latin-1") if header else None
        if is_decoded:  # Whatever charset the header or the page names, a string is UTF-8 by now.
            content_type = f"{media_type_of(content_type) or '*/*'}; charset=utf-8"
        page = page or b""
        fetch = Fetch(source_file, row, url_text(url), time, content_type, page, len(page), presume_html=True)
        fetch.status, fetch.location = status, location
        yield record_of_fetch(fetch, config)


def read_parquet(source: Source, source_file: str, start: int, end: int, config: Config) -> Iterator[Record]:
    """The rows whose share of the file's rows is that of the bytes from `start` to `end`."""
    try:
        file = open_parquet(source)
    except DAMAGE as error:
        if start == 0:
            yield Reject("file", source_file, None, None, "corrupt_parquet", str(error), lost_bytes=source.size)
        return
    edges = _group_edges(file)
    if start == 0 and edges[-1] != file.metadata.num_rows:
        message = f"the footer counts {file.metadata.num_rows:,} rows, and its row groups {edges[-1]:,}"
        missing = max(file.metadata.num_rows - edges[-1], 0)
        yield Reject("file", source_file, None, None, "corrupt_parquet", message, records=missing)
    rows = [edges[-1] * min(position, source.size) // source.size for position in (start, end)]
    if file.num_row_groups >= _MANY_GROUPS:
        rows = [next(edge for edge in edges if edge >= row) for row in rows]
    yield from read_rows(file, source_file, range(*rows), config)


def read_rows(file: pq.ParquetFile, source_file: str, rows: Sequence[int], config: Config) -> Iterator[Record]:
    """The rows with these ascending numbers. Each row group is decoded once, and only as far as it is needed."""
    names = sorted(set(find_columns(file.schema_arrow, config, source_file).values()))
    edges = _group_edges(file)
    for group in range(file.num_row_groups):
        row, left = edges[group], rows[bisect_left(rows, edges[group]) : bisect_left(rows, edges[group + 1])]
        batches = file.iter_batches(_BATCH_ROWS, [group], names, use_threads=False)
        done = 0
        while done < len(left):
            try:
                batch = next(batches)
            except (*DAMAGE, StopIteration) as error:
                message = f"row group {group} is damaged: {error}"
                yield from (
                    Reject("record", source_file, lost, None, "corrupt_parquet", message) for lost in left[done:]
                )
                break
            wanted = left[done : bisect_left(left, row + len(batch))]
            if wanted:
                records = captures_of_batch(
                    batch[wanted[0] - row : wanted[-1] + 1 - row], config, source_file, wanted[0]
                )
                yield from (record for number, record in enumerate(records, wanted[0]) if number in wanted)
            row, done = row + len(batch), done + len(wanted)


def _group_edges(file: pq.ParquetFile) -> list[int]:
    return list(accumulate((file.metadata.row_group(i).num_rows for i in range(file.num_row_groups)), initial=0))


def _status_of(value: object) -> int | None:
    """The HTTP status in 404, 404.0 or "404 Not Found". Values such as "ok" or 1 are none."""
    match = _STATUS.fullmatch(value.decode("latin-1") if isinstance(value, bytes) else str(value))
    return int(match[1]) if match else None


def _value_type(column_type: pa.DataType) -> pa.DataType:
    return column_type.value_type if pa.types.is_dictionary(column_type) else column_type


def _values(column: pa.Array) -> list[Any]:
    """Strings come as bytes, because Parquet writers do not all check that theirs are UTF-8."""
    if pa.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    if column.type in _STRINGS:
        column = column.cast(pa.large_binary())
    elif pa.types.is_temporal(column.type) and not pa.types.is_duration(column.type):
        # As text, a time beyond Python's years spoils only its own row.
        is_timestamp = pa.types.is_timestamp(column.type)
        column = (column.cast(pa.timestamp("us"), safe=False) if is_timestamp else column).cast(pa.string())
    values: list[Any] = column.to_pylist()
    return values
