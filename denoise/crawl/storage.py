"""Bytes from local or remote files. A failure here is the storage's fault, never a page's."""

import io
import os
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TypeVar
from urllib.parse import unquote

import pyarrow as pa
from pyarrow import fs

from denoise.errors import DenoiseError, UsageError

T = TypeVar("T")

# Seconds between attempts on remote storage. The S3 client makes three quick tries of its own within each.
RETRY_WAITS = (0.2, 1.0, 4.0, 15.0)
_URI = re.compile(r"(?P<scheme>[A-Za-z][A-Za-z0-9+.-]+):(?=/)(?://(?P<host>[^/]*))?(?P<path>.*)", re.DOTALL)
_FIRST_FETCH, _LARGEST_FETCH = 1 << 16, 1 << 23
# Reading through a gap of this size is cheaper than another request.
_SMALL_GAP = 1 << 18


class StorageError(DenoiseError):
    """Storage did not answer. It is no OSError, so that no library takes it for a damaged file."""


def filesystem_of(uri: str) -> tuple[fs.FileSystem, str]:
    """The file system of a path or URI, and the path within it. As in Hadoop, `?` and `#` belong to the path."""
    match = _URI.fullmatch(uri)
    if match is None or not is_remote(uri):
        path = unquote(match["path"]) if match else uri
        if match and match["host"] not in (None, "", "localhost"):
            raise UsageError(f"cannot open {uri}: a local URI begins with file:///")
        # Unlike Path.expanduser, this takes `~draft` for a name if there is no such user.
        return fs.LocalFileSystem(), os.path.normpath(Path(os.path.expanduser(path)).absolute())  # noqa: PTH111
    scheme, host, path = match["scheme"].lower(), match["host"] or "", match["path"].rstrip("/")
    if host and scheme in ("s3", "s3a", "s3n"):
        return patiently(uri, lambda: _s3(host)), host + path
    try:
        filesystem, root = _filesystem_at(scheme, host)
    except pa.ArrowInvalid as error:
        raise UsageError(f"cannot open {uri}: use a path, or a file://, s3://, gs:// or hdfs:// URI") from error
    except OSError as error:
        raise StorageError(f"cannot open {uri}: {error}") from error
    return filesystem, root.rstrip("/") + path or "/"


@cache
def _filesystem_at(scheme: str, host: str) -> tuple[fs.FileSystem, str]:
    if scheme == "hdfs" and not host:
        return fs.HadoopFileSystem("default", port=0), "/"
    if not host:
        raise pa.ArrowInvalid("the URI has no bucket or host")
    filesystem, root = fs.FileSystem.from_uri(f"{scheme}://{host}/")
    return filesystem, root


def _s3(bucket: str) -> fs.FileSystem:
    endpoint = os.environ.get("AWS_ENDPOINT_URL_S3") or os.environ.get("AWS_ENDPOINT_URL")
    return _s3_client(bucket, endpoint, os.environ.get("AWS_REGION") or os.environ.get("AWS_DEFAULT_REGION"))


@cache
def _s3_client(bucket: str, endpoint: str | None, own_region: str | None) -> fs.FileSystem:
    region = (own_region or "us-east-1") if endpoint else bucket_region(bucket, own_region)
    return fs.S3FileSystem(endpoint_override=endpoint, region=region, connect_timeout=10, request_timeout=60)


def bucket_region(bucket: str, own_region: str | None) -> str:
    """Where AWS says that the bucket is. A network that reaches only its own region cannot ask."""
    try:
        return str(fs.resolve_s3_region(bucket))
    except OSError:
        if own_region is None:
            raise
        return own_region


def is_uri(name: str) -> bool:
    return _URI.fullmatch(name) is not None


def is_remote(uri: str) -> bool:
    return is_uri(uri) and not uri.lower().startswith("file:")


def patiently(uri: str, request: Callable[[], T]) -> T:
    """Make a request, again and again if remote storage throttles it or drops the connection."""
    waits = iter(RETRY_WAITS if is_remote(uri) else ())
    while True:
        try:
            return request()
        except OSError as error:
            lasting = isinstance(error, FileNotFoundError | PermissionError) or "ACCESS_DENIED" in str(error)
            wait = None if lasting else next(waits, None)
            if wait is None:
                raise StorageError(f"cannot read {uri}: {error}") from error
            time.sleep(wait)


class Source:
    """Random access to bytes. The longer it is read in order, the further it reads ahead, to make few requests."""

    def __init__(self, fetch: Callable[[int, int], bytes], size: int) -> None:
        self.size = size
        self._fetch = fetch
        self._held = b""
        self._held_at = 0
        self._ahead = _FIRST_FETCH

    @staticmethod
    def of(data: bytes) -> "Source":
        return Source(lambda position, length: data[position : position + length], len(data))

    @property
    def fetched_to(self) -> int:
        return self._held_at + len(self._held)

    def read(self, position: int, length: int) -> bytes:
        length = min(length, self.size - position)
        if length <= 0:
            return b""
        if not self._held_at <= position <= self._held_at + len(self._held) - length:
            goes_on = self._held_at <= position <= self.fetched_to + _SMALL_GAP
            self._ahead = min(2 * self._ahead, _LARGEST_FETCH) if goes_on else _FIRST_FETCH
            self._held = self._fetch(position, min(max(length, self._ahead), self.size - position))
            self._held_at = position
        start = position - self._held_at
        return self._held[start : start + length]


class SourceFile(io.RawIOBase):
    """A Source as a file object, for the Parquet and ZIP libraries."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET, /) -> int:
        position = offset + (0, self._position, self._source.size)[whence]
        if position < 0:
            raise OSError("seek before the start of the file")
        self._position = position
        return position

    def read(self, size: int = -1, /) -> bytes:
        data = self._source.read(self._position, self._source.size if size < 0 else size)
        self._position += len(data)
        return data


@contextmanager
def open_source(uri: str) -> Iterator[Source]:
    filesystem, path = filesystem_of(uri)

    def fetch(position: int, length: int) -> bytes:
        data: bytes = file.read_at(length, position)
        if len(data) < length:
            raise OSError(f"got {len(data)} of {length} bytes at offset {position}")
        return data

    with patiently(uri, lambda: filesystem.open_input_file(path)) as file:
        yield Source(lambda position, length: patiently(uri, lambda: fetch(position, length)), file.size())
