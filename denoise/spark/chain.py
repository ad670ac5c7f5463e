"""A run's place among other runs: the chain that it belongs to, and the feed of the run that it overwrites."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from pyspark.sql import DataFrame

from denoise.errors import UsageError
from denoise.history.differences import differences
from denoise.spark.memory import Memory, Run
from denoise.spark.runtime.folder import Folder
from denoise.spark.runtime.session import query
from denoise.store.layout import CORPUS, MEMORY
from denoise.store.manifest import data_files
from denoise.store.schemas import CHANGES

_OWNER = ("doc_id", "url", "site")


@dataclass(frozen=True)
class Chain:
    previous: Run | None
    # The run in the output folder, unless `previous` has come after it.
    overwritten: Run | None

    @classmethod
    def open(cls, root: Folder, previous_location: str | None, *, with_corpus: bool) -> "Chain":
        previous = overwritten = None
        if previous_location is not None:
            folder = Folder(root.spark, previous_location)
            if folder.overlaps(root):
                raise UsageError("--output and --previous must be separate folders: the previous night is only read")
            tables = tuple(name for name in MEMORY if with_corpus or name != CORPUS)
            previous = Run.open(folder, f"--previous {folder.location}", tables)
        # A damaged run can be overwritten too, but what it told a search index cannot be known.
        with suppress(UsageError):
            overwritten = Run.open(root, root.location, ("index", "gone", "changes"))
        if not (previous and overwritten):
            return cls(previous, overwritten)
        ours, theirs = previous.manifest, overwritten.manifest
        if ours.format >= 3 and theirs.report.get("previous_run_id") and ours.chain_id != theirs.chain_id:
            raise UsageError(
                f"--previous {previous.folder.location} is of another chain of nights than the run in {root.location}; "
                "name that run's own previous night, or another --output"
            )
        # Two folders may take turns.
        is_ancestor = theirs.night <= ours.night and (ours.chain_id == theirs.chain_id or theirs.format < 3)
        return cls(previous, None if is_ancestor else overwritten)

    def ids(self, run_id: str) -> dict[str, str | None]:
        """An index that follows the overwritten run goes on with this one, so a first night keeps its chain."""
        previous, overwritten = (run and run.manifest for run in (self.previous, self.overwritten))
        has_chain = previous and (previous.format >= 3 or not overwritten or not overwritten.report.get("previous"))
        source = previous if has_chain else overwritten
        return {
            "run_id": run_id,
            "previous_run_id": previous.run_id if previous else None,
            "chain_id": source.chain_id if source else run_id,
            "overwritten_run_id": overwritten.run_id if overwritten else None,
        }

    def undone(self, known: DataFrame, night: datetime) -> DataFrame | None:
        """The URLs that the overwritten run may have left otherwise in a search index than they are `known`.

        Its own feed also names those of the attempts before it.
        """
        if self.overwritten is None:
            return None
        folder, manifest = self.overwritten.folder, self.overwritten.manifest
        has_same_start = manifest.report.get("previous_run_id", "") == (self.previous and self.previous.manifest.run_id)
        if has_same_start and (self.previous or manifest.night == night) and data_files(folder, ["changes"]):
            return folder.read("changes", CHANGES).select(*_OWNER)
        return query(differences(), old=known, new=Memory(folder.spark, self.overwritten).urls).select(*_OWNER)
