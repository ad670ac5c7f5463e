"""What an index must do to equal a run.

Each document in an index carries its version, so the difference follows from the run and the index alone, whatever
happened to the index before.
"""

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

import xxhash

from denoise.errors import DocumentsRefusedError, TargetNotOursError, UsageError
from denoise.report.terminal import printable
from denoise.search.target import Request
from denoise.store.corpus import require_corpus
from denoise.store.manifest import Manifest


class Served(NamedTuple):
    """A searchable row of index/."""

    doc_id: str
    site: str
    duplicate_of: str | None
    # The night that stored its text, in microseconds; None if the run lacks it. An overwritten run reuses it.
    stored: int | None
    content_hash: str
    page_type: str | None
    metadata_hash: int | None
    markdown_hash: int | None
    parts_hash: int | None
    product_hash: int | None


class Held(NamedTuple):
    """What the search index has of one document."""

    doc_id: str
    version: str
    duplicate_of: str | None
    # Where: a row's id in SQLite, and its items' ids in OpenSearch.
    place: int | list[str]


class Change(NamedTuple):
    """A row of the plan."""

    doc_id: str
    action: str
    place: int | list[str] | None
    duplicate_of: str | None = None
    site: str | None = None
    stored: int | None = None
    version: str | None = None


class Planner(NamedTuple):
    chain_id: str
    sections: bool

    def changes(self, served: Iterable[Served], held: Iterable[Held], counts: Counter[str]) -> Iterator[Change]:
        """Both must be in the order of `doc_id`. `counts` is filled for Difference.of."""
        rows: Iterable[Served | Held] = heapq.merge(served, held, key=itemgetter(0))
        for _, group in groupby(rows, itemgetter(0)):
            first, *other = group
            last = other[0] if other else first
            url, document = first if isinstance(first, Served) else None, last if isinstance(last, Held) else None
            counts["held"] += document is not None
            counts["missing"] += url is not None and url.stored is None
            if change := self._change(url, document):
                counts[f"{change.action}s"] += 1
                yield change
            elif document:
                counts["unchanged"] += 1

    def _change(self, url: Served | None, document: Held | None) -> Change | None:
        if url is None:
            return document and Change(document.doc_id, "delete", document.place)
        version, place = self._version(url), document.place if document else None
        if url.stored is not None and (document is None or document.version != version):
            return Change(url.doc_id, "upsert", place, url.duplicate_of, url.site, url.stored, version)
        if document and document.duplicate_of != url.duplicate_of:
            return Change(url.doc_id, "relink", place, url.duplicate_of)
        return None

    def _version(self, url: Served) -> str:
        """For a hash that an earlier format lacks stands the chain's id, which is that of the run with the text."""
        hashes = (url.page_type, url.metadata_hash, url.markdown_hash, *([url.parts_hash] if self.sections else []))
        known = [self.chain_id if each is None else each for each in hashes]
        return xxhash.xxh3_128_hexdigest(ascii([url.site, url.content_hash, url.product_hash, *known]).encode())


@dataclass
class Difference:
    upserts: int = 0
    deletes: int = 0
    relinks: int = 0
    unchanged: int = 0
    # Searchable URLs whose text the run lacks. An index that has one keeps it.
    missing: int = 0
    # The documents that the index had.
    held: int = 0
    # The documents that the index refused, and the reasons for a few of them.
    refused: int = 0
    refusals: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, counts: Mapping[str, Any]) -> "Difference":
        return cls(**counts)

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


def require_same_chain(origin: Mapping[str, Any], manifest: Manifest, request: Request, plan: Difference) -> None:
    """Formats 1 and 2 name no chain, so such a run is taken for a stranger only if it would replace all."""
    if request.switch_chain or not origin or origin["chain_id"] == manifest.chain_id:
        return
    if min(origin["format"], manifest.format) >= 3 or 0 < plan.held == plan.deletes:
        raise TargetNotOursError(
            f"{request.target} follows another chain of nights than {request.run}; "
            "name another target, or add --switch-chain to replace its documents"
        )
