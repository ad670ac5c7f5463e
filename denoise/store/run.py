"""Read a complete run's folder, without a JVM."""

import json
from collections.abc import Mapping
from typing import Any

import pyarrow.dataset as ds
from pyarrow.fs import FileType

from denoise.config import Config
from denoise.crawl.storage import filesystem_of
from denoise.errors import UsageError
from denoise.site.profile import Profile
from denoise.store.layout import FORMAT_FILE, REPORT, SITES, SUCCESS, require_format


class StoredRun:
    """The output folder of `denoise run`: its settings, report, profiles and tables."""

    def __init__(self, uri: str) -> None:
        self.uri = uri
        self._filesystem, self._path = filesystem_of(uri)
        if not self._has(""):
            raise UsageError(f"{uri} does not exist")
        if not (self._has(SUCCESS) and self._has(FORMAT_FILE)):
            raise UsageError(f"{uri} is not the output of a complete run: it has no {SUCCESS} or no profiles")
        self.require_settings({})
        self.report: dict[str, Any] = self._read_json(REPORT)
        self.config = Config.model_validate(self.report["config"])

    def require_settings(self, profile_settings: Mapping[str, str]) -> None:
        """Refuse to score pages with these profiles if they were learned under other settings."""
        require_format(self.uri, self._read_json(FORMAT_FILE), profile_settings)

    def dataset(self, name: str) -> ds.Dataset:
        """One of the Parquet folders, such as "documents" or "index"."""
        if not self._has(name):
            raise UsageError(f"{self.uri} has no {name}/")
        return ds.dataset(f"{self._path}/{name}", filesystem=self._filesystem, format="parquet")

    def profile(self, site: str) -> Profile | None:
        """None for a site that is unknown, or known from a single page."""
        found = self.dataset(SITES).to_table(columns=["profile"], filter=ds.field("site") == site)
        return Profile.from_bytes(found["profile"][0].as_py()) if len(found) else None

    def _has(self, name: str) -> bool:
        return bool(self._filesystem.get_file_info(f"{self._path}/{name}".rstrip("/")).type != FileType.NotFound)

    def _read_json(self, name: str) -> Any:
        with self._filesystem.open_input_stream(f"{self._path}/{name}") as file:
            return json.loads(file.read())
