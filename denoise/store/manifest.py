"""What a complete run says of itself: its format, its place in a chain of nights, and its files."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Protocol

import xxhash

from denoise.errors import UsageError
from denoise.store.layout import CORPUS, FORMAT, FORMAT_FILE, MEMORY, REPORT, SUCCESS, is_data_file
from denoise.store.migration import migrated_report

# Formats 1 and 2 have no corpus, and these stand in for it.
_TEXTS = ("documents", "tables", "sections")


class Files(Protocol):
    """A folder, through Hadoop or through pyarrow. Names are relative to it."""

    location: str

    def has(self, name: str) -> bool: ...
    def read_json(self, name: str) -> Any: ...
    def files(self, name: str) -> dict[str, int]: ...
    def ends_with(self, name: str, ending: bytes) -> bool: ...


@dataclass(frozen=True)
class Manifest:
    # The contents of FORMAT_FILE and REPORT.
    stored: dict[str, Any]
    report: dict[str, Any]

    @classmethod
    def read(cls, folder: Files, title: str) -> "Manifest":
        """`title` is what messages call the folder."""
        if not folder.has(""):
            raise UsageError(f"{title} does not exist")
        stored, report = folder.read_json(FORMAT_FILE), folder.read_json(REPORT)
        if not (folder.has(SUCCESS) and isinstance(stored, dict) and isinstance(report, dict)):
            raise UsageError(f"{title} is not a complete run: it lacks {SUCCESS}, {REPORT} or {FORMAT_FILE}")
        if stored.get("format") not in range(1, FORMAT + 1):
            raise UsageError(
                f"{title} has format {stored.get('format')}, and this version of denoise reads formats 1 to {FORMAT}; "
                "use the version that wrote it, or a later one"
            )
        is_of_this_run = stored.get("run_id") == report.get("run_id")
        if not (is_of_this_run and report.keys() >= {"night", "config", "documents", "started"}):
            raise UsageError(f"{title} is damaged: its {REPORT} is not the one that it was written with")
        return cls(stored, migrated_report(report))

    @property
    def format(self) -> int:
        return int(self.stored["format"])

    @property
    def night(self) -> datetime:
        return datetime.fromisoformat(self.report["night"])

    @property
    def run_id(self) -> str:
        """A run of format 1 or 2 has none of its own."""
        unique = [self.report.get(key) for key in ("started", "seconds", "output")]
        return self.report.get("run_id") or xxhash.xxh3_128_hexdigest(ascii(unique).encode())

    @property
    def chain_id(self) -> str:
        """The same for all the runs that go back to one first night, or to one run of an earlier format."""
        return self.report.get("chain_id") or self.run_id

    @property
    def has_corpus(self) -> bool:
        return bool(self.report["config"]["output"].get("corpus", True))

    def sound_files(self, folder: Files, title: str, names: Iterable[str] = MEMORY) -> dict[str, int]:
        """The size of each file in these tables. One that is missing, cut or foreign raises UsageError."""
        names = [each for name in names for each in (_TEXTS if name == CORPUS and self.format < 3 else [name])]
        files = data_files(folder, names)
        if damage := self._difference(files, names) or _cut_file(folder, files):
            raise UsageError(f"{title} is damaged: {damage}. Restore it, or name another run.")
        return files

    def _difference(self, files: dict[str, int], names: list[str]) -> str | None:
        """Format 1 lists no files, so only a table without any can be told."""
        if "files" not in self.stored:
            needed = (name for name in names if name in MEMORY and name != "gone")
            missing = (name for name in needed if not any(file.startswith(f"{name}/") for file in files))
            return next((f"{name}/ is missing" for name in missing), None)
        listed = tuple(f"{name}/" for name in names if name in MEMORY)
        for name in sorted(name for name in files.keys() | self.stored["files"].keys() if name.startswith(listed)):
            found, written = files.get(name), self.stored["files"].get(name)
            if found is None or written is None:
                return f"{name} is missing" if found is None else f"{name} is not one of its files"
            if found != written:
                return f"{name} has {found:,} bytes, and was written with {written:,}"
        return None


def data_files(folder: Files, names: Iterable[str]) -> dict[str, int]:
    return {file: size for name in names for file, size in folder.files(name).items() if is_data_file(file)}


def _cut_file(folder: Files, files: Iterable[str]) -> str | None:
    """A copy that was interrupted can have the full size, and zeros at its end."""
    return next((f"{name} is cut off" for name in files if not folder.ends_with(name, b"PAR1")), None)
