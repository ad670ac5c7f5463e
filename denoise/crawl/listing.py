"""The files that the inputs name: files, folders, globs and lists of paths."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatchcase
from itertools import chain
from pathlib import Path

from pyarrow import fs
from w3lib.encoding import read_bom

from denoise.config import Config
from denoise.crawl import parquet
from denoise.crawl.bodies import CorruptBodyError, decompress
from denoise.crawl.compression import beginning_of
from denoise.crawl.framing import ARC, WARC
from denoise.crawl.media import is_binary
from denoise.crawl.storage import filesystem_of, is_remote, is_uri, open_source, patiently
from denoise.errors import UsageError

_ARCHIVE_NAME = re.compile(r"\.(?:w?arc|wacz|wet|wat)(?:\.gz|\.zst)?$", re.IGNORECASE)
_LIST_NAME = re.compile(r"\.paths(?:\.gz)?$", re.IGNORECASE)
_WILDCARD = re.compile(r"[*?\[]")
# File systems refuse longer names and control characters, and S3 empty steps.
_POSSIBLE_PATH = re.compile(rb"(?:file:/{0,2})?/?(?:[^/\x00-\x1f]{1,255}+(?:/|$)){1,32}")
_LONGEST_LIST = 1 << 28
# Listing waits for the storage, not for the processor.
_THREADS = 16
_MANY_NAMES = 16
# So many files, spread over the input, show a wrong column setting. Any other with wrong columns becomes a reject.
_MOST_CHECKED = 32


@dataclass(frozen=True, slots=True, order=True)
class InputFile:
    uri: str
    size: int
    # Nanoseconds since 1970; 0 where the storage does not say.
    mtime: int


def list_inputs(inputs: Sequence[str], config: Config, outside: Sequence[str] = ()) -> list[InputFile]:
    """Every input file once, in sorted order. `outside` names folders that may lie among them, such as the output."""
    files: list[InputFile] = []
    with ThreadPoolExecutor(_THREADS) as pool:
        for uri, found in zip(inputs, _find_all(inputs, pool), strict=True):
            names = _listed_names(found[0].uri) if found[0].uri == _canonical(uri) else None
            files += found if names is None else chain.from_iterable(_find_all(_locate(names, found[0].uri), pool))
        distinct = {_identity(file.uri): file for file in sorted(files, reverse=True)}
        excluded = tuple(f"{_identity(_canonical(folder))}/" for folder in outside)
        files = sorted(file for identity, file in distinct.items() if not identity.startswith(excluded))
        if distinct and not files:
            raise UsageError("the input lies inside the output folder, or the previous one")
        unknown = [file.uri for file in files if not _ARCHIVE_NAME.search(file.uri)]
        list(pool.map(lambda uri: _check_columns(uri, config), unknown[:: len(unknown) // _MOST_CHECKED + 1]))
    return files


def _find_all(uris: Sequence[str], pool: Executor) -> list[list[InputFile]]:
    """The files of each name. A remote folder with many of them is listed: one request covers a thousand files."""
    named_in = Counter(uri.rpartition("/")[0] for uri in uris if is_remote(uri))
    crowded = [folder for folder, count in named_in.items() if count >= _MANY_NAMES and not _WILDCARD.search(folder)]
    listings = pool.map(lambda folder: list(_children(folder)), crowded)
    found = {uri: list(_files_at(uri, info)) for uri, info in chain.from_iterable(listings) if info.is_file}
    others = [uri for uri in uris if uri not in found]
    found |= zip(others, pool.map(_required, others), strict=True)
    return [found[uri] for uri in uris]


def _identity(uri: str) -> str:
    if not is_remote(uri):
        return str(Path(uri).resolve())
    return re.sub(r"^s3[an]:", "s3:", uri).replace(":///", ":/", 1)


def _canonical(uri: str) -> str:
    return uri.rstrip("/") if is_remote(uri) else filesystem_of(uri)[1]


def _required(uri: str) -> list[InputFile]:
    if found := _find(uri):
        return found
    if uri and _info(_canonical(uri)).type == fs.FileType.Directory:
        raise UsageError(f"input folder {uri} holds no files")
    raise UsageError(f"no file matches {uri}" if _WILDCARD.search(uri) else f"input {uri!r} does not exist")


def _find(uri: str) -> list[InputFile]:
    if not uri:  # An unset shell variable must not mean the current folder.
        return []
    uri = _canonical(uri)
    info = _info(uri)
    if info.type == fs.FileType.NotFound and (wildcard := _WILDCARD.search(uri)):
        folder = uri[: wildcard.start()].rpartition("/")[0]
        return list(_glob(folder, uri[len(folder) + 1 :].split("/")))
    return list(_files_at(uri, info))


def _info(uri: str) -> fs.FileInfo:
    filesystem, path = filesystem_of(uri)
    return patiently(uri, lambda: filesystem.get_file_info(path))


def _children(folder: str, *, recursive: bool = False) -> Iterator[tuple[str, fs.FileInfo]]:
    """The URIs within a folder. As in Hadoop, names that begin with a dot or an underscore are hidden."""
    filesystem, path = filesystem_of(folder or "/")
    selector = fs.FileSelector(path, allow_not_found=True, recursive=recursive)
    for info in patiently(folder, lambda: filesystem.get_file_info(selector)):
        below = "/" + info.path.removeprefix(path).lstrip("/")
        if "/." not in below and "/_" not in below:
            yield folder + below, info


def _files_at(uri: str, info: fs.FileInfo) -> Iterator[InputFile]:
    is_folder = info.type == fs.FileType.Directory
    for file_uri, file in _children(uri, recursive=True) if is_folder else [(uri, info)]:
        if file.is_file:
            yield InputFile(file_uri, file.size, file.mtime_ns or 0)


def _glob(folder: str, pattern: list[str]) -> Iterator[InputFile]:
    first, *rest = pattern
    if first == "**" and rest:
        yield from _glob(folder, rest)
    for uri, info in _children(folder):
        if not fnmatchcase(info.base_name, first):
            continue
        if not rest:
            yield from _files_at(uri, info)
        elif info.type == fs.FileType.Directory:
            yield from _glob(uri, pattern if first == "**" else rest)


def _listed_names(uri: str) -> list[str] | None:
    """The lines of a list of paths, or None if the file is something else."""
    if _has_crawl_name(uri):
        return None
    with open_source(uri) as source:
        opening = beginning_of(source, 1 << 13)
        if is_binary(opening) or WARC.opens(opening) or ARC.opens(opening):
            return None
        if not (_LIST_NAME.search(uri) or any(_names_input(name, uri) for name in _lines(opening)[:5])):
            return None
        data = source.read(0, _LONGEST_LIST + 1)
    try:
        data, warnings = decompress(data, b"", _LONGEST_LIST)
    except CorruptBodyError as error:
        raise UsageError(f"the list of paths {uri} is damaged: {error}") from error
    if warnings:
        raise UsageError(f"the list of paths {uri} is cut off or damaged")
    if len(data) > _LONGEST_LIST:
        raise UsageError(f"the list of paths {uri} is longer than {_LONGEST_LIST >> 20} MB")
    if not (names := _lines(data)):
        raise UsageError(f"the list of paths {uri} is empty")
    return names


def _lines(data: bytes) -> list[str]:
    encoding, mark = read_bom(data)
    lines = data.removeprefix(mark or b"").decode(encoding or "utf-8", "replace").splitlines()
    names = (line.strip().strip("\"'") for line in lines)
    return [name for name in names if name and not name.startswith("#")]


def _has_crawl_name(uri: str) -> bool:
    return _ARCHIVE_NAME.search(uri) is not None or uri.lower().endswith(".parquet")


def _names_input(name: str, list_uri: str) -> bool:
    if _has_crawl_name(name):
        return True
    # Any other line counts only if it is there, and a web address in a stray text file is not looked up.
    if is_remote(name):
        return name.startswith(("s3:", "s3a:", "gs:", "hdfs:"))
    is_rule = not any(map(str.isalnum, name))  # A line of asterisks would match every file.
    return (
        not is_rule
        and _POSSIBLE_PATH.fullmatch(name.encode()) is not None
        and bool(_find(_locate([name], list_uri)[0]))
    )


def _locate(names: list[str], list_uri: str) -> list[str]:
    """Relative names start at the list's folder, or the nearest above it that has the first of them.

    Common Crawl's start at the root of the bucket. The working folder is tried last.
    """
    relative = [name for name in names if not is_uri(name) and not name.startswith(("/", "~"))]
    if not relative:
        return names
    steps = list_uri.split("/")
    folders = ["/".join(steps[:depth]) for depth in range(len(steps) - 1, 2 if "://" in list_uri else 0, -1)]
    base = next((folder for folder in [*folders, "."] if _find(f"{folder}/{relative[0]}")), folders[0])
    is_relative = set(relative)
    return [f"{base}/{name}" if name in is_relative else name for name in names]


def _check_columns(uri: str, config: Config) -> None:
    # A damaged file is rejected by the task that reads it.
    with open_source(uri) as source, suppress(*parquet.DAMAGE):
        if source.read(0, 4) == parquet.PARQUET_MAGIC:
            parquet.PagesFile(source, uri, config)
