"""Read a complete run's folder, without a JVM."""

import json
from functools import cached_property
from typing import Any

import pyarrow.compute as pc
import pyarrow.dataset as ds
from pyarrow.fs import FileSelector, FileType

from denoise.config import Config
from denoise.crawl.storage import filesystem_of
from denoise.errors import UsageError
from denoise.site.profile import Profile
from denoise.store import schemas
from denoise.store.layout import CORPUS, FORMAT, PROFILES, SAMPLES
from denoise.store.manifest import Manifest
from denoise.store.migration import migrated_site, sample_defaults

_SCHEMAS = {
    "documents": schemas.DOCUMENTS,
    "tables": schemas.TABLES,
    "sections": schemas.SECTIONS,
    "index": schemas.INDEX,
    "gone": schemas.GONE,
    CORPUS: schemas.CORPUS,
    PROFILES: schemas.PROFILES,
    SAMPLES: schemas.SAMPLES,
}


class StoredRun:
    """The output folder of `denoise run`: its settings, report, profiles and tables."""

    def __init__(self, location: str) -> None:
        self.location = location
        self._filesystem, self._path = filesystem_of(location)
        self.manifest = Manifest.read(self, location)
        self.report = self.manifest.report
        self.config = Config.model_validate(self.report["config"])

    def dataset(self, name: str) -> ds.Dataset:
        """One of the Parquet folders, such as "documents" or "index", with the columns of the present format."""
        if not self.has(name):
            raise UsageError(f"{self.location} has no {name}/")
        schema = _SCHEMAS.get(name) if self.manifest.format < FORMAT or name == CORPUS else None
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
        return [row | sample_defaults(self.manifest.stored) for row in rows]

    def has(self, name: str) -> bool:
        return bool(self._type_of(name) != FileType.NotFound)

    def read_json(self, name: str) -> Any:
        """None if the file is missing or damaged."""
        if self._type_of(name) != FileType.File:
            return None
        with self._filesystem.open_input_stream(f"{self._path}/{name}") as file:
            try:
                return json.loads(file.read())
            except ValueError:
                return None

    def files(self, name: str) -> dict[str, int]:
        found = self._filesystem.get_file_info(FileSelector(f"{self._path}/{name}", allow_not_found=True))
        return {f"{name}/{info.base_name}": info.size for info in found if info.is_file}

    def ends_with(self, name: str, ending: bytes) -> bool:
        with self._filesystem.open_input_file(f"{self._path}/{name}") as file:
            return bool(file.read_at(len(ending), max(file.size() - len(ending), 0)) == ending)

    @cached_property
    def _former_names(self) -> dict[str, list[str]]:
        if self.manifest.format > 1:
            return {}
        sites = self.dataset(PROFILES).to_table(["site"], ~pc.string_is_ascii(ds.field("site")))["site"].to_pylist()
        return {migrated_site(site): [site] for site in sites}

    def _type_of(self, name: str) -> FileType:
        return self._filesystem.get_file_info(f"{self._path}/{name}".rstrip("/")).type
