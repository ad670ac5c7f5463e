"""Read a complete run's folder, without a JVM."""

import json
from functools import cached_property
from typing import Any

import pyarrow.compute as pc
import pyarrow.dataset as ds
from pyarrow.fs import FileType

from denoise.config import Config
from denoise.crawl.storage import filesystem_of
from denoise.errors import UsageError
from denoise.site.profile import Profile
from denoise.store import schemas
from denoise.store.layout import FORMAT, FORMAT_FILE, PROFILES, REPORT, SAMPLES, SUCCESS, require_format
from denoise.store.migration import migrated_site, sample_defaults

_SCHEMAS = {
    "documents": schemas.DOCUMENTS,
    "tables": schemas.TABLES,
    "index": schemas.INDEX,
    PROFILES: schemas.PROFILES,
    SAMPLES: schemas.SAMPLES,
}


class StoredRun:
    """The output folder of `denoise run`: its settings, report, profiles and tables."""

    def __init__(self, uri: str) -> None:
        self.uri = uri
        self._filesystem, self._path = filesystem_of(uri)
        if not self._has(""):
            raise UsageError(f"{uri} does not exist")
        if not (self._has(SUCCESS) and self._has(FORMAT_FILE)):
            raise UsageError(f"{uri} is not the output of a complete run: it has no {SUCCESS} or no profiles")
        self._format = self._read_json(FORMAT_FILE)
        require_format(uri, self._format)
        self.report: dict[str, Any] = self._read_json(REPORT)
        self.config = Config.model_validate(self.report["config"])

    def dataset(self, name: str) -> ds.Dataset:
        """One of the Parquet folders, such as "documents" or "index", with the columns of the present format."""
        if not self._has(name):
            raise UsageError(f"{self.uri} has no {name}/")
        schema = _SCHEMAS.get(name) if self._format["format"] < FORMAT else None
        return ds.dataset(f"{self._path}/{name}", schema, filesystem=self._filesystem, format="parquet")

    def profile(self, site: str, model_id: str) -> Profile | None:
        """None if the site has no profile, or one that another model made."""
        found = self.dataset(PROFILES).to_table(
            ["profile"], (ds.field("site") == site) & (ds.field("model") == model_id)
        )
        return Profile.from_bytes(found["profile"][0].as_py()) if len(found) else None

    def sample(self, site: str) -> list[dict[str, Any]]:
        """The sampled pages behind a site's profile; none if it has no profile."""
        of_site = ds.field("site").isin([site, *self._former_names.get(site, ())])
        if not self.dataset(PROFILES).count_rows(of_site):
            return []
        rows = self.dataset(SAMPLES).to_table(filter=of_site).to_pylist()
        return [row | sample_defaults(self._format) for row in rows]

    @cached_property
    def _former_names(self) -> dict[str, list[str]]:
        if self._format["format"] == FORMAT:
            return {}
        sites = self.dataset(PROFILES).to_table(["site"], ~pc.string_is_ascii(ds.field("site")))["site"].to_pylist()
        return {migrated_site(site): [site] for site in sites}

    def _has(self, name: str) -> bool:
        return bool(self._filesystem.get_file_info(f"{self._path}/{name}".rstrip("/")).type != FileType.NotFound)

    def _read_json(self, name: str) -> Any:
        with self._filesystem.open_input_stream(f"{self._path}/{name}") as file:
            return json.loads(file.read())
