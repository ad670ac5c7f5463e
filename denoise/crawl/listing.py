"""The files that the inputs name: files, folders, globs and lists of paths."""

import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from pyarrow import fs
from w3lib.encoding import read_bom

from denoise.config import Config
from denoise.crawl import parquet
from denoise.crawl.compression import GZIP, GZIP_MAGIC, Member
from denoise.crawl.framing import ARC, WARC
from denoise.crawl.media import is_binary
from denoise.crawl.storage import filesystem_of, is_remote, open_source, patiently
from denoise.errors import UsageError

_ARCHIVE_NAME = re.compile(r"\.(?:w?arc|wacz|wet|wat)(?:\.gz|\.zst)?$", re.IGNORECASE)
_LIST_NAME = re.compile(r"\.paths(?:\.gz)?$", re.IGNORECASE)
_WILDCARD = re.compile(r"[*?\[]")
_LONGEST_LIST = 1 << 28
# Listing waits for the storage, not for the processor.
_THREADS = 16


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
        for uri in inputs:
            found = _required(uri)
            names = _listed_names(found[0].uri) if found[0].uri == _canonical(uri) else None
            if names is None:
                files += found
            else:
                files += [file for each in pool.map(_required, _locate(names, found[0].uri)) for file in each]
        distinct = {_identity(file.uri): file for file in sorted(files, reverse=True)}
        excluded = tuple(f"{_identity(folder.removeprefix('file://').rstrip('/'))}/" for folder in outside)
        files = sorted(file for identity, file in distinct.items() if not identity.startswith(excluded))
        if distinct and not files:
            raise UsageError("the input lies inside the output folder, or the previous one")
        list(pool.map(lambda file: _check_columns(file.uri, config), files))
    return files


def _identity(uri: str) -> str:
    return re.sub(r"^s3[an]:", "s3:", uri) if is_remote(uri) else str(Path(uri).resolve())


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
    if _ARCHIVE_NAME.search(uri):
        return None
    with open_source(uri) as source:

        def read(limit: int) -> bytes:
            is_gzip = source.read(0, 3) == GZIP_MAGIC
            return Member(source, 0, GZIP).read_up_to(limit) if is_gzip else source.read(0, limit)

        opening = read(1 << 13)[: 1 << 13]
        if is_binary(opening) or WARC.opens(opening) or ARC.opens(opening):
            return None
        if not (_LIST_NAME.search(uri) or any(_names_input(name, uri) for name in _lines(opening)[:5])):
            return None
        data = read(_LONGEST_LIST + 1)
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


def _names_input(name: str, list_uri: str) -> bool:
    if _ARCHIVE_NAME.search(name) or name.lower().endswith(".parquet"):
        return True
    # Any other line counts only if it is there, and a web address in a stray text file is not looked up.
    if is_remote(name):
        return name.startswith(("s3:", "s3a:", "gs:", "hdfs:"))
    is_plain_path = re.fullmatch(r"[\w./~-]{0,200}\w/?", name) is not None
    return is_plain_path and bool(_find(_locate([name], list_uri)[0]))


def _locate(names: list[str], list_uri: str) -> list[str]:
    """Relative names start at the list's folder, or the nearest above it that has the first of them.

    Common Crawl's start at the root of the bucket. The working folder is tried last.
    """
    relative = [name for name in names if "://" not in name and not name.startswith(("/", "~"))]
    if not relative:
        return names
    steps = list_uri.split("/")
    folders = ["/".join(steps[:depth]) for depth in range(len(steps) - 1, 2 if is_remote(list_uri) else 0, -1)]
    base = next((folder for folder in [*folders, "."] if _find(f"{folder}/{relative[0]}")), folders[0])
    is_relative = set(relative)
    return [f"{base}/{name}" if name in is_relative else name for name in names]


def _check_columns(uri: str, config: Config) -> None:
    if _ARCHIVE_NAME.search(uri):
        return
    with open_source(uri) as source:
        if source.read(0, 4) != parquet.PARQUET_MAGIC:
            return
        try:
            schema = parquet.open_parquet(source).schema_arrow
        except parquet.DAMAGE:
            return  # The task that reads it rejects it.
    parquet.find_columns(schema, config, uri)
