"""Pages from Parquet files and Arrow batches. A row's offset is its number in the file."""

import math
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Any
from urllib.parse import unquote

import pyarrow as pa
import pyarrow.parquet as pq

from denoise.config import Config, Input
from denoise.crawl.captures import PAGE_STATUSES, Fetch, record_of_fetch, url_text
from denoise.crawl.media import last_content_type, media_type_of
from denoise.crawl.records import Record, Reject
from denoise.crawl.storage import Source, SourceFile
from denoise.errors import UsageError

PARQUET_MAGIC = b"PAR1"
# What pyarrow raises for a damaged file. Failures of the storage below it are StorageErrors.
DAMAGE = (pa.ArrowException, OSError, UnicodeDecodeError)
_BATCH_ROWS = 32
# A row group can only be decoded from its first row. Cut into at most four pieces, it is decoded 2.5 times over.
_FEWEST_PIECES = 4
_HIVE_NULL = "__HIVE_DEFAULT_PARTITION__"
_SETTINGS = ("url_column", "html_column", "content_type_column", "time_column", "status_column", "location_column")
# Other data goes by these columns' default names too, such as a job's state or a place.
_COMMON_NAMES = ("status_column", "location_column")
_STATUS = re.compile(r"\s*(?:HTTP/[\d.]+ +)?([2-5]\d\d)(?:\.0+)?(?:\s.*)?", re.ASCII | re.DOTALL)
_STRINGS = (pa.string(), pa.large_string(), pa.string_view())
_BYTES = (pa.binary(), pa.large_binary(), pa.binary_view(), pa.null())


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
    columns = find_columns(batch.schema, config, source_file)
    return _records(batch, columns, source_file, first_row, range(first_row, first_row + len(batch)), config)


def _records(
    batch: pa.RecordBatch,
    columns: dict[str, str],
    source_file: str,
    first_row: int,
    rows: Sequence[int],
    config: Config,
) -> Iterator[Record]:
    is_decoded = _value_type(batch[columns["html_column"]].type) in _STRINGS
    values = [_values(batch[columns[setting]]) if setting in columns else [None] * len(batch) for setting in _SETTINGS]
    for row in rows:
        url, page, header, time, code, location = (column[row - first_row] for column in values)
        status = _status_of(code)
        if page is None and (status is None or status in PAGE_STATUSES):
            yield Reject("record", source_file, row, url_text(url), "no_body", "the page column is null")
            continue
        content_type = header.decode("latin-1") if header else None
        if is_decoded:  # Whatever charset the header or the page names, a string is UTF-8 by now.
            content_type = f"{media_type_of(content_type and last_content_type(content_type)) or '*/*'}; charset=utf-8"
        page = page or b""
        fetch = Fetch(
            source_file,
            row,
            url_text(url),
            time,
            content_type,
            page,
            len(page),
            presume_html=True,
            status=status,
            location=location,
        )
        yield record_of_fetch(fetch, config)


class PagesFile:
    """A Parquet file, with the columns that the names of its folders add, as in `fetched_at=2027-01-02/`."""

    def __init__(self, source: Source, uri: str, config: Config) -> None:
        """Raises one of DAMAGE if the footer is unreadable, and UsageError if the columns are not the settings'."""
        self._uri, self._config = uri, config
        self._file = pq.ParquetFile(SourceFile(source), buffer_size=1 << 20, pre_buffer=False)
        schema, metadata = self._file.schema_arrow, self._file.metadata
        own = {name.strip().lower() for name in schema.names}
        self._constants = {name: value for name, value in _partition_values(uri) if name.lower() not in own}
        schema = pa.schema([*schema, *(pa.field(name, pa.string()) for name in self._constants)])
        self._columns = find_columns(schema, config, uri)
        groups = map(metadata.row_group, range(metadata.num_row_groups))
        # A count that damage has raised must not invent rows.
        counts = (max(min(group.num_rows, group.column(0).num_values), 0) for group in groups)
        self.group_edges = list(accumulate(counts, initial=0))
        self.stated_rows: int = metadata.num_rows

    def rows_between(self, start: float, end: float) -> range:
        """The rows of the task that has this share of the file, from 0 to 1."""
        pieces = math.ceil(_FEWEST_PIECES / max(len(self.group_edges) - 1, 1))
        cuts = [a + (b - a) * piece // pieces for a, b in pairwise(self.group_edges) for piece in range(pieces)]
        total = self.group_edges[-1]
        return range(*(next((cut for cut in cuts if cut >= share * total), total) for share in (start, end)))

    def read(self, rows: Sequence[int]) -> Iterator[Record]:
        """The rows with these ascending numbers. Each row group is decoded once, and only as far as it is needed."""
        for group, (first, end) in enumerate(pairwise(self.group_edges)):
            if wanted := rows[bisect_left(rows, first) : bisect_left(rows, end)]:
                yield from self._read_group(group, wanted)

    def _read_group(self, group: int, rows: Sequence[int]) -> Iterator[Record]:
        stored = sorted(set(self._columns.values()) - set(self._constants))
        first, done = self.group_edges[group], 0
        cause: object = "it ends early"
        try:
            for batch in self._file.iter_batches(_BATCH_ROWS, [group], stored, use_threads=False):
                if wanted := rows[done : bisect_left(rows, first + len(batch))]:
                    for name, value in self._constants.items():
                        batch = batch.append_column(name, pa.array([value] * len(batch), pa.string()))
                    yield from _records(batch, self._columns, self._uri, first, wanted, self._config)
                first, done = first + len(batch), done + len(wanted)
                if done == len(rows):
                    return
        except DAMAGE as error:
            cause = error
        for lost in rows[done:]:
            yield Reject("record", self._uri, lost, None, "corrupt_parquet", f"row group {group} is damaged: {cause}")


def read_parquet(source: Source, uri: str, start: int, end: int, config: Config) -> Iterator[Record]:
    """The rows whose share of the file's rows is about that of the bytes from `start` to `end`."""
    try:
        file = PagesFile(source, uri, config)
    except (*DAMAGE, UsageError) as error:
        if start == 0:
            reason = "wrong_columns" if isinstance(error, UsageError) else "corrupt_parquet"
            yield Reject("file", uri, None, None, reason, str(error), lost_bytes=source.size)
        return
    found = file.group_edges[-1]
    if start == 0 and found != file.stated_rows:
        message = f"the footer counts {file.stated_rows:,} rows, and its row groups {found:,}"
        yield Reject(
            "file", uri, None, None, "corrupt_parquet", message, min(max(file.stated_rows - found, 0), source.size)
        )
    yield from file.read(file.rows_between(start / source.size, end / source.size))


def _partition_values(uri: str) -> Iterator[tuple[str, str | None]]:
    for folder in uri.split("/")[:-1]:
        name, equals, value = folder.partition("=")
        if equals:
            yield unquote(name), None if value == _HIVE_NULL else unquote(value)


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
    # NaN, which is unequal to itself, is pandas' null.
    return [value if value == value else None for value in column.to_pylist()]
