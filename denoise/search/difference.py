"""What an index must do to equal a run.

Each document in an index carries its version, so the difference follows from the run and the index alone, whatever
happened to the index before. The queries are in the SQL that SQLite and Spark have in common.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from denoise.errors import DocumentsRefusedError, TargetNotOursError, UsageError
from denoise.report.terminal import printable
from denoise.search.target import Request
from denoise.store.corpus import require_corpus
from denoise.store.manifest import Manifest

# What the plan reads of the searchable rows of index/. `stored` is no version: an overwritten run reuses it.
SERVED = (
    *("doc_id", "site", "duplicate_of", "stored"),
    *("content_hash", "page_type", "metadata_hash", "markdown_hash", "parts_hash", "product_hash"),
)
COUNTS = "SELECT action, count(*), count(stored) FROM {plan} GROUP BY action"


def plan_query(*, sections: bool) -> str:
    """A row for each URL of {served}, or of the index's {held}: `doc_id`, `version` and `duplicate_of`.

    A hash that an earlier format lacks is replaced by :chain, which is the id of the run that stored that text.
    """
    hashes = ["page_type", "metadata_hash", "markdown_hash", *(["parts_hash"] if sections else [])]
    version = "site || ' ' || content_hash || coalesce(' product ' || product_hash, '')"
    version += "".join(f" || coalesce(' ' || {name}, :chain)" for name in hashes)
    return f"""
        SELECT run.doc_id, run.site, run.duplicate_of, stored, run.version,
               CASE WHEN stored IS NOT NULL AND run.version != coalesce(held.version, '') THEN 'upsert'
                    WHEN held.doc_id IS NULL THEN 'absent'
                    WHEN coalesce(run.duplicate_of, '') != coalesce(held.duplicate_of, '') THEN 'relink'
                    ELSE 'keep'
               END AS action
        FROM (SELECT *, {version} AS version FROM {{served}}) AS run
        LEFT JOIN {{held}} AS held ON held.doc_id = run.doc_id
        UNION ALL
        SELECT doc_id, NULL, NULL, NULL, NULL, 'delete' FROM {{held}} AS held
        WHERE NOT EXISTS (SELECT 1 FROM {{served}} AS run WHERE run.doc_id = held.doc_id)
    """


@dataclass
class Difference:
    upserts: int
    deletes: int
    relinks: int
    unchanged: int
    # Searchable URLs whose text the run lacks. An index that has one keeps it.
    missing: int
    # The documents that the index refused, and the reasons for a few of them.
    refused: int = 0
    refusals: list[str] = field(default_factory=list)

    @classmethod
    def from_counts(cls, rows: Iterable[tuple[str, int, int]]) -> "Difference":
        """From the rows of COUNTS."""
        rows = list(rows)
        counts = {action: count for action, count, _ in rows}
        missing = sum(count - with_text for action, count, with_text in rows if action != "delete")
        upserts, deletes, relinks, unchanged = (counts.get(name, 0) for name in ("upsert", "delete", "relink", "keep"))
        return cls(upserts, deletes, relinks, unchanged, missing)

    @property
    def changes(self) -> int:
        return self.upserts + self.deletes + self.relinks

    def require_none_refused(self) -> None:
        if self.refused:
            raise DocumentsRefusedError(
                f"the index refused {self.refused:,} documents and took the rest; the next sync tries those again"
            )

    def require_all_found(self, changes_made: int) -> None:
        if changes_made != self.changes:
            raise UsageError(
                f"the run is damaged: its index/ asks for {self.changes:,} changes, and its corpus/ allows "
                f"{changes_made:,}. Restore it, or name another run."
            )

    def summary(self, request: Request) -> str:
        missing = f"{self.missing:,} searchable URLs have no stored text until they are next fetched whole"
        lines = [
            ("Changes", f"{self.upserts:,} upserts, {self.deletes:,} deletes, {self.relinks:,} relinks"),
            ("Unchanged", f"{self.unchanged:,}"),
            *([("Missing", missing)] if self.missing else []),
            *(("Refused", refusal) for refusal in self.refusals),
            ("Target", request.target + (" (dry run: nothing was changed)" if request.dry_run else "")),
        ]
        return "\n".join(f"{name:<11}{printable(value)}" for name, value in lines)


def require_texts(manifest: Manifest, request: Request) -> None:
    require_corpus(manifest, request.run)
    if request.sections and not manifest.report["config"]["output"].get("sections"):
        raise UsageError(f"{request.run} has no sections; run with --set output.sections=true, or leave out --sections")


def origin_of(manifest: Manifest) -> dict[str, Any]:
    """What an index remembers of the run that it was last given."""
    return {"run_id": manifest.run_id, "chain_id": manifest.chain_id, "format": manifest.format}


def require_same_chain(origin: Mapping[str, Any], manifest: Manifest, request: Request, *, shares_no_url: bool) -> None:
    """Formats 1 and 2 name no chain, so such a run is taken for a stranger only if it would replace all."""
    if request.switch_chain or not origin or origin["chain_id"] == manifest.chain_id:
        return
    if min(origin["format"], manifest.format) >= 3 or shares_no_url:
        raise TargetNotOursError(
            f"{request.target} follows another chain of nights than {request.run}; "
            "name another target, or add --switch-chain to replace its documents"
        )
